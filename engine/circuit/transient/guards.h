/* Where, within a step, a guard that depends on the solution first goes negative. */
#pragma once

#include "circuit/mna/hooks.h"
#include "integrate/dense_output.h"

typedef struct {
    const Hooks *hooks;
    double *at_point[3], *at_trial; /* the values of the guards hooks */
    double *rough,
        *at_best;    /* by guard: its crossing by its parabola, and its value just before the first found */
    double *x;       /* the solution at the trial instant */
    GArray *crossed; /* of Guard: see guard_search_list_crossed() */
    const Guard *section; /* of no part: it ends a step while it is armed */
    const bool *section_is_armed;
} GuardSearch;

typedef struct {
    double at;          /* as a fraction of the step; infinite if there is none */
    const Guard *guard; /* null for one of a guards hook */
    double next;        /* the fraction at which a later one is crossed, or infinity */
    uint64_t cause;     /* tells apart the comparisons of expressions, and their directions; else zero */
    double bend;        /* of the guard's parabola, against its slope; not finite if it has no slope */
} Crossing;

GuardSearch guard_search_new(const Hooks *hooks);
Crossing guard_search_run(const GuardSearch *search, const Points *x, double step);

/* Once a step has been cut at `first`, which may be null: that guard of a part, and those of other parts that
 * are crossed at the same instant. A switch with hysteresis would otherwise miss a threshold from which its
 * twin turns the control back. The array is of Guard, and lasts until the next call. */
const GArray *guard_search_list_crossed(const GuardSearch *search, const Points *x, const Guard *first);
