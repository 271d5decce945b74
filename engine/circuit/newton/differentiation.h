/* Whether some unknown is the derivative of a moving source, as the current of a capacitor across one is. The
 * equations are then of index 2. Such a store follows its source at once, so a short pulse of the inputs
 * leaves nothing in it, where any other keeps what it has gained. */
#pragma once

#include "circuit/newton/solver.h"

/* With the factors of a very short step, whose α this is. It overwrites three vectors. */
bool differentiation_is_present(const Solver *solver, double alpha, double *const scratch[3]);
