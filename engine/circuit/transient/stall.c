#include "circuit/transient/stall.h"

/* Of the step after a stall: the time after which that stall is forgotten. Near a fold Newton's method finds
 * what only looks like a solution, so less is no sign that the fold is passed. Nor is it where a node slides
 * along the edge of a capacitance, and stalls again and again. */
static const double RECOVERY = 256;
/* In tolerances. Short steps with less error that fail this often are creeping along a fold, on what only
 * looks like a solution. To close in on one takes fewer. */
static const double CREEPING_ERROR = 0.01;
enum { MOST_FAILURES = 32 };

double stall_least_step(const Stepping *stepping) {
    const StepState *state = stepping->state;
    return larger(shortest_step(stepping->mna),
                  smaller(state->noisy_step, DAMPING_SHARE * state->usual_step));
}

/* Whether an attempt is so short that a shorter one would only drown its error in rounding, as at a
 * kink in a voltage whose derivative is measured. */
static bool meets_the_noise(const Stepping *stepping, const Trial *trial) {
    return isfinite(trial->attempt.error) &&
           trial->attempt.length < DAMPING_SHARE * stepping->state->usual_step && trial->is_noisy;
}

/* The steps that crossed a stall leave an error of their own in the start, which only a step damps. In a
 * source's current it is that of their mean rate, so longer ones would leave more. */
void stall_excuse_error(const Stepping *stepping, Trial *trial, const double *error) {
    const StepState *state = stepping->state;
    const bool *is_of_a_source = stepping->tolerances.currents.is_of_a_source;
    Attempt *attempt = &trial->attempt;
    if (!state->zeno.stalls || attempt->error <= 1 || isinf(attempt->error))
        return;
    if (zeno_stalls_are_longest(&state->zeno) && meets_the_noise(stepping, trial)) {
        attempt->error = 1;
    } else if (state->last_step == 0 && is_of_a_source[trial->worst] &&
               attempt->length < 2 * state->stall_step) {
        double *excused = stepping->rounding.noise;
        for (int k = 1; k < stepping->mna->network.size; k++)
            excused[k] = is_of_a_source[k] ? INFINITY : excused[k];
        attempt->error = larger(1, tolerances_weigh(&stepping->tolerances, attempt->length, error, excused,
                                                    stepping->integrator.x.end, &trial->worst));
    }
}

double stall_least_damping_step(const Stepping *stepping) {
    const StepState *state = stepping->state;
    return state->zeno.stalls && !state->stall_is_in_a_source ? state->stall_step
                                                              : stall_least_step(stepping);
}

static bool is_short(const Stepping *stepping, const Attempt *attempt) {
    return attempt->length <
           DAMPING_SHARE * setting_time_scale(stepping->mna->half->setting, stepping->mna->state->time);
}

void stall_note_step(Stepping *stepping, const Attempt *attempt) {
    StepState *state = stepping->state;
    if (state->stall_is_in_a_source && state->last_step == 0)
        state->stall_step = smaller(state->stall_step, attempt->length);
    state->zeno.stalls =
        attempt->end - state->stall_time > RECOVERY * state->stall_step ? 0 : state->zeno.stalls;
    if (state->failures && (attempt->error > CREEPING_ERROR || !is_short(stepping, attempt)))
        state->failures = 0;
}

/* Each stall doubles it, from the step that passes over a pole. It is zero after too many. Stalls in a
 * source's current are not counted, since the error of the other unknowns bounds their step. */
static double next_stall_step(const Stepping *stepping) {
    StepState *state = stepping->state;
    if (state->stall_is_in_a_source && state->zeno.stalls)
        return 2 * state->stall_step;
    double step = zeno_stall(&state->zeno, shortest_step(stepping->mna));
    while (step < stepping->stability.state->shortest_step && !zeno_stalls_are_longest(&state->zeno))
        step = zeno_stall(&state->zeno, shortest_step(stepping->mna));
    return step;
}

/* A jump that no guard announces shrinks the step without end, so backward Euler crosses it. In so short a
 * step, the little by which the charges differ from the solution's would show as a spike of current. */
static void cross_a_stall(Stepping *stepping, const Trial *trial, bool is_noisy, bool is_creeping) {
    Mna *mna = stepping->mna;
    StepState *state = stepping->state;
    state->failures = 0;
    state->stall_time = mna->state->time;
    state->stall_is_in_a_source =
        isfinite(trial->attempt.error) && stepping->tolerances.currents.is_of_a_source[trial->worst];
    const double step = next_stall_step(stepping);
    mna->state->charges_moved = true;
    mna_announce(mna, JUMP_OF_RATES, 0);
    if (is_noisy && mna->network.kind[trial->worst] == GYR_VOLTAGE)
        state->noisy_step = larger(state->noisy_step, trial->attempt.length);
    if (step == 0)
        solver_complain(stepping->integrator.solver,
                        "the step has shrunk to nothing; add a little capacitance or series resistance near "
                        "this part, or raise reltol");
    else
        state->control.step = state->stall_step =
            larger(step, is_noisy || is_creeping ? trial->attempt.length : 4 * stall_least_step(stepping));
}

bool stall_is_met(Stepping *stepping, const Trial *trial) {
    StepState *state = stepping->state;
    state->failures += isinf(trial->attempt.error) && is_short(stepping, &trial->attempt);
    const bool is_noisy = meets_the_noise(stepping, trial), is_creeping = state->failures > MOST_FAILURES;
    if (!is_noisy && !is_creeping &&
        state->control.step >= larger(stall_least_step(stepping), stepping->stability.state->shortest_step))
        return false;
    cross_a_stall(stepping, trial, is_noisy, is_creeping);
    return true;
}
