#include "circuit/mna/watched.h"

static void watch_pair(bool *is_watched, Pair pair) {
    is_watched[pair.plus] = is_watched[pair.minus] = true;
}

/* A probe or a guard's hook may read any pin of its instance, and any unknown inside it. */
static void watch_instances(const Network *network, const bool *is_looked_into, bool *is_watched) {
    EACH (const Part, part, network->parts) {
        const Instance *instance = part->core.instance;
        if (!is_looked_into[instance->index] || component_is_helper(&part->core))
            continue;
        for (int k = 0; k < instance->type->pin_count; k++)
            is_watched[part->api.pin[k]] = true;
    }
    for (int k = 1; k < network->size; k++) {
        const Part *owner = ITEM(network->unknowns, Unknown, k)->owner;
        is_watched[k] |= owner && is_looked_into[owner->core.instance->index];
    }
}

static void watch_guards_and_controls(const Network *network, const Part *part, bool *is_watched) {
    for (const Stamp *stamp = part->stamps; stamp < part->stamps + part->stamp_count; stamp++)
        for (int k = 0; k < stamp->guard_count; k++)
            watch_pair(is_watched, stamp->guards[k].across);
    for (int k = 0; k < part->control_count && !part_is_a_semiconductor(part); k++)
        watch_pair(is_watched, *ITEM(network->controls, Pair, part->first_control + k));
}

/* By signal: whether a .save or a .print names it. The caller frees the result. */
static bool *find_named(const Script *script) {
    bool *is_named = g_new0(bool, script->model->signals->len + 1);
    EACH (const Column, column, script->columns)
        for (int k = 0; column->saved && k < column->program->leaf_count; k++)
            is_named[column->program->leaves[k]] = true;
    return is_named;
}

void watched_unknowns_find(const Network *network, const Setting *setting, bool *is_watched) {
    g_autofree bool *is_looked_into = g_new0(bool, network->model->instances->len),
                    *is_named = find_named(setting->script);
    bool watches_all =
        setting->is_by_hand || setting->injects || !options_allow(setting->options, SHORTCUT_OLD_SWINGS);
    memset(is_watched, 0, sizeof(bool) * (size_t)network->size);
    EACH (const Signal, signal, network->model->logged[CIRCUIT_TRACK]) {
        if (signal->detail == DETAIL_NONE && !(signal->readers & ~(unsigned)READ_BY_RUN) &&
            !(signal->id >= 0 && is_named[signal->id]))
            continue;
        is_watched[network_unknown_of(network, signal)] = true;
        watches_all |= signal->kind == SIGNAL_ENERGY;
        if (signal->kind == SIGNAL_PROBE)
            is_looked_into[signal->instance->index] = true;
    }
    EACH (const Part, part, network->parts) {
        watch_guards_and_controls(network, part, is_watched);
        is_looked_into[part->core.instance->index] |= part->core.device->guards != NULL;
    }
    watch_instances(network, is_looked_into, is_watched);
    for (int k = 0; k < network->size; k++)
        is_watched[k] |= watches_all || network->kind[k] != GYR_VOLTAGE;
}
