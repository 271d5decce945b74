#include "circuit/transient/junction_nodes.h"

#include "base/groups.h"
#include "circuit/mna/watched.h"

JunctionNodes junction_nodes_new(const Network *network, Arena *arena) {
    return (JunctionNodes){arena_array(arena, sizeof(RegionNode)), arena_array(arena, sizeof(RegionNode)),
                           network_new_vector(network, arena)};
}

/* By unknown. The caller frees the result. */
static bool *find_members(const Network *network, const uint8_t *watch) {
    bool *is_member = g_new0(bool, (size_t)network->size);
    for (gyr_unknown k = 1; k < network->size; k++) {
        const Part *owner = ITEM(network->unknowns, Unknown, k)->owner;
        is_member[k] = network->kind[k] == GYR_VOLTAGE &&
                       (owner ? part_is_a_semiconductor(owner) : watch[k] <= UNWATCHED);
    }
    EACH (const Part, part, network->parts)
        for (int k = 0; k < part->core.instance->type->pin_count && !component_is_helper(&part->core); k++)
            is_member[part->api.pin[k]] &= part_is_a_semiconductor(part);
    return is_member;
}

/* Of Pair: the ends of the semiconductors' currents and resistances. The caller frees the result. */
static GArray *list_paths(const Network *network) {
    GArray *paths = g_array_new(FALSE, FALSE, sizeof(Pair));
    EACH_ITEM (const Flow, flow, network->flows)
        if (flow->flags & GYR_FLOW_CONDUCTS)
            g_array_append_val(paths, flow->rows);
    EACH (const Part, part, network->nonlinear)
        EACH_TERM (term, part)
            if (term->kind == GYR_TERM_G)
                g_array_append_val(paths, term->rows);
    return paths;
}

void junction_nodes_find(const JunctionNodes *self, const Network *network, const uint8_t *watch) {
    g_autofree bool *is_member = find_members(network, watch);
    g_autofree int *parent = groups_new(network->size);
    g_autoptr(GArray) paths = list_paths(network);
    EACH_ITEM (const Pair, path, paths)
        if (is_member[path->plus] && is_member[path->minus])
            groups_join(parent, path->plus, path->minus);
    g_array_set_size(self->nodes, 0);
    g_array_set_size(self->borders, 0);
    for (gyr_unknown k = 1; k < network->size; k++)
        if (is_member[k])
            g_array_append_val(
                self->nodes,
                ((RegionNode){k, ITEM(network->unknowns, Unknown, k)->owner ? 0 : groups_find(parent, k)}));
    EACH_ITEM (const Pair, path, paths) {
        const Pair own = is_member[path->plus] ? *path : (Pair){path->minus, path->plus};
        if (is_member[own.plus] && own.minus && !is_member[own.minus])
            g_array_append_val(self->borders, ((RegionNode){own.minus, groups_find(parent, own.plus)}));
    }
}

void junction_nodes_weigh(const JunctionNodes *self, const double *high, const double *low, double vntol) {
    EACH_ITEM (const RegionNode, own, self->nodes)
        self->size[own->region] = JUNCTION_SCALE;
    EACH_ITEM (const RegionNode, border, self->borders) {
        const double magnitude = larger(high[border->node], -low[border->node]);
        if (magnitude > vntol)
            self->size[border->region] = smaller(self->size[border->region], magnitude);
    }
}
