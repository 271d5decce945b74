/* Long runs, in which the solver leans on what it has done before. */
#include "support.h"

#include <math.h>

/* 10 V through 2 Ω and 1 mH, chopped at 10 kHz by a sawtooth against a ramp, so no two edges are alike. The
 * switches add 1 mΩ, and between edges the current is an exponential. */
TEST(a_modulated_bridge_follows_its_exponentials_with_few_factorizations) {
    enum { PERIODS = 2000 };
    const double period = 1e-4, ohms = 2.001, tau = 1e-3 / ohms, full = 10 / ohms;
    double amps = 0, charge = 0;
    for (int k = 0; k < PERIODS; k++) {
        double on = (0.1 + 4 * k * period) / (1 / period - 4), peak = full + (amps - full) * exp(-on / tau);
        charge += full * on - tau * (peak - amps);
        amps = peak * exp((on - period) / tau);
    }
    const Result *result = run_deck(
        "V1 in 0 10\nVs saw 0 pulse(0 1 0 100u 0 0 100u)\nVr ref 0 pwl(0 0.1 0.2 0.9)\nS1 in a ref saw "
        "ideal\n"
        "S2 a 0 saw ref ideal\nR1 a b 2\nL1 b 0 1m\n.model ideal sw(ron=1m roff=1g vt=0)\n.tran 1m 0.2 uic\n"
        ".options skipping=0\n.meas tran last find i(l1) at=0.2\n.meas tran drawn integ i(v1)\n");
    assert_relative(measured(result, "last"), amps, 1e-5);
    assert_relative(measured(result, "drawn"), -charge, 1e-5);
    ck_assert_uint_lt(gyr_sim_stats(result->sim)->factorizations, PERIODS / 4);
}

/* A low pass at its corner gives 1/√2 of a sine, 45° late. */
TEST(a_sine_does_not_drift_over_a_thousand_periods) {
    run_deck("V1 a 0 sin(1 2 1k)\nR1 a b 1k\nC1 b 0 {1/(2*pi*1meg)}\n.tran 1m 1\n"
             ".meas tran last find v(b) at=1\n.meas tran mean avg v(b) from=0.9\n"
             ".expect last = 0 +- 1e-4\n.expect mean = 1 +- 1e-6\n");
}

TEST(a_gate_that_has_been_periodic_may_change_or_stop) {
    const char *circuit =
        "V1 in 0 1\nS1 in a g 0 ideal\nR1 a 0 1\n.model ideal sw(ron=1n roff=1t vt=0.5)\n.tran 1m 0.2\n"
        ".meas tran early avg v(a) to=0.1\n.meas tran late avg v(a) from=0.1\n"
        ".expect early = 0.3 +- 1e-8\n";
    run_deck("%sVg g 0 pulse(0 1 0 0.2m 0.2m 0.1m 1m 150)\n.expect late = 0.15 +- 1e-8\n", circuit);
    run_deck("%sVg g 0 pulse(0 1 0 0.2m 0.2m 0.1m 1m)\n.at 0.1 set s1.vt=0.25\n.expect late = 0.4 +- 1e-8\n",
             circuit);
}

/* A capacitor charged through a diode, whose load rises tenfold half-way. The reference is a tight tolerance.
 */
TEST(a_rectifier_that_has_been_periodic_follows_a_change_of_load) {
    const char *circuit =
        "V1 a 0 sin(0 20 50)\nL1 a b 1m\nRp a b 200\nD1 b c junction\nC1 c 0 470u\nR1 c 0 500\n"
        ".model junction d(is=1e-9 n=1.5 rs=0.05 cjo=50p)\n.at 2.003 set r1.r=50\n.tran 10m 4\n"
        ".meas tran light avg v(c) from=1.9 to=2\n.meas tran heavy avg v(c) from=3.9\n"
        ".meas tran sag min v(c) from=2 to=2.1\n.options skipping=0\n";
    const Result *usual = run_deck("%s", circuit), *close = run_deck("%s.options reltol=1e-6\n", circuit);
    const char *const names[] = {"light", "heavy", "sag"};
    for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
        assert_relative(measured(usual, names[k]), measured(close, names[k]), 2e-4);
    const gyr_stats *stats = gyr_sim_stats(usual->sim);
    ck_assert_uint_lt(stats->circuit_rejections, stats->circuit_steps / 8);
}
