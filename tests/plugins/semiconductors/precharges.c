/* ic= on diodes and transistors. */
#include "support.h"

#define START "\n.tran 1n 10n uic\n.meas tran a find v(a) at=1n\n"

TEST(a_diode_discharges_from_its_ic) {
    const Result *result =
        run_deck("D1 a 0 m ic=-4\nR1 a 0 1k\n.model m d(cjo=1n m=0 rs=1)\n.tran 1u 2u uic\n"
                 ".meas tran a find v(a) at=1u\n");
    assert_relative(measured(result, "a"), -4 / 1.001 * exp(-1 / 1.001), 3e-3);
}

/* An abrupt junction holds 2·cjo·vj·(√(1 + v/vj) − 1). At 8 V that is 4 nC, which is also 2 nC + 3 V·2/3 nF.
 */
TEST(a_junction_shares_its_charge_with_a_capacitor) {
    const char *deck = "D1 0 a m ic=-8 m=%d\nC1 a 0 {%d*2n/3}\n.model m d(cjo=1n vj=1 m=0.5)" START;
    for (int count = 1; count <= 3; count += 2)
        assert_relative(measured(run_deck(deck, count, count), "a"), 3, 1e-3);
}

/* Only the transistor holds its nodes, and it is off, so they stay where they start. */
TEST(each_kind_of_transistor_starts_at_its_ic) {
    static const struct {
        const char *line, *model;
        double a, b;
    } cases[] = {
        {"Q1 a b 0 m ic=-1,4", "npn(cje=1p cjc=2p rb=10 rc=1 re=1 xcjc=0.5)", 4, -1},
        {"Q1 a b 0 m ic=1,-4", "pnp(cje=1p cjc=2p rco=10)", -4, 1},
        {"Q1 a b 0 m ic=-1,4", "npn(level=4 cje=1p cjc=2p cbco=1p rcx=1 rci=1 rbx=1 rbi=1 rbp=1)", 4, -1},
        {"J1 a b 0 m ic=4,-3", "njf(cgs=1p cgd=2p rd=1)", 4, -3},
        {"M1 a b 0 m ic=4,1", "vdmos(vto=4 cgs=1n cgdmax=1n cgdmin=0.1n cjo=1n rg=0.01)", 4, 1},
        {"M1 a b 0 0 m ic=4,0.8", "nmos(vto=1 tox=20n cgso=1n cgbo=1n cgdo=1n cbd=1p rd=1)", 4, 0.8},
        {"M1 a b 0 0 m ic=-4,2,0", "pmos(level=3 vto=-1 tox=20n cbd=1p)", -4, 2},
        {"M1 a b 0 0 m l=1u w=100u ad=1n ic=2,-1", "nmos(level=8)", 2, -1},
        {"M1 a b 0 0 m l=1u w=100u ad=1n ic=1,-0.5", "nmos(level=14)", 1, -0.5},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        const Result *result =
            run_deck("%s\n.model m %s" START ".meas tran b find v(b) at=1n\n", cases[k].line, cases[k].model);
        assert_relative(measured(result, "a"), cases[k].a, 2e-3);
        assert_relative(measured(result, "b"), cases[k].b, 2e-3);
    }
}

TEST(a_voltage_that_ic_leaves_out_comes_from_the_nodes) {
    const Result *result = run_deck("Q1 a b 0 m ic=-1\n.model m npn(cje=1p cjc=2p)\n.ic v(a)=3 v(b)=-2" START
                                    ".meas tran b find v(b) at=1n\n");
    assert_relative(measured(result, "a"), 3, 1e-3);
    assert_relative(measured(result, "b"), -1, 1e-3);
}

TEST(an_operating_point_overrides_ic) {
    const Result *result = run_deck("D1 a 0 m ic=-4\nR1 a 0 1k\n.model m d(cjo=1n)\n.tran 1u 2u\n"
                                    ".meas tran a find v(a) at=1n\n");
    assert_near(measured(result, "a"), 0, 1e-9);
}

TEST(an_ic_with_too_many_values_is_refused) {
    assert_refused("D1 a 0 m ic=1,2\n.model m d\n.op\n", GYR_BAD_INPUT, "D1|ic=vd");
}
