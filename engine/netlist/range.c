#include "netlist/range.h"

#include "base/names.h"
#include "netlist/netlist.h"

static bool set_count(const Scanner *scanner, Range *range, double strides) {
    if (!(strides > -1e-9))
        return scan_error(scanner,
                          "its steps never lead from the start to the stop; check their size and sign");
    if (strides >= MOST_POINTS)
        return scan_error(scanner, "it passes the limit of %g points; take longer steps", MOST_POINTS);
    range->count = (size_t)(strides + 1e-6) + 1;
    return true;
}

static bool space_geometrically(const Scanner *scanner, const char *spacing, double each, double start,
                                double stop, Range *range) {
    if (!(start * stop > 0 && each > 0))
        return scan_error(scanner, "`%s` needs points to count, and a start and a stop on one side of zero",
                          spacing);
    double span = log(stop / start);
    *range = (Range){SPACING_GEOMETRIC, .first = start,
                     .stride = copysign(same_name(spacing, "dec") ? G_LN10 : G_LN2, span) / each};
    return set_count(scanner, range, span / range->stride);
}

static bool sees_a_value(Scanner *scanner) {
    return scan_peek(scanner) && !g_ascii_isalpha(scan_peek(scanner));
}

static bool read_list(Scope *scope, Scanner *scanner, Range *range) {
    GArray *values = arena_array(scanner->arena, sizeof(double));
    do {
        double value = 0;
        if (!scope_scan_number(scope, scanner, &value))
            return false;
        g_array_append_val(values, value);
        scan_skip(scanner, ",");
    } while (sees_a_value(scanner));
    *range = (Range){SPACING_LIST, values->len, .list = (const double *)(void *)values->data};
    return true;
}

static bool read_three(Scope *scope, Scanner *scanner, double *values) {
    for (int k = 0; k < 3; k++) {
        scan_skip(scanner, ",");
        if (!scope_scan_number(scope, scanner, &values[k]))
            return false;
    }
    return true;
}

bool range_read(Scope *scope, Scanner *scanner, const char *spacing, Range *range) {
    enum { START, STOP, STEP };
    double field[3] = {0};
    if (scan_keyword(scanner, "list"))
        return read_list(scope, scanner, range);
    if (!read_three(scope, scanner, field))
        return false;
    if (names_hold("dec oct", spacing))
        return space_geometrically(scanner, spacing, field[STEP], field[START], field[STOP], range);
    double span = field[STOP] - field[START];
    *range = (Range){SPACING_LINEAR, .first = field[START], .stride = copysign(field[STEP], span)};
    return set_count(scanner, range, span == 0 ? 0 : field[STEP] == 0 ? -1 : span / range->stride);
}

const char *range_scan_spacing(Scanner *scanner) {
    static const char *const words[] = {"lin", "dec", "oct"};
    for (size_t k = 0; k < G_N_ELEMENTS(words); k++)
        if (scan_keyword(scanner, words[k]))
            return words[k];
    return "";
}

bool range_read_frequencies(Scope *scope, Scanner *scanner, Range *range) {
    enum { POINTS, START, STOP };
    double field[3] = {0};
    if (scan_keyword(scanner, "list"))
        return read_list(scope, scanner, range);
    const char *spacing = range_scan_spacing(scanner);
    if (!*spacing)
        return scan_expected(scanner, "dec, oct or lin, then points start stop");
    if (!read_three(scope, scanner, field))
        return false;
    if (!same_name(spacing, "lin")) {
        if (!space_geometrically(scanner, spacing, field[POINTS], field[START], field[STOP], range))
            return false;
        /* ngspice spreads the points of `dec`, so that the last is at the stop. */
        if (scope->netlist->deck->dialect == DIALECT_NGSPICE && same_name(spacing, "dec") && range->count > 1)
            range->stride = log(field[STOP] / field[START]) / (double)(range->count - 1);
        return true;
    }
    double strides = field[STOP] == field[START] ? 0 : floor(field[POINTS]) - 1;
    *range = (Range){SPACING_LINEAR, .first = field[START],
                     .stride = (field[STOP] - field[START]) / fmax(strides, 1)};
    return set_count(scanner, range, strides);
}
