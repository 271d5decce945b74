#include "netlist/analog_recipe.h"

#include "netlist/call.h"

#include <string.h>

/* What every recipe may use. `rounding` is what a parabola of half-width r adds to a corner at x = 0 whose
 * slope rises by 1. One that would move the output by under 0.03 % is left out, so that the block is linear
 * between its corners. */
static const char *const ROUNDING = "rounding(x,r)={sqr(max(r-abs(x),0))/(4*r)}";
static const char *const CLAMPING =
    "clamp(x,low,high,span,r)={limit(x,low,high)+(r>1m*span ? rounding(x-low,r)-rounding(x-high,r) : 0)}";

typedef struct {
    const CodeCall *call;
    Scope *own; /* it sees none of the deck's names */
    Arena *arena;
} Builder;

static Scanner scanner_on(const Builder *builder, const char *text) {
    Scanner scanner = *builder->call->line;
    scanner.at = text;
    scanner.dialect = DIALECT_GYRATOR;
    return scanner;
}

static bool define(const Builder *builder, const char *text) {
    Scanner scanner = scanner_on(builder, text);
    return scope_read_params(builder->own, &scanner, NULL);
}

static bool add_part(const Builder *builder, const char *text) {
    Scanner line = scanner_on(builder, text);
    line.subject = arena_printf(builder->arena, "%s##%s", line.subject, scan_word(&line, ""));
    if (!call_read_spice(builder->own, g_ascii_tolower(*text), &line))
        return false;
    const GPtrArray *calls = builder->own->netlist->calls;
    ((Call *)calls->pdata[calls->len - 1])->supply = builder->call->supply;
    return true;
}

static const char *port_name(const Builder *builder, const CodeConnection *connection, const CodePort *port) {
    return connection->is_vector ? arena_printf(builder->arena, "%s_%d", connection->name,
                                                (int)(port - ITEM(connection->ports, CodePort, 0)))
                                 : connection->name;
}

/* The port's net becomes the pin NAME, which is node 0 if the port is null. */
static bool connect_net(const Builder *builder, const CodeConnection *connection, const CodePort *port) {
    Arena *arena = builder->arena;
    Scope *own = builder->own;
    const char *name = port_name(builder, connection, port),
               *outside = port->is_inverted ? arena_printf(arena, "%s_n", name) : name;
    if (port->type != 'd')
        return scan_error(builder->call->line, "its connection '%s' takes only a logic signal",
                          connection->name);
    scope_put(own, &own->pins, outside,
              (char *)scope_node(builder->call->scope, port->plus ? port->plus : "0"));
    return !port->is_inverted || add_part(builder, arena_printf(arena, "x%s_not %s %s not rise=0 fall=0",
                                                                name, connection->is_output ? outside : name,
                                                                connection->is_output ? name : outside));
}

/* The port's nodes become the pins NAME_p and NAME_n. Its source, or its ammeter, is the part NAME. */
static bool connect_port(const Builder *builder, const CodeConnection *connection, const CodePort *port) {
    Arena *arena = builder->arena;
    Scope *outer = builder->call->scope, *own = builder->own;
    const char *name = port_name(builder, connection, port), *allowed = !connection->is_output ? "vin"
                                                                        : connection->is_input ? "gh"
                                                                                               : "vi";
    if (!port->plus || !strchr(allowed, port->type))
        return scan_error(builder->call->line, "its connection '%s' cannot take a port of this type",
                          connection->name);
    if (port->type == 'n') {
        Scanner scanner = scanner_on(builder, arena_printf(arena, "%s={i(%s)}", name, port->plus));
        return scope_read_params(own, &scanner, outer);
    }
    scope_put(own, &own->pins, arena_printf(arena, "%s_p", name), (char *)scope_node(outer, port->plus));
    scope_put(own, &own->pins, arena_printf(arena, "%s_n", name), (char *)scope_node(outer, port->minus));
    if (!connection->is_input)
        return true;
    if (port->type == 'v' || port->type == 'g')
        return define(builder, arena_printf(arena, "%s={v(%s_p,%s_n)}", name, name, name));
    char letter = port->type == 'h' ? 'b' : 'v';
    return define(builder, arena_printf(arena, "%s={i(%c%s)}", name, letter, name)) &&
           (port->type == 'h' || add_part(builder, arena_printf(arena, "v%s %s_p %s_n 0", name, name, name)));
}

static bool connect(const Builder *builder, const CodeConnection *connection) {
    EACH_ITEM (const CodePort, port, connection->ports)
        if (!(connection->is_logic ? connect_net : connect_port)(builder, connection, port))
            return false;
    const char *name = connection->name;
    if (connection->is_logic) {
        if (!connection->ports->len)
            scope_put(builder->own, &builder->own->pins, name, (char *)scope_node(builder->own, "0"));
        return define(builder, arena_printf(builder->arena, "has_%s=%d", name, connection->ports->len > 0));
    }
    return define(builder, connection->ports->len
                               ? arena_printf(builder->arena, "has_%s=1", name)
                               : arena_printf(builder->arena, "has_%s=0 %s=0", name, name));
}

static bool drive(const Builder *builder, const CodeConnection *connection) {
    EACH_ITEM (const CodePort, port, connection->ports) {
        const char *name = port_name(builder, connection, port);
        if (scope_get(builder->own->params, arena_printf(builder->arena, "to_%s", name)) &&
            !add_part(builder, arena_printf(builder->arena, "b%s %s_p %s_n %c={to_%s}", name, name, name,
                                            strchr("vh", port->type) ? 'v' : 'i', name)))
            return false;
    }
    return true;
}

static Scope *own_scope(const CodeCall *call) {
    Netlist *netlist = call->scope->netlist;
    Scope *scopes = NEW(netlist->arena, Scope, 2), *own = &scopes[1];
    scopes[0] = (Scope){.netlist = netlist, .block = call->scope->block, .prefix = ""};
    *own = (Scope){.netlist = netlist,
                   .caller = &scopes[0],
                   .block = call->scope->block,
                   .prefix =
                       arena_lower(netlist->arena, arena_printf(netlist->arena, "%s##", call->line->subject)),
                   .multiplier = call->scope->multiplier};
    EACH_ITEM (const CodeValue, value, call->values)
        if (value->number)
            scope_put(own, &own->params, value->name, value->number);
    return own;
}

bool analog_recipe_follow(const CodeCall *call, const char *definitions, const char *parts) {
    Builder builder = {call, own_scope(call), call->line->arena};
    char **lines = arena_own(
        builder.arena, g_strsplit(arena_printf(builder.arena, "%s\n%s", call->kind->recipe, parts), "\n", 0),
        (GDestroyNotify)g_strfreev);
    bool ok = define(&builder, ROUNDING) && define(&builder, CLAMPING) && define(&builder, lines[0]) &&
              define(&builder, definitions);
    EACH_ITEM (const CodeConnection, connection, call->connections)
        ok = ok && connect(&builder, connection);
    for (char **line = lines + 1; ok && *line; line++)
        ok = !**line || add_part(&builder, *line);
    EACH_ITEM (const CodeConnection, connection, call->connections)
        ok = ok && (!connection->is_output || drive(&builder, connection));
    return ok;
}
