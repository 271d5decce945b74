#include "model/bridges.h"

#include "netlist/argument_value.h"

static bool has_logic(const Netlist *netlist) {
    EACH (const Call, call, netlist->calls)
        if (call->type->has_logic)
            return true;
    return false;
}

static GHashTable *electrical_nodes(const Netlist *netlist) {
    GHashTable *nodes = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Call, call, netlist->calls)
        for (int k = 0; k < call->type->pin_count; k++)
            if (call->nodes[k] && call->type->pins[k].domain == GYR_ELECTRICAL &&
                strcmp(call->nodes[k], "0") != 0)
                g_hash_table_add(nodes, (char *)call->nodes[k]);
    return nodes;
}

static GHashTable *driven_nets(const Netlist *netlist) {
    GHashTable *nets = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Call, call, netlist->calls)
        for (int k = 0; k < call->type->pin_count; k++)
            if (call->nodes[k] && (call->type->pins[k].flags & GYR_PIN_OUTPUT))
                g_hash_table_add(nets, (char *)call->nodes[k]);
    return nets;
}

/* The pins of both kinds of bridge. */
enum { OUT, IN, REF, SUPPLY };

static void supply_bridge(Netlist *netlist, GHashTable *electrical, Call *bridge, LogicSupply supply,
                          bool is_from_logic) {
    const int level = part_type_param(bridge->type, is_from_logic ? "high" : "low");
    Scanner where = {
        .place = bridge->place, .subject = bridge->label, .arena = netlist->arena, .report = netlist->report};
    if (supply.power && g_hash_table_contains(electrical, supply.power) && bridge->type->pin_count > SUPPLY) {
        bridge->nodes[REF] = g_hash_table_contains(electrical, supply.ground) ? supply.ground : "0";
        bridge->nodes[SUPPLY] = supply.power;
        bridge->placed_nodes = SUPPLY + 1;
    } else if (supply.volts > 0 && level >= 0) {
        bridge->arguments[level] =
            argument_from(netlist, &where, &bridge->type->params[level],
                          expr_number(netlist->arena, is_from_logic ? supply.volts : supply.volts / 2));
    }
}

/* The bridge has its net's name, and the supply of the part that first needs it. */
static bool add_bridge(Netlist *netlist, GHashTable *electrical, const Call *user, const char *node,
                       const char *net, bool is_from_logic) {
    const char *const name = is_from_logic ? "dac" : "adc";
    const PartType *type = netlist_part_type(netlist, name);
    Arena *arena = netlist->arena;
    if (!type)
        return report_bad_input(
            netlist->report, user->place,
            "%s: node '%s' is both logic and electrical, but the part '%s' that joins them is not installed",
            user->label, node, name);
    Call *call = NEW(arena, Call, 1);
    *call = (Call){type,
                   net,
                   arena_printf(arena, "the %s on node '%s'", name, node),
                   user->place,
                   (const char **)NEW(arena, void *, type->pin_count),
                   (const Argument **)NEW(arena, void *, type->param_count),
                   1,
                   2};
    call->nodes[OUT] = is_from_logic ? node : net;
    call->nodes[IN] = is_from_logic ? net : node;
    supply_bridge(netlist, electrical, call, user->supply, is_from_logic);
    g_ptr_array_add(netlist->calls, call);
    return true;
}

/* A node has one dac, and an adc for each supply, since that sets the threshold. */
static const char *net_name(Arena *arena, const char *node, LogicSupply supply, bool is_output) {
    if (is_output)
        return arena_printf(arena, "%s##dac", node);
    if (supply.power)
        return arena_printf(arena, "%s##adc#%s#%s", node, supply.power, supply.ground);
    return supply.volts > 0 ? arena_printf(arena, "%s##adc#%g", node, supply.volts)
                            : arena_printf(arena, "%s##adc", node);
}

bool bridges_add(Netlist *netlist) {
    if (!has_logic(netlist))
        return true;
    g_autoptr(GHashTable) electrical = electrical_nodes(netlist), driven = driven_nets(netlist),
                          made = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint nth = 0, count = netlist->calls->len; nth < count; nth++) {
        const Call *call = netlist->calls->pdata[nth];
        for (int k = 0; k < call->type->pin_count; k++) {
            const gyr_pin *pin = &call->type->pins[k];
            const char *node = call->nodes[k];
            if (pin->domain != GYR_LOGIC || !node)
                continue;
            if (!g_hash_table_contains(electrical, node)) {
                call->nodes[k] = call->supply.floats_low && !g_hash_table_contains(driven, node) ? "0" : node;
                continue;
            }
            const bool is_output = pin->flags & GYR_PIN_OUTPUT;
            call->nodes[k] = net_name(netlist->arena, node, call->supply, is_output);
            if (g_hash_table_add(made, (char *)call->nodes[k]) &&
                !add_bridge(netlist, electrical, call, node, call->nodes[k], is_output))
                return false;
        }
    }
    return true;
}
