#include "support.h"

#include <complex.h>

/* A step of 3 V from 25 ohm launches 2 V. The open end reflects it whole, and the source by −1/3. */
TEST(an_ideal_edge_bounces_between_the_ends) {
    run_deck("V1 a 0 pulse(1 4 1n 0 0)\nR1 a n 25\nT1 n 0 f 0 z0=50 td=10n\n.tran 1n 100n\n"
             ".meas tran before find v(f) at=10.9n\n.meas tran arrives when v(f)=3 rise=1\n"
             ".meas tran peak max v(f)\n.meas tran second find v(f) at=40n\n"
             ".meas tran launched find i(T1) at=5n\n.expect before = 1 +- 1u\n.expect arrives = 11n +- 1p\n"
             ".expect peak = 5 +- 1m\n.expect second = %.9g +- 1m\n.expect launched = 40m +- 1u\n",
             5 - 4.0 / 3);
}

/* No error estimate sees a corner in a circuit that stores nothing, so each must be a breakpoint. */
TEST(every_edge_of_a_long_run_has_the_same_overshoot) {
    run_deck("V1 a 0 pulse(0 540 100n 50n 50n 25u 50u)\nR1 a n 5\nT1 n 0 f 0 z0=85 td=170n\nR2 f 0 1.5k\n"
             ".tran 10n 1m\n.meas tran peak max v(f)\n.expect peak = %.9g +- 0.02%%\n",
             540 * 85.0 / 90 * 3000 / 1585);
}

TEST(ripple_on_a_large_step_arrives_whole) {
    run_deck(
        "V1 a b pulse(0 48 1n 1n)\nV2 b 0 sin(0 5m 20meg)\nR1 a n 50\nT1 n 0 f 0 z0=50 f=25meg\nR2 f 0 50\n"
        ".tran 1n 10u\n.meas tran ripple pp v(f) from=9u to=10u\n.expect ripple = 5m +- 1%%\n");
}

TEST(a_charged_line_gives_a_pulse_twice_its_delay_long) {
    run_deck("R1 n 0 50\nT1 n 0 f g z0=50 td=10n ic=8,0,8,0\nRg g 0 1\n.tran 1n 50n uic\n"
             ".meas tran height find v(n) at=15n\n.meas tran ends when v(n)=2 fall=1\n"
             ".expect height = 4 +- 1m\n.expect ends = 20n +- 10p\n");
}

/* The far end's voltage for 1 V behind 20 ohm, into 300 ohm, from the chain matrix. */
static double complex far_end(const double *rlgc, double hertz) {
    const double complex s = CMPLX(0, 2 * G_PI * hertz), z = rlgc[0] + s * rlgc[1], y = rlgc[2] + s * rlgc[3],
                         angle = csqrt(z * y), shape = csinh(angle) / angle;
    return 1 / (ccosh(angle) * (1 + 20.0 / 300) + shape * (z / 300 + 20 * y));
}

/* Lossless; with R, with G, and with both; without distortion; heavily damped; RC; RG. */
static const double LINES[][4] = {{0, 1e-6, 0, 4e-10},      {40, 1e-6, 0, 4e-10},    {0, 1e-6, 0.02, 4e-10},
                                  {200, 1e-6, 0.01, 4e-10}, {25, 1e-6, 0.01, 4e-10}, {2000, 1e-6, 0, 4e-10},
                                  {1000, 0, 0, 4e-10},      {100, 0, 0.01, 0}};

#define LOADED_LINE "R1 a n 20\nO1 n 0 f 0 m\n.model m ltra(r=%g l=%g g=%g c=%g len=1)\nR2 f 0 300\n"

TEST(a_lossy_line_has_the_response_of_the_telegraphers_equations) {
    for (size_t k = 0; k < G_N_ELEMENTS(LINES); k++) {
        const double *line = LINES[k];
        const Result *result =
            run_deck("V1 a 0 ac 1\n" LOADED_LINE ".ac dec 1 1 10meg\n"
                     ".meas ac low find real(v(f)) at=1\n.meas ac re find real(v(f)) at=10meg\n"
                     ".meas ac im find imag(v(f)) at=10meg\n",
                     line[0], line[1], line[2], line[3]);
        const double complex wanted = far_end(line, 1e7);
        assert_relative(measured(result, "low"), creal(far_end(line, 1)), 1e-4);
        assert_near(cabs(CMPLX(measured(result, "re"), measured(result, "im")) - wanted), 0,
                    (line[1] > 0 ? 1e-4 : 3e-3) * cabs(wanted));
    }
}

TEST(a_lossy_line_settles_to_that_response_in_time) {
    for (size_t k = 0; k < G_N_ELEMENTS(LINES); k++) {
        const double *line = LINES[k];
        const Result *result = run_deck("V1 a 0 sin(2 1 2meg)\n" LOADED_LINE ".tran 10n 4u\n"
                                        ".meas tran start find v(f) at=0\n.meas tran late find v(f) at=4u\n",
                                        line[0], line[1], line[2], line[3]);
        const double bias = 2 * creal(far_end(line, 1));
        assert_relative(measured(result, "start"), bias, 1e-4);
        assert_near(measured(result, "late"), bias + cimag(far_end(line, 2e6)),
                    3e-3 * cabs(far_end(line, 2e6)));
    }
}

TEST(a_line_that_is_not_fully_given_is_refused) {
    assert_refused("V1 a 0 1\nT1 a 0 b 0 z0=50\n.op\n", GYR_BAD_INPUT, "T1|td or f");
    assert_refused("V1 a 0 1\nT1 a 0 b 0 td=1n r=1\n.op\n", GYR_BAD_INPUT, "T1|either");
    assert_refused("V1 a 0 1\nT1 a 0 b 0 td=1p\n.tran 1\n", GYR_BAD_INPUT, "T1|never end");
}

/* Any mark that a restart of the solver left in the wave would come back as a further restart. */
TEST(ringing_that_lasts_takes_a_few_steps_for_each_delay) {
    const Result *result =
        run_deck("V1 a 0 pulse(0 12 0 100n 100n 25u 50u)\nR1 a n 1\nT1 n 0 f 0 z0=50 td=200n\n"
                 "L1 f x 1m\nR2 x 0 2\n.tran 50n 1m\n.meas tran peak max v(f)\n");
    ck_assert_uint_lt(gyr_sim_stats(result->sim)->circuit_steps, 8 * 5000);
}

/* Some edges come within a few roundings of a multiple of the delay, which ends a piece of the history. */
TEST(a_matched_line_does_not_overshoot_an_ideal_edge) {
    const Result *result = run_deck("V1 a 0 pulse(0 344 {391.25u/7} 0 0 156.5u 391.25u)\nR1 a n 7\n"
                                    "T1 n 0 f 0 z0=129 td=62.6n\nR2 f 0 129\n.tran 50n 1.5m\n"
                                    ".meas tran swing pp v(f)\n");
    assert_relative(measured(result, "swing"), 344 * 129.0 / 136, 1e-4);
}

/* The run is a hundred million delays long. The values are those of the first test. */
TEST(a_short_line_costs_steps_only_while_it_rings) {
    const Result *result = run_deck(
        "V1 a 0 pulse(1 4 0.1 0 0 0.2 0.4)\nR1 a n 25\nT1 n 0 f 0 z0=50 td=10n\n.tran 1m 1\n"
        ".meas tran lag trig v(a) val=2 rise=3 targ v(f) val=2 rise=3\n.meas tran peak max v(f) from=0.8\n");
    assert_relative(measured(result, "lag"), 10e-9, 1e-3);
    assert_relative(measured(result, "peak"), 5, 1e-3);
    ck_assert_uint_lt(gyr_sim_stats(result->sim)->circuit_steps, 2000);
}

/* Shorted, it is an inductance of Z₀·τ. With 100 µF it rings at ω·τ = 0.001, for 160 cycles. */
TEST(a_short_line_keeps_the_energy_of_a_slow_ringing) {
    const Result *result =
        run_deck("C1 n 0 100u ic=1\nT1 n 0 0 0 z0=100 td=10n\n.tran 1u 10m uic\n"
                 ".meas tran peak max v(n) from=9.9m\n.meas tran t when v(n)=0 fall=151\n");
    assert_relative(measured(result, "peak"), 1, 2e-3);
    assert_relative(measured(result, "t"), 150.25 * 2 * G_PI * 1e-5, 1e-4);
}

/* With its far end open, it is there at 1 − (4/π)·exp(−π²·t/(4·R·C)) once the faster terms have gone. */
TEST(a_voltage_source_may_drive_an_rc_line_directly) {
    const Result *result = run_deck("V1 a 0 pulse(0 1)\nO1 a 0 b 0 m\n.model m ltra(r=1k c=1u len=1)\n"
                                    ".tran 0.1m 1m\n.meas tran far find v(b) at=1m\n");
    assert_near(measured(result, "far"), 1 - 4 / G_PI * exp(-G_PI * G_PI / 4), 2e-4);
}

/* With R/L = G/C a step arrives whole after len·√(L·C), weaker by exp(−len·√(R·G)). */
TEST(a_y_line_is_a_lossy_line) {
    run_deck(
        "V1 a 0 pulse(0 1)\nY1 a 0 b 0 m len=2\nR1 b 0 50\n.model m txl(r=25 l=1u g=10m c=400p length=1)\n"
        ".tran 1n 100n\n.meas tran far find v(b) at=50n\n.meas tran arrives when v(b)=0.1\n"
        ".expect far = {exp(-1)} +- 0.1%%\n.expect arrives = 40n +- 0.1%%\n");
}
