/* The effects of the varied values on one measurement, from an additive model of them all.
 *
 * The values are drawn independently, so the variance is the sum of those of the model's curves and of its
 * residual. A curve's share of that sum estimates the value's first-order Sobol index. */
#pragma once

#include "program/sweep/additive_model.h"
#include "program/sweep/statistics.h"

enum { TURN_PEAK = 1, TURN_TROUGH = 2 };

typedef struct {
    size_t varied;
    unsigned turns;     /* the TURN_ flags of its curve, which has none if it is monotonic */
    double share;       /* of the measurement's variance */
    double correlation; /* with what the other values have by chance in common with this one taken out */
    Interval share_interval, correlation_interval;
} Effect;

/* Fills in the effects that the runs support, the strongest first, and returns their number. There are at
 * most MOST_CURVES. The measurement must vary. */
size_t effects_find(const Runs *runs, Effect *effects);
