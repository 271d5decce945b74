#include "program/sweep/sweep_page.h"

#include "program/common/complaint.h"
#include "program/common/page.h"

static json_t *interval_json(Interval interval) {
    return json_numbers((const double[]){interval.low, interval.high}, 2);
}

static json_t *causes_json(const Tally *tally, const Spread *spread) {
    json_t *causes = json_array();
    for (const Effect *cause = spread->causes; cause < spread->causes + spread->cause_count; cause++)
        json_array_append_new(
            causes,
            json_pack("{ss ss so sb sb so so* so*}", "name", tally_varied_name(tally, cause->varied), "unit",
                      tally_varied_unit(tally, cause->varied), "share", json_finite(cause->share), "peak",
                      (cause->turns & TURN_PEAK) != 0, "trough", (cause->turns & TURN_TROUGH) != 0,
                      "correlation", json_finite(cause->correlation), "share_interval",
                      tally->is_random ? interval_json(cause->share_interval) : NULL, "correlation_interval",
                      tally->is_random ? interval_json(cause->correlation_interval) : NULL));
    return causes;
}

static json_t *family_json(const Tally *tally, const Spread *spread) {
    if (spread->family < 0)
        return NULL;
    const Levels *levels = &tally->levels[spread->family];
    return json_pack("{ss ss so}", "name", tally_varied_name(tally, (size_t)spread->family), "unit",
                     tally_varied_unit(tally, (size_t)spread->family), "levels",
                     json_numbers(levels->values, (size_t)levels->count));
}

static json_t *spread_json(const Tally *tally, const Spread *s) {
    return json_pack("{ss ss sf so so sf sf sI sI so so so so so* sO}", "name", s->name, "unit",
                     tally_measured_unit(tally, (size_t)(s - tally->spreads)), "count", s->moments.count,
                     "mean", json_finite(s->moments.mean[0]), "deviation",
                     json_finite(moments_deviation(&s->moments)), "least", s->least, "most", s->most,
                     "least_in", (json_int_t)s->least_in, "most_in", (json_int_t)s->most_in, "limits",
                     tally->limits_move ? json_array() : interval_json((Interval){s->low, s->high}),
                     "passing", json_numbers(s->bins[0], BINS), "failing", json_numbers(s->bins[1], BINS),
                     "causes", causes_json(tally, s), "family", family_json(tally, s), "points", s->points);
}

static json_t *worst_json(const Tally *tally, const Worst *worst) {
    g_autofree char *command = tally_command_for(tally, worst);
    json_t *values = json_array(), *judged = json_array();
    for (size_t k = 0; k < MIN(tally->varied, MOST_WORST_VALUES); k++)
        json_array_append_new(values,
                              json_pack("{ss ss so}", "name", tally_varied_name(tally, k), "unit",
                                        tally_varied_unit(tally, k), "value", json_finite(worst->values[k])));
    for (int k = 0; k < worst->judged_count && !tally->limits_move; k++)
        json_array_append_new(judged, json_pack("{sI so}", "spread", (json_int_t)worst->judged[k].nth,
                                                "value", json_finite(worst->judged[k].value)));
    return json_pack("{sI so so so sb so so}", "run", (json_int_t)worst->run, "margin",
                     json_finite(worst->margin), "reason", json_text(worst->reason), "values", values,
                     "has_more", tally->varied > MOST_WORST_VALUES, "judged", judged, "command",
                     json_text(command));
}

bool sweep_page_write(const Tally *tally, const char *folder) {
    json_t *spreads = json_array(), *worst = json_array();
    for (size_t k = 0; k < tally->measured; k++)
        json_array_append_new(spreads, spread_json(tally, &tally->spreads[k]));
    for (int k = 0; k < tally->worst_count; k++)
        json_array_append_new(worst, worst_json(tally, &tally->worst[k]));
    const Interval yield = share_interval((double)tally->passed, (double)tally->runs);
    g_autoptr(GString) page = page_assemble(
        "sweep.html",
        json_pack("{sO? sO? sI sI sI sb so* so so}", "title", json_object_get(tally->plan, "title"), "seed",
                  json_object_get(tally->plan, "seed"), "runs", (json_int_t)tally->runs, "passed",
                  (json_int_t)tally->passed, "failed", (json_int_t)tally->failed, "judged", tally->is_judged,
                  "interval", tally->is_random ? interval_json(yield) : NULL, "spreads", spreads, "worst",
                  worst));
    g_autofree char *path = g_build_filename(folder, "report.html", NULL);
    g_autoptr(GError) error = NULL;
    return !page || g_file_set_contents(path, page->str, (gssize)page->len, &error) ||
           complain("%s", error->message);
}
