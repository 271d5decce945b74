#include "circuit/transient/clipping.h"

#include "circuit/mna/transfer.h"
#include "circuit/mna/watched.h"

typedef struct {
    Mna *mna;
    const Clipped *clipped;
    bool is_factored;
} Clipping;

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

static bool may_clip(const void *context, const Flow *flow) {
    const Clipping *self = context;
    return flow_is_a_diode(&self->mna->flows, flow) && is_moved(self->mna, self->clipped, flow->rows);
}

static bool moves_a_watched_voltage(Clipping *self, const Tolerances *tolerances, Pair diode) {
    const Network *network = &self->mna->network;
    const Options *options = self->mna->half->options;
    const Clipped *clipped = self->clipped;
    self->is_factored =
        self->is_factored || transfer_factor(self->mna->transfer, 1 / clipped->duration, may_clip, self);
    if (!self->is_factored)
        return true;
    const double *response = transfer_respond(self->mna->transfer, diode);
    for (int k = 1; k < network->size; k++)
        if (network->kind[k] == GYR_VOLTAGE && tolerances->watch[k] > UNWATCHED &&
            !(fabs(response[k] * clipped->charge / clipped->duration) <=
              options->reltol * tolerances_magnitude(tolerances, k) + options->vntol))
            return true;
    return false;
}

bool clipping_matters(const Tolerances *tolerances, const Clipped *clipped) {
    Mna *mna = tolerances->mna;
    const Configuration *configuration = mna_configuration(mna);
    Clipping self = {mna, clipped};
    for (int k = 0; k < mna->flows.count; k++)
        if (may_clip(&self, &mna->flows.flow[k]) &&
            moves_a_watched_voltage(&self, tolerances, mna->flows.flow[k].rows))
            return true;
    for (int k = 0; k < configuration->guard_count; k++) {
        const Guard *guard = &configuration->guards[k];
        if (guard_is_a_diode(guard) && is_moved(mna, clipped, guard->across) &&
            moves_a_watched_voltage(&self, tolerances, guard->across))
            return true;
    }
    return false;
}
