/* A shortcut must save work and change no result beyond the tolerance. */
#include "support.h"

#include "directives/options.h"

static const char *const NAMES[] = {
    "timedguards",  "periodicguards", "twinguards", "propagators", "overshoot",   "warmstart", "smoothedges",
    "oldjacobians", "oldpivots",      "oldswings",  "bypass",      "dampringing", "skipping",  "shortcuts"};
G_STATIC_ASSERT(G_N_ELEMENTS(NAMES) == SHORTCUTS + 1);

static const char *const DECKS[] = {
    /* A bridge whose gates repeat. */
    "V1 p 0 24\nVa a 0 pulse(0 5 0 1u 1u 28u 50u)\nS1 p x a 0 high\nS2 x 0 0 a low\nL1 x o 5u\nC1 o 0 "
    "20u\nR1 o 0 4\n.model high sw(ron=20m vt=2.5)\n.model low sw(ron=20m vt=-2.5)\n.tran 10u 20m\n.meas "
    "tran one rms i(l1)\n.meas tran two max v(o)\n",
    /* One whose edges move. */
    "V1 p 0 24\nVr r 0 sin(0.5 0.4 50)\nVc c 0 pulse(0 1 0 25u 25u 0 50u)\nS1 p x r c s\nS2 x 0 c r s\nL1 x "
    "o 2m\nC1 o 0 20u\nR1 o 0 4\n.model s sw(ron=20m)\n.tran 10u 40m\n.meas tran one rms i(l1)\n.meas tran "
    "two max v(o)\n",
    /* A converter of transistors. */
    "V1 p 0 12\nVg d 0 pulse(0 10 0 20n 20n 4u 10u)\nRg d g 20\nM1 x g 0 0 n w=1 l=1u\nL1 p x 100u\nD1 x o "
    "d\nC1 o 0 10u\nR1 o 0 20\n.model n nmos(vto=3 kp=2u cgso=1n cgdo=0.2n)\n.model d d(is=1n rs=20m "
    "cjo=100p)\n.tran 1u 1m\n.meas tran one rms i(l1)\n.meas tran two max v(o)\n",
    /* A choke that rings with a blocking junction. */
    "V1 p 0 sin(0 100 50)\nR1 p x 0.5\nL1 x y 1m\nD1 y o d\nC1 o 0 1m\nR2 o 0 10\n.model d d(is=1n rs=20m "
    "cjo=300p)\n.tran 100u 20m\n.meas tran one rms i(l1)\n.meas tran two max v(o)\n",
    /* A chain of inverters, whose inner nodes wiggle long after each edge. */
    "V1 p 0 3\nVi a 0 pulse(0 3 1n 0.1n 0.1n 40n 80n)\n.subckt not i o p\nM1 o i 0 0 n w=2u l=1u\nM2 o i p p "
    "q w=4u l=1u\nC1 o 0 20f\n.ends\n"
    "X1 a b p not\nX2 b c p not\nL1 c d 10n\nX3 d o p not\n.model n nmos(vto=0.7 kp=100u cgdo=1n)\n.model q "
    "pmos(vto=-0.7 kp=50u cgdo=1n)\n"
    ".tran 0.1n 80n\n.meas tran one rms v(o)\n.meas tran two when v(o)=1.5 rise=1\n"};

TEST(each_shortcut_changes_the_work_of_some_deck_and_no_result) {
    bool has_acted[SHORTCUTS + 1] = {0};
    for (size_t deck = 0; deck < G_N_ELEMENTS(DECKS); deck++) {
        const Result *usual = run_deck("%s", DECKS[deck]);
        for (int k = 0; k <= SHORTCUTS; k++) {
            const Result *without = run_deck("%s.options %s=0\n", DECKS[deck], NAMES[k]);
            assert_relative(measured(without, "one"), measured(usual, "one"), 1e-3);
            assert_relative(measured(without, "two"), measured(usual, "two"), 1e-3);
            has_acted[k] |=
                measured(without, "one") != measured(usual, "one") ||
                gyr_sim_stats(without->sim)->factorizations != gyr_sim_stats(usual->sim)->factorizations;
        }
    }
    /* Three of them only spare a calculation whose result is known. */
    for (int k = 0; k < SHORTCUTS; k++)
        ck_assert_msg(has_acted[k] || k == SHORTCUT_PERIODIC_GUARDS || k == SHORTCUT_TWIN_GUARDS ||
                          k == SHORTCUT_OLD_PIVOTS,
                      "%s", NAMES[k]);
}

/* A node that has been at 100 V then takes steps of 1 mV through 1 ms. Nothing reads it until a transistor
 * samples it, a time constant after a step and for 3 µs. */
TEST(an_old_swing_does_not_excuse_a_small_signal_that_is_sampled_later) {
    const Result *result = run_deck(
        "V1 s 0 pwl(0 100 1m 100 2m 0)\nV2 t s pulse(0 1m 0.1 1u 1u 10m 20m 90)\nR1 t a 1k\nC1 a 0 1u\n"
        "Vg g 0 pwl(0 -1 1.881 -1 1.881001 5 1.881003 5 1.881004 -1)\nM1 a g h 0 n w=10u l=1u\nC2 h 0 10p\n"
        ".model n nmos(vto=1 kp=100u is=0)\n.tran 1m 1.9\n.meas tran late find v(h) at=1.881005\n");
    assert_relative(measured(result, "late"), 1e-3 * (1 - exp(-1.003) + exp(-11)), 1e-3);
}

/* The capacitances of BSIM3 jump, and with them the currents of its supplies. A capacitor beside them draws
 * C·ω·cos(ωt). */
TEST(currents_that_are_only_written_are_right_and_cost_few_steps) {
    Request request = {
        "V1 p 0 3\nVb b 0 0\nVi a 0 pulse(0 3 1n 0.1n 0.1n 2n 4n)\n.subckt not i o p b\nM1 o i 0 b n w=2u "
        "l=0.5u\nM2 o i p p q w=4u l=0.5u\n.ends\nX1 a c p b not\nX2 c d p b not\nX3 d o p b not\n"
        ".model n nmos(level=8)\n.model q pmos(level=8)\nVs s 0 sin(0 1 100meg)\nCs s 0 1p\n"
        ".tran 0.1n 20n\n.save i(vs) i(v1) i(vb)\n"};
    const Result *plain = run_request(request);
    request.waveforms = true;
    const Result *written = run_request(request);
    ck_assert_double_lt((double)gyr_sim_stats(written->sim)->circuit_steps,
                        1.5 * (double)gyr_sim_stats(plain->sim)->circuit_steps);
    ck_assert_uint_eq(written->rows->len, 201 * written->column_count);
    const double turn = 2 * G_PI * 1e8, peak = 1e-12 * turn;
    for (size_t k = 1; k < 201; k++) {
        const double *row = &g_array_index(written->rows, double, k * written->column_count);
        assert_near(row[1], -peak * cos(turn * row[0]), 5e-3 * peak);
    }
}

/* Van der Pol's oscillator with no capacitor has no solution twice in each of its nanosecond periods. The
 * filter on its supply reaches 1 − exp(−1.9995) V. */
TEST(an_oscillation_through_folds_that_is_far_too_fast_to_follow_is_soon_stepped_over) {
    const Result *result =
        run_deck("V1 p 0 pwl(0 0 1 0 1.001 1)\nL1 a 0 1n\nB1 a 0 I=v(a)*v(a)*v(a)-(2*v(p)-1)*v(a)\n"
                 "Ik 0 a pulse(0 1m 1.5 0 0 1n 10)\nR1 p s 1k\nC1 s 0 1m\n.tran 10m 3\n.meas tran slow find "
                 "v(s) at=3\n");
    assert_says(result, "oscillates far faster than the output step");
    assert_relative(measured(result, "slow"), 1 - exp(-1.9995), 1e-4);
    ck_assert_uint_lt(gyr_sim_stats(result->sim)->circuit_steps, 10000);
}
