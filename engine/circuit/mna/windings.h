/* Perfectly coupled windings. Each links the same flux, so the row of one, less its turns ratio n times the
 * row of another, stores nothing:
 *
 *     (v − R·i) = n·(v − R·i) of the reference
 *
 * Left as they are stamped, the two rows cancel only in the solution. In a short step the rounding of their
 * L/h would then swamp a diode's voltage. */
#pragma once

#include "circuit/mna/network.h"

typedef struct {
    gyr_unknown own, reference; /* their currents */
} Winding;

/* Of Winding: all but the first of each group. */
GArray *windings_find(Arena *arena, const Network *network);

struct Equations;

/* Rewrites their rows in the values of a Configuration, unless they have ceased to be perfectly coupled. */
void windings_subtract_references(const struct Equations *equations, double *values);

/* The winding's n, or zero if its row has not been rewritten. */
double winding_ratio(const struct Equations *equations, const double *values, Winding winding);
