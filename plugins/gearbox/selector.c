/* The lever, the gate and the sleeves. A shift runs through
 *
 *     SEATED → HELD_IN → PULLING → [CROSSING] → APPROACHING → SLIPPING → [GRINDING] → DROPPING → SEATED
 *
 * HELD_IN and the two phases of slip end at a guard, and the others at the timer. The lever may move at any
 * time: a sleeve that is on its way in then comes back out. */
#include "gearbox.h"

static Selector *selector_of(const gyr_mech *mech) {
    return &box_of(mech)->selector;
}

static const Train *gear_at(const gyr_mech *mech, int index) {
    return &box_of(mech)->spec->gear[index];
}

static const Synchro *gate_of(const gyr_mech *mech) {
    return &box_of(mech)->spec->synchro[selector_of(mech)->gate];
}

static void put_fork_on(const gyr_mech *mech, const Synchro *gate) {
    selector_of(mech)->gate = (int)(gate - box_of(mech)->spec->synchro);
}

static double sleeve_share(const gyr_mech *mech) {
    const Selector *selector = selector_of(mech);
    double span = selector->phase_ends - selector->phase_began;
    double done = span > 0 ? (mech->now->time - selector->phase_began) / span : 1;
    return selector->from + (selector->to - selector->from) * done;
}

double selector_sleeve(const gyr_mech *mech) {
    return sleeve_share(mech) * gate_of(mech)->travel;
}

/* ---- Phases ---- */

static void enter(gyr_mech *mech, Phase phase, double to, double duration) {
    Selector *selector = selector_of(mech);
    selector->from = isinf(duration) ? to : sleeve_share(mech);
    selector->to = to;
    selector->phase = phase;
    selector->phase_began = mech->now->time;
    selector->phase_ends = mech->now->time + duration;
}

/* From gear to gear with matched speeds, a shift takes the time of the new gear's synchro. */
static double shift_time(const gyr_mech *mech) {
    const Selector *selector = selector_of(mech);
    const Synchro *synchro =
        selector->wanted == NO_GEAR ? gate_of(mech) : gear_at(mech, selector->wanted)->synchro;
    return synchro->time * oil_heaviness(mech);
}

static bool must_cross(const gyr_mech *mech) {
    const Selector *selector = selector_of(mech);
    return selector->wanted != NO_GEAR && gear_at(mech, selector->wanted)->synchro != gate_of(mech);
}

/* A whole stroke takes half of the time that the gate leaves. */
static void slide(gyr_mech *mech, Phase phase, double to) {
    double stroke = shift_time(mech) * (1 - selector_of(mech)->crosses * mech->param[GATE_SHARE]) / 2;
    enter(mech, phase, to, stroke * fabs(to - sleeve_share(mech)));
}

static double blocker(const gyr_mech *mech) {
    return 1 - mech->param[DROP_SHARE];
}

static void leave_middle(gyr_mech *mech) {
    Selector *selector = selector_of(mech);
    if (selector->wanted == NO_GEAR) {
        enter(mech, NEUTRAL, 0, INFINITY);
        if (selector->lever == 0)
            gyr_mech_emit(mech, "neutral", "after %.4g s", mech->now->time - selector->shift_began);
    } else if (must_cross(mech)) {
        enter(mech, CROSSING, 0, shift_time(mech) * mech->param[GATE_SHARE]);
        put_fork_on(mech, gear_at(mech, selector->wanted)->synchro);
    } else {
        selector->gear = selector->wanted;
        slide(mech, APPROACHING, blocker(mech));
    }
}

static void press_cone(gyr_mech *mech) {
    Selector *selector = selector_of(mech);
    selector->slip_began = mech->now->time;
    selector->slip_sign = cone_slip(mech) < 0 ? -1 : 1;
    selector->cone_torque = cone_torque(mech);
    enter(mech, SLIPPING, blocker(mech), INFINITY);
}

static void grind(gyr_mech *mech) {
    enter(mech, GRINDING, blocker(mech), INFINITY);
    gyr_mech_emit(mech, "grind", INTENSITY "%s: the input is still %.4g rad/s off after %.4g s of slip",
                  grind_intensity(mech), gear_name(loaded_gear(mech)), fabs(cone_slip(mech)),
                  mech->now->time - selector_of(mech)->slip_began);
}

static void give_up(gyr_mech *mech) {
    Selector *selector = selector_of(mech);
    gyr_mech_emit(mech, "refuse",
                  "%s after %.4g s: the cone cannot match the speeds, which are %.4g rad/s apart; "
                  "open the clutch and move the lever again",
                  gear_name(loaded_gear(mech)), mech->now->time - selector->shift_began,
                  fabs(cone_slip(mech)));
    selector->wanted = NO_GEAR;
    slide(mech, PULLING, 0);
}

/* The dogs land in the middle of their play. */
static void seat(gyr_mech *mech) {
    const Gearbox *box = box_of(mech);
    Selector *selector = selector_of(mech);
    selector->lash_centre =
        box->shaft[INPUT_SHAFT]->pos - gear_at(mech, selector->gear)->ratio * box->shaft[OUTPUT_SHAFT]->pos;
    enter(mech, SEATED, 1, INFINITY);
}

static void finish(gyr_mech *mech) {
    const Selector *selector = selector_of(mech);
    double span = selector->phase_ends - selector->phase_began;
    double speed = span > 0 ? gate_of(mech)->travel * (selector->to - selector->from) / span : 0;
    history_of(mech)->seating_energy = mech->param[SLEEVE_MASS] * speed * speed / 2;
    gyr_mech_emit(mech, "shift", "%s after %.4g s, of which the cone slipped for %.4g s",
                  gear_name(gear_at(mech, selector->gear)), mech->now->time - selector->shift_began,
                  selector->phase_began - selector->slip_began);
    seat(mech);
}

/* ---- What ends them ---- */

static void read_lever(gyr_mech *mech) {
    const Spec *spec = box_of(mech)->spec;
    double number = rint(mech->param[GEAR]);
    int index = spec_find_gear(spec, number);
    bool has_reverse = spec_find_gear(spec, -1) != NO_GEAR, exists = number == 0 || index != NO_GEAR;
    if (!exists)
        gyr_mech_refuse(mech, "gear is %g, but must be from %d to %d: %s has no such gear", number,
                        -has_reverse, spec->gear_count - has_reverse, mech->given[SPEC]->text);
    selector_of(mech)->lever = exists ? (int)number : 0;
    selector_of(mech)->wanted = index;
    selector_of(mech)->shift_began = mech->now->time;
}

double selector_lever_guard(const gyr_mech *mech) {
    return 0.5 - fabs(mech->param[GEAR] - selector_of(mech)->lever);
}

void selector_on_lever(gyr_mech *mech) {
    Selector *selector = selector_of(mech);
    read_lever(mech);
    selector->crosses = must_cross(mech);
    if (dogs_are_in(mech))
        enter(mech, selector->wanted == selector->gear ? SEATED : HELD_IN, 1, INFINITY);
    else if (selector->phase == NEUTRAL)
        leave_middle(mech);
    else if (selector->phase >= APPROACHING)
        slide(mech, PULLING, 0);
    selector_apply(mech);
}

static bool is_blocked(const Selector *selector) {
    return selector->phase == SLIPPING || selector->phase == GRINDING;
}

double selector_phase_guard(const gyr_mech *mech) {
    const Selector *selector = selector_of(mech);
    if (selector->phase == HELD_IN)
        return fabs(box_of(mech)->mesh->reaction) - mech->param[RELEASE_TORQUE];
    return is_blocked(selector) ? selector->slip_sign * cone_slip(mech) - mech->param[PASS_SPEED] : 1;
}

void selector_on_phase_guard(gyr_mech *mech) {
    if (selector_of(mech)->phase == HELD_IN)
        slide(mech, PULLING, 0);
    else if (fabs(cone_slip(mech)) > 2 * mech->param[PASS_SPEED])
        selector_of(mech)->slip_sign *= -1; /* a speed jumped right across the match */
    else
        slide(mech, DROPPING, 1);
    selector_apply(mech);
}

static bool grinds_next(const gyr_mech *mech) {
    return selector_of(mech)->phase == SLIPPING && mech->param[GRIND_AFTER] < mech->param[REFUSE_AFTER];
}

void selector_on_timer(gyr_mech *mech) {
    Selector *selector = selector_of(mech);
    if (!selector->has_started) {
        selector->has_started = true;
        if (selector->phase == SEATED)
            seat(mech);
    } else if (is_blocked(selector)) {
        (grinds_next(mech) ? grind : give_up)(mech);
    } else if (selector->phase == APPROACHING) {
        press_cone(mech);
    } else if (selector->phase == DROPPING) {
        finish(mech);
    } else {
        leave_middle(mech);
    }
    selector_apply(mech);
}

/* ---- The mesh and the timer ---- */

static void start(gyr_mech *mech) {
    Selector *selector = selector_of(mech);
    read_lever(mech);
    selector->gear = selector->wanted;
    /* In neutral the lever rests on the middle sleeve. */
    const Spec *spec = box_of(mech)->spec;
    put_fork_on(
        mech,
        gear_at(mech, selector->gear == NO_GEAR ? (spec->gear_count - 1) / 2 : selector->gear)->synchro);
    enter(mech, selector->gear == NO_GEAR ? NEUTRAL : SEATED, selector->gear != NO_GEAR, INFINITY);
}

/* A gear with no teeth has nothing to match. One that PowerCycle has mended must be matched afresh. */
static void follow_damage(gyr_mech *mech) {
    Selector *selector = selector_of(mech);
    bool was_toothless = selector->is_toothless;
    selector->is_toothless = selector->gear != NO_GEAR && damage_of(mech)->stripped[selector->gear];
    if (selector->is_toothless && is_blocked(selector)) {
        slide(mech, DROPPING, 1);
    } else if (was_toothless && !selector->is_toothless && (dogs_are_in(mech) || cone_is_pressed(mech))) {
        selector->shift_began = mech->now->time;
        slide(mech, PULLING, 0);
    }
}

static double next_instant(const gyr_mech *mech) {
    const Selector *selector = selector_of(mech);
    if (!selector->has_started)
        return mech->now->time;
    return is_blocked(selector)
               ? selector->slip_began + mech->param[grinds_next(mech) ? GRIND_AFTER : REFUSE_AFTER]
               : selector->phase_ends;
}

/* Until the first instant a gear is rigid, so that the starting speeds follow from it. */
void selector_apply(gyr_mech *mech) {
    const Selector *selector = selector_of(mech);
    gyr_axis *mesh = box_of(mech)->mesh;
    if (!selector->has_started)
        start(mech);
    follow_damage(mech);
    const Train *gear = loaded_gear(mech);
    mesh_open(mesh);
    if (gear)
        mesh_set_ratio(mesh, gear->ratio);
    if (gear && dogs_are_in(mech))
        mesh_close(mesh, selector->lash_centre, selector->has_started ? mesh_gap(gear) : 0);
    gyr_mech_schedule(mech, next_instant(mech));
}
