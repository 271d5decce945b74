/* The error of a jump, from the defect of the period that follows it.
 *
 * That period's outcome differs from the linear map's by a residual r. On the way there the residual is taken
 * to have grown with the square of the distance from where the Jacobian was found, as w(k)·r. So the path's
 * error follows e(k + 1) = J·e(k) + w(k)·r, and each sum's follows from that. The error is weighed, and then
 * corrected: the next jump starts from where the state should have been. */
#pragma once

#include "periodic/path.h"

typedef struct {
    double error;               /* in units of what is allowed; infinite if a sign or a count has changed */
    double *residual;           /* by row */
    double *sums;               /* by row: its sum over the jump, corrected */
    double *squares;            /* by row, for a GAUGE_SUM: the sum of its square over the period */
    double offset[MOST_PIVOTS]; /* by pivot: how far the true state lies from the start of the next period */
    bool lacks_a_pivot;         /* a variable that had no column has begun to move */
} Defect;

Defect defect_new(Arena *arena, const PeriodMap *map);

/* `next` is the period that is `count` from the path's base. */
void defect_find(Defect *defect, Path *path, const Gauge *gauges, double count, const Period *next);

/* The same for the path's base alone, which has no error. Returns false if it must be seen step by step: a
 * crossing in it may be the last one. */
bool defect_take_base(Defect *defect, const Path *path, const Gauge *gauges);

/* The error once more, as the Jacobian at the jump's end would carry it. Near a diode's threshold that one
 * may keep what the first forgets. `onward` is a path from the period after the jump, whose base was
 * `before`. */
double defect_weigh_onward(const Defect *defect, Path *onward, const Gauge *gauges, double count,
                           const Period *before);

/* How far the pivots of a period are from where the Jacobian was found, as a share of their sizes. Positions
 * do not count. */
double distance_from_origin(const PeriodMap *map, const Linearisation *slopes, const Period *period);
