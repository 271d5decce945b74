#include "circuit/transient/decay.h"

/* A mode rings if it turns by this many radians for each e-fold of its decay. */
static const double RINGING = 10;
/* rad in a step: less is rounding. */
static const double LEAST_TURN = 1e-4;
/* What a step keeps of an error that does not ring, at most. Such errors drift, and do not add up to a loss.
 */
static const double MOST_RETAINED = 0.97;
/* Of the energy of the second difference: what one pair of modes may leave unexplained. */
static const double MISFIT = 1e-4;

DecayEstimator decay_estimator_new(const Mna *mna, const int *group_of, int group_count) {
    Arena *arena = mna->half->arena;
    return (DecayEstimator){group_of,
                            group_count,
                            NEW(arena, Decay, group_count),
                            NEW(arena, Decay, mna->network.size),
                            NEW(arena, Products, group_count),
                            NEW(arena, Products, mna->network.size)};
}

/* From the real part of y, and its size squared. */
static Decay decay_of(double real, double squared, double alpha) {
    const double rate = real / TR_D, squared_turn = (squared - real * real) / (TR_D * TR_D);
    if (squared_turn > RINGING * RINGING * rate * rate + LEAST_TURN * LEAST_TURN)
        return (Decay){1 / (1 + fabs(rate)), (squared - real * real) * alpha * alpha};
    return (Decay){MOST_RETAINED / (1 + larger(0, isnan(rate) ? 0 : rate))};
}

static Decay by_rayleigh(const Products *sum, double alpha) {
    const double real = sum->of[F1_F2] / sum->of[F2_F2] - 1;
    return decay_of(real, sum->of[F1_F1] / sum->of[F2_F2] - 2 * real - 1, alpha);
}

/* With u = F3, v = F2 − F3 and w = F1 − 2·F2 + F3, one pair has  w = 2·Re y·v − |y|²·u.  It is fitted by
 * least squares. The result does not ring if that fails. */
static Decay by_prony(const Products *sum, double alpha) {
    const double *f = sum->of, uu = f[F3_F3], uv = f[F2_F3] - uu, vv = f[F2_F2] - f[F2_F3] - uv,
                 wu = f[F1_F3] - f[F2_F3] - uv, wv = f[F1_F2] - f[F1_F3] - f[F2_F2] + f[F2_F3] - vv,
                 ww = f[F1_F1] - 2 * f[F1_F2] + f[F2_F2] - 2 * wv - vv;
    const double twice_real = (wv * uu - wu * uv) / (vv * uu - uv * uv),
                 squared = (twice_real * uv - wu) / uu;
    return fabs(ww - twice_real * wv + squared * wu) <= MISFIT * fabs(ww)
               ? decay_of(twice_real / 2, squared, alpha)
               : (Decay){0};
}

static void add_products(Products *restrict sum, const Products *restrict term) {
    for (int nth = 0; nth < PRODUCT_COUNT; nth++)
        sum->of[nth] += term->of[nth];
}

void decay_estimate(const DecayEstimator *self, const Integrator *integrator) {
    const Equations *equations = &integrator->mna->equations;
    const LuBlocks blocks = lu_blocks(equations->lu);
    memset(self->group_sums, 0, sizeof(Products) * (size_t)self->group_count);
    memset(self->block_sums, 0, sizeof(Products) * (size_t)(blocks.loop_count + 1));
    EACH_ROW (k, equations->charged) {
        add_products(&self->group_sums[self->group_of[k]], &integrator->products[k]);
        add_products(&self->block_sums[blocks.loop_of[k]], &integrator->products[k]);
    }
    for (int k = 0; k < self->group_count; k++)
        self->of_group[k] = by_rayleigh(&self->group_sums[k], integrator->alpha);
    bool any_rings = false;
    for (int k = 1; k <= blocks.loop_count; k++) {
        self->of_block[k] = by_prony(&self->block_sums[k], integrator->alpha);
        any_rings |= self->of_block[k].ringing > 0;
    }
    if (!any_rings)
        return;
    EACH_ROW (k, equations->charged) {
        const Decay of_block = self->of_block[blocks.loop_of[k]];
        Decay *own = &self->of_group[self->group_of[k]];
        if (of_block.ringing > 0 && of_block.retained > own->retained)
            *own = of_block;
    }
}
