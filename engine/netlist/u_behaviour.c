#include "netlist/u_behaviour.h"

#include "base/names.h"
#include "netlist/number.h"

#include <gyrator/logic.h>
#include <string.h>

enum { FAILED = -1, DEEPEST = 100, MOST_INPUTS = 31 };

/* What the operands of a step are. */
typedef enum { OF_NODE, OF_LEVEL, OF_STEP, OF_TWO_STEPS } Operands;

/* A step of a logic_program. All the outputs share one list, and each takes the steps that it needs. */
typedef struct {
    const char *word;
    Operands operands;
    int a;
    double b;
} Step;

typedef struct {
    const Behaviour *behaviour;
    Scanner line;
    GArray *steps;
    GHashTable *names; /* what has been assigned, in lower case, to 1 + its step */
    int depth;
} Reader;

double u_behaviour_delay(const double given[3], int corner) {
    /* PSpice takes a missing least delay as 0.4 times the typical one, and a missing longest as 1.6 times. */
    static const double scales[] = {0.4, 1, 1.6};
    const double typical = given[1] >= 0                    ? given[1]
                           : given[0] >= 0 && given[2] >= 0 ? (given[0] + given[2]) / 2
                           : given[0] >= 0                  ? given[0] / scales[0]
                                                            : fmax(given[2], 0) / scales[2];
    return given[corner] >= 0 ? given[corner] : typical * scales[corner];
}

/* ---- Expressions. Each function returns a step, or FAILED after an error. ---- */

static int add(const Reader *reader, const char *word, Operands operands, int a, double b) {
    if (a == FAILED || (operands == OF_TWO_STEPS && b == FAILED))
        return FAILED;
    g_array_append_val(reader->steps, ((Step){word, operands, a, b}));
    return (int)reader->steps->len - 1;
}

static int add_level(const Reader *reader, int level) {
    return add(reader, "level", OF_LEVEL, level, 0);
}

static bool expect(Reader *reader, const char *symbol) {
    return scan_symbol(&reader->line, symbol) ||
           scan_expected(&reader->line, arena_printf(reader->line.arena, "'%s'", symbol));
}

/* A node's name may start with a digit, and hold / or $. */
static const char *scan_name(Reader *reader) {
    Scanner *line = &reader->line;
    scan_peek(line);
    const size_t length = strcspn(line->at, " \t~&|^(){},=!':");
    if (!length) {
        scan_expected(line, "a name");
        return NULL;
    }
    line->at += length;
    return arena_lower(line->arena, arena_text(line->arena, line->at - length, length));
}

static int node_among(const Reader *reader, const char *name, int first, int end) {
    for (int k = first; name && k < end; k++)
        if (same_name(reader->behaviour->nodes[k], name))
            return k;
    return FAILED;
}

static int first_output(const Reader *reader) {
    return reader->behaviour->node_count - reader->behaviour->output_count;
}

static int scan_input(Reader *reader) {
    const char *name = scan_name(reader);
    const int node = node_among(reader, name, 0, first_output(reader));
    if (name && node == FAILED)
        scan_error(&reader->line, "'%s' is none of its inputs", name);
    return node;
}

/* '0, '1, 'X or 'Z. A net here is never 'R or 'F, which count as unknown. */
static int parse_level(Reader *reader) {
    const char *name = scan_name(reader);
    if (!name || !names_hold("0 1 x z r f", name)) {
        scan_expected(&reader->line, "a level such as '1");
        return FAILED;
    }
    return add_level(reader, g_ascii_isdigit(*name) ? *name - '0'
                             : *name == 'z'         ? GYR_FLOATING
                                                    : GYR_UNKNOWN);
}

/* One end of a transition: L, H, Z, or $ for any. */
static int add_end(const Reader *reader, const char *word, char letter) {
    return letter == '$' ? add_level(reader, GYR_HIGH)
                         : add(reader, word, OF_LEVEL, letter == 'z' ? GYR_FLOATING : letter == 'h', 0);
}

static bool is_transition(const char *name) {
    return g_str_has_prefix(name, "trn_") && strlen(name) == strlen("trn_lh") &&
           strspn(name + strlen("trn_"), "lhz$") == 2;
}

static int parse_change(Reader *reader, const char *name) {
    double within = 0;
    const int node = expect(reader, "(") ? scan_input(reader) : FAILED;
    if (node == FAILED || !expect(reader, ",") ||
        !scope_scan_number(reader->behaviour->scope, &reader->line, &within) || !expect(reader, ")"))
        return FAILED;
    const char *word = same_name(name, "changed")      ? "changed"
                       : same_name(name, "changed_lh") ? "rose"
                                                       : "fell";
    return add(reader, word, OF_NODE, node, fmax(within, 0));
}

/* FAILED, with no error, if nothing has been assigned to the name. */
static int step_assigned_to(const Reader *reader, const char *name) {
    return GPOINTER_TO_INT(g_hash_table_lookup(reader->names, name)) - 1;
}

static int parse_named(Reader *reader) {
    const char *name = scan_name(reader);
    if (!name)
        return FAILED;
    if (names_hold("changed changed_lh changed_hl", name))
        return parse_change(reader, name);
    if (is_transition(name)) {
        const char *ends = name + strlen("trn_");
        const int from = add_end(reader, "from", ends[0]);
        return add(reader, "and", OF_TWO_STEPS, from, add_end(reader, "to", ends[1]));
    }
    const int node = node_among(reader, name, 0, first_output(reader));
    if (node != FAILED)
        return add(reader, "pin", OF_NODE, node, 0);
    const int step = step_assigned_to(reader, name);
    if (step == FAILED)
        scan_error(&reader->line, "'%s' is none of its inputs, and is not assigned before it is read", name);
    return step;
}

static int parse_infix(Reader *reader, size_t level);

static bool go_deeper(Reader *reader) {
    return ++reader->depth <= DEEPEST ||
           scan_error(&reader->line, "it nests deeper than the limit of %d", DEEPEST);
}

static int parse_operand(Reader *reader) {
    Scanner *line = &reader->line;
    if (!go_deeper(reader))
        return FAILED;
    int step = FAILED;
    if (scan_symbol(line, "~")) {
        step = add(reader, "not", OF_STEP, parse_operand(reader), 0);
    } else if (scan_symbol(line, "(")) {
        step = parse_infix(reader, 0);
        step = step != FAILED && expect(reader, ")") ? step : FAILED;
    } else {
        step = scan_symbol(line, "'") ? parse_level(reader) : parse_named(reader);
    }
    reader->depth--;
    return step;
}

static int parse_infix(Reader *reader, size_t level) {
    /* The loosest comes first. */
    static const char *const operators[][2] = {
        {"|", "or"}, {"^", "xor"}, {"&", "and"}, {"!=", "same"}, {"==", "same"}};
    if (level == G_N_ELEMENTS(operators))
        return parse_operand(reader);
    int left = parse_infix(reader, level + 1);
    while (left != FAILED && scan_symbol(&reader->line, operators[level][0])) {
        left = add(reader, operators[level][1], OF_TWO_STEPS, left, parse_infix(reader, level + 1));
        left = *operators[level][0] == '!' ? add(reader, "not", OF_STEP, left, 0) : left;
    }
    return left;
}

/* name = {expression} */
static bool read_assignment(Reader *reader) {
    const char *name = scan_name(reader);
    const int step = name && expect(reader, "=") && expect(reader, "{") ? parse_infix(reader, 0) : FAILED;
    if (step == FAILED)
        return false;
    g_hash_table_insert(reader->names, (char *)name, GINT_TO_POINTER(step + 1));
    return expect(reader, "}");
}

/* ---- Writing a part ---- */

/* `place` is 1 for each step that the output needs, and comes to hold their places in its own list. */
static bool write_part(const Reader *reader, int output, int *place) {
    const Step *steps = ITEM(reader->steps, Step, 0);
    for (guint k = reader->steps->len; k-- > 0;) {
        if (place[k] && steps[k].operands >= OF_STEP)
            place[steps[k].a] = 1;
        if (place[k] && steps[k].operands == OF_TWO_STEPS)
            place[(int)steps[k].b] = 1;
    }
    const Behaviour *behaviour = reader->behaviour;
    g_autoptr(GString) words = g_string_new(""), operands = g_string_new("");
    g_autofree int *pin_of = g_new0(int, behaviour->node_count); /* 1 + its input */
    int pins = 0, count = 0;
    g_string_append_printf(behaviour->parts, "\nXo%d p_%d", output, output);
    for (guint k = 0; k < reader->steps->len; k++) {
        const Step step = steps[k];
        if (!place[k])
            continue;
        place[k] = count++;
        if (step.operands == OF_NODE && !pin_of[step.a]) {
            pin_of[step.a] = ++pins;
            g_string_append_printf(behaviour->parts, " p_%d", step.a);
        }
        const int a = step.operands == OF_NODE    ? pin_of[step.a] - 1
                      : step.operands == OF_LEVEL ? step.a
                                                  : place[step.a];
        g_string_append_printf(words, " %s", step.word);
        g_string_append_printf(
            operands, " %d %s", a,
            number_text(reader->line.arena, step.operands == OF_TWO_STEPS ? place[(int)step.b] : step.b));
    }
    g_string_append_printf(behaviour->parts, " logic_program %s steps=\"%s\" operands=%s", behaviour->delays,
                           words->str, operands->str);
    return pins <= MOST_INPUTS ||
           scan_error(&reader->line, "its output '%s' depends on more than the limit of %d inputs",
                      behaviour->nodes[output], MOST_INPUTS);
}

/* The output takes the level of `step`. It also needs the steps from `first_rule` up to `end_of_rules`. */
static bool write_output(Reader *reader, int output, int step, guint first_rule, guint end_of_rules) {
    const int drive = add(reader, "drive", OF_STEP, step, 0);
    g_autofree int *place = g_new0(int, reader->steps->len);
    place[drive] = 1;
    for (guint k = first_rule; k < end_of_rules; k++)
        place[k] = 1;
    return write_part(reader, output, place);
}

static Reader reader_of(const Behaviour *behaviour) {
    Arena *arena = behaviour->body.arena;
    return (Reader){behaviour, behaviour->body, arena_array(arena, sizeof(Step)), arena_name_table(arena)};
}

/* The name before a colon, or null. */
static const char *scan_section(Reader *reader) {
    Scanner ahead = reader->line;
    const char *name = scan_identifier(&ahead);
    if (!name || !scan_symbol(&ahead, ":"))
        return NULL;
    reader->line = ahead;
    return name;
}

bool u_behaviour_write_logic(const Behaviour *behaviour) {
    Reader reader = reader_of(behaviour);
    const char *section = scan_section(&reader);
    if (!section || !same_name(section, "logic"))
        return scan_error(&reader.line, "a LOGICEXP needs LOGIC: and then its assignments");
    while (scan_peek(&reader.line))
        if (!read_assignment(&reader))
            return false;
    for (int k = first_output(&reader); k < behaviour->node_count; k++) {
        const char *name = arena_lower(reader.line.arena, behaviour->nodes[k]);
        const int step = step_assigned_to(&reader, name);
        if (step == FAILED)
            return scan_error(&reader.line, "nothing is assigned to its output '%s'", behaviour->nodes[k]);
        if (!write_output(&reader, k, step, 0, 0))
            return false;
    }
    return true;
}

/* ---- Delays ---- */

static bool sees_delays(const Reader *reader) {
    Scanner ahead = reader->line;
    const char *name = scan_identifier(&ahead);
    return name && names_hold("delay case", name) && scan_symbol(&ahead, "(");
}

static bool read_delay(Reader *reader, int condition) {
    double given[3] = {0};
    for (int k = 0; k < 3; k++)
        if (!scope_scan_number(reader->behaviour->scope, &reader->line, &given[k]) ||
            !expect(reader, k < 2 ? "," : ")"))
            return false;
    add(reader, "delay", OF_STEP, condition, u_behaviour_delay(given, reader->behaviour->corner));
    return true;
}

/* DELAY(least, typical, longest), or CASE(condition, delays, …, delays), which apply under `condition`. */
static bool read_delays(Reader *reader, int condition) {
    Scanner *line = &reader->line;
    if (!sees_delays(reader))
        return scan_expected(line, "DELAY(…) or CASE(…)");
    const bool is_case = same_name(scan_identifier(line), "case");
    scan_symbol(line, "(");
    if (!is_case)
        return read_delay(reader, condition);
    if (!go_deeper(reader))
        return false;
    do {
        int both = condition;
        if (!sees_delays(reader)) {
            both = add(reader, "and", OF_TWO_STEPS, condition, parse_infix(reader, 0));
            if (both == FAILED || !expect(reader, ","))
                return false;
        }
        if (!read_delays(reader, both))
            return false;
    } while (scan_symbol(line, ","));
    reader->depth--;
    return expect(reader, ")");
}

/* outputs… = {delays}. `enable` is the step that enables them, or FAILED if they always drive. */
static bool read_paths(Reader *reader, int enable, bool *is_written) {
    const Behaviour *behaviour = reader->behaviour;
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(int));
    do {
        const char *name = scan_name(reader);
        const int output = node_among(reader, name, first_output(reader), behaviour->node_count);
        if (output == FAILED || is_written[output])
            return name && scan_error(&reader->line, "'%s' is none of its outputs, or has two rules", name);
        is_written[output] = true;
        g_array_append_val(outputs, output);
        scan_skip(&reader->line, ",");
    } while (!scan_symbol(&reader->line, "="));
    const guint first_rule = reader->steps->len;
    add(reader, "enable", OF_STEP, enable, 0);
    if (!expect(reader, "{") || !read_delays(reader, add_level(reader, GYR_HIGH)) || !expect(reader, "}"))
        return false;
    const guint end = reader->steps->len;
    EACH_ITEM (const int, output, outputs)
        if (!write_output(reader, *output, add(reader, "pin", OF_NODE, *output - first_output(reader), 0),
                          first_rule, end))
            return false;
    return true;
}

/* ENABLE HI node, or LO */
static int parse_enable(Reader *reader) {
    Scanner *line = &reader->line;
    const char *level = scan_keyword(line, "enable") ? scan_identifier(line) : NULL;
    if (!level || !names_hold("hi lo", level)) {
        scan_error(line, "TRISTATE: needs ENABLE HI or ENABLE LO, and then a node");
        return FAILED;
    }
    scan_symbol(line, "=");
    const int pin = add(reader, "pin", OF_NODE, scan_input(reader), 0);
    return same_name(level, "lo") ? add(reader, "not", OF_STEP, pin, 0) : pin;
}

bool u_behaviour_write_paths(const Behaviour *behaviour) {
    Reader reader = reader_of(behaviour);
    g_autofree bool *is_written = g_new0(bool, behaviour->node_count);
    const char *section = "";
    int enable = FAILED;
    while (scan_peek(&reader.line) && report_ok(reader.line.report)) {
        const char *next = scan_section(&reader);
        if (next) {
            section = next;
            enable = same_name(section, "tristate") ? parse_enable(&reader) : FAILED;
        } else if (same_name(section, "boolean")) {
            read_assignment(&reader);
        } else if (names_hold("pindly tristate", section)) {
            read_paths(&reader, enable, is_written);
        } else {
            return scan_error(&reader.line, "a PINDLY has the sections BOOLEAN:, PINDLY: and TRISTATE:");
        }
    }
    /* An output with no rule has no delay. */
    for (int k = first_output(&reader); k < behaviour->node_count && report_ok(reader.line.report); k++)
        if (!is_written[k])
            write_output(&reader, k, add(&reader, "pin", OF_NODE, k - first_output(&reader), 0), 0, 0);
    return report_ok(reader.line.report);
}
