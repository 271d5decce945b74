/* Solving a damping step whose solution may have folded away, as where a latch without capacitance snaps. */
#pragma once

#include "circuit/newton/rounding.h"
#include "circuit/transient/integrator.h"
#include "integrate/zeno.h"

typedef struct {
    const Integrator *integrator;
    const Rounding *rounding;
    const Zeno *zeno;
    double *scratch; /* by unknown */
} Folds;

/* In so short a step a junction's capacitance can round away the leak that ties it to ground. */
static inline bool may_lose_its_digits(const Mna *mna, double step) {
    static const double DOUBTFUL_SHARE = 1e-5; /* of the time scale */
    return step < DOUBTFUL_SHARE * setting_time_scale(mna->half->setting, mna->state->time);
}

/* Solves the stage with `solve`, and by a pseudo-transient where that shows a fold. */
bool folds_solve(const Folds *self, const Stage *stage, bool (*solve)(Solver *, const Stage *));
