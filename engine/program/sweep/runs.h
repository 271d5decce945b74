/* The varied values and one measurement, in the runs that have that measurement. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* All its numbers are finite. */
typedef struct {
    size_t count, varied_count;
    const double *varied;   /* `count` of the first value, then of the second … */
    const double *measured; /* less its mean */
    bool is_exact;          /* they are every combination of some steps, so nothing is down to chance */
} Runs;
