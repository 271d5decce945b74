/* Newton's method for one stage. Each pass solves
 *
 *     (G + α·C + the flows' Jacobian)·update = −residual
 *
 * The linear equations hold after every pass, so the whole residual is then the difference between each flow
 * and its linearisation. Parts limit their controls as in SPICE (Nagel 1975). Under error control the factors
 * are kept while the Jacobian hardly moves, and the passes end once an update is small against the step's
 * tolerance (Hairer and Wanner, Solving Ordinary Differential Equations II, IV.8). */
#pragma once

#include "circuit/newton/stage.h"

/* Terms that are added to the equations on the way to an operating point. */
typedef struct {
    double shunt; /* S, from each node to its value in `anchor` */
    const double *anchor;
    const GArray *forced; /* of NodeValue: the .ic or .nodeset constraints; or null */
} Homotopy;

/* The factors of one Jacobian. */
typedef struct {
    LuFactors factors;
    bool is_valid;
    uint64_t key; /* of the Configuration */
    double alpha, shunt;
    struct NewtonEntry *entry; /* by Jacobian entry of the flows */
    double *capacitance;       /* likewise: the C that α multiplied, of all the flow's copies */
} Factored;

typedef struct {
    Mna *mna;
    Homotopy homotopy;
    /* From the options, but never looser than their defaults. A point that does not solve the equations sets
     * off spikes, which cost more steps than the passes that were saved. */
    double reltol, settled_voltage;

    uint64_t evaluated_key; /* of the Configuration in which the flows were last evaluated */

    unsigned layout;
    Factored *factored; /* the one in use, among the `cache` */
    Factored *cache;
    bool is_nearly_linear; /* one pass solved the last stage */
    /* By unknown, in a stage without error control: its largest update in the later half of the passes. The
     * last alone may be tiny, where they go round a fold. */
    double *wander;
    bool was_limited; /* by some part, in some pass of the last stage */
    /* In a stage that must settle: the determinant changed its sign between two passes, so they may have gone
     * over to another branch. */
    bool has_crossed;
    unsigned factor_count;

    struct NewtonFlow *flow; /* by flow */
    double *actual, *moved;  /* by control: as solved, and by the last update */
    double *beyond;          /* by control: how far it lies from where its part was evaluated */
    double *matrix, *residual, *update;
    double *change; /* since `from` */
} Newton;

Newton newton_new(Mna *mna);

/* It takes the inputs as they are in `u`. After a failure the Mna's culprit is the part that held it up. */
bool newton_solve(Newton *newton, const Stage *stage);

void newton_forget(Newton *newton);
