#include "program/live/steering.h"

#include "program/common/page.h"

#include <string.h>

/* Microseconds for which a key stays down with no word from its page, which sends several a second. */
static const gint64 LEASE = 3000000;

/* A value that one or more controls set. */
typedef struct {
    const char *name;
    int32_t signal;
    double value;     /* as last read */
    double low, high; /* of its slider */
    bool is_away;     /* a key holds it, or it is on its way back */
    double resting, rate;
} Target;

typedef struct {
    Target *target;
    gint64 held_until;
    bool is_fresh;   /* it has not acted yet, and will even if it is let go first */
    bool is_refused; /* until it is pressed again */
} Binding;

struct Steering {
    gyr_sim *sim;
    GArray *controls;
    Binding *bindings;  /* by control */
    Target *targets;    /* by control, of which the first with each name is used */
    gyr_snapshot *undo; /* from before the last change, until time has advanced */
    bool has_failed;
};

static const gyr_control *control_at(const Steering *steering, size_t index) {
    return &g_array_index(steering->controls, Control, index).given;
}

Steering *steering_new(gyr_sim *sim, GArray *controls) {
    Steering *steering = g_new(Steering, 1);
    *steering = (Steering){sim, controls, g_new0(Binding, controls->len), g_new0(Target, controls->len)};
    for (guint k = 0; k < controls->len; k++) {
        const gyr_control *control = control_at(steering, k);
        steering->targets[k] = (Target){control->name, g_array_index(controls, Control, k).signal,
                                        control->start, -INFINITY, INFINITY};
        Target *target = steering->targets;
        while (strcmp(target->name, control->name) != 0)
            target++;
        steering->bindings[k].target = target;
        if (control->kind == GYR_SLIDER_CONTROL) {
            target->low = control->low;
            target->high = control->high;
        }
    }
    return steering;
}

void steering_free(Steering *steering) {
    gyr_snapshot_free(steering->undo);
    g_array_unref(steering->controls);
    g_free(steering->bindings);
    g_free(steering->targets);
    g_free(steering);
}

void steering_restart(Steering *steering) {
    g_clear_pointer(&steering->undo, gyr_snapshot_free);
    steering->has_failed = false;
    for (guint k = 0; k < steering->controls->len; k++)
        steering->targets[k].is_away = false;
}

static double present_value(const Steering *steering, Target *target) {
    if (steering->has_failed)
        return target->value;
    if (target->signal >= 0)
        target->value = gyr_sim_read(steering->sim, target->signal);
    else
        gyr_sim_get(steering->sim, target->name, &target->value);
    return target->value;
}

/* A part may refuse a value only once it has been given it, so the simulation is saved first. */
static bool change(Steering *steering, const Target *target, double value) {
    if (steering->has_failed)
        return false;
    gyr_snapshot_free(steering->undo);
    steering->undo = gyr_sim_snapshot(steering->sim);
    if (gyr_sim_set(steering->sim, target->name, value) == GYR_OK)
        return true;
    gyr_sim_restore(steering->sim, steering->undo);
    return false;
}

static void settle_at(Steering *steering, Target *target, double value) {
    const double within = fmax(target->low, fmin(value, target->high));
    if (change(steering, target, within))
        target->resting = within;
}

bool steering_slide(Steering *steering, size_t control, double value) {
    if (control >= steering->controls->len || control_at(steering, control)->kind != GYR_SLIDER_CONTROL ||
        isnan(value))
        return false;
    settle_at(steering, steering->bindings[control].target, value);
    return true;
}

static bool is_bound(const Steering *steering, size_t control, const char *key) {
    return control_at(steering, control)->kind != GYR_SLIDER_CONTROL &&
           strcmp(control_at(steering, control)->key, key) == 0;
}

void steering_press(Steering *steering, const char *key) {
    for (guint k = 0; k < steering->controls->len; k++) {
        Binding *binding = &steering->bindings[k];
        Target *target = binding->target;
        if (!is_bound(steering, k, key))
            continue;
        *binding = (Binding){target, g_get_monotonic_time() + LEASE, .is_fresh = true};
        const double base = target->is_away ? target->resting : present_value(steering, target);
        if (control_at(steering, k)->kind == GYR_KEY_ADDS && !isnan(base))
            settle_at(steering, target, base + control_at(steering, k)->value);
    }
}

static void hold_until(Steering *steering, const char *key, gint64 time) {
    for (guint k = 0; k < steering->controls->len; k++)
        if (is_bound(steering, k, key))
            steering->bindings[k].held_until = time;
}

void steering_hold(Steering *steering, const char *key) {
    hold_until(steering, key, g_get_monotonic_time() + LEASE);
}

void steering_release(Steering *steering, const char *key) {
    hold_until(steering, key, 0);
}

static bool is_down(const Binding *binding) {
    return binding->held_until > g_get_monotonic_time();
}

/* The first line whose key holds the value, or null. */
static const gyr_control *holder_of(const Steering *steering, const Target *target) {
    for (guint k = 0; k < steering->controls->len; k++) {
        const Binding *binding = &steering->bindings[k];
        if (binding->target == target && control_at(steering, k)->kind == GYR_KEY_HOLDS &&
            (is_down(binding) || binding->is_fresh) && !binding->is_refused)
            return control_at(steering, k);
    }
    return NULL;
}

/* A null target is any. */
static void refuse_keys(Steering *steering, const Target *target) {
    for (guint k = 0; k < steering->controls->len; k++)
        steering->bindings[k].is_refused |= !target || steering->bindings[k].target == target;
}

static void follow_keys(Steering *steering, Target *target, double seconds) {
    const gyr_control *holder = holder_of(steering, target);
    if (!holder && !target->is_away)
        return;
    const double now = present_value(steering, target);
    target->resting = target->is_away ? target->resting : now;
    target->rate = holder ? holder->rate : target->rate;
    const double goal = holder ? holder->value : target->resting, gap = goal - now,
                 reach = target->rate * seconds;
    const bool arrives = !(reach > 0 && isfinite(gap) && fabs(gap) > reach);
    target->is_away = holder || !arrives;
    if (now == goal || isnan(goal) || change(steering, target, arrives ? goal : now + copysign(reach, gap)))
        return;
    refuse_keys(steering, target);
    target->is_away = holder != NULL;
}

bool steering_advance(Steering *steering, double seconds) {
    const double before = gyr_sim_time(steering->sim);
    for (guint k = 0; k < steering->controls->len; k++)
        follow_keys(steering, &steering->targets[k], seconds);
    for (guint k = 0; k < steering->controls->len; k++)
        steering->bindings[k].is_fresh = false;
    steering->has_failed = gyr_sim_advance(steering->sim, seconds) != GYR_OK;
    const bool is_undone =
        steering->has_failed && steering->undo && gyr_sim_restore(steering->sim, steering->undo) == GYR_OK;
    g_clear_pointer(&steering->undo, gyr_snapshot_free);
    if (is_undone) {
        steering->has_failed = false;
        refuse_keys(steering, NULL);
    }
    return is_undone || (!steering->has_failed && gyr_sim_time(steering->sim) > before);
}

static json_t *limits_json(const Control *control) {
    json_t *limits = json_array();
    for (size_t k = 0; k < G_N_ELEMENTS(control->limits); k++)
        json_array_append_new(limits, json_pack("{so sb}", "value", json_finite(control->limits[k].value),
                                                "open", control->limits[k].is_open));
    return limits;
}

json_t *steering_controls_json(const Steering *steering) {
    static const char *const kinds[] = {
        [GYR_SLIDER_CONTROL] = "slider", [GYR_KEY_HOLDS] = "holds", [GYR_KEY_ADDS] = "adds"};
    json_t *controls = json_array();
    for (guint k = 0; k < steering->controls->len; k++) {
        const Control *own = &g_array_index(steering->controls, Control, k);
        const gyr_control *control = &own->given;
        json_array_append_new(controls,
                              json_pack("{ss so so so so so so sb so}", "kind", kinds[control->kind], "name",
                                        json_text(control->name), "key", json_text(control->key), "unit",
                                        json_text(own->unit), "low", json_finite(control->low), "high",
                                        json_finite(control->high), "value", json_finite(control->value),
                                        "clipped", own->is_clipped, "limits", limits_json(own)));
    }
    return controls;
}

json_t *steering_state_json(Steering *steering) {
    json_t *states = json_array();
    for (guint k = 0; k < steering->controls->len; k++) {
        const Binding *binding = &steering->bindings[k];
        json_array_append_new(states, json_pack("{so sb}", "value",
                                                json_finite(present_value(steering, binding->target)), "down",
                                                is_down(binding)));
    }
    return states;
}
