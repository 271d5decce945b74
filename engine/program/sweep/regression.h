/* Linear least squares with a constant, to which terms can be added and from which they can be removed. It
 * applies the sweep operator to the matrix of sums of products, as stepwise regression does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t size;      /* the number of terms; the response comes after them */
    double count;     /* of rows */
    double *sums;     /* of each term, and of the response */
    double *products; /* (size + 1)², about the means once it is closed */
    double *squares;  /* the diagonal of that, before any term was added */
    bool *is_in;      /* by term */
    int terms_in;
} Regression;

/* What some terms would take from the residual's sum of squares, and how many of them are independent. */
typedef struct {
    double squares;
    int freedom;
} Gain;

Regression regression_new(size_t size);
void regression_clear(Regression *regression);
/* The row holds the terms and then the response. It is quickest where most are zero. */
void regression_add_row(Regression *regression, const double *row);
/* After the last row. No term is in yet. */
void regression_close(Regression *regression);

/* Those of `count` terms from `first` that are in already, or that depend on others, are passed over. */
Gain regression_try(const Regression *regression, size_t first, size_t count);
/* What those of them that are in have taken from it. */
Gain regression_try_without(const Regression *regression, size_t first, size_t count);
void regression_enter(Regression *regression, size_t first, size_t count);
void regression_remove(Regression *regression, size_t first, size_t count);

/* Sums of squares: of the response about its mean, and of the residuals. */
double regression_total(const Regression *regression);
double regression_residual(const Regression *regression);
/* Zero for a term that is not in. */
double regression_coefficient(const Regression *regression, size_t term);
