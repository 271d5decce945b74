#include "circuit/transient/ringing.h"

/* In cycles: how long a ringing is followed before the first watch, and a watch's length. Each watch that
 * fails doubles the wait. */
static const double FIRST_WAIT = 16, WATCH = 2;
/* In cycles: a nearer breakpoint meets the ringing at a phase that may matter, as a converter's next edge
 * does.
 */
static const double FAR = 300;
/* In units of reltol, against its peak: the swing that may be taken out of a current, and by Detail out of a
 * signal. The first holds a ten-thousandth of the peak's energy. */
static const double OF_CURRENT = 20, OF_SIGNAL[] = {[DETAIL_MEAN] = 20,
                                                    [DETAIL_SQUARE] = 20,
                                                    [DETAIL_INSTANTS] = 1,
                                                    [DETAIL_SWING] = 0.02,
                                                    [DETAIL_SLOPE] = 0.02};
/* A backward-Euler step of this many radians leaves 0.45 of a ringing, so these steps leave 1e-10. */
static const double DAMPING_ANGLE = 2;
enum { DAMPING_STEPS = 28 };

Ringing ringing_new(const Hooks *hooks, const Tolerances *tolerances) {
    const Mna *mna = hooks->mna;
    const Half *half = mna->half;
    State *state = half->state;
    Ringing self = {hooks, tolerances, .read = arena_list(half->arena)};
    if (!options_allow(half->options, SHORTCUT_RINGING) || half->setting->is_by_hand ||
        half->setting->injects || half->options->fixed_step > 0 || mna->network.has_companion)
        return self;
    EACH (Signal, signal, half->model->logged[CIRCUIT_TRACK])
        if (signal->detail != DETAIL_NONE || signal->id < 0 || (signal->readers & READ_BY_MECHANICS))
            g_ptr_array_add(self.read, signal);
    self.state = STATE_NEW(state, RingingState, 1);
    self.unknowns = STATE_NEW(state, Span, mna->network.size);
    self.flows = STATE_NEW(state, Span, mna->flows.count);
    self.guards = STATE_NEW(state, Span, hooks->guard_count);
    self.signals = STATE_NEW(state, Span, self.read->len);
    self.peak_current = STATE_NEW(state, double, tolerances->group_count);
    self.peak_signal = STATE_NEW(state, double, self.read->len);
    return self;
}

static double signal_now(const Ringing *self, guint nth) {
    const Track *track = &self->hooks->mna->half->log->tracks[CIRCUIT_TRACK];
    return gyr_trace_at(
        track_segment(track, track->count - 1)->channel[((const Signal *)self->read->pdata[nth])->channel],
        1);
}

static void widen(Span *span, double value, bool is_first) {
    *span = is_first ? (Span){value, value, value, 0}
                     : (Span){smaller(span->low, value), larger(span->high, value), value,
                              span->travel + fabs(value - span->last)};
}

static void watch(const Ringing *self, bool is_first) {
    Mna *mna = self->hooks->mna;
    for (int k = 1; k < mna->network.size; k++)
        widen(&self->unknowns[k], mna->x[k], is_first);
    for (int k = 0; k < mna->flows.count; k++)
        widen(&self->flows[k], mna->flows.flow[k].values->current, is_first);
    mna_look_at(mna, 0, mna->x);
    hooks_read_guards(self->hooks, self->hooks->guard_value);
    for (int k = 0; k < self->hooks->guard_count; k++)
        widen(&self->guards[k], self->hooks->guard_value[k], is_first);
    for (guint k = 0; k < self->read->len; k++)
        widen(&self->signals[k], signal_now(self, k), is_first);
}

static double swing(Span span) {
    return span.high - span.low;
}

static bool is_steady(Span span, double share) {
    return swing(span) <= share * larger(span.high, -span.low);
}

/* The steps' errors may look like a ringing where there is none, as when a junction is about to conduct. A
 * true one crosses its swing twice in each cycle. */
static bool has_rung(const Ringing *self) {
    for (int k = 1; k < self->hooks->mna->network.size; k++)
        if (swing(self->unknowns[k]) > self->tolerances->tolerance[k] &&
            self->unknowns[k].travel > (2 * WATCH - 1.5) * swing(self->unknowns[k]))
            return true;
    return false;
}

/* A diode's guard is its own voltage, which the ringing can only make it clip. */
static bool controls_another_part(const Ringing *self, const Guard *guard, double share) {
    const Pair pins = {guard->part->api.pin[0], guard->part->api.pin[1]};
    if (same_pair(guard->across, pins) || same_pair(guard->across, (Pair){pins.minus, pins.plus}))
        return false;
    const double moved =
        swing(self->unknowns[guard->across.plus]) + swing(self->unknowns[guard->across.minus]);
    return moved > share * fabs(across(self->hooks->mna->x, guard->across) + guard->offset);
}

static bool moves_nothing(const Ringing *self) {
    Mna *mna = self->hooks->mna;
    const Configuration *configuration = mna_configuration(mna);
    const double reltol = mna->half->options->reltol, share = OF_CURRENT * reltol;
    bool is_idle = true;
    for (int k = 1; k < mna->network.size; k++)
        is_idle &= mna->network.kind[k] != GYR_CURRENT ||
                   swing(self->unknowns[k]) <= share * self->peak_current[self->tolerances->group_of[k]];
    for (int k = 0; k < mna->flows.count; k++) {
        const Pair rows = mna->flows.flow[k].rows;
        is_idle &=
            is_steady(self->flows[k], share) ||
            swing(self->flows[k]) <= tolerances_current_floor(self->tolerances, MAX(rows.plus, rows.minus));
    }
    for (int k = 0; k < self->hooks->guard_count; k++)
        is_idle &= is_steady(self->guards[k], share);
    for (int k = 0; k < configuration->guard_count; k++)
        is_idle &= !controls_another_part(self, &configuration->guards[k], share);
    for (guint k = 0; k < self->read->len; k++) {
        const Signal *signal = self->read->pdata[k];
        is_idle &= swing(self->signals[k]) <=
                   OF_SIGNAL[MAX(signal->detail, DETAIL_MEAN)] * reltol * self->peak_signal[k];
    }
    return is_idle;
}

/* Returns the angle that the step has turned the fastest ringing by. */
static void follow_peaks(const Ringing *self, double step, double period) {
    const double kept =
        period <= self->hooks->mna->half->setting->shortest_window ? period / (period + step) : 0;
    for (int k = 0; k < self->tolerances->group_count; k++)
        self->peak_current[k] =
            larger(kept * self->peak_current[k], self->tolerances->groups[k].largest[GYR_CURRENT]);
    for (guint k = 0; k < self->read->len; k++)
        self->peak_signal[k] = larger(kept * self->peak_signal[k], fabs(signal_now(self, k)));
}

/* rad/s */
static double fastest_ringing(const Tolerances *tolerances) {
    double squared = 0;
    for (int k = 0; k < tolerances->group_count; k++)
        squared = larger(squared, tolerances->groups[k].ringing);
    return sqrt(squared);
}

void ringing_follow(const Ringing *self, double step, double free_until) {
    Mna *mna = self->hooks->mna;
    RingingState *state = self->state;
    const InputOutlook *inputs = inputs_outlook(&mna->inputs);
    const double time = mna->state->time;
    follow_peaks(self, step, inputs->period);
    if (state->modes != mna->state->modes || state->judge_at == 0 || free_until <= instant_end(time))
        *state = (RingingState){0, 2 * G_PI * (FIRST_WAIT + WATCH), NAN, mna->state->modes};
    state->turned += step * fastest_ringing(self->tolerances);
    if (state->turned < state->judge_at - 2 * G_PI * WATCH)
        return;
    watch(self, isnan(state->watched_from));
    state->watched_from = isnan(state->watched_from) ? time - step : state->watched_from;
    if (state->turned < state->judge_at)
        return;
    const double period = (time - state->watched_from) / WATCH;
    state->watched_from = NAN;
    state->judge_at = state->turned + smaller(state->turned, 2 * G_PI * FAR);
    if (period < mna->half->setting->world.output_step && FAR * period < free_until - time &&
        DAMPING_STEPS * period < inputs->max_step && has_rung(self) && moves_nothing(self))
        *state = (RingingState){.steps_left = DAMPING_STEPS, .step = DAMPING_ANGLE * period / (2 * G_PI)};
}
