/* The left-looking factorization of a large system, by supernodes and panels (Demmel and others, A Supernodal
 * Approach to Sparse Partial Pivoting, 1999). A panel's columns lie side by side in each row, so that one
 * pass over a column of L updates them all. */
#include "numeric/lu_plan.h"

#include "numeric/wide.h"

#include <math.h>
#include <string.h>

enum { LANES = 4, VECTORS = 2, WIDTH = VECTORS * LANES };

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double)), may_alias));

/* Whether the column has the next pivot's row, and below it just the rows of the next column. */
static bool has_twin(const LuPlan *plan, int pivot) {
    const PlanColumn *column = &plan->columns[pivot];
    const Elimination *rows = plan->operations + column->lower, *next = plan->operations + column[1].lower;
    const int32_t length = column[1].lower_end - column[1].lower;
    bool is_twin =
        column->lower_end - column->lower == length + 1 && rows[0].to == plan->pivot_row[pivot + 1];
    for (int32_t k = 0; is_twin && k < length; k++)
        is_twin = rows[k + 1].to == next[k].to;
    return is_twin;
}

static int compare_pivots(gconstpointer a, gconstpointer b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Fill makes a panel that needs one column of a supernode need the later ones too. */
static void add_sources(const LuPlan *plan, int first, int end, const int32_t *twins, GArray *sources) {
    g_autoptr(GArray) needed = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int pivot = first; pivot < end; pivot++)
        for (int32_t upper = plan->columns[pivot].upper; upper < plan->columns[pivot].upper_end; upper++)
            g_array_append_val(needed, plan->pivot_of_row[plan->operations[upper].to]);
    g_array_sort(needed, compare_pivots);
    int32_t next = 0;
    for (guint k = 0; k < needed->len; k++) {
        const int32_t pivot = g_array_index(needed, int32_t, k);
        if (pivot < next || pivot >= first)
            continue;
        const Supernode source = {pivot, MIN(MIN(twins[pivot], first - pivot), TOGETHER)};
        g_array_append_val(sources, source);
        next = pivot + source.count;
    }
}

void lu_panels_build(LuPlan *plan, const Extracted *extracted) {
    g_autofree int32_t *twins = g_new0(int32_t, (size_t)plan->size);
    for (int pivot = plan->size - 1; pivot >= 0; pivot--)
        twins[pivot] = pivot + 1 < plan->size && has_twin(plan, pivot) ? twins[pivot + 1] + 1 : 1;
    GArray *panels = g_array_new(FALSE, FALSE, sizeof(Panel)),
           *sources = g_array_new(FALSE, FALSE, sizeof(Supernode));
    for (int block = 0; block < extracted->block_count; block++) {
        const int block_end = extracted->block_start[block + 1];
        for (int first = extracted->block_start[block]; first < block_end; first += WIDTH) {
            const int end = MIN(first + WIDTH, block_end);
            add_sources(plan, first, end, twins, sources);
            g_array_append_val(panels, ((Panel){end, (int32_t)sources->len}));
        }
    }
    plan->panels = (Panels){
        (Panel *)g_array_free(panels, FALSE), (Supernode *)g_array_free(sources, FALSE),
        .rows = g_aligned_alloc0((size_t)plan->vector_size, WIDTH * sizeof(double), WIDTH * sizeof(double))};
    lu_sweeps_build(plan, extracted, twins);
}

KERNEL Lanes *row_of(const LuPlan *plan, int32_t row) {
    return (Lanes *)(plan->panels.rows + (size_t)row * WIDTH);
}

/* Takes `count` columns of L, a constant here, from the panel. Past their own rows they go in one sweep. */
KERNEL void eliminate(const LuPlan *restrict plan, int32_t pivot, int count, const double *restrict values) {
    const PlanColumn *source = &plan->columns[pivot];
    Lanes factor[TOGETHER][VECTORS];
    const double *below[TOGETHER];
    for (int k = 0; k < count; k++) {
        for (int v = 0; v < VECTORS; v++) {
            factor[k][v] = row_of(plan, plan->pivot_row[pivot + k])[v];
            for (int earlier = 0; earlier < k; earlier++)
                factor[k][v] += values[source[earlier].lower + k - earlier - 1] * factor[earlier][v];
            if (k > 0)
                row_of(plan, plan->pivot_row[pivot + k])[v] = factor[k][v];
        }
        below[k] = values + source[k].lower + count - 1 - k;
    }
    const Elimination *rows = plan->operations + source[count - 1].lower;
    Lanes *const panel = row_of(plan, 0);
    for (int32_t nth = 0, length = source[count - 1].lower_end - source[count - 1].lower; nth < length;
         nth++) {
        Lanes *row = panel + (size_t)rows[nth].to * VECTORS, sum[VECTORS];
        for (int v = 0; v < VECTORS; v++) {
            sum[v] = below[0][nth] * factor[0][v];
            for (int k = 1; k < count; k++)
                sum[v] += below[k][nth] * factor[k][v];
        }
        for (int v = 0; v < VECTORS; v++)
            row[v] += sum[v];
    }
}

KERNEL void take_column(const LuPlan *plan, double *lane, int32_t first, int32_t end, double scale,
                        double *values) {
    for (int32_t k = first; k < end; k++) {
        double *entry = &lane[(size_t)plan->operations[k].to * WIDTH];
        values[k] = scale * *entry;
        *entry = 0;
    }
}

KERNEL bool factor(const LuPlan *plan, const Pattern *pattern, const double *matrix, double *values) {
    const Supernode *source = plan->panels.sources;
    const Panel *panel = plan->panels.ends;
    double poison = 0; /* it turns NaN with a pivot that is zero or not finite */
    for (int first = 0; first < plan->size; first = panel++->pivot_end) {
        for (int pivot = first; pivot < panel->pivot_end; pivot++) {
            const int *start = &pattern->column_start[plan->pivot_column[pivot]];
            for (int entry = start[0]; entry < start[1]; entry++)
                plan->panels.rows[(size_t)pattern->row[entry] * WIDTH + (size_t)(pivot - first)] =
                    matrix[entry];
        }
        for (; source < plan->panels.sources + panel->source_end; source++) {
            if (source->count == 1)
                eliminate(plan, source->pivot, 1, values);
            else if (source->count == 2)
                eliminate(plan, source->pivot, 2, values);
            else if (source->count == 3)
                eliminate(plan, source->pivot, 3, values);
            else
                eliminate(plan, source->pivot, TOGETHER, values);
        }
        for (int pivot = first; pivot < panel->pivot_end; pivot++) {
            const PlanColumn *column = &plan->columns[pivot];
            double *lane = plan->panels.rows + (pivot - first),
                   *diagonal = &lane[(size_t)plan->pivot_row[pivot] * WIDTH];
            const double inverse = values[plan->operation_count + pivot] = -1 / *diagonal;
            poison += inverse * *diagonal;
            *diagonal = 0;
            take_column(plan, lane, column->lower, column->lower_end, inverse, values);
            take_column(plan, lane, column->upper, column->outer_end, inverse, values);
            eliminate(plan, pivot, 1, values);
        }
    }
    return isfinite(poison);
}

WIDE static bool factor_widely(const LuPlan *plan, const Pattern *pattern, const double *matrix,
                               double *values) {
    return factor(plan, pattern, matrix, values);
}

/* A number that is not finite spreads to entries that no column takes back, so a failure clears them. */
bool lu_panels_factor(const LuPlan *plan, const Pattern *pattern, const double *matrix, double *values) {
    const bool ok = has_wide_vectors() ? factor_widely(plan, pattern, matrix, values)
                                       : factor(plan, pattern, matrix, values);
    if (!ok)
        memset(plan->panels.rows, 0, (size_t)plan->vector_size * WIDTH * sizeof(double));
    return ok;
}
