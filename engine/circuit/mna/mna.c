#include "circuit/mna/mna.h"

#include "circuit/mna/topology.h"

static void free_equations(void *object) {
    arena_free(((Mna *)object)->equations.arena);
}

Mna *mna_new(Half *half) {
    Mna *mna = arena_own(half->arena, NEW(half->arena, Mna, 1), free_equations);
    *mna = (Mna){.half = half,
                 .network = network_new(half->arena, half->setting),
                 .stamps = stamps_new(half->arena, half->state),
                 .coupling_input = NEW(half->arena, gyr_input, half->model->couplings->len),
                 .state = STATE_NEW(half->state, MnaState, 1),
                 .user_data = STATE_NEW(half->state, double, half->model->slot_count),
                 .rates = STATE_NEW(half->state, gyr_trace, half->model->slot_count),
                 .source_scale = 1};
    mna->logic = logic_new(half, &mna->now.time);
    state_mark(half->state, GYR_INSTANT, &mna->state->time, 1);
    EACH (const Instance, instance, half->model->instances)
        for (int k = 0; k < instance->type->slot_count; k++)
            if (instance->type->slots[k].kind == GYR_TOTAL_TO_MECHANICS)
                state_mark(half->state, GYR_TOTAL, mna->user_data + instance->first_slot + k, 1);
    return mna;
}

Part *mna_add_part(Mna *mna, const Instance *instance, const gyr_device *device) {
    Half *half = mna->half;
    Part *part = NEW(half->arena, Part, 1);
    *part = (Part){.core = {half, instance, device, &mna->state->time, .parameters = {instance},
                            .slots = {mna->user_data + instance->first_slot,
                                      sizeof(double) * (size_t)instance->type->slot_count}},
                   .mna = mna,
                   .index = (int)mna->network.parts->len,
                   .multiplier = 1,
                   .mode_count = 1,
                   .switch_index = -1,
                   .state = STATE_NEW(half->state, PartState, 1)};
    component_enlist(&part->core, device->work_size, device->state_size, device->keep_size);
    part->api = (gyr_part){.world = &half->setting->world,
                           .now = &mna->now,
                           .name = instance->call->label,
                           .given = (const gyr_argument *const *)instance->call->arguments,
                           .work = part->core.work.start,
                           .state = part->core.state.start,
                           .keep = part->core.keep.start,
                           .user_data = part->core.slots.start,
                           .open_pins = instance->open_pins};
    part->state->temperature = half->options->ambient;
    stamps_invalidate(&mna->stamps, part);
    g_ptr_array_add(mna->network.parts, part);
    return part;
}

void mna_close(Mna *mna) {
    Half *half = mna->half;
    Network *network = &mna->network;
    network_close(network, half->arena);
    mna->x = STATE_NEW(half->state, double, network->size);
    mna->pending = STATE_NEW(half->state, double, network->size);
    state_mark(half->state, GYR_CONTINUOUS, mna->x + 1, (size_t)network->size - 1);
    mna->flows = flows_new(half->arena, half->state, network);
    mna->inputs = inputs_new(half->arena, half->state, network, &mna->elimination);
    mna->timed = timed_guards_new(half->state, &mna->inputs, half->options);
    if (mna->logic)
        logic_close(mna->logic);
    mna->now.x = mna->now.x_start = mna->now.x_middle = mna->x;
    mna->phase = PHASE_RUN;
}

static uint64_t mode_hash(const Part *part, int32_t mode) {
    return mix((uint64_t)(part->index + 1) << 32 | (uint32_t)mode);
}

static void show_mode(Part *part) {
    part->api.mode = part->state->mode;
    part->is_opened = part_is_opened_in(part, part->api.mode);
    for (int k = 0; part->is_opened && k < part->flow_count; k++) {
        gyr_flow *flow = &part->api.flow[k];
        flow->current = flow->charge = 0;
        memset(flow->conductance, 0, sizeof(double) * (size_t)part->control_count);
        memset(flow->capacitance, 0, sizeof(double) * (size_t)part->control_count);
    }
}

void mna_set_mode(Mna *mna, Part *part, int32_t mode) {
    if (mode == part->state->mode)
        return;
    mna->state->modes ^= mode_hash(part, part->state->mode) ^ mode_hash(part, mode);
    part->state->mode = mode;
    show_mode(part);
    mna->configuration = NULL;
    mna_announce(mna, JUMP_OF_MODES, 0);
    timed_guards_plan(&mna->timed, part, mna->state->time);
}

void mna_fail(Mna *mna, Part *part, const char *format, va_list arguments) {
    component_emit(&part->core, mna->now.time, "fail", format, arguments);
    if (part->companion) {
        part->state->failure = FAILURE_UNJUDGED;
        part->state->step_at_failure = part->companion->last_step;
        part->state->siemens_at_failure = part_siemens(part);
    }
    mna_set_mode(mna, part, GYR_FAILED);
    mna->state->charges_moved = true;
}

void mna_restamp(Mna *mna, Part *part) {
    stamps_invalidate(&mna->stamps, part);
    mna_announce(mna, JUMP_OF_RATES, 0);
}

double mna_sensitivity(Mna *mna, Part *part) {
    const Phase phase = mna->phase;
    mna->phase = PHASE_STAMP;
    const double sensitivity = stamps_sensitivity(&mna->stamps, &mna->network, part);
    mna->phase = phase;
    return sensitivity;
}

void mna_fire_timed_guards(Mna *mna, double due) {
    Foresight last = {0};
    mna->timed.last_foreseen = options_allow(mna->half->options, SHORTCUT_TWIN_GUARDS) ? &last : NULL;
    EACH_DUE (index, &mna->timed.due, due) {
        Part *part = mna->network.switched->pdata[index];
        int32_t mode = timed_guards_next_mode(&mna->timed, part);
        mna->culprit = part->core.instance;
        if (mode == part->state->mode)
            timed_guards_plan(&mna->timed, part, mna->state->time);
        else
            mna_set_mode(mna, part, mode);
    }
    mna->timed.last_foreseen = NULL;
}

bool mna_fire_logic(Mna *mna, bool decides) {
    Logic *logic = mna->logic;
    if (!logic || !(logic->is_starting || logic_next_event(logic) <= instant_end(mna->state->time)))
        return false;
    mna_look_at(mna, 0, mna->x);
    logic->has_called_a_bridge = false;
    if (logic->is_starting)
        logic_settle(logic, decides);
    else
        logic_fire(logic, mna->state->time);
    const bool has_moved_a_formula = logic->has_moved_a_formula;
    logic->has_moved_a_formula = false;
    if (has_moved_a_formula)
        mna_announce(mna, JUMP_OF_MODES, 0);
    return has_moved_a_formula || logic->has_called_a_bridge;
}

static bool lay_out(Mna *mna) {
    const Half *half = mna->half;
    Arena *arena = arena_new();
    const GArray *shunts = topology_check(arena, &mna->network, half->report, mna->layout == 0);
    if (!shunts) {
        arena_free(arena);
        return false;
    }
    arena_free(mna->equations.arena);
    mna->elimination = elimination_find(arena, &mna->network, shunts,
                                        half->setting->kind == ANALYSIS_TRAN &&
                                            options_allow(half->options, SHORTCUT_TIMED_GUARDS));
    mna->equations = equations_new(arena, &mna->network, &mna->flows, &mna->elimination, shunts);
    mna->stamps.layout_changed = false;
    mna->layout++;
    mna_announce(mna, JUMP_OF_RATES, 0);
    return true;
}

void mna_plan_anew(Mna *mna) {
    mna->inputs.outlook_is_stale = true;
    for (int k = 0; k < mna->elimination.active_count; k++)
        if (ITEM(mna->network.inputs, Input, mna->elimination.active[k])->wave >= 0)
            inputs_load_piece(&mna->inputs, mna->elimination.active[k], mna->state->time);
    EACH (const Part, part, mna->network.switched)
        timed_guards_plan_anew(&mna->timed, part, mna->state->time);
}

static bool follow_stamps(Mna *mna) {
    mna->phase = PHASE_STAMP;
    stamps_refresh(&mna->stamps, &mna->network);
    mna->phase = PHASE_RUN;
    mna->state->planned_revision = *mna->stamps.latest;
    if (!report_ok(mna->half->report) || (mna->stamps.layout_changed && !lay_out(mna)))
        return false;
    equations_take_stamps(&mna->equations);
    mna->stamps.last_given++;
    mna->configuration = NULL;
    mna_plan_anew(mna);
    return true;
}

static void follow_slots(Mna *mna) {
    mna->state->slots_moved = false;
    for (gyr_input k = 1; k < (gyr_input)mna->network.inputs->len; k++) {
        const Input *input = ITEM(mna->network.inputs, Input, k);
        if (input->wave < 0 || !input->part->first_slot_input)
            continue;
        if (mna->elimination.is_active[k])
            inputs_load_piece(&mna->inputs, k, mna->state->time);
        timed_guards_follow_input(&mna->timed, k, mna->state->time);
    }
}

bool mna_update(Mna *mna) {
    if ((stamps_are_stale(&mna->stamps) || mna->state->planned_revision != *mna->stamps.latest) &&
        !follow_stamps(mna))
        return false;
    if (mna->state->slots_moved)
        follow_slots(mna);
    return true;
}

void mna_follow_state(Mna *mna) {
    EACH (Part, part, mna->network.switched)
        show_mode(part);
    mna->configuration = NULL;
    mna->inputs.outlook_is_stale = true;
}

void mna_set_dc(Mna *mna, bool at_dc) {
    mna->at_dc = mna->inputs.at_dc = at_dc;
    mna->state->planned_revision = *mna->stamps.latest - 1;
    mna->configuration = NULL;
}

const Configuration *mna_find_configuration(Mna *mna) {
    uint64_t key = mna->state->modes ^ mix(2 * (uint64_t)mna->stamps.last_given + mna->at_dc + 1);
    return mna->configuration = equations_configure(&mna->equations, key, mna->at_dc);
}

void mna_list_clocks(const Mna *mna, GArray *periods) {
    for (gyr_input k = 1; k < (gyr_input)mna->network.inputs->len; k++) {
        const double period = mna_present_piece(mna, k).period;
        if (period > 0)
            g_array_append_val(periods, period);
    }
    EACH (const Part, part, mna->network.parts)
        if (part->state->period > 0 &&
            (part->logic ||
             (part->core.timers && event_queue_time(part->core.timers, part->core.timer_slot) < INFINITY)))
            g_array_append_val(periods, part->state->period);
}

void mna_take_charges(Mna *mna) {
    mna_look_at(mna, 0, mna->x);
    mna->state->charges_moved = false;
    flows_take_charges(&mna->flows, mna->x);
}

void mna_linearise(Mna *mna, double flow_gain, double *g, double *c) {
    const Equations *equations = &mna->equations;
    const double *values = mna_configuration(mna)->values;
    memcpy(g, values, sizeof(double) * (size_t)equations->pattern.count);
    memcpy(c, values + equations->c_offset, sizeof(double) * (size_t)equations->pattern.count);
    EACH_ITEM (const FlowPlace, place, equations->flow_places) {
        const JacobianEntry *entry = &mna->flows.entries[place->entry];
        double multiplier = mna->flows.flow[entry->flow].multiplier;
        g[place->place] += place->sign * flow_gain * multiplier * *entry->conductance;
        c[place->place] += place->sign * multiplier * *entry->capacitance;
    }
}

void mna_clear_pending(Mna *mna) {
    if (mna->state->has_pending)
        clear_vector(&mna->network, mna->pending);
    mna->state->has_pending = false;
}

bool mna_check_shunts(const Mna *mna) {
    return topology_check_shunts(&mna->network, mna->equations.shunts, mna->x, mna->at_dc, mna->half->report);
}

bool mna_has_a_perfect_coupling(const Mna *mna) {
    static const double LEAST_LEAKAGE = 1e-6; /* 1 − K² */
    const Equations *equations = &mna->equations;
    const double *values = mna->configuration->values, *storage = values + equations->c_offset;
    for (const struct Entry *entry = equations->c.entries; entry < equations->c.entries + equations->c.count;
         entry++) {
        const double mutual = values[entry->place], own = storage[equations->diagonal[entry->row]] *
                                                          storage[equations->diagonal[entry->column]];
        if (entry->row != entry->column && mna->network.kind[entry->row] == GYR_CURRENT &&
            mna->network.kind[entry->column] == GYR_CURRENT && own > 0 &&
            mutual * mutual > (1 - LEAST_LEAKAGE) * own)
            return true;
    }
    return equations->windings->len > 0;
}
