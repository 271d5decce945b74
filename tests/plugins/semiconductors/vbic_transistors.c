/* What tests/netlists/semiconductors does not show of VBIC: self-heating, the delay and breakdown. */
#include "support.h"

#define BIASED "Vc c 0 4\nVb b 0 0.8\n.model m npn(level=4 re=5 rcx=10 rbx=20 ikf=10m rth=2k cth=1u)\n"

/* All that the sources give is lost in it, and it conducts as one that is simply that much warmer. */
TEST(it_heats_itself_by_its_loss_times_rth) {
    const Result *heated = run_deck(BIASED "Q1 c b 0 0 rise m\n.op\n");
    const double rise = measured(heated, "v(rise)");
    ck_assert_double_gt(rise, 10);
    assert_relative(rise, -2e3 * (4 * measured(heated, "i(vc)") + 0.8 * measured(heated, "i(vb)")), 1e-3);
    assert_relative(measured(run_deck(BIASED "Q1 c b 0 m dtemp=%.9g\n.op\n", rise), "i(vc)"),
                    measured(heated, "i(vc)"), 1e-3);
}

/* The filter is 1/(1 + s·td + s²·td²/3), here at ω·td = 1. */
TEST(td_delays_the_collector_current) {
    const Result *result =
        run_deck("Vc c 0 2\nVb b 0 0.6 ac 1\nQ1 c b 0 m\n.model m npn(level=4 td=1n)\n.ac list {1g/(2*pi)}\n"
                 ".meas ac lag find ph(-i(vc)) at={1g/(2*pi)}\n");
    assert_near(measured(result, "lag"), -atan(1.5), 1e-3);
}

TEST(the_emitter_passes_ibbe_at_vbbe) {
    const Result *result =
        run_deck("I1 b 0 1u\nQ1 b b 0 m\n.model m npn(level=9 vbbe=5 ibbe=1u nbbe=4)\n.op\n");
    assert_near(measured(result, "v(b)"), -5, 1e-3);
}

TEST(reach_through_is_refused) {
    assert_refused("V1 c 0 1\nQ1 c c 0 m\n.model m npn(level=4 vrt=2)\n.op\n", GYR_BAD_INPUT, "Q1|vrt");
}
