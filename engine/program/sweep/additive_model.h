/* A measurement as a sum of curves, one for each varied value that the runs show to matter:
 *
 *     y = mean + g₁(x₁) + g₂(x₂) + … + residual
 *
 * The curves are splines, fitted together by least squares, so that what one value explains is not put down
 * to another that happened to move with it. Stepwise regression chooses the values and their segments. */
#pragma once

#include "program/sweep/regression.h"
#include "program/sweep/runs.h"
#include "program/sweep/spline.h"

/* The most values in one model. Of more, those that explain most on their own are tried. */
enum { MOST_CURVES = 24 };

/* A share of the variance under this is rounding, or the solver's error. */
#define NEGLIGIBLE_SHARE 1e-6

typedef struct {
    size_t varied;
    Spline spline;
    size_t segments; /* zero if the model leaves the value out */
} Curve;

typedef struct {
    Curve curves[MOST_CURVES];
    size_t curve_count;
    Regression regression; /* with MOST_SEGMENTS terms for each curve */
} AdditiveModel;

/* The measurement must vary. */
AdditiveModel additive_model_fit(const Runs *runs);
void additive_model_clear(AdditiveModel *model);

/* The nth curve, less its mean over the runs. */
double additive_model_curve_at(const AdditiveModel *model, size_t nth, double value);
/* How many coefficients the nth curve has. */
int additive_model_freedom_of(const AdditiveModel *model, size_t nth);
