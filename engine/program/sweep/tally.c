#include "program/sweep/tally.h"

#include "program/common/page.h"
#include "program/sweep/sweep_folder.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_POINTS = 1000, MOST_CANDIDATES = 2000 };

typedef struct {
    uint64_t run;
    const double *varied, *measured;
    double margin;
    bool passed, is_judged;
    const char *reason;
} Row;

static size_t candidates(const Tally *tally) {
    return MIN(tally->varied, MOST_CANDIDATES);
}

static void note_judged(const Tally *tally, const Row *row, Worst *worst) {
    for (size_t k = 0; k < tally->measured && row->is_judged && worst->judged_count < MOST_WORST_VALUES;
         k++) {
        const Spread *spread = &tally->spreads[k];
        const double value = row->measured[k];
        if (!(isfinite(spread->low) || isfinite(spread->high)) ||
            (!row->passed && value > spread->low && value < spread->high))
            continue;
        worst->judged[worst->judged_count].nth = k;
        worst->judged[worst->judged_count++].value = value;
    }
}

/* A run that could not be judged is worse than any that missed a limit. */
static void note_if_worst(Tally *tally, const Row *row) {
    Worst entry = {row->run, row->passed || !isnan(row->margin) ? row->margin : -INFINITY};
    int place = tally->worst_count;
    while (place > 0 && entry.margin < tally->worst[place - 1].margin)
        place--;
    if (place == WORST || isnan(entry.margin))
        return;
    const char *reason = row->reason + (*row->reason == '"');
    g_snprintf(entry.reason, sizeof entry.reason, "%.*s", (int)strlen(reason) - (*row->reason == '"'),
               reason);
    memcpy(entry.values, row->varied, sizeof(double) * MIN(tally->varied, MOST_WORST_VALUES));
    note_judged(tally, row, &entry);
    tally->worst_count = MIN(tally->worst_count + 1, WORST);
    memmove(&tally->worst[place + 1], &tally->worst[place],
            sizeof(Worst) * (size_t)(tally->worst_count - 1 - place));
    tally->worst[place] = entry;
}

static void count_value(Spread *spread, double value, uint64_t run) {
    if (!spread->least_in || value < spread->least) {
        spread->least = value;
        spread->least_in = run;
    }
    if (!spread->most_in || value > spread->most) {
        spread->most = value;
        spread->most_in = run;
    }
    moments_add(&spread->moments, value, value);
}

/* The plan holds the limits of one run. Where they give another verdict than a row has, that run had others.
 */
static bool contradicts_limits(const Tally *tally, const Row *row) {
    bool is_inside = true, is_outside = false;
    for (size_t k = 0; k < tally->measured; k++) {
        const Spread *spread = &tally->spreads[k];
        const double value = row->measured[k], rounding = 1e-8 * fabs(value);
        is_inside &= value > spread->low + rounding && value < spread->high - rounding;
        is_outside |= value < spread->low - rounding || value > spread->high + rounding;
    }
    return row->is_judged && (row->passed ? is_outside : is_inside);
}

static void count_row(Tally *tally, const Row *row) {
    tally->runs++;
    tally->passed += row->passed;
    tally->failed += row->is_judged && !row->passed;
    tally->limits_move |= contradicts_limits(tally, row);
    note_if_worst(tally, row);
    sample_add(&tally->sample, row->run, row->varied, row->measured);
    for (size_t k = 0; k < candidates(tally); k++)
        levels_add(&tally->levels[k], row->varied[k]);
    for (size_t k = 0; k < tally->measured; k++)
        if (!isnan(row->measured[k]))
            count_value(&tally->spreads[k], row->measured[k], row->run);
}

static void find_causes(const Tally *tally, Spread *spread) {
    Effect effects[MOST_CURVES];
    const size_t count =
        sample_find_effects(&tally->sample, (size_t)(spread - tally->spreads), !tally->is_random, effects);
    spread->cause_count = (int)MIN(count, CAUSES);
    memcpy(spread->causes, effects, sizeof *effects * (size_t)spread->cause_count);
    for (int nth = spread->cause_count - 1; nth > 0; nth--) {
        const int levels = tally->levels[spread->causes[nth].varied].count;
        if (levels <= MOST_LEVELS && 2 * (uint64_t)levels <= tally->runs)
            spread->family = (int)spread->causes[nth].varied;
    }
}

static void plot_row(Tally *tally, const Row *row) {
    bool is_shown = run_is_among(row->run, tally->runs, MOST_POINTS);
    for (size_t k = 0; k < tally->measured; k++) {
        Spread *spread = &tally->spreads[k];
        double value = row->measured[k], span = spread->most - spread->least;
        if (!isnan(value))
            spread->bins[!row->passed]
                        [span > 0 ? MIN((int)(BINS * (value - spread->least) / span), BINS - 1) : 0]++;
        if (is_shown && spread->cause_count)
            json_array_append_new(spread->points,
                                  json_pack("[oo bi]", json_finite(row->varied[spread->causes[0].varied]),
                                            json_finite(value), row->passed,
                                            spread->family < 0 ? 0
                                                               : levels_find(&tally->levels[spread->family],
                                                                             row->varied[spread->family])));
    }
}

static double next_cell(const char **at) {
    char *end = NULL;
    *at += strcspn(*at, ",");
    *at += **at == ',';
    double value = g_ascii_strtod(*at, &end);
    return end == *at || !isfinite(value) ? NAN : value;
}

static void read_rows(FILE *file, Tally *tally, void (*visit)(Tally *, const Row *)) {
    g_autofree double *values = g_new0(double, tally->varied + tally->measured + 1);
    char *line = NULL;
    size_t room = 0;
    rewind(file);
    for (bool is_header = true; getline(&line, &room, file) > 0; is_header = false) {
        const char *at = g_strchomp(line);
        Row row = {g_ascii_strtoull(at, NULL, 10), values, values + tally->varied};
        for (size_t k = 0; k < tally->varied + tally->measured; k++)
            values[k] = next_cell(&at);
        next_cell(&at);
        row.passed = g_str_has_prefix(at, "pass,");
        row.is_judged = row.passed || g_str_has_prefix(at, "fail,");
        row.margin = next_cell(&at);
        next_cell(&at);
        row.reason = at;
        if (!is_header)
            visit(tally, &row);
    }
    free(line);
}

static const char *name_at(const json_t *names, size_t index) {
    const char *name = json_string_value(json_array_get(names, index));
    return name ? name : "";
}

static double limit_or(const json_t *limits, size_t side, double none) {
    return json_is_number(json_array_get(limits, side)) ? json_number_value(json_array_get(limits, side))
                                                        : none;
}

/* The plan of an older folder says nothing of limits or of draws. */
Tally tally_read(FILE *results, const json_t *plan) {
    const json_t *names = json_object_get(plan, "measured"), *limits = json_object_get(plan, "limits");
    Tally tally = {plan, json_array_size(json_object_get(plan, "varied")), json_array_size(names),
                   .is_random = !json_is_false(json_object_get(plan, "random")),
                   .is_judged = !limits || json_object_size(limits) > 0};
    tally.sample = sample_new(candidates(&tally), tally.measured, plan_runs(plan));
    tally.levels = g_new0(Levels, candidates(&tally));
    tally.spreads = g_new0(Spread, tally.measured);
    for (size_t k = 0; k < tally.measured; k++) {
        const json_t *own = json_object_get(limits, name_at(names, k));
        tally.spreads[k] = (Spread){name_at(names, k), .low = limit_or(own, 0, -INFINITY),
                                    .high = limit_or(own, 1, INFINITY), .family = -1, .points = json_array()};
    }
    read_rows(results, &tally, count_row);
    for (size_t k = 0; k < tally.measured; k++)
        find_causes(&tally, &tally.spreads[k]);
    read_rows(results, &tally, plot_row);
    return tally;
}

void tally_clear(Tally *tally) {
    for (size_t k = 0; k < tally->measured; k++)
        json_decref(tally->spreads[k].points);
    sample_clear(&tally->sample);
    g_free(tally->spreads);
    g_free(tally->levels);
}

const char *tally_varied_name(const Tally *tally, size_t index) {
    return name_at(json_object_get(tally->plan, "varied"), index);
}

static const char *unit_in(const Tally *tally, const char *list, const char *name) {
    const char *unit = json_string_value(json_object_get(json_object_get(tally->plan, list), name));
    return unit ? unit : "";
}

const char *tally_varied_unit(const Tally *tally, size_t index) {
    return unit_in(tally, "varied_units", tally_varied_name(tally, index));
}

const char *tally_measured_unit(const Tally *tally, size_t index) {
    return unit_in(tally, "units", tally->spreads[index].name);
}

char *tally_values_of(const Tally *tally, const Worst *worst) {
    GString *text = g_string_new("");
    for (size_t k = 0; k < MIN(tally->varied, MOST_WORST_VALUES); k++)
        g_string_append_printf(text, "%s%s = %.5g%s%s", k ? ", " : "", tally_varied_name(tally, k),
                               worst->values[k], *tally_varied_unit(tally, k) ? " " : "",
                               tally_varied_unit(tally, k));
    if (tally->varied > MOST_WORST_VALUES)
        g_string_append(text, ", and more in results.csv");
    return g_string_free(text, FALSE);
}

char *tally_command_for(const Tally *tally, const Worst *worst) {
    const char *arguments = json_string_value(json_object_get(tally->plan, "arguments"));
    return g_strdup_printf("gyrator run %s --seed %lld --run %" PRIu64 " -o run-%" PRIu64 ".html",
                           arguments ? arguments : "FILE",
                           json_integer_value(json_object_get(tally->plan, "seed")), worst->run, worst->run);
}
