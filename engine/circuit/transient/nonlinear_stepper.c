/* The stepper for circuits with flows. */
#include "circuit/transient/stepper.h"

#include "circuit/transient/gate_edges.h"
#include "circuit/transient/peaks.h"
#include "circuit/transient/warm_start.h"

/* In steps: a point that lies further behind says nothing of a jump at the start of this one. */
static const double FAR_BEHIND = 64;

/* With no point behind, this share of a step's distance from a straight line counts as its error. A kink may
 * hide before its middle, as where a MOSFET turns off within the edge of its gate. */
static const double OF_A_BARE_CURVE = 0.25;

/* Where a signal saturates, its parabola overshoots by up to this many times what its bending suggests. A
 * true peak has next to no bending, so it costs nothing. */
static const double WORSE_AT_A_KNEE = 32;

typedef struct {
    Stepper stepper;       /* first, since the interface hands this pointer back */
    WarmStart *warm_start; /* null in a large circuit */
    GArray *gate_inputs;
    double *error;
} NonlinearStepper;

/* A large factorization costs many solves. Steps then come from the ladder, so that old factors serve. */
static bool is_large(const NonlinearStepper *self) {
    return lu_is_costly(self->stepper.stepping->mna->equations.lu);
}

static Trial plan(const NonlinearStepper *self, WarmStart *warm_start, double limit, double longest,
                  bool is_retry) {
    const Stepping *stepping = self->stepper.stepping;
    double allowed = stepping->state->control.step, guided = allowed;
    if (warm_start)
        warm_start_guide(warm_start, &guided, &limit);
    double wanted = smaller(is_retry ? allowed : guided, longest);
    return step_plan(stepping, wanted, step_end(stepping->mna->state->time, wanted, limit, is_large(self)),
                     is_retry);
}

/* A guess from an earlier cycle was a solution once, so the parts need not limit their way there. */
static bool solve_from(Integrator *integrator, Stage stage, const double *guess) {
    copy_vector(&integrator->mna->network, stage.x, guess);
    flows_start_from(&integrator->mna->flows, guess);
    return solver_solve(integrator->solver, &stage);
}

static bool solve(const NonlinearStepper *self, const Trial *trial, const double *guess) {
    Stepping *stepping = self->stepper.stepping;
    Integrator *integrator = &stepping->integrator;
    const Accuracy *accuracy = &stepping->tolerances.accuracy;
    const double step = trial->attempt.length;
    if (!guess)
        return step_solve(stepping, trial, accuracy);
    return solve_from(integrator, integrator_first_stage(integrator, step, accuracy), guess) &&
           solve_from(integrator, integrator_second_stage(integrator, step, accuracy),
                      guess + stepping->mna->network.size);
}

/* How far an unknown's parabola passes beyond its three points, as an estimate, which is four times an error.
 */
static double overshoot_error(const Points *x, int k) {
    const double start = x->start[k], middle = x->middle[k], end = x->end[k];
    const gyr_trace trace = gyr_trace_through(start, middle, end);
    if (!(trace.slope * (trace.slope + 2 * trace.curve) < 0))
        return 0;
    const double peak = gyr_trace_at(trace, gyr_trace_turn(trace));
    return 4 * (trace.curve < 0 ? peak - larger(middle, larger(start, end))
                                : smaller(middle, smaller(start, end)) - peak);
}

/* The error that the miss of a step's parabola at an earlier point stands for, as a share of that miss. */
static double weight_behind(double back) {
    return -0.04 / (back * (back - GYR_MIDDLE) * (back - 1));
}

/* A flow can bend an unknown that stores nothing, which the estimate cannot see. So the parabola through this
 * step is compared with the point before it or, if there is none near, with a straight line. Four points that
 * lie evenly about a narrow peak fit a parabola by chance, so there the last step's middle is compared too.
 */
static void add_bending_error(const NonlinearStepper *self, double step) {
    const Stepping *stepping = self->stepper.stepping;
    const Points *x = &stepping->integrator.x;
    const double *estimate = stepping->integrator.estimate;
    double back = stepping->state->last_step < FAR_BEHIND * step ? -stepping->state->last_step / step : 0;
    const Blend behind = blend_at(back), nearer = blend_at((1 - GYR_MIDDLE) * back);
    const double weight = back < 0 ? weight_behind(back) : OF_A_BARE_CURVE,
                 nearer_weight = back < 0 ? weight_behind((1 - GYR_MIDDLE) * back) : 0;
    for (int k = 1, count = stepping->mna->network.size; k < count; k++) {
        double miss = back < 0 ? stepping->last_start[k] - blend(behind, x->start[k], x->middle[k], x->end[k])
                               : x->middle[k] - x->start[k] - GYR_MIDDLE * (x->end[k] - x->start[k]);
        double bending = weight * fabs(miss);
        if ((x->start[k] - stepping->last_start[k]) * (x->end[k] - x->start[k]) < 0)
            bending =
                larger(bending, nearer_weight * fabs(stepping->last_middle[k] -
                                                     blend(nearer, x->start[k], x->middle[k], x->end[k])));
        self->error[k] = larger(larger(bending, fabs(estimate[k])),
                                smaller(WORSE_AT_A_KNEE * bending, overshoot_error(x, k)));
    }
}

static void estimate(NonlinearStepper *self, Trial *trial) {
    Stepping *stepping = self->stepper.stepping;
    integrator_estimate(&stepping->integrator);
    add_bending_error(self, trial->attempt.length);
    step_weigh(stepping, trial, self->error);
}

/* If so, `limit` is moved there. `beyond` is the share of the last attempt that lay past its peak. A true
 * peak soon comes to lie at the end. One that does not is the overshoot of a parabola at a knee, which would
 * move along with the end. So the step is halved. */
static bool hides_a_peak(const NonlinearStepper *self, const Attempt *attempt, double *limit,
                         double *beyond) {
    const Stepping *stepping = self->stepper.stepping;
    double at = peaks_find_hidden(&stepping->tolerances, &stepping->integrator.x);
    if (at < 1 && 1 - at > *beyond / 2)
        at /= 2;
    if (at == 1 || at * attempt->length < 4 * shortest_step(stepping->mna))
        return false;
    *beyond = 1 - at;
    *limit = stepping->mna->state->time + at * attempt->length;
    return true;
}

/* Corrects the attempt. Just before a fold each pass through the step's matrix magnifies the error, so that
 * the correction can far exceed its estimate. It then counts as the attempt's error. */
static bool is_corrected_within_bounds(const NonlinearStepper *self, Trial *trial) {
    Stepping *stepping = self->stepper.stepping;
    const Integrator *integrator = &stepping->integrator;
    gyr_unknown worst = trial->worst;
    step_correct(stepping, trial);
    const double excess = tolerances_weigh(&stepping->tolerances, trial->attempt.length,
                                           integrator->removed.x, self->error, integrator->x.end, &worst);
    if (excess <= 1)
        return true;
    trial->attempt.error += excess;
    trial->worst = worst;
    return false;
}

static void remember(const NonlinearStepper *self, WarmStart *warm_start, const Attempt *attempt,
                     double limit) {
    const Stepping *stepping = self->stepper.stepping;
    if (warm_start)
        warm_start_note_step(warm_start, &stepping->integrator.x, attempt->length, attempt->end == limit);
}

static bool step(Stepper *stepper, const double breakpoint) {
    NonlinearStepper *self = (NonlinearStepper *)stepper;
    Stepping *stepping = stepper->stepping;
    WarmStart *warm_start = is_large(self) ? NULL : self->warm_start;
    double longest =
               smaller(step_longest(stepping), gate_edges_longest_step(stepping->mna, self->gate_inputs)),
           limit = breakpoint, last_error = INFINITY, beyond_peak = INFINITY;
    for (bool is_retry = false;; is_retry = true) {
        Trial trial = plan(self, warm_start, limit, longest, is_retry);
        const Attempt *attempt = &trial.attempt;
        hooks_pre_step(stepping->hooks, attempt->length, is_retry);
        bool is_solved = solve(
            self, &trial, warm_start && !is_retry ? warm_start_guess(warm_start, attempt->length) : NULL);
        if (is_solved && step_meets_a_feature(stepping, &trial, &limit))
            continue;
        if (is_solved)
            estimate(self, &trial);
        const bool may_be_accepted = step_may_be_accepted(attempt, last_error);
        if (may_be_accepted &&
            (hides_a_peak(self, attempt, &limit, &beyond_peak) || step_overreaches(stepping, &trial)))
            continue;
        if (may_be_accepted && is_corrected_within_bounds(self, &trial)) {
            step_accept(stepping, &trial);
            remember(self, warm_start, attempt, breakpoint);
            bool ok = step_commit(stepping, &trial);
            step_note_feature(stepping, attempt);
            return ok;
        }
        if (warm_start)
            warm_start_note_miss(warm_start);
        last_error = attempt->error;
        if (!step_reject(stepping, &trial))
            return report_ok(stepping->mna->half->report);
    }
}

static bool reinitialise_nonlinear(Stepper *stepper, double limit) {
    WarmStart *warm_start = ((NonlinearStepper *)stepper)->warm_start;
    int kind = step_event_kind(stepper->stepping);
    if (warm_start && kind >= 0)
        warm_start_note_event(warm_start, kind);
    return step_reinitialise(stepper->stepping, limit, true);
}

static void forget(Stepper *stepper) {
    WarmStart *warm_start = ((NonlinearStepper *)stepper)->warm_start;
    if (warm_start)
        warm_start_forget(warm_start);
}

static void resume(Stepper *stepper) {
    WarmStart *warm_start = ((NonlinearStepper *)stepper)->warm_start;
    stability_note_headway(&stepper->stepping->stability);
    if (warm_start)
        warm_start_resume(warm_start);
}

Stepper *nonlinear_stepper_new(Stepping *stepping) {
    Mna *mna = stepping->mna;
    NonlinearStepper *self = NEW(mna->half->arena, NonlinearStepper, 1);
    *self = (NonlinearStepper){{reinitialise_nonlinear, step, forget, stepping, .resume = resume},
                               .warm_start = warm_start_new(mna, EVENT_KINDS),
                               .gate_inputs = gate_edges_find(mna),
                               .error = network_new_vector(&mna->network, mna->half->arena)};
    return &self->stepper;
}
