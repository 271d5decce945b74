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

/* Solves the stage with `solve`, and by a pseudo-transient where that shows a fold. */
bool folds_solve(const Folds *self, const Stage *stage, bool (*solve)(Solver *, const Stage *));
