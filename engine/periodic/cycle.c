#include "periodic/cycle.h"

/* Of the ratio of two periods: how far rounding may put it from a whole number. */
static const double ROUNDING = 4 * DBL_EPSILON;
/* The common period is at most this many of the slowest clock's. */
enum { MOST_MULTIPLE = 16 };
/* Over one period of a clock that is left out, skipping takes about as many jumps as over this many times as
 * long a run. */
static const double COST_OF_A_SLOW_CLOCK = 0.25;
/* In one period of the fastest clock: an oscillation with fewer cycles may be driven by it, and leaves no
 * room for jumps. */
static const double LEAST_CYCLES = 64;

static int compare_periods(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Zero if there is none. */
static double common_multiple(double a, double b) {
    for (int multiple = 1; multiple <= MOST_MULTIPLE; multiple++) {
        const double ratio = multiple * larger(a, b) / smaller(a, b);
        if (fabs(ratio - round(ratio)) <= ROUNDING * ratio)
            return multiple * larger(a, b);
    }
    return 0;
}

/* A slower clock is either taken into the period, or followed as an input that moves slowly. Whichever leaves
 * more periods in a row to skip is better. */
double common_period(double *periods, size_t count, double time_left) {
    double common = 0, best = 0, most = 0;
    qsort(periods, count, sizeof *periods, compare_periods);
    for (size_t k = 0; k < count && (common = k ? common_multiple(common, periods[k]) : periods[k]) > 0;
         k++) {
        const double in_a_row =
            smaller(k + 1 < count ? periods[k + 1] / COST_OF_A_SLOW_CLOCK : INFINITY, time_left) / common;
        best = in_a_row > most ? common : best;
        most = larger(most, in_a_row);
    }
    return best;
}

Cycle cycle_find(CircuitOrbit *orbit, double time_left, double longest, GArray *periods) {
    g_array_set_size(periods, 0);
    mna_list_clocks(orbit->stepper->stepping->mna, periods);
    const Cycle of_clocks = {periods->len ? common_period(ITEM(periods, double, 0), periods->len, time_left)
                                          : 0};
    if (periods->len && of_clocks.period <= longest) {
        oscillation_forget(orbit->oscillation);
        return of_clocks;
    }
    const Section section = oscillation_seek(orbit->oscillation);
    const bool is_free =
        !periods->len || (section.unknown && LEAST_CYCLES * section.period < *ITEM(periods, double, 0));
    return is_free ? (Cycle){section.period, section} : of_clocks;
}
