/* Solving a stage by the method that the circuit needs, and event iteration: solving it again until every
 * guard holds. */
#pragma once

#include "circuit/mna/hooks.h"
#include "circuit/newton/linear.h"
#include "circuit/newton/newton.h"

typedef struct {
    Mna *mna;
    const Hooks *hooks;
    LinearSolver linear;
    Newton newton;
    bool is_unsettled; /* the last event iteration found no modes that hold */
    bool may_fold;     /* the circuit has flows or controlled sources, and so may have an unstable branch */
    bool has_changed_signs; /* between the modes that the last event iteration tried */
} Solver;

Solver solver_new(const Hooks *hooks);

static inline bool solver_is_linear(const Solver *solver) {
    return !solver->mna->flows.count && !solver->newton.homotopy.forced;
}

/* In the present modes. */
static inline bool solver_solve(Solver *solver, const Stage *stage) {
    mna_look_with_inputs(solver->mna, stage->elapsed, stage->x);
    return solver_is_linear(solver) ? linear_solve(&solver->linear, stage)
                                    : newton_solve(&solver->newton, stage);
}

/* Changes the modes until they hold at the stage's solution. Where none do, as in a comparator that
 * regulates, it succeeds with `is_unsettled`. */
bool solver_iterate_events(Solver *solver, const Stage *stage);

/* Whether a solution lies beyond a knee of the present modes, as an ideal diode's does that conducts
 * backwards. */
bool solver_passes_a_knee(const Solver *solver, const double *x);

/* Those of the last solve; null if its matrix was singular. */
static inline const LuFactors *solver_factors(const Solver *solver) {
    if (solver_is_linear(solver))
        return solver->linear.last ? &solver->linear.last->factors : NULL;
    return solver->newton.factored->is_valid ? &solver->newton.factored->factors : NULL;
}

/* See lu_signs(). It is zero if there are none, or if the circuit cannot fold. */
static inline uint64_t solver_signs(const Solver *solver) {
    return solver->may_fold ? lu_signs(solver_factors(solver)) : 0;
}

/* Ends the run with an error about the Mna's culprit. Returns false. */
bool solver_complain(const Solver *solver, const char *what);

void solver_forget(Solver *solver);

/* How far below zero rounding may put a guard that holds. */
static inline double guard_rounding(const Guard *guard, const double *x) {
    return 1e-13 * (1 + fabs(x[guard->across.plus]) + fabs(x[guard->across.minus]));
}

/* Whether a strict guard is broken by being zero. The band is narrower than the rounding that the opposite
 * guard is allowed, so that the two do not flip back and forth. */
static inline bool guard_rests_at_zero(const Guard *guard, const double *x) {
    return (guard->flags & GYR_GUARD_STRICT) &&
           fabs(across(x, guard->across) + guard->offset) <= guard_rounding(guard, x) / 2;
}
