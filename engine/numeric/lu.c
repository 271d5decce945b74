#include "numeric/lu_plan.h"

#include "numeric/shallow_order.h"

#include <math.h>
#include <string.h>

#ifdef KLU_IN_SUITESPARSE_FOLDER
#include <suitesparse/klu.h>
#else
#include <klu.h>
#endif

enum { PLANS = 8, COLAMD_ORDERING = 1, USER_ORDERING = 3 };

/* KLU's own rule keeps multipliers under 1e3. An old order serves until they pass this. */
static const double LARGEST_MULTIPLIER = 2e4;
/* Factors that are this much fuller than their order foresaw are worth trying another. */
static const double TOO_FULL = 1.5;
/* Of each entry: the pivots of a complex system serve the next while its solution is exact for entries this
 * near. */
static const double LARGEST_BACKWARD_ERROR = 1e-12;

struct Lu {
    Arena *arena;
    const Pattern *pattern;
    /* The same matrix without its empty columns, numbered from 0 for KLU. */
    int size, *start, *row, *original;
    klu_common common;
    klu_symbolic *symbolic, *for_any_pivots; /* the second is found when it is first needed */
    LuPlan plans[PLANS];
    LuPlan *recent[PLANS];        /* the last used first */
    klu_numeric *complex_factors; /* the last, if their pivots served well */
    double complex *complex_room;
    double *row_size;
    int singular_column;
    LuBlocks blocks;
};

void lu_forget(Lu *lu) {
    for (int k = 0; k < PLANS; k++)
        lu_plan_clear(&lu->plans[k]);
}

static void lu_free(void *object) {
    Lu *lu = object;
    klu_z_free_numeric(&lu->complex_factors, &lu->common);
    klu_free_symbolic(&lu->symbolic, &lu->common);
    klu_free_symbolic(&lu->for_any_pivots, &lu->common);
    lu_forget(lu);
}

// NOLINTNEXTLINE(readability-non-const-parameter): KLU fixes the signature
static int order_block(int size, int *start, int *row, int *order, klu_common *common) {
    (void)common;
    return shallow_order(size, start, row, order);
}

static LuBlocks find_blocks(const Lu *lu) {
    int *loop_of = NEW(lu->arena, int, lu->pattern->size + 1), count = 0;
    for (int block = 0; lu->symbolic && block < lu->symbolic->nblocks; block++) {
        const int first = lu->symbolic->R[block], end = lu->symbolic->R[block + 1];
        count += end - first > 1;
        for (int k = first; k < end && end - first > 1; k++)
            loop_of[lu->original[lu->symbolic->Q[k]]] = count;
    }
    return (LuBlocks){loop_of, count};
}

LuBlocks lu_blocks(const Lu *lu) {
    return lu->blocks;
}

Lu *lu_new(Arena *arena, const Pattern *pattern) {
    Lu *lu = arena_own(arena, NEW(arena, Lu, 1), lu_free);
    *lu = (Lu){.arena = arena,
               .pattern = pattern,
               .start = NEW(arena, int, pattern->size + 1),
               .row = NEW(arena, int, pattern->count),
               .original = NEW(arena, int, pattern->size),
               .row_size = NEW(arena, double, pattern->size + 1)};
    g_autofree int *compact = g_new0(int, (size_t)pattern->size + 1);
    for (int column = 1; column <= pattern->size; column++) {
        if (pattern->column_start[column + 1] == pattern->column_start[column])
            continue;
        compact[column] = lu->size;
        lu->original[lu->size++] = column;
        lu->start[lu->size] = pattern->column_start[column + 1];
    }
    for (int entry = 0; entry < pattern->count; entry++)
        lu->row[entry] = compact[pattern->row[entry]];
    for (int k = 0; k < PLANS; k++)
        lu->recent[k] = &lu->plans[k];
    klu_defaults(&lu->common);
    if (lu->size <= MOST_IN_SHALLOW_ORDER) {
        lu->common.ordering = USER_ORDERING;
        lu->common.user_order = order_block;
    }
    lu->symbolic = lu->size ? klu_analyze(lu->size, lu->start, lu->row, &lu->common) : NULL;
    lu->blocks = find_blocks(lu);
    return lu;
}

static bool note_singular_column(Lu *lu) {
    int column = lu->common.status == KLU_SINGULAR ? lu->common.singular_col : -1;
    lu->singular_column = column >= 0 && column < lu->size ? lu->original[column] : 0;
    return false;
}

/* Whether x solves a system whose entries all lie within LARGEST_BACKWARD_ERROR of these (Oettli and Prager
 * 1964). Leaves the residual in `complex_room`. */
static bool is_solution(const Lu *lu, const double complex *values, const double complex *rhs,
                        const double complex *x) {
    const Pattern *pattern = lu->pattern;
    double complex *residual = lu->complex_room;
    for (int k = 1; k <= lu->size; k++) {
        residual[k] = rhs[k];
        lu->row_size[k] = 0;
    }
    for (int entry = 0; entry < pattern->count; entry++) {
        const double complex term = values[entry] * x[pattern->column[entry]];
        residual[pattern->row[entry]] -= term;
        lu->row_size[pattern->row[entry]] += fabs(creal(term)) + fabs(cimag(term));
    }
    for (int k = 1; k <= lu->size; k++)
        if (!(fabs(creal(residual[k])) + fabs(cimag(residual[k])) <=
              LARGEST_BACKWARD_ERROR * lu->row_size[k]))
            return false;
    return true;
}

/* Behind a large gain it takes one refinement to come that near (Skeel 1980). */
static bool solve_with_complex_factors(Lu *lu, const double complex *values, const double complex *rhs,
                                       double complex *x) {
    memcpy(x + 1, rhs + 1, sizeof *x * (size_t)lu->size);
    klu_z_solve(lu->symbolic, lu->complex_factors, lu->size, 1, (double *)(x + 1), &lu->common);
    if (is_solution(lu, values, rhs, x))
        return true;
    klu_z_solve(lu->symbolic, lu->complex_factors, lu->size, 1, (double *)(lu->complex_room + 1),
                &lu->common);
    for (int k = 1; k <= lu->size; k++)
        x[k] += lu->complex_room[k];
    return is_solution(lu, values, rhs, x);
}

bool lu_solve_complex(Lu *lu, const double complex *values, const double complex *rhs, double complex *x) {
    g_assert(lu->size == lu->pattern->size);
    x[0] = 0;
    if (!lu->size || (lu->complex_factors &&
                      klu_z_refactor(lu->start, lu->row, (double *)values, lu->symbolic, lu->complex_factors,
                                     &lu->common) &&
                      solve_with_complex_factors(lu, values, rhs, x)))
        return true;
    lu->complex_room = lu->complex_room ? lu->complex_room : NEW(lu->arena, double complex, lu->size + 1);
    klu_z_free_numeric(&lu->complex_factors, &lu->common);
    lu->complex_factors = klu_z_factor(lu->start, lu->row, (double *)values, lu->symbolic, &lu->common);
    if (!lu->complex_factors)
        return note_singular_column(lu);
    if (!solve_with_complex_factors(lu, values, rhs, x))
        klu_z_free_numeric(&lu->complex_factors, &lu->common);
    return true;
}

/* The usual order expects its pivots on the diagonal. Where many lie off it, as along a string of floating
 * capacitors, the factors fill up. COLAMD's order bounds the fill whatever the pivots. */
static klu_numeric *factor_sparsely(Lu *lu, double *values, klu_symbolic **symbolic) {
    *symbolic = lu->symbolic;
    klu_numeric *usual = *symbolic ? klu_factor(lu->start, lu->row, values, *symbolic, &lu->common) : NULL;
    if (!usual || usual->lnz + usual->unz <= TOO_FULL * (lu->symbolic->lnz + lu->symbolic->unz))
        return usual;
    klu_common common = lu->common;
    common.ordering = COLAMD_ORDERING;
    if (!lu->for_any_pivots)
        lu->for_any_pivots = klu_analyze(lu->size, lu->start, lu->row, &common);
    klu_numeric *other = klu_factor(lu->start, lu->row, values, lu->for_any_pivots, &common);
    const bool is_sparser = other && other->lnz + other->unz < usual->lnz + usual->unz;
    klu_free_numeric(is_sparser ? &usual : &other, &lu->common);
    *symbolic = is_sparser ? lu->for_any_pivots : lu->symbolic;
    return is_sparser ? other : usual;
}

/* Has KLU factor the matrix, only to learn its pivots. */
static bool make_plan(Lu *lu, const double *values, LuPlan *plan) {
    klu_symbolic *symbolic = NULL;
    klu_numeric *numeric = factor_sparsely(lu, (double *)values, &symbolic);
    if (!numeric)
        return note_singular_column(lu);
    Arena *scratch = arena_new();
    int size = lu->size, counts[] = {numeric->lnz, numeric->unz, numeric->nzoff}, *start[3], *row[3];
    double *ignored[3]; /* without an array for its values, a factor's pattern is skipped too */
    for (int k = 0; k < 3; k++) {
        start[k] = NEW(scratch, int, size + 1);
        row[k] = NEW(scratch, int, counts[k] + 1);
        ignored[k] = NEW(scratch, double, counts[k] + 1);
    }
    int *rows = NEW(scratch, int, size), *columns = NEW(scratch, int, size),
        *blocks = NEW(scratch, int, size + 1);
    klu_extract(numeric, symbolic, start[0], row[0], ignored[0], start[1], row[1], ignored[1], start[2],
                row[2], ignored[2], rows, columns, NULL, blocks, &lu->common);
    for (int k = 0; k < size; k++) {
        rows[k] = lu->original[rows[k]];
        columns[k] = lu->original[columns[k]];
    }
    lu_plan_build(plan,
                  &(Extracted){size, symbolic->nblocks, start[0], row[0], start[1], row[1], start[2], row[2],
                               blocks, rows, columns},
                  lu->pattern);
    arena_free(scratch);
    klu_free_numeric(&numeric, &lu->common);
    return true;
}

static bool try_plan(Lu *lu, int rank, const double *values, LuFactors *factors, double largest_multiplier) {
    LuPlan *plan = lu->recent[rank];
    size_t needed = (size_t)plan->operation_count + (size_t)plan->size;
    if (factors->capacity < needed) {
        factors->capacity = needed + needed / 4;
        factors->values = NEW(lu->arena, double, factors->capacity);
    }
    if (needed && !(lu_plan_factor(plan, lu->pattern, values, factors->values) &&
                    lu_plan_is_stable(plan, lu->row_size, factors->values, largest_multiplier)))
        return false;
    for (; rank > 0; rank--)
        lu->recent[rank] = lu->recent[rank - 1];
    factors->plan = lu->recent[0] = plan;
    factors->plan_serial = plan->serial;
    return true;
}

bool lu_factor(Lu *lu, const double *values, LuFactors *factors) {
    const Pattern *pattern = lu->pattern;
    double total = 0;
    factors->plan = NULL;
    memset(lu->row_size, 0, sizeof(double) * ((size_t)pattern->size + 1));
    for (int entry = 0; entry < pattern->count; entry++) {
        lu->row_size[pattern->row[entry]] += fabs(values[entry]);
        total += values[entry];
    }
    lu->singular_column = 0;
    if (!isfinite(total))
        return false;
    for (int rank = 0; rank < PLANS && lu->recent[rank]->size == lu->size; rank++)
        if (try_plan(lu, rank, values, factors, LARGEST_MULTIPLIER))
            return true;
    return make_plan(lu, values, lu->recent[PLANS - 1]) && try_plan(lu, PLANS - 1, values, factors, INFINITY);
}

bool lu_refactor(Lu *lu, const double *values, LuFactors *factors) {
    return lu_is_usable(factors) && lu_plan_factor(factors->plan, lu->pattern, values, factors->values);
}

bool lu_is_costly(const Lu *lu) {
    return lu->recent[0]->size && !lu->recent[0]->schedule.waves;
}

int lu_singular_column(const Lu *lu) {
    return lu->singular_column;
}

bool lu_is_usable(const LuFactors *factors) {
    return factors->plan && factors->plan->serial == factors->plan_serial;
}

size_t lu_factor_size(const Lu *lu) {
    return (size_t)lu->recent[0]->operation_count + (size_t)lu->recent[0]->size;
}

bool lu_is_out_of_memory(const Lu *lu) {
    return lu->common.status == KLU_OUT_OF_MEMORY || lu->common.status == KLU_TOO_LARGE;
}
