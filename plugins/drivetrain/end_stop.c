/* Keeps pos(a) − pos(b) between min and max: rigidly, with a bounce, or through a spring and a damper. */
#include "coupling.h"

#include <gyrator/drawing.h>

enum { A, B, HEAT };
enum { MIN, MAX, RESTITUTION, STIFFNESS, DAMPING };

static const gyr_pin pins[] = {{"a", GYR_MOTION, 0}, {"b", GYR_MOTION, GYR_PIN_OPTIONAL}, HEAT_PIN};
static const gyr_param params[] = {
    [MIN] = {"min", "rad|m", "least pos(a) - pos(b)", .fallback = -INFINITY},
    [MAX] = {"max", "rad|m", "greatest pos(a) - pos(b)", .fallback = INFINITY},
    [RESTITUTION] = {"restitution", "", "speed after a rigid hit, over the speed before", GYR_ZERO_TO_ONE},
    [STIFFNESS] = {"k", "N*m/rad|N/m", "stiffness; without it the stops are rigid", .fallback = INFINITY,
                   GYR_ABOVE_ZERO},
    [DAMPING] = {"damping", "N*m*s/rad|N*s/m", "of an elastic stop", GYR_AT_LEAST_ZERO},
};
static const gyr_probe probes[] = {
    [COUPLING_TORQUE] = {"force|torque", "N*m|N", "what it puts on a", GYR_PROBE_MECHANICAL},
    [COUPLING_LOSS] = {"loss", "J", "lost in it so far", GYR_PROBE_MECHANICAL},
};
static const gyr_event_kind events[] = {{"hit", "it reached a stop"}};

static Contact contact_of(const double *p) {
    return (Contact){p[MIN], p[MAX], p[STIFFNESS], p[DAMPING]};
}

static bool is_elastic(const gyr_mech *mech) {
    return mech->given[STIFFNESS] != NULL;
}

static void setup(gyr_mech *mech) {
    gyr_add_axis_between(mech, mech->pin[A], mech->pin[B], GYR_AXIS_HOLDS)->heat = mech->pin[HEAT];
    coupling_needs_two_nodes(mech);
    gyr_mech_use_guards(mech, is_elastic(mech) ? 1 : 0);
    if (!mech->given[MIN] && !mech->given[MAX])
        gyr_mech_refuse(mech, "give min, max or both");
}

static void changed(gyr_mech *mech) {
    const double *p = mech->param;
    gyr_axis *axis = mech->axis[0];
    if (p[MIN] > p[MAX])
        gyr_mech_refuse(mech, "min (%g) is above max (%g); swap them", p[MIN], p[MAX]);
    if (is_elastic(mech) ? p[RESTITUTION] > 0 : p[DAMPING] > 0 || isfinite(p[STIFFNESS]))
        gyr_mech_refuse(mech,
                        "a stop is rigid, with restitution, or elastic from the start, with k and damping");
    if (is_elastic(mech))
        return;
    axis->min_pos = p[MIN];
    axis->max_pos = p[MAX];
    axis->restitution = p[RESTITUTION];
}

static void update(gyr_mech *mech) {
    if (is_elastic(mech))
        contact_update(mech, contact_of(mech->param));
}

static void guards(const gyr_mech *mech, double *value) {
    value[0] = contact_guard(mech, contact_of(mech->param));
}

static void on_event(gyr_mech *mech, uint32_t reason, int32_t index) {
    double speed = mech->axis[0]->speed;
    const bool is_linear = gyr_domain_of(mech, mech->pin[mech->pin[A] == GYR_FRAME ? B : A]) == GYR_LINEAR;
    (void)index;
    if (reason == GYR_ON_HIT || (reason == GYR_ON_GUARD && contact_cross(mech, contact_of(mech->param))))
        gyr_mech_emit(mech, "hit", "it reached %s at a speed of %.4g %s", speed > 0 ? "max" : "min",
                      fabs(speed), is_linear ? "m/s" : "rad/s");
}

static void draw(gyr_canvas *canvas) {
    const double *p = canvas->param;
    gyr_draw_travel(canvas, p[MIN], p[MAX]);
}

const gyr_device end_stop = {
    .size = sizeof(gyr_device),
    .name = "end_stop",
    .help = "Rigid or elastic limits of travel, rotary or linear",
    .example = "min=-0.01 max=0.01",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .probes = GYR_TABLE(probes),
    .events = GYR_TABLE(events),
    .mech_work_size = sizeof(Coupling),
    .physics_declare = coupling_declare,
    .physics_setup = setup,
    .physics_changed = changed,
    .physics_update = update,
    .physics_event = on_event,
    .physics_guards = guards,
    .physics_probe = coupling_probe,
    .draw = draw,
};
