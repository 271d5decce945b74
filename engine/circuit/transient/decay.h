/* How fast the steps' errors die away, from the three filtered estimates of a step (integrator.h).
 *
 * For an error in the mode λ, each is 1 + y times the next, with y = −λ/α. Two of them give y by a Rayleigh
 * quotient in the energy norm, which is a mean over the modes of a passive circuit. Amplifiers move energy as
 * they like, so in a filter of op-amps that quotient swings with each cycle. There one pair of modes is
 * sought that explains all three (Prony's method), in each block of the matrix, which is one feedback loop.
 * The longer-lasting result counts. */
#pragma once

#include "circuit/transient/integrator.h"

typedef struct {
    double retained; /* the share of the errors that the step kept */
    double ringing;  /* their frequency, as (rad/s)², or zero */
} Decay;

typedef struct {
    const int *group_of; /* by unknown: its connected circuit */
    int group_count;
    Decay *of_group; /* the result */
    /* Scratch. There are fewer blocks than unknowns. */
    Decay *of_block;
    Products *group_sums, *block_sums;
} DecayEstimator;

DecayEstimator decay_estimator_new(const Mna *mna, const int *group_of, int group_count);

/* From a step that the integrator has just corrected. */
void decay_estimate(const DecayEstimator *self, const Integrator *integrator);
