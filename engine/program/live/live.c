#include "program/live/live.h"

#include "program/common/envelope.h"
#include "program/common/page.h"
#include "program/live/pace.h"
#include "program/live/steering.h"
#include "program/scene/scene.h"

#include <stdio.h>
#include <string.h>

enum { SLICES = 600, MOST_EVENTS = 100, MOST_LINES = 200, MOST_INTRODUCTION = 6 };

struct Live {
    gyr_sim *sim;
    gyr_snapshot *start;
    Steering *steering;
    Watched plotted;
    Envelope *envelopes;
    Scene scene;
    GString *page, *error;
    json_t *events, *lines; /* `lines` has the events that are text, which would crowd out the others */
    json_int_t event_count, restarts;
    json_t *failures; /* the events of the parts that have failed since the last PowerCycle */
    json_t *pose;     /* the last that could be read */
    bool has_begun;   /* a page has asked for the state */
    bool is_paused, has_ended;
    double slice; /* s */
    Pace pace;
};

static void on_message(void *user, uint32_t severity, const char *text) {
    fprintf(stderr, "%s\n", text);
    if (severity == GYR_ERROR)
        g_string_assign(((Live *)user)->error, text);
}

static void on_event(void *user, const gyr_event *event) {
    Live *live = user;
    const bool is_text = event->flags & GYR_EVENT_TEXT;
    json_t *list = is_text ? live->lines : live->events;
    json_array_append_new(list, json_event(event));
    live->event_count++;
    if (strcmp(event->kind, "fail") == 0 && json_array_size(live->failures) < MOST_EVENTS)
        json_array_append_new(live->failures, json_event(event));
    if (json_array_size(list) > (is_text ? MOST_LINES : MOST_EVENTS))
        json_array_remove(list, 0);
}

static void on_stretch(void *user, int32_t signal, double from, double to, const gyr_trace *trace) {
    Live *live = user;
    if (watched_holds(live->plotted, signal))
        envelope_add(&live->envelopes[signal - live->plotted.first], from, to, trace);
}

/* The names of the parts that can be typed to. */
static json_t *terminals(const Live *live) {
    json_t *names = json_array();
    const gyr_instance *part = NULL;
    for (size_t k = 0; (part = gyr_sim_instance(live->sim, k)); k++)
        if (part->device->receive_text)
            json_array_append_new(names, json_text(part->name));
    return names;
}

/* The comment lines under the netlist's title, but for those that show a command. */
static json_t *introduction(const char *path) {
    g_autofree char *text = NULL;
    g_autoptr(GString) words = g_string_new("");
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return json_string("");
    g_auto(GStrv) lines = g_strsplit(text, "\n", MOST_INTRODUCTION + 2);
    for (guint k = 1; k < g_strv_length(lines) && k <= MOST_INTRODUCTION && *lines[k] == '*'; k++) {
        const char *comment = g_strstrip(lines[k] + strspn(lines[k], "*"));
        if (!g_str_has_prefix(comment, "gyrator "))
            g_string_append_printf(words, "%s ", comment);
    }
    return json_text(g_strchomp(words->str));
}

/* It takes `omitted`. */
static json_t *description(const Live *live, const char *path, json_t *omitted) {
    json_t *plots = json_array();
    for (int32_t k = 0; k < live->plotted.count; k++)
        json_array_append_new(
            plots, json_column(gyr_sim_watched(live->sim, (size_t)live->plotted.first + (size_t)k)));
    return json_pack("{so so sf si so so so so so}", "title", json_text(gyr_sim_title(live->sim)),
                     "introduction", introduction(path), "slice", live->slice, "slices", SLICES, "plots",
                     plots, "omitted", omitted, "controls", steering_controls_json(live->steering), "scene",
                     scene_json(&live->scene), "terminals", terminals(live));
}

static void prepare(Live *live, const char *path) {
    const gyr_analysis *transient = survey_transient(live->sim);
    json_t *omitted = json_array();
    live->slice = fmin(fmax(transient ? transient->stop : 10, 1), 30) / SLICES;
    live->pace = (Pace){.speed = 1, .stride = 1e-3 * (transient ? fmin(transient->stop, 1) : 1)};
    live->plotted = watch_plotted(live->sim, omitted);
    live->envelopes = g_new(Envelope, (size_t)live->plotted.count);
    for (int32_t k = 0; k < live->plotted.count; k++)
        live->envelopes[k] = envelope_new(0, live->slice, SLICES + 1);
    live->scene = scene_new(live->sim);
    live->start = gyr_sim_snapshot(live->sim);
    live->page = page_assemble("live.html", description(live, path, omitted));
}

Live *live_new(const gyr_catalogue *catalogue, gyr_sim_options options) {
    Live *live = g_new(Live, 1);
    *live = (Live){.error = g_string_new(""),
                   .events = json_array(),
                   .lines = json_array(),
                   .failures = json_array(),
                   .pose = json_array()};
    const gyr_listener listener = {sizeof listener, live, on_message, on_event, .stretch = on_stretch};
    GArray *controls = g_array_new(FALSE, FALSE, sizeof(Control));
    options.listener = &listener;
    live->sim = live_controls_open(catalogue, options, controls);
    live->steering = steering_new(live->sim, controls);
    if (live->sim)
        prepare(live, options.path);
    if (live->start && live->page)
        return live;
    live_free(live);
    return NULL;
}

void live_free(Live *live) {
    for (int32_t k = 0; k < live->plotted.count; k++)
        g_free(live->envelopes[k].bounds);
    g_free(live->envelopes);
    scene_clear(&live->scene);
    gyr_snapshot_free(live->start);
    steering_free(live->steering);
    gyr_sim_close(live->sim);
    json_decref(live->failures);
    json_decref(live->pose);
    g_string_free(live->error, TRUE);
    if (live->page)
        g_string_free(live->page, TRUE);
    json_decref(live->events);
    json_decref(live->lines);
    g_free(live);
}

int live_advance(Live *live) {
    if (!live->has_begun || live->is_paused || live->has_ended)
        return 100;
    const double step = pace_next_step(&live->pace, gyr_sim_time(live->sim));
    if (step == 0)
        return 3;
    live->has_ended = !steering_advance(live->steering, step);
    pace_step_taken(&live->pace, step);
    return 0;
}

static const char *text_in(const Request *request, const char *key) {
    return request->value_of(request->connection, key);
}

static double number_in(const Request *request, const char *key) {
    const char *text = text_in(request, key);
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

/* A run that has failed can no longer be read. */
static bool is_readable(const Live *live) {
    return !live->has_ended || live->error->len == 0;
}

static void read_pose(Live *live) {
    if (!is_readable(live))
        return;
    json_array_clear(live->pose);
    for (int32_t k = 0; k < live->scene.watched.count; k++)
        json_array_append_new(live->pose,
                              json_finite(gyr_sim_read(live->sim, live->scene.watched.first + k)));
}

/* For a run that stands still: each plotted signal's value, and the bounds of its unfinished slice. */
static json_t *standstill_json(Live *live, size_t slice) {
    if (!live->is_paused && !live->has_ended)
        return NULL;
    json_t *signals = json_array();
    for (int32_t k = 0; k < live->plotted.count; k++) {
        const double value = is_readable(live) ? gyr_sim_read(live->sim, live->plotted.first + k) : NAN;
        json_array_append_new(signals, json_pack("{so so}", "last", json_finite(value), "bounds",
                                                 envelope_json(&live->envelopes[k], slice, slice + 1)));
    }
    return signals;
}

/* The page says which slices it has, and gets the finished ones after them. */
static json_t *state_json(Live *live, const Request *request) {
    size_t end = (size_t)(gyr_sim_time(live->sim) / live->slice), oldest = end > SLICES ? end - SLICES : 0;
    double asked = number_in(request, "restarts") == (double)live->restarts ? number_in(request, "from") : 0;
    size_t first = asked > (double)oldest ? (size_t)fmin(asked, (double)end) : oldest;
    json_t *bounds = json_array();
    for (int32_t k = 0; k < live->plotted.count; k++)
        json_array_append_new(bounds, envelope_json(&live->envelopes[k], first, end));
    read_pose(live);
    const bool has_news = number_in(request, "events") != (double)live->event_count;
    return json_pack("{sf sb sb sf sf sI sI sI so sO sI sO* sO* sO* so so so*}", "time",
                     gyr_sim_time(live->sim), "paused", live->is_paused, "ended", live->has_ended, "speed",
                     live->pace.speed, "pace", live->pace.achieved, "restarts", live->restarts, "first",
                     (json_int_t)first, "end", (json_int_t)end, "bounds", bounds, "pose", live->pose,
                     "event_count", live->event_count, "events", has_news ? live->events : NULL, "lines",
                     has_news ? live->lines : NULL, "failures", has_news ? live->failures : NULL, "error",
                     json_text(live->error->str), "controls", steering_state_json(live->steering),
                     "standstill", standstill_json(live, end));
}

static void power_cycle(Live *live) {
    json_array_clear(live->failures);
    live->event_count++;
    gyr_sim_power_cycle(live->sim, NULL);
}

static void restart(Live *live) {
    gyr_sim_restore(live->sim, live->start);
    steering_restart(live->steering);
    for (int32_t k = 0; k < live->plotted.count; k++)
        live->envelopes[k].count = 0;
    json_array_clear(live->events);
    json_array_clear(live->lines);
    json_array_clear(live->failures);
    live->event_count++;
    live->restarts++;
    live->has_ended = false;
}

static bool change_pace(Live *live, const char *action, double value) {
    if (strcmp(action, "restart") == 0)
        restart(live);
    else if (strcmp(action, "pause") == 0)
        live->is_paused = value != 0;
    else if (strcmp(action, "speed") == 0 && value >= 1e-6 && value <= 1e4)
        live->pace.speed = value;
    else
        return false;
    pace_restart(&live->pace, gyr_sim_time(live->sim));
    return true;
}

/* An error stays on the page until the user does something else, and that of an ended run until it restarts.
 */
static bool act(Live *live, const Request *request) {
    const char *action = request->path + 1, *key = text_in(request, "key"), *part = text_in(request, "part"),
               *text = text_in(request, "text");
    const double control = number_in(request, "control"), value = number_in(request, "value");
    if (key && (strcmp(action, "hold") == 0 || strcmp(action, "release") == 0)) {
        (strcmp(action, "hold") == 0 ? steering_hold : steering_release)(live->steering, key);
        return true;
    }
    if (!live->has_ended || strcmp(action, "restart") == 0)
        g_string_truncate(live->error, 0);
    if (strcmp(action, "set") == 0 && control >= 0 && control < G_MAXINT)
        return steering_slide(live->steering, (size_t)control, value);
    if (strcmp(action, "press") == 0 && key)
        steering_press(live->steering, key);
    else if (strcmp(action, "send") == 0 && part && text)
        gyr_sim_send(live->sim, part, text);
    else if (strcmp(action, "reset") == 0)
        gyr_sim_reset(live->sim, NULL);
    else if (strcmp(action, "powercycle") == 0)
        power_cycle(live);
    else
        return change_pace(live, action, value);
    return true;
}

const char *live_answer(void *object, const Request *request, GString *body) {
    Live *live = object;
    if (request->is_post)
        return *request->path == '/' && act(live, request) ? "text/plain" : NULL;
    if (strcmp(request->path, "/") == 0) {
        g_string_append_len(body, live->page->str, (gssize)live->page->len);
        return "text/html; charset=utf-8";
    }
    if (strcmp(request->path, "/state") != 0)
        return NULL;
    if (!live->has_begun)
        pace_restart(&live->pace, 0);
    live->has_begun = true;
    json_t *state = state_json(live, request);
    g_autofree char *text = json_dumps(state, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(state);
    g_string_append(body, text);
    return "application/json";
}
