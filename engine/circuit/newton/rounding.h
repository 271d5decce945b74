/* How far rounding alone may move each unknown of a stage.
 *
 * A row is a sum of terms, and is only known to ε times the sum of their sizes. Passed through the inverse of
 * the stage's matrix, that gives the noise in the solution (Higham, Accuracy and Stability of Numerical
 * Algorithms, 7.2). Behind a large gain, or a capacitor in a short step, it can exceed any tolerance, and a
 * shorter step only makes it worse. */
#pragma once

#include "circuit/newton/solver.h"

typedef struct {
    Mna *mna;
    double *noise; /* by unknown: the result */
    double *size, *rhs, *solution;
} Rounding;

Rounding rounding_new(Mna *mna);

/* For the solution `x` of the stage that was last solved. `rate` is that of each row's charge. */
void rounding_estimate(const Rounding *rounding, const Solver *solver, double alpha, const double *x,
                       const double *rate);
