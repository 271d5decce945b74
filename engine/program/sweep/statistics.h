/* Running moments, and the intervals that a sample supports. Every interval has 95 % confidence. */
#pragma once

/* Welford's running moments, of a pair of values. */
typedef struct {
    double count, mean[2], square[2], product;
} Moments;

typedef struct {
    double low, high;
} Interval;

/* A pair with a NaN is passed over. */
void moments_add(Moments *moments, double x, double y);
/* Of the first value. */
double moments_deviation(const Moments *moments);

/* Wilson's score interval for a share, which holds at 0 and at 1 too. */
Interval share_interval(double successes, double count);
/* From its standard error, by Fisher's transformation: atanh r is nearly normal. */
Interval correlation_interval(double correlation, double error, double freedom);

/* The logarithm of the chance that a ratio of variances with these degrees of freedom is so large. */
double variance_ratio_log_chance(double ratio, double upper_freedom, double lower_freedom);
