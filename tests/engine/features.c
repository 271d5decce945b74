/* What an expression does between the points of a step must not be stepped over. */
#include "support.h"

static const struct {
    const char *text;
    double area, peak; /* for the width 1 */
} SHAPES[] = {{"(u>0 && u<1)", 1, 1},
              {"(abs(u)<1)", 2, 1},
              {"(u*u<1)", 2, 1},
              {"table(u,-1,0,0,1,1,0)", 1, 1},
              {"max(0,1-abs(u))", 1, 1},
              {"limit(2-u*u,0,1)", 2.437902832994920, 1},
              {"exp(-u*u)", 1.772453850905516, 1},
              {"1/(1+u**4)", 2.221441469079183, 1},
              {"(tanh(u+1)-tanh(u-1))", 4, 1.523188311911530}};

static const double WIDTHS[] = {1e-2, 1e-4, 1e-6};

static void for_each_shape(const char *deck, const char *quantity) {
    for (size_t k = 0; k < G_N_ELEMENTS(SHAPES); k++) {
        for (size_t nth = 0; nth < G_N_ELEMENTS(WIDTHS); nth++) {
            g_autoptr(GString) shape = g_string_new(SHAPES[k].text);
            g_string_replace(shape, "u", arena_printf(test_arena(), "((%s-0.7123)/w)", quantity), 0);
            run_deck(".param w=%g\n.func shape() {%s}\n%s.tran 10m 2 uic\n.expect area = {%.17g*w} +- "
                     "0.3%%\n.expect peak = %.17g +- 0.5%%\n",
                     WIDTHS[nth], shape->str, deck, SHAPES[k].area, SHAPES[k].peak);
        }
    }
}

#define CIRCUIT                                                                                              \
    "V1 x 0 pwl(0 0 2 2)\nR1 x 0 1\nB1 0 a I=shape()\nVm a b 0\nC1 b 0 1\n.meas tran area find v(b) "        \
    "at=2\n.meas tran peak max i(vm)\n"
#define MECHANICS                                                                                            \
    "Xv x speed_source speed=1\nXf a force value={shape()/w}\nXm a mass mass=1\n.meas tran area find "       \
    "{w*speed(a)} at=2\n.meas tran peak max {w*@xf[value]}\n"
#define MEASURED                                                                                             \
    "V1 x 0 pwl(0 0 2 2)\nR1 x 0 1\n.meas tran area integ {shape()}\n.meas tran peak max {shape()}\n"

TEST(of_time_in_the_circuit) {
    for_each_shape(CIRCUIT, "time");
}

TEST(of_a_voltage_in_the_circuit) {
    for_each_shape(CIRCUIT, "v(x)");
}

TEST(of_a_position_in_the_circuit) {
    for_each_shape("Xv s speed_source speed=1\n" CIRCUIT, "pos(s)");
}

TEST(of_time_in_the_mechanics) {
    for_each_shape(MECHANICS, "time");
}

TEST(of_a_position_in_the_mechanics) {
    for_each_shape(MECHANICS, "pos(x)");
}

TEST(in_a_measurement) {
    for_each_shape(MEASURED, "v(x)");
}

TEST(a_steep_limit_in_a_loop_clips_at_the_right_instants) {
    const char *const amplifiers[] = {"B1 o 0 v=limit(1e6*v(a,m),-5,5)",
                                      "E1 o 0 table {v(a,m)} (-1u,-5) (1u,5)"};
    for (size_t k = 0; k < G_N_ELEMENTS(amplifiers); k++) {
        const Result *result = run_deck("V1 a 0 sin(0 5 1k)\n%s\nR1 o m 1k\nR2 m 0 1k\n.tran 1u 2m\n"
                                        ".meas tran top max v(o)\n.meas tran mean avg abs(v(o))\n",
                                        amplifiers[k]);
        assert_relative(measured(result, "top"), 5, 2e-3);
        assert_relative(measured(result, "mean"), (20 * (1 - cos(G_PI / 6)) + 10 * G_PI / 3) / G_PI, 1e-3);
    }
}

/* At its corner a filter passes 1/√2 of the amplitude, so the rms is ½. */
TEST(a_source_far_faster_than_the_output_step_is_not_taken_for_an_oscillation) {
    const Result *result = run_deck("B1 in 0 v=sin(1e5*time)\nR1 in out 1k\nC1 out 0 10n\n.tran 100 0.6\n"
                                    ".meas tran level rms v(out) from=0.55\n");
    assert_relative(measured(result, "level"), 0.5, 5e-3);
    ck_assert_str_eq(result->messages->str, "");
}
