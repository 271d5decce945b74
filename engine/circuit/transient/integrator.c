#include "circuit/transient/integrator.h"

static const double BETA = 1.25 - TR_W, MIDDLE_BETA = 2;
/* (2/3)·D³/c3 = √2 − 1 */
static const double MIDDLE_SHARE = 0.41421356237309503;
/* The solution leaves the parabola through its points at 0, ½ and 1 by this many errors times s·(s − ½)·(s −
 * 1). That parabola has the right mean, so the middle is moved onto it. */
static const double CUBIC_SHARE = 1 / (6 * TR_ERROR_CONSTANT);
/* A stage that needs more Newton passes is better tried again with a shorter step. */
enum { MOST_PASSES = 10 };

Integrator integrator_new(Solver *solver) {
    Mna *mna = solver->mna;
    Arena *arena = mna->half->arena;
    Integrator integrator = {.mna = mna,
                             .solver = solver,
                             .rate = STATE_NEW(mna->half->state, double, mna->network.size),
                             .u_held = STATE_NEW(mna->half->state, double, mna->network.inputs->len),
                             .x.start = mna->x,
                             .charge.start = mna->flows.charge};
    double **const by_unknown[] = {&integrator.x.middle, &integrator.x.end,    &integrator.rate_middle,
                                   &integrator.rate_end, &integrator.estimate, &integrator.removed.x,
                                   &integrator.third.x,  &integrator.carry,    &integrator.rhs};
    double **const by_flow[] = {&integrator.charge.middle, &integrator.charge.end, &integrator.removed.charge,
                                &integrator.third.charge};
    for (size_t k = 0; k < G_N_ELEMENTS(by_unknown); k++)
        *by_unknown[k] = network_new_vector(&mna->network, arena);
    for (size_t k = 0; k < G_N_ELEMENTS(by_flow); k++)
        *by_flow[k] = NEW(arena, double, mna->flows.count);
    integrator.products = NEW(arena, Products, mna->network.size);
    return integrator;
}

Stage integrator_first_stage(Integrator *integrator, double step, const Accuracy *accuracy) {
    integrator->alpha = step_alpha(step);
    return (Stage){.elapsed = GYR_MIDDLE * step,
                   .alpha = integrator->alpha,
                   .from = integrator->x.start,
                   .from_charge = integrator->charge.start,
                   .carry = integrator->rate,
                   .x = integrator->x.middle,
                   .charge = integrator->charge.middle,
                   .rate = integrator->rate_middle,
                   .most_passes = MOST_PASSES,
                   .bypass_voltage = accuracy ? accuracy->bypass_voltage : 0,
                   .accuracy = accuracy};
}

/* It is counted from the middle. */
Stage integrator_second_stage(Integrator *integrator, double step, const Accuracy *accuracy) {
    integrator->middle_signs = integrator->solver->newton.was_limited ? solver_signs(integrator->solver) : 0;
    EACH_ROW (k, integrator->mna->equations.charged)
        integrator->carry[k] = (TR_W / TR_D - 1) * (integrator->rate[k] + integrator->rate_middle[k]);
    return (Stage){.elapsed = step,
                   .alpha = integrator->alpha,
                   .from = integrator->x.middle,
                   .from_charge = integrator->charge.middle,
                   .from_rate = integrator->rate_middle,
                   .carry = integrator->carry,
                   .x = integrator->x.end,
                   .charge = integrator->charge.end,
                   .rate = integrator->rate_end,
                   .most_passes = MOST_PASSES,
                   .bypass_voltage = accuracy ? accuracy->bypass_voltage : 0,
                   .accuracy = accuracy};
}

static void filter(const Integrator *integrator, double *x) {
    lu_solve_rows(solver_factors(integrator->solver), integrator->mna->equations.charged, integrator->rhs, x);
}

void integrator_estimate(Integrator *integrator) {
    EACH_ROW (k, integrator->mna->equations.charged)
        integrator->rhs[k] = (TR_E0 / TR_D) * integrator->rate[k] +
                             (TR_E1 / TR_D) * integrator->rate_middle[k] +
                             (TR_E2 / TR_D) * integrator->rate_end[k];
    filter(integrator, integrator->estimate);
}

/* rhs = α·C·vector, and by flow the charge that the vector moves. This C is the one in the factors. A
 * junction's has moved on since, and the difference would pass for a damping. */
static void find_charging(const Integrator *integrator, const double *vector, double *by_flow) {
    Mna *mna = integrator->mna;
    const Flows *flows = &mna->flows;
    const JacobianEntry *entry = flows->entries;
    const Flow *flow = flows->flow;
    const double *capacitance = integrator->solver->newton.factored->capacitance;
    double alpha = integrator->alpha, *rhs = integrator->rhs;
    EACH_ROW (k, mna->equations.charged)
        rhs[k] = 0;
    add_product(mna->equations.c, mna_configuration(mna)->values, alpha, vector, rhs);
    for (int k = 0, count = flows->count; k < count; k++, flow++) {
        double charge = 0;
        for (const JacobianEntry *end = flows->entries + flow->end_entry; entry < end; entry++)
            charge += *capacitance++ * across(vector, flows->ends[entry->control]);
        by_flow[k] = charge;
        rhs[flow->rows.plus] += alpha * charge;
        rhs[flow->rows.minus] -= alpha * charge;
    }
}

static double cubic_at(double at) {
    return CUBIC_SHARE * at * (at - 0.5) * (at - 1);
}

/* Leaves the error at the end in `second`. */
static void correct(int count, const Points *points, double *restrict second, const double *restrict third) {
    double *restrict middle = points->middle, *restrict end = points->end;
    for (int k = 0; k < count; k++) {
        double change = second[k] - third[k], at_end = second[k] + BETA * change;
        middle[k] -= MIDDLE_SHARE * (second[k] + MIDDLE_BETA * change) + cubic_at(GYR_MIDDLE) * at_end;
        end[k] -= second[k] = at_end;
    }
}

/* Sets each row's term of vector·rhs. The row of a reference winding stands for the others too. */
static void note_products(const Integrator *integrator, int nth, const double *vector) {
    const Mna *mna = integrator->mna;
    EACH_ROW (k, mna->equations.charged)
        integrator->products[k].of[nth] = vector[k] * integrator->rhs[k];
    EACH_ITEM (const Winding, winding, mna->equations.windings)
        integrator->products[winding->reference].of[nth] +=
            winding_ratio(&mna->equations, mna->configuration->values, *winding) * vector[winding->own] *
            integrator->rhs[winding->reference];
}

/* The rates move too, so that the equations still hold: G·F2 = α·C·(F1 − F2), and so on. */
void integrator_correct(Integrator *integrator) {
    const Filtered *second = &integrator->removed, *third = &integrator->third;
    const Mna *mna = integrator->mna;
    const Rows charged = mna->equations.charged;
    double *rate = integrator->rate_end, *rhs = integrator->rhs;
    find_charging(integrator, integrator->estimate, second->charge);
    EACH_ROW (k, charged)
        rate[k] += (1 + BETA) * rhs[k];
    note_products(integrator, F1_F1, integrator->estimate);
    filter(integrator, second->x);
    find_charging(integrator, second->x, second->charge);
    EACH_ROW (k, charged)
        rate[k] -= (1 + 2 * BETA) * rhs[k];
    note_products(integrator, F1_F2, integrator->estimate);
    note_products(integrator, F2_F2, second->x);
    filter(integrator, third->x);
    find_charging(integrator, third->x, third->charge);
    EACH_ROW (k, charged)
        rate[k] += BETA * rhs[k];
    note_products(integrator, F1_F3, integrator->estimate);
    note_products(integrator, F2_F3, second->x);
    note_products(integrator, F3_F3, third->x);
    correct(mna->network.size, &integrator->x, second->x, third->x);
    correct(mna->flows.count, &integrator->charge, second->charge, third->charge);
}

static void shorten(int count, const Points *points, const double *removed, double at) {
    points_shorten(count, points, at);
    for (int k = 0; removed && k < count; k++) {
        points->middle[k] += cubic_at(at * GYR_MIDDLE) * removed[k];
        points->end[k] += cubic_at(at) * removed[k];
    }
}

void integrator_shorten(Integrator *integrator, double at, bool along_cubic) {
    shorten(integrator->mna->network.size, &integrator->x, along_cubic ? integrator->removed.x : NULL, at);
    shorten(integrator->mna->flows.count, &integrator->charge,
            along_cubic ? integrator->removed.charge : NULL, at);
}

void integrator_keep_rate(Integrator *integrator, const double *x, const double *rate) {
    const Mna *mna = integrator->mna;
    /* A new layout is always followed by a re-initialisation, which ends here. A row may have ceased to
     * store. */
    if (mna_has_new_layout(mna, &integrator->layout)) {
        double *const rates[] = {integrator->rate, integrator->rate_middle, integrator->rate_end,
                                 integrator->carry};
        for (size_t k = 0; k < G_N_ELEMENTS(rates); k++)
            clear_vector(&mna->network, rates[k]);
    }
    EACH_ROW (k, mna->equations.charged)
        integrator->rate[k] = rate[k];
    /* The currents of perfectly coupled windings cancel in their flux, whose change in a short step is then
     * mostly rounding. */
    EACH_ITEM (const Winding, winding, mna->equations.windings)
        integrator->rate[winding->reference] = -equations_row_product(
            &mna->equations, mna_configuration(integrator->mna), winding->reference, x);
    for (int k = 0; k < mna->elimination.active_count; k++)
        integrator->u_held[mna->elimination.active[k]] =
            integrator->solver->linear.u_solved[mna->elimination.active[k]];
}
