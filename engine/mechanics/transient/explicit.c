#include "mechanics/transient/explicit.h"

#include "integrate/dense_output.h"
#include "mechanics/multibody/multibody.h"
#include "mechanics/transient/commit.h"

/* The log, the guards and the energy balance take a step for the parabola through three points. In units of
 * reltol, that may be off by this share of a speed's size. Where a swing is measured it may be off by this
 * share of the speed's change within the step, which resolves a ripple on a high speed. */
static const double PARABOLA_OF_SIZE = 0.1, PARABOLA_OF_CHANGE = 2;
/* The fraction of a step at which a cubic is furthest from that parabola. */
static const double FURTHEST = 0.24;
/* Of |λ·h| for a decay, and its square for a vibration. Accuracy keeps a mode that matters under half of it.
 */
static const double STIFF = 0.8;

/* Moves the positions and the speeds from the start, by the first `count` stages. */
static void advance(const Explicit *self, const double *weight, int count, double step, const Point *point) {
    const Mechanism *mechanism = self->dynamics.mechanism;
    for (int k = 1; k <= mechanism->count; k++) {
        double travel = 0, gain = 0;
        for (int nth = 0; nth < count; nth++) {
            travel += weight[nth] * self->velocity[nth][k];
            gain += weight[nth] * self->acceleration[nth][k];
        }
        point->pos[k] = mechanism->start.pos[k] + step * travel;
        point->x[k] = mechanism->start.x[k] + step * gain;
    }
}

static void copy_reactions(const Mechanism *mechanism, const Point *to, const Point *from) {
    for (int k = mechanism->count + 1; k < mechanism->size; k++)
        to->x[k] = from->x[k];
}

static void take_rates(const Explicit *self, int nth, const Point *point) {
    const Mechanism *mechanism = self->dynamics.mechanism;
    for (int k = 1; k <= mechanism->count; k++) {
        self->velocity[nth][k] = point->x[k];
        self->acceleration[nth][k] = point->acceleration[k];
    }
    if (mechanism->multibody->bodies->len)
        bodies_find_turning_rates(mechanism, point, self->velocity[nth]);
}

bool explicit_begin(Explicit *self) {
    Mechanism *mechanism = self->dynamics.mechanism;
    Point *start = &mechanism->start;
    copy_reactions(mechanism, &self->before, start);
    copy_unknowns(mechanism, self->before.acceleration, start->acceleration);
    if (!forward_dynamics_begin(&self->dynamics))
        return false;
    take_rates(self, 0, start);
    point_observe(mechanism, start);
    return true;
}

void explicit_abandon(const Explicit *self) {
    const Mechanism *mechanism = self->dynamics.mechanism;
    copy_reactions(mechanism, &mechanism->start, &self->before);
    copy_unknowns(mechanism, mechanism->start.acceleration, self->before.acceleration);
}

static void interpolate(const Explicit *self, double step, double at, const Point *point) {
    double weight[DP_STAGES];
    dp_dense_weights(at, weight);
    advance(self, weight, DP_STAGES, step, point);
    copy_reactions(self->dynamics.mechanism, point, &self->stage);
}

static bool solve(Method *method, IslandStep *in_hand, double step) {
    const Explicit *self = (Explicit *)method;
    Mechanism *mechanism = self->dynamics.mechanism;
    const double time = mechanism->state->time;
    copy_reactions(mechanism, &self->stage, &mechanism->start);
    for (int nth = 1; nth < DP_STAGES; nth++) {
        const Point *point = nth < DP_STAGES - 1 ? &self->stage : &in_hand->end;
        copy_reactions(mechanism, point, &self->stage);
        advance(self, DP_WEIGHT[nth], nth, step, point);
        if (!forward_dynamics_solve(&self->dynamics, time + DP_NODE[nth] * step, point))
            return false;
        take_rates(self, nth, point);
    }
    point_observe(mechanism, &in_hand->end);
    island_formulas_take(&in_hand->formulas, 2);
    interpolate(self, step, GYR_MIDDLE, &in_hand->middle);
    if (!forward_dynamics_react(&self->dynamics, time + GYR_MIDDLE * step, &in_hand->middle))
        return false;
    point_observe(mechanism, &in_hand->middle);
    island_formulas_take(&in_hand->formulas, 1);
    return true;
}

static double parabola_error(const Explicit *self, const IslandStep *in_hand, double step) {
    const Mechanism *mechanism = self->dynamics.mechanism;
    const double reltol = mechanism->half->options->reltol, *start = mechanism->start.x;
    const Blend on_parabola = blend_at(FURTHEST);
    double weight[DP_STAGES], worst = 0;
    dp_dense_weights(FURTHEST, weight);
    for (int k = 1; k <= mechanism->count; k++) {
        double gain = 0, to_middle = in_hand->middle.x[k] - start[k], to_end = in_hand->end.x[k] - start[k],
               size = larger(in_hand->tolerances.size[k], fabs(in_hand->end.x[k]));
        for (int nth = 0; nth < DP_STAGES; nth++)
            gain += weight[nth] * self->acceleration[nth][k];
        double allowed = reltol * PARABOLA_OF_SIZE * size;
        if (mechanism->detail >= DETAIL_SWING)
            allowed = smaller(allowed, reltol * PARABOLA_OF_CHANGE * larger(fabs(to_middle), fabs(to_end)));
        allowed = allowed / strictness_for(mechanism->detail) + mechanism->tolerance * size;
        worst = larger(worst, fabs(step * gain - blend(on_parabola, 0, to_middle, to_end)) / allowed);
    }
    return worst;
}

/* The pair's own estimate grows with the fifth power of the step. */
static double estimate_error(Method *method, const IslandStep *in_hand, double step) {
    const Explicit *self = (Explicit *)method;
    for (int k = 1; k <= self->dynamics.mechanism->count; k++) {
        double travel = 0, gain = 0;
        for (int nth = 0; nth < DP_STAGES; nth++) {
            travel += DP_ERROR[nth] * self->velocity[nth][k];
            gain += DP_ERROR[nth] * self->acceleration[nth][k];
        }
        self->travel_error[k] = travel;
        self->speed_error[k] = step * gain;
    }
    double error = island_tolerances_weigh(&in_hand->tolerances, self->speed_error, self->travel_error,
                                           &in_hand->end, step);
    return isinf(error) ? error : larger(pow(error, 0.6), parabola_error(self, in_hand, step));
}

static void visit(Method *method, const IslandStep *in_hand, double step, double at, Point *point) {
    const Explicit *self = (Explicit *)method;
    Mechanism *mechanism = self->dynamics.mechanism;
    (void)in_hand;
    interpolate(self, step, at, point);
    forward_dynamics_solve(&self->dynamics, mechanism->state->time + at * step, point);
    point_observe(mechanism, point);
}

void explicit_refine_powers(const Explicit *self, const IslandStep *in_hand, double step, double kept) {
    const double at = GYR_MIDDLE;
    const Blend weight = {0, 4 * at * (1 - at), at * (2 * at - 1)};
    Mechanism *mechanism = self->dynamics.mechanism;
    interpolate(self, step, kept / 2, &self->stage);
    forward_dynamics_react(&self->dynamics, mechanism->state->time + kept / 2 * step, &self->stage);
    EACH (const Axis, axis, mechanism->axes) {
        const Power *start = &mechanism->start.power[axis->index], *end = &in_hand->end.power[axis->index],
                    halfway = energy_power_of(axis);
        Power *middle = &in_hand->middle.power[axis->index];
        middle->supplied = blend(weight, start->supplied, halfway.supplied, end->supplied);
        middle->dissipated = blend(weight, start->dissipated, halfway.dissipated, end->dissipated);
        middle->storing = blend(weight, start->storing, halfway.storing, end->storing);
    }
}

/* The last two stages are at the same instant, so the difference of their accelerations over that of their
 * states estimates the largest eigenvalue (Hairer and Wanner, Solving Ordinary Differential Equations II,
 * IV.2). */
bool explicit_is_stiff(const Explicit *self, const IslandStep *in_hand, double step) {
    const Mechanism *mechanism = self->dynamics.mechanism;
    double pushed = 0, moved = 0;
    for (int k = 1; k <= mechanism->count; k++) {
        const double size = in_hand->tolerances.size[k];
        double travel = 0;
        for (int nth = 0; nth < DP_STAGES - 1; nth++)
            travel +=
                (DP_WEIGHT[DP_STAGES - 1][nth] - DP_WEIGHT[DP_STAGES - 2][nth]) * self->velocity[nth][k];
        pushed = larger(pushed, fabs(in_hand->end.acceleration[k] - self->stage.acceleration[k]) / size);
        moved = larger(moved, larger(fabs(travel), fabs(in_hand->end.x[k] - self->stage.x[k])) / size);
    }
    return step * pushed > STIFF * moved + 16 * DBL_EPSILON;
}

Explicit explicit_new(Matrix *matrix, const EnergyBalance *energy) {
    const Mechanism *mechanism = matrix->mechanism;
    Explicit self = {{solve, estimate_error, visit, false},
                     forward_dynamics_new(matrix, energy),
                     point_new(mechanism),
                     point_new(mechanism),
                     .speed_error = mechanism_new_vector(mechanism),
                     .travel_error = mechanism_new_vector(mechanism)};
    for (int nth = 0; nth < DP_STAGES; nth++) {
        self.velocity[nth] = mechanism_new_vector(mechanism);
        self.acceleration[nth] = mechanism_new_vector(mechanism);
    }
    return self;
}
