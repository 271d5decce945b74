/* One implicit stage:
 *
 *     f(x) + α·(q(x) − q(from)) − carry = 0
 *
 * With α = 0 it is the DC equation, and with α = 1/h and no carry a backward-Euler step. It is solved for the
 * change in x, so that a tiny step, where α·q is huge, loses no digits. */
#pragma once

#include "circuit/mna/mna.h"

/* What ends Newton's method in a step under error control. */
typedef struct {
    const double *tolerance; /* of the step, by unknown */
    const double *slack;     /* by group: a residual current that is too small to count */
    const int *group_of;     /* by unknown */
    double bypass_voltage;   /* for its stages */
} Accuracy;

typedef struct {
    double elapsed, alpha;
    const double *from, *from_charge;
    const double
        *from_rate;      /* if `from` is what the last stage solved for, the rate that it found; else null */
    const double *carry; /* or null */
    double *x;           /* the result; a nonlinear circuit starts from the guess here */
    double *charge, *rate; /* results too: the flows' charges, and dq/dt by row */
    bool must_settle;      /* a small residual is not enough, so the updates must vanish */
    double settled_share;  /* of a voltage: the update that then counts as none, besides vntol */
    int most_passes;
    double bypass_voltage;    /* by which a junction's voltage may move before its part is evaluated again */
    const Accuracy *accuracy; /* null to solve to reltol */
} Stage;

/* residual = carry − G·x − B·u */
static inline void stage_linear_residual(const Mna *mna, const Stage *stage, const double *x,
                                         double *restrict residual) {
    const Equations *equations = &mna->equations;
    const double *values = mna->configuration->values;
    for (int k = 1, count = mna->network.size; k < count; k++)
        residual[k] =
            (stage->carry ? stage->carry[k] : 0) - equations_row_product(equations, mna->configuration, k, x);
    add_product(equations->b, values, -1, mna->inputs.u, residual);
}

/* rate = α·C·change − carry */
static inline void stage_linear_rate(const Mna *mna, const Stage *stage, const double *change) {
    EACH_ROW (k, mna->equations.charged)
        stage->rate[k] = stage->carry ? -stage->carry[k] : 0;
    add_product(mna->equations.c, mna->configuration->values, stage->alpha, change, stage->rate);
}
