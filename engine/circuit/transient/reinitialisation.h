/* Re-initialisation: finding modes, algebraic unknowns and rates that are consistent, after a discontinuity.
 *
 * Charges and fluxes are held, and a tiny backward-Euler step is solved until the modes hold. Further such
 * steps damp what is too fast to follow, and leave the rates that TR-BDF2 starts from. They count as elapsed
 * time. (Two such steps give consistent conditions even across an impulse: Opal and Vlach 1990.) */
#pragma once

#include "circuit/transient/commit.h"
#include "circuit/transient/folds.h"
#include "circuit/transient/tolerances.h"

/* Each leaves less than half of a transient that is faster than itself. */
enum { MOST_DAMPING_STEPS = 4 };

/* A damping step is this share of a usual step, so its first-order error is far under reltol. */
#define DAMPING_SHARE (1.0 / 8192)

/* How the last re-initialisation after one kind of event went. Zero it at first. */
typedef struct {
    double share;     /* of the usual step, that a damping step took */
    bool is_followed; /* its fast transient matters, and must not be damped away */
    unsigned uses;    /* since then */
    int smooth_uses;  /* how many more times it may go without damping, if it ends in these modes */
    uint64_t smooth_modes;
} DampingMemory;

typedef struct {
    double usual_step; /* that the damping steps are a share of */
    double shortest;   /* that they may be, unless the limit is nearer */
    double limit;      /* the next breakpoint */
    bool may_adapt;    /* the damping steps' length; otherwise it is a fixed share */
    double to_event;   /* how soon another event is foreseen, or zero if that is not known */
    /* The event is a crossing that is only known from a parabola, and may lie a little ahead. So a part may
     * hear of it only at the end of steps that have really been taken. */
    bool is_foreseen;
    uint64_t signs; /* of the matrix before the event, or zero */
} DampingRequest;

typedef struct {
    Mna *mna;
    Integrator *integrator;
    const Tolerances *tolerances;
    Commit *commit;
    Zeno *zeno;
    /* State: how far the solution is ahead of the time, after a step that counted as none. A guard may then
     * be found to cross that much early, so the step after the crossing must be as long, or it would undo it.
     */
    double *lead;
    Folds folds;
    unsigned layout;
    double *x[MOST_DAMPING_STEPS], *mean, *scratch[3];
    double *first_rate, *rate, *carry;
    double *charge, *charge_before;
} Reinitialiser;

Reinitialiser reinitialiser_new(Integrator *integrator, const Tolerances *tolerances,
                                const Rounding *rounding, Commit *commit, Zeno *zeno);

/* Deals with the pending discontinuity. Returns false after an error. */
bool reinitialise(Reinitialiser *self, DampingMemory *memory, DampingRequest request);

/* Finds the solution at time 0 from the initial conditions. */
bool reinitialise_at_start(Reinitialiser *self);

/* Makes a solution that has been written consistent with the charges and fluxes. It takes no time, and logs
 * nothing. Returns false after an error. */
bool reinitialise_in_place(Reinitialiser *self, double usual_step);

/* The solution just after the pending discontinuity, with the modes as they are; null if there is none. It
 * changes no state, and lasts until the next call here. */
const double *reinitialiser_preview(Reinitialiser *self, double usual_step);

/* Takes one backward-Euler step with event iteration, if it has a solution. */
bool reinitialiser_euler_step(Reinitialiser *self, double end, double limit, bool is_retry);

/* No step is shorter. */
double shortest_step(const Mna *mna);
