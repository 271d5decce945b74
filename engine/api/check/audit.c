#include "api/check/audit.h"

#include "api/check/declarations.h"
#include "api/check/forces.h"
#include "api/check/memory.h"

enum { CALLS_BETWEEN_TRIALS = 7, LEAST_TRIALS = 5 };
/* Newton's method bears slopes that are a little off, or wrong at a corner. */
static const double SLOPE_TOLERANCE = 0.05, MOST_MISSES = 0.2;

typedef struct {
    guint64 work, state;
} Prints;

static Prints prints_of(const gyr_part *api) {
    const gyr_device *device = &trial_of(api)->original;
    return (Prints){declarations_hash_other_work(trial_of(api), &part_of(api)->core, device->work_size),
                    trial_hash(api->state, device->state_size) ^
                        3 * trial_hash(api->keep, device->keep_size)};
}

static void compare(const gyr_part *api, Prints before, const char *hook, bool may_write_state) {
    Prints after = prints_of(api);
    if (after.work != before.work)
        trial_fault(trial_of(api), WRITES_WORK,
                    "%s writes `work`, which survives Reset, PowerCycle and a rejected step; keep what "
                    "changes in `state`, and damage in `keep`",
                    hook);
    if (after.state != before.state && !may_write_state)
        trial_fault(trial_of(api), WRITES_STATE,
                    "%s writes `state` or `keep`, but it also runs for a rejected step, which would leave "
                    "its mark; commit in calculate_current",
                    hook);
}

/* The flows' currents and then their charges, with one control moved. */
static void read_flows(gyr_part *api, const double *at, int control, double change, double *values) {
    const Part *part = (Part *)api;
    for (int k = 0; k < part->control_count; k++)
        api->control[k] = ((double *)api->previous)[k] = at[k] + (k == control ? change : 0);
    trial_of(api)->original.step(api);
    for (int k = 0; k < part->flow_count; k++) {
        values[k] = api->flow[k].current;
        values[part->flow_count + k] = api->flow[k].charge;
    }
}

static double stated_slope(const Part *part, int value, int control) {
    int flow = value % part->flow_count;
    const gyr_flow *stated = &part->api.flow[flow];
    return !flow_has_control(ITEM(part->mna->network.flows, Flow, part->first_flow + flow), control) ? 0
           : value < part->flow_count ? stated->conductance[control]
                                      : stated->capacitance[control];
}

static bool slopes_agree(gyr_part *api, const double *at, int control) {
    const Part *part = (Part *)api;
    const Pair *ends = ITEM(part->mna->network.controls, Pair, part->first_control + control);
    if (ends->plus == ends->minus)
        return true;
    size_t count = 2 * (size_t)part->flow_count;
    double change = 1e-6 * (1 + fabs(at[control]));
    g_autofree double *below = g_new0(double, 3 * count);
    double *here = below + count, *above = here + count;
    read_flows(api, at, control, -change, below);
    read_flows(api, at, control, change, above);
    read_flows(api, at, control, 0, here);
    for (int k = 0; k < (int)count; k++) {
        double stated = stated_slope(part, k, control), left = (here[k] - below[k]) / change,
               right = (above[k] - here[k]) / change, largest = 0;
        for (int other = 0; other < part->control_count; other++)
            largest = larger(largest, fabs(stated_slope(part, k, other)));
        double room = SLOPE_TOLERANCE * largest + 1e-12 * fabs(here[k]) / change + 1e-18;
        if (stated >= smaller(left, right) - room && stated <= larger(left, right) + room)
            continue;
        g_snprintf(trial_of(api)->slope_miss, sizeof trial_of(api)->slope_miss,
                   "flow %d states a %s of %.4g against control %d, but finite differences give %.4g at %.4g",
                   k % part->flow_count, k < part->flow_count ? "conductance" : "capacitance", stated,
                   control, (left + right) / 2, at[control]);
        return false;
    }
    return true;
}

static void step(gyr_part *api) {
    Trial *trial = trial_of(api);
    size_t bytes = sizeof(double) * (size_t)((Part *)api)->control_count;
    Prints before = prints_of(api);
    if (trial->step_calls++ % CALLS_BETWEEN_TRIALS == 0 && bytes) {
        g_autofree double *control = g_memdup2(api->control, bytes),
                          *previous = g_memdup2(api->previous, bytes);
        bool agree = true;
        for (int k = 0; k < ((Part *)api)->control_count; k++)
            agree &= slopes_agree(api, previous, k);
        trial->slope_trials++;
        trial->slope_misses += !agree;
        memcpy(api->control, control, bytes);
        memcpy((double *)api->previous, previous, bytes);
    }
    trial->original.step(api);
    compare(api, before, "step", false);
}

static void pre_step(gyr_part *api) {
    Prints before = prints_of(api);
    trial_of(api)->original.pre_step(api);
    compare(api, before, "pre_step", true);
}

#define COMMITS(hook)                                                                                        \
    static void hook(gyr_part *api) {                                                                        \
        Prints before = prints_of(api);                                                                      \
        trial_of(api)->original.hook(api);                                                                   \
        compare(api, before, #hook, true);                                                                   \
        declarations_follow(trial_of(api), &part_of(api)->core, api->now->time);                             \
    }

COMMITS(calculate_current)
COMMITS(check_failure)
COMMITS(on_logic)

static void on_event(gyr_part *api, uint32_t reason, int32_t index) {
    Prints before = prints_of(api);
    trial_of(api)->original.on_event(api, reason, index);
    compare(api, before, "on_event", true);
    declarations_follow(trial_of(api), &part_of(api)->core, api->now->time);
}

static void guards(const gyr_part *api, double *value) {
    Prints before = prints_of(api);
    memory_read_guards(api, value);
    compare(api, before, "guards", false);
}

static void physics_update(gyr_mech *api) {
    Trial *trial = trial_of_mech(api);
    size_t state_size = trial->original.mech_state_size, keep_size = trial->original.mech_keep_size;
    g_autofree void *state = g_memdup2(api->state, state_size), *keep = g_memdup2(api->keep, keep_size);
    trial->original.physics_update(api);
    if ((state && memcmp(state, api->state, state_size) != 0) ||
        (keep && memcmp(keep, api->keep, keep_size) != 0))
        trial_fault(trial, WRITES_STATE,
                    "physics_update writes `state` or `keep`, but it also runs for a rejected step, which "
                    "would leave its mark; commit in physics_commit");
    forces_inspect(api);
}

static guint64 undeclared_work(const gyr_mech *api) {
    const Trial *trial = trial_of_mech(api);
    return trial->original.physics_declare
               ? declarations_hash_other_work(trial, &member_of(api)->core, trial->original.mech_work_size)
               : 0;
}

static void compare_work(const gyr_mech *api, guint64 before, const char *hook) {
    if (undeclared_work(api) != before)
        trial_fault(trial_of_mech(api), WRITES_WORK,
                    "%s writes a value in `work` that physics_declare leaves out, so neither a rejected step "
                    "nor a restore undoes it; declare it, or move it to `state`",
                    hook);
}

static void physics_changed(gyr_mech *api) {
    if (trial_of_mech(api)->original.physics_changed)
        trial_of_mech(api)->original.physics_changed(api);
    forces_inspect(api);
}

static void physics_commit(gyr_mech *api) {
    Trial *trial = trial_of_mech(api);
    const guint64 before = undeclared_work(api);
    forces_add_step(api);
    if (trial->original.physics_commit)
        trial->original.physics_commit(api);
    compare_work(api, before, "physics_commit");
    forces_inspect(api);
    declarations_follow(trial, &member_of(api)->core, api->now->time);
}

static void physics_event(gyr_mech *api, uint32_t reason, int32_t index) {
    const guint64 before = undeclared_work(api);
    trial_of_mech(api)->original.physics_event(api, reason, index);
    compare_work(api, before, "physics_event");
}

void audit_install(Trial *trial) {
    gyr_device *device = &trial->type.device;
    device->step = device->step ? step : NULL;
    device->pre_step = device->pre_step ? pre_step : NULL;
    device->calculate_current = device->calculate_current ? calculate_current : NULL;
    device->check_failure = device->check_failure ? check_failure : NULL;
    device->on_event = device->on_event ? on_event : NULL;
    device->guards = device->guards ? guards : NULL;
    device->on_logic = device->on_logic ? on_logic : NULL;
    device->physics_update = device->physics_update ? physics_update : NULL;
    device->physics_event = device->physics_event ? physics_event : NULL;
    device->physics_guards = device->physics_guards ? memory_read_mech_guards : NULL;
    device->physics_changed = physics_changed;
    device->physics_commit = physics_commit;
}

void audit_conclude(Trial *trial) {
    if (trial->slope_trials >= LEAST_TRIALS && trial->slope_misses > MOST_MISSES * trial->slope_trials)
        trial_fault(trial, WRONG_SLOPE,
                    "its Jacobian is wrong: %s; mend the slope, or let gyr_flows_from_law() find it",
                    trial->slope_miss);
}
