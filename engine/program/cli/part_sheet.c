#include "program/cli/part_sheet.h"

#include "program/cli/part_example.h"
#include "program/cli/types.h"

#include <math.h>
#include <string.h>

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static void print_heading(Sheet sheet, const char *title, const char *columns) {
    if (!sheet.is_markdown) {
        fprintf(sheet.file, "\n%ss\n", title);
        return;
    }
    fprintf(sheet.file, "\n| %s | %s |\n|---|---|", title, columns);
    for (const char *bar = strchr(columns, '|'); bar; bar = strchr(bar + 1, '|'))
        fputs("---|", sheet.file);
    fputc('\n', sheet.file);
}

/* A null cell is left out. */
static void print_row(Sheet sheet, const char *name, const char *unit, const char *fallback,
                      const char *help) {
    const char *const cells[] = {name, unit, fallback, help};
    const int widths[] = {16, 10, 9, 0};
    fputs(sheet.is_markdown ? "|" : " ", sheet.file);
    for (size_t k = 0; k < G_N_ELEMENTS(cells); k++) {
        g_autoptr(GString) cell = g_string_new(cells[k]);
        g_string_replace(cell, "|", k ? " or " : ", ", 0);
        if (sheet.is_markdown)
            g_string_replace(cell, "*", "\\*", 0);
        if (cells[k])
            fprintf(sheet.file, sheet.is_markdown ? " %*s |" : " %-*s", sheet.is_markdown ? 0 : widths[k],
                    cell->str);
    }
    fputc('\n', sheet.file);
}

static void print_pins(Sheet sheet, const gyr_device *type) {
    static const char *const domains[] = {"",
                                          [GYR_ELECTRICAL] = "electrical",
                                          [GYR_ROTARY] = "rotary",
                                          [GYR_LINEAR] = "linear",
                                          [GYR_THERMAL] = "thermal",
                                          [GYR_BODY] = "body",
                                          [GYR_MOTION] = "rotary or linear",
                                          [GYR_LOGIC] = "logic"};
    const gyr_pin *pins = type->pins.rows;
    if (type->pins.count)
        print_heading(sheet, "Pin", "Domain");
    for (const gyr_pin *pin = pins; pin && pin < pins + type->pins.count; pin++) {
        g_autofree char *kind =
            g_strconcat(domains[pin->domain], pin->domain && (pin->flags & GYR_PIN_OPTIONAL) ? ", " : "",
                        pin->flags & GYR_PIN_OPTIONAL ? "optional" : "",
                        pin->flags & GYR_PIN_NAMED ? ", written name=NODE" : "", NULL);
        print_row(sheet, pin->name, NULL, NULL, kind);
    }
}

/* Where the help says what a parameter is "unless it is given", the part works that out, and the number in
 * its table is not used. */
static char *default_of(const gyr_param *param) {
    if (param->flags & GYR_REQUIRED)
        return g_strdup("required");
    if (g_regex_match_simple(";[^;]*unless (it is )?given", or_empty(param->help), G_REGEX_RAW, 0))
        return g_strdup("derived");
    return param->type > GYR_FLAG || !isfinite(param->fallback) ? g_strdup("none")
                                                                : g_strdup_printf("%g", param->fallback);
}

static void print_params(Sheet sheet, const gyr_device *type) {
    const gyr_param *params = type->params.rows;
    if (type->params.count)
        print_heading(sheet, "Parameter", is_subcircuit(type) ? "Default" : "Unit | Default | Meaning");
    for (const gyr_param *param = params; param && param < params + type->params.count; param++) {
        /* A model's row without help is one that the part's own help describes, such as a binning term. */
        if (!param->help && (param->flags & GYR_IN_MODEL))
            continue;
        g_autofree char *name = g_strconcat(param->name, param->flags & GYR_LIVE ? "*" : "", NULL);
        g_autofree char *fallback = default_of(param);
        print_row(sheet, name, is_subcircuit(type) ? NULL : or_empty(param->unit),
                  is_subcircuit(type) ? NULL : fallback, or_empty(param->help));
    }
}

static void print_probes_and_events(Sheet sheet, const gyr_device *type) {
    const gyr_probe *probes = type->probes.rows;
    const gyr_event_kind *events = type->events.rows;
    bool can_fail = false;
    for (uint32_t k = 0; k < type->events.count; k++)
        can_fail |= strcmp(events[k].name, "fail") == 0;
    if (type->probes.count || can_fail)
        print_heading(sheet, "Probe", "Unit | Meaning");
    for (uint32_t k = 0; k < type->probes.count; k++)
        print_row(sheet, probes[k].name, or_empty(probes[k].unit), NULL, or_empty(probes[k].help));
    if (can_fail)
        print_row(sheet, "failed", "", NULL, "1 once it has failed");
    if (type->events.count)
        print_heading(sheet, "Event", "Meaning");
    for (uint32_t k = 0; k < type->events.count; k++)
        print_row(sheet, events[k].name, NULL, NULL, or_empty(events[k].help));
}

static void print_example(Sheet sheet, const gyr_device *type) {
    g_autofree char *example = part_example(type);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(example), "\n", 0);
    fputs(sheet.is_markdown ? "\n```spice\n" : "\nExample\n", sheet.file);
    for (char **line = lines; *line; line++)
        fprintf(sheet.file, sheet.is_markdown ? "%s\n" : "  %s\n", *line);
    fputs(sheet.is_markdown ? "```\n" : "", sheet.file);
}

void sheet_print(Sheet sheet, const gyr_device *type) {
    fprintf(sheet.file, sheet.is_markdown ? "\n## %s\n\n%s%s.\n" : "%s: %s%s\n", type->name,
            or_empty(type->help), is_subcircuit(type) ? " (a library subcircuit)" : "");
    if (type->spice)
        fprintf(sheet.file, "SPICE letter %s%s%s.\n", type->spice->letter,
                type->spice->models ? ", with a .model of kind " : "", or_empty(type->spice->models));
    print_example(sheet, type);
    print_pins(sheet, type);
    print_params(sheet, type);
    print_probes_and_events(sheet, type);
}
