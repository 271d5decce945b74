/* A parasitic ringing is damped only where nothing would show it, and otherwise keeps its energy. */
#include "support.h"

/* The junction never conducts, so nothing takes or gives energy in some 1500 cycles. */
TEST(a_ringing_with_a_junctions_capacitance_keeps_its_energy) {
    const Result *result =
        run_deck("V1 p 0 30\nL1 p x 50m ic=1.3m\nD1 0 x d\n.model d d(cjo=400p)\n.ic v(x)=30\n.tran 100u 25m "
                 "uic\n.options "
                 "skipping=0\n.meas tran early max v(x) to=0.1m\n.meas tran late max v(x) from=24.9m\n");
    assert_relative(measured(result, "late"), measured(result, "early"), 1e-2);
}

/* After each pulse of current a choke rings with the junctions, which clip it. */
TEST(the_ringing_of_a_rectifier_costs_few_steps) {
    static const char *const bridges[] = {
        "V1 a b sin(0 30 60)\nRs a c 1.75\nRg b 0 100meg\nD1 c p d\nD2 b p d\nD3 0 c d\nD4 0 b d\nL1 p o "
        "25m\nC1 o 0 26u\nR1 o 0 1k\n.model d d(cjo=8p)\n.tran 200u 50m uic\n",
        "V1 a n sin(0 300 50)\nV2 b n sin(0 300 50 0 0 120)\nV3 c n sin(0 300 50 0 0 240)\nRn n 0 1meg\nX1 a "
        "o leg\nX2 b o leg\nX3 c o leg\n"
        ".subckt leg s o\nR1 s t 50m\nL1 t a 225u\nD1 a o d\nD2 0 a d\n.ends\nC1 o 0 247u\nR1 o 0 "
        "5.4\n.model d d(cjo=440p)\n.tran 200u 50m\n"};
    static const char *const names[] = {"mean", "ripple", "amperes", "peak"};
    static const char measures[] =
        ".meas tran mean avg v(o) from=25m\n.meas tran ripple min v(o) from=25m\n.meas tran amperes rms "
        "i(v1) from=25m\n.meas tran peak max i(v1) from=25m\n";
    for (size_t k = 0; k < G_N_ELEMENTS(bridges); k++) {
        const Result *usual = run_deck("%s%s", bridges[k], measures),
                     *followed = run_deck("%s%s.options dampringing=0\n", bridges[k], measures);
        for (size_t nth = 0; nth < G_N_ELEMENTS(names); nth++)
            assert_relative(measured(usual, names[nth]), measured(followed, names[nth]), 2e-3);
        ck_assert_uint_lt(20 * gyr_sim_stats(usual->sim)->circuit_steps,
                          gyr_sim_stats(followed->sim)->circuit_steps);
    }
}

/* Van der Pol's oscillator settles at twice the voltage at which its conductance is zero. While it starts up
 * it is nothing beside the load. */
TEST(an_oscillator_that_is_starting_up_is_not_damped) {
    const Result *result =
        run_deck("V1 p 0 9\nRb p 0 1\nL1 p x 100u\nC1 x 0 10n\nB1 x p I=200u*(v(x,p)**3/3-v(x,p))\n.tran "
                 "100u 20m\n.meas tran top max v(x) from=19m\n");
    assert_relative(measured(result, "top"), 11, 2e-3);
}

/* The detector holds the first peak, and only much later has sunk to the tank's envelope, which falls as
 * exp(−t·R/2L). */
TEST(a_ringing_that_a_detector_will_follow_is_not_damped) {
    static const char *const diodes[] = {"ron=1 vfwd=0", "n=0.01"};
    for (size_t k = 0; k < G_N_ELEMENTS(diodes); k++) {
        const char *const deck = "V1 p 0 pulse(0 10 20u 1u 1u 1 2)\nRb p 0 4.5\nL1 p x 9m\nRs x c 18\nC1 c 0 "
                                 "1.26n\nD1 c o d\nCo o 0 15p\nRo o 0 150meg\n.model d d(%s)\n.tran 250u "
                                 "12m\n.meas tran late avg v(o) from=1m to=4m\n%s";
        assert_relative(measured(run_deck(deck, diodes[k], ""), "late"),
                        measured(run_deck(deck, diodes[k], ".options dampringing=0\n"), "late"), 2e-3);
    }
}

/* Two tanks of one frequency pass all their energy across in 1/(2·k) cycles, so the second reaches 10 V. A
 * fiftieth of that is read. */
TEST(a_ringing_that_beats_into_a_measured_tank_is_not_damped) {
    const Result *result = run_deck("V1 p 0 pulse(0 10 1m 10n 10n 1 2)\nRb p 0 3\nL1 p c 600u\nC1 c 0 "
                                    "150p\nL2 o 0 600u\nC2 o 0 150p\nK1 L1 L2 0.002\n"
                                    "E1 z p o 0 0.02\n.tran 50u 3m\n.meas tran top max v(z)\n");
    assert_relative(measured(result, "top"), 10.2, 1e-3);
}

/* A coil of 1 A is let go into a tank, whose current falls as exp(−t·R/2L) to a 400th. */
TEST(a_ringing_that_is_measured_is_not_damped_however_small_and_fast) {
    const Result *result =
        run_deck("L1 a b 1m ic=1\nR1 b 0 2\nC1 a 0 1n\nV2 s 0 sin(0 1 100)\nR2 s 0 1\n.tran 1m 6.5m uic\n"
                 ".meas tran late rms i(l1) from=5.5m to=6.5m\n");
    assert_relative(measured(result, "late"), sqrt((exp(-11) - exp(-13)) / 4), 5e-3);
}

/* Each is 1 nF with 1 mH and 10 MΩ, so 10 V decays as exp(−t/2RC). The window holds the 2000th crest. */
TEST(a_tank_keeps_its_amplitude_whatever_closes_it) {
    static const char *const rests[] = {
        "R1 s 0 10meg\nG1 0 p s 0 1m\nC2 p 0 30n\nG2 s 0 p 0 30m\n",
        "R1 s 0 10meg\nB1 0 p i=v(s)*1m\nC2 p 0 1n\nB2 s 0 i=v(p)*1m\n",
        "R1 s 0 10meg\nE1 b 0 s 0 1\nR2 b m 100\nC2 m p 1n\nE2 p 0 0 m 1e12\nG1 0 s p 0 0.1m\n",
        "L1 p 0 4m\nL2 s 0 1m\nK1 L1 L2 0.9\nR1 p 0 32.4meg\n",
        "L1 p 0 4m\nL2 s 0 1m\nK1 L1 L2 1\nR1 p 0 40meg\n"};
    const double period = 2e-6 * G_PI;
    for (size_t k = 0; k < G_N_ELEMENTS(rests); k++) {
        const Result *result =
            run_deck("%sC1 s 0 1n ic=10\n.tran 100u %.9g uic\n.meas tran left max v(s) from=%.9g\n", rests[k],
                     2000.5 * period, 1999.5 * period);
        assert_relative(measured(result, "left"), 10 * exp(-2000 * period / 20e-3), 3e-3);
    }
}
