#include "circuit/transient/folds.h"

#include "circuit/newton/continuation.h"

/* Between two chokes the last digit of a current is microvolts in a short step. */
static bool has_failed_by_rounding(const Folds *self, const Stage *stage) {
    const Solver *solver = self->integrator->solver;
    const Network *network = &self->integrator->mna->network;
    if (!solver_factors(solver))
        return false;
    rounding_estimate(self->rounding, solver, stage->alpha, stage->x, self->integrator->rate);
    for (int k = 1; k < network->size; k++)
        if (network->kind[k] == GYR_VOLTAGE &&
            !(fabs(solver->newton.update[k]) <=
              self->rounding->noise[k] + self->integrator->mna->half->options->vntol))
            return false;
    return true;
}

/* For a stage that has failed. */
static bool pass_fold(const Folds *self, const Stage *stage) {
    Solver *solver = self->integrator->solver;
    return self->integrator->mna->flows.count && solver->newton.has_wandered &&
           !has_failed_by_rounding(self, stage) && continuation_pass_fold(solver, *stage, self->scratch);
}

/* Just past a stall a wild pass may have flipped a latch, which the pseudo-transient would not. */
bool folds_solve(const Folds *self, const Stage *stage, bool (*solve)(Solver *, const Stage *)) {
    Solver *solver = self->integrator->solver;
    if (!solve(solver, stage))
        return pass_fold(self, stage);
    if (!self->zeno->stalls || !solver->newton.was_limited || !solver->newton.has_crossed)
        return true;
    return continuation_pass_fold(solver, *stage, self->scratch);
}
