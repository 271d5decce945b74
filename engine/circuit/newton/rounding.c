#include "circuit/newton/rounding.h"

#include "circuit/newton/differentiation.h"

/* The rows' errors have unknown signs, so this many patterns are tried. With one, two large terms could
 * cancel. */
enum { PATTERNS = 2 };
/* Roundings for each term. A device model takes some tens of operations, and an error estimate sums three
 * stages. */
static const double ROUNDINGS = 16;

Rounding rounding_new(Mna *mna) {
    Arena *arena = mna->half->arena;
    const Network *network = &mna->network;
    return (Rounding){mna, network_new_vector(network, arena), network_new_vector(network, arena),
                      network_new_vector(network, arena), network_new_vector(network, arena)};
}

static void sum_sizes(const Rounding *rounding, double alpha, const double *x) {
    Mna *mna = rounding->mna;
    const Flows *flows = &mna->flows;
    const Entries g = mna->equations.g;
    const double *values = mna_configuration(mna)->values;
    double *size = rounding->size;
    clear_vector(&mna->network, size);
    for (const struct Entry *entry = g.entries; entry < g.entries + g.count; entry++)
        size[entry->row] += fabs(values[entry->place] * x[entry->column]);
    for (const Flow *flow = flows->flow; flow && flow < flows->flow + flows->count; flow++) {
        double own = fabs(flow->values->current) + alpha * fabs(flow->values->charge);
        for (const JacobianEntry *entry = flows->entries + flow->first_entry;
             entry < flows->entries + flow->end_entry; entry++) {
            const Pair ends = flows->ends[entry->control];
            own += (fabs(*entry->conductance) + alpha * fabs(*entry->capacitance)) *
                   (fabs(x[ends.plus]) + fabs(x[ends.minus]));
        }
        size[flow->rows.plus] += own * flow->multiplier;
        size[flow->rows.minus] += own * flow->multiplier;
    }
}

void rounding_estimate(const Rounding *rounding, const Solver *solver, double alpha, const double *x,
                       const double *rate) {
    const Mna *mna = rounding->mna;
    const Network *network = &mna->network;
    const bool follows_a_source = differentiation_is_present(
        solver, alpha, (double *[]){rounding->size, rounding->rhs, rounding->solution});
    sum_sizes(rounding, alpha, x);
    /* The time is rounded too, and a charge that follows a source with it. */
    if (follows_a_source)
        EACH_ROW (k, mna->equations.charged)
            rounding->size[k] += alpha * mna->state->time * fabs(rate[k]);
    clear_vector(network, rounding->noise);
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
        for (int k = 0; k < network->size; k++)
            rounding->rhs[k] = rounding->size[k] * (int32_t)mix(PATTERNS * (uint64_t)k + (uint64_t)pattern) *
                               (ROUNDINGS * DBL_EPSILON / INT32_MAX);
        lu_solve(solver_factors(solver), rounding->rhs, rounding->solution);
        for (int k = 1; k < network->size; k++)
            rounding->noise[k] += fabs(rounding->solution[k]);
    }
}
