#include "circuit/transient/stall.h"

/* Of the step after a stall. Near a fold Newton's method finds what only looks like a solution, so a shorter
 * step is no sign that the fold is passed. Nor is it where a node slides along the edge of a capacitance, and
 * stalls again and again. */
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
bool stall_explains_error(const Stepping *stepping, const Trial *trial) {
    const StepState *state = stepping->state;
    if (zeno_stalls_are_longest(&state->zeno) && meets_the_noise(stepping, trial))
        return true;
    return state->zeno.stalls && state->last_step == 0 && isfinite(trial->attempt.error) &&
           stepping->tolerances.currents.is_of_a_source[trial->worst] &&
           trial->attempt.length < 2 * state->stall_step;
}

static bool is_short(const Stepping *stepping, const Attempt *attempt) {
    return attempt->length <
           DAMPING_SHARE * setting_time_scale(stepping->mna->half->setting, stepping->mna->state->time);
}

void stall_note_step(Stepping *stepping, const Attempt *attempt) {
    StepState *state = stepping->state;
    state->zeno.stalls = attempt->length > RECOVERY * state->stall_step ? 0 : state->zeno.stalls;
    if (state->failures && (attempt->error > CREEPING_ERROR || !is_short(stepping, attempt)))
        state->failures = 0;
}

/* A jump that no guard announces shrinks the step without end. Backward Euler crosses it, in steps that
 * double from those that pass over a pole. In so short a step, the little by which the charges differ from
 * the solution's would show as a spike of current. */
static void cross_a_stall(Stepping *stepping, const Trial *trial, bool is_noisy, bool is_creeping) {
    Mna *mna = stepping->mna;
    StepState *state = stepping->state;
    double step = zeno_stall(&state->zeno, shortest_step(mna));
    while (step < stepping->stability.state->shortest_step && !zeno_stalls_are_longest(&state->zeno))
        step = zeno_stall(&state->zeno, shortest_step(mna));
    state->failures = 0;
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
