/* Watching for unstable poles, which the error control cannot see while nothing moves.
 *
 * An L-stable method damps a growing mode that its steps do not resolve, so an oscillator would rest at its
 * operating point for ever. A real one starts from noise. So the poles are sought at the start, and whenever
 * the time has doubled. A mode that the steps would miss is then given a disturbance of vntol, and steps that
 * follow it.
 *
 * Makers' op-amp models also hold poles that are unstable only on paper, from a negative capacitance or a
 * zero with no pole. Those are far faster than anything else, and no device's gain speeds them up. They are
 * stepped over, as SPICE does. */
#pragma once

#include "circuit/newton/poles.h"

typedef struct {
    double next_search;
    double longest_step,
        until;            /* that follows a growing mode, and when that has grown large enough to be seen */
    double followed_pole; /* rad/s: the size of the last that was given a disturbance */
    gyr_unknown followed_unknown;         /* the largest in its mode */
    double shortest_step;                 /* that damps a pole which is stepped over */
    double creeping_steps, creeping_time; /* in a row, since the last edge from outside or the last headway */
    unsigned doubts; /* rejections that hinted at such a pole, since the last one was found */
} StabilityState;

typedef struct {
    Mna *mna;
    StabilityState *state;
    PoleSearch *search;
    bool has_warned, has_warned_of_creeping;
} Stability;

Stability stability_new(Mna *mna);

/* `step` is the length that the steps have had, or infinity before the first. A disturbance is announced as a
 * discontinuity. */
void stability_search(Stability *stability, double step);

/* Warns if the circuit has become unstable since the last search, in a mode that steps of this length damp.
 */
void stability_check_at_end(Stability *stability, double step);

/* Takes in a step of a circuit with flows. `room` is the longest that its sources would have allowed. An
 * oscillation of its own that would take millions of steps for each output step, as a flawed charge model
 * gives, is stepped over too. */
void stability_follow(Stability *stability, double step, double room);

/* Takes in the length to which a rejection has cut the step. `longer` is zero, or the length of the attempt
 * before, if a pole lies between the two. Either may show a pole on paper that has moved with the bias. Those
 * are then sought again, ever more seldom while none is found. */
void stability_note_rejection(Stability *stability, double step, double longer);

/* After a failure: whether the solution has run away since `time`, along a fast pole that was being followed.
 * Nothing bounded that pole, so it too is only on paper. */
bool stability_has_run_away(const Stability *stability, double time);

/* Steps over that pole. `failed` is the state at the failure, and the present one is from before it. */
void stability_stop_following(Stability *stability, const StabilityState *failed);

/* Whether the circuit, as it now is, has an unstable pole within a decade of this many rad/s. */
bool stability_grows_near(const Stability *stability, double rate);

/* Whether the steps that pass over a pole are as long as those that pass over a creeping oscillation. */
bool stability_steps_over_far(const Stability *stability);

/* Takes in an attempt that had no solution. */
void stability_note_fold(const Stability *stability);

static inline void stability_note_headway(const Stability *stability) {
    stability->state->creeping_steps = stability->state->creeping_time = 0;
}

static inline bool stability_search_is_due(const Stability *stability) {
    return stability->mna->state->time >= stability->state->next_search;
}

static inline double stability_longest_step(const Stability *stability) {
    return stability->mna->state->time < stability->state->until ? stability->state->longest_step : INFINITY;
}
