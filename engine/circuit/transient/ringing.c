#include "circuit/transient/ringing.h"

#include "circuit/transient/clipping.h"

/* In cycles: how long a ringing is followed before the first watch, and a watch's length. */
static const double FIRST_WAIT = 2, WATCH = 2;
/* Of the cycles so far: the wait after a watch that fails. */
static const double NEXT_WAIT = 0.25;
/* A swing that rises in proportion to the time gains more than this from one watch to the next. */
static const double GROWING = 1.2;
/* In cycles: a nearer breakpoint meets the ringing at a phase that may matter, as a converter's next edge
 * does.
 */
static const double FAR = 300;
/* In units of reltol, against its peak: the swing that may be taken out of a current, and by Detail out of a
 * signal. The first holds a ten-thousandth of the peak's energy. A value at an instant moves by half the
 * swing at most. */
static const double OF_CURRENT = 20, OF_SIGNAL[] = {[DETAIL_MEAN] = 20,
                                                    [DETAIL_SQUARE] = 20,
                                                    [DETAIL_INSTANTS] = 4,
                                                    [DETAIL_SWING] = 0.02,
                                                    [DETAIL_SLOPE] = 0.02};
/* A backward-Euler step of this many radians leaves 0.45 of a ringing, so these steps leave 1e-10. */
static const double DAMPING_ANGLE = 2;
enum { DAMPING_STEPS = 28 };

Ringing ringing_new(const Hooks *hooks, const Tolerances *tolerances, const Stability *stability) {
    const Mna *mna = hooks->mna;
    const Half *half = mna->half;
    State *state = half->state;
    Ringing self = {hooks, tolerances, stability, .read = arena_list(half->arena)};
    if (!options_allow(half->options, SHORTCUT_RINGING) || half->setting->is_by_hand ||
        half->setting->injects || half->options->fixed_step > 0 || mna->network.has_companion)
        return self;
    EACH (Signal, signal, half->model->logged[CIRCUIT_TRACK])
        if (signal->detail != DETAIL_NONE || signal->id < 0 || (signal->readers & READ_BY_MECHANICS))
            g_ptr_array_add(self.read, signal);
    self.state = STATE_NEW(state, RingingState, 1);
    self.swing = network_new_vector(&mna->network, half->arena);
    self.unknowns = STATE_NEW(state, Span, mna->network.size);
    self.flows = STATE_NEW(state, Span, mna->flows.count);
    self.guards = STATE_NEW(state, Span, hooks->guard_count);
    self.signals = STATE_NEW(state, Span, self.read->len);
    self.peak_current = STATE_NEW(state, double, tolerances->group_count);
    self.last_swing = STATE_NEW(state, double, self.read->len);
    self.peak_signal = STATE_NEW(state, double, self.read->len);
    return self;
}

static double signal_now(const Ringing *self, guint nth) {
    const Track *track = &self->hooks->mna->half->log->tracks[CIRCUIT_TRACK];
    return gyr_trace_at(
        track_segment(track, track->count - 1)->channel[((const Signal *)self->read->pdata[nth])->channel],
        1);
}

/* A step of no length begins the watch. */
static void extend(Span *span, double value, double step) {
    if (step == 0)
        *span = (Span){{value}, value, 0};
    moments_add(&span->moments, (gyr_trace){span->last, value - span->last, 0}, step);
    span->travel += fabs(value - span->last);
    span->last = value;
}

static void watch(const Ringing *self, double step) {
    Mna *mna = self->hooks->mna;
    for (int k = 1; k < mna->network.size; k++)
        extend(&self->unknowns[k], mna->x[k], step);
    for (int k = 0; k < mna->flows.count; k++)
        extend(&self->flows[k], mna->flows.flow[k].values->current, step);
    mna_look_at(mna, 0, mna->x);
    hooks_read_guards(self->hooks, self->hooks->guard_value);
    for (int k = 0; k < self->hooks->guard_count; k++)
        extend(&self->guards[k], self->hooks->guard_value[k], step);
    for (guint k = 0; k < self->read->len; k++)
        extend(&self->signals[k], signal_now(self, k), step);
}

/* That of a sine with as much power as the span has about its trend, which damping leaves as it is. */
static double swing(const Span *span) {
    return span->moments.length > 0 ? sqrt(8 * larger(moments_fit(&span->moments, false).mean_square, 0)) : 0;
}

/* The steps' errors may look like a ringing where there is none, as when a junction is about to conduct. A
 * true one crosses its swing twice in each cycle. */
static bool has_rung(const Ringing *self) {
    for (int k = 1; k < self->hooks->mna->network.size; k++) {
        const Span *span = &self->unknowns[k];
        const double back_and_forth = span->travel - fabs(span->last - span->moments.origin);
        if (self->swing[k] > self->tolerances->tolerance[k] &&
            back_and_forth > (2 * WATCH - 1.5) * self->swing[k])
            return true;
    }
    return false;
}

static double share_of(double swing, double size) {
    return swing > 0 ? swing / size : 0;
}

/* The largest share that the ringing has in a current, or in the margin of a guard. Diodes are left to
 * clipping.h. */
static double share_in_the_circuit(const Ringing *self) {
    Mna *mna = self->hooks->mna;
    const Configuration *configuration = mna_configuration(mna);
    double most = 0;
    for (int k = 1; k < mna->network.size; k++)
        if (mna->network.kind[k] == GYR_CURRENT)
            most = larger(most, share_of(self->swing[k], self->peak_current[self->tolerances->group_of[k]]));
    for (int k = 0; k < mna->flows.count; k++) {
        const Flow *flow = &mna->flows.flow[k];
        const double floor =
            tolerances_current_floor(self->tolerances, MAX(flow->rows.plus, flow->rows.minus));
        if (!flow_is_a_diode(&mna->flows, flow))
            most = larger(most, share_of(swing(&self->flows[k]) - floor, fabs(self->flows[k].last)));
    }
    for (int k = 0; k < self->hooks->guard_count; k++)
        most = larger(most, share_of(swing(&self->guards[k]), fabs(self->guards[k].last)));
    for (const Guard *guard = configuration->guards;
         guard < configuration->guards + configuration->guard_count; guard++)
        if (!guard_is_a_diode(guard))
            most = larger(most, share_of(self->swing[guard->across.plus] + self->swing[guard->across.minus],
                                         fabs(across(mna->x, guard->across) + guard->offset)));
    return most;
}

/* The same for the signals that are read, each weighed by how much of its ripple is wanted. Two tanks that
 * beat pass their energy to and fro. So a swing that has fallen counts as it was at the last watch, and one
 * that grows as it would be at FAR cycles. */
static double share_in_signals(const Ringing *self) {
    const double cycles = self->state->turned / (2 * G_PI);
    double most = 0;
    for (guint k = 0; k < self->read->len; k++) {
        const Signal *signal = self->read->pdata[k];
        const double now = swing(&self->signals[k]), before = self->state->step > 0 ? self->last_swing[k] : 0,
                     foreseen = now > GROWING * before ? now * larger(FAR / cycles, 1) : larger(now, before);
        self->last_swing[k] = now;
        most = larger(most,
                      share_of(foreseen, OF_SIGNAL[MAX(signal->detail, DETAIL_MEAN)] * self->peak_signal[k]));
    }
    return most;
}

static bool feeds_a_detector(const Ringing *self, double period) {
    const Mna *mna = self->hooks->mna;
    double amperes = 0;
    for (int k = 1; k < mna->network.size; k++)
        amperes = larger(amperes, mna->network.kind[k] == GYR_CURRENT ? self->swing[k] : 0);
    return clipping_matters(self->tolerances, &(Clipped){self->swing, OF_CURRENT * mna->half->options->reltol,
                                                         amperes * period / (2 * G_PI), FAR * period});
}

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
        squared = larger(squared, tolerances->groups[k].decay.ringing);
    return sqrt(squared);
}

/* Ends a watch: the ringing is damped, watched again later, or found to be none. */
static void judge(const Ringing *self, double free_until) {
    Mna *mna = self->hooks->mna;
    RingingState *state = self->state;
    const double time = mna->state->time, period = (time - state->watched_from) / WATCH;
    for (int k = 1; k < mna->network.size; k++)
        self->swing[k] = swing(&self->unknowns[k]);
    state->watched_from = NAN;
    state->judge_at = state->turned + 2 * G_PI * WATCH + smaller(NEXT_WAIT * state->turned, 2 * G_PI * FAR);
    if (!has_rung(self)) {
        *state = (RingingState){0};
        return;
    }
    const double reltol = mna->half->options->reltol, in_the_circuit = share_in_the_circuit(self),
                 in_signals = share_in_signals(self),
                 share = larger(in_the_circuit, OF_SIGNAL[DETAIL_INSTANTS] * in_signals);
    const bool is_parasitic = period < mna->half->setting->world.output_step && share < 1 &&
                              !feeds_a_detector(self, period) &&
                              !stability_grows_near(self->stability, 2 * G_PI / period);
    state->discount = is_parasitic ? 1 - share : 0;
    state->step = DAMPING_ANGLE * period / (2 * G_PI);
    if (is_parasitic && in_the_circuit <= OF_CURRENT * reltol && in_signals <= reltol &&
        FAR * period < free_until - time && DAMPING_STEPS * period < inputs_outlook(&mna->inputs)->max_step)
        *state = (RingingState){.steps_left = DAMPING_STEPS, .step = state->step};
}

void ringing_follow(const Ringing *self, double step, double free_until) {
    Mna *mna = self->hooks->mna;
    RingingState *state = self->state;
    const double time = mna->state->time, angle = step * fastest_ringing(self->tolerances);
    follow_peaks(self, step, inputs_outlook(&mna->inputs)->period);
    if (state->modes != mna->state->modes || state->judge_at == 0 || free_until <= instant_end(time) ||
        (state->discount > 0 && step > state->step))
        *state = (RingingState){0, 2 * G_PI * (FIRST_WAIT + WATCH), NAN, mna->state->modes};
    tolerances_discount_step(self->tolerances, state->discount);
    /* A step that turns it further has damped it already. */
    state->turned += angle < DAMPING_ANGLE ? angle : 0;
    if (state->turned < state->judge_at - 2 * G_PI * WATCH)
        return;
    watch(self, isnan(state->watched_from) ? 0 : step);
    state->watched_from = isnan(state->watched_from) ? time - step : state->watched_from;
    if (state->turned >= state->judge_at)
        judge(self, free_until);
}
