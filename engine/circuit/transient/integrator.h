/* One step of the circuit by TR-BDF2 (integrate/tr_bdf2.h), with its error estimated and then removed.
 *
 * With M = G + α·C the step's matrix, the estimate is F1 = M⁻¹·(the error in charge), which covers algebraic
 * unknowns too (Hosea and Shampine 1996). F2 and F3 are F1 passed once and twice through M⁻¹·α·C.
 *
 * The correction follows from the test equation y' = λ·y. With z = h·λ and w = 1/(1 − D·z), the step
 * multiplies y by
 *
 *     R = (1 + (1 − 2·D)·z)·w² = e^z + c3·z³ + c4·z⁴ + …,    c3 = 3·D² − 2·D³ − 1/6,   c4 = 4·D³ − 3·D⁴ −
 * 1/24
 *
 * and F1, F2 and F3 are c3·z³ times w³, w⁴ and w⁵. So
 *
 *     F2 + β·(F2 − F3) = c3·z³·(1 + (4 − β)·D·z + …)
 *
 * which matches the error through z⁴ if β = 4 − c4/(c3·D) = 5/4 − W. Taking it from the end makes the method
 * of fourth order on linear equations, and of third order on any. F2 and F3 vanish as z goes to −∞, so the
 * method stays L-stable; F1 does not vanish. The trapezoidal stage has the error (2/3)·D³·z³·(1 + 2·D·z + …),
 * so the middle takes the same form with β = 2.
 *
 * What is left to bound is the error of the parabola between the points, which is a quarter of the estimate.
 */
#pragma once

#include "circuit/newton/solver.h"
#include "integrate/dense_output.h"
#include "integrate/tr_bdf2.h"

/* A vector, and by flow the charge that it moves. */
typedef struct {
    double *x, *charge;
} Filtered;

/* Of the filtered estimates, in the energy norm: Fi·α·C·Fj. */
enum { F1_F1, F1_F2, F2_F2, F1_F3, F2_F3, F3_F3, PRODUCT_COUNT };

typedef struct {
    double of[PRODUCT_COUNT];
} Products;

typedef struct {
    Mna *mna;
    Solver *solver;
    unsigned layout;
    double *rate;   /* state: dq/dt at the start */
    double *u_held; /* state: the inputs with which the equations hold at the start */

    /* The step in hand. Both start at the Mna's solution. */
    Points x, charge;
    double alpha;
    double *rate_middle, *rate_end;
    uint64_t middle_signs; /* see solver_signs(); zero unless a part limited the first stage's passes */
    double *estimate;      /* F1 */
    Filtered removed;      /* F2, and after the correction the error that was taken from the end */
    Filtered third;        /* F3 */
    Products *products;    /* by row, after the correction: its terms of them */
    double *carry, *rhs;
} Integrator;

Integrator integrator_new(Solver *solver);

/* The two stages of a step. The second can be made once the first is solved. A nonlinear circuit needs a
 * guess in each stage's `x`. `accuracy` may be null. */
Stage integrator_first_stage(Integrator *integrator, double step, const Accuracy *accuracy);
Stage integrator_second_stage(Integrator *integrator, double step, const Accuracy *accuracy);

void integrator_estimate(Integrator *integrator);

/* Removes the estimated error from the step in hand. */
void integrator_correct(Integrator *integrator);

/* Cuts the step in hand at a fraction. Its cubic is known once, after the correction. */
void integrator_shorten(Integrator *integrator, double at, bool along_cubic);

/* Makes the next step start with the rate that the last stage found at `x`. */
void integrator_keep_rate(Integrator *integrator, const double *x, const double *rate);
