#include "mechanics/transient/step.h"

#include "integrate/event_location.h"
#include "mechanics/constraints/active_set.h"
#include "mechanics/members.h"
#include "mechanics/transient/reinitialisation.h"

/* In steps. A trial of the other method costs about two, and the implicit method needs a few to grow. */
enum { LEAST_PATIENCE = 4, MOST_PATIENCE = 64 };
/* Of the time scale: a step that the error control cuts this short has met a jump. */
static const double SHORTEST_SHARE = 1e-11;
/* Of a step: how closely a crossing is found. */
static const double CROSSING_WIDTH = 1e-12;
/* In units of reltol: the share of its size by which an acceleration that is read may bend within a step.
 * TR-BDF2's accelerations are off by about a third of that bend. */
static const double ACCELERATION_BEND = 5;

IslandStepper island_stepper_new(const StageSolver *solver, const IslandCommit *commit) {
    Mechanism *mechanism = solver->mechanism;
    IslandStepper self = {mechanism,
                          commit,
                          STATE_NEW(mechanism->half->state, IslandStepState, 1),
                          explicit_new(solver->matrix, commit->energy),
                          implicit_new(solver),
                          .in_hand = {point_new(mechanism), point_new(mechanism),
                                      island_tolerances_new(mechanism), island_formulas_new(mechanism)},
                          .trial = point_new(mechanism),
                          .spare = point_new(mechanism),
                          .guard_scratch = NEW(mechanism->half->arena, double, mechanism->guard_count)};
    self.state->choice = (MethodChoice){.implicit_patience = LEAST_PATIENCE, .checked_at = -INFINITY};
    return self;
}

/* ---- Events ---- */

typedef struct {
    IslandStepper *stepper;
    double step;
} Search;

static const double *guards_at(void *context, double at) {
    const Search *search = context;
    IslandStepper *self = search->stepper;
    self->method->visit(self->method, &self->in_hand, search->step, at, &self->trial);
    return self->trial.guard;
}

static GuardSet guards_of(Search *search) {
    const IslandStepper *self = search->stepper;
    return (GuardSet){self->mechanism->guard_count,
                      self->mechanism->start.guard,
                      self->in_hand.middle.guard,
                      self->in_hand.end.guard,
                      guards_at,
                      search,
                      self->guard_scratch};
}

static void swap_points(Point *a, Point *b) {
    Point was = *a;
    *a = *b;
    *b = was;
}

static void cut(IslandStepper *self, double step, double at) {
    self->method->visit(self->method, &self->in_hand, step, at * GYR_MIDDLE, &self->trial);
    self->method->visit(self->method, &self->in_hand, step, at, &self->spare);
    swap_points(&self->in_hand.middle, &self->trial);
    swap_points(&self->in_hand.end, &self->spare);
}

static void note_margins(const Mechanism *mechanism, const IslandStep *in_hand) {
    for (int k = 0; k < mechanism->guard_count; k++) {
        extent_widen(&mechanism->margins[k], in_hand->middle.guard[k]);
        extent_widen(&mechanism->margins[k], in_hand->end.guard[k]);
    }
    /* The guard of a constraint with no grip holds only by its allowance for rounding. */
    EACH (const Axis, axis, mechanism->constraints)
        if (axis->mode == FREE)
            extent_widen(&mechanism->margins[axis->first_guard], 0);
}

static void commit(IslandStepper *self, const Attempt *attempt) {
    Mechanism *mechanism = self->mechanism;
    IslandStep *in_hand = &self->in_hand;
    const double time = mechanism->state->time, step = attempt->length;
    Search search = {self, step};
    const GuardSet guards = guards_of(&search);
    double at = guards_first_crossing(&guards, larger(CROSSING_WIDTH, time_resolution(time + step) / step)),
           end = at < 1 ? smaller(attempt->end, time + at * step) : attempt->end;
    zeno_note_step(&self->state->zeno, at, TINY_SHARE);
    if (at < 1)
        cut(self, step, at);
    if (self->method == &self->explicit_method.method)
        explicit_refine_powers(&self->explicit_method, in_hand, step, smaller(at, 1));
    if (mechanism->margins)
        note_margins(mechanism, in_hand);
    island_tolerances_follow(&in_hand->tolerances, &in_hand->end, end - time, attempt->error);
    if (end > time)
        island_commit(self->commit, &in_hand->middle, &in_hand->end, end);
    if (at <= 1) {
        mechanism_announce(mechanism, JUMP_OF_MODES);
        mechanism_look_at_start(mechanism);
        active_set_break_away(self->commit->matrix, in_hand->end.guard);
        island_answer_guards(self->commit);
    }
}

/* ---- The choice of method ---- */

static void turn_implicit(IslandStepper *self) {
    MethodChoice *choice = &self->state->choice;
    choice->implicit_patience =
        choice->is_implicit ? MIN(2 * choice->implicit_patience, MOST_PATIENCE) : LEAST_PATIENCE;
    if (!choice->is_implicit)
        matrix_age_jacobian(self->commit->matrix);
    choice->is_implicit = true;
    choice->count = 0;
}

/* After an explicit step that is to stand. */
static void note_stiffness(IslandStepper *self, bool is_stiff) {
    MethodChoice *choice = &self->state->choice;
    if (choice->is_implicit) {
        bool was_brief = choice->implicit_patience == LEAST_PATIENCE;
        choice->explicit_patience = was_brief ? MIN(2 * choice->explicit_patience + 1, MOST_PATIENCE) : 0;
        choice->is_implicit = false;
        choice->count = 0;
    } else if (is_stiff && ++choice->count > choice->explicit_patience) {
        turn_implicit(self);
    }
}

static bool has_forward_dynamics(IslandStepper *self) {
    MethodChoice *choice = &self->state->choice;
    if (choice->checked_at != self->mechanism->state->event_at &&
        !forward_dynamics_applies(&self->explicit_method.dynamics))
        return false;
    choice->checked_at = self->mechanism->state->event_at;
    return true;
}

/* ---- Steps ---- */

typedef enum { TAKEN, STALLED, NOT_FOR_THIS_METHOD } Outcome;

static Attempt plan(const IslandStepper *self, double limit, double longest, bool is_retry) {
    double time = self->mechanism->state->time, wanted = smaller(self->state->control.step, longest),
           end = step_end(time, wanted, limit, self->method->wants_the_ladder);
    return (Attempt){wanted, end, end - time, INFINITY, is_retry};
}

/* A guard that dips below zero between the points is made the end of a new attempt. Returns its fraction. */
static double first_dip(IslandStepper *self, const Attempt *attempt) {
    Search search = {self, attempt->length};
    const GuardSet guards = guards_of(&search);
    return guards_first_dip(&guards);
}

static double shortest_step(const Mechanism *mechanism) {
    const double time = mechanism->state->time;
    return 256 * time_resolution(time) + SHORTEST_SHARE * setting_time_scale(mechanism->half->setting, time);
}

/* A small ripple on a high speed hides from the tolerance of that speed, and yet may be all of its
 * acceleration. What is within the tolerance of one step is the solver's own noise. Like the methods'
 * estimates, the result grows with the cube of the length. */
static double acceleration_error(const Mechanism *mechanism, const IslandStep *in_hand, double step) {
    double worst = 0;
    for (int k = 1; k <= mechanism->count; k++) {
        const double start = mechanism->start.acceleration[k], end = in_hand->end.acceleration[k],
                     allowed = ACCELERATION_BEND * mechanism->half->options->reltol *
                                   larger(fabs(start), fabs(end)) +
                               mechanism->tolerance * mechanism->speed_scale[k] / step;
        worst = larger(worst,
                       fabs(gyr_trace_through(start, in_hand->middle.acceleration[k], end).curve) / allowed);
    }
    return worst * sqrt(worst);
}

/* The start has been observed. */
static Outcome take_step(IslandStepper *self, double limit, double longest) {
    Mechanism *mechanism = self->mechanism;
    Method *method = self->method;
    IslandStep *in_hand = &self->in_hand;
    StepControl *control = &self->state->control;
    const double time = mechanism->state->time, shortest = shortest_step(mechanism);
    const bool is_explicit = method == &self->explicit_method.method;
    island_formulas_take(&in_hand->formulas, 0);
    island_tolerances_begin(&in_hand->tolerances);
    longest = smaller(longest, smaller(members_max_step(mechanism), island_formulas_longest_step(mechanism)));
    for (bool is_retry = false, ends_in_dip = false;; is_retry = true) {
        Attempt attempt = plan(self, limit, longest, is_retry);
        if (method->solve(method, in_hand, is_explicit ? attempt.length : step_rounded(attempt.length))) {
            double feature = island_formulas_first_feature(&in_hand->formulas, attempt.length);
            if (feature < 1 && feature * attempt.length > shortest) {
                limit = time + feature * attempt.length;
                continue;
            }
            attempt.error = method->estimate_error(method, in_hand, attempt.length) *
                            island_tolerances_strictness(&in_hand->tolerances);
            if (mechanism->reads_accelerations)
                attempt.error = larger(attempt.error, acceleration_error(mechanism, in_hand, attempt.length));
            /* An explicit step that meets a stiff force may overflow. */
            attempt.error = isnan(attempt.error) ? INFINITY : attempt.error;
        }
        bool is_stiff = is_explicit && attempt.error <= 1 &&
                        explicit_is_stiff(&self->explicit_method, in_hand, attempt.length);
        if (is_explicit &&
            (isinf(attempt.error) || (self->state->choice.is_implicit && (is_stiff || attempt.error > 1))))
            return NOT_FOR_THIS_METHOD;
        if (attempt.error > 1) {
            mechanism->half->stats->mechanics_rejections++;
            step_control_reject(control, &attempt);
            if (control->step <= shortest)
                return is_explicit ? NOT_FOR_THIS_METHOD : STALLED;
            continue;
        }
        double dip = ends_in_dip ? 1 : first_dip(self, &attempt);
        if (dip < 1 && dip * attempt.length > shortest) {
            ends_in_dip = true;
            limit = time + dip * attempt.length;
            continue;
        }
        if (!ends_in_dip)
            step_control_accept(control, &attempt);
        if (is_explicit)
            note_stiffness(self, is_stiff);
        commit(self, &attempt);
        return TAKEN;
    }
}

/* `after_jump` asks that the modes be checked first. */
static bool try_explicit(IslandStepper *self, double limit, double longest, bool after_jump) {
    Mechanism *mechanism = self->mechanism;
    self->method = &self->explicit_method.method;
    if (!has_forward_dynamics(self)) {
        turn_implicit(self);
        return false;
    }
    bool applies = explicit_begin(&self->explicit_method);
    if (applies && (!after_jump || active_set_holds(mechanism))) {
        if (after_jump)
            mechanism_find_force_scale(mechanism);
        discontinuity_clear(&mechanism->state->discontinuity);
        if (take_step(self, limit, longest) == TAKEN)
            return true;
        applies = false;
    }
    explicit_abandon(&self->explicit_method);
    if (!applies)
        turn_implicit(self);
    if (after_jump)
        mechanism_announce(mechanism, JUMP_OF_RATES);
    return false;
}

bool island_step(IslandStepper *self, double limit, double longest) {
    IslandStepState *state = self->state;
    if ((!state->choice.is_implicit || ++state->choice.count > state->choice.implicit_patience) &&
        try_explicit(self, limit, longest, false))
        return true;
    self->method = &self->implicit_method.method;
    implicit_begin(&self->implicit_method);
    if (take_step(self, limit, longest) == TAKEN)
        return true;
    /* A jump that no guard announces. Backward Euler crosses it. */
    mechanism_announce(self->mechanism, JUMP_OF_MODES);
    state->control.step = zeno_stall(&state->zeno, shortest_step(self->mechanism));
    return state->control.step > 0;
}

bool island_step_over_jump(IslandStepper *self, double limit, double longest) {
    const MechanismState *state = self->mechanism->state;
    return state->discontinuity.jump == JUMP_OF_RATES && state->has_started &&
           !self->state->choice.is_implicit && try_explicit(self, limit, longest, true);
}
