#include "circuit/transient/step.h"

#include "circuit/transient/stall.h"

/* Of the time scale: the first step, as in DASSL. The error control soon finds the right one. */
static const double FIRST_SHARE = 1e-3;
/* Of the step that met a feature: how soon the next may follow. The damping steps then only just cross a
 * kink. */
static const double FEATURE_SHARE = 1e-6;
/* Of a step that is taken again: a feature past this counts as lying at its end. A kink that the step's own
 * solution causes moves along with the end, and would be chased for ever. */
static const double AT_THE_END = 0.99;
/* Of a step: the least that a feature leaves of it at one try. In a loop of high gain a kink bends the
 * expression's own inputs, and on their parabolas it seems to lie at the very start, wherever it is. */
static const double EARLIEST_CUT = 0.125;
/* A guard that bends by less is a straight line, as a comparison of the time is. */
static const double STRAIGHT = 1e-12;
/* In lengths of the last step: a longer one is guessed along a line, which magnifies the noise less. */
static const double FARTHEST_ON_A_PARABOLA = 2;
/* In shortest steps. A fold that remains at this length has no capacitance, and no step resolves it. */
static const double LEAST_AT_A_FOLD = 1e3;
/* Finding the rounding costs about half a step. */
enum { STEPS_BETWEEN_DOUBTS = 64 };
/* In tolerances. After a step with less error the solution hardly moves, so a failure is no sign of an
 * oscillation. */
static const double STANDING_STILL = 1e-4;
/* The usual step fades by this much a step. */
static const double FADING = 0.97;

Stepping *stepping_new(Solver *solver) {
    Mna *mna = solver->mna;
    const Half *half = mna->half;
    Stepping *stepping = NEW(half->arena, Stepping, 1);
    *stepping =
        (Stepping){mna, solver->hooks, STATE_NEW(half->state, StepState, 1), .formulas = formulas_new(mna)};
    stepping->integrator = integrator_new(solver);
    stepping->tolerances = tolerances_new(mna);
    stepping->rounding = rounding_new(mna);
    stepping->stability = stability_new(mna);
    stepping->ringing = ringing_new(solver->hooks, &stepping->tolerances, &stepping->stability);
    stepping->guards = guard_search_new(solver->hooks);
    stepping->commit = commit_new(solver->hooks);
    stepping->reinitialiser =
        reinitialiser_new(&stepping->integrator, &stepping->tolerances, &stepping->rounding,
                          &stepping->commit, &stepping->state->zeno);
    if (mna->flows.count) {
        stepping->last_start = STATE_NEW(half->state, double, mna->network.size);
        stepping->last_middle = STATE_NEW(half->state, double, mna->network.size);
    }
    stepping->state->control.step = half->options->fixed_step > 0
                                        ? half->options->fixed_step
                                        : FIRST_SHARE * setting_time_scale(half->setting, 0);
    return stepping;
}

double step_limit(const Stepping *stepping) {
    const Mna *mna = stepping->mna;
    const Setting *setting = mna->half->setting;
    double fixed = setting->options->fixed_step,
           longest = fixed > 0 ? fixed : LONGEST_STEP * setting_time_scale(setting, mna->state->time);
    return smaller(smaller(longest, setting->max_step),
                   mna->network.has_companion ? setting->world.output_step : INFINITY);
}

double step_longest(const Stepping *stepping) {
    Mna *mna = stepping->mna;
    double longest = smaller(step_limit(stepping), inputs_outlook(&mna->inputs)->max_step);
    longest = smaller(longest, stability_longest_step(&stepping->stability));
    return smaller(longest, formulas_longest_step(&stepping->formulas));
}

/* Along the parabola through three solutions, which lie at these times before the guess. With the first at
 * infinity it is the line through the other two. */
static void extrapolate(int size, double *restrict guess, const double *const x[3], const double before[3]) {
    const double line = before[2] / (before[1] - before[2]),
                 bend = before[1] * before[2] / (before[0] - before[2]),
                 of_late = line + bend / (before[1] - before[2]), of_early = bend / (before[0] - before[1]);
    for (int k = 1; k < size; k++)
        guess[k] = x[2][k] + of_late * (x[2][k] - x[1][k]) - of_early * (x[1][k] - x[0][k]);
}

static void guess_middle(const Stepping *stepping, double step) {
    const Points *x = &stepping->integrator.x;
    const double last_step = stepping->state->last_step, ahead = GYR_MIDDLE * step;
    const int size = stepping->mna->network.size;
    if (last_step == 0)
        copy_vector(&stepping->mna->network, x->middle, x->start);
    else
        extrapolate(size, x->middle,
                    (const double *[]){stepping->last_start, stepping->last_middle, x->start},
                    (double[]){step < FARTHEST_ON_A_PARABOLA * last_step ? ahead + last_step : INFINITY,
                               ahead + (1 - GYR_MIDDLE) * last_step, ahead});
}

static void guess_end(const Stepping *stepping, double step) {
    const Points *x = &stepping->integrator.x;
    const double last_step = stepping->state->last_step;
    extrapolate(stepping->mna->network.size, x->end,
                (const double *[]){stepping->last_middle, x->start, x->middle},
                (double[]){last_step > 0 ? step + (1 - GYR_MIDDLE) * last_step : INFINITY, step,
                           (1 - GYR_MIDDLE) * step});
}

bool step_solve(Stepping *stepping, const Trial *trial, const Accuracy *accuracy) {
    Integrator *integrator = &stepping->integrator;
    const double step = trial->attempt.length;
    Stage stage = integrator_first_stage(integrator, step, accuracy);
    if (stepping->last_start)
        guess_middle(stepping, step);
    if (!solver_solve(integrator->solver, &stage))
        return false;
    stage = integrator_second_stage(integrator, step, accuracy);
    if (stepping->last_start)
        guess_end(stepping, step);
    return solver_solve(integrator->solver, &stage);
}

bool step_meets_a_feature(const Stepping *stepping, const Trial *trial, double *limit) {
    if (!stepping->formulas.searches->len)
        return false;
    double at = formulas_first_feature(&stepping->formulas, &stepping->tolerances, &stepping->integrator.x,
                                       trial->attempt.length),
           length = at * trial->attempt.length;
    bool has_arrived = trial->attempt.is_retry && at > AT_THE_END * trial->share;
    if (at >= trial->share || has_arrived || length < 4 * stall_least_step(stepping))
        return false;
    *limit = stepping->state->feature =
        stepping->mna->state->time + larger(length, EARLIEST_CUT * trial->share * trial->attempt.length);
    stepping->state->feature_step = trial->attempt.length;
    /* From the controls beyond the feature, the next attempt could find another branch of a latch. */
    flows_start_from(&stepping->mna->flows, stepping->mna->x);
    return true;
}

void step_note_feature(Stepping *stepping, const Attempt *attempt) {
    if (fabs(stepping->mna->state->time - stepping->state->feature) > FEATURE_SHARE * attempt->length)
        return;
    stepping->state->control.step = attempt->wanted;
    stepping->state->next_crossing =
        attempt->end + FEATURE_SHARE * larger(attempt->wanted, stepping->state->feature_step);
    mna_announce(stepping->mna, JUMP_OF_RATES, 0);
}

/* What rounding explains is no error of the step. That is worked out only when it may matter: for a step that
 * would be rejected, and now and then for one that noise may be keeping short. */
static void weigh_error(const Stepping *stepping, Trial *trial, const double *error) {
    const Integrator *integrator = &stepping->integrator;
    trial->attempt.error = tolerances_weigh(&stepping->tolerances, trial->attempt.length, error, NULL,
                                            integrator->x.end, &trial->worst);
    if ((trial->attempt.error <= 1 && (stepping->state->steps_in_a_row + 1) % STEPS_BETWEEN_DOUBTS) ||
        isinf(trial->attempt.error))
        return;
    rounding_estimate(&stepping->rounding, integrator->solver, step_alpha(trial->attempt.length),
                      integrator->x.end, integrator->rate);
    trial->attempt.error = tolerances_weigh(&stepping->tolerances, trial->attempt.length, error,
                                            stepping->rounding.noise, integrator->x.end, &trial->worst);
    const double noise = stepping->rounding.noise[trial->worst];
    trial->is_noisy = noise * trial->attempt.error > fabs(error[trial->worst]) - noise;
}

/* The determinant of G + α·C changes its sign where a real pole passes α. An L-stable step then follows an
 * unstable branch that the circuit would leave at once, as past the threshold of a Schmitt trigger. A middle
 * on that branch counts too: Newton's method may have flipped a latch by way of its balance, which looks like
 * a smooth ramp. */
static bool leaps_over_a_fold(const Stepping *stepping, const Trial *trial) {
    const double step = trial->attempt.length;
    const uint64_t before = stepping->state->signs, middle = stepping->integrator.middle_signs;
    return (trial->signs != before || (middle && middle != before)) &&
           step > LEAST_AT_A_FOLD * shortest_step(stepping->mna) &&
           step > stepping->stability.state->shortest_step;
}

void step_weigh(const Stepping *stepping, Trial *trial, const double *error) {
    weigh_error(stepping, trial, error);
    trial->is_weighed = true;
    stall_excuse_error(stepping, trial, error);
    trial->signs = solver_signs(stepping->integrator.solver);
    if (trial->attempt.error < SIGN_OF_A_KINK && leaps_over_a_fold(stepping, trial))
        trial->attempt.error = INFINITY;
}

/* Between two events that are much closer than a step is long, the error of interpolation would be repeated
 * far more often than a step's. An event that changed no mode begins no pulse: it was a crossing found early,
 * and a short step would only follow a stiff node back to its place. But that must be done if it happens
 * again, since each cut then displaces the node anew, and a diode would go on conducting backwards. A far
 * shorter step displaces nothing, and is left to the Zeno protection. */
bool step_overreaches(const Stepping *stepping, const Trial *trial) {
    static const double LEAST_KEPT = 0.25, HARMLESS_ERROR = 0.02, MOST_SHRINKAGE = 1.0 / 16;
    const Attempt *attempt = &trial->attempt;
    const StepState *state = stepping->state;
    const bool has_switched = state->last_modes != stepping->mna->state->modes;
    if (state->last_step > 0 || zeno_is_dwelling(&state->zeno) ||
        !(has_switched
              ? attempt->error >= HARMLESS_ERROR
              : state->first_step_was_cut && attempt->length > DAMPING_SHARE * step_longest(stepping)))
        return false;
    const double at = guard_search_run(&stepping->guards, &stepping->integrator.x, attempt->length).at,
                 length = larger(2 * at, MOST_SHRINKAGE) * attempt->length;
    if (!(at > 0 && at < LEAST_KEPT) ||
        length < larger(4 * shortest_step(stepping->mna), stepping->stability.state->shortest_step))
        return false;
    stepping->state->control.step = length;
    return true;
}

void step_accept(Stepping *stepping, Trial *trial) {
    StepControl *control = &stepping->state->control;
    step_control_accept(control, &trial->attempt);
    stepping->state->signs = trial->signs;
    stepping->state->missed_step = 0;
    stepping->state->last_error = trial->attempt.error;
    control->step = larger(control->step, stepping->stability.state->shortest_step);
    step_correct(stepping, trial);
}

void step_correct(Stepping *stepping, Trial *trial) {
    if (trial->is_corrected)
        return;
    integrator_correct(&stepping->integrator);
    tolerances_note_decay(&stepping->tolerances, &stepping->integrator);
    trial->is_corrected = true;
}

typedef struct {
    double kept; /* the share of the step */
    bool is_by_logic;
    Crossing crossing; /* that ends it, if its `at` is finite */
} Cut;

/* Up to a fraction of the step. Returns the fraction at which the circuit must see a change, or infinity. */
static double run_logic(Mna *mna, double step, double fraction) {
    const double time = mna->state->time, end = time + fraction * step,
                 reached = logic_run_until(mna->logic, end);
    return instant_end(reached) < end ? larger(reached - time, 0) / step : INFINITY;
}

/* A crossing needs no second attempt: the step is cut there. A corrected step is better than its parabola, so
 * it is first cut a little past the crossing along its cubic. */
static Cut cut_at_crossing(Stepping *stepping, const Trial *trial) {
    static const double A_LITTLE_PAST = 1.02, NEAR_THE_END = 0.97;
    Integrator *integrator = &stepping->integrator;
    double kept = trial->share, length = trial->attempt.length;
    Crossing crossing = guard_search_run(&stepping->guards, &integrator->x, length);
    const double bend = crossing.bend;
    if (trial->is_corrected && crossing.at > 0 && crossing.at < NEAR_THE_END)
        kept = smaller(kept, A_LITTLE_PAST * crossing.at);
    if (kept < 1) {
        integrator_shorten(integrator, kept, true);
        crossing = isinf(crossing.at) ? crossing
                                      : guard_search_run(&stepping->guards, &integrator->x, kept * length);
    }
    crossing.bend = bend;
    stepping->state->next_crossing = stepping->mna->state->time + kept * length * crossing.next;
    const double seen_at =
        stepping->mna->logic ? run_logic(stepping->mna, kept * length, smaller(crossing.at, 1)) : INFINITY;
    if (seen_at < INFINITY) {
        integrator_shorten(integrator, seen_at, false);
        return (Cut){kept * seen_at, true, {INFINITY}};
    }
    if (crossing.at < 1)
        integrator_shorten(integrator, crossing.at, false);
    return (Cut){kept * smaller(crossing.at, 1), false, crossing};
}

/* Returns whether some part, which has not failed meanwhile, has changed its mode. */
static bool follow_guards(Mna *mna, const GArray *crossed) {
    bool has_changed = false;
    EACH_ITEM (const Guard, guard, crossed) {
        if (guard->part->api.mode == GYR_FAILED)
            continue;
        mna->culprit = guard->part->core.instance;
        mna_set_mode(mna, guard->part, guard->next);
        has_changed = true;
    }
    return has_changed;
}

bool step_commit(Stepping *stepping, const Trial *trial) {
    Mna *mna = stepping->mna;
    StepState *state = stepping->state;
    Integrator *integrator = &stepping->integrator;
    const double step = trial->attempt.length, end = trial->attempt.end;
    const Cut cut = cut_at_crossing(stepping, trial);
    const bool is_crossed = cut.crossing.at <= 1;
    zeno_note_step(&state->zeno, state->last_step == 0 && !cut.is_by_logic ? cut.kept : 1, DAMPING_SHARE);
    integrands_note_step(&stepping->tolerances.integrands, integrator->x.middle, cut.kept * step);
    gyr_unknown blown_up = tolerances_follow(&stepping->tolerances, integrator->x.end);
    mna_blame(mna, blown_up);
    if (blown_up)
        return solver_complain(
            integrator->solver,
            "the solution grows without bound; look for a negative value or for positive feedback");
    if (!is_crossed || cut.kept * step > *stepping->reinitialiser.lead)
        *stepping->reinitialiser.lead = 0;
    stall_note_step(stepping, &trial->attempt);
    state->steps_in_a_row = state->last_step > 0 ? state->steps_in_a_row + 1 : 0;
    state->first_step_was_cut = is_crossed && state->last_step == 0;
    state->last_step = step;
    state->last_modes = mna->state->modes;
    if (stepping->last_start) {
        copy_vector(&mna->network, stepping->last_start, integrator->x.start);
        copy_vector(&mna->network, stepping->last_middle, integrator->x.middle);
    }
    state->usual_step = larger(step, FADING * state->usual_step);
    integrator_keep_rate(integrator, integrator->x.end, integrator->rate_end);
    /* A guard that is not straight may leave its parabola, and not have crossed yet. A part that was told now
     * would then be told to go back. So it hears of it from the re-initialisation, which solves for that
     * instant. */
    state->crossing_is_foreseen =
        is_crossed && !(cut.crossing.bend <= STRAIGHT && mna->state->time + cut.kept * step < end);
    /* The hooks may change the modes, and with them the guards. */
    const GArray *crossed = guard_search_list_crossed(&stepping->guards, &integrator->x, cut.crossing.guard);
    if (cut.kept > 0) {
        commit_step(&stepping->commit, &integrator->x,
                    cut.kept < trial->share ? smaller(end, mna->state->time + cut.kept * step) : end);
        flows_copy_charges(&mna->flows, mna->flows.charge, integrator->charge.end);
    }
    if (is_crossed || cut.kept < 1)
        mna_announce(mna, JUMP_OF_RATES, 0);
    const bool is_for_hooks = is_crossed && !follow_guards(mna, crossed);
    if (is_for_hooks && !state->crossing_is_foreseen)
        hooks_answer_guards(stepping->hooks);
    else if (is_for_hooks && cut.crossing.cause)
        mna_announce(mna, JUMP_OF_MODES, cut.crossing.cause);
    if (stability_search_is_due(&stepping->stability) && !mna->state->discontinuity.jump)
        stability_search(&stepping->stability, step);
    return report_ok(mna->half->report);
}

bool step_reject(Stepping *stepping, const Trial *trial) {
    Mna *mna = stepping->mna;
    StepState *state = stepping->state;
    mna->half->stats->circuit_rejections++;
    mna_blame(mna, trial->worst);
    if (!trial->is_weighed && !state->zeno.stalls && state->last_error > STANDING_STILL)
        stability_note_fold(&stepping->stability);
    /* Parts limit their controls from the last ones, which must not be those of a failed attempt. */
    flows_start_from(&mna->flows, mna->x);
    step_control_reject(&state->control, &trial->attempt);
    const bool has_passed_a_pole = trial->is_weighed && trial->signs != state->missed_signs;
    stability_note_rejection(&stepping->stability, state->control.step,
                             has_passed_a_pole ? state->missed_step : 0);
    state->missed_step = isfinite(trial->attempt.error) ? trial->attempt.length : 0;
    state->missed_signs = trial->signs;
    /* A shorter step would follow what is to be stepped over. While those steps are short themselves, an
     * attempt with no solution is a stall, which lengthens them. */
    const bool is_too_short = state->control.step < stepping->stability.state->shortest_step;
    if (is_too_short && (trial->is_weighed || stability_steps_over_far(&stepping->stability))) {
        mna_announce(mna, JUMP_OF_RATES, 0);
        return false;
    }
    return report_ok(mna->half->report) && !stall_is_met(stepping, trial);
}

bool step_damp_ringing(Stepping *stepping, double limit) {
    RingingState *ringing = stepping->ringing.state;
    const double end = instant_before(stepping->mna->state->time + ringing->step, limit);
    const bool is_solved = reinitialiser_euler_step(&stepping->reinitialiser, end, limit, false);
    ringing->steps_left = is_solved ? ringing->steps_left - 1 : 0;
    stepping->state->last_step = 0;
    return report_ok(stepping->mna->half->report);
}

int step_event_kind(const Stepping *stepping) {
    const MnaState *state = stepping->mna->state;
    return state->discontinuity.jump == JUMP_OF_MODES
               ? (int)(mix(state->modes + state->discontinuity.cause) % EVENT_KINDS)
               : -1;
}

double step_usual(const Stepping *stepping) {
    const StepState *state = stepping->state;
    return smaller(stepping->mna->flows.count ? state->control.step
                                              : larger(state->control.step, state->usual_step),
                   smaller(smaller(step_limit(stepping) / (8 * LONGEST_STEP),
                                   inputs_outlook(&stepping->mna->inputs)->max_step),
                           stability_longest_step(&stepping->stability)));
}

static void warn_of_zeno(Stepping *stepping) {
    const Mna *mna = stepping->mna;
    if (!zeno_note_dwelling(&stepping->state->zeno) || stepping->warned_of_zeno || !mna->culprit)
        return;
    stepping->warned_of_zeno = true;
    report_tell(mna->half->report, GYR_WARNING, mna->culprit->call->place,
                "%s: from %.9g s it switches back and forth without pause, which is slow and only right on "
                "average; give it hysteresis",
                mna->culprit->call->label, mna->state->time);
}

bool step_reinitialise(Stepping *stepping, double limit, bool may_adapt) {
    StepState *state = stepping->state;
    int kind = step_event_kind(stepping);
    DampingMemory *memory = &state->memory[kind >= 0 ? kind : EVENT_KINDS];
    /* A step this long has the matrix of the damping steps, and so passes over the same poles. */
    state->control.step = larger(state->control.step, stepping->stability.state->shortest_step / TR_D);
    int events = state->zeno.count;
    double to_crossing = state->next_crossing - stepping->mna->state->time,
           to_event =
               smaller(to_crossing > 0 ? to_crossing : INFINITY, formulas_time_to_jump(&stepping->formulas));
    if (stepping->mna->logic)
        to_event = smaller(to_event, logic_next_event(stepping->mna->logic) - stepping->mna->state->time);
    const double shortest =
        larger(stepping->stability.state->shortest_step, stall_least_damping_step(stepping));
    if (!reinitialise(&stepping->reinitialiser, memory,
                      (DampingRequest){step_usual(stepping), shortest, limit, may_adapt, to_event,
                                       state->crossing_is_foreseen, state->signs}))
        return false;
    if (!stepping->integrator.solver->is_unsettled)
        state->signs = solver_signs(stepping->integrator.solver);
    state->crossing_is_foreseen = false;
    state->last_step = state->missed_step = 0;
    warn_of_zeno(stepping);
    /* A part that flips again at once never lets a usual step be taken, so nothing else would lengthen its
     * dwell. */
    if (state->zeno.count > events && zeno_is_dwelling(&state->zeno))
        state->usual_step = state->control.step =
            larger(state->control.step,
                   smaller(2 * state->control.step, 0.01 * step_limit(stepping) / LONGEST_STEP));
    return true;
}
