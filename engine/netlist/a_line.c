#include "netlist/a_line.h"

#include "netlist/analog_models.h"
#include "netlist/call.h"
#include "netlist/logic_models.h"
#include "netlist/special_functions.h"
#include "netlist/special_logic.h"

#include <string.h>

static const CodeModel *row_of(const CodeModel *table, const char *kind) {
    while (table->kinds && !names_hold(table->kinds, kind))
        table++;
    return table->kinds ? table : NULL;
}

static bool is_offered_by_plugin(const Netlist *netlist, const char *kind) {
    const GPtrArray *types = netlist_types_of_letter(netlist, 'a');
    EACH (const PartType, type, types)
        if (names_hold(type->device.spice->models, kind))
            return true;
    return false;
}

/* A plugin's part takes plain nodes, whatever the types of its ports. */
static bool read_as_plain(Scope *scope, char letter, Scanner *line) {
    g_autoptr(GString) plain = g_string_new("");
    for (scan_skip(line, "(),[]"); scan_peek(line); scan_skip(line, "(),[]")) {
        if (scan_symbol(line, "%"))
            scan_identifier(line);
        else
            g_string_append_printf(plain, " %s", scan_word(line, ",)]"));
    }
    line->at = arena_text(line->arena, plain->str, plain->len);
    return call_read_spice(scope, letter, line);
}

/* LTspice's form is eight nodes, a kind and its parameters. No code model has so many plain connections. */
static const char *scan_special_function(Scanner *line, const char **nodes) {
    Scanner ahead = *line;
    for (int k = 0; k < SPECIAL_FUNCTION_NODES; k++) {
        nodes[k] = scan_word(&ahead, "");
        if (!nodes[k] || strpbrk(nodes[k], "[%") || *nodes[k] == '(')
            return NULL;
    }
    const char *kind = scan_identifier(&ahead);
    *line = kind ? ahead : *line;
    return kind;
}

/* Each node counts against the last, and one that is on the last is not used. */
static bool read_special_function(Scope *scope, Scanner *line, const char *kind, const char *const *nodes) {
    ModelCard card = {.name = kind, .kind = arena_lower(line->arena, kind), .scope = scope, .body = *line};
    CodeCall call = {row_of(special_functions, kind), scope, line, &card};
    call.kind = call.kind ? call.kind : row_of(special_logic, kind);
    if (!call.kind)
        return scan_error(line, "LTspice's special function %s is not supported", kind);
    const char *common = nodes[SPECIAL_FUNCTION_NODES - 1];
    g_autoptr(GString) ports = g_string_new("");
    for (int k = 0; k < SPECIAL_FUNCTION_NODES - 1; k++) {
        if (strcmp(scope_node(scope, nodes[k]), scope_node(scope, common)) == 0)
            g_string_append(ports, " null");
        else
            g_string_append_printf(ports, " %s %s", nodes[k], common);
    }
    line->at = arena_text(line->arena, ports->str, ports->len);
    return (call.connections = code_connections_read(call.kind->connections, line)) &&
           (call.values = code_values_read(call.kind->params, &card)) && call.kind->build(&call);
}

bool a_line_read(Scope *scope, Scanner *line) {
    const char *nodes[SPECIAL_FUNCTION_NODES], *special = scan_special_function(line, nodes);
    if (special)
        return read_special_function(scope, line, special, nodes);
    const char *name = line->at + strlen(line->at);
    while (name > line->at && !strchr(" \t])", name[-1]))
        name--;
    ModelCard *model = model_card_find(scope, name);
    if (!model)
        return scan_error(
            line, "there is no .model '%s'%s", name,
            deck_advice(scope->netlist->deck, line->arena, "; an A line ends with the name of one"));
    if (is_offered_by_plugin(scope->netlist, model->kind))
        return read_as_plain(scope, 'a', line);
    /* IsSpice puts PSpice's switch on an A line. */
    if (same_name(model->kind, "vswitch"))
        return read_as_plain(scope, 's', line);
    CodeCall call = {row_of(analog_models, model->kind), scope, line, model};
    if (!call.kind && (call.kind = row_of(logic_models, model->kind)))
        call.supply = (LogicSupply){.volts = logic_models_bridge_volts(scope, line), .floats_low = true};
    if (!call.kind)
        return scan_error(line, "the XSPICE code model %s is not supported", model->kind);
    line->at = arena_text(line->arena, line->at, (size_t)(name - line->at));
    return (call.connections = code_connections_read(call.kind->connections, line)) &&
           (call.values = code_values_read(call.kind->params, model)) && call.kind->build(&call);
}
