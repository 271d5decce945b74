/* A wave w that arrives a delay τ after it leaves.
 *
 * It is recorded and played back, so no step can be longer than τ. A short delay would then set the pace of a
 * whole run. So while w hardly bends within τ, the arriving wave b comes from Padé's approximant instead:
 *
 *     b + τ·b′ + (τ²/2)·b″ = w,    as    τ·b′ = m − b,    (τ/2)·m′ = w − m + (m − b)/2
 *
 * That gains no energy, passes nothing at once, and is off by (ωτ)³/6. Its last term is w − m, and a guard on
 * that goes back to the record at the first sign of an edge. In a loop with gain the delay itself may start
 * an oscillation, which long steps would damp, so there the wave is always played back. */
#pragma once

#include "history.h"

/* The part's modes. All its waves change together. */
enum { PLAYED_BACK, APPROXIMATED };
enum { MOST_WAVES = 2, GUARDS_OF_A_WAVE = 2 };

/* How closely a wave is kept. Finer detail makes more breakpoints where it arrives. */
typedef struct {
    double noise;  /* the share of w that is taken for the solver's noise */
    double memory; /* in delays: how long a swing counts as recent, before smaller detail is kept too */
} Fidelity;

/* In the part's `work`. */
typedef struct {
    double delay; /* s */
    Fidelity fidelity;
    Store *store;
    gyr_input played;
    gyr_unknown leading, arriving; /* m and b; ground if the delay is too long to be approximated */
} Transport;

/* In the part's `state`. */
typedef struct {
    Span span;
    double unrecorded; /* s */
    double played_for; /* s, since it was last approximated */
    double high, low;  /* the recent extremes of w */
    /* In a part's first wave: the time until the gain of their loop is found again, and what it last was. */
    double until_check;
    bool has_loop_gain;
} Wave;

/* In setup: for all the `count` waves of a part, whose inputs it adds in their order. */
void transport_set_up(gyr_part *part, Transport *transports, int count, double delay, Fidelity fidelity);

/* In stamp_initial: stamps its own rows, and adds the arriving wave to row `from`, less row `to`. */
void transport_stamp(gyr_part *part, const Transport *transport, gyr_unknown from, gyr_unknown to);

/* In stamp_initial: weight·(x[plus] − x[minus]) is a term of w. */
static inline void transport_stamp_term(gyr_part *part, const Transport *transport, gyr_unknown plus,
                                        gyr_unknown minus, double weight) {
    if (transport->leading)
        gyr_stamp_gain(part, GYR_GROUND, transport->leading, plus, minus, weight);
}

/* In calculate_current: takes in each w over the step, and chooses the mode for the next. */
void transport_record(gyr_part *part, const Transport *transports, Wave *waves, const gyr_trace *leaving,
                      int count);

/* In the wave hook. Until the first record arrives, the piece keeps its value. */
void transport_play(const gyr_part *part, const Transport *transport, Wave *wave, double time,
                    gyr_piece *piece);

/* In the guards hook: writes GUARDS_OF_A_WAVE values. `leaving` is w. */
void transport_guards(const gyr_part *part, const Transport *transport, const Wave *wave, double leaving,
                      double *value);

/* The on_event hook. */
void transport_on_event(gyr_part *part, uint32_t reason, int32_t index);

static inline History transport_history(const Transport *transport, Wave *wave) {
    return (History){&wave->span, transport->store};
}
