#include "circuit/orbit/orbit.h"

#include "circuit/devices/thermal_monitor.h"

/* A jump may be this many times the longest step that follows a curved waveform, which is a radian of a sine.
 */
static const double CURVED_STEPS = 5;
/* The errors of the period after a jump are repeated in the next jump, which may be this many times as long.
 */
static const double LATER_JUMPS = 8;
/* Of the ratio of two periods: how far rounding may put it from a whole number. */
static const double ROUNDING = 8 * DBL_EPSILON;

static Mna *mna_of(const CircuitOrbit *orbit) {
    return orbit->stepper->stepping->mna;
}

CircuitOrbit *circuit_orbit_new(Breakpoints *breakpoints, Stepper *stepper) {
    Stepping *stepping = stepper->stepping;
    CircuitOrbit *orbit = NEW(stepping->mna->half->arena, CircuitOrbit, 1);
    *orbit = (CircuitOrbit){breakpoints, stepper, circuit_watch_new(stepping), survival_new(stepping->mna),
                            oscillation_new(stepping)};
    return orbit;
}

bool circuit_orbit_follow(CircuitOrbit *orbit, double from) {
    const double step = mna_of(orbit)->state->time - from;
    if (step > orbit->longest_step) {
        orbit->longest_step = step;
        orbit->its_middle = from + step / 2;
    }
    if (orbit->watch.is_on)
        circuit_watch_follow(&orbit->watch);
    return oscillation_follow(orbit->oscillation, step);
}

/* What a part that declares nothing keeps in its own memory is not undone, so a trial would spoil it. */
static void describe_part(Part *part, Inventory *inventory) {
    const gyr_device *device = part->core.device;
    const bool may_write_work = !device->declare && !component_is_helper(&part->core) &&
                                (device->calculate_current || device->on_event || device->check_failure);
    inventory_add_component(inventory, &part->core);
    if (may_write_work)
        inventory_add_discrete(inventory, part->core.work.start, part->core.work.size);
    inventory->is_opaque |= (may_write_work && part->core.allocated) || (device->flags & GYR_FINAL_TIMER);
    for (int k = 0; k < part->core.instance->type->slot_count && !component_is_helper(&part->core); k++)
        if (slot_is_to_mechanics(&part->core.instance->type->slots[k]))
            inventory_add_discrete(inventory, &part->api.user_data[k], sizeof(double));
}

void circuit_orbit_describe(const CircuitOrbit *orbit, Inventory *inventory) {
    const Mna *mna = mna_of(orbit);
    EACH (Part, part, mna->network.parts) {
        const int island = part->core.instance->island;
        describe_part(part, inventory);
        /* The mode of the ports only says which response was last used. */
        if (island < 0 || mna->ports[island] != part)
            inventory_add_discrete(inventory, &part->state->mode, sizeof part->state->mode);
    }
    for (guint k = 0; k < mna->network.inputs->len; k++)
        if (input_is_set_by_its_part(ITEM(mna->network.inputs, Input, k)))
            inventory_add_discrete(inventory, &mna->inputs.piece[k].ramp.slope, sizeof(double));
    if (mna->logic)
        logic_describe(mna->logic, inventory);
    inventory->is_opaque |= mna->network.has_companion;
}

double circuit_orbit_horizon(const CircuitOrbit *orbit, double period) {
    const Mna *mna = mna_of(orbit);
    double horizon = INFINITY;
    for (gyr_input k = 1; k < (gyr_input)mna->network.inputs->len; k++) {
        const Piece piece = mna_present_piece(mna, k);
        const double ratio = piece.period > 0 ? period / piece.period : 0;
        if (!(fabs(ratio - round(ratio)) < ROUNDING * ratio))
            horizon =
                smaller(horizon, smaller(piece.until, mna->state->time + CURVED_STEPS * piece.max_step));
    }
    return horizon;
}

bool circuit_orbit_find_fleeting(const CircuitOrbit *orbit, double period, Weights *weights) {
    return survival_weigh(orbit->survival, period, orbit->stepper->stepping->state->control.step, weights);
}

void circuit_orbit_load_leaves(const CircuitOrbit *orbit) {
    Mna *mna = mna_of(orbit);
    mna_look_at(mna, 0, mna->x);
    EACH (const Part, part, mna->network.parts)
        if (part->load_formula)
            part->load_formula(part);
}

void circuit_orbit_follow_time(const CircuitOrbit *orbit, double shift) {
    Mna *mna = mna_of(orbit);
    const Stepping *stepping = orbit->stepper->stepping;
    event_queue_mend(&orbit->breakpoints->timers);
    if (shift > 0)
        tolerances_note_skipped(&stepping->tolerances, LATER_JUMPS * shift / stepping->state->usual_step);
    if (mna->logic)
        logic_mend(mna->logic);
    for (guint k = 1; k < mna->network.inputs->len; k++)
        if (!input_is_set_by_its_part(ITEM(mna->network.inputs, Input, k)))
            mna->inputs.piece[k].ramp.time += shift;
}

/* Temperatures are stamped in steps, which would show as noise in the period map. */
bool circuit_orbit_settle(const CircuitOrbit *orbit) {
    Stepping *stepping = orbit->stepper->stepping;
    Mna *mna = stepping->mna;
    mna_look_at(mna, 0, mna->x);
    EACH (Part, part, mna->network.parts)
        if (part->stamps_temperature && part->core.instance->heat_port)
            thermal_monitor_stamp_now(part);
    if (!mna_refresh(mna))
        return false;
    mna_plan_anew(mna);
    mna_fire_timed_guards(mna, instant_end(mna->state->time));
    if (orbit->stepper->resume)
        orbit->stepper->resume(orbit->stepper);
    if (!reinitialise_in_place(&stepping->reinitialiser, step_usual(stepping)))
        return false;
    energy_balance_follow_stores(&stepping->commit.energy);
    mna_announce(mna, JUMP_OF_RATES, 0);
    return true;
}
