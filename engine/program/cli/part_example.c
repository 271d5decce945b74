#include "program/cli/part_example.h"

#include "program/cli/types.h"

#include <string.h>

/* The parameters that a SPICE line gives by their place after the nodes. */
static const struct {
    const char *letters, *names;
} PLACED[] = {
    {"R", "r"},      {"C", "c"},  {"L", "l"}, {"EG", "gain"}, {"FH", "source gain"}, {"K", "first second k"},
    {"W", "source"}, {"VI", "dc"}};

static int first_word(const char *list) {
    return (int)strcspn(list, " |");
}

/* Its own example gives the values. A part without one gets a gap for each value that it requires. */
static GString *values_of(const gyr_device *type) {
    const gyr_param *params = type->params.rows;
    GString *values = g_string_new("");
    if (type->example && *type->example)
        g_string_append_printf(values, " %s", type->example);
    for (uint32_t k = 0; k < type->params.count && !type->example; k++)
        if (params[k].flags & GYR_REQUIRED)
            g_string_append_printf(values, " %.*s=...", first_word(params[k].name), params[k].name);
    return values;
}

static void append_pins(GString *line, const gyr_device *type) {
    const gyr_pin *pins = type->pins.rows;
    for (uint32_t k = 0; k < placed_pins(type) && !(pins[k].flags & GYR_PIN_OPTIONAL); k++)
        g_string_append_printf(line, " %s", pins[k].name);
}

/* Moves NAME=VALUE out of `values`, and onto the line without its name. */
static void place_value(GString *line, GString *values, const char *name) {
    g_autofree char *key = g_strdup_printf(" %s=", name);
    const char *found = strstr(values->str, key);
    if (!found)
        return;
    const size_t length = strcspn(found + strlen(key), " ");
    g_string_append_printf(line, " %.*s", (int)length, found + strlen(key));
    g_string_erase(values, found - values->str, (gssize)(strlen(key) + length));
}

static void place_values(GString *line, GString *values, const gyr_spice *spice) {
    for (size_t k = 0; k < G_N_ELEMENTS(PLACED); k++) {
        g_auto(GStrv) names =
            g_strsplit(strstr(PLACED[k].letters, spice->letter) ? PLACED[k].names : "", " ", 0);
        for (char **name = names; *name; name++)
            place_value(line, values, *name);
    }
}

/* By its first name, which is `length` characters of `name`. Null if there is none. */
static const gyr_param *param_named(const gyr_device *type, const char *name, int length) {
    const gyr_param *params = type->params.rows;
    for (uint32_t k = 0; k < type->params.count; k++)
        if (first_word(params[k].name) == length &&
            g_ascii_strncasecmp(params[k].name, name, (gsize)length) == 0)
            return &params[k];
    return NULL;
}

/* A part that is chosen by a key needs one on its card. Without an example it gets the first, at its default.
 */
static void add_key(GString *values, const gyr_device *type) {
    const char *key = type->spice->keys;
    const gyr_param *param = key && !type->example ? param_named(type, key, first_word(key)) : NULL;
    if (param)
        g_string_append_printf(values, " %.*s=%g", first_word(key), key, param->fallback);
}

static bool is_for_the_card(const gyr_device *type, const char *assignment) {
    const gyr_param *param = param_named(type, assignment, (int)strcspn(assignment, "="));
    return !param || (param->flags & GYR_IN_MODEL);
}

static void append_model(GString *line, const gyr_device *type, const char *values) {
    const gyr_spice *spice = type->spice;
    g_autoptr(GString) card = g_string_new("");
    g_auto(GStrv) assignments = g_strsplit(values, " ", 0);
    if (spice->levels && !g_str_equal(spice->levels, "1"))
        g_string_append_printf(card, " level=%.*s", first_word(spice->levels), spice->levels);
    g_string_append(line, " mine");
    for (char **assignment = assignments; *assignment; assignment++)
        if (**assignment)
            g_string_append_printf(is_for_the_card(type, *assignment) ? card : line, " %s", *assignment);
    g_string_append_printf(line, "\n.model mine %.*s", first_word(spice->models), spice->models);
    if (card->len)
        g_string_append_printf(line, "(%s)", card->str + 1);
}

char *part_example(const gyr_device *type) {
    const gyr_spice *spice = type->spice;
    g_autoptr(GString) values = values_of(type);
    GString *line = g_string_new(spice ? spice->letter : "X");
    g_string_append_c(line, '1');
    append_pins(line, type);
    if (spice) {
        add_key(values, type);
        place_values(line, values, spice);
    } else {
        g_string_append_printf(line, " %s", type->name);
    }
    if (spice && spice->needs_model && spice->models)
        append_model(line, type, values->str);
    else
        g_string_append(line, values->str);
    return g_string_free(g_string_append_c(line, '\n'), FALSE);
}
