#include "program/sweep/effect.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

/* A smaller share would show as a correlation of 0.00. */
static const double LEAST_SHARE = 1e-4;
/* Standard errors by which a group's mean must pass one on each side, for a peak or a trough. */
static const double CLEAR_TURN = 3;

enum { GROUPS = MOST_SEGMENTS + 1 };

/* The runs, split into the model's curves and its residual. */
typedef struct {
    const Runs *runs;
    double *curves; /* by curve, and then by run */
    double *residuals;
    double *contributions;    /* by run: its part in `variance`, to first order */
    double freedom;           /* of the residual */
    double scatter, variance; /* of the residual, and of the curves and the residual together */
} Split;

/* A coefficient adds scatter/count to the variance of its curve, by fitting the scatter. */
static double variance_of(const Split *split, const double *curve, int coefficients) {
    double squares = split->runs->is_exact ? 0 : -coefficients * split->scatter;
    for (size_t run = 0; run < split->runs->count; run++)
        squares += curve[run] * curve[run];
    return fmax(squares, 0) / ((double)split->runs->count - 1);
}

static Split split_of(const Runs *runs, const AdditiveModel *model) {
    const size_t count = runs->count;
    Split split = {runs, g_new0(double, model->curve_count *count + 1),
                   g_memdup2(runs->measured, count * sizeof(double)), g_new0(double, count),
                   (double)count - 1 - (runs->is_exact ? 0 : model->regression.terms_in)};
    split.variance = split.scatter = regression_residual(&model->regression) / split.freedom;
    for (size_t k = 0; k < model->curve_count; k++) {
        double *curve = &split.curves[k * count];
        for (size_t run = 0; run < count && model->curves[k].segments > 0; run++) {
            curve[run] =
                additive_model_curve_at(model, k, runs->varied[model->curves[k].varied * count + run]);
            split.residuals[run] -= curve[run];
            split.contributions[run] += curve[run] * curve[run];
        }
        split.variance += variance_of(&split, curve, additive_model_freedom_of(model, k));
    }
    for (size_t run = 0; run < count; run++)
        split.contributions[run] += split.residuals[run] * (2 * runs->measured[run] - split.residuals[run]);
    return split;
}

/* The standard error of √share, for a part of a curve, by the delta method: the variance of the runs'
 * influences on it. A run moves a variance by its own square, and through the coefficients by its residual.
 */
static double root_error(const Split *split, const double *curve, const double *part, double share) {
    Moments influences = {0};
    for (size_t run = 0; run < split->runs->count; run++) {
        const double own = part[run] * (2 * (curve[run] + split->residuals[run]) - part[run]),
                     influence = (own - share * split->contributions[run]) / split->variance;
        moments_add(&influences, influence, influence);
    }
    return moments_deviation(&influences) / sqrt(split->freedom) / (2 * sqrt(fmax(share, NEGLIGIBLE_SHARE)));
}

/* The correlation is the root of the share that the curve's straight line has. */
static void find_correlation(const Split *split, const double *varied, const double *curve, Effect *effect) {
    Moments pair = {0};
    g_autofree double *line = g_new0(double, split->runs->count);
    for (size_t run = 0; run < split->runs->count; run++)
        moments_add(&pair, varied[run], curve[run]);
    for (size_t run = 0; run < split->runs->count; run++)
        line[run] = pair.product / pair.square[0] * (varied[run] - pair.mean[0]);
    const double share = fmin(variance_of(split, line, 1) / split->variance, effect->share);
    effect->correlation = copysign(sqrt(share), pair.product);
    effect->correlation_interval =
        correlation_interval(effect->correlation, root_error(split, curve, line, share), split->freedom);
}

/* Whether group `middle` is clearly above (`sign` 1) or below (−1) any from `first` to before `end`. */
static bool stands_out(const Moments *groups, int middle, int first, int end, double sign, double variance) {
    for (int other = first; other < end; other++) {
        if (groups[other].count == 0)
            continue;
        const double error = sqrt(variance * (1 / groups[middle].count + 1 / groups[other].count));
        if (sign * (groups[middle].mean[1] - groups[other].mean[1]) > CLEAR_TURN * error)
            return true;
    }
    return false;
}

/* It compares the means of the partial residuals, in groups around the knots. The curve itself will not do,
 * since a spline overshoots beside a jump. */
static unsigned turns(const Split *split, const Spline *spline, const double *varied, const double *curve) {
    /* Few runs get few groups, so that each has several. */
    const size_t count = split->runs->count, stride = split->runs->is_exact ? 1 : count < 40 ? 4 : 2;
    Moments groups[GROUPS] = {0};
    for (size_t run = 0; run < count; run++)
        moments_add(&groups[spline_nearest_knot(spline, varied[run], stride)], 0,
                    curve[run] + split->residuals[run]);
    const double variance =
        fmax(split->runs->is_exact ? 0 : split->scatter, NEGLIGIBLE_SHARE * split->variance);
    unsigned found = 0;
    for (int middle = 1; middle < GROUPS - 1; middle++)
        for (int sign = -1; sign <= 1 && groups[middle].count > 0; sign += 2)
            if (stands_out(groups, middle, 0, middle, sign, variance) &&
                stands_out(groups, middle, middle + 1, GROUPS, sign, variance))
                found |= sign > 0 ? TURN_PEAK : TURN_TROUGH;
    return found;
}

static int compare_effects(const void *a, const void *b) {
    return (((const Effect *)a)->share < ((const Effect *)b)->share) -
           (((const Effect *)a)->share > ((const Effect *)b)->share);
}

size_t effects_find(const Runs *runs, Effect *effects) {
    AdditiveModel model = additive_model_fit(runs);
    const Split split = split_of(runs, &model);
    size_t count = 0;
    for (size_t k = 0; k < model.curve_count; k++) {
        const double *varied = &runs->varied[model.curves[k].varied * runs->count],
                     *curve = &split.curves[k * runs->count],
                     share =
                         variance_of(&split, curve, additive_model_freedom_of(&model, k)) / split.variance;
        if (!(share >= LEAST_SHARE))
            continue;
        const Interval root =
            correlation_interval(sqrt(share), root_error(&split, curve, curve, share), split.freedom);
        effects[count] =
            (Effect){model.curves[k].varied, turns(&split, &model.curves[k].spline, varied, curve), share,
                     .share_interval = {pow(fmax(root.low, 0), 2), pow(root.high, 2)}};
        find_correlation(&split, varied, curve, &effects[count++]);
    }
    qsort(effects, count, sizeof *effects, compare_effects);
    g_free(split.curves);
    g_free(split.residuals);
    g_free(split.contributions);
    additive_model_clear(&model);
    return count;
}
