#include "circuit/host.h"

#include "circuit/devices/formula.h"
#include "circuit/devices/ports.h"
#include "circuit/logic_host.h"
#include "circuit/mna/signals.h"
#include "circuit/mna/transfer.h"

#include <gyrator/response.h>

G_GNUC_PRINTF(2, 3)
static void refuse(gyr_part *api, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    component_refuse_with(&part_of(api)->core, format, arguments);
    va_end(arguments);
}

G_GNUC_PRINTF(2, 3)
static void warn(gyr_part *api, const char *format, ...) {
    Part *part = part_of(api);
    const Call *call = part->core.instance->call;
    if (part->has_warned)
        return;
    part->has_warned = true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report_tell(part->mna->half->report, GYR_WARNING, call->place, "%s: %s", call->label, text);
}

static bool require(const gyr_part *api, bool condition, const char *mistake) {
    return component_require(&part_of(api)->core, condition, mistake);
}

static bool in_setup(gyr_part *api) {
    return require(api, part_of(api)->mna->phase == PHASE_SETUP,
                   "asks outside setup for an unknown, input, mode or flow");
}

static bool in_run(gyr_part *api) {
    return require(api, part_of(api)->mna->phase >= PHASE_PRE_STEP,
                   "sets a mode, timer, input or event from setup or stamp_initial");
}

static bool is_pair(gyr_part *api, gyr_unknown a, gyr_unknown b) {
    guint count = part_of(api)->mna->network.unknowns->len;
    return require(api, (guint)a < count && (guint)b < count, "uses an unknown that it was never given");
}

static bool is_mode(gyr_part *api, int32_t mode) {
    return require(api, mode >= 0 && mode < part_of(api)->mode_count,
                   "names a mode beyond those of gyr_use_modes()");
}

static gyr_unknown add_unknown(gyr_part *api, uint32_t kind, const char *name) {
    return in_setup(api) ? network_add_unknown(&part_of(api)->mna->network, MIN(kind, UNKNOWN_OTHER), name,
                                               part_of(api))
                         : GYR_GROUND;
}

static gyr_unknown add_branch(gyr_part *api, gyr_unknown from, gyr_unknown to) {
    Part *part = part_of(api);
    if (!in_setup(api) || !is_pair(api, from, to))
        return GYR_GROUND;
    bool is_shared = part->owns_current && part->branch_count == 0;
    Branch branch = {is_shared ? part->current : add_unknown(api, GYR_CURRENT, "current"), {from, to}, part};
    g_array_append_val(part->mna->network.branches, branch);
    part->branch_count++;
    return branch.current;
}

static gyr_unknown add_plates(gyr_part *api, gyr_unknown plus, gyr_unknown minus) {
    Part *part = part_of(api);
    if (!in_setup(api) || !is_pair(api, plus, minus))
        return GYR_GROUND;
    Branch branch = {add_unknown(api, GYR_CURRENT, "current"), {plus, minus}, part};
    branch.plates = add_unknown(api, GYR_VOLTAGE, "plates");
    ITEM(part->mna->network.unknowns, Unknown, branch.current)->is_of_plates = true;
    ITEM(part->mna->network.unknowns, Unknown, branch.plates)->is_of_plates = true;
    g_array_append_val(part->mna->network.branches, branch);
    part->branch_count++;
    return branch.plates;
}

static gyr_unknown add_state(gyr_part *api, const char *name) {
    Part *part = part_of(api);
    const gyr_unknown state = add_unknown(api, UNKNOWN_OTHER, name);
    if (!state)
        return GYR_GROUND;
    ITEM(part->mna->network.unknowns, Unknown, state)->is_plain_state = true;
    if (!part->plain_states)
        part->plain_states = arena_array(part->core.half->arena, sizeof(gyr_unknown));
    g_array_append_val(part->plain_states, state);
    return state;
}

static gyr_input input_of_slot(gyr_part *api, int32_t slot) {
    const PartType *type = part_of(api)->core.instance->type;
    gyr_input input = part_of(api)->first_slot_input;
    if (!require(api, slot >= 0 && slot < type->slot_count && !slot_is_to_mechanics(&type->slots[slot]),
                 "reads a slot that does not go to the circuit"))
        return 0;
    for (int k = 0; k < slot; k++)
        input += !slot_is_to_mechanics(&type->slots[k]);
    return input;
}

static gyr_input add_input(gyr_part *api, int32_t slot) {
    Part *part = part_of(api);
    GArray *inputs = part->mna->network.inputs;
    if (!in_setup(api))
        return 0;
    if (slot < 0) {
        g_array_append_val(
            inputs, ((Input){.part = part, .wave = part->core.device->wave ? part->wave_count++ : -1}));
        return (gyr_input)inputs->len - 1;
    }
    gyr_input input = input_of_slot(api, slot);
    ITEM(inputs, Input, input)->is_asked_for = true;
    return input;
}

static int32_t add_control(gyr_part *api, gyr_unknown plus, gyr_unknown minus) {
    if (!in_setup(api) || !is_pair(api, plus, minus))
        return 0;
    g_array_append_val(part_of(api)->mna->network.controls, ((Pair){plus, minus}));
    return part_of(api)->control_count++;
}

static int32_t add_flow(gyr_part *api, gyr_unknown from, gyr_unknown to, uint64_t controls, uint32_t flags) {
    Part *part = part_of(api);
    if (!in_setup(api) || !is_pair(api, from, to) ||
        !require(api, part->core.device->step, "adds a flow but has no step hook"))
        return 0;
    g_array_append_val(part->mna->network.flows,
                       ((Flow){.rows = {from, to}, .controls = controls, .flags = flags, .part = part}));
    return part->flow_count++;
}

static void use_modes(gyr_part *api, int32_t count) {
    if (in_setup(api) &&
        require(api, count >= 1 && count <= 1 << 16, "asks for an impossible number of modes"))
        part_of(api)->mode_count = count;
}

static void use_guards(gyr_part *api, int32_t count) {
    if (in_setup(api) && require(api, count >= 0 && part_of(api)->core.device->guards,
                                 "asks for guards but has no guards hook"))
        part_of(api)->core.guard_count = count;
}

static gyr_unknown live_unknown(gyr_part *api, int32_t param) {
    return in_setup(api) && component_has_param(&part_of(api)->core, param)
               ? formula_add_unknown(part_of(api), param)
               : GYR_GROUND;
}

static const Part *peer_of(gyr_part *api, int32_t param) {
    if (!component_has_param(&part_of(api)->core, param) || !api->given[param] ||
        !require(api, part_of(api)->core.instance->type->params[param].type == GYR_PART,
                 "takes a parameter for a part's name, but its type is not GYR_PART"))
        return NULL;
    return network_peer_of(&part_of(api)->mna->network, part_of(api), param);
}

static gyr_unknown current_of(gyr_part *api, int32_t param) {
    const Part *peer = peer_of(api, param);
    return peer ? peer->current : GYR_GROUND;
}

static double param_of(gyr_part *api, int32_t param, const char *name) {
    const Part *peer = peer_of(api, param);
    int index = peer ? part_type_param(peer->core.instance->type, name) : -1;
    return index >= 0 ? peer->api.param[index] : NAN;
}

static void *allocate(gyr_part *api, size_t size) {
    return component_allocate(&part_of(api)->core, size);
}

static void declare(gyr_part *api, uint32_t kind, void *values, size_t size) {
    component_declare(&part_of(api)->core, kind, values, size);
}

static bool in_stamp(gyr_part *api) {
    return require(api, part_of(api)->mna->phase == PHASE_STAMP,
                   "stamps a linear term or a guard outside stamp_initial; in step, write a flow");
}

static void stamp(gyr_part *api, uint32_t kind, gyr_unknown from, gyr_unknown to, int32_t plus, int32_t minus,
                  double value) {
    Mna *mna = part_of(api)->mna;
    if (!in_stamp(api) || !is_pair(api, from, to) ||
        !require(api, kind <= GYR_TERM_AC_IMAGINARY, "stamps an unknown kind of term"))
        return;
    if (kind == GYR_TERM_INPUT
            ? !require(api, (guint)plus < mna->network.inputs->len, "stamps an input that it was never given")
            : !is_pair(api, plus, minus))
        return;
    if (!isfinite(value))
        refuse(api, "its parameters give a term that is not finite; look for a zero that is divided by");
    if (kind >= GYR_TERM_AC_REAL && mna->injected && value != 0)
        stamps_add_term(&mna->stamps, GYR_TERM_INPUT, (Pair){from, to},
                        (Pair){mna->injected + (kind == GYR_TERM_AC_IMAGINARY)},
                        value * part_of(api)->multiplier);
    const Carried *carried = kind == GYR_TERM_INPUT ? ITEM(mna->network.inputs, Input, plus)->carried : NULL;
    if (carried)
        port_stamp(mna, carried, (Pair){from, to}, value * part_of(api)->multiplier);
    else
        stamps_add_term(&mna->stamps, kind, (Pair){from, to}, (Pair){plus, minus},
                        value * part_of(api)->multiplier);
}

static void guard(gyr_part *api, gyr_unknown plus, gyr_unknown minus, double offset, int32_t next,
                  uint32_t flags) {
    if (in_stamp(api) && is_pair(api, plus, minus) && is_mode(api, next))
        stamps_add_guard(&part_of(api)->mna->stamps,
                         (Guard){{plus, minus}, offset, next, flags, part_of(api)});
}

/* A current is an unknown of its own, and is simply set. A voltage may float, so the charge that it lacks
 * is put in by the next step. */
static void start(gyr_part *api, gyr_unknown plus, gyr_unknown minus, double value) {
    Part *part = part_of(api);
    Mna *mna = part->mna;
    if (!in_run(api) || !is_pair(api, plus, minus))
        return;
    mna_announce(mna, JUMP_OF_RATES, 0);
    double lack = value - across(mna->x, (Pair){plus, minus});
    if (mna->network.kind[plus] != GYR_VOLTAGE && minus == GYR_GROUND) {
        mna->x[plus] = value;
        return;
    }
    const Stamp *own = stamp_of(part, part->state->mode);
    for (const Term *term = own->terms; term < own->terms + own->term_count; term++) {
        if (term->kind == GYR_TERM_C && same_pair(term->columns, (Pair){plus, minus})) {
            mna->pending[term->rows.plus] += term->value * lack;
            mna->pending[term->rows.minus] -= term->value * lack;
            mna->state->has_pending = true;
        }
    }
}

static void set_input(gyr_part *api, gyr_input index, double value, double slope) {
    Mna *mna = part_of(api)->mna;
    const Input *input =
        index > 0 && (guint)index < mna->network.inputs->len ? ITEM(mna->network.inputs, Input, index) : NULL;
    if (!in_run(api) ||
        !require(api, input && input->part == part_of(api) && input->wave < 0 && !input->slot,
                 "sets an input that is not its own to set") ||
        !input)
        return;
    if (!isfinite(value + slope))
        refuse(api, "its output is not a finite number; check its live parameters");
    Ramp *ramp = &mna->inputs.piece[index].ramp;
    if (ramp->slope == slope && ramp_at(ramp, mna->now.time) == value)
        return;
    *ramp = (Ramp){slope != 0 ? mna->now.time : 0, value, slope, 0};
    if (!mna->elimination.is_active[index])
        timed_guards_follow_input(&mna->timed, index, mna->state->time);
    else if (mna->phase == PHASE_RUN)
        mna_announce(mna, JUMP_OF_MODES, mix((uint64_t)index * 2 + (value > 0)));
}

static void set_mode(gyr_part *api, int32_t mode) {
    if (in_run(api) && is_mode(api, mode) && api->mode != GYR_FAILED)
        mna_set_mode(part_of(api)->mna, part_of(api), part_of(api)->state->known_mode = mode);
}

static void restamp(gyr_part *api) {
    if (in_run(api))
        mna_restamp(part_of(api)->mna, part_of(api));
}

static void schedule(gyr_part *api, double time) {
    if (in_run(api))
        component_schedule(&part_of(api)->core, time);
}

static double sample(const gyr_part *api, int32_t param) {
    return component_has_param(&part_of(api)->core, param) ? mna_param(part_of(api)->mna, part_of(api), param)
                                                           : 0;
}

__attribute__((noinline)) static const Ramp *find_slot_ramp(Part *part, int32_t slot) {
    static const Ramp before_the_run = {0};
    const Piece *inputs = part->mna->inputs.piece;
    const gyr_input input = input_of_slot(&part->api, slot);
    if (!inputs || !input)
        return &before_the_run;
    part->last_slot = slot;
    return part->last_slot_ramp = &inputs[input].ramp;
}

static double slot_at(const gyr_part *api, int32_t slot, double time, double *rate) {
    Part *part = part_of(api);
    const Ramp *ramp =
        part->last_slot_ramp && part->last_slot == slot ? part->last_slot_ramp : find_slot_ramp(part, slot);
    if (rate)
        *rate = ramp_slope_at(ramp, time);
    return ramp_at(ramp, time);
}

static double temperature(const gyr_part *api, double otherwise) {
    Part *part = part_of(api);
    if (!require(api, part->core.device->flags & GYR_HEATS, "reads its temperature without GYR_HEATS") ||
        gyr_is_open(api, part->core.instance->type->heat.pin))
        return otherwise;
    part->stamps_temperature = true;
    return part->state->temperature;
}

static bool is_muted(const gyr_part *api) {
    return part_of(api)->companion && part_of(api)->companion->is_muted;
}

G_GNUC_PRINTF(3, 4)
static void emit(gyr_part *api, const char *event, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (in_run(api) && !is_muted(api))
        component_emit(&part_of(api)->core, api->now->time, event, format, arguments);
    va_end(arguments);
}

G_GNUC_PRINTF(2, 3)
static void fail(gyr_part *api, const char *format, ...) {
    Part *part = part_of(api);
    if (!in_run(api) || api->mode == GYR_FAILED || is_muted(api) ||
        !require(api, part->core.device->check_failure, "fails but has no check_failure hook"))
        return;
    va_list arguments;
    va_start(arguments, format);
    mna_fail(part->mna, part, format, arguments);
    va_end(arguments);
}

static bool impedances(gyr_part *api, double alpha, const gyr_unknown *nodes, int32_t count, double *ohms) {
    const Mna *mna = part_of(api)->mna;
    bool is_valid = mna->phase == PHASE_RUN;
    for (int k = 0; k < count; k++)
        is_valid &= nodes[k] > 0 && nodes[k] < mna->network.size;
    if (!require(api, is_valid, "asks for impedances outside a run, or of a node that it does not have") ||
        !transfer_factor(mna->transfer, alpha, NULL, NULL))
        return false;
    for (int from = 0; from < count; from++) {
        const double *response = transfer_respond(mna->transfer, (Pair){nodes[from], GYR_GROUND});
        for (int to = 0; to < count; to++)
            ohms[to * count + from] = response[nodes[to]];
    }
    return true;
}

static const void *extension(const char *id) {
    static const gyr_response_host response_host = {sizeof response_host, impedances};
    return strcmp(id, GYR_FORMULA_HOST) == 0    ? (const void *)&formula_host
           : strcmp(id, GYR_RESPONSE_HOST) == 0 ? &response_host
                                                : NULL;
}

static int32_t may_change(const gyr_part *api, int32_t param) {
    const Component *core = &part_of(api)->core;
    return component_has_param(core, param) &&
           parameters_may_change(&core->parameters, core->half->setting, param);
}

static void accumulate(gyr_part *api, int32_t slot, const gyr_trace *rate) {
    const Part *part = part_of(api);
    const Instance *instance = part->core.instance;
    if (!in_run(api) || !require(api,
                                 slot >= 0 && slot < instance->type->slot_count &&
                                     instance->type->slots[slot].kind == GYR_TOTAL_TO_MECHANICS,
                                 "accumulates in a slot that is no GYR_TOTAL_TO_MECHANICS"))
        return;
    gyr_trace *sum = &part->mna->rates[instance->first_slot + slot];
    *sum = (gyr_trace){sum->start + rate->start, sum->slope + rate->slope, sum->curve + rate->curve};
    api->user_data[slot] += api->now->step * gyr_trace_mean(*rate);
}

static gyr_part *add_subpart(gyr_part *api, const gyr_device *device, const gyr_unknown *pins,
                             int32_t count) {
    Part *part = part_of(api);
    Arena *arena = part->core.half->arena;
    if (!in_setup(api))
        return api;
    const gyr_device hooks = {
        .work_size = device->work_size, .setup = device->setup, .stamp_initial = device->stamp_initial};
    Part *subpart = mna_add_part(part->mna, part->core.instance, arena_copy(arena, &hooks, sizeof hooks));
    subpart->api.pin = arena_copy(arena, pins, sizeof *pins * (size_t)count);
    subpart->api.param = api->param;
    subpart->multiplier = part->multiplier;
    subpart->whole = part;
    subpart->next_subpart = part->next_subpart;
    part->next_subpart = subpart;
    return &subpart->api;
}

static int32_t probe_in_use(const gyr_part *api, int32_t nth) {
    const Component *core = &part_of(api)->core;
    EACH (const Signal, signal, core->half->model->signals)
        if (signal->kind == SIGNAL_PROBE && signal->instance == core->instance && signal->readers &&
            nth-- == 0)
            return signal->index;
    return -1;
}

static void repeat(gyr_part *api, double period) {
    if (require(api, period >= 0 && isfinite(period), "gives a period that is negative or not finite"))
        part_of(api)->state->period = period;
}

const gyr_circuit_host circuit_host = {
    sizeof(gyr_circuit_host),
    add_unknown,
    add_branch,
    add_input,
    add_control,
    add_flow,
    use_modes,
    use_guards,
    live_unknown,
    current_of,
    param_of,
    allocate,
    stamp,
    guard,
    start,
    set_input,
    set_mode,
    restamp,
    schedule,
    sample,
    slot_at,
    temperature,
    emit,
    fail,
    refuse,
    extension,
    add_plates,
    declare,
    may_change,
    accumulate,
    add_subpart,
    probe_in_use,
    repeat,
    host_use_transport,
    host_level,
    host_drive,
    host_wake,
    host_is_starting,
    add_state,
    warn,
};
