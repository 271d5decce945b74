/* The one detector of the period. It is the common period of the fastest clocks, or where there is no clock
 * that is fast enough, that of a free oscillation. */
#pragma once

#include "circuit/orbit/orbit.h"

typedef struct {
    double period;   /* zero if there is none */
    Section section; /* of a free oscillation, whose period is only an estimate; else of no unknown */
} Cycle;

/* `time_left` is how far the run is to go, and `longest` the longest period that is worth skipping. `periods`
 * is scratch. */
Cycle cycle_find(CircuitOrbit *orbit, double time_left, double longest, GArray *periods);

/* The period that is best skipped, of clocks with these periods. It sorts them. */
double common_period(double *periods, size_t count, double time_left);
