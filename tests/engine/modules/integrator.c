#include "rig.h"

typedef struct {
    double error, estimate; /* at the end of the last step */
} Outcome;

/* Equal steps from 1 V on C1 at the node a. `rate` is C·dv/dt at the start. */
static Outcome integrate(const char *text, double rate, double span, int steps, bool corrects, double exact) {
    Rig *rig = rig_new(text);
    Integrator *integrator = &rig->stepping->integrator;
    const gyr_unknown a = rig_node(rig, "a");
    integrator_keep_rate(integrator, integrator->x.start, rig_vector(rig));
    rig->mna->x[a] = 1;
    integrator->rate[a] = rate;
    for (int k = 0; k < steps; k++) {
        ck_assert(step_solve(rig->stepping, &(Trial){{.length = span / steps}}, NULL));
        integrator_estimate(integrator);
        if (corrects)
            integrator_correct(integrator);
        integrator_keep_rate(integrator, integrator->x.end, integrator->rate_end);
        copy_vector(&rig->mna->network, rig->mna->x, integrator->x.end);
    }
    return (Outcome){rig->mna->x[a] - exact, integrator->estimate[a]};
}

static const char *const LINEAR = "C1 a 0 1 ic=1\nR1 a 0 1\n",
                         *const NONLINEAR =
                             "C1 a 0 1 ic=1\nB1 a 0 I=v(a)*v(a)\n.options reltol=1e-9 shortcuts=0\n";

static double order_of(const char *text, bool corrects, double exact) {
    return log2(integrate(text, -1, 1, 32, corrects, exact).error /
                integrate(text, -1, 1, 64, corrects, exact).error);
}

TEST(the_plain_step_is_of_second_order) {
    assert_near(order_of(LINEAR, false, exp(-1)), 2, 0.05);
    assert_near(order_of(NONLINEAR, false, 0.5), 2, 0.05);
}

TEST(the_corrected_step_is_of_fourth_order_on_linear_equations_and_of_third_on_any) {
    assert_near(order_of(LINEAR, true, exp(-1)), 4, 0.1);
    assert_near(order_of(NONLINEAR, true, 0.5), 3, 0.1);
}

TEST(the_estimate_is_the_error_of_the_plain_step) {
    Outcome outcome = integrate(LINEAR, -1, 0.02, 1, false, exp(-0.02));
    assert_relative(outcome.estimate, outcome.error, 0.02);
}

TEST(the_corrected_step_is_l_stable) {
    for (int decade = 2; decade <= 8; decade++) {
        double step = pow(10, decade);
        ck_assert_double_lt(fabs(integrate(LINEAR, -1, step, 1, true, 0).error), 10 / step);
    }
}
