#include "program/sweep/sample.h"

#include <math.h>

/* That many runs give a share to within 1 %, and that many numbers take 32 MB. */
enum { MOST_RUNS = 20000, MOST_NUMBERS = 4000000 };

/* By the golden ratio, since a fixed stride could fall in step with a .step line. */
bool run_is_among(uint64_t run, uint64_t runs, uint64_t wanted) {
    return fmod((double)run * 0.6180339887498949, 1) * (double)runs <= (double)wanted;
}

Sample sample_new(size_t varied_count, size_t measured_count, uint64_t runs) {
    return (Sample){varied_count, measured_count, runs,
                    MIN(MOST_RUNS, MOST_NUMBERS / MAX(varied_count + measured_count, 1)),
                    g_array_new(FALSE, FALSE, sizeof(double))};
}

void sample_clear(Sample *sample) {
    g_array_unref(sample->rows);
}

void sample_add(Sample *sample, uint64_t run, const double *varied, const double *measured) {
    if (!run_is_among(run, sample->runs, sample->room))
        return;
    g_array_append_vals(sample->rows, varied, (guint)sample->varied_count);
    g_array_append_vals(sample->rows, measured, (guint)sample->measured_count);
}

/* Appends a column's values in the runs that have the nth measurement, less their mean and in standard
 * deviations. A value that an .if has left out of a run counts as the mean. Returns whether they vary. */
static bool append_column(const Sample *sample, size_t column, size_t nth, GArray *values) {
    const size_t width = sample->varied_count + sample->measured_count, first = values->len;
    Moments moments = {0};
    guint end = values->len;
    g_array_set_size(values, end + sample->rows->len / (guint)width);
    for (size_t at = 0; at < sample->rows->len; at += width) {
        const double *row = &g_array_index(sample->rows, double, at);
        if (isnan(row[sample->varied_count + nth]))
            continue;
        g_array_index(values, double, end++) = row[column];
        moments_add(&moments, row[column], 0);
    }
    g_array_set_size(values, end);
    const double deviation = moments_deviation(&moments);
    for (size_t k = first; k < values->len; k++) {
        double *value = &g_array_index(values, double, k);
        *value = (*value - moments.mean[0]) / deviation;
        *value = isfinite(*value) ? *value : 0;
    }
    /* results.csv holds nine digits of a measurement. */
    return isfinite(deviation) && deviation > 1e-8 * fabs(moments.mean[0]);
}

size_t sample_find_effects(const Sample *sample, size_t nth, bool is_stepped, Effect *effects) {
    g_autoptr(GArray) measured = g_array_new(FALSE, FALSE, sizeof(double)),
                      varied = g_array_new(FALSE, FALSE, sizeof(double));
    if (!append_column(sample, sample->varied_count + nth, nth, measured) || sample->varied_count == 0)
        return 0;
    for (size_t k = 0; k < sample->varied_count; k++)
        append_column(sample, k, nth, varied);
    return effects_find(&(Runs){measured->len, sample->varied_count, &g_array_index(varied, double, 0),
                                &g_array_index(measured, double, 0),
                                is_stepped && measured->len == sample->runs},
                        effects);
}
