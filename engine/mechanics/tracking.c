#include "mechanics/tracking.h"

#include "mechanics/members.h"

/* A node is only watched for the sake of a part that gets means or lines. */
static bool counts(const Mechanism *mechanism, const CouplingVariable *coupling) {
    if (!coupling->only_watched)
        return true;
    EACH (const Member, member, coordinate_at(mechanism, coupling->signal->node->index)->members)
        if (member->followed || instance_sees_only_means(member->core.instance))
            return true;
    return false;
}

Tracking tracking_new(Mechanism *mechanism, const double *slots, MechanicsOutput *output, double *lags) {
    Tracking self = {mechanism, slots, arena_list(mechanism->half->arena), .output = output, .lags = lags};
    EACH (CouplingVariable, coupling, mechanism->island->couplings)
        if (counts(mechanism, coupling))
            g_ptr_array_add(self.couplings, coupling);
    EACH (const Member, member, mechanism->members)
        self.sees_middles |= instance_sees_only_means(member->core.instance);
    return self;
}

double tracking_value(const Tracking *self, const CouplingVariable *coupling) {
    return coupling->signal ? mechanism_signal(self->mechanism, coupling->signal)
                            : self->slots[coupling->instance->first_slot + coupling->slot];
}

static Fidelity *fidelity_of(const Tracking *self) {
    return &self->output->fidelity[self->mechanism->track - 1];
}

void tracking_begin(Tracking *self, const CircuitOutput *circuit) {
    self->circuit = circuit;
    self->segment = 0;
    *fidelity_of(self) = (Fidelity){.exceeded_at = INFINITY, .event_at = -INFINITY};
    EACH (const CouplingVariable, coupling, self->couplings) {
        self->output->published[coupling->index] = (Ramp){circuit->from, tracking_value(self, coupling)};
        self->output->lag_area[coupling->index] = 0;
        self->lags[coupling->index] = circuit->assumed[coupling->index].lag.value;
    }
}

static double in_the_circuit(Tracking *self, const CouplingVariable *coupling, double time) {
    const Assumption *assumed = &self->circuit->assumed[coupling->index];
    const Track *track = &self->circuit->log->tracks[CIRCUIT_TRACK];
    if (!assumed->is_modelled)
        return ramp_at(&assumed->value, time);
    while (self->segment + 1 < track->count && track_segment(track, self->segment)->to < time)
        self->segment++;
    const Segment *segment = track_segment(track, self->segment);
    return gyr_trace_at(segment->channel[coupling->carried_channel],
                        segment->to > segment->from ? (time - segment->from) / (segment->to - segment->from)
                                                    : 1);
}

/* A lag that the circuit has inherited is not this step's error. */
static double error_now(Tracking *self) {
    const double time = self->mechanism->now.time, reltol = self->mechanism->half->options->reltol;
    double worst = 0;
    EACH (const CouplingVariable, coupling, self->couplings) {
        const Assumption *assumed = &self->circuit->assumed[coupling->index];
        const double value = tracking_value(self, coupling),
                     lag = value - in_the_circuit(self, coupling, time);
        worst =
            larger(worst, smaller(fabs(lag), fabs(lag - ramp_at(&assumed->lag, time))) /
                              (larger(assumed->tolerance, coupling->is_position ? 0 : reltol * fabs(value)) *
                               (assumed->is_modelled ? self->share : 1)));
    }
    return worst;
}

/* The weight of a step's first lag in its mean. A lag fades with the model's decay, so where that is fast the
 * trapezoidal rule would feed it back into the model, and make it grow. */
static double share_of_start(const Tracking *self, const CouplingVariable *coupling, double span) {
    const double decays = self->circuit->assumed[coupling->index].is_modelled
                              ? span * self->circuit->response[coupling->response + RESPONSE_DECAY]
                              : 0;
    return decays > 1e-3 ? 1 / decays - 1 / expm1(decays) : 0.5;
}

static void publish_values(Tracking *self) {
    const double time = self->mechanism->state->time;
    EACH (const CouplingVariable, coupling, self->couplings) {
        Ramp *published = &self->output->published[coupling->index];
        const double value = tracking_value(self, coupling),
                     lag = value - in_the_circuit(self, coupling, time);
        const double span = time - published->time, early = share_of_start(self, coupling, span);
        self->output->lag_area[coupling->index] +=
            span * (early * self->lags[coupling->index] + (1 - early) * lag);
        self->lags[coupling->index] = lag;
        *published = (Ramp){time, value};
    }
}

void tracking_follow(Tracking *self, const Point *middle, double from) {
    Mechanism *mechanism = self->mechanism;
    Fidelity *fidelity = fidelity_of(self);
    const double time = mechanism->state->time;
    if (mechanism->state->event_at >= self->circuit->from) {
        fidelity->has_event = true;
        if (isinf(fidelity->exceeded_at) && mechanism->state->event_at > fidelity->event_at) {
            fidelity->event_at = mechanism->state->event_at;
            fidelity->before_event = fidelity->worst;
        }
    }
    if (!self->couplings->len)
        return;
    if (middle && self->sees_middles) {
        mechanism_look_at(mechanism, from + GYR_MIDDLE * (time - from), middle);
        fidelity->worst = larger(fidelity->worst, error_now(self));
        mechanism_look_at_start(mechanism);
    }
    fidelity->at_end = error_now(self);
    fidelity->worst = larger(fidelity->worst, fidelity->at_end);
    if (fidelity->worst > 1 && isinf(fidelity->exceeded_at)) {
        fidelity->exceeded_at = time;
        fidelity->within_until = from + (time - from) / fidelity->worst;
    }
    publish_values(self);
}
