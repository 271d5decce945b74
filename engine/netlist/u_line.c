/* `Uname KIND(sizes) power ground nodes… timing_model io_model`. It is built as a recipe whose ports are its
 * nodes, p_0, p_1 and so on. */
#include "netlist/u_line.h"

#include "netlist/analog_recipe.h"
#include "netlist/logic_models.h"
#include "netlist/number.h"
#include "netlist/u_behaviour.h"

#include <string.h>

enum { LARGEST_SIZE = 1024 };

typedef struct {
    CodeCall call;
    const char *kind;
    int sizes[3], size_count; /* in the brackets; 1 where none is given */
    int corner;               /* 0, 1 and 2 for the least, the typical and the longest delays */
    int port_count;           /* that the parts need */
    GString *parts;
    const char *sections; /* of a behavioural primitive */
} Primitive;

/* ---- Timing ---- */

/* Each has three values, whose names end in mn, ty and mx. Setup, hold and width times are read, not checked.
 */
static const char *const TIMES = "tplh tphl tplz tphz tpzl tpzh dly tppcqlh tppcqhl tpclkqlh tpclkqhl tpgqlh "
                                 "tpgqhl tpdqlh tpdqhl twpcl twclkl "
                                 "twclkh twgh tsudclk tsupcclkh thdclk tsuceclk thceclk tsudg tsupcgh thdg";

static GArray *timing_values(Arena *arena, ModelCard *model) {
    if (model->code_values)
        return model->code_values;
    g_auto(GStrv) names = g_strsplit(TIMES, " ", 0);
    g_autoptr(GString) description = g_string_new("");
    for (char **name = names; *name; name++)
        g_string_append_printf(description, "%smn=-1 %sty=-1 %smx=-1 ", *name, *name, *name);
    return code_values_read(arena_text(arena, description->str, description->len), model);
}

static double delay_of(const Primitive *primitive, const char *name) {
    static const char *const endings[] = {"mn", "ty", "mx"};
    double given[3] = {-1, -1, -1};
    for (int k = 0; k < 3 && primitive->call.model; k++)
        given[k] = code_number(&primitive->call,
                               arena_printf(primitive->call.line->arena, "%s%s", name, endings[k]));
    return u_behaviour_delay(given, primitive->corner);
}

static void write_delays(const Primitive *primitive, const char *prefix, const char *rise, const char *fall) {
    Arena *arena = primitive->call.line->arena;
    g_string_append_printf(primitive->parts, " %srise=%s %sfall=%s", prefix,
                           number_text(arena, delay_of(primitive, rise)), prefix,
                           number_text(arena, delay_of(primitive, fall)));
}

/* ---- The kinds ---- */

static void write_ports(const Primitive *primitive, int first, int count) {
    for (int k = first; k < first + count; k++)
        g_string_append_printf(primitive->parts, " p_%d", k);
}

/* A gate's name may go on with 3 if it has an enable, and then with A for an array. */
static bool write_gates(Primitive *primitive) {
    static const struct {
        const char *name, *part;
        int inputs; /* 0 if the brackets say */
    } gates[] = {{"buf", "buffer", 1}, {"inv", "not", 1}, {"and", "and", 0}, {"nand", "nand", 0},
                 {"or", "or", 0},      {"nor", "nor", 0}, {"xor", "xor", 2}, {"nxor", "xnor", 2}};
    size_t row = 0;
    while (row < G_N_ELEMENTS(gates) && !g_str_has_prefix(primitive->kind, gates[row].name))
        row++;
    const char *ending = row < G_N_ELEMENTS(gates) ? primitive->kind + strlen(gates[row].name) : NULL;
    if (!ending || (*ending && !names_hold("3 a 3a", ending)))
        return false;
    const bool has_enable = *ending == '3';
    const int width = gates[row].inputs ? gates[row].inputs : primitive->sizes[0],
              count = strchr(ending, 'a') ? primitive->sizes[gates[row].inputs ? 0 : 1] : 1,
              enable = width * count, first_output = enable + has_enable;
    GString *parts = primitive->parts;
    for (int k = 0; k < count; k++) {
        g_string_append_printf(parts, has_enable ? "\nXg%d y%d" : "\nXg%d p_%d", k,
                               has_enable ? k : first_output + k);
        write_ports(primitive, k * width, width);
        g_string_append_printf(parts, " %s", gates[row].part);
        write_delays(primitive, "", "tplh", "tphl");
        if (has_enable)
            g_string_append_printf(parts, "\nXt%d p_%d y%d on tristate rise=0 fall=0", k, first_output + k,
                                   k);
    }
    if (has_enable) {
        g_string_append_printf(parts, "\nXe on p_%d buffer", enable);
        write_delays(primitive, "", "tpzh", "tphz");
    }
    primitive->port_count = first_output + count;
    return true;
}

/* AO, OA, AOI and OAI: a row of gates, and one that joins them. */
static void write_compound(Primitive *primitive) {
    const int width = primitive->sizes[0], count = primitive->sizes[1];
    const bool has_ands = *primitive->kind == 'a';
    GString *parts = primitive->parts;
    for (int k = 0; k < count; k++) {
        g_string_append_printf(parts, "\nXg%d y%d", k, k);
        write_ports(primitive, k * width, width);
        g_string_append_printf(parts, " %s rise=0 fall=0", has_ands ? "and" : "or");
    }
    g_string_append_printf(parts, "\nXo p_%d", width * count);
    for (int k = 0; k < count; k++)
        g_string_append_printf(parts, " y%d", k);
    g_string_append_printf(parts, " %s%s", primitive->kind[2] ? "n" : "", has_ands ? "or" : "and");
    write_delays(primitive, "", "tplh", "tphl");
    primitive->port_count = width * count + 1;
}

/* The nodes are preset and clear, which act while they are low, the clock, and then each pin of all the bits.
 */
static void write_bits(Primitive *primitive, const char *part, int data_pins) {
    const int count = primitive->sizes[0], first_data = 3, first_q = first_data + data_pins * count;
    const bool is_latch = g_str_has_suffix(part, "latch");
    GString *parts = primitive->parts;
    g_string_append_printf(parts,
                           "\nXs set p_0 not rise=0 fall=0\nXr reset p_1 not rise=0 fall=0"
                           "\nXc clock p_2 %s rise=0 fall=0",
                           same_name(part, "jkff") ? "not" : "buffer");
    /* The data pass a gate too, so that they keep in step with the clock. */
    for (int k = 0; k < data_pins * count; k++)
        g_string_append_printf(parts, "\nXd%d d%d p_%d buffer rise=0 fall=0", k, k, first_data + k);
    for (int k = 0; k < count; k++) {
        g_string_append_printf(parts, "\nXb%d p_%d p_%d clock", k, first_q + k, first_q + count + k);
        for (int pin = 0; pin < data_pins; pin++)
            g_string_append_printf(parts, " d%d", pin * count + k);
        g_string_append_printf(parts, " set reset %s", part);
        write_delays(primitive, "", is_latch ? "tpgqlh" : "tpclkqlh", is_latch ? "tpgqhl" : "tpclkqhl");
        write_delays(primitive, "data_", "tpdqlh", "tpdqhl");
        write_delays(primitive, "set_", "tppcqlh", "tppcqhl");
        write_delays(primitive, "reset_", "tppcqlh", "tppcqhl");
    }
    primitive->port_count = first_q + 2 * count;
}

static bool is_pull(const Primitive *primitive) {
    return names_hold("pullup pulldn", primitive->kind);
}

static bool is_behavioural(const Primitive *primitive) {
    return names_hold("logicexp pindly", primitive->kind);
}

/* LOGICEXP(inputs, outputs), or PINDLY(paths, enables, references) */
static bool write_behaviour(Primitive *primitive, const char *const *nodes) {
    const bool is_logic = same_name(primitive->kind, "logicexp");
    Behaviour behaviour = {primitive->call.scope,    *primitive->call.line,      nodes,
                           primitive->port_count,    primitive->sizes[is_logic], primitive->corner,
                           .parts = primitive->parts};
    behaviour.body.at = primitive->sections;
    write_delays(primitive, "", "tplh", "tphl");
    behaviour.delays = arena_text(behaviour.body.arena, primitive->parts->str, primitive->parts->len);
    g_string_truncate(primitive->parts, 0);
    return is_logic ? u_behaviour_write_logic(&behaviour) : u_behaviour_write_paths(&behaviour);
}

/* False if the kind is not known. */
static bool write_parts(Primitive *primitive) {
    const char *kind = primitive->kind;
    if (names_hold("ao oa aoi oai", kind)) {
        write_compound(primitive);
    } else if (names_hold("dff dltch", kind)) {
        write_bits(primitive, same_name(kind, "dff") ? "dff" : "dlatch", 1);
    } else if (names_hold("jkff srff", kind)) {
        write_bits(primitive, same_name(kind, "jkff") ? "jkff" : "srlatch", 2);
    } else if (same_name(kind, "dlyline")) {
        g_string_append(primitive->parts, "\nXg p_1 p_0 buffer transport=1");
        write_delays(primitive, "", "dly", "dly");
        primitive->port_count = 2;
    } else if (is_behavioural(primitive)) {
        const int *sizes = primitive->sizes;
        primitive->port_count = sizes[0] + sizes[1] + (same_name(kind, "pindly") ? sizes[0] + sizes[2] : 0);
    } else if (is_pull(primitive)) {
        primitive->port_count = primitive->sizes[0];
        for (int k = 0; k < primitive->port_count; k++)
            g_string_append_printf(primitive->parts, "\nXg%d p_%d logic_level weak=1 value=%d", k, k,
                                   same_name(kind, "pullup"));
    } else {
        return write_gates(primitive);
    }
    return true;
}

/* ---- The line ---- */

static bool read_sizes(Primitive *primitive) {
    Scanner *line = primitive->call.line;
    const int most = same_name(primitive->kind, "pindly") ? 3 : 2, least = !is_behavioural(primitive);
    if (!scan_symbol(line, "("))
        return true;
    for (; !scan_symbol(line, ")"); scan_skip(line, ",")) {
        double size = 0;
        if (!scope_scan_number(primitive->call.scope, line, &size))
            return false;
        if (primitive->size_count == most || size < least || size > LARGEST_SIZE || size != floor(size))
            return scan_error(line, "its brackets must hold up to %d whole numbers, from %d to %d", most,
                              least, LARGEST_SIZE);
        primitive->sizes[primitive->size_count++] = (int)size;
    }
    return true;
}

static bool read_settings(Primitive *primitive) {
    Scanner *line = primitive->call.line;
    while (scan_sees_assignment(*line)) {
        const char *name = scan_identifier(line);
        double value = 0;
        scan_symbol(line, "=");
        if (!names_hold("mntymxdly io_level", name))
            return scan_error(line, "it has no parameter '%s'; it has MNTYMXDLY and IO_LEVEL", name);
        if (!scope_scan_number(primitive->call.scope, line, &value))
            return false;
        if (same_name(name, "mntymxdly"))
            primitive->corner = value == 1 ? 0 : value == 3 ? 2 : 1;
    }
    return scan_end(line);
}

/* The models of PSpice's own library whose names start with D0_ have no delay. */
static bool read_timing(Primitive *primitive, const char *name) {
    CodeCall *call = &primitive->call;
    ModelCard *model = model_card_find(call->scope, name);
    call->model = model;
    if (!model)
        return g_ascii_strncasecmp(name, "d0_", strlen("d0_")) == 0 ||
               scan_error(call->line, "there is no timing .model '%s'; include the file that defines it",
                          name);
    if (!names_hold("ugate utgate ueff ugff udly", model->kind))
        return scan_error(call->line, "its timing model '%s' is of the kind %s, which holds no delays", name,
                          model->kind);
    return (call->values = timing_values(call->line->arena, model)) != NULL;
}

/* A constant may have come down through the pins of subcircuits. Each use of one becomes a net of its own. */
static CodePort port_on(const Primitive *primitive, const char *node, int nth) {
    const char *name = scope_node(primitive->call.scope, node);
    if (!names_hold("$d_hi $d_lo $d_x $d_nc", name))
        return (CodePort){'d', node};
    if (names_hold("$d_hi $d_x", name))
        g_string_append_printf(primitive->parts, "\nXk%d p_%d logic_level value=%d", nth, nth,
                               same_name(name, "$d_hi") ? 1 : 2);
    return (CodePort){
        'd', names_hold("$d_lo $d_nc", name)
                 ? NULL
                 : arena_printf(primitive->call.line->arena, "%s##%d",
                                primitive->call.line->subject + strlen(primitive->call.scope->prefix), nth)};
}

static bool build(Primitive *primitive, const GPtrArray *words) {
    enum { SUPPLIES = 2 };
    CodeCall *call = &primitive->call;
    Arena *arena = call->line->arena;
    const int models = is_pull(primitive) || same_name(primitive->kind, "pindly") ? 1 : 2,
              nodes = (int)words->len - SUPPLIES - models;
    if (models == 2 && nodes > 0 && !read_timing(primitive, words->pdata[SUPPLIES + nodes]))
        return false;
    write_parts(primitive);
    if (nodes != primitive->port_count)
        return scan_error(call->line, "this %s needs two supplies, %d nodes and %s", primitive->kind,
                          primitive->port_count, models == 1 ? "an I/O model" : "a timing and an I/O model");
    if (is_behavioural(primitive) &&
        !write_behaviour(primitive, (const char *const *)words->pdata + SUPPLIES))
        return false;
    CodeConnection connection = {"p", true, false, true, arena_array(arena, sizeof(CodePort)), true};
    for (int k = 0; k < nodes; k++) {
        const CodePort port = port_on(primitive, words->pdata[SUPPLIES + k], k);
        g_array_append_val(connection.ports, port);
    }
    g_array_append_val(call->connections, connection);
    call->values = arena_array(arena, sizeof(CodeValue));
    call->supply =
        (LogicSupply){scope_node(call->scope, words->pdata[0]), scope_node(call->scope, words->pdata[1])};
    if (call->scope->netlist->deck->dialect == DIALECT_NGSPICE)
        call->supply.volts = logic_models_bridge_volts(call->scope, call->line);
    return report_ok(call->line->report) && analog_recipe_follow(call, "", primitive->parts->str);
}

/* They start at the word before the first colon. */
static const char *cut_off_sections(Scanner *line) {
    const char *start = line->at + strcspn(line->at, ":");
    while (*start && start > line->at && g_ascii_isspace(start[-1]))
        start--;
    while (*start && start > line->at && g_ascii_isalpha(start[-1]))
        start--;
    line->at = arena_text(line->arena, line->at, (size_t)(start - line->at));
    return start;
}

/* SPICE 3 has the same letter for `Uname a b ground model L=…`, whose first node may have any name. */
static bool is_rc_line(const Scope *scope, Scanner line) {
    enum { NODES = 3 };
    for (int k = 0; k < NODES; k++)
        scan_word(&line, "");
    const char *name = scan_word(&line, "");
    const ModelCard *model = name ? model_card_find(scope, name) : NULL;
    return model ? same_name(model->kind, "urc") : find_key(line.at, "l") != NULL;
}

bool u_line_read(Scope *scope, Scanner *line) {
    static const CodeModel recipe = {.recipe = ""};
    if (is_rc_line(scope, *line))
        return scan_error(line, "a distributed RC line (URC) is not supported; write it as an O line, whose "
                                "LTRA model has only R and C");
    const char *kind = scan_identifier(line);
    if (!kind)
        return scan_expected(line, "a digital primitive, such as NAND(2)");
    /* It only warns of timing that is violated, and changes no level. */
    if (same_name(kind, "constraint"))
        return true;
    g_autoptr(GString) parts = g_string_new("");
    Primitive primitive = {
        {&recipe, scope, line, .connections = arena_array(line->arena, sizeof(CodeConnection))},
        arena_lower(line->arena, kind),
        {1, 1},
        .corner = 1,
        .parts = parts};
    /* A first draft, with no sizes and no delays, tells whether the kind is known. */
    if (!write_parts(&primitive))
        return scan_error(line, "the digital primitive %s is not supported", kind);
    if (!read_sizes(&primitive))
        return false;
    g_string_truncate(parts, 0);
    if (is_behavioural(&primitive))
        primitive.sections = cut_off_sections(line);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (scan_skip(line, ","); scan_peek(line) && !scan_sees_assignment(*line); scan_skip(line, ","))
        g_ptr_array_add(words, (char *)scan_word(line, ","));
    return read_settings(&primitive) && build(&primitive, words);
}
