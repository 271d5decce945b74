/* Sparse LU factorization. KLU chooses the pivots, and its order is then replayed as flat lists of
 * operations, which for circuit-sized matrices is several times faster than klu_refactor and klu_solve. */
#pragma once

#include "numeric/complex_number.h"
#include "numeric/pattern.h"

#include <stdint.h>

typedef struct Lu Lu;
typedef struct LuPlan LuPlan;

/* The factors of one matrix. Zero it before its first use. */
typedef struct {
    const LuPlan *plan;
    unsigned plan_serial;
    double *values;
    size_t capacity;
} LuFactors;

/* Columns with no entry, and the rows of the same numbers, are left out of the system. */
Lu *lu_new(Arena *arena, const Pattern *pattern);

/* `values` are by entry. Returns false if the matrix is singular or not finite. */
bool lu_factor(Lu *lu, const double *values, LuFactors *factors);

/* The same with the pivots that the factors already have, and no check that these are still good. It fails
 * only if there are none, or one is zero. */
bool lu_refactor(Lu *lu, const double *values, LuFactors *factors);

/* Whether a factorization costs many solves. */
bool lu_is_costly(const Lu *lu);

/* After a failure: a column that took part in it, or 0. */
int lu_singular_column(const Lu *lu);

/* After a failure: whether it was for want of memory. */
bool lu_is_out_of_memory(const Lu *lu);

/* Drops every pivot order, and with them all factors. */
void lu_forget(Lu *lu);

/* Whether the factors can still be used; their pivot order may have been dropped since. */
bool lu_is_usable(const LuFactors *factors);

/* The diagonal blocks of the matrix's block triangular form that have more than one column. */
typedef struct {
    const int *loop_of; /* by column: its block, from 1, or zero if it stands alone */
    int loop_count;
} LuBlocks;

LuBlocks lu_blocks(const Lu *lu);

/* A hash of the signs of the determinants of the matrix's diagonal blocks; zero for null. In the sign of the
 * whole, two circuits that fold at once would cancel. */
uint64_t lu_signs(const LuFactors *factors);

/* Both vectors are indexed from 1. `rhs` is destroyed. */
void lu_solve(const LuFactors *factors, double *restrict rhs, double *restrict x);

/* The same with `rhs` taken as zero but in these rows, and left as it is. */
void lu_solve_rows(const LuFactors *factors, Rows rows, const double *restrict rhs, double *restrict x);

/* Solves one complex system. It fails as lu_factor() does. */
bool lu_solve_complex(Lu *lu, const double complex *values, const double complex *rhs, double complex *x);

/* How many doubles a set of factors takes; zero before the first factorization. */
size_t lu_factor_size(const Lu *lu);
