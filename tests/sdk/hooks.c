/* Plain states, the instants of events, and companion models. */
#include "support.h"

G_GNUC_PRINTF(2, 3)
static const Result *run_with(const char *fixture, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Result *result = run_request((Request){text, .plugins = fixture_folder(fixture)});
    ck_assert_msg(result->status == GYR_OK, "%s", result->messages->str);
    return result;
}

TEST(a_state_of_the_circuit_starts_as_stated_or_at_rest_and_holds_no_energy) {
    for (int uic = 0; uic < 2; uic++) {
        const Result *result =
            run_with("stateful",
                     "V1 a 0 3\nX1 a 0 memristor\n.tran 10m 0.2 %s\n.meas tran z find @x1[first] at=0.2\n"
                     ".meas tran sum find @x1[second] at=0.2\n.meas tran lost find energy(lost) "
                     "at=0.2\n.meas tran stored find energy(stored) at=0.2\n",
                     uic ? "uic" : "");
        assert_relative(measured(result, "z"), 9 * (1 - uic * exp(-2)), 1e-4);
        assert_relative(measured(result, "sum"), 2.6, 1e-6);
        assert_relative(measured(result, "lost"), 81 * (0.2 - uic * 0.1 * (1 - exp(-2))), 1e-4);
        assert_near(measured(result, "stored"), 0, 1e-12);
    }
}

TEST(a_state_of_the_circuit_is_skipped_with_the_periods_and_is_a_pole_in_ac) {
    for (int skipping = 0; skipping < 2; skipping++) {
        const Result *result = run_with("stateful",
                                        "V1 a 0 sin(0 2 1k)\nX1 a 0 memristor tau=0.5\n.options "
                                        "skipping=%d\n.tran 1m 1 uic\n.meas tran z find @x1[first] at=1\n",
                                        skipping);
        assert_relative(measured(result, "z"), 2 * (1 - exp(-2)), 2e-3);
        ck_assert_int_eq(gyr_sim_stats(result->sim)->periods_skipped > 0, skipping);
    }
    /* di/dv = 9 + 18/(1 + j·ω·tau) */
    const Result *result = run_with(
        "stateful",
        "V1 a 0 3 ac 1\nX1 a 0 memristor\n.ac lin 3 {5/pi} {15/pi}\n.meas ac y find mag(i(v1)) at={5/pi}\n");
    assert_relative(measured(result, "y"), hypot(18, 9), 1e-5);
}

TEST(a_state_of_the_mechanics_follows_its_rate_however_stiff) {
    const double lags[] = {0.1, 1e-7};
    for (size_t k = 0; k < G_N_ELEMENTS(lags); k++) {
        const Result *result =
            run_with("stateful",
                     "Xs w speed_source speed=200\nX1 w grease tau=%g\n.tran 10m 0.2\n.meas tran z find "
                     "@x1[z] at=0.2\n"
                     ".meas tran lost find energy(lost) at=0.2\n.meas tran error find energy(error) at=0.2\n",
                     lags[k]);
        assert_relative(measured(result, "z"), 2e-4 + 8e-4 * exp(-0.2 / lags[k]), 1e-3);
        assert_relative(measured(result, "lost"), 4e4 * (4e-5 + 8e-4 * lags[k] * (1 - exp(-0.2 / lags[k]))),
                        1e-3);
        assert_near(measured(result, "error"), 0, 1e-6);
    }
}

TEST(both_kinds_of_guard_are_heard_at_the_instant_of_an_edge) {
    const char *const sources[] = {
        "Xp a pwm freq=0.1 duty=0.3 high=1\n",
        "V1 p 0 1\nXp g pwm freq=0.1 duty=0.3\nS1 p a g 0 sw\nR1 a 0 1k\n.model sw sw(ron=1 roff=1g vt=1)\n",
        "V1 a 0 pwl(0 0 10 0 10 1 13 1 13 0)\n", "B1 a 0 V={time>10 && time<13}\n",
        "V1 a 0 pwl(0 0 10 1 16 0)\n"};
    const char *const beside[] = {
        "", "V2 d 0 sin(0 5 0.05)\nD1 d e dd\nR2 e 0 1k\nC2 e 0 10m\n.model dd d(cjo=10p)\n",
        "Xm a2 0 w dc_motor R=1 L=1m Ke=0.1 RotorInertia=1m\nV3 a2 0 1\n"};
    for (size_t k = 0; k < 2 * G_N_ELEMENTS(sources) * G_N_ELEMENTS(beside); k++) {
        const size_t source = k / 2 % G_N_ELEMENTS(sources);
        const Result *result =
            run_with("stateful",
                     "%s%sX1 a 0 %s\n.tran 1 15\n.meas tran last find @x1[first] at=15\n.meas tran count "
                     "find @x1[second] at=15\n",
                     sources[source], beside[k / 2 / G_N_ELEMENTS(sources)], k % 2 ? "stamped" : "hooked");
        ck_assert_msg(fabs(measured(result, "last") - 13) < (source < 4 ? 1e-12 : 1e-6),
                      "case %zu is %g s late", k, measured(result, "last") - 13);
        assert_near(measured(result, "count"), source < 2 ? 4 : 2, 1e-9);
    }
}

TEST(companion_models_that_divide_by_the_step_have_an_operating_point) {
    const char *const deck =
        "V1 p 0 6\nR1 p a 2\nX1 a b game_coil\nX2 b c game_choke\nR2 c 0 3\nX3 c 0 game_cap\n";
    const Result *result = run_with("game_parts",
                                    "%s.tran 10u 10m\n.meas tran low min v(c)\n.meas tran high max "
                                    "v(c)\n.meas tran heat find @x1[energy] at=10m\n",
                                    deck);
    assert_relative(measured(result, "low"), 3, 1e-6);
    assert_relative(measured(result, "high"), 3, 1e-6);
    assert_relative(measured(result, "heat"), 10e-3, 1e-4);
    result = run_with("game_parts", "%s.dc v1 0 12 3\n.meas dc i find @x2[current] at=9\n", deck);
    assert_relative(measured(result, "i"), 1.5, 1e-3);
}

TEST(a_companion_model_that_fails_is_open_unless_it_stamps_otherwise) {
    for (int shorts = 0; shorts < 2; shorts++) {
        const Result *result = run_with("game_parts",
                                        "V1 p 0 6\nR1 p a 2\nX1 a 0 %s MaxEnergy=0.04\n.at 20m powercycle "
                                        "x1\n.tran 10u 28m\n.meas tran t event x1 fail\n"
                                        ".meas tran after find i(r1) at=15m\n.meas tran own find "
                                        "@x1[current] at=15m\n.meas tran again find i(r1) at=28m\n",
                                        shorts ? "shorting" : "game_coil");
        assert_near(measured(result, "t"), 10e-3, 2e-5);
        assert_near(measured(result, "after"), shorts ? 6 / 2.001 : 0, 1e-6);
        assert_relative(measured(result, "again"), 2, 1e-4);
        if (!shorts)
            assert_near(measured(result, "own"), 0, 1e-12);
    }
}

TEST(a_companion_model_with_a_case_for_the_operating_point_is_given_a_step_of_zero) {
    assert_near(measured(run_with("game_parts", "V1 a 0 5\nR1 a b 1k\nX1 b 0 charged\n.op\n"), "v(b)"), 3,
                1e-6);
}
