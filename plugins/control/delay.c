/* A transport delay: out(t) = in(t − time). */
#include "transport.h"

#include <gyrator/block.h>
#include <gyrator/response.h>

#include <string.h>

enum { OUT };
enum { IN, TIME, START, STEPS };

static const gyr_pin pins[] = {{"out", GYR_ELECTRICAL, 0}};
static const gyr_param params[] = {
    [IN] = {"in", "", "the signal", .flags = GYR_REQUIRED | GYR_LIVE},
    [TIME] = {"time", "s", "by which the output lags", GYR_ABOVE_ZERO, .flags = GYR_REQUIRED | GYR_FIXED},
    [START] = {"out0", "V", "the output until the signal arrives"},
    [STEPS] = {"steps", "", "has no effect", .fallback = 50000, .low = 16, .high = 1e7, .flags = GYR_FIXED,
               .type = GYR_INTEGER},
};

/* Ripple on a large offset arrives whole, and so does the tail of a fast decay. */
static const Fidelity FIDELITY = {.noise = 1e-9, .memory = 5};

typedef struct {
    gyr_unknown in, current;
    Transport transport;
} Handles;

static History history_of(const gyr_part *part) {
    return transport_history(&((const Handles *)part->work)->transport, part->state);
}

static void setup(gyr_part *part) {
    Handles *handles = part->work;
    handles->current = gyr_add_branch(part, part->pin[OUT], GYR_GROUND);
    handles->in = gyr_live_unknown(part, IN);
    transport_set_up(part, &handles->transport, 1, part->param[TIME], FIDELITY);
}

static void stamp_initial(gyr_part *part) {
    const Handles *handles = part->work;
    if (!(part->world->stop_time > 0)) {
        gyr_stamp_live(part, handles->current, IN, handles->in, 1);
        return;
    }
    transport_stamp(part, &handles->transport, handles->current, GYR_GROUND);
    if (handles->transport.leading)
        gyr_stamp_live(part, handles->transport.leading, IN, handles->in, -1);
}

static void calculate_current(gyr_part *part) {
    const Handles *handles = part->work;
    const gyr_trace in = handles->in ? gyr_trace_of(part, handles->in) : (gyr_trace){part->param[IN], 0, 0};
    transport_record(part, &handles->transport, part->state, &in, 1);
}

static void wave(const gyr_part *part, int32_t nth, double time, gyr_piece *piece) {
    (void)nth;
    piece->value = part->param[START];
    transport_play(part, &((const Handles *)part->work)->transport, part->state, time, piece);
}

static void guards(const gyr_part *part, double *value) {
    const Handles *handles = part->work;
    transport_guards(part, &handles->transport, part->state, gyr_live_value(part, IN, handles->in), value);
}

static size_t save(const gyr_part *part, void *bytes, size_t capacity) {
    const size_t size = history_save(history_of(part), NULL);
    return size <= capacity ? history_save(history_of(part), bytes) : size;
}

static void load(gyr_part *part, const void *bytes, size_t size) {
    if (history_load(history_of(part), bytes, size) > size)
        gyr_refuse(part, "what is on its way cannot be read back from the snapshot");
}

static void destroy(gyr_part *part) {
    Store *store = ((const Handles *)part->work)->transport.store;
    if (store)
        history_free(store);
}

static double latency(const gyr_part *part) {
    return part->param[TIME];
}

static void respond(const gyr_part *part, double frequency, gyr_response_terms *terms) {
    const double lag = 2 * GYR_PI * frequency * latency(part);
    terms->filter(terms, ((const Handles *)part->work)->in, cos(lag), -sin(lag));
}

static const void *extension(const char *id) {
    static const gyr_response response = {respond, latency};
    return strcmp(id, GYR_RESPONSE) == 0 ? &response : NULL;
}

const gyr_device delay = {
    .size = sizeof(gyr_device),
    .flags = GYR_ACTIVE,
    .name = "delay",
    .help = "Transport delay of any signal",
    .example = "in={sin(100*time)} time=5m",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .work_size = sizeof(Handles),
    .state_size = sizeof(Wave),
    .setup = setup,
    .stamp_initial = stamp_initial,
    .calculate_current = calculate_current,
    .on_event = transport_on_event,
    .wave = wave,
    .guards = guards,
    .declare = gyr_declare_discrete,
    .save = save,
    .load = load,
    .destroy = destroy,
    .extension = extension,
};
