/* Damping a parasitic ringing that moves nothing else, as of a junction's capacitance with a choke.
 *
 * To follow it to its end can take a thousand times the steps of the rest of the run. So it is watched for
 * a few cycles, now and then. It is damped if it is faster than the output step, far from any breakpoint, no
 * oscillator that is starting up, small among the currents of its circuit, feeds no detector, and shows in no
 * transistor's current, no guard and no signal that is read. Its first cycles, which hold its peaks, are
 * always followed.
 *
 * One that is small but must be followed has its errors counted by its share, so that the steps do not shrink
 * to keep its own amplitude right for thousands of cycles.
 *
 * Small means beside the peak of the last period of the sources, where every window of a measurement holds a
 * whole period. Otherwise it means beside the present value, so a ring-down that is measured is never damped.
 */
#pragma once

#include "circuit/transient/stability.h"
#include "circuit/transient/tolerances.h"
#include "numeric/parabola_fit.h"

typedef struct {
    Moments moments;
    double last, travel; /* the sum of all its changes' sizes */
} Span;

typedef struct {
    double turned;   /* rad since the last event */
    double judge_at; /* the angle at which the next watch ends */
    double watched_from;
    uint64_t modes;
    int steps_left;  /* of the damping */
    double step;     /* that would damp the ringing of the last watch */
    double discount; /* the share of a step's error that shows nowhere, since the ringing is that small */
} RingingState;

typedef struct {
    const Hooks *hooks;
    const Tolerances *tolerances;
    const Stability *stability;
    double *swing;       /* by unknown, in the watch that has just ended */
    RingingState *state; /* null if no ringing may be damped */
    GPtrArray *read;     /* the logged signals that more than a waveform file reads */
    /* State. The spans are over the present watch, and the peaks fade in a period. */
    Span *unknowns, *flows, *guards, *signals;
    double *peak_current, *peak_signal; /* by connected circuit, and by signal */
    double *last_swing;                 /* by signal, in the watch before */
} Ringing;

Ringing ringing_new(const Hooks *hooks, const Tolerances *tolerances, const Stability *stability);

/* Takes in a step that has just been committed. `free_until` is the next breakpoint. */
void ringing_follow(const Ringing *self, double step, double free_until);

static inline bool ringing_is_being_damped(const Ringing *self) {
    return self->state && self->state->steps_left > 0;
}
