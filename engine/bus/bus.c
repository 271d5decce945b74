#include "bus/bus.h"

#include "bus/dispatch.h"
#include "bus/macro_step.h"
#include "circuit/circuit.h"
#include "circuit/orbit/orbit.h"
#include "mechanics/mechanics.h"

/* The circuit may end a step at a breakpoint once this share of it is done. With less, steps would be
 * needlessly short. */
static const double SOON = 0.7;

/* The circuit's side of one macro step. */
typedef struct {
    CircuitOutput output;
    double soon;
    void *checkpoint; /* the circuit's state at the step's start */
    bool ok;
} MacroStep;

struct Bus {
    const Setting *setting;
    Report *report;
    gyr_stats *stats;
    Circuit *circuit;
    Mechanics *mechanics;
    Half *circuit_half, *mechanics_half;
    Dispatch *dispatch;
    MacroStepControl control;
    Review review;
    void *context;
    bool is_trial;

    /* What the last accepted step came to; its end and what it assumed are state. Between steps it shows the
     * present instant. */
    CircuitOutput accepted;
    bool may_jump;   /* state: nothing has been assumed yet, so positions need not go on from there */
    bool has_failed; /* the circuit, just after the last accepted step */

    /* An error in a step that is later undone must not count, so each half has a report of its own. */
    Report circuit_report, mechanics_report;
    MacroStep steps[3];
    MacroStep *last, *behind, *ahead; /* `behind` waits for the mechanics; any may be null */
    Log *mechanics_log, *instant_log;
    Log *final_log; /* the events of final timers, which outlive a redone step */
    void *mechanics_checkpoint;
    bool instant_was_read;
    Covered covered;
    LinearModel *linear; /* null until a response is asked for */
};

static Log *log_for(Arena *arena, const Model *model, int first_track, int end_track, size_t least) {
    Log *log = log_new(arena, model->track_count);
    for (int k = first_track; k < end_track; k++)
        track_reserve(&log->tracks[k], arena, (int)model->logged[k]->len, end_track - first_track, least);
    return log;
}

static CircuitOutput output_new(Arena *arena, const Model *model, const Circuit *circuit) {
    return (CircuitOutput){.user_data = NEW(arena, double, model->slot_count),
                           .assumed = NEW(arena, Assumption, model->couplings->len),
                           .response = NEW(arena, double, model->response_size),
                           .is_carried = circuit_carried(circuit),
                           .log = log_for(arena, model, CIRCUIT_TRACK, CIRCUIT_TRACK + 1, 0)};
}

static bool advance_circuit(Bus *bus, MacroStep *step) {
    CircuitOutput *output = &step->output;
    state_save(bus->circuit_half->state, step->checkpoint);
    log_clear(bus->circuit_half->log = output->log);
    if (!bus->behind)
        g_array_append_vals(output->log->events, bus->final_log->events->data, bus->final_log->events->len);
    circuit_assume(bus->circuit, output);
    return circuit_advance(bus->circuit, step->soon, output->to) && report_ok(&bus->circuit_report);
}

static void run_circuit(void *object) {
    Bus *bus = object;
    MacroStep *step = bus->ahead;
    CircuitOutput *output = &step->output;
    do
        step->ok = advance_circuit(bus, step);
    while (!step->ok && circuit_undo_runaway(bus->circuit, output->from, step->checkpoint));
    output->to = circuit_time(bus->circuit);
    circuit_pack(bus->circuit, output);
}

static void run_mechanics(void *object) {
    Bus *bus = object;
    state_save(bus->mechanics_half->state, bus->mechanics_checkpoint);
    log_clear(bus->mechanics_half->log = bus->mechanics_log);
    mechanics_advance(bus->mechanics, &bus->behind->output);
}

/* Returns false if there were any. */
static bool adopt_errors(Bus *bus) {
    return report_adopt(bus->report, &bus->mechanics_report) &&
           report_adopt(bus->report, &bus->circuit_report);
}

/* Has both halves log the events of the present instant. */
static void turn_to_instant(Bus *bus) {
    if (bus->instant_was_read)
        log_clear(bus->instant_log);
    bus->instant_was_read = false;
    bus->circuit_half->log = bus->mechanics_half->log = bus->instant_log;
}

static CircuitOutput *pack_instant(Bus *bus) {
    log_clear(bus->accepted.log);
    circuit_log_instant(bus->circuit, bus->accepted.log);
    circuit_pack(bus->circuit, &bus->accepted);
    return &bus->accepted;
}

static bool mechanics_read_circuit(const Model *model) {
    EACH (const Signal, signal, model->logged[CIRCUIT_TRACK])
        if (signal->readers & READ_BY_MECHANICS)
            return true;
    return false;
}

static bool start(Bus *bus) {
    const Model *model = bus->setting->model;
    const MechanicsOutput *mechanics = mechanics_output(bus->mechanics);
    CircuitOutput *output = &bus->accepted;
    turn_to_instant(bus);
    output->wanted = macro_step_wanted(&bus->control);
    if (!mechanics_start(bus->mechanics, output))
        return false;
    EACH (const CouplingVariable, coupling, model->couplings) {
        const Ramp *published = &mechanics->published[coupling->index];
        output->assumed[coupling->index].value =
            (Ramp){.value = published->value, .slope = coupling->is_position ? published->slope : 0};
    }
    circuit_assume(bus->circuit, output);
    if (!circuit_start(bus->circuit))
        return false;
    pack_instant(bus);
    if ((mechanics_read_circuit(model) && !mechanics_start(bus->mechanics, output)) ||
        !mechanics_hold(bus->mechanics, output))
        return false;
    prediction_start(&bus->control.prediction, mechanics);
    return true;
}

Bus *bus_new(Arena *arena, const Setting *setting, uint32_t threads, Review review, void *context,
             Report *report, gyr_stats *stats) {
    const Model *model = setting->model;
    /* A shorter macro step has as many substeps, so the log must hold them. The ladder may halve each. */
    const size_t for_substeps = 2 * ((size_t)setting->options->substeps - 1);
    Bus *bus = NEW(arena, Bus, 1);
    *bus = (Bus){.setting = setting,
                 .report = report,
                 .stats = stats,
                 .review = review,
                 .context = context,
                 .control = macro_step_new(arena, setting, report),

                 .may_jump = true,
                 .circuit_report = report_to(&report->listener),
                 .mechanics_report = report_to(&report->listener),
                 .mechanics_log = log_for(arena, model, CIRCUIT_TRACK + 1, model->track_count, for_substeps),
                 .final_log = log_new(arena, 0),
                 .instant_log = log_for(arena, model, 0, model->track_count, 0)};
    STATE_ADD(setting->state, bus->may_jump);
    STATE_ADD(setting->state, bus->accepted.from);
    STATE_ADD(setting->state, bus->accepted.to);

    bus->mechanics = mechanics_new(arena, setting, &bus->mechanics_report, stats);
    bus->circuit = bus->mechanics ? circuit_new(arena, setting, &bus->circuit_report, stats) : NULL;
    if (!adopt_errors(bus))
        return NULL;
    bus->accepted = output_new(arena, model, bus->circuit);
    state_add(setting->state, bus->accepted.assumed, sizeof(Assumption) * model->couplings->len);
    bus->circuit_half = circuit_half(bus->circuit);
    bus->mechanics_half = mechanics_half(bus->mechanics);
    for (MacroStep *step = bus->steps; step < bus->steps + G_N_ELEMENTS(bus->steps); step++)
        *step = (MacroStep){output_new(arena, model, bus->circuit),
                            .checkpoint = arena_alloc(arena, state_size(bus->circuit_half->state))};
    bus->mechanics_checkpoint = arena_alloc(arena, state_size(bus->mechanics_half->state));
    bus->dispatch =
        dispatch_new(arena, model->islands->len ? threads : 1, run_circuit, run_mechanics, bus, stats);
    start(bus);
    return adopt_errors(bus) ? bus : NULL;
}

/* With `exactly` the step runs to `limit`, whatever its control wants. */
static MacroStep *plan_step(Bus *bus, double limit, bool exactly) {
    const CircuitOutput *before = bus->behind ? &bus->behind->output : &bus->accepted;
    MacroStep *step = bus->steps;
    while (step == bus->last || step == bus->behind)
        step++;
    CircuitOutput *output = &step->output;
    output->from = before->to;
    macro_step_plan(&bus->control, mechanics_output(bus->mechanics),
                    bus->may_jump && !bus->behind ? NULL : before, output);
    double length = output->to - output->from;
    step->soon = macro_step_is_automatic(&bus->control) ? output->from + SOON * length : INFINITY;
    if (exactly || output->to > limit - 1e-3 * length) {
        output->to = limit;
        step->soon = INFINITY;
    }
    return step;
}

static void undo_circuit(Bus *bus, const MacroStep *step) {
    state_load(bus->circuit_half->state, step->checkpoint);
    circuit_follow_state(bus->circuit);
    bus->circuit_report.status = GYR_OK;
    bus->ahead = NULL;
}

static void undo_both(Bus *bus) {
    undo_circuit(bus, bus->behind);
    state_load(bus->mechanics_half->state, bus->mechanics_checkpoint);
    mechanics_follow_state(bus->mechanics);
    bus->behind = NULL;
    bus->stats->rollbacks++;
}

static bool give_up(Bus *bus) {
    adopt_errors(bus);
    return false;
}

/* Has the mechanics cover the step behind, while the circuit takes the next if it may. */
static bool cover(Bus *bus, double limit, bool exactly) {
    if (bus->has_failed)
        return give_up(bus);
    if (!bus->behind) {
        bus->ahead = plan_step(bus, limit, exactly);
        /* Final timers fire before the checkpoint, so no undoing reaches back to them. */
        if (circuit_awaits_mechanics(bus->circuit)) {
            circuit_assume(bus->circuit, &bus->ahead->output);
            bus->circuit_half->log = bus->final_log;
            if (!circuit_pass_instant(bus->circuit))
                return give_up(bus);
        }
        dispatch_run(bus->dispatch, true, false);
        bus->behind = bus->ahead;
    }
    const CircuitOutput *behind = &bus->behind->output;
    /* What a failed step did cover still counts. */
    if (!bus->behind->ok && !(behind->to > behind->from && behind->to < limit))
        return give_up(bus);
    bool runs_ahead = bus->behind->ok && behind->to < limit && !exactly && !behind->is_at_section &&
                      bus->setting->model->islands->len && !circuit_awaits_mechanics(bus->circuit);
    bus->ahead = runs_ahead ? plan_step(bus, limit, false) : NULL;
    dispatch_run(bus->dispatch, runs_ahead, true);
    return report_adopt(bus->report, &bus->mechanics_report);
}

static void accept(Bus *bus) {
    const CircuitOutput *output = &bus->behind->output;
    log_clear(bus->final_log);
    bus->may_jump = false;
    bus->has_failed = !bus->behind->ok;
    bus->accepted.from = output->from;
    bus->accepted.to = output->to;
    macro_step_accept(&bus->control, output, mechanics_output(bus->mechanics));
    memcpy(bus->accepted.assumed, output->assumed, sizeof(Assumption) * bus->setting->model->couplings->len);
    bus->last = bus->behind;
    bus->behind = bus->ahead;
    bus->stats->exchanges++;
}

static double review(Bus *bus, bool *stop) {
    const double limit = bus->review(bus->context, &bus->covered, stop);
    if (limit < bus->covered.to)
        macro_step_note_cut(&bus->control, limit - bus->covered.from, bus->covered.to - bus->covered.from);
    return limit;
}

const Covered *bus_step(Bus *bus, double barrier) {
    double limit = barrier;
    for (int redos = 0; cover(bus, limit, redos > 0); redos++) {
        const CircuitOutput *output = &bus->behind->output;
        bool stop = false;
        bus->covered =
            (Covered){output->from, output->to, output->log, bus->mechanics_log, NULL, output->is_at_section};
        limit = macro_step_judge(&bus->control, output, mechanics_output(bus->mechanics), redos);
        if (limit == output->to && !bus->is_trial)
            limit = review(bus, &stop);
        if (limit < output->to) {
            limit = larger(limit, output->from + 64 * time_resolution(output->to));
            undo_both(bus);
            continue;
        }
        if (bus->ahead && (bus->control.jumped || stop))
            undo_circuit(bus, bus->ahead);
        accept(bus);
        return &bus->covered;
    }
    return NULL;
}

const Covered *bus_instant(Bus *bus) {
    double time = circuit_time(bus->circuit);
    turn_to_instant(bus);
    circuit_log_instant(bus->circuit, bus->instant_log);
    mechanics_log_instant(bus->mechanics, bus->instant_log);
    bus->instant_was_read = true;
    bus->covered = (Covered){time, time, bus->instant_log, bus->instant_log, NULL};
    return adopt_errors(bus) ? &bus->covered : NULL;
}

static void drop_steps(Bus *bus) {
    bus->behind = bus->ahead = NULL;
    bus->has_failed = false;
    bus->circuit_report.status = bus->mechanics_report.status = GYR_OK;
    log_clear(bus->instant_log);
    log_clear(bus->final_log);
}

static void forget(Bus *bus) {
    drop_steps(bus);
    circuit_forget(bus->circuit);
    mechanics_forget(bus->mechanics);
}

GBytes *bus_save(Bus *bus) {
    GByteArray *bytes = g_byte_array_set_size(g_byte_array_new(), (guint)state_size(bus->setting->whole));
    state_save(bus->setting->whole, bytes->data);
    half_save_extras(bus->circuit_half, bytes);
    half_save_extras(bus->mechanics_half, bytes);
    forget(bus);
    return g_byte_array_free_to_bytes(bytes);
}

bool bus_load(Bus *bus, GBytes *saved) {
    const uint8_t *bytes = g_bytes_get_data(saved, NULL);
    state_load(bus->setting->whole, bytes);
    forget(bus);
    half_load_extras(bus->mechanics_half,
                     half_load_extras(bus->circuit_half, bytes + state_size(bus->setting->whole)));
    return adopt_errors(bus);
}

const Instance *bus_undeclared(const Bus *bus) {
    return bus->mechanics_half->undeclared ? bus->mechanics_half->undeclared->instance : NULL;
}

void bus_follow_jump(Bus *bus) {
    turn_to_instant(bus);
    bus->may_jump = true;
    circuit_follow_jump(bus->circuit);
    mechanics_follow_jump(bus->mechanics);
    prediction_start(&bus->control.prediction, mechanics_output(bus->mechanics));
    mechanics_rebase(bus->mechanics, pack_instant(bus));
}

Circuit *bus_circuit(const Bus *bus) {
    return bus->circuit;
}

Mechanics *bus_mechanics(const Bus *bus) {
    return bus->mechanics;
}

void bus_set_trial(Bus *bus, bool is_trial) {
    bus->is_trial = is_trial;
}

void bus_rewind(Bus *bus, const void *state) {
    state_load(bus->setting->state, state);
    drop_steps(bus);
    bus->report->status = GYR_OK;
    circuit_follow_state(bus->circuit);
    mechanics_follow_state(bus->mechanics);
}

/* The circuit keeps its model of each carried speed, so that its factors serve again. */
bool bus_settle(Bus *bus) {
    const CircuitOrbit *orbit = circuit_orbit(bus->circuit);
    const double time = circuit_time(bus->circuit);
    turn_to_instant(bus);
    circuit_orbit_follow_time(orbit, time - bus->accepted.to);
    bus->control.state->time = bus->accepted.from = bus->accepted.to = time;
    bus->may_jump = true;
    mechanics_rebase(bus->mechanics, pack_instant(bus));
    mechanics_settle(bus->mechanics);
    prediction_resume(&bus->control.prediction, mechanics_output(bus->mechanics));
    CircuitOutput *next = &plan_step(bus, INFINITY, false)->output;
    circuit_assume(bus->circuit, next);
    circuit_orbit_settle(orbit);
    log_clear(bus->instant_log);
    return adopt_errors(bus);
}

EnergyAccount bus_account(const Bus *bus, const Instance *instance) {
    const EnergyAccount a = circuit_account(bus->circuit, instance),
                        b = mechanics_account(bus->mechanics, instance);
    return (EnergyAccount){{a.share.supplied + b.share.supplied, a.share.lost + b.share.lost},
                           a.handled + b.handled};
}

void bus_check_stability(Bus *bus) {
    circuit_check_stability(bus->circuit);
}

double bus_imbalance(const Bus *bus) {
    return circuit_imbalance(bus->circuit) + mechanics_imbalance(bus->mechanics);
}

bool bus_solve_again(Bus *bus) {
    turn_to_instant(bus);
    if (circuit_solve_again(bus->circuit))
        mechanics_hold(bus->mechanics, pack_instant(bus));
    return adopt_errors(bus);
}

bool bus_respond(Bus *bus, double frequency, double complex *by_channel) {
    const Model *model = bus->setting->model;
    const bool is_first = !bus->linear;
    if (is_first) {
        bus->linear = linear_model_new(bus->circuit_half->arena, model);
        circuit_linearise(bus->circuit, bus->linear);
        mechanics_linearise(bus->mechanics, bus->linear);
        mechanics_note_what_blocks(bus->mechanics);
        linear_model_close(bus->linear);
    }
    circuit_respond(bus->circuit, bus->linear, frequency, is_first);
    EACH (const Signal, signal, model->signals)
        if (signal->channel >= 0 && signal_is_phasor(signal))
            by_channel[model_channel(model, signal)] =
                bus->linear->x[bus->linear->of_channel[model_channel(model, signal)]];
    return adopt_errors(bus);
}

bool bus_prepare_injection(Bus *bus, Injectable *found) {
    bus->is_trial = true;
    mechanics_note_what_blocks(bus->mechanics);
    return circuit_prepare_injection(bus->circuit, found);
}

void bus_inject(Bus *bus, Wavelet wavelet) {
    circuit_inject(bus->circuit, wavelet);
}

void bus_follow_world(Bus *bus) {
    circuit_follow_world(bus->circuit);
}

void bus_set(Bus *bus, const Instance *instance, int param, double value) {
    turn_to_instant(bus);
    half_set(bus->circuit_half, instance, param, value);
    mechanics_set(bus->mechanics, instance, param, value);
}

const Parameters *bus_parameters(const Bus *bus, const Instance *instance) {
    const Component *component = bus->circuit_half->by_instance[instance->index];
    if (!component || component_is_helper(component))
        component = bus->mechanics_half->by_instance[instance->index];
    return component ? &component->parameters : NULL;
}

bool bus_send_text(Bus *bus, const Instance *instance, const char *text) {
    turn_to_instant(bus);
    return circuit_send_text(bus->circuit, instance, text);
}

void bus_follow_variable(Bus *bus, int variable) {
    turn_to_instant(bus);
    half_follow_variable(bus->circuit_half, variable);
    mechanics_follow_variable(bus->mechanics, variable);
}

void bus_reset(Bus *bus, const Instance *instance, bool power_cycle) {
    turn_to_instant(bus);
    circuit_reset(bus->circuit, instance, power_cycle);
    mechanics_reset(bus->mechanics, instance, power_cycle);
    if (instance->type->slot_count)
        mechanics_rebase(bus->mechanics, pack_instant(bus));
}
