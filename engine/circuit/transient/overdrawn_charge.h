/* A step in which a junction turns off may take out more charge than it held. In the damping steps after an
 * event, its voltage then leaps one way while its charge returns the other, which no capacitance does. */
#pragma once

#include "circuit/transient/tolerances.h"

/* Damping steps from the state: the solutions after the first and the last, and the flows' charges at last.
 */
typedef struct {
    const double *first, *end, *end_charge;
} DampedSteps;

/* Corrects the state's charge of each junction that has so leapt by more than the share `least_leap` of its
 * nodes' voltages. Returns whether there was one; the steps must then be solved again. */
bool mend_overdrawn_charges(const Tolerances *tolerances, DampedSteps steps, double least_leap);
