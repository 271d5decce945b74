/* The circuit's equations, and the point at which they stand. Each unknown x has a row
 *
 *     f(x, t, modes) + d/dt q(x, modes) = 0
 *
 * This module gives f, q and their Jacobians G and C. It knows no time step. */
#pragma once

#include "circuit/mna/equations.h"
#include "circuit/mna/stamps.h"
#include "circuit/mna/timed_guards.h"
#include "integrate/discontinuity.h"

typedef enum { PHASE_SETUP, PHASE_STAMP, PHASE_PRE_STEP, PHASE_RUN } Phase;

typedef struct {
    double time;
    uint64_t modes; /* a hash of all the parts' modes */
    Discontinuity discontinuity;
    unsigned planned_revision; /* of the stamps for which the pieces and the timed guards were worked out */
    bool slots_moved;          /* so the waveforms that follow a slot are stale */
    bool charges_moved;        /* a flow's charge may have jumped, though no current flowed */
    bool has_pending;
} MnaState;

typedef struct Mna {
    Half *half;
    Phase phase;
    Network network;
    Stamps stamps;
    Flows flows;
    Inputs inputs;
    TimedGuards timed;
    struct Transfer *transfer; /* for whoever asks how the circuit would answer a current */
    Logic *logic;              /* null if no part has a logic pin */
    gyr_input *coupling_input; /* by coupling variable; 0 if it is not used */
    gyr_input injected;        /* the first of the injector's two, or 0 */
    Part **ports;              /* by island: the helper that carries its speeds, or null */

    /* These two are built again when the layout changes, which `layout` counts. */
    Elimination elimination;
    Equations equations;
    unsigned layout;
    const Configuration *configuration; /* null once the modes have changed */

    MnaState *state;
    double *x;         /* state: the solution at state->time */
    double *pending;   /* state, by row: charge that a reset has asked for, and the next step puts in */
    double *user_data; /* state */
    gyr_trace *rates;  /* state, by slot: what gyr_accumulate() was given in the last step */

    gyr_now now; /* what the hooks see */
    bool at_dc;
    double source_scale;     /* 1, but while the sources are being stepped up */
    const Instance *culprit; /* the part that last kept a solver from going on, or null */
} Mna;

/* It has no parts yet. */
Mna *mna_new(Half *half);

/* Adds a part of the netlist, or with another device a helper for it. */
Part *mna_add_part(Mna *mna, const Instance *instance, const gyr_device *device);

/* Once every part has been set up. */
void mna_close(Mna *mna);

static inline void mna_announce(Mna *mna, Jump jump, uint64_t cause) {
    discontinuity_announce(&mna->state->discontinuity, jump, cause);
}

/* For mna_announce(): a comparison of an expression, by its guard, has gone up or down. It is never zero. */
static inline uint64_t cause_of_latch(int guard, bool is_up) {
    return mix((uint64_t)guard << 8 | is_up) | 1;
}

/* ---- Modes and stamps ---- */

void mna_set_mode(Mna *mna, Part *part, int32_t mode);
void mna_fail(Mna *mna, Part *part, const char *format, va_list arguments) G_GNUC_PRINTF(3, 0);

/* Has the part stamp again before the equations are next used. */
void mna_restamp(Mna *mna, Part *part);

/* See stamps_sensitivity(). The caller must have it stamp again. */
double mna_sensitivity(Mna *mna, Part *part);

/* Switches the parts whose timed guards are due. */
void mna_fire_timed_guards(Mna *mna, double due);

/* Works out the pieces of the waveforms and the timed guards again, for the present instant. */
void mna_plan_anew(Mna *mna);

/* Takes the logic's events up to the present instant, or while it is starting lets it settle. Returns whether
 * the circuit may have changed. */
bool mna_fire_logic(Mna *mna, bool decides);

bool mna_update(Mna *mna);

/* Brings the equations up to date with the state. Returns false after an error. Undoing a step puts back the
 * pieces but not the stamps, so either may be the stale one. */
static inline bool mna_refresh(Mna *mna) {
    const MnaState *state = mna->state;
    return !(stamps_are_stale(&mna->stamps) || state->planned_revision != *mna->stamps.latest ||
             state->slots_moved) ||
           mna_update(mna);
}

/* Call it after the state has been loaded. */
void mna_follow_state(Mna *mna);

void mna_set_dc(Mna *mna, bool at_dc);

const Configuration *mna_find_configuration(Mna *mna);

static inline const Configuration *mna_configuration(Mna *mna) {
    return mna->configuration ? mna->configuration : mna_find_configuration(mna);
}

/* Whether the layout has changed since the caller last asked. */
static inline bool mna_has_new_layout(const Mna *mna, unsigned *last_seen) {
    bool is_new = *last_seen != mna->layout;
    *last_seen = mna->layout;
    return is_new;
}

static inline Piece mna_present_piece(const Mna *mna, gyr_input input) {
    return inputs_piece_at(&mna->inputs, input, instant_end(mna->state->time));
}

/* Appends the periods of the sources and the parts that repeat now. */
void mna_list_clocks(const Mna *mna, GArray *periods);

/* ---- Points ---- */

static inline void mna_show_carried(const Mna *mna, const double *x) {
    EACH (const Carried, carried, mna->network.in_use)
        if (carried->slot)
            *carried->slot = x[carried->speed];
}

/* Shows the hooks the solution `x`, some time after the state's. */
static inline void mna_look_at(Mna *mna, double elapsed, const double *x) {
    mna->now.time = mna->state->time + elapsed;
    mna->now.x = x;
    inputs_evaluate(&mna->inputs, mna->state->time, elapsed, mna->elimination.slot_count);
    mna_show_carried(mna, x);
}

/* Also brings `u` up to date, which costs a call of each curved waveform and which no hook reads. */
static inline void mna_look_with_inputs(Mna *mna, double elapsed, const double *x) {
    mna->now.time = mna->state->time + elapsed;
    mna->now.x = x;
    inputs_evaluate(&mna->inputs, mna->state->time, elapsed, mna->elimination.active_count);
    mna_show_carried(mna, x);
}

/* Makes the flows' charges those of the state's solution. */
void mna_take_charges(Mna *mna);

/* G and C with the flows as they were last evaluated, by entry of the pattern. The flows' conductances count
 * `flow_gain` times. */
void mna_linearise(Mna *mna, double flow_gain, double *g, double *c);

void mna_clear_pending(Mna *mna);

/* Returns false, after an error, if the state's solution rests on a shunt that the engine added. */
bool mna_check_shunts(const Mna *mna);

/* Whether two windings have next to no leakage, in the Configuration that was last asked for. */
bool mna_has_a_perfect_coupling(const Mna *mna);

static inline void mna_blame(Mna *mna, gyr_unknown unknown) {
    if (unknown)
        mna->culprit = network_user_of(&mna->network, unknown);
}
