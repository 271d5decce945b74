#include "circuit/transient/clipping.h"

#include "circuit/mna/watched.h"

struct Clipping {
    Mna *mna;
    unsigned layout;
    double *matrix; /* by entry of the pattern */
    Lu *lu;         /* its own, since this matrix wants other pivots than the steps' do */
    LuFactors factors;
    bool is_factored; /* for the ringing in hand */
    double *rhs, *response;
};

Clipping *clipping_new(Mna *mna) {
    Arena *arena = mna->half->arena;
    Clipping *self = NEW(arena, Clipping, 1);
    *self = (Clipping){mna, .rhs = network_new_vector(&mna->network, arena),
                       .response = network_new_vector(&mna->network, arena)};
    return self;
}

static bool has_the_same_ends(Pair a, Pair b) {
    return same_pair(a, b) || same_pair(a, (Pair){b.minus, b.plus});
}

bool flow_is_a_diode(const Flows *flows, const Flow *flow) {
    return part_is_a_semiconductor(flow->part) && (flow->flags & GYR_FLOW_CONDUCTS) &&
           flow->end_entry == flow->first_entry + 1 &&
           has_the_same_ends(flow->rows, flows->ends[flows->entries[flow->first_entry].control]);
}

bool guard_is_a_diode(const Guard *guard) {
    return has_the_same_ends(guard->across, (Pair){guard->part->api.pin[0], guard->part->api.pin[1]});
}

static bool is_moved(const Mna *mna, const Clipped *clipped, Pair ends) {
    return clipped->swing[ends.plus] + clipped->swing[ends.minus] >
           clipped->least_share * fabs(across(mna->x, ends));
}

static bool may_clip(const Mna *mna, const Clipped *clipped, const Flow *flow) {
    return flow_is_a_diode(&mna->flows, flow) && is_moved(mna, clipped, flow->rows);
}

static bool factor(Clipping *self, const Clipped *clipped) {
    Mna *mna = self->mna;
    const Equations *equations = &mna->equations;
    const double alpha = 1 / clipped->duration, *values = mna_configuration(mna)->values;
    if (mna_has_new_layout(mna, &self->layout)) {
        self->matrix = NEW(equations->arena, double, equations->pattern.count + 1);
        self->lu = lu_new(equations->arena, &equations->pattern);
        self->factors = (LuFactors){0};
    }
    equations_assemble(equations, values, alpha, self->matrix);
    EACH_ITEM (const FlowPlace, place, equations->flow_places) {
        const JacobianEntry *entry = &mna->flows.entries[place->entry];
        const Flow *flow = &mna->flows.flow[entry->flow];
        const double conductance =
            may_clip(mna, clipped, flow) ? mna->half->options->gmin : *entry->conductance;
        self->matrix[place->place] +=
            place->sign * flow->multiplier * (conductance + alpha * *entry->capacitance);
    }
    lu_forget(self->lu);
    return lu_factor(self->lu, self->matrix, &self->factors);
}

static bool moves_a_watched_voltage(Clipping *self, const Tolerances *tolerances, const Clipped *clipped,
                                    Pair diode) {
    const Network *network = &self->mna->network;
    const Options *options = self->mna->half->options;
    self->is_factored = self->is_factored || factor(self, clipped);
    if (!self->is_factored)
        return true;
    clear_vector(network, self->rhs);
    self->rhs[diode.plus] -= clipped->charge / clipped->duration;
    self->rhs[diode.minus] += clipped->charge / clipped->duration;
    lu_solve(&self->factors, self->rhs, self->response);
    for (int k = 1; k < network->size; k++)
        if (network->kind[k] == GYR_VOLTAGE && tolerances->watch[k] > UNWATCHED &&
            !(fabs(self->response[k]) <=
              options->reltol * tolerances_magnitude(tolerances, k) + options->vntol))
            return true;
    return false;
}

bool clipping_matters(Clipping *self, const Tolerances *tolerances, const Clipped *clipped) {
    Mna *mna = self->mna;
    const Configuration *configuration = mna_configuration(mna);
    self->is_factored = false;
    for (int k = 0; k < mna->flows.count; k++)
        if (may_clip(mna, clipped, &mna->flows.flow[k]) &&
            moves_a_watched_voltage(self, tolerances, clipped, mna->flows.flow[k].rows))
            return true;
    for (int k = 0; k < configuration->guard_count; k++) {
        const Guard *guard = &configuration->guards[k];
        if (guard_is_a_diode(guard) && is_moved(mna, clipped, guard->across) &&
            moves_a_watched_voltage(self, tolerances, clipped, guard->across))
            return true;
    }
    return false;
}
