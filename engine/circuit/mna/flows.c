#include "circuit/mna/flows.h"

/* That from a bulk to the source that it is tied to cannot. */
static bool can_move(Pair control) {
    return control.plus != control.minus;
}

static void list_entries(Flows *flows, Arena *arena) {
    GArray *entries = arena_array(arena, sizeof(JacobianEntry));
    for (int k = 0; k < flows->count; k++) {
        Flow *flow = &flows->flow[k];
        flow->first_entry = (int)entries->len;
        for (int nth = 0; nth < flow->part->control_count; nth++)
            if (flow_has_control(flow, nth) && can_move(flows->ends[flow->part->first_control + nth]))
                g_array_append_val(entries, ((JacobianEntry){k, flow->part->first_control + nth,
                                                             flow->values->conductance + nth,
                                                             flow->values->capacitance + nth}));
        flow->end_entry = (int)entries->len;
    }
    flows->entries = (JacobianEntry *)(void *)entries->data;
    flows->entry_count = (int)entries->len;
}

Flows flows_new(Arena *arena, State *state, const Network *network) {
    Flows flows = {.network = network,
                   .flow = (Flow *)(void *)network->flows->data,
                   .ends = (const Pair *)(void *)network->controls->data,
                   .count = (int)network->flows->len,
                   .control_count = (int)network->controls->len,
                   .control = NEW(arena, double, network->controls->len),
                   .previous = STATE_NEW(state, double, network->controls->len),
                   .charge = STATE_NEW(state, double, network->flows->len)};
    state_mark(state, STATE_DEPENDENT, flows.charge, network->flows->len);
    EACH (Part, part, network->nonlinear) {
        part->api.control = flows.control + part->first_control;
        part->api.previous = flows.previous + part->first_control;
        part->api.flow = NEW(arena, gyr_flow, part->flow_count);
        if (part->core.device->flags & GYR_MAY_BYPASS && part->core.state.size)
            part->evaluated_state = arena_alloc(arena, part->core.state.size);
        for (int k = 0; k < part->flow_count; k++) {
            Flow *flow = &flows.flow[part->first_flow + k];
            flow->multiplier = part->multiplier;
            flow->values = &part->api.flow[k];
            flow->values->conductance = NEW(arena, double, part->control_count);
            flow->values->capacitance = NEW(arena, double, part->control_count);
        }
    }
    list_entries(&flows, arena);
    return flows;
}

void flows_evaluate_part_at(const Flows *flows, Part *part, const double *x) {
    for (int k = part->first_control; k < part->first_control + part->control_count; k++)
        flows->control[k] = flows->previous[k] = across(x, flows->ends[k]);
    part_evaluate_flows(part);
}

void flows_take_charges(const Flows *flows, const double *x) {
    EACH (Part, part, flows->network->nonlinear)
        flows_evaluate_part_at(flows, part, x);
    for (int k = 0; k < flows->count; k++) {
        double charge = flows->flow[k].values->charge * flows->flow[k].multiplier;
        flows->charge[k] = isfinite(charge) ? charge : 0;
    }
}

void flows_start_from(const Flows *flows, const double *x) {
    for (int k = 0; k < flows->control_count; k++)
        flows->previous[k] = across(x, flows->ends[k]);
}
