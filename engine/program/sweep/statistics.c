#include "program/sweep/statistics.h"

#include <math.h>

/* A normal value lies within so many standard deviations 95 times in 100. */
static const double Z95 = 1.959964;

void moments_add(Moments *moments, double x, double y) {
    const double dx = x - moments->mean[0], dy = y - moments->mean[1];
    if (isnan(dx + dy))
        return;
    moments->count++;
    moments->mean[0] += dx / moments->count;
    moments->mean[1] += dy / moments->count;
    moments->square[0] += dx * (x - moments->mean[0]);
    moments->square[1] += dy * (y - moments->mean[1]);
    moments->product += dx * (y - moments->mean[1]);
}

double moments_deviation(const Moments *moments) {
    return moments->count > 1 ? sqrt(moments->square[0] / (moments->count - 1)) : 0;
}

Interval share_interval(double successes, double count) {
    const double extra = Z95 * Z95, centre = (successes + extra / 2) / (count + extra),
                 reach = Z95 * sqrt(successes * (count - successes) / count + extra / 4) / (count + extra);
    return (Interval){successes > 0 ? centre - reach : 0, successes < count ? centre + reach : 1};
}

/* Student's t over the normal deviate, to the first two orders in 1/freedom. */
static double student_factor(double freedom) {
    const double square = Z95 * Z95;
    return 1 + (square + 1) / (4 * freedom) + ((5 * square + 16) * square + 3) / (96 * freedom * freedom);
}

Interval correlation_interval(double correlation, double error, double freedom) {
    if (fabs(correlation) >= 1)
        return (Interval){correlation, correlation};
    const double centre = atanh(correlation),
                 reach = Z95 * student_factor(freedom) * error / (1 - correlation * correlation);
    return (Interval){tanh(centre - reach), tanh(centre + reach)};
}

/* The logarithm of the regularised incomplete beta function, by its continued fraction. That converges in
 * about √max(a, b) terms for x < (a + 1)/(a + b + 2). */
static double log_incomplete_beta(double x, double a, double b) {
    double fraction = 1;
    for (int m = 20 + 2 * (int)sqrt(fmax(a, b)); m >= 0; m--) {
        fraction = 1 + (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)) / fraction;
        fraction = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / fraction;
    }
    return a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b) - log(fraction);
}

double variance_ratio_log_chance(double ratio, double upper_freedom, double lower_freedom) {
    const double a = lower_freedom / 2, b = upper_freedom / 2, x = a / (a + b * ratio);
    return x < (a + 1) / (a + b + 2) ? log_incomplete_beta(x, a, b)
                                     : log1p(-exp(log_incomplete_beta(1 - x, b, a)));
}
