/* The connections of an A line: `in`, `%vd(a b)`, `[a ~b %i c]` and `null`. */
#include "netlist/code_model.h"

#include <string.h>

typedef struct {
    char letter;
    bool is_differential;
} PortType;

static bool port_type_named(const char *name, PortType *type) {
    const char letter = same_name(name, "vnam")   ? 'n'
                        : same_name(name, "real") ? 'v'
                                                  : g_ascii_tolower(*name);
    *type = (PortType){letter, names_hold("vd id gd hd", name)};
    return names_hold("v vd i id vnam g gd h hd d real", name);
}

static void skip_separators(Scanner *line) {
    scan_skip(line, "(),=");
}

/* A `%type` changes the type, if there is one here. */
static bool scan_port_type(Scanner *line, PortType *type) {
    skip_separators(line);
    if (!scan_symbol(line, "%"))
        return true;
    const char *name = scan_identifier(line);
    if (!name || !port_type_named(name, type))
        return scan_error(line, "the port type %%%s is not supported", name ? name : "");
    skip_separators(line);
    return true;
}

static const char *scan_node(Scanner *line) {
    skip_separators(line);
    const char *node = scan_word(line, "[],)");
    if (!node)
        scan_expected(line, "a node");
    return node;
}

static bool read_port(Scanner *line, PortType type, GArray *ports) {
    if (!scan_port_type(line, &type))
        return false;
    CodePort port = {type.letter, .minus = "0", .is_inverted = scan_symbol(line, "~")};
    if (port.is_inverted && type.letter != 'd')
        return scan_error(line, "~ inverts only a logic signal");
    if (!(port.plus = scan_node(line)))
        return false;
    if (same_name(port.plus, "null"))
        port.plus = NULL;
    else if (type.is_differential && !(port.minus = scan_node(line)))
        return false;
    g_array_append_val(ports, port);
    skip_separators(line);
    return true;
}

static bool read_vector(Scanner *line, PortType type, GArray *ports) {
    for (skip_separators(line); !scan_symbol(line, "]");)
        if (!read_port(line, type, ports))
            return false;
    return true;
}

/* `description` is one word of a row's `connections`. */
static bool read_connection(const char *description, Scanner *line, CodeConnection *connection) {
    const char *name = arena_text(line->arena, description + 1, identifier_length(description + 1)),
               *colon = strchr(description, ':');
    *connection =
        (CodeConnection){name, *description != '>', *description != '<', strchr(description, '[') != NULL,
                         arena_array(line->arena, sizeof(CodePort))};
    PortType type;
    port_type_named(colon ? colon + 1 : "v", &type);
    connection->is_logic = type.letter == 'd';
    if (!scan_port_type(line, &type))
        return false;
    if (!scan_peek(line))
        return scan_error(line, "its connection '%s' is missing; write null for one that is not used", name);
    GArray *ports = connection->ports;
    if (!(scan_symbol(line, "[") ? read_vector(line, type, ports) : read_port(line, type, ports)))
        return false;
    if (ports->len == 1 && !ITEM(ports, CodePort, 0)->plus)
        g_array_set_size(ports, 0);
    if (ports->len == 0 && !strchr(description, '?'))
        return scan_error(line, "its connection '%s' cannot be null", name);
    return ports->len <= 1 || connection->is_vector ||
           scan_error(line, "its connection '%s' is not a vector", name);
}

GArray *code_connections_read(const char *description, Scanner *line) {
    GArray *connections = arena_array(line->arena, sizeof(CodeConnection));
    g_auto(GStrv) words = g_strsplit(description, " ", 0);
    g_array_set_size(connections, g_strv_length(words));
    for (guint k = 0; words[k]; k++)
        if (!read_connection(words[k], line, ITEM(connections, CodeConnection, k)))
            return NULL;
    skip_separators(line);
    if (!scan_peek(line))
        return connections;
    scan_error(line, "'%.20s' is one connection too many; a vector is written in brackets, as [a b]",
               line->at);
    return NULL;
}

const CodeConnection *code_connection(const CodeCall *call, const char *name) {
    EACH_ITEM (const CodeConnection, connection, call->connections)
        if (strcmp(connection->name, name) == 0)
            return connection;
    return NULL;
}
