#include "program/common/page.h"

#include "program/common/assets.h"
#include "program/common/complaint.h"

json_t *json_finite(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_numbers(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t k = 0; k < count; k++)
        json_array_append_new(list, json_finite(values[k]));
    return list;
}

json_t *json_text(const char *bytes) {
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return json_string(valid);
}

json_t *json_event(const gyr_event *event) {
    return json_pack("{so so so so}", "time", json_finite(event->time), "part", json_text(event->part),
                     "kind", json_text(event->kind), "detail", json_text(event->detail));
}

json_t *json_column(const gyr_column *column) {
    return json_pack("{so so}", "name", json_text(column->name), "unit", json_text(column->unit));
}

json_t *json_measurement_units(const gyr_sim *sim) {
    json_t *units = json_object();
    for (size_t k = 0; gyr_sim_measurement(sim, k); k++)
        json_object_set_new(units, gyr_sim_measurement(sim, k)->name,
                            json_text(gyr_sim_measurement_unit(sim, k)));
    return units;
}

json_t *json_varied_units(gyr_sim *sim) {
    json_t *units = json_object();
    for (size_t k = 0; gyr_sim_varied(sim, k); k++)
        json_object_set_new(units, gyr_sim_varied(sim, k)->name, json_text(gyr_sim_varied_unit(sim, k)));
    return units;
}

json_t *json_limits(const gyr_sim *sim) {
    json_t *limits = json_object();
    const gyr_expectation *own = NULL, *other = NULL;
    for (size_t k = 0; (own = gyr_sim_expectation(sim, k)); k++) {
        double ends[] = {-INFINITY, INFINITY};
        for (size_t nth = 0; (other = gyr_sim_expectation(sim, nth)); nth++) {
            if (g_str_equal(other->name, own->name)) {
                ends[0] = fmax(ends[0], other->low);
                ends[1] = fmin(ends[1], other->high);
            }
        }
        json_object_set_new(limits, own->name, json_numbers(ends, 2));
    }
    return limits;
}

void json_append_printf(json_t *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(list, json_text(text));
}

bool page_is_available(void) {
    return asset_text("three.min.js") ||
           complain("this build has no pages; install libjs-three and libjs-dygraphs, and build it again");
}

static gboolean put_inline(const GMatchInfo *match, GString *page, gpointer unused) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *tag = g_str_has_suffix(name, ".css") ? "style" : "script";
    (void)unused;
    g_string_append_printf(page, "<%s>\n%s\n</%s>", tag, asset_text(name), tag);
    return FALSE;
}

GString *page_assemble(const char *name, json_t *data) {
    static const char mark[] = "<script id=\"data\" type=\"application/json\">";
    g_autofree char *dumped = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(data);
    if (!page_is_available())
        return NULL;
    g_autoptr(GRegex) reference = g_regex_new(
        "<(?:script src|link rel=\"stylesheet\" href)=\"([^\"]+)\">(?:</script>)?", G_REGEX_RAW, 0, NULL);
    g_autofree char *whole =
        g_regex_replace_eval(reference, asset_text(name), -1, 0, 0, put_inline, NULL, NULL);
    /* With no < in it, nothing from a netlist can end the element. */
    g_auto(GStrv) pieces = g_strsplit(dumped, "<", 0);
    g_autofree char *escaped = g_strjoinv("\\u003c", pieces);
    return g_string_insert(g_string_new(whole), strstr(whole, mark) - whole + (gssize)strlen(mark), escaped);
}
