#include "netlist/function_call.h"

#include "netlist/argument_value.h"

static const Expr *voltage_of(Arena *arena, const char *node) {
    Expr *voltage = expr_new(arena, OP_SIGNAL, 0, NULL);
    voltage->text = "v";
    voltage->target = node;
    return voltage;
}

const Expr *call_function(Netlist *netlist, const PartType *type, double scale, const Expr *const *args,
                          int count, const Scanner *where) {
    Arena *arena = netlist->arena;
    if (netlist->is_expanded || count < 1 || count > type->param_count) {
        scan_error(where,
                   netlist->is_expanded
                       ? "%s() works only on a part's line; give it a B source, and read that node"
                       : "%s() has the wrong number of arguments; see `gyrator parts`",
                   type->device.name);
        return NULL;
    }
    for (int k = count; k < type->param_count; k++)
        if (type->params[k].flags & GYR_REQUIRED) {
            scan_error(where, "%s() needs its argument %d, %s", type->device.name, k + 1,
                       type->params[k].name);
            return NULL;
        }
    const char *label =
        arena_printf(arena, "%s#%s%u", where->subject, type->device.name, ++netlist->function_count);
    Call *call = netlist_add_call(netlist, type, label, where->place);
    call->nodes[0] = call->name;
    for (int k = 0; k < count; k++)
        if (!(call->arguments[k] = argument_from(netlist, where, &type->params[k], args[k])))
            return NULL;
    return expr_binary(arena, OP_MULTIPLY, expr_number(arena, scale), voltage_of(arena, call->name));
}

/* A part with every second pin on ground, and the others on nodes that the caller fills in. */
static Call *add_grounded(Netlist *netlist, const char *type_name, const Scanner *where) {
    const PartType *type = netlist_part_type(netlist, type_name);
    if (!type) {
        scan_error(where, "it needs the part '%s', whose plugin is not installed", type_name);
        return NULL;
    }
    Call *call = netlist_add_call(
        netlist, type, arena_printf(netlist->arena, "%s##delay%u", where->subject, ++netlist->function_count),
        where->place);
    for (int k = 1; k < type->required_pins; k += 2)
        call->nodes[k] = "0";
    return call;
}

static bool give(Netlist *netlist, Call *call, const char *name, const Expr *value, const Scanner *where) {
    int index = part_type_param(call->type, name);
    return (call->arguments[index] = argument_from(netlist, where, &call->type->params[index], value)) !=
           NULL;
}

const Expr *call_delay(Netlist *netlist, const Expr *const *args, int count, const Scanner *where) {
    /* High, so that its power hardly shows in the energy balance, but far below 1/gmin. */
    const Expr *ohms = expr_number(netlist->arena, 1e6);
    /* A third argument is the longest delay, which other simulators need for their buffers. */
    if (netlist->is_expanded || count < 2 || count > 3 || expr_is_live(args[1])) {
        scan_error(where, "delay(x, time) is supported only on a part's line, and with a constant time");
        return NULL;
    }
    if (args[1]->op == OP_NUMBER && args[1]->number == 0)
        return args[0];
    Call *source = add_grounded(netlist, "behavioural_voltage", where),
         *line = add_grounded(netlist, "transmission_line", where),
         *load = add_grounded(netlist, "resistor", where);
    if (!source || !line || !load)
        return NULL;
    source->nodes[0] = line->nodes[0] = source->name;
    load->nodes[0] = line->nodes[2] = load->name;
    return give(netlist, source, "v", args[0], where) && give(netlist, line, "td", args[1], where) &&
                   give(netlist, line, "z0", ohms, where) && give(netlist, load, "r", ohms, where)
               ? voltage_of(netlist->arena, load->name)
               : NULL;
}
