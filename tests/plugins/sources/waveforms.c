#include "support.h"

static double wave_at(const char *wave, double time) {
    return measured(run_deck("V1 a 0 %s\nR1 a 0 1\n.tran 1m 10\n.meas tran y find v(a) at=%g\n", wave, time),
                    "y");
}

TEST(curved_waveforms_follow_their_formulas) {
    assert_near(wave_at("exp(1 5 1 2 4 0.5)", 3), 1 + 4 * (1 - exp(-1)), 1e-3);
    assert_near(wave_at("exp(1 5 1 2 4 0.5)", 5), 1 + 4 * (1 - exp(-2)) - 4 * (1 - exp(-2)), 1e-3);
    assert_near(wave_at("sffm(1 2 3 0.5 0.7)", 2.1),
                1 + 2 * sin(2 * GYR_PI * 3 * 2.1 + 0.5 * sin(2 * GYR_PI * 0.7 * 2.1)), 1e-3);
    assert_near(wave_at("sin(1 2 3 1 0.5 30)", 2.1), 1 + 2 * exp(-0.55) * sin(2 * GYR_PI * 3.3 + GYR_PI / 6),
                1e-3);
    assert_near(wave_at("sin(1 2 3 1 0.5 30)", 0.5), 2, 1e-9);
}

TEST(a_pulse_may_have_no_edges_and_a_count) {
    assert_near(wave_at("pulse(0 1 1 0 0 1 2 3)", 5.5), 1, 1e-9);
    assert_near(wave_at("pulse(0 1 1 0 0 1 2 3)", 7.5), 0, 1e-9);
    assert_near(wave_at("pulse(0 1 1 2)", 2), 0.5, 1e-9);
}

TEST(a_pwl_repeats_and_comes_from_a_file) {
    assert_near(wave_at("pwl(0 0 1 4 2 0) r=0", 8.25), 1, 1e-9);
    assert_near(wave_at("pwl(0 0 1 4 2 0) td=1", 1.25), 1, 1e-9);
    assert_near(wave_at("pwl repeat for 2 (0 0 1 4 2 0) endrepeat", 3), 4, 1e-9);
    assert_near(wave_at("pwl repeat for 2 (0 0 1 4 2 0) endrepeat", 5), 0, 1e-9);
    assert_near(wave_at("pwl repeat forever (0 0 1 4 2 0) endrepeat", 9), 4, 1e-9);
    g_autofree char *wave = g_strdup_printf(
        "pwl file=\"%s\"", scratch_file("wave.csv", "time,volts\r\n0,0\r\n4,2\r\n8,-2\r\n", -1));
    assert_near(wave_at(wave, 7), -1, 1e-9);
    assert_refused("V1 a 0 pwl(0 0 2 1 1 0)\nR1 a 0 1\n.tran 1 3\n", GYR_BAD_INPUT, "V1");
}

/* Over 10 000 samples a mean scatters by 1 % of the standard deviation, and these allow 4 %. */
TEST(random_waveforms_have_their_mean_and_spread) {
    const struct {
        const char *wave;
        double mean, deviation;
    } cases[] = {{"trrandom(1 1u 0 3 1)", 1, sqrt(3)},
                 {"dc 2 trrandom(2 1u 0 0.5)", 2, 0.5},
                 {"trrandom(3 1u 0 2)", 2, 2},
                 {"trrandom(4 1u 0 9)", 9, 3},
                 {"dc 1 trnoise(3 1u 0 0)", 1, 3 * sqrt(2.0 / 3)}};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        const Result *result = run_deck("V1 a 0 %s\n.tran 1m 10m\n.meas tran mean avg v(a)\n"
                                        ".meas tran spread rms {v(a)-%g}\n",
                                        cases[k].wave, cases[k].mean);
        assert_near(measured(result, "mean"), cases[k].mean, 0.04 * cases[k].deviation);
        assert_relative(measured(result, "spread"), cases[k].deviation, 0.04);
    }
}

TEST(random_sources_are_independent_and_wait_for_their_delay) {
    const Result *result =
        run_deck("V1 a 0 trrandom(2 1u 1m)\nV2 b 0 trrandom(2 1u 1m)\n.tran 1m 11m\n"
                 ".meas tran early rms v(a) to=0.99m\n.meas tran both avg {v(a)*v(b)} from=1m\n");
    assert_near(measured(result, "early"), 0, 1e-12);
    assert_near(measured(result, "both"), 0, 0.04);
    assert_refused("V1 a 0 trnoise(1 1u 1 1)\n.op\n", GYR_BAD_INPUT, "V1|1/f");
    assert_refused("V1 a 0 trrandom(5 1u)\n.op\n", GYR_BAD_INPUT, "V1|kind from 1 to 4");
    assert_refused("V1 a 0 trnoise(1)\n.op\n", GYR_BAD_INPUT, "V1|TRNOISE(rms interval)");
}

/* The figures at 0.21 ms are from ngspice 46 for the first, and from ngspice 39 for the second. */
TEST(an_am_source_takes_either_order_of_fields) {
    const char *deck = "V1 a 0 AM(%s)\n.tran 1u 0.3m\n.meas tran early find v(a) at=0.05m\n"
                       ".meas tran late find v(a) at=0.21m\n";
    const Result *present = run_deck(deck, "0.5 2 1.8 1k 20k 0.1m 30 60");
    assert_near(measured(present, "early"), 0, 1e-12);
    assert_relative(measured(present, "late"), 3.24005, 1e-3);
    assert_relative(measured(run_deck(deck, "2 1 1k 20k"), "late"), 3.744467, 1e-3);
    assert_relative(measured(run_deck(deck, "2 0.5 1k 20k 0.1m 0 0"), "late"),
                    2 * (0.5 + sin(2 * G_PI * 0.11)) * sin(2 * G_PI * 2.2), 1e-3);
    assert_refused("V1 a 0 AM(1 1 1k)\n.op\n", GYR_BAD_INPUT, "V1|write AM(");
    assert_refused("V1 a 0 AM(1 1 1k 20k 0 30)\n.op\n", GYR_BAD_INPUT, "V1|write AM(");
    assert_refused("V1 a 0 AM(0 1 1 1k 1e12)\n.tran 1 1\n", GYR_BAD_INPUT, "V1|1e10 periods");
}
