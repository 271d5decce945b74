#include "circuit/mna/network.h"

#include "numeric/lu.h"

Network network_new(Arena *arena, const Setting *setting) {
    const GArray *initial_conditions = setting->script->initial_conditions;
    Network network = {.model = setting->model,
                       .unknowns = arena_array(arena, sizeof(Unknown)),
                       .branches = arena_array(arena, sizeof(Branch)),
                       .controls = arena_array(arena, sizeof(Pair)),
                       .flows = arena_array(arena, sizeof(Flow)),
                       .inputs = arena_array(arena, sizeof(Input)),
                       .parts = arena_list(arena),
                       .by_instance = (Part **)NEW(arena, void *, setting->model->instances->len),
                       .carried = NEW(arena, Carried, setting->model->couplings->len),
                       .in_use = arena_list(arena),
                       .switched = arena_list(arena),
                       .nonlinear = arena_list(arena),
                       .initial_conditions = initial_conditions->len && setting->kind == ANALYSIS_TRAN
                                                 ? initial_conditions
                                                 : NULL};
    network_add_unknown(&network, GYR_VOLTAGE, "0", NULL);
    g_array_append_val(network.inputs, ((Input){.wave = -1}));
    EACH (const Node, node, setting->model->nodes)
        if (node->domain == GYR_ELECTRICAL)
            network_add_unknown(&network, GYR_VOLTAGE, node->name, NULL);
    return network;
}

gyr_unknown network_add_unknown(Network *network, uint32_t kind, const char *name, const Part *owner) {
    g_array_append_val(network->unknowns, ((Unknown){kind, name ? name : "", owner}));
    return network->size++;
}

void network_close(Network *network, Arena *arena) {
    network->kind = NEW(arena, uint8_t, network->size);
    for (int k = 0; k < network->size; k++)
        network->kind[k] = (uint8_t)ITEM(network->unknowns, Unknown, k)->kind;
}

gyr_unknown network_unknown_of(const Network *network, const Signal *signal) {
    if (signal->kind == SIGNAL_VOLTAGE)
        return signal->node->index;
    if (signal->mechanical)
        return signal->coupling >= 0 ? network->carried[signal->coupling].speed : GYR_GROUND;
    if (signal->kind == SIGNAL_CARRIED || signal->kind == SIGNAL_EFFORT)
        return signal->kind == SIGNAL_CARRIED ? network->carried[signal->index].speed
                                              : network->carried[signal->index].effort;
    return signal->kind == SIGNAL_CURRENT && signal->instance
               ? network->by_instance[signal->instance->index]->current
               : GYR_GROUND;
}

bool network_is_a_gain(const Network *network, const Part *part, const Term *term) {
    if (term->kind != GYR_TERM_G || !(part->core.device->flags & GYR_ACTIVE) ||
        same_pair(term->rows, term->columns))
        return false;
    for (int k = 0; k < part->branch_count; k++) {
        const Branch *branch = ITEM(network->branches, Branch, part->first_branch + k);
        const Pair own = {branch->current, GYR_GROUND};
        if ((same_pair(term->rows, own) && same_pair(term->columns, branch->across)) ||
            (same_pair(term->columns, own) && same_pair(term->rows, branch->across)))
            return false;
    }
    return true;
}

bool network_has_gains(const Network *network) {
    EACH (const Part, part, network->parts)
        EACH_TERM (term, part)
            if (network_is_a_gain(network, part, term))
                return true;
    return false;
}

const Part *network_peer_of(const Network *network, const Part *part, int param) {
    const Argument *name = part->core.instance->call->arguments[param];
    if (!name || part->core.instance->type->params[param].type != GYR_PART)
        return NULL;
    const Instance *peer = g_hash_table_lookup(network->model->instance_by_name, name->shown.text);
    return network->by_instance[peer->index];
}

const Instance *network_user_of(const Network *network, gyr_unknown unknown) {
    const Unknown *about = ITEM(network->unknowns, Unknown, unknown);
    return about->owner
               ? about->owner->core.instance
               : ((const Node *)g_hash_table_lookup(network->model->node_by_name, about->name))->first_user;
}

double *network_new_vector(const Network *network, Arena *arena) {
    return NEW(arena, double, network->size);
}

void part_copy_memory(const Part *part, void *copy, bool restore) {
    const MemoryBlock blocks[] = {part->core.state, part->core.keep, part->core.slots};
    char *at = copy;
    for (size_t k = 0; k < G_N_ELEMENTS(blocks); at += blocks[k++].size)
        memcpy(restore ? blocks[k].start : at, restore ? at : blocks[k].start, blocks[k].size);
}

void part_clear_slots(const Part *part) {
    for (int k = 0; k < (int)part->core.device->slots.count; k++)
        if (slot_is_to_mechanics(&part->core.instance->type->slots[k]))
            part->api.user_data[k] = 0;
}

double part_siemens(const Part *part) {
    double sum = 0;
    for (int flow = 0; flow < part->flow_count; flow++)
        for (int k = 0; k < part->control_count; k++)
            sum += fabs(part->api.flow[flow].conductance[k]);
    return sum;
}
