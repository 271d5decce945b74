/* The stepper for .options fixedstep: plain TR-BDF2 with no error control. A step is shorter only to meet a
 * breakpoint or a guard, or because it has no solution. */
#include "circuit/transient/stepper.h"

static bool step(Stepper *stepper, double limit) {
    Stepping *stepping = stepper->stepping;
    Mna *mna = stepping->mna;
    StepControl *control = &stepping->state->control;
    const double longest = step_longest(stepping);
    for (bool is_retry = false;; is_retry = true) {
        double wanted = smaller(control->step, longest);
        Trial trial = step_plan(stepping, wanted, fixed_step_end(mna->state->time, wanted, limit), is_retry);
        hooks_pre_step(stepping->hooks, trial.attempt.length, is_retry);
        if (step_solve(stepping, &trial, NULL)) {
            control->step = mna->half->options->fixed_step;
            return step_commit(stepping, &trial);
        }
        if (!step_reject(stepping, &trial))
            return report_ok(mna->half->report);
    }
}

static bool reinitialise_fixed(Stepper *stepper, double limit) {
    return step_reinitialise(stepper->stepping, limit, false);
}

Stepper *fixed_stepper_new(Stepping *stepping) {
    Stepper *stepper = NEW(stepping->mna->half->arena, Stepper, 1);
    *stepper = (Stepper){reinitialise_fixed, step, NULL, stepping, true};
    return stepper;
}
