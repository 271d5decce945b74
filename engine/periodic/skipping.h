/* Skipping the periods that repeat, under error control: envelope following (Kundert, White and
 * Sangiovanni-Vincentelli 1988; Petzold 1981), with the exact sums of the linearised period map for its
 * steps.
 *
 * The caller takes ordinary steps, up to the instants that are asked for here. From one of those a spell of
 * jumps begins, and lasts until something must be simulated or jumps no longer pay. */
#pragma once

#include "periodic/observer.h"

typedef struct Skipping Skipping;

/* The setting must allow it, and the observer outlive it. */
Skipping *skipping_new(Arena *arena, Bus *bus, const Setting *setting, const Observer *observer,
                       gyr_stats *stats);

/* Before each step of a run that is to go on to `until`: the instant that the step must not pass, or
 * infinity. */
double skipping_next_stop(Skipping *self, double until);

/* Whether a spell can begin at the end of the step. The caller may still go on without one. */
bool skipping_is_due(Skipping *self, const Covered *step, double until);

typedef enum { JUMPING_GOES_ON, JUMPING_IS_OVER, JUMPING_HAS_FAILED } Jumping;

/* Tries one jump, which ends before `until`. Both halves then stand at `time`. No ordinary step may follow
 * until the spell is over. */
Jumping skipping_jump(Skipping *self, double until, double *time);

/* Drops all that it has learnt, so that what follows depends on the state alone. */
void skipping_forget(Skipping *self);
