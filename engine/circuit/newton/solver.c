#include "circuit/newton/solver.h"

/* Flipping every broken guard at once is fast but can cycle. So after this many passes only the first is
 * flipped, which is Murty's least-index rule (1974) and does not cycle on a passive circuit. */
enum { PASSES_OF_ALL_AT_ONCE = 8 };
/* After this many passes for each part, and some more, no modes are taken to hold. */
enum { PASSES_FOR_EACH_PART = 4, SPARE_PASSES = 40 };

Solver solver_new(const Hooks *hooks) {
    return (Solver){hooks->mna, hooks, linear_solver_new(hooks->mna), newton_new(hooks->mna),
                    .may_fold = hooks->mna->flows.count || network_has_gains(&hooks->mna->network)};
}

static bool is_broken(const Guard *guard, const double *x) {
    double value = across(x, guard->across) + guard->offset;
    return value < -guard_rounding(guard, x) || guard_rests_at_zero(guard, x);
}

/* Knees come first, and the other guards only if no knee is broken. */
static bool flip_broken(Mna *mna, const double *x, bool only_first) {
    const Configuration *configuration = mna_configuration(mna);
    const Guard *end = configuration->guards + configuration->guard_count;
    const Part *flipped = NULL;
    bool others_broken = false;
    for (uint32_t knee = GYR_GUARD_KNEE; !flipped; knee = 0) {
        for (const Guard *guard = configuration->guards; guard < end && !(flipped && only_first); guard++) {
            if (guard->part == flipped || !is_broken(guard, x))
                continue;
            others_broken = true;
            if ((guard->flags & GYR_GUARD_KNEE) == knee) {
                flipped = guard->part;
                mna->culprit = flipped->core.instance;
                mna_set_mode(mna, guard->part, guard->next);
            }
        }
        if (!knee || !others_broken)
            break;
    }
    return flipped != NULL;
}

/* A pass of the least-index rule, and the modes and latches that it began with. */
typedef struct {
    guint pass;
    uint64_t hash;
} Landmark;

/* Modes that come round again will do so until the last pass, so the whole cycles before that are left out.
 * The landmark moves on whenever the passes have doubled (Brent 1980). Returns the new last pass. */
static guint skip_cycles(const Solver *solver, Landmark *landmark, guint pass, guint last) {
    const uint64_t hash = mix(hooks_hash_discrete(solver->hooks) + solver->has_changed_signs);
    if (landmark->pass && hash == landmark->hash)
        return pass + (last - pass) % (pass - landmark->pass);
    if (pass >= 2 * landmark->pass)
        *landmark = (Landmark){pass, hash};
    return last;
}

bool solver_iterate_events(Solver *solver, const Stage *stage) {
    Mna *mna = solver->mna;
    guint most_passes =
        SPARE_PASSES + PASSES_FOR_EACH_PART * (mna->network.switched->len + solver->hooks->guarded->len);
    solver->is_unsettled = solver->has_changed_signs = false;
    uint64_t first_signs = 0;
    Landmark landmark = {0};
    for (guint pass = 0;; pass++) {
        bool only_first = pass >= PASSES_OF_ALL_AT_ONCE;
        if (!(pass > 0 && solver_is_linear(solver) ? linear_solve(&solver->linear, stage)
                                                   : solver_solve(solver, stage)))
            return false;
        if (pass == 0)
            first_signs = solver_signs(solver);
        else
            solver->has_changed_signs |= solver_signs(solver) != first_signs;
        if (only_first)
            most_passes = skip_cycles(solver, &landmark, pass, most_passes);
        solver->is_unsettled = pass == most_passes;
        if (solver->is_unsettled ||
            !(flip_broken(mna, stage->x, only_first) ||
              hooks_relatch(solver->hooks, only_first, only_first && solver->has_changed_signs)))
            return true;
    }
}

bool solver_passes_a_knee(const Solver *solver, const double *x) {
    const Configuration *configuration = mna_configuration(solver->mna);
    for (int k = 0; k < configuration->guard_count; k++)
        if ((configuration->guards[k].flags & GYR_GUARD_KNEE) && is_broken(&configuration->guards[k], x))
            return true;
    return false;
}

bool solver_complain(const Solver *solver, const char *what) {
    Mna *mna = solver->mna;
    if (lu_is_out_of_memory(mna->equations.lu))
        return report_stuck(mna->half->report, mna->half->setting->place,
                            "out of memory while factoring the circuit's %d equations",
                            mna->network.size - 1);
    int singular = solver_factors(solver) ? 0 : lu_singular_column(mna->equations.lu);
    mna_blame(mna, singular);
    const Instance *culprit =
        mna->culprit ? mna->culprit : ((const Part *)mna->network.parts->pdata[0])->core.instance;
    for (const Flow *flow = mna->flows.flow; flow && flow < mna->flows.flow + mna->flows.count; flow++)
        if (flow->part->core.instance == culprit && !isfinite(flow->values->current + flow->values->charge))
            what = "its value is not a finite number; check its expression or its parameters";
    if (singular)
        return report_stuck(mna->half->report, culprit->call->place,
                            "%s: at %.9g s nothing in the circuit determines '%s'; look for a node that only "
                            "controlled sources touch, or a loop of them",
                            culprit->call->label, mna->state->time,
                            ITEM(mna->network.unknowns, Unknown, singular)->name);
    return report_stuck(mna->half->report, culprit->call->place, "%s: at %.9g s %s", culprit->call->label,
                        mna->state->time, what);
}

void solver_forget(Solver *solver) {
    lu_forget(solver->mna->equations.lu);
    linear_forget(&solver->linear);
    newton_forget(&solver->newton);
}
