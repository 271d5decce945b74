#include "program/sweep/regression.h"

#include <glib.h>
#include <math.h>

/* A term depends on the others if they leave less than this share of its sum of squares. */
static const double DEPENDENT = 1e-9;

Regression regression_new(size_t size) {
    return (Regression){size,
                        0,
                        g_new0(double, size + 1),
                        g_new0(double, (size + 1) * (size + 1)),
                        g_new0(double, size + 1),
                        g_new0(bool, size + 1)};
}

void regression_clear(Regression *regression) {
    g_free(regression->sums);
    g_free(regression->products);
    g_free(regression->squares);
    g_free(regression->is_in);
}

static double *product(const Regression *regression, size_t row, size_t column) {
    return &regression->products[row * (regression->size + 1) + column];
}

void regression_add_row(Regression *regression, const double *row) {
    regression->count++;
    for (size_t k = 0; k <= regression->size; k++) {
        const double own = row[k];
        if (own == 0)
            continue;
        double *products = product(regression, k, 0);
        regression->sums[k] += own;
        for (size_t other = 0; other <= k; other++)
            products[other] += own * row[other];
    }
}

void regression_close(Regression *regression) {
    for (size_t k = 0; k <= regression->size; k++) {
        for (size_t other = 0; other <= k; other++) {
            *product(regression, k, other) -=
                regression->sums[k] * regression->sums[other] / regression->count;
            *product(regression, other, k) = *product(regression, k, other);
        }
        regression->squares[k] = *product(regression, k, k);
    }
}

/* Gauss-Jordan elimination in place. A second sweep on the same pivot undoes the first. */
static void sweep(double *matrix, size_t width, size_t pivot) {
    double *own = &matrix[pivot * width];
    const double divisor = own[pivot];
    own[pivot] = 1;
    for (size_t column = 0; column < width; column++)
        own[column] /= divisor;
    for (size_t k = 0; k < width; k++) {
        double *row = &matrix[k * width];
        const double factor = row[pivot];
        if (k == pivot || factor == 0)
            continue;
        row[pivot] = 0;
        for (size_t column = 0; column < width; column++)
            row[column] -= factor * own[column];
    }
}

static bool can_enter(const Regression *regression, size_t term, double pivot) {
    return !regression->is_in[term] && pivot > DEPENDENT * regression->squares[term];
}

/* It sweeps a copy of those terms and the response. */
static Gain try_toggling(const Regression *regression, size_t first, size_t count, bool removes) {
    const size_t width = count + 1;
    g_autofree double *block = g_new0(double, width *width);
    for (size_t k = 0; k < width; k++)
        for (size_t other = 0; other < width; other++)
            block[k * width + other] = *product(regression, k < count ? first + k : regression->size,
                                                other < count ? first + other : regression->size);
    Gain gain = {block[width * width - 1], 0};
    for (size_t k = 0; k < count; k++) {
        if (removes ? regression->is_in[first + k] : can_enter(regression, first + k, block[k * width + k])) {
            sweep(block, width, k);
            gain.freedom++;
        }
    }
    gain.squares = fabs(gain.squares - block[width * width - 1]);
    return gain;
}

Gain regression_try(const Regression *regression, size_t first, size_t count) {
    return try_toggling(regression, first, count, false);
}

Gain regression_try_without(const Regression *regression, size_t first, size_t count) {
    return try_toggling(regression, first, count, true);
}

static void toggle(Regression *regression, size_t term) {
    sweep(regression->products, regression->size + 1, term);
    regression->is_in[term] = !regression->is_in[term];
    regression->terms_in += regression->is_in[term] ? 1 : -1;
}

void regression_enter(Regression *regression, size_t first, size_t count) {
    for (size_t term = first; term < first + count; term++)
        if (can_enter(regression, term, *product(regression, term, term)))
            toggle(regression, term);
}

void regression_remove(Regression *regression, size_t first, size_t count) {
    for (size_t term = first; term < first + count; term++)
        if (regression->is_in[term])
            toggle(regression, term);
}

double regression_total(const Regression *regression) {
    return regression->squares[regression->size];
}

double regression_residual(const Regression *regression) {
    return fmax(*product(regression, regression->size, regression->size), 0);
}

double regression_coefficient(const Regression *regression, size_t term) {
    return regression->is_in[term] ? *product(regression, term, regression->size) : 0;
}
