#include "model/shunts.h"

#include "netlist/argument_value.h"

#include <string.h>

/* An optional pin alone on its node is not connected, and a name with a '#' is one that the reader has made.
 */
static bool takes_shunt(const Call *call, int pin) {
    const char *node = call->nodes[pin];
    const gyr_pin *kind = &call->type->pins[pin];
    return node && kind->domain == GYR_ELECTRICAL && !(kind->flags & GYR_PIN_OPTIONAL) &&
           strcmp(node, "0") != 0 && !strchr(node, '#');
}

static bool add_shunt(Netlist *netlist, const char *node, Place place, const char *part, double value) {
    Arena *arena = netlist->arena;
    const PartType *type = netlist_part_type(netlist, part);
    if (!type)
        return report_bad_input(netlist->report, place,
                                "a shunt on node '%s' needs the part '%s', whose plugin is not installed",
                                node, part);
    Call *call = netlist_add_call(netlist, type, arena_printf(arena, "%s##%s", node, part), place);
    call->label = arena_printf(arena, "the shunt %s on node '%s'", part, node);
    call->nodes[0] = node;
    call->nodes[1] = "0";
    Scanner where = {.place = place, .subject = call->label, .arena = arena, .report = netlist->report};
    call->arguments[0] = argument_from(netlist, &where, &type->params[0], expr_number(arena, value));
    return call->arguments[0] != NULL;
}

bool shunts_add(Netlist *netlist, double siemens, double farads) {
    if (siemens == 0 && farads == 0)
        return true;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint nth = 0, count = netlist->calls->len; nth < count; nth++) {
        const Call *call = netlist->calls->pdata[nth];
        for (int k = 0; k < call->type->pin_count; k++) {
            const char *node = call->nodes[k];
            if (!takes_shunt(call, k) || !g_hash_table_add(seen, (char *)node))
                continue;
            if ((siemens > 0 && !add_shunt(netlist, node, call->place, "resistor", 1 / siemens)) ||
                (farads > 0 && !add_shunt(netlist, node, call->place, "capacitor", farads)))
                return false;
        }
    }
    return true;
}
