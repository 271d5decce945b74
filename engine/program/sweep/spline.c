#include "program/sweep/spline.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

static int compare_values(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

Spline spline_over(const double *values, size_t count) {
    g_autofree double *levels = g_memdup2(values, count * sizeof *values);
    qsort(levels, count, sizeof *levels, compare_values);
    size_t last = 0;
    for (size_t k = 1; k < count; k++)
        if (levels[k] > levels[last])
            levels[++last] = levels[k];
    Spline spline;
    for (size_t k = 0; k <= MOST_SEGMENTS; k++)
        spline.knots[k] = levels[(k * last + MOST_SEGMENTS / 2) / MOST_SEGMENTS];
    return spline;
}

static double hat(double left, double peak, double right, double value) {
    if (peak == left || peak == right || value <= left || value >= right)
        return 0;
    return value < peak ? (value - left) / (peak - left) : (right - value) / (right - peak);
}

void spline_terms(const Spline *spline, double value, double *terms) {
    const double *knots = spline->knots, span = knots[MOST_SEGMENTS] - knots[0];
    *terms++ = span > 0 ? (value - knots[0]) / span : 0;
    for (int reach = MOST_SEGMENTS / 2; reach > 0; reach /= 2)
        for (int peak = reach; peak < MOST_SEGMENTS; peak += 2 * reach)
            *terms++ = hat(knots[peak - reach], knots[peak], knots[peak + reach], value);
}

size_t spline_nearest_knot(const Spline *spline, double value, size_t stride) {
    size_t nearest = 0;
    for (size_t k = stride; k <= MOST_SEGMENTS; k += stride)
        if (fabs(value - spline->knots[k]) < fabs(value - spline->knots[nearest]))
            nearest = k;
    return nearest;
}
