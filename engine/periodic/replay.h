/* The waveforms of the periods that a jump has skipped.
 *
 * Each is blended, at the same phase, from a simulated period on either side. The jump is halved, and a
 * period simulated there from the predicted state, until such blends are close to what is simulated. The jump
 * itself stays as it is, though the work counts when later jumps are weighed. */
#pragma once

#include "periodic/path.h"

typedef struct Replay Replay;

Replay *replay_new(Arena *arena, PeriodMap *map);

/* Simulates the period that is `count` from the path's base, which is at least 2, from the predicted state.
 * The one before it is simulated first, into `before`, so that what a period forgets has settled. Returns
 * false if either fails or is unlike the base. */
bool land(PeriodMap *map, Path *path, const double *owed, double count, Period *before, Period *period);

/* `next` is the period that follows the jump. Returns false after an error. */
bool replay_jump(Replay *self, Path *path, const double *owed, double count, const Period *next);

/* Draws one period that has been simulated, and that ends at `end`. Returns false after an error. */
bool replay_period(const Replay *self, const Period *period, double end);
