#include "circuit/transient/gate_edges.h"

/* With half as many, one switched-capacitor sampler in nine is 0.5 % off. */
static const double STEPS_OF_AN_EDGE = 12;
/* In units of kT/q: no step needs to move a gate by less. */
static const double FINEST = 4;

static bool is_a_transistor(const Part *part) {
    return part_is_a_semiconductor(part) && part->control_count > 1;
}

GArray *gate_edges_find(const Mna *mna) {
    const Network *network = &mna->network;
    GArray *inputs = arena_array(mna->half->arena, sizeof(gyr_input));
    g_autofree bool *has_a_transistor = g_new0(bool, (size_t)network->size);
    has_a_transistor[GYR_GROUND] = true;
    EACH (const Part, part, network->nonlinear)
        for (int k = 0; k < part->core.instance->type->pin_count && is_a_transistor(part); k++)
            has_a_transistor[part->api.pin[k]] = true;
    for (gyr_input index = 1; index < (gyr_input)network->inputs->len; index++) {
        const Input *input = ITEM(network->inputs, Input, index);
        bool drives = input->wave >= 0 && input->part->branch_count;
        for (int k = 0; drives && k < input->part->core.instance->type->pin_count; k++)
            drives = has_a_transistor[input->part->api.pin[k]];
        if (drives)
            g_array_append_val(inputs, index);
    }
    return inputs;
}

double gate_edges_longest_step(const Mna *mna, const GArray *inputs) {
    double longest = INFINITY;
    EACH_ITEM (const gyr_input, index, inputs) {
        const Piece *piece = &mna->inputs.piece[*index];
        if (piece->ramp.slope != 0 && isinf(piece->max_step))
            longest = smaller(longest, larger((piece->until - piece->ramp.time) / STEPS_OF_AN_EDGE,
                                              FINEST * JUNCTION_SCALE / fabs(piece->ramp.slope)));
    }
    return longest;
}
