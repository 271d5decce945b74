#include "circuit/circuit.h"

#include "circuit/assembly.h"
#include "circuit/devices/injector.h"
#include "circuit/devices/ports.h"
#include "circuit/devices/thermal_monitor.h"
#include "circuit/linearisation.h"
#include "circuit/mna/transfer.h"
#include "circuit/orbit/orbit.h"
#include "circuit/small_signal.h"
#include "circuit/start.h"
#include "circuit/transient/stepper.h"

/* The caller gets to show progress, and to interrupt, at least this often. The first is in steps times
 * unknowns, and takes about a second where most are transistors'. */
enum { MOST_WORK_AT_ONCE = 1000000, MOST_LOGIC_EVENTS_AT_ONCE = 1000000 };

struct Circuit {
    Mna *mna;
    Hooks hooks;
    Solver solver;
    Stepping *stepping;
    Stepper *stepper;
    Breakpoints *breakpoints;
    Start start;
    bool *is_carried;
    CircuitOrbit *orbit; /* null unless periods may be skipped */
    bool is_at_section;
};

static Stepper *choose_stepper(Stepping *stepping) {
    const Mna *mna = stepping->mna;
    return mna->network.has_companion           ? companion_stepper_new(stepping)
           : mna->half->options->fixed_step > 0 ? fixed_stepper_new(stepping)
           : mna->flows.count                   ? nonlinear_stepper_new(stepping)
                                                : linear_stepper_new(stepping);
}

Circuit *circuit_new(Arena *arena, const Setting *setting, Report *report, gyr_stats *stats) {
    Mna *mna = circuit_assemble(half_new(arena, setting, &circuit_half_hooks, report, stats));
    if (!mna)
        return NULL;
    Circuit *circuit = NEW(arena, Circuit, 1);
    circuit->mna = mna;
    circuit->hooks = hooks_new(mna);
    circuit->solver = solver_new(&circuit->hooks);
    circuit->mna->transfer = transfer_new(circuit->mna);
    circuit->stepping = stepping_new(&circuit->solver);
    circuit->stepper = choose_stepper(circuit->stepping);
    circuit->breakpoints = breakpoints_new(circuit->stepping);
    circuit->start = start_new(circuit->breakpoints);
    if (setting_may_skip(setting))
        circuit->orbit = circuit_orbit_new(circuit->breakpoints, circuit->stepper);
    circuit->is_carried = NEW(arena, bool, setting->model->couplings->len);
    for (guint k = 0; k < setting->model->couplings->len; k++)
        circuit->is_carried[k] = mna->network.carried[k].speed != GYR_GROUND;
    return circuit;
}

Half *circuit_half(const Circuit *circuit) {
    return circuit->mna->half;
}

CircuitOrbit *circuit_orbit(const Circuit *circuit) {
    return circuit->orbit;
}

const bool *circuit_carried(const Circuit *circuit) {
    return circuit->is_carried;
}

static void set_ramp(Mna *mna, gyr_input input, Ramp ramp) {
    Ramp *old = &mna->inputs.piece[input].ramp;
    if (!input || (old->slope == 0 && old->curve == 0 && ramp.slope == 0 && ramp.curve == 0 &&
                   old->value == ramp.value))
        return;
    const Part *part = ITEM(mna->network.inputs, Input, input)->part;
    *old = ramp;
    /* A temperature reaches the equations only when its part is stamped again. */
    if (!part || !part->core.instance->is_heat_port)
        mna_announce(mna, JUMP_OF_RATES, 0);
    mna->state->slots_moved |= part && part->wave_count;
}

void circuit_assume(Circuit *circuit, const CircuitOutput *output) {
    Mna *mna = circuit->mna;
    const Model *model = mna->half->model;
    for (int k = 0; k < (int)model->islands->len; k++) {
        const Island *island = model_island(model, k);
        bool is_modelled = false;
        EACH (const CouplingVariable, coupling, island->couplings) {
            const Assumption *assumed = &output->assumed[coupling->index];
            const Carried *carried = &mna->network.carried[coupling->index];
            set_ramp(mna, mna->coupling_input[coupling->index], assumed->value);
            set_ramp(mna, carried->input, assumed->is_modelled ? assumed->free : assumed->value);
            if (carried->speed && assumed->jumps)
                mna->x[carried->speed] = assumed->value.value;
            is_modelled |= assumed->is_modelled;
        }
        if (mna->ports[k])
            ports_respond(mna->ports[k], is_modelled ? output->response + island_response(island) : NULL);
    }
}

bool circuit_start(Circuit *circuit) {
    return start_find(&circuit->start);
}

bool circuit_solve_again(Circuit *circuit) {
    return start_find_again(&circuit->start);
}

void circuit_linearise(Circuit *circuit, LinearModel *linear) {
    circuit_add_rows(&circuit->stepping->commit, linear);
}

bool circuit_respond(Circuit *circuit, const LinearModel *linear, double frequency, bool is_first) {
    if (is_first && small_signal_has_sources(circuit->mna))
        small_signal_excite(circuit->mna, linear);
    if (!small_signal_respond(circuit->mna, linear, frequency))
        return false;
    if (is_first)
        small_signal_warn_of_switches(circuit->mna, linear);
    return true;
}

bool circuit_prepare_injection(Circuit *circuit, Injectable *found) {
    injector_hold_sources(circuit->mna);
    *found = injector_survey(circuit->mna);
    return small_signal_has_sources(circuit->mna);
}

void circuit_inject(Circuit *circuit, Wavelet wavelet) {
    injector_send(circuit->mna, wavelet);
}

bool circuit_awaits_mechanics(const Circuit *circuit) {
    return breakpoints_final_timer_is_due(circuit->breakpoints);
}

bool circuit_pass_instant(Circuit *circuit) {
    return mna_refresh(circuit->mna) && breakpoints_fire(circuit->breakpoints, true);
}

/* Steps of a fixed length are not cut short only to fill the macro step. */
static bool fixed_step_would_be_cut(const Circuit *circuit, double start, double until) {
    double time = circuit->mna->state->time, step = step_limit(circuit->stepping);
    return time >= start + step / 2 && time + step > until + time_resolution(time);
}

/* Nor are those of a large circuit that exchanges nothing, since a new length costs a factorization. */
static bool free_step_would_be_cut(const Circuit *circuit, double start, double until) {
    const Mna *mna = circuit->mna;
    const double time = mna->state->time;
    return lu_is_costly(mna->equations.lu) && !mna->half->model->couplings->len && time > start &&
           !mna->state->discontinuity.jump &&
           time + 2 * smaller(circuit->stepping->state->control.step, step_limit(circuit->stepping)) > until;
}

static bool take_step(const Circuit *circuit, double until) {
    const MnaState *state = circuit->mna->state;
    const Ringing *ringing = &circuit->stepping->ringing;
    Stepper *stepper = circuit->stepper;
    const double from = state->time, breakpoint = breakpoints_next(circuit->breakpoints),
                 limit = instant_before(breakpoint, until);
    if (state->discontinuity.jump)
        return stepper->reinitialise(stepper, limit);
    if (ringing_is_being_damped(ringing))
        return step_damp_ringing(circuit->stepping,
                                 circuit->mna->logic ? smaller(limit, logic_next_event(circuit->mna->logic))
                                                     : limit);
    const bool ok = stepper->step(stepper, limit);
    if (ok && ringing->state && state->time > from)
        ringing_follow(ringing, state->time - from, breakpoint);
    return ok;
}

/* In steps times unknowns. Four passes of Newton's method count as a step too, since one near a fold may take
 * thousands. */
static uint64_t work_of(const Mna *mna, uint64_t steps, uint64_t passes_before) {
    return (steps + (mna->half->stats->newton_passes - passes_before) / 4) * (uint64_t)mna->network.size;
}

bool circuit_advance(Circuit *circuit, double soon, double until) {
    Mna *mna = circuit->mna;
    MnaState *state = mna->state;
    Stepper *stepper = circuit->stepper;
    const Track *track = &mna->half->log->tracks[CIRCUIT_TRACK];
    const uint64_t modes_at_start = state->modes;
    const double start = state->time;
    const uint64_t most_events = mna->half->stats->logic_events + MOST_LOGIC_EVENTS_AT_ONCE;
    bool started_on_breakpoint = false;
    circuit->is_at_section = false;
    commit_begin_macro_step(&circuit->stepping->commit);
    if (mna->network.parts->len == 0 && track->channel_count == 0)
        state->time = until;
    const uint64_t passes = mna->half->stats->newton_passes;
    for (uint64_t steps = 0;
         state->time < until && !track_is_full(track) && work_of(mna, steps, passes) < MOST_WORK_AT_ONCE;
         steps++) {
        if (!mna_refresh(mna))
            return false;
        if (breakpoints_next(circuit->breakpoints) <= instant_end(state->time)) {
            started_on_breakpoint |= state->time == start;
            bool closes_a_period = state->time > start && state->time >= soon &&
                                   (!started_on_breakpoint || state->modes == modes_at_start);
            if (closes_a_period || circuit_awaits_mechanics(circuit))
                break;
            if (!breakpoints_fire(circuit->breakpoints, true) || !mna_refresh(mna))
                return false;
        }
        if (soon < until && (stepper->has_fixed_steps ? fixed_step_would_be_cut(circuit, start, until)
                                                      : free_step_would_be_cut(circuit, start, until)))
            break;
        const double from = state->time;
        if (!take_step(circuit, until))
            return false;
        if (mna->flows.count)
            stability_follow(&circuit->stepping->stability, state->time - from,
                             smaller(breakpoints_next(circuit->breakpoints) - from,
                                     inputs_outlook(&mna->inputs)->max_step));
        circuit->is_at_section = circuit->orbit && circuit_orbit_follow(circuit->orbit, from);
        if (circuit->is_at_section || mna->half->stats->logic_events > most_events)
            break;
    }
    return mna_check_shunts(mna);
}

double circuit_time(const Circuit *circuit) {
    return circuit->mna->state->time;
}

EnergyAccount circuit_account(const Circuit *circuit, const Instance *instance) {
    EnergyAccount sum = {0};
    for (const Part *part = circuit->mna->network.by_instance[instance->index]; part && part->energy;
         part = part->next_subpart) {
        sum.share.supplied += part->energy->supplied;
        sum.share.lost += part->energy->dissipated;
        sum.handled += part->energy->swing;
    }
    return sum;
}

double circuit_imbalance(const Circuit *circuit) {
    return energy_imbalance(circuit->stepping->commit.energy.total);
}

void circuit_log_instant(Circuit *circuit, Log *log) {
    commit_log_instant(&circuit->stepping->commit, log);
}

void circuit_pack(const Circuit *circuit, CircuitOutput *output) {
    const Mna *mna = circuit->mna;
    const Model *model = mna->half->model;
    const Track *track = &output->log->tracks[CIRCUIT_TRACK];
    output->is_at_section = circuit->is_at_section;
    memcpy(output->user_data, mna->user_data, sizeof(double) * (size_t)model->slot_count);
    EACH (const CouplingVariable, coupling, model->couplings) {
        Assumption *assumed = &output->assumed[coupling->index];
        const Carried *carried = &mna->network.carried[coupling->index];
        assumed->end = assumed->is_modelled ? mna->x[carried->speed] : ramp_at(&assumed->value, output->to);
        assumed->enough = coupling->instance->is_heat_port && !coupling->signal
                              ? thermal_monitor_tolerance(mna->network.by_instance[coupling->instance->index])
                              : 0;
        assumed->area = carried->speed ? track_integral(track, coupling->carried_channel) : 0;
        assumed->impulse = carried->effort ? track_integral(track, coupling->effort_channel) : 0;
    }
}

void circuit_follow_world(Circuit *circuit) {
    EACH (Part, part, circuit->mna->network.parts)
        mna_restamp(circuit->mna, part);
}

void circuit_reset(Circuit *circuit, const Instance *instance, bool power_cycle) {
    Mna *mna = circuit->mna;
    Part *part = mna->network.by_instance[instance->index];
    if (!part)
        return;
    mna_look_at(mna, 0, mna->x);
    component_reset(&part->core, power_cycle);
    /* A monitor with a heat port is reset as that port. */
    if (part->monitor && !instance->heat_port)
        component_reset(&part->monitor->core, power_cycle);
    mna_take_charges(mna);
}

bool circuit_send_text(Circuit *circuit, const Instance *instance, const char *text) {
    Mna *mna = circuit->mna;
    mna_look_at(mna, 0, mna->x);
    return instance->type->device.receive_text(&mna->network.by_instance[instance->index]->api, text);
}

void circuit_check_stability(Circuit *circuit) {
    Stepping *stepping = circuit->stepping;
    stability_check_at_end(&stepping->stability,
                           smaller(stepping->state->control.step, step_longest(stepping)));
}

bool circuit_undo_runaway(Circuit *circuit, double start, const void *checkpoint) {
    Stability *stability = &circuit->stepping->stability;
    const StabilityState failed = *stability->state;
    if (!stability_has_run_away(stability, start))
        return false;
    state_load(circuit->mna->half->state, checkpoint);
    circuit_follow_state(circuit);
    circuit->mna->half->report->status = GYR_OK;
    stability_stop_following(stability, &failed);
    return true;
}

void circuit_follow_state(Circuit *circuit) {
    mna_follow_state(circuit->mna);
}

void circuit_forget(Circuit *circuit) {
    mna_follow_state(circuit->mna);
    circuit_follow_world(circuit);
    solver_forget(&circuit->solver);
    if (circuit->stepper->forget)
        circuit->stepper->forget(circuit->stepper);
}

void circuit_follow_jump(Circuit *circuit) {
    circuit_follow_world(circuit);
    mna_take_charges(circuit->mna);
}
