/* speed_source and position_source move a node against its housing, with whatever torque that takes. */
#include <gyrator/plugin.h>

enum { A, HOUSING };
enum { GOAL, RAMP };
enum { TORQUE, POWER };

static const gyr_pin pins[] = {{"a", GYR_MOTION, 0}, {"housing", GYR_MOTION, GYR_PIN_OPTIONAL}};
static const gyr_param speed_params[] = {
    [GOAL] = {"speed", "rad/s|m/s", "speed of a", .flags = GYR_REQUIRED | GYR_LIVE},
    [RAMP] = {"ramp", "s", "time in which a speed set during the run is reached", GYR_AT_LEAST_ZERO},
};
static const gyr_param position_params[] = {
    [GOAL] = {"pos", "rad|m", "position of a", .flags = GYR_REQUIRED | GYR_LIVE},
    [RAMP] = {"ramp", "s", "time in which a position set during the run is reached", GYR_AT_LEAST_ZERO},
};
static const gyr_probe probes[] = {
    [TORQUE] = {"torque|force", "N*m|N", "what it puts on a", GYR_PROBE_MECHANICAL},
    [POWER] = {"power", "W", "the power that it puts in", GYR_PROBE_MECHANICAL},
};

/* A ramp is motion, so it lives in `work`, which a reset leaves alone. */
typedef struct {
    double goal, rate, end; /* until `end`, it is rate·(end − time) short of the parameter */
    bool has_started;
} Ramp;

static void setup(gyr_mech *mech) {
    gyr_set_friction(
        gyr_add_axis_between(mech, mech->pin[A], mech->pin[HOUSING], GYR_AXIS_HOLDS | GYR_AXIS_SOURCE),
        INFINITY);
}

static void position_setup(gyr_mech *mech) {
    setup(mech);
    gyr_use_rate(mech, GOAL);
}

static void ramp_from(gyr_mech *mech, double present) {
    Ramp *ramp = mech->work;
    const double *p = mech->param;
    double now = mech->now->time;
    if (p[GOAL] != ramp->goal && (ramp->has_started || now > 0)) {
        ramp->rate = p[RAMP] > 0 ? (p[GOAL] - present) / p[RAMP] : 0;
        ramp->end = now + p[RAMP];
    }
    ramp->goal = p[GOAL];
    ramp->has_started = !mech->given[GOAL]->live;
    if (ramp->rate != 0)
        gyr_mech_schedule(mech, ramp->end);
}

static double ramped(const gyr_mech *mech) {
    const Ramp *ramp = mech->work;
    return mech->param[GOAL] - ramp->rate * (ramp->end - mech->now->time);
}

static void speed_changed(gyr_mech *mech) {
    ramp_from(mech, mech->axis[0]->target);
}

static void position_changed(gyr_mech *mech) {
    ramp_from(mech, mech->axis[0]->min_pos);
}

static void speed_update(gyr_mech *mech) {
    mech->axis[0]->target = ramped(mech);
}

static void position_update(gyr_mech *mech) {
    gyr_axis *axis = mech->axis[0];
    axis->min_pos = axis->max_pos = ramped(mech);
    axis->target = gyr_param_rate(mech, GOAL) + ((const Ramp *)mech->work)->rate;
}

static void on_event(gyr_mech *mech, uint32_t reason, int32_t index) {
    (void)index;
    if (reason == GYR_ON_TIMER)
        ((Ramp *)mech->work)->rate = 0;
}

static double probe(const gyr_mech *mech, int32_t index) {
    return mech->axis[0]->reaction * (index == POWER ? mech->axis[0]->speed : 1);
}

static void declare(gyr_mech *mech) {
    GYR_DECLARE(mech, GYR_DISCRETE, *(Ramp *)mech->work);
}

const gyr_device speed_source = {
    .size = sizeof(gyr_device),
    .name = "speed_source",
    .help = "Holds a node at a speed",
    .example = "speed=100",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(speed_params),
    .probes = GYR_TABLE(probes),
    .mech_work_size = sizeof(Ramp),
    .physics_declare = declare,
    .physics_setup = setup,
    .physics_changed = speed_changed,
    .physics_update = speed_update,
    .physics_event = on_event,
    .physics_probe = probe,
};

const gyr_device position_source = {
    .size = sizeof(gyr_device),
    .name = "position_source",
    .help = "Holds a node at a position",
    .example = "pos={0.1*sin(100*time)}",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(position_params),
    .probes = GYR_TABLE(probes),
    .mech_work_size = sizeof(Ramp),
    .physics_declare = declare,
    .physics_setup = position_setup,
    .physics_changed = position_changed,
    .physics_update = position_update,
    .physics_event = on_event,
    .physics_probe = probe,
};
