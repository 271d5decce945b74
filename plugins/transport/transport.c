#include "transport.h"

#include "loop_gain.h"

/* The history's resolution, as a share of a wave's recent swing. Each reflection may add an error of this
 * size. */
static const double RESOLUTION = 1e-4;
/* V: the swing counts as no less. */
static const double LEAST_SWING = 1e-6;
/* In delays: how often the gain of a loop is found, which costs as much as several steps. */
static const double BETWEEN_CHECKS = 32;
/* A wave is calm once one parabola has held it for this many delays, and that bends by under this share of
 * what the guards allow. With less it would go back and forth. */
static const double CALM_DELAYS = 4, CALM_BEND = 0.25;
/* Of its length: a level is the mean of the ends of two to four equal steps, and so lies about here. */
static const double PLACE_OF_A_LEVEL = 0.7;
/* In delays: a run that is longer would never end if its wave did not calm down. */
static const double LONGEST_RUN = 1e9;

void transport_set_up(gyr_part *part, Transport *transports, int count, double delay, Fidelity fidelity) {
    const bool is_short = part->world->analysis == GYR_TRANSIENT && delay < part->world->output_step;
    for (Transport *own = transports; own < transports + count; own++) {
        *own = (Transport){delay, fidelity, gyr_allocate(part, sizeof(Store)), gyr_add_input(part)};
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
}

static double resolution_of(const Transport *transport, const Wave *wave) {
    return fmax(RESOLUTION * (wave->high - wave->low + LEAST_SWING),
                transport->fidelity.noise * fmax(wave->high, -wave->low));
}

/* Of (τ²/2)·w″. */
static double most_bend(const Transport *transport, const Wave *wave) {
    return resolution_of(transport, wave) + LEAST_SWING;
}

static bool is_calm(const Transport *transport, const Wave *wave) {
    const Record *newest = &wave->span.newest;
    const double share = transport->delay / newest->length;
    return wave->unrecorded == 0 &&
           fmin(wave->played_for, newest->length) >= CALM_DELAYS * transport->delay &&
           fabs(newest->value.curve) * share * share < CALM_BEND * most_bend(transport, wave);
}

static void record(gyr_part *part, const Transport *transport, Wave *wave, gyr_trace leaving,
                   double longest) {
    const gyr_now *now = part->now;
    wave->played_for = part->mode == APPROXIMATED ? 0 : wave->played_for + now->step;
    /* The engine shows the short steps that follow a breakpoint as one level. Played back, each such stair
     * would cause further breakpoints, so the next step is drawn backwards over it instead. */
    if (now->x_start == now->x && wave->unrecorded + now->step < transport->delay / 8) {
        wave->unrecorded += now->step;
        return;
    }
    /* A longer level in a calm wave hides no jump, so it is drawn as the ramp that it stands for. */
    if (now->x_start == now->x && part->mode == APPROXIMATED) {
        const double before = gyr_trace_at(wave->span.newest.value, 1);
        leaving = (gyr_trace){before, (leaving.start - before) / PLACE_OF_A_LEVEL, 0};
    }
    const double length = now->step + wave->unrecorded, begun = now->time - length;
    const Record step = {.start = begun + transport->delay,
                         .length = length,
                         .value = gyr_trace_part(leaving, -fmin(wave->unrecorded / now->step, 1), 1)};
    wave->unrecorded = 0;
    follow_swing(wave, gyr_trace_at(leaving, 1),
                 fmin(now->step / (transport->fidelity.memory * transport->delay), 1));
    if (!history_record(transport_history(transport, wave), step, begun, resolution_of(transport, wave),
                        longest))
        gyr_refuse(part, "what is on its way no longer fits in memory; shorten its delay or physicsstep");
}

/* Stamping again has the engine ask for the pieces of the waves anew. */
static void play_back(gyr_part *part) {
    gyr_set_mode(part, PLAYED_BACK);
    gyr_restamp(part);
}

void transport_record(gyr_part *part, const Transport *transports, Wave *waves, const gyr_trace *leaving,
                      int count) {
    const bool is_approximated = part->mode == APPROXIMATED;
    /* A long record shows that a wave is calm, but it wipes out the seed of an oscillation. */
    const double longest = transports->arriving && !waves->has_loop_gain ? INFINITY : transports->delay;
    bool are_calm = true;
    if (part->now->step == 0)
        return;
    for (int k = 0; k < count; k++) {
        record(part, &transports[k], &waves[k], leaving[k], longest);
        are_calm &= is_calm(&transports[k], &waves[k]);
    }
    waves->until_check -= part->now->step;
    if (!transports->arriving || !(is_approximated || are_calm || waves->has_loop_gain))
        return;
    if (waves->until_check <= 0) {
        waves->until_check = BETWEEN_CHECKS * transports->delay;
        waves->has_loop_gain = loop_gain_passes_one(part, transports, count);
    }
    if (are_calm && !waves->has_loop_gain)
        gyr_set_mode(part, APPROXIMATED);
    else if (is_approximated && waves->has_loop_gain)
        play_back(part);
}

void transport_play(const gyr_part *part, const Transport *transport, Wave *wave, double time,
                    gyr_piece *piece) {
    if (part->mode != APPROXIMATED)
        history_play(transport_history(transport, wave), time, transport->delay, piece);
}

void transport_guards(const gyr_part *part, const Transport *transport, const Wave *wave, double leaving,
                      double *value) {
    const double bend = part->mode == APPROXIMATED ? leaving - part->now->x[transport->leading] : 0;
    value[0] = most_bend(transport, wave) - bend;
    value[1] = most_bend(transport, wave) + bend;
}

void transport_on_event(gyr_part *part, uint32_t reason, int32_t index) {
    (void)reason;
    (void)index;
    play_back(part);
}
