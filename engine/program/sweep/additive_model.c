#include "program/sweep/additive_model.h"

#include "program/sweep/screening.h"
#include "program/sweep/statistics.h"

#include <glib.h>
#include <math.h>

/* The chance that a measurement is said to follow some value which has no effect on it. */
static const double FALSE_ALARM = 0.01;
/* A segment with fewer runs would follow their scatter. */
enum { RUNS_IN_A_SEGMENT = 4 };

/* A curve that is to get more segments. */
typedef struct {
    size_t nth, segments;
    double log_chance; /* that so large a gain is luck */
} Move;

static size_t most_segments(const Runs *runs) {
    return runs->is_exact ? MOST_SEGMENTS : CLAMP(runs->count / RUNS_IN_A_SEGMENT, 1, MOST_SEGMENTS);
}

static AdditiveModel model_of(const Runs *runs, const size_t *varied, size_t count) {
    AdditiveModel model = {.curve_count = count, .regression = regression_new(count * MOST_SEGMENTS)};
    g_autofree double *row = g_new(double, model.regression.size + 1);
    for (size_t k = 0; k < count; k++)
        model.curves[k] =
            (Curve){varied[k], spline_over(&runs->varied[varied[k] * runs->count], runs->count)};
    for (size_t run = 0; run < runs->count; run++) {
        for (size_t k = 0; k < count; k++)
            spline_terms(&model.curves[k].spline, runs->varied[varied[k] * runs->count + run],
                         &row[k * MOST_SEGMENTS]);
        row[model.regression.size] = runs->measured[run];
        regression_add_row(&model.regression, row);
    }
    regression_close(&model.regression);
    return model;
}

static void set_segments(AdditiveModel *model, size_t nth, size_t segments) {
    regression_remove(&model->regression, nth * MOST_SEGMENTS + segments, MOST_SEGMENTS - segments);
    regression_enter(&model->regression, nth * MOST_SEGMENTS, segments);
    model->curves[nth].segments = segments;
}

/* The partial F test, of terms that are in a model with that residual and that many terms. A residual with
 * one degree of freedom says too little of the scatter. */
static double log_chance_of(const Regression *regression, Gain gain, double residual, int terms) {
    const double freedom = regression->count - 1 - terms,
                 least = NEGLIGIBLE_SHARE * regression_total(regression);
    if (freedom < 2 || gain.squares <= least)
        return 0;
    return variance_ratio_log_chance(gain.squares / gain.freedom / (fmax(residual, least) / freedom),
                                     gain.freedom, freedom);
}

static Move move_of(const AdditiveModel *model, size_t nth, size_t segments) {
    const Regression *regression = &model->regression;
    const Gain gain = regression_try(regression, nth * MOST_SEGMENTS, segments);
    return (Move){nth, segments,
                  log_chance_of(regression, gain, regression_residual(regression) - gain.squares,
                                regression->terms_in + gain.freedom)};
}

static Move best_move(const AdditiveModel *model, const Runs *runs) {
    Move best = {0};
    for (size_t k = 0; k < model->curve_count; k++) {
        for (size_t segments = MAX(2 * model->curves[k].segments, 1); segments <= most_segments(runs);
             segments *= 2) {
            const Move move = move_of(model, k, segments);
            best = move.log_chance < best.log_chance ? move : best;
        }
    }
    return best;
}

/* The move by which the least certain curve would come back, if it were taken out. */
static Move weakest_curve(const AdditiveModel *model) {
    const Regression *regression = &model->regression;
    Move weakest = {.log_chance = -INFINITY};
    for (size_t k = 0; k < model->curve_count; k++) {
        const Gain gain = regression_try_without(regression, k * MOST_SEGMENTS, model->curves[k].segments);
        const double log_chance =
            log_chance_of(regression, gain, regression_residual(regression), regression->terms_in);
        if (model->curves[k].segments > 0 && log_chance > weakest.log_chance)
            weakest = (Move){k, model->curves[k].segments, log_chance};
    }
    return weakest;
}

/* It starts from a straight line for every value, if the runs are enough for that, since several effects of
 * one size would each hide in the scatter of the others. */
static void select_stepwise(AdditiveModel *model, const Runs *runs) {
    /* Bonferroni's correction: each value is tested with each number of segments. */
    const double tests = (double)runs->varied_count * (1 + floor(log2((double)most_segments(runs)))),
                 level = log(FALSE_ALARM / tests);
    for (size_t k = 0; k < model->curve_count && 2 * runs->varied_count < runs->count; k++)
        set_segments(model, k, 1);
    /* The selection could go round in a circle, so it may add only so often. */
    for (size_t additions = model->regression.size;;) {
        const Move best = additions > 0 ? best_move(model, runs) : (Move){0};
        if (best.log_chance < level) {
            set_segments(model, best.nth, best.segments);
            additions--;
            continue;
        }
        const Move weakest = weakest_curve(model);
        if (weakest.log_chance < level)
            return;
        set_segments(model, weakest.nth, 0);
    }
}

AdditiveModel additive_model_fit(const Runs *runs) {
    size_t chosen[MOST_CURVES] = {0};
    const size_t count = screen_values(runs, chosen, MOST_CURVES);
    AdditiveModel model = model_of(runs, chosen, count);
    for (size_t k = 0; k < count && runs->is_exact; k++)
        set_segments(&model, k, MOST_SEGMENTS);
    if (!runs->is_exact)
        select_stepwise(&model, runs);
    return model;
}

void additive_model_clear(AdditiveModel *model) {
    regression_clear(&model->regression);
}

double additive_model_curve_at(const AdditiveModel *model, size_t nth, double value) {
    const Regression *regression = &model->regression;
    double terms[MOST_SEGMENTS], sum = 0;
    spline_terms(&model->curves[nth].spline, value, terms);
    for (size_t k = 0, term = nth * MOST_SEGMENTS; k < model->curves[nth].segments; k++, term++)
        sum += regression_coefficient(regression, term) *
               (terms[k] - regression->sums[term] / regression->count);
    return sum;
}

int additive_model_freedom_of(const AdditiveModel *model, size_t nth) {
    int count = 0;
    for (size_t k = 0; k < MOST_SEGMENTS; k++)
        count += model->regression.is_in[nth * MOST_SEGMENTS + k];
    return count;
}
