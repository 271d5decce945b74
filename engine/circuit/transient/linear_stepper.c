/* The stepper for circuits that are linear in each mode. Its steps come from a ladder of lengths, so that
 * their factors and their propagators serve again. */
#include "circuit/transient/stepper.h"

#include "circuit/transient/propagator.h"

enum { GAPS = 64 };
/* A step that is cut back is less accurate, so that is not done for the first few breakpoints. */
enum { FEW_BREAKPOINTS = 16 };

typedef struct {
    Stepper stepper; /* first, since the interface hands this pointer back */
    Propagator propagator;
    uint32_t *gaps; /* state: hashes of the lengths of recent steps that ended at a breakpoint */
    int *new_gaps;  /* state: how many have not recurred, up to FEW_BREAKPOINTS */
} LinearStepper;

/* Twice is not enough, since the two halves of a centred pulse are alike however its width moves. */
static bool has_recurred(const LinearStepper *self, double gap) {
    const uint64_t hash = mix(bits_of(gap));
    const uint32_t once = (uint32_t)(hash >> 32) & ~1U, twice = once | 1;
    uint32_t *known = &self->gaps[hash % GAPS], before = *known;
    *known = (before | 1) == twice ? twice : once;
    return before == twice;
}

/* Where breakpoints move, as in a modulated bridge, the last step before each would need factors of its own.
 * So it takes the next length on the ladder instead, and is cut back. */
static void overshoot(const LinearStepper *self, Trial *trial, double longest) {
    const Stepping *stepping = self->stepper.stepping;
    Mna *mna = stepping->mna;
    Attempt *attempt = &trial->attempt;
    if (has_recurred(self, attempt->length) || stepping->hooks->pre_stepping->len ||
        !options_allow(mna->half->options, SHORTCUT_OVERSHOOT))
        return;
    if (*self->new_gaps < FEW_BREAKPOINTS) {
        ++*self->new_gaps;
        return;
    }
    double length = step_above_on_ladder(attempt->length, attempt->wanted), time = mna->state->time;
    if (length > attempt->length && length <= longest &&
        time + length < inputs_outlook(&mna->inputs)->curves_until) {
        trial->share = (attempt->end - time) / length;
        attempt->length = length;
    }
}

static Trial plan(const LinearStepper *self, double limit, double longest, bool is_retry) {
    const Stepping *stepping = self->stepper.stepping;
    double wanted = smaller(stepping->state->control.step, longest);
    Trial trial =
        step_plan(stepping, wanted, step_end(stepping->mna->state->time, wanted, limit, true), is_retry);
    if (trial.attempt.end == limit && !is_retry)
        overshoot(self, &trial, longest);
    return trial;
}

static bool solve_and_estimate(LinearStepper *self, Trial *trial) {
    Stepping *stepping = self->stepper.stepping;
    trial->is_corrected = propagator_step(&self->propagator, trial->attempt.length);
    if (trial->is_corrected)
        return true;
    if (!step_solve(stepping, trial, NULL))
        return false;
    integrator_estimate(&stepping->integrator);
    return true;
}

static bool step(Stepper *stepper, double limit) {
    LinearStepper *self = (LinearStepper *)stepper;
    Stepping *stepping = stepper->stepping;
    const double longest = step_longest(stepping);
    double last_error = INFINITY;
    for (bool is_retry = false;; is_retry = true) {
        Trial trial = plan(self, limit, longest, is_retry);
        hooks_pre_step(stepping->hooks, trial.attempt.length, is_retry);
        if (solve_and_estimate(self, &trial)) {
            if (step_meets_a_feature(stepping, &trial, &limit))
                continue;
            step_weigh(stepping, &trial, stepping->integrator.estimate);
        }
        if (step_may_be_accepted(&trial.attempt, last_error)) {
            if (step_overreaches(stepping, &trial))
                continue;
            propagator_note_step(&self->propagator, trial.is_corrected);
            step_accept(stepping, &trial);
            return step_commit(stepping, &trial);
        }
        last_error = trial.attempt.error;
        if (!step_reject(stepping, &trial))
            return report_ok(stepping->mna->half->report);
    }
}

static bool reinitialise_linear(Stepper *stepper, double limit) {
    propagator_note_step(&((LinearStepper *)stepper)->propagator, false);
    return step_reinitialise(stepper->stepping, limit, true);
}

Stepper *linear_stepper_new(Stepping *stepping) {
    const Half *half = stepping->mna->half;
    LinearStepper *self = NEW(half->arena, LinearStepper, 1);
    *self =
        (LinearStepper){{reinitialise_linear, step, NULL, stepping}, propagator_new(&stepping->integrator)};
    self->gaps = STATE_NEW(half->state, uint32_t, GAPS);
    self->new_gaps = STATE_NEW(half->state, int, 1);
    return &self->stepper;
}
