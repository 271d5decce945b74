/* The one rule for the error that a step may make in an unknown:
 *
 *     share·size + floor
 *
 * The size is the unknown's recent magnitude, or a few times its recent swing if that is less, so that a
 * ripple on a large level is resolved. The floor is vntol or abstol, and a trace of the largest value of that
 * kind in the same connected circuit, as far as its supply accounts for that. The share is a multiple of
 * reltol, and a smaller one if a slope is measured. It shrinks where errors add up, in ringing that lasts for
 * many steps. A node inside a part may be off by as much as the far ends of the voltages that the part reads
 * from it, since how near it lies to ground means nothing. The size of a signal that is read at single
 * instants, or by a guard, follows a decay down. That of a voltage that nothing watches lags behind it. For
 * the nodes of semiconductors see junction_nodes.h, for integrals integrands.h, and for the currents of
 * sources unread.h. */
#pragma once

#include "circuit/mna/unread.h"
#include "circuit/transient/decay.h"
#include "circuit/transient/integrands.h"
#include "circuit/transient/integrator.h"
#include "circuit/transient/junction_nodes.h"

/* A connected circuit. */
typedef struct {
    double largest[UNKNOWN_KINDS]; /* recent magnitude, as far as its supply accounts for it */
    double supply;                 /* V: the largest of a source so far, where that has mattered */
    double memory;                 /* how many steps' errors are still in its ringing */
    Decay decay;                   /* of those, in the last step */
    double share;
} Group;

/* Solved unknowns of one kind and one group. */
typedef struct {
    const int *unknowns;
    int count, kind;
    Group *group;
} UnknownRun;

typedef struct {
    Mna *mna;
    int *group_of; /* by unknown */
    int group_count;
    UnknownRun *runs;        /* a cache, for `layout` */
    UnreadCurrents currents; /* likewise */
    GArray *inner_ends; /* of Pair, in order: a node inside a part, and the other end of a control on it */
    JunctionNodes junction_nodes; /* a cache, for `layout` */
    int run_count;
    unsigned layout;
    Group *groups;                  /* state */
    double *high, *low, *tolerance; /* state, by unknown; the first two are its fading envelope */
    double *old_size; /* state, by unknown: its largest so far, or zero for one that is watched */
    uint8_t *watch;   /* a cache, for `layout`; see watched.h */
    double *slack;    /* state, by group */
    DecayEstimator decay;
    Integrands integrands;
    Accuracy accuracy;
    double full_share; /* where no errors add up */
} Tolerances;

Tolerances tolerances_new(Mna *mna);

static inline double tolerances_magnitude(const Tolerances *tolerances, gyr_unknown k) {
    return larger(tolerances->high[k], -tolerances->low[k]);
}

/* Takes back this share of the last step from the errors that persist. */
void tolerances_discount_step(const Tolerances *tolerances, double share);

/* A current that is too small to count, in the connected circuit of an unknown. */
double tolerances_current_floor(const Tolerances *tolerances, gyr_unknown k);

/* The largest error, in tolerances, of a step that ends at `x`. `noise` is what rounding explains, or null.
 * `worst` gets its unknown. */
double tolerances_weigh(const Tolerances *tolerances, double step, const double *error, const double *noise,
                        const double *x, gyr_unknown *worst);

/* Finds how fast errors die away, from a step that the integrator has just corrected. */
void tolerances_note_decay(Tolerances *tolerances, const Integrator *integrator);

/* A step leaves its capacitors a trace off the sources that they hang on, and its inductors likewise. The
 * damping steps make that good with an impulse, which is the higher the shorter they are. So where a measured
 * unknown's `mean` over them holds no more area than any step may be off by, it is replaced with the `last`
 * value. */
void tolerances_drop_false_impulses(const Tolerances *tolerances, double *mean, const double *last,
                                    double duration);

/* Counts so many more steps like the last, which have been skipped. */
void tolerances_note_skipped(const Tolerances *tolerances, double steps);

/* Starts the envelopes at the first solution. */
void tolerances_begin(Tolerances *tolerances, const double *x);

/* Takes in the end of an accepted step. Returns an unknown that has grown without bound, or ground. */
gyr_unknown tolerances_follow(Tolerances *tolerances, const double *x);
