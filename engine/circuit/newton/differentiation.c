#include "circuit/newton/differentiation.h"

static bool may_move(const Mna *mna, gyr_input input) {
    const Piece *piece = &mna->inputs.piece[input];
    return input && (ITEM(mna->network.inputs, Input, input)->wave < 0 || piece->until < INFINITY ||
                     piece->max_step < INFINITY || piece->ramp.slope != 0);
}

/* Takes `charge`, as α times that of each row, through a backward-Euler step. */
static void take_step(const Solver *solver, double alpha, double *charge, double *x) {
    const Mna *mna = solver->mna;
    lu_solve(solver_factors(solver), charge, x);
    clear_vector(&mna->network, charge);
    add_product(mna->equations.c, mna->configuration->values, alpha, x, charge);
}

bool differentiation_is_present(const Solver *solver, double alpha, double *const scratch[3]) {
    Mna *mna = solver->mna;
    const Entries b = mna->equations.b;
    const double *values = mna_configuration(mna)->values;
    double *gained = scratch[0], *kept = scratch[1];
    clear_vector(&mna->network, gained);
    for (const struct Entry *entry = b.entries; entry < b.entries + b.count; entry++)
        if (may_move(mna, entry->column))
            gained[entry->row] += values[entry->place] * (int32_t)mix((uint64_t)entry->column);
    take_step(solver, alpha, gained, scratch[2]);
    copy_vector(&mna->network, kept, gained);
    take_step(solver, alpha, kept, scratch[2]);
    EACH_ROW (k, mna->equations.charged)
        if (kept[k] * gained[k] < gained[k] * gained[k] / 2)
            return true;
    return false;
}
