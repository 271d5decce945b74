/* A sample-and-hold with a logic clock, which is the z⁻¹ of a sampled filter. The output changes only after
 * its delay, so a chain of them on one clock shifts by one place. */
#include <gyrator/logic.h>

enum { OUT, CLOCK };
enum { X, DELAY };

static const gyr_pin pins[] = {{"out", GYR_ELECTRICAL, 0}, {"clock", GYR_LOGIC, 0}};
static const gyr_param params[] = {
    [X] = {"x", "V", "what it samples", .flags = GYR_REQUIRED | GYR_LIVE},
    [DELAY] = {"delay", "s", "from the clock to the output; shorter than a period", 1e-9, GYR_ABOVE_ZERO},
};

typedef struct {
    gyr_unknown current;
    gyr_input source;
} Handles;

typedef struct {
    double taken; /* V */
    int32_t clock;
} Sample;

static void setup(gyr_part *part) {
    *(Handles *)part->work = (Handles){gyr_add_branch(part, part->pin[OUT], GYR_GROUND), gyr_add_input(part)};
}

static void stamp_initial(gyr_part *part) {
    const Handles *handles = part->work;
    gyr_stamp_input(part, handles->current, GYR_GROUND, handles->source, 1);
}

static void show(gyr_part *part) {
    gyr_set_input(part, ((const Handles *)part->work)->source, ((const Sample *)part->state)->taken, 0);
}

static void reset(gyr_part *part) {
    *(Sample *)part->state = (Sample){0, GYR_UNKNOWN};
    show(part);
}

static void on_logic(gyr_part *part) {
    Sample *sample = part->state;
    if (!gyr_edge(part, CLOCK, GYR_HIGH, &sample->clock))
        return;
    sample->taken = gyr_sample(part, X);
    gyr_schedule(part, part->now->time + part->param[DELAY]);
}

static void on_event(gyr_part *part, uint32_t reason, int32_t index) {
    (void)reason;
    (void)index;
    show(part);
}

static void declare(gyr_part *part) {
    GYR_DECLARE(part, GYR_CONTINUOUS, ((Sample *)part->state)->taken);
}

const gyr_device clocked_sample = {
    .size = sizeof(gyr_device),
    .flags = GYR_ACTIVE | GYR_MODULATOR | GYR_BRANCH_IS_CURRENT,
    .name = "clocked_sample",
    .help = "Voltage that takes the value of an expression as a logic clock rises; it starts at 0",
    .example = "x={sin(100*time)}",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .work_size = sizeof(Handles),
    .state_size = sizeof(Sample),
    .declare = declare,
    .setup = setup,
    .stamp_initial = stamp_initial,
    .reset = reset,
    .on_event = on_event,
    .on_logic = on_logic,
};
