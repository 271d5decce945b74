#include "support.h"

#define EFFECTS "kp=10 rd=50m texp0=1.5 rs=10m trs1=4m rg=2 rb=10m rds=1k tcvth=5m rthjc=1 rthca=30 cthj=1m"

/* It conducts as a plain one does at its junction's temperature, and that is its loss times 1 + 5‖30 K/W. */
TEST(a_thermal_vdmos_heats_itself_through_its_pins) {
    for (int sign = -1; sign <= 1; sign += 2) {
        const char *circuit = arena_printf(
            test_arena(), "V1 s 0 %d\nR1 s d 1\nVg g 0 %d\n.model fet vdmos(%s vto=%d " EFFECTS ")\n",
            10 * sign, 10 * sign, sign < 0 ? "pchan" : "", 3 * sign);
        const Result *hot =
            run_deck("%sM1 d g 0 tj tc fet thermal\nR2 tc air 5\nVa air 0 27\n.op\n", circuit);
        const double drop = fabs(measured(hot, "v(d)")), junction = measured(hot, "v(tj)");
        assert_relative(junction - 27, drop * (10 - drop) * (1 + 150.0 / 35), 1e-3);
        const Result *plain = run_deck("%sM1 d g 0 fet temp=%.9g\n.op\n", circuit, junction);
        assert_relative(fabs(measured(plain, "v(d)")), drop, 1e-3);
    }
}

/* Off, it could also rest at hundreds of degrees, heated by its own leakage. The .nodeset points there. */
TEST(a_thermal_vdmos_rests_where_it_warms_up_to) {
    const Result *result = run_deck("V1 s 0 100\nR1 s d 10\nM1 d 0 0 tj tc fet thermal\n"
                                    ".model fet vdmos(vto=3 is=1n rthjc=1 rthca=20)\n"
                                    ".nodeset v(tj)=600 v(d)=1\n.op\n");
    assert_near(measured(result, "v(tj)"), 27, 1e-3);
}

TEST(a_thermal_vdmos_warms_with_its_junctions_time_constant) {
    run_deck("V1 d 0 10\nVg g 0 pulse(0 5 1m 0)\nM1 d g 0 tj tc fet thermal\nVc tc 0 40\n"
             ".model fet vdmos(vto=3 kp=1 mu=0 ksubthres=0 rthjc=2 cthj=1m)\n.tran 0.1m 5m\n"
             ".meas tran warm find v(tj) at=3m\n.expect warm = %.9g +- 0.05\n",
             40 + 40 * (1 - exp(-1)));
    assert_refused("V1 d 0 1\nM1 d d 0 fet thermal\n.model fet vdmos\n.op\n", GYR_BAD_INPUT, "M1|five nodes");
}

TEST(tcvth_of_either_sign_shrinks_the_threshold) {
    run_deck("V1 d 0 4\nM1 d d 0 old\nM2 d d 0 new\n.model old vdmos(vto=3 mu=0 ksubthres=0 tcvth=10m)\n"
             ".model new ako:old vdmos(tcvth=-10m)\n.temp 127\n.dc V1 4 5 1\n.meas dc a find i(M1) at=4\n"
             ".meas dc b find i(M2) at=4\n.expect a = 2 +- 1u\n.expect b = 2 +- 1u\n");
}

/* An unclamped inductor of 10 A falls at (bv − V)/L, and leaves ½·L·I²·bv/(bv − V) in the transistor. */
TEST(an_unclamped_inductor_drives_it_into_avalanche) {
    for (int sign = -1; sign <= 1; sign += 2) {
        const Result *result =
            run_deck("V1 p 0 %d\nL1 p d 100u\nVg g 0 pulse(%d 0 50u 10n)\nM1 d g 0 fet\n"
                     ".model fet vdmos(%s vto=%d kp=500 cjo=100p bv=60 ibv=1)\n.tran 1u 100u uic\n.meas tran "
                     "n events M1 avalanche\n"
                     ".meas tran start event M1 avalanche\n.meas tran heat integ @m1[power] from=50u\n",
                     20 * sign, 10 * sign, sign < 0 ? "pchan" : "", 3 * sign);
        assert_near(measured(result, "n"), 1, 0.1);
        assert_near(measured(result, "start"), 50.01e-6, 10e-9);
        assert_relative(measured(result, "heat"), 5e-3 * 60 / 40, 5e-3);
    }
    run_deck("V1 p 0 20\nL1 p d 100u\nD1 d p 1N5819\nVg g 0 pulse(10 0 5u 10n)\nM1 d g 0 IRFZ44N\n.tran 1u "
             "20u uic\n"
             ".meas tran n events M1 avalanche\n.expect n < 0.5\n");
}
