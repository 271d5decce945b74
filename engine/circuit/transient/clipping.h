/* Whether diodes could pass a ringing on to a voltage that matters, as in a peak detector.
 *
 * A diode only takes energy from a ringing, so all that it can ever clip off is about the charge of one
 * swing. That charge is put through each diode that the ringing moves, in one backward-Euler step of the
 * linearised circuit with those diodes open. A rectifier's reservoir hardly notices it, where a detector's
 * small capacitor does. */
#pragma once

#include "circuit/transient/tolerances.h"

/* A junction whose current depends on its own voltage alone. */
bool flow_is_a_diode(const Flows *flows, const Flow *flow);

/* The knee of an ideal diode, which is across its own pins. */
bool guard_is_a_diode(const Guard *guard);

/* A ringing. */
typedef struct {
    const double *swing; /* by unknown */
    double least_share;  /* of a diode's voltage: a smaller swing makes it clip nothing */
    double charge, duration;
} Clipped;

/* Whether some watched voltage could move by more than reltol. */
bool clipping_matters(const Tolerances *tolerances, const Clipped *clipped);
