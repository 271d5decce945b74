/* The size of the report is bounded, whatever the length of the run. */
#include "program/report/report.h"

#include "program/common/page.h"
#include "program/report/curves.h"
#include "program/report/energy.h"
#include "program/report/overlays.h"
#include "program/scene/film.h"

enum { MOST_SLICES = 12000, SLICES_IN_ALL = 150000, MOST_FRAMES = 1500, FRAME_VALUES = 150000 };
enum { MOST_EVENTS = 1000, MOST_STEPS_PLOTTED = 8, MOST_STEPS_LISTED = 200 };

/* What one run leaves. */
typedef struct {
    const gyr_analysis *transient;
    Watched plotted;
    Envelope *envelopes;
    Overlays overlays;
    Film film;
    int32_t stored_signal;
    double stored, reached;
    bool is_past; /* a further transient has begun */
    Curves *curves;
    json_t *omitted; /* sentences that say what the page leaves out */
    json_t *steps;   /* the earlier runs of a stepped netlist, which outlive all the above */
} Report;

static void forget_run(Report *report) {
    for (int32_t k = 0; k < report->plotted.count; k++)
        g_free(report->envelopes[k].bounds);
    g_free(report->envelopes);
    overlays_clear(&report->overlays);
    film_clear(&report->film);
    curves_free(report->curves);
    json_decref(report->omitted);
    *report = (Report){.steps = report->steps};
}

/* `share` is how many runs divide the page's room between them. */
static void watch_transient(Report *report, gyr_sim *sim, size_t share) {
    const gyr_analysis *transient = report->transient;
    report->plotted = watch_plotted(sim, report->omitted);
    const size_t curves = (size_t)report->plotted.count + 2 * overlays_wanted(sim),
                 slices = MIN(MOST_SLICES, SLICES_IN_ALL / MAX(share * curves, 1));
    overlays_begin(&report->overlays, sim, transient, slices);
    if (gyr_sim_match(sim, report->overlays.count))
        json_append_printf(report->omitted, "Only the first %zu .match lines are plotted.",
                           report->overlays.count);
    report->envelopes = g_new(Envelope, (size_t)report->plotted.count);
    for (int32_t k = 0; k < report->plotted.count; k++)
        report->envelopes[k] =
            envelope_new(transient->start, (transient->stop - transient->start) / (double)slices, slices + 1);
    report->stored_signal = -1;
    if (report->steps)
        return;
    report->film = film_new(sim, transient, MOST_FRAMES, FRAME_VALUES);
    report->stored_signal = gyr_sim_watch(sim, "energy(stored)");
}

static bool begin(Writer *writer) {
    Report *report = writer->state;
    const size_t share = report->steps ? MIN(gyr_sim_step_count(writer->sim), MOST_STEPS_PLOTTED) : 1;
    forget_run(report);
    if (json_array_size(report->steps) >= MOST_STEPS_PLOTTED)
        return true;
    report->omitted = json_array();
    report->curves = curves_new(writer->sim, share, report->omitted);
    report->transient = survey_transient(writer->sim);
    if (report->transient)
        watch_transient(report, writer->sim, share);
    writer->resolution =
        report->transient ? (report->transient->stop - report->transient->start) / MOST_SLICES : 0;
    return page_is_available();
}

/* A step whose values were refused has no run to watch. */
static void begin_step(Writer *writer, const Summary *summary) {
    Report *report = writer->state;
    report->steps = report->steps ? report->steps : json_array();
    if (summary->status == GYR_OK)
        begin(writer);
    else
        forget_run(report);
}

static void take_stretch(Writer *writer, int32_t signal, double from, double to, const gyr_trace *trace) {
    Report *report = writer->state;
    report->is_past |= to == 0 && report->reached > 0;
    if (report->is_past)
        return;
    report->reached = to;
    if (watched_holds(report->plotted, signal))
        envelope_add(&report->envelopes[signal - report->plotted.first], from, to, trace);
    else if (signal == report->stored_signal)
        report->stored = gyr_trace_at(*trace, 1);
    else if (!overlays_add(&report->overlays, signal, from, to, trace))
        film_add(&report->film, signal, from, to, trace);
}

static void take_columns(Writer *writer, const char *analysis, const gyr_column *const *columns,
                         size_t count) {
    const Report *report = writer->state;
    if (report->curves)
        curves_begin(report->curves, analysis, columns, count);
}

static void take_row(Writer *writer, const double *values, size_t count) {
    const Report *report = writer->state;
    (void)count;
    if (report->curves)
        curves_add(report->curves, values);
}

static json_t *transient_json(const Report *report, gyr_sim *sim) {
    json_t *plots = json_array(), *frames = json_array();
    const Envelope *first = report->overlays.count ? &report->overlays.each[0].simulated : report->envelopes;
    const size_t slices = first ? MIN(first->count, first->capacity - 1) : 0;
    overlays_append_plots(&report->overlays, sim, slices, plots);
    for (int32_t k = 0; k < report->plotted.count; k++) {
        json_t *plot = json_column(gyr_sim_watched(sim, (size_t)report->plotted.first + (size_t)k));
        json_object_set_new(plot, "bounds", envelope_json(&report->envelopes[k], 0, slices));
        json_array_append_new(plots, plot);
    }
    for (int32_t k = 0; k < report->film.scene.watched.count; k++)
        json_array_append_new(frames,
                              floats_json(report->film.signals[k].values, film_frames(&report->film)));
    return json_pack("{sf sf sf so so* sf so so*}", "start", report->transient->start, "stop",
                     report->reached, "slice", first ? first->width : 0.0, "plots", plots, "scene",
                     report->steps ? NULL : scene_json(&report->film.scene), "interval",
                     report->film.interval, "frames", frames, "energy",
                     report->steps ? NULL : energy_json(sim, report->stored));
}

static json_t *margins_json(const gyr_sim *sim) {
    static const char *const kinds[] = {
        [GYR_CROSSOVER] = "crossover", [GYR_PHASE_MARGIN] = "phase", [GYR_GAIN_MARGIN] = "gain"};
    json_t *margins = json_array();
    const gyr_margin *margin = NULL;
    for (size_t k = 0; (margin = gyr_sim_margin(sim, k)); k++)
        json_array_append_new(margins, json_pack("{so so ss}", "name", json_text(margin->name), "loop",
                                                 json_text(margin->loop), "kind", kinds[margin->kind]));
    return margins;
}

static json_t *run_json(const Report *report, gyr_sim *sim, const Summary *summary) {
    json_t *run = json_of_run(summary, report->steps ? 0 : MOST_EVENTS);
    json_object_update_new(run, json_pack("{so so so so so sI sO*}", "units", json_measurement_units(sim),
                                          "varied_units", json_varied_units(sim), "limits", json_limits(sim),
                                          "margins", margins_json(sim), "error", json_text(summary->error),
                                          "event_count", (json_int_t)summary->event_count, "omitted",
                                          report->omitted));
    if (report->curves)
        json_object_set_new(run, "sweeps", curves_json(report->curves));
    if (report->transient && report->reached > report->transient->start)
        json_object_set_new(run, "transient", transient_json(report, sim));
    if (report->is_past)
        json_append_printf(report->omitted, "Only the first .tran is plotted.");
    return run;
}

static void end_step(Writer *writer, const Summary *summary) {
    Report *report = writer->state;
    if (json_array_size(report->steps) < MOST_STEPS_LISTED)
        json_array_append_new(report->steps, run_json(report, writer->sim, summary));
}

static void finish(Writer *writer, const Summary *summary) {
    const Report *report = writer->state;
    json_t *data = report->steps ? json_pack("{so si sO sI}", "title", json_text(gyr_sim_title(writer->sim)),
                                             "status", summary->status, "steps", report->steps, "step_count",
                                             (json_int_t)gyr_sim_step_count(writer->sim))
                                 : run_json(report, writer->sim, summary);
    g_autoptr(GString) page = page_assemble("report.html", data);
    fwrite(page->str, 1, page->len, writer->file);
}

static void clear(void *state) {
    Report *report = state;
    forget_run(report);
    json_decref(report->steps);
}

const Format report_format = {".html",
                              sizeof(Report),
                              take_columns,
                              take_row,
                              finish,
                              clear,
                              .begin = begin,
                              .stretch = take_stretch,
                              .begin_step = begin_step,
                              .end_step = end_step};
