#include "circuit/transient/folds.h"

#include "circuit/newton/continuation.h"

/* Whether Newton's later passes moved some voltage by more than vntol and its `noise`, which may be null. */
static bool has_wandered(const Folds *self, const double *noise) {
    const Mna *mna = self->integrator->mna;
    for (int k = 1; k < mna->network.size; k++)
        if (mna->network.kind[k] == GYR_VOLTAGE && !(self->integrator->solver->newton.wander[k] <=
                                                     (noise ? noise[k] : 0) + mna->half->options->vntol))
            return true;
    return false;
}

/* Between two chokes the last digit of a current is microvolts in a short step. */
static bool has_failed_by_rounding(const Folds *self, const Stage *stage) {
    const Solver *solver = self->integrator->solver;
    if (!solver_factors(solver))
        return false;
    rounding_estimate(self->rounding, solver, stage->alpha, stage->x, self->integrator->rate);
    return !has_wandered(self, self->rounding->noise);
}

/* A node that only leaks hold is noisy at any length of step. A very short one is left to fail, since a
 * longer one may do better. */
static bool accept_rounding(const Folds *self, Stage stage, bool (*solve)(Solver *, const Stage *)) {
    if (!stage.must_settle || may_lose_its_digits(self->integrator->mna, 1 / stage.alpha))
        return false;
    stage.must_settle = false;
    flows_start_from(&self->integrator->mna->flows, stage.x);
    return solve(self->integrator->solver, &stage);
}

bool folds_solve(const Folds *self, const Stage *stage, bool (*solve)(Solver *, const Stage *)) {
    Solver *solver = self->integrator->solver;
    const Newton *newton = &solver->newton;
    if (solve(solver, stage)) {
        /* Just past a stall a wild pass may have flipped a latch, which the pseudo-transient would not. */
        const bool may_have_flipped = self->zeno->stalls && newton->was_limited && newton->has_crossed;
        return !may_have_flipped || continuation_pass_fold(solver, *stage, self->scratch);
    }
    if (!solver->mna->flows.count)
        return false;
    if (has_failed_by_rounding(self, stage))
        return accept_rounding(self, *stage, solve);
    return has_wandered(self, NULL) && continuation_pass_fold(solver, *stage, self->scratch);
}
