#include "circuit/orbit/survival.h"

/* The steps cover this share of a period, during which the modes are likely to hold. */
static const double SHARE_OF_PERIOD = 0.5;
enum { STEPS = 4 };
/* None is longer than this many of the circuit's own steps, or it would damp a ringing that those follow. */
static const double MOST_OWN_STEPS = 2;
/* A disturbance lasts if this share of it is left. One among N like capacitors in parallel keeps 1/N, so
 * there may be no more stores than the second number. */
static const double LASTING = 1e-3;
enum { MOST_STORES = 500 };

struct Survival {
    Mna *mna;
    unsigned layout;
    double *g, *c, *matrix; /* by entry of the pattern */
    Lu *lu;
    LuFactors factors;
    double *charge, *x; /* by row, and by unknown */
    bool *is_stored;    /* by unknown, in a linear term */
};

Survival *survival_new(Mna *mna) {
    Arena *arena = mna->half->arena;
    Survival *self = NEW(arena, Survival, 1);
    *self = (Survival){mna, .charge = network_new_vector(&mna->network, arena),
                       .x = network_new_vector(&mna->network, arena),
                       .is_stored = NEW(arena, bool, mna->network.size)};
    return self;
}

static bool factor(Survival *self, double alpha) {
    Mna *mna = self->mna;
    const Equations *equations = &mna->equations;
    if (mna_has_new_layout(mna, &self->layout)) {
        double **const by_entry[] = {&self->g, &self->c, &self->matrix};
        for (size_t k = 0; k < G_N_ELEMENTS(by_entry); k++)
            *by_entry[k] = NEW(equations->arena, double, equations->pattern.count + 1);
        self->lu = lu_new(equations->arena, &equations->pattern);
        self->factors = (LuFactors){0};
    }
    mna_linearise(mna, 1, self->g, self->c);
    for (int entry = 0; entry < equations->pattern.count; entry++)
        self->matrix[entry] = self->g[entry] / alpha + self->c[entry];
    return lu_factor(self->lu, self->matrix, &self->factors);
}

/* From `charge` to `x`, and on to the charge that this holds. */
static void take_step(const Survival *self) {
    const Pattern *pattern = &self->mna->equations.pattern;
    lu_solve(&self->factors, self->charge, self->x);
    clear_vector(&self->mna->network, self->charge);
    for (int entry = 0; entry < pattern->count; entry++)
        self->charge[pattern->row[entry]] += self->c[entry] * self->x[pattern->column[entry]];
}

static double charge_of_flow(const Flows *flows, const Flow *flow, const double *x) {
    double charge = 0;
    for (const JacobianEntry *entry = flows->entries + flow->first_entry;
         entry < flows->entries + flow->end_entry; entry++)
        charge += *entry->capacitance * across(x, flows->ends[entry->control]);
    return flow->multiplier * charge;
}

/* Of a unit in the flow's charge, or else in the unknown. A resonance may pass zero in one step, but not in
 * two. */
static bool lasts(const Survival *self, const Flow *flow, gyr_unknown unknown) {
    double left = 0;
    for (int nth = 0; nth < STEPS; nth++) {
        take_step(self);
        const double now = fabs(flow ? charge_of_flow(&self->mna->flows, flow, self->x) : self->x[unknown]);
        left = nth < STEPS - 1 ? now : larger(left, now);
    }
    return !(left < LASTING);
}

static bool unknown_lasts(const Survival *self, gyr_unknown k) {
    const Entries c = self->mna->equations.c;
    clear_vector(&self->mna->network, self->charge);
    for (const struct Entry *entry = c.entries; entry < c.entries + c.count; entry++)
        self->charge[entry->row] += entry->column == k ? self->mna->configuration->values[entry->place] : 0;
    return lasts(self, NULL, k);
}

static bool flow_lasts(const Survival *self, const Flow *flow) {
    clear_vector(&self->mna->network, self->charge);
    self->charge[flow->rows.plus] += 1;
    self->charge[flow->rows.minus] -= 1;
    return lasts(self, flow, GYR_GROUND);
}

bool survival_weigh(Survival *self, double period, double own_step, Weights *weights) {
    Mna *mna = self->mna;
    const Flows *flows = &mna->flows;
    const Entries c = mna->equations.c;
    int stores = 0;
    memset(self->is_stored, 0, (size_t)mna->network.size);
    for (const struct Entry *entry = c.entries; entry < c.entries + c.count; entry++) {
        stores += !self->is_stored[entry->column];
        self->is_stored[entry->column] = true;
    }
    /* A carried speed is only the circuit's copy. */
    EACH (const Carried, carried, mna->network.in_use)
        self->is_stored[carried->speed] = false;
    for (int k = 0; k < flows->count; k++)
        stores += (flows->flow[k].flags & GYR_FLOW_STORES) != 0;
    if (stores > MOST_STORES ||
        !factor(self, 1 / smaller(SHARE_OF_PERIOD * period / STEPS, MOST_OWN_STEPS * own_step)))
        return false;
    for (gyr_unknown k = 1; k < mna->network.size; k++)
        weight_of(weights, &mna->x[k])->is_fleeting = !self->is_stored[k] || !unknown_lasts(self, k);
    for (int k = 0; k < flows->count; k++)
        weight_of(weights, &flows->charge[k])->is_fleeting =
            !(flows->flow[k].flags & GYR_FLOW_STORES) || !flow_lasts(self, &flows->flow[k]);
    return true;
}
