#include "netlist/file_sources.h"

#include "netlist/analog_recipe.h"
#include "netlist/cards.h"
#include "netlist/library.h"
#include "netlist/number.h"
#include "netlist/source_file.h"

#include <gyrator/logic.h>
#include <string.h>

/* Turns a word into a value, or into NaN if it is none. */
typedef double ReadWord(const char *word);

typedef struct {
    const char *file_param;
    ReadWord *read_value;
    const char *value_is; /* for an error */
} Format;

static double read_number(const char *word) {
    double size = 0;
    const size_t sign = *word == '+' || *word == '-', length = number_scan(word + sign, &size);
    return !length || word[sign + length] || !isfinite(size) ? NAN : *word == '-' ? -size : size;
}

static double read_level(const char *word) {
    const int32_t level = gyr_level_named(word);
    return level < 0 ? NAN : (double)level;
}

/* Appends the first `width` words of a line, and nothing for a comment. */
static bool read_row(const CodeCall *call, const Format *format, const char *line, Place place, guint width,
                     GArray *rows) {
    const char *const spaces = " \t,";
    line += strspn(line, spaces);
    if (strchr("*#;\r\n", *line))
        return true;
    for (guint k = 0; k < width; k++, line += strspn(line, spaces)) {
        g_autofree char *word = g_strndup(line, strcspn(line, " \t,\r\n"));
        const double value = k ? format->read_value(word) : read_number(word);
        if (isnan(value))
            return report_bad_input(call->line->report, place,
                                    "%s: expected a time and then %s for each of its %u outputs, at '%.20s'",
                                    call->line->subject, format->value_is, width - 1, word);
        g_array_append_val(rows, value);
        line += strlen(word);
    }
    return true;
}

static bool read_rows(const CodeCall *call, const Format *format, guint width, bool is_relative,
                      GArray *rows) {
    Netlist *netlist = call->scope->netlist;
    Place place = {
        library_locate(netlist, code_value(call, format->file_param)->text, call->model->body.place.file), 1};
    const char *text = source_file_read(netlist->arena, place.file, call->line->place, netlist->report);
    if (!text)
        return false;
    g_ptr_array_add(netlist->deck->files, (char *)place.file);
    for (const char *line = text; *line; line = next_line(line), place.line++) {
        const guint first = rows->len;
        if (!read_row(call, format, line, place, width, rows))
            return false;
        if (rows->len == first || first == 0)
            continue;
        double *time = ITEM(rows, double, first), before = *(time - width);
        *time += is_relative ? before : 0;
        if (*time < before)
            return report_bad_input(netlist->report, place, "%s: this time is earlier than the one before it",
                                    call->line->subject);
    }
    return rows->len || scan_error(call->line, "'%s' holds no row of a time and values", place.file);
}

static void write_point(GString *text, double time, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(g_string_append_c(text, ' '), g_ascii_dtostr(digits, sizeof digits, time));
    g_string_append(g_string_append_c(text, ' '), g_ascii_dtostr(digits, sizeof digits, value));
}

static double item_or(const CodeCall *call, const char *name, guint k, double otherwise) {
    const GArray *array = code_value(call, name)->array;
    return k < array->len ? g_array_index(array, double, k) : otherwise;
}

bool file_source_build_analog(const CodeCall *call) {
    static const Format format = {"file", read_number, "a number"};
    const guint outputs = code_connection(call, "out")->ports->len, width = 1 + outputs;
    const double start = code_number(call, "timeoffset"), stretch = code_number(call, "timescale");
    const bool is_stepped = code_number(call, "amplstep") != 0;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(double));
    if (!(stretch > 0))
        return scan_error(&call->model->body, "timescale must be above 0");
    if (!read_rows(call, &format, width, code_number(call, "timerelative") != 0, rows))
        return false;
    g_autoptr(GString) definitions = g_string_new(""), parts = g_string_new("");
    for (guint k = 0; k < outputs; k++) {
        const double gain = item_or(call, "amplscale", k, 1), offset = item_or(call, "amploffset", k, 0);
        g_string_append_printf(definitions, " to_out_%u={v(y%u)}", k, k);
        g_string_append_printf(parts, "\nVy%u y%u 0 pwl", k, k);
        for (guint first = 0; first < rows->len; first += width) {
            const double *row = ITEM(rows, double, first), time = start + stretch * row[0];
            if (is_stepped && first > 0)
                write_point(parts, time, offset + gain * (row - width)[1 + k]);
            write_point(parts, time, offset + gain * row[1 + k]);
        }
    }
    return report_ok(call->line->report) && analog_recipe_follow(call, definitions->str, parts->str);
}

bool file_source_build_logic(const CodeCall *call) {
    static const Format format = {"input_file", read_level, "a level such as 1s"};
    const guint outputs = code_connection(call, "out")->ports->len, width = 1 + outputs;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(double));
    if (!read_rows(call, &format, width, false, rows))
        return false;
    g_autoptr(GString) parts = g_string_new("");
    for (guint k = 0; k < outputs; k++) {
        g_string_append_printf(parts, "\nXp%u out_%u pattern levels=", k, k);
        for (guint first = 0; first < rows->len; first += width) {
            const double *row = ITEM(rows, double, first);
            if (first == 0 || row[1 + k] != (row - width)[1 + k])
                write_point(parts, row[0], row[1 + k]);
        }
    }
    return analog_recipe_follow(call, "", parts->str);
}
