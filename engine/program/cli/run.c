/* gyrator run */
#include "program/cli/command.h"
#include "program/cli/event_log.h"
#include "program/cli/output_format.h"
#include "program/cli/progress.h"

#include <inttypes.h>
#include <math.h>

static char **output_paths, *sound;
static gboolean as_json, with_stats, verifies;
static gint64 seed = 1, chosen_run;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &output_paths,
     "Write waveforms or results, by extension; may be repeated", "FILE"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print results and events as JSON", NULL},
    {"stats", 0, 0, G_OPTION_ARG_NONE, &with_stats,
     "Report steps, rejections, factorizations and the time of each half", NULL},
    {"verify", 0, 0, G_OPTION_ARG_NONE, &verifies,
     "Run again much tighter, and show how far each measurement moves", NULL},
    {"sound", 0, 0, G_OPTION_ARG_FILENAME, &sound, "The signal that a .wav file holds", "EXPR"},
    {"run", 0, 0, G_OPTION_ARG_INT64, &chosen_run, "Make only this run of the netlist's sweep", "N"},
    {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Of that sweep's random values; 1 unless given", "S"},
    G_OPTION_ENTRY_NULL};

typedef struct {
    Progress progress;
    GPtrArray *writers;
    EventLog *events;
    GString *error;
} Console;

static void on_message(void *user, uint32_t severity, const char *text) {
    progress_clear(&((Console *)user)->progress);
    stderr_listener.message(NULL, severity, text);
    if (severity == GYR_ERROR)
        g_string_assign(((Console *)user)->error, text);
}

static void on_event(void *user, const gyr_event *event) {
    Console *console = user;
    if (!event_log_add(console->events, event))
        return;
    progress_clear(&console->progress);
    fprintf(stderr, "at %.9g s: %s%s%s%s%s\n", event->time, event->part, *event->part ? " " : "", event->kind,
            *event->detail ? ": " : "", event->detail);
}

static void on_columns(void *user, const char *analysis, const gyr_column *const *columns, size_t count) {
    const Console *console = user;
    for (guint k = 0; k < console->writers->len; k++) {
        Writer *writer = console->writers->pdata[k];
        if (writer->format->columns)
            writer->format->columns(writer, analysis, columns, count);
    }
}

static bool on_row(void *user, const double *values, size_t count) {
    const Console *console = user;
    bool ok = !interrupted();
    for (guint k = 0; k < console->writers->len; k++)
        ok &= writer_row(console->writers->pdata[k], values, count);
    return ok;
}

static void on_stretch(void *user, int32_t signal, double from, double to, const gyr_trace *trace) {
    const Console *console = user;
    for (guint k = 0; k < console->writers->len; k++) {
        Writer *writer = console->writers->pdata[k];
        if (writer->format->stretch)
            writer->format->stretch(writer, signal, from, to, trace);
    }
}

static bool on_band(void *user, int32_t signal, double from, double to, double period, const gyr_trace *low,
                    const gyr_trace *high) {
    const Console *console = user;
    for (guint k = 0; k < console->writers->len; k++) {
        const Writer *writer = console->writers->pdata[k];
        if (writer->format->stretch && !(period <= writer->resolution))
            return false;
    }
    on_stretch(user, signal, from, to, low);
    on_stretch(user, signal, from, to, high);
    return true;
}

static bool on_progress(void *user, double fraction) {
    progress_update(&((Console *)user)->progress, fraction);
    return !interrupted();
}

static void print_stats(const gyr_stats *stats) {
    fprintf(stderr,
            "circuit:   %.3f ms, %" PRIu64 " steps, %" PRIu64 " rejected, %" PRIu64 " switchings, %" PRIu64
            " Newton passes, %" PRIu64 " factorizations\n",
            1e3 * stats->circuit_seconds, stats->circuit_steps, stats->circuit_rejections, stats->switchings,
            stats->newton_passes, stats->factorizations);
    fprintf(stderr, "mechanics: %.3f ms, %" PRIu64 " steps, %" PRIu64 " rejected\n",
            1e3 * stats->mechanics_seconds, stats->mechanics_steps, stats->mechanics_rejections);
    fprintf(stderr,
            "bus:       %" PRIu64 " exchanges, %" PRIu64 " on the physics thread, %" PRIu64 " undone\n",
            stats->exchanges, stats->threaded_exchanges, stats->rollbacks);
    fprintf(stderr, "periods:   %" PRIu64 " simulated, %" PRIu64 " skipped\n", stats->periods_simulated,
            stats->periods_skipped);
    if (stats->logic_events)
        fprintf(stderr, "logic:     %" PRIu64 " events\n", stats->logic_events);
}

static void print_results(const Console *console, const Summary *summary) {
    event_log_print_repeats(console->events);
    if (with_stats && summary->status != GYR_BAD_INPUT)
        print_stats(gyr_sim_stats(summary->sim));
    if (summary->status == GYR_OK && !gyr_sim_measurement(summary->sim, 0) && !console->writers->len)
        fputs("gyrator: note: the netlist ran, but measures nothing; add a .meas line, or write its "
              "waveforms with "
              "-o FILE.csv\n",
              stderr);
    for (size_t k = 0; !as_json && gyr_sim_varied(summary->sim, k); k++)
        printf("%s = %.9g\n", gyr_sim_varied(summary->sim, k)->name,
               gyr_sim_varied(summary->sim, k)->value + 0.0);
    if (!as_json)
        print_measured(summary->sim, summary->status);
}

static void verify(Console *console, gyr_sim *sim, Summary *summary) {
    const gyr_verification *outcome = NULL;
    fflush(stdout);
    gyr_status status = gyr_sim_verify(sim);
    summary->status = MAX(summary->status, status);
    summary->error = console->error->str;
    progress_clear(&console->progress);
    for (size_t k = 0; (outcome = gyr_sim_verification(sim, k)); k++)
        if (isfinite(outcome->value + outcome->tight_value))
            fprintf(stderr, "verify: %s moved by %.2g %%, to %.9g\n", outcome->name, 100 * outcome->moved,
                    outcome->tight_value + 0.0);
}

static void run_once(Console *console, gyr_sim *sim, Summary *summary) {
    summary->status = summary->status == GYR_OK ? gyr_sim_run(sim) : summary->status;
    summary->event_count = console->events->count;
    summary->error = console->error->str;
    progress_clear(&console->progress);
    print_results(console, summary);
    if (verifies && summary->status <= GYR_EXPECTATION_FAILED)
        verify(console, sim, summary);
}

static void run_step(Console *console, gyr_sim *sim, Summary *summary) {
    Writer *const *writers = (Writer *const *)console->writers->pdata;
    for (guint k = 0; k < console->writers->len; k++)
        if (writers[k]->format->begin_step)
            writers[k]->format->begin_step(writers[k], summary);
    run_once(console, sim, summary);
    for (guint k = 0; k < console->writers->len; k++)
        if (writers[k]->format->end_step)
            writers[k]->format->end_step(writers[k], summary);
}

static void run_steps(Console *console, gyr_sim *sim, Summary *summary) {
    gyr_status worst = GYR_OK;
    summary->runs = json_array();
    for (uint64_t run = 1; run <= gyr_sim_step_count(sim) && !interrupted(); run++) {
        if (!as_json)
            printf("%s# run %" PRIu64 "\n", run > 1 ? "\n" : "", run);
        event_log_clear(console->events);
        summary->status = gyr_sim_select(sim, (uint64_t)seed, run);
        run_step(console, sim, summary);
        if (as_json || console->writers->len)
            json_array_append_new(summary->runs, json_of_run(summary, SIZE_MAX));
        worst = MAX(worst, summary->status);
    }
    summary->status = worst;
}

static bool open_writers(Console *console, gyr_sim *sim, bool is_stepped) {
    for (char **path = output_paths; path && *path; path++) {
        if (is_stepped && format_of(*path)->stretch && !format_of(*path)->begin_step)
            return complain("'%s' shows one run, but the netlist has .step; choose one with --run N, or use "
                            "`gyrator sweep`",
                            *path);
        Writer *writer = writer_open(format_of(*path), *path, sim, sound);
        if (!writer)
            return false;
        g_ptr_array_add(console->writers, writer);
    }
    return true;
}

static gyr_status simulate(Console *console, gyr_sim *sim) {
    Summary summary = {sim, GYR_BAD_INPUT, console->events->kept, with_stats};
    bool is_stepped = gyr_sim_step_count(sim) && !chosen_run, written = true;
    if ((!chosen_run || gyr_sim_select(sim, (uint64_t)seed, (uint64_t)chosen_run) == GYR_OK) &&
        open_writers(console, sim, is_stepped)) {
        summary.status = GYR_OK;
        (is_stepped ? run_steps : run_once)(console, sim, &summary);
        if (as_json)
            json_write_summary(stdout, &summary);
    }
    for (guint k = 0; k < console->writers->len; k++)
        written &= writer_close(console->writers->pdata[k], &summary);
    if (written && console->writers->len && summary.status == GYR_CANNOT_GO_ON)
        fputs("gyrator: note: what was written holds up to there\n", stderr);
    json_decref(summary.runs);
    return written ? summary.status : GYR_CANNOT_GO_ON;
}

/* Rows cost time, and a report needs only those of a .dc or an .ac. */
static bool has_sweeps(const gyr_catalogue *catalogue, const Arguments *arguments) {
    gyr_sim *sim = open_netlist(catalogue, arguments, arguments->operands[0], NULL, false);
    bool any = false;
    for (size_t k = 0; sim && gyr_sim_analysis(sim, k); k++)
        any |= g_strv_contains((const char *[]){"ac", "dc", NULL}, gyr_sim_analysis(sim, k)->name);
    gyr_sim_close(sim);
    return any;
}

static int run(const gyr_catalogue *catalogue, const Arguments *arguments) {
    bool waveforms = false;
    if (chosen_run < 0 && !complain("--run counts from 1"))
        return GYR_BAD_INPUT;
    for (char **path = output_paths; path && *path; path++) {
        const Format *format = format_of(*path);
        if (!format)
            return GYR_BAD_INPUT;
        waveforms |= format->row && (!format->stretch || has_sweeps(catalogue, arguments));
    }
    g_autoptr(GPtrArray) writers = g_ptr_array_new();
    g_auto(EventLog) events = event_log_new();
    g_autoptr(GString) error = g_string_new("");
    Console console = {progress_begin(), writers, &events, error};
    gyr_listener listener = {sizeof listener,           &console,    on_message, on_event, on_columns,
                             waveforms ? on_row : NULL, on_progress, on_stretch, on_band};
    gyr_sim *sim = open_netlist(catalogue, arguments, arguments->operands[0], &listener, chosen_run > 0);
    gyr_status status = sim ? simulate(&console, sim) : GYR_BAD_INPUT;
    gyr_sim_close(sim);
    return status;
}

const Command run_command = {"run",   "FILE", "Simulate a netlist and print its measurements",
                             1,       1,      true,
                             options, run,    .loads_on_demand = true};
