#include "support.h"

/* The output of some lines, with v(a) = 2, v(b) = 3 and i(Vs) = 0.5, into 10 Ω. */
static double output_of(const char *lines) {
    return measured(run_deck("Va a 0 2\nVb b 0 3\nIs 0 s 0.5\nVs s 0 0\nRy y 0 10\n%s\n.op\n", lines),
                    "v(y)");
}

TEST(linear_sources_have_spices_signs) {
    assert_near(output_of("E1 y 0 a b 4"), -4, 1e-9);
    assert_near(output_of("G1 y 0 a 0 0.1"), -2, 1e-9);
    assert_near(output_of("F1 y 0 Vs 3"), -15, 1e-9);
    assert_near(output_of("H1 y 0 Vs 3"), 1.5, 1e-9);
    assert_near(output_of("G1 0 y a 0 0.1 m=3"), 6, 1e-9);
}

TEST(poly_takes_its_terms_in_spices_order) {
    assert_near(output_of("E1 y 0 POLY(1) a 0 1 2 3 4"), 1 + 4 + 12 + 32, 1e-6);
    assert_near(output_of("E1 y 0 poly(2) (a,0) (b,0) 0 1 10 100 1k 10k"), 2 + 30 + 400 + 6000 + 90000, 1e-3);
    assert_near(output_of("F1 0 y POLY(2) Vs Vs 0 0 0 0 4"), 10, 1e-6);
    assert_near(output_of("H1 y 0 POLY(1) Vs 1 0 8"), 3, 1e-6);
}

TEST(several_numbers_after_one_control_imply_poly) {
    assert_near(output_of("E1 y 0 a 0 -1.8 1"), 0.2, 1e-6);
    assert_near(output_of("G1 0 y (a,0) 1 -2 3m"), 10 * (1 - 4 + 0.012), 1e-6);
    assert_near(output_of("H1 y 0 Vs 1, 0, 8"), 3, 1e-6);
    assert_near(output_of("E1 y 0 (POLY(1) (a,0) -0.5 1"), 1.5, 1e-6);
    assert_refused("V1 a 0 1\nE1 y 0 a 0 2,5\n.op\n", GYR_BAD_INPUT, "E1|decimal point");
}

TEST(value_and_table_forms_are_expressions) {
    assert_near(output_of("E1 y 0 VALUE={v(a)*v(b)+i(Vs)}"), 6.5, 1e-6);
    assert_near(output_of("G1 0 y value = {sqrt(v(a)*8)}"), 40, 1e-6);
    assert_near(output_of("E1 y 0 TABLE {v(a)} = (0,0) (1,10) (5,18)"), 12, 1e-6);
    assert_near(output_of("E1 y 0 TABLE {10*v(a)} = (0,0) (1,10) (5,18)"), 18, 1e-6);
    assert_near(output_of("G1 0 y a 0 table=(0 0 4 1)"), 5, 1e-6);
    assert_refused("E1 y 0 chebyshev {v(a)}={1/(1+s)}\n.op\n", GYR_BAD_INPUT, "E1|CHEBYSHEV");
}

/* An AC analysis shows the slopes that Newton's method uses. */
TEST(behavioural_slopes_match_finite_differences) {
    const char *const laws[] = {"exp(X)*sin(3*X)",
                                "ln(X)/sqrt(X)+X**2.5",
                                "atan2(X,2)+tanh(X)+asin(X)",
                                "pwr(-X,3)+cosh(X)*acos(X)",
                                "table(X,0,0,1,5)+min(X,2)*abs(-X)",
                                "2**X+tan(X)+atan(X)+sinh(X)+hypot(X,1)+log10(X)"};
    for (size_t k = 0; k < G_N_ELEMENTS(laws); k++) {
        const Result *result =
            run_deck(".func f(X) {%s}\nV1 x 0 0.7 ac 1\nB1 y 0 V=f(v(x))\n.ac lin 1 1 1\n"
                     ".meas ac slope find vr(y) at=1\n.meas ac difference param={(f(0.7+1u)-f(0.7-1u))/2u}\n",
                     laws[k]);
        assert_relative(measured(result, "slope"), measured(result, "difference"), 1e-7);
    }
}

TEST(ddt_and_idt_follow_a_sine) {
    run_deck("V1 a 0 sin(0 1 1k)\nB1 d 0 V=ddt(v(a))\nB2 i 0 V=idt(v(a),1m)\n.tran 1u 2m\n"
             ".meas tran slope find v(d) at=1m\n.meas tran area find v(i) at=1.5m\n"
             ".expect slope = 6283.185 +- 0.2%%\n.expect area = {1m+1m/pi} +- 0.05%%\n");
}

TEST(a_source_reads_the_mechanics) {
    run_deck("X1 w shaft J=2\nX2 w torque value=4\nB1 y 0 V=speed(w)*pos(w)\n.tran 1m 2\n"
             ".meas tran y find v(y) at=1.5\n.expect y = 6.75 +- 0.01%%\n");
}
