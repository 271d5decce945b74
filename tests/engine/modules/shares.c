/* The shares of a sweep's variance, against functions whose first-order Sobol indices are known. */
#include "support.h"

#include "program/sweep/effect.h"

#include <math.h>

enum { VALUES = 5 };

/* Its last value has no effect. */
typedef struct {
    double (*at)(const double *x);
    bool is_normal; /* else the values are uniform from −1 to 1 */
    double index[VALUES];
} Function;

static double plane_at(const double *x) {
    return 4 * x[0] - 2 * x[1] + x[2];
}

static double even_at(const double *x) {
    return x[0] + x[1] + x[2] + x[3];
}

/* The variances are 1/3 and 4/45. */
static double hump_at(const double *x) {
    return x[0] - 2 * x[1] * x[1];
}

/* Ishigami's function, with a = 7 and b = 0.1. The third value acts only together with the first. */
static double ishigami_at(const double *x) {
    return sin(G_PI * x[0]) * (1 + 0.1 * pow(G_PI * x[2], 4)) + 7 * pow(sin(G_PI * x[1]), 2);
}

/* The variances are 1/4 and 1/12. */
static double jump_at(const double *x) {
    return (x[0] > 0) + x[1] / 2;
}

static const Function plane = {plane_at, true, {16 / 21.0, 4 / 21.0, 1 / 21.0}},
                      even = {even_at, false, {0.25, 0.25, 0.25, 0.25}},
                      hump = {hump_at, false, {15 / 31.0, 16 / 31.0}},
                      ishigami = {ishigami_at, false, {0.3139, 0.4424}},
                      jump = {jump_at, false, {0.75, 0.25}};

/* What many sweeps of one function came to. */
typedef struct {
    double named[VALUES], turned[VALUES]; /* as shares of the sweeps */
    double error;                         /* rms, of the shares of the values that were named */
    double covered;                       /* the share of their intervals that hold the index */
} Outcome;

static size_t sweep_once(const Function *function, size_t count, GRand *random, Effect *effects) {
    g_autofree double *varied = g_new(double, VALUES *count), *measured = g_new(double, count);
    double mean = 0;
    for (size_t run = 0; run < count; run++) {
        double x[VALUES];
        for (size_t k = 0; k < VALUES; k++) {
            const double uniform = g_rand_double_range(random, -1, 1), radius = 1 - g_rand_double(random);
            varied[k * count + run] = x[k] =
                function->is_normal ? sqrt(-2 * log(radius)) * cos(G_PI * uniform) : uniform;
        }
        measured[run] = function->at(x);
        mean += measured[run] / (double)count;
    }
    for (size_t run = 0; run < count; run++)
        measured[run] -= mean;
    return effects_find(&(Runs){count, VALUES, varied, measured}, effects);
}

static Outcome sweep_often(const Function *function, size_t count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Outcome outcome = {0};
    const int sweeps = count < 1000 ? 40 : 12;
    double named = 0;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        Effect effects[MOST_CURVES];
        const size_t found = sweep_once(function, count, random, effects);
        double sum = 0;
        for (const Effect *effect = effects; effect < effects + found; effect++, named++) {
            const double index = function->index[effect->varied];
            sum += effect->share;
            outcome.named[effect->varied] += 1.0 / sweeps;
            outcome.turned[effect->varied] += (effect->turns != 0) / (double)sweeps;
            outcome.error += pow(effect->share - index, 2);
            outcome.covered += effect->share_interval.low <= index && index <= effect->share_interval.high;
        }
        ck_assert_double_le(sum, 1 + 1e-12);
    }
    outcome.error = sqrt(outcome.error / named);
    outcome.covered /= named;
    return outcome;
}

/* A share's standard error is at most about 1/(2·√runs). */
TEST(the_shares_are_the_indices_and_their_intervals_hold_them) {
    const Function *const functions[] = {&plane, &even, &hump};
    const size_t counts[] = {20, 60, 1000};
    for (size_t nth = 0; nth < G_N_ELEMENTS(counts); nth++) {
        double covered = 0;
        for (size_t k = 0; k < G_N_ELEMENTS(functions); k++) {
            const Outcome outcome = sweep_often(functions[k], counts[nth]);
            ck_assert_double_lt(outcome.error, 0.5 / sqrt((double)counts[nth]));
            for (size_t value = 0; value < VALUES; value++)
                assert_near(outcome.named[value], functions[k]->index[value] > 0, 0.06);
            assert_near(outcome.turned[0], 0, 0.01);
            assert_near(outcome.turned[1], functions[k] == &hump, 0.06);
            covered += outcome.covered / 3;
        }
        ck_assert_double_gt(covered, 0.85);
    }
}

TEST(values_that_act_together_are_not_counted_twice) {
    ck_assert_double_lt(sweep_often(&ishigami, 20).named[VALUES - 1], 0.06);
    ck_assert_double_lt(sweep_often(&ishigami, 60).error, 0.12);
    const Outcome outcome = sweep_often(&ishigami, 1000);
    ck_assert_double_lt(outcome.error, 0.03);
    assert_near(outcome.turned[0] + outcome.turned[1], 2, 0.01);
}

TEST(a_jump_is_monotonic) {
    const Outcome outcome = sweep_often(&jump, 1000);
    ck_assert_double_lt(outcome.error, 0.03);
    assert_near(outcome.turned[0], 0, 0.01);
}

/* With a and b each −1, 0 or 1, the terms of a + 3·b² + a·b have the variances 2/3, 2 and 4/9. */
TEST(steps_give_the_exact_shares) {
    double varied[18], measured[9];
    for (int run = 0; run < 9; run++) {
        const int a = run % 3 - 1, b = run / 3 - 1;
        varied[run] = a;
        varied[9 + run] = b;
        measured[run] = a + 3 * b * b + a * b - 2;
    }
    Effect effects[MOST_CURVES];
    ck_assert_uint_eq(effects_find(&(Runs){9, 2, varied, measured, true}, effects), 2);
    assert_near(effects[0].share, 18 / 28.0, 1e-12);
    assert_near(effects[1].share, 6 / 28.0, 1e-12);
    assert_near(effects[1].correlation, sqrt(6 / 28.0), 1e-12);
    ck_assert(effects[0].varied == 1 && effects[0].turns == TURN_TROUGH && !effects[1].turns);
}

/* With 2 and n degrees of freedom the chance is (1 + 2·F/n)^(−n/2), and with 1 and 1 it is Cauchy's. */
TEST(the_chance_of_a_variance_ratio_is_exact) {
    const double ratios[] = {0.1, 1, 3, 40, 1e6}, freedoms[] = {2, 7, 20000};
    for (size_t k = 0; k < G_N_ELEMENTS(ratios); k++) {
        for (const double *n = freedoms; n < freedoms + G_N_ELEMENTS(freedoms); n++)
            assert_relative(variance_ratio_log_chance(ratios[k], 2, *n), -*n / 2 * log1p(2 * ratios[k] / *n),
                            1e-8);
        assert_relative(exp(variance_ratio_log_chance(ratios[k], 1, 1)), atan(1 / sqrt(ratios[k])) / G_PI_2,
                        1e-8);
    }
}
