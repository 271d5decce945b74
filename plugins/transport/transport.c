#include "transport.h"

/* The history's resolution, as a share of a wave's recent swing. Each reflection may add an error of this
 * size. */
static const double RESOLUTION = 1e-4;
/* In delays, or in steps if those are longer: how long a swing counts as recent. After that, ripple on a
 * large step is resolved too. */
static const double MEMORY = 50;
/* The swing counts as no less than this share of the largest wave so far, nor this many volts, or the
 * solver's noise would be kept as detail. */
static const double LEAST_SHARE = 1e-2, LEAST_SWING = 1e-6;
/* A wave is calm once one parabola has held it for this many delays, and that bends by under this share of
 * what the guards allow. With less it would go back and forth. */
static const double CALM_DELAYS = 4, CALM_BEND = 0.25;
/* In delays: a run that is longer would never end if its wave did not calm down. */
static const double LONGEST_RUN = 1e9;

void transport_set_up(gyr_part *part, Transport *transports, int count, double delay) {
    const bool is_short = part->world->analysis == GYR_TRANSIENT && delay < part->world->output_step;
    for (Transport *own = transports; own < transports + count; own++) {
        *own = (Transport){delay, gyr_allocate(part, sizeof(Store)), gyr_add_input(part)};
        own->leading = is_short ? gyr_add_node(part, "leading") : GYR_GROUND;
        own->arriving = is_short ? gyr_add_node(part, "arriving") : GYR_GROUND;
    }
    if (is_short)
        gyr_use_modes(part, APPROXIMATED + 1);
    gyr_use_guards(part, is_short ? count * GUARDS_OF_A_WAVE : 0);
    if (part->world->stop_time > LONGEST_RUN * delay)
        gyr_refuse(part,
                   "while an edge is on its way no step can be longer than its delay of %g s, so the run "
                   "might never end; leave out so short a delay",
                   delay);
}

/* While the wave is played back, m = w and b is what is played. So the approximant starts where it should. */
void transport_stamp(gyr_part *part, const Transport *transport, gyr_unknown from, gyr_unknown to) {
    const gyr_unknown m = transport->leading, b = transport->arriving;
    if (!b) {
        gyr_stamp_input(part, from, to, transport->played, 1);
        return;
    }
    gyr_stamp_gain(part, from, to, b, GYR_GROUND, 1);
    gyr_stamp_conductance(part, m, GYR_GROUND, 1);
    gyr_stamp_conductance(part, b, GYR_GROUND, 1);
    if (part->mode != APPROXIMATED) {
        gyr_stamp_input(part, GYR_GROUND, b, transport->played, 1);
        return;
    }
    gyr_stamp_capacitance(part, m, GYR_GROUND, transport->delay / 2);
    gyr_stamp_gain(part, GYR_GROUND, m, m, b, 0.5);
    gyr_stamp_capacitance(part, b, GYR_GROUND, transport->delay);
    gyr_stamp_gain(part, GYR_GROUND, b, m, GYR_GROUND, 1);
}

/* Its recent extremes are drawn towards the wave by the share `forgotten`. */
static void follow_swing(Wave *wave, double value, double forgotten) {
    wave->high = value + fmax(wave->high - value, 0) * (1 - forgotten);
    wave->low = value - fmax(value - wave->low, 0) * (1 - forgotten);
    wave->largest = fmax(wave->largest, fabs(value));
}

static double resolution_of(const Wave *wave) {
    return RESOLUTION * fmax(wave->high - wave->low, LEAST_SHARE * wave->largest + LEAST_SWING);
}

/* Of (τ²/2)·w″. */
static double most_bend(const Wave *wave) {
    return resolution_of(wave) + LEAST_SWING;
}

static bool is_calm(const Transport *transport, const Wave *wave) {
    const Record *newest = &wave->span.newest;
    const double share = transport->delay / newest->length;
    return transport->arriving && fmin(wave->played_for, newest->length) >= CALM_DELAYS * transport->delay &&
           fabs(newest->value.curve) * share * share < CALM_BEND * most_bend(wave);
}

bool transport_record(gyr_part *part, const Transport *transport, Wave *wave, gyr_trace leaving) {
    const gyr_now *now = part->now;
    if (now->step == 0)
        return false;
    wave->played_for = part->mode == APPROXIMATED ? 0 : wave->played_for + now->step;
    /* The engine shows the short steps that follow a breakpoint as one level. Played back, each such stair
     * would cause further breakpoints, so the next step is drawn backwards over it instead. */
    if (now->x_start == now->x && wave->unrecorded + now->step < transport->delay / 8) {
        wave->unrecorded += now->step;
        return false;
    }
    const double length = now->step + wave->unrecorded, begun = now->time - length;
    const Record step = {.start = begun + transport->delay,
                         .length = length,
                         .value = gyr_trace_part(leaving, -fmin(wave->unrecorded / now->step, 1), 1)};
    wave->unrecorded = 0;
    follow_swing(wave, gyr_trace_at(leaving, 1), fmin(now->step / transport->delay, 1) / MEMORY);
    if (!history_record(transport_history(transport, wave), step, begun, resolution_of(wave)))
        gyr_refuse(part, "what is on its way no longer fits in memory; shorten its delay or physicsstep");
    return is_calm(transport, wave);
}

void transport_play(const gyr_part *part, const Transport *transport, Wave *wave, double time,
                    gyr_piece *piece) {
    if (part->mode != APPROXIMATED)
        history_play(transport_history(transport, wave), time, transport->delay, piece);
}

void transport_guards(const gyr_part *part, const Transport *transport, const Wave *wave, double leaving,
                      double *value) {
    const double bend = part->mode == APPROXIMATED ? leaving - part->now->x[transport->leading] : 0;
    value[0] = most_bend(wave) - bend;
    value[1] = most_bend(wave) + bend;
}

/* Stamping again has the engine ask for the pieces of the waves anew. */
void transport_on_event(gyr_part *part, uint32_t reason, int32_t index) {
    (void)reason;
    (void)index;
    gyr_set_mode(part, PLAYED_BACK);
    gyr_restamp(part);
}
