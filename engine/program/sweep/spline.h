/* A basis for the curves of one varied value: linear splines, with their knots at its quantiles.
 *
 * The first term is the value itself. The others are hats, each between the knots of the coarser terms. So
 * the first 2, 4, 8 or 16 terms span the splines with that many segments. */
#pragma once

#include <stddef.h>

enum { MOST_SEGMENTS = 16 };

typedef struct {
    double knots[MOST_SEGMENTS + 1]; /* rising; neighbours are equal where there are few distinct values */
} Spline;

/* A value that takes at most 17 levels gets a knot at each. `count` is at least 1. */
Spline spline_over(const double *values, size_t count);
/* Fills MOST_SEGMENTS terms, each from 0 to 1. A term that has no knot of its own is zero. */
void spline_terms(const Spline *spline, double value, double *terms);
/* The first of the nearest among every `stride`th knot. */
size_t spline_nearest_knot(const Spline *spline, double value, size_t stride);
