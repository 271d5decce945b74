#include "mechanics/mechanics.h"

#include "mechanics/changes.h"
#include "mechanics/coupling/response.h"
#include "mechanics/coupling/ripple.h"
#include "mechanics/host.h"
#include "mechanics/linearisation.h"
#include "mechanics/members.h"
#include "mechanics/orbit.h"
#include "mechanics/subsystem.h"

/* An island, with its side of the bus. */
typedef struct {
    Subsystem *subsystem;
    Mechanism *mechanism;
    Course course;
    Ripple ripple;
    Response response;
    Tracking tracking;
    Point ahead; /* scratch for publishing */
} Side;

struct Mechanics {
    Half *half;
    GArray *sides; /* by island */
    GPtrArray *subsystems;
    Slots slots;
    CircuitSignals circuit;
    double *lags; /* scratch for tracking */
    MechanicsOutput output;
};

static void allocate(Mechanics *mechanics) {
    const Model *model = mechanics->half->model;
    State *state = mechanics->half->state;
    Arena *arena = mechanics->half->arena;
    const guint channels = model->logged[CIRCUIT_TRACK]->len;
    mechanics->slots =
        (Slots){STATE_NEW(state, double, model->slot_count), STATE_NEW(state, double, model->slot_count)};
    mechanics->circuit = (CircuitSignals){STATE_NEW(state, Ramp, channels), STATE_NEW(state, Ramp, channels),
                                          STATE_NEW(state, double, model->slot_count)};
    mechanics->lags = NEW(arena, double, model->couplings->len);
    mechanics->output = (MechanicsOutput){.fidelity = NEW(arena, Fidelity, model->islands->len),
                                          .rates = STATE_NEW(state, BusRate, model->islands->len),
                                          .published = NEW(arena, Ramp, model->couplings->len),
                                          .lag_area = NEW(arena, double, model->couplings->len),
                                          .response = STATE_NEW(state, double, model->response_size)};
}

/* To try a drive on a part that sees only means is to call its physics_receive, which must be undone. So such
 * an island's state is a section of its own. */
static State *section_for(const Half *half, int island) {
    EACH (const Instance, instance, model_island(half->model, island)->instances)
        if (instance_sees_only_means(instance) && instance->type->device.physics_receive)
            return state_new(half->arena, half->state);
    return NULL;
}

static void note_lost_ripple(const Mechanism *mechanism) {
    EACH (const Instance, instance, mechanism->island->instances)
        if (mechanism->detail >= DETAIL_SWING && instance_sees_only_means(instance))
            report_tell(
                mechanism->half->report, GYR_NOTE, instance->call->place,
                "%s: its plugin sends the mechanics one mean for each step of the circuit, so a ripple in "
                "their motion may measure too small; give .tran a maximum step, or use gyr_accumulate()",
                instance->call->label);
}

static bool add_side(Mechanics *mechanics, int island) {
    Half *half = mechanics->half;
    State *whole = half->state, *own = section_for(half, island);
    half->state = own ? own : whole;
    Mechanism *mechanism = mechanism_new(half, island, &mechanics->circuit);
    Subsystem *subsystem = subsystem_new(mechanism, &mechanics_host, mechanics->slots);
    half->state = whole;
    if (!subsystem)
        return false;
    note_lost_ripple(mechanism);
    Side side = {subsystem,
                 mechanism,
                 course_new(mechanism, mechanics->slots),
                 ripple_new(subsystem->matrix, own),
                 response_new(subsystem->matrix),
                 tracking_new(mechanism, mechanics->slots.now, &mechanics->output, mechanics->lags),
                 point_new(mechanism)};
    g_array_append_val(mechanics->sides, side);
    g_ptr_array_add(mechanics->subsystems, subsystem);
    return true;
}

Mechanics *mechanics_new(Arena *arena, const Setting *setting, Report *report, gyr_stats *stats) {
    Mechanics *mechanics = NEW(arena, Mechanics, 1);
    mechanics->half = half_new(arena, setting, &mechanical_half_hooks, report, stats);
    mechanics->sides = arena_array(arena, sizeof(Side));
    mechanics->subsystems = arena_list(arena);
    allocate(mechanics);
    for (int island = 0; island < (int)setting->model->islands->len; island++)
        if (!add_side(mechanics, island))
            return NULL;
    return mechanics;
}

Half *mechanics_half(const Mechanics *mechanics) {
    return mechanics->half;
}

/* Looks at the present and at two instants ahead of it, on the present accelerations, and draws each coupling
 * variable's ramp through them. */
static void publish_derivatives(const Mechanics *mechanics, const Side *side, double ahead) {
    Mechanism *mechanism = side->mechanism;
    const GPtrArray *couplings = mechanism->island->couplings;
    const Point *start = &mechanism->start, *view = &side->ahead;
    double time = mechanism->state->time;
    for (int nth = 2; nth >= 0 && couplings->len; nth--) {
        double elapsed = nth * ahead;
        copy_unknowns(mechanism, view->x, start->x);
        copy_unknowns(mechanism, view->acceleration, start->acceleration);
        for (int k = 1; k <= mechanism->count; k++) {
            view->x[k] += elapsed * start->acceleration[k];
            view->pos[k] = start->pos[k] + elapsed * (start->x[k] + view->x[k]) / 2;
        }
        mechanism_look_at(mechanism, time + elapsed, nth ? view : start);
        EACH (const CouplingVariable, coupling, couplings) {
            Ramp *ramp = &mechanics->output.published[coupling->index];
            *(nth == 0   ? &ramp->value
              : nth == 1 ? &ramp->slope
                         : &ramp->curve) = tracking_value(&side->tracking, coupling);
        }
    }
    EACH (const CouplingVariable, coupling, couplings) {
        Ramp *ramp = &mechanics->output.published[coupling->index];
        double first = ramp->slope - ramp->value, bend = (ramp->curve - ramp->slope - first) / 2;
        *ramp = (Ramp){time, ramp->value, (first - bend) / ahead,
                       coupling->is_position ? bend / (ahead * ahead) : 0};
    }
}

void mechanics_rebase(Mechanics *mechanics, const CircuitOutput *circuit) {
    EACH_ITEM (const Side, side, mechanics->sides)
        course_take_instant(&side->course, circuit);
}

bool mechanics_start(Mechanics *mechanics, const CircuitOutput *circuit) {
    mechanics_rebase(mechanics, circuit);
    EACH_ITEM (const Side, side, mechanics->sides) {
        if (!subsystem_start(side->subsystem))
            return false;
        publish_derivatives(mechanics, side, side->subsystem->stepper.state->control.step);
    }
    return report_ok(mechanics->half->report);
}

bool mechanics_hold(Mechanics *mechanics, const CircuitOutput *circuit) {
    /* Twice, so that no slot shows a gain. */
    mechanics_rebase(mechanics, circuit);
    mechanics_rebase(mechanics, circuit);
    EACH_ITEM (const Side, side, mechanics->sides) {
        Mechanism *mechanism = side->mechanism;
        mechanism->now.step = 0;
        mechanism_look_at_start(mechanism);
        course_receive(&side->course);
        if (!island_reinitialise(&side->subsystem->reinitialiser, INFINITY, false))
            return false;
        mechanism_look_at_start(mechanism);
        if (mechanics->half->setting->kind == ANALYSIS_TRAN)
            response_follow(&side->response, circuit, true, &mechanics->output);
    }
    return report_ok(mechanics->half->report);
}

/* It stops short after an error, or once the log is full. */
static void follow_course(Side *side, const CircuitOutput *circuit, double until, double longest) {
    Mechanism *mechanism = side->mechanism;
    if (mechanism->state->stiff_bus != circuit->stiff_bus)
        mechanism_announce(mechanism, JUMP_OF_MODES);
    mechanism->now.stiff_bus = mechanism->state->stiff_bus = circuit->stiff_bus;
    if (course_survey(&side->course, circuit) && !circuit->stiff_bus) {
        ripple_weigh(&side->ripple, &side->course);
        mechanism_look_at_start(mechanism);
    }
    course_plan(&side->course);
    for (double end = circuit->from; end < until;) {
        end = smaller(course_next_span(&side->course), until);
        mechanism_announce(mechanism, JUMP_OF_RATES);
        if (!subsystem_advance(side->subsystem, end, longest, &side->tracking) ||
            mechanism->state->time < end)
            return;
    }
}

static bool advance(Mechanics *mechanics, Side *side, const CircuitOutput *circuit, double longest) {
    Mechanism *mechanism = side->mechanism;
    MechanicsOutput *output = &mechanics->output;
    const Track *track = &mechanics->half->log->tracks[mechanism->track];
    if (mechanism->island->couplings->len || side->course.drives->len)
        mechanism_look_at_start(mechanism);
    tracking_begin(&side->tracking, circuit);
    side->tracking.share = island_tolerances_share_for_bus(&side->subsystem->stepper.in_hand.tolerances);
    if (side->course.drives->len)
        follow_course(side, circuit, output->reached, longest);
    else
        subsystem_advance(side->subsystem, output->reached, longest, &side->tracking);
    output->reached = smaller(output->reached, mechanism->state->time);
    output->fill = larger(output->fill, track->capacity ? (double)track->count / (double)track->capacity : 0);
    if (!report_ok(mechanics->half->report))
        return false;
    const bool had_event = output->fidelity[mechanism->track - 1].has_event;
    if (had_event)
        publish_derivatives(mechanics, side, circuit->wanted / 1024);
    response_follow(&side->response, circuit, had_event, output);
    return true;
}

void mechanics_advance(Mechanics *mechanics, const CircuitOutput *circuit) {
    const Setting *setting = mechanics->half->setting;
    double longest = smaller(LONGEST_STEP * setting_time_scale(setting, circuit->from), setting->max_step);
    if (setting->options->substeps > 1)
        longest = smaller(longest, (circuit->to - circuit->from) / setting->options->substeps);
    mechanics->output.reached = circuit->to;
    mechanics->output.fill = 0;
    EACH_ITEM (Side, side, mechanics->sides)
        if (!advance(mechanics, side, circuit, longest))
            return;
}

const MechanicsOutput *mechanics_output(const Mechanics *mechanics) {
    return &mechanics->output;
}

void mechanics_linearise(Mechanics *mechanics, LinearModel *linear) {
    EACH_ITEM (Side, side, mechanics->sides)
        island_linearise(side->subsystem, &side->course, &side->tracking, linear);
}

void mechanics_note_what_blocks(const Mechanics *mechanics) {
    EACH_ITEM (const Side, side, mechanics->sides)
        island_note_what_blocks(side->mechanism);
}

EnergyAccount mechanics_account(const Mechanics *mechanics, const Instance *instance) {
    const Member *member = member_with(mechanics->half->by_instance[instance->index]);
    return member
               ? (EnergyAccount){member->state->share, energy_handled_by(&member->subsystem->energy, member)}
               : (EnergyAccount){0};
}

double mechanics_imbalance(const Mechanics *mechanics) {
    double sum = 0;
    EACH_ITEM (const Side, side, mechanics->sides)
        sum += energy_imbalance(side->subsystem->energy.totals->total);
    return sum;
}

void mechanics_log_instant(Mechanics *mechanics, Log *log) {
    EACH_ITEM (const Side, side, mechanics->sides)
        island_log_instant(&side->subsystem->commit, log);
}

void mechanics_set(Mechanics *mechanics, const Instance *instance, int param, double value) {
    const Member *member = member_with(mechanics->half->by_instance[instance->index]);
    if (!member)
        return;
    mechanism_look_at_start(member->mechanism);
    half_set(mechanics->half, instance, param, value);
    changes_apply(&member->subsystem->energy);
}

void mechanics_follow_variable(Mechanics *mechanics, int variable) {
    EACH_ITEM (const Side, side, mechanics->sides)
        mechanism_look_at_start(side->mechanism);
    half_follow_variable(mechanics->half, variable);
    EACH_ITEM (const Side, side, mechanics->sides)
        changes_apply(&side->subsystem->energy);
}

void mechanics_reset(Mechanics *mechanics, const Instance *instance, bool power_cycle) {
    Member *member = member_with(mechanics->half->by_instance[instance->index]);
    if (!member)
        return;
    mechanism_look_at_start(member->mechanism);
    subsystem_reset(member->subsystem, member, power_cycle);
    changes_apply(&member->subsystem->energy);
}

void mechanics_follow_state(Mechanics *mechanics) {
    EACH_ITEM (const Side, side, mechanics->sides) {
        matrix_invalidate(side->subsystem->matrix);
        side->mechanism->now.stiff_bus = side->mechanism->state->stiff_bus;
    }
}

void mechanics_forget(Mechanics *mechanics) {
    mechanics_follow_state(mechanics);
    EACH_ITEM (const Side, side, mechanics->sides)
        lu_forget(side->subsystem->matrix->lu);
}

void mechanics_follow_jump(Mechanics *mechanics) {
    EACH_ITEM (const Side, side, mechanics->sides) {
        subsystem_follow_jump(side->subsystem);
        publish_derivatives(mechanics, side, side->subsystem->stepper.state->control.step);
    }
}

const GPtrArray *mechanics_islands(const Mechanics *mechanics) {
    return mechanics->subsystems;
}

void mechanics_settle(Mechanics *mechanics) {
    islands_settle(mechanics->subsystems);
    EACH_ITEM (const Side, side, mechanics->sides)
        publish_derivatives(mechanics, side, side->subsystem->stepper.state->control.step / 1024);
}
