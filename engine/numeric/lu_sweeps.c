/* Solving with the factors of a large system. The columns of a supernode share most of their rows, so those
 * rows are read and written once for several columns. */
#include "numeric/lu_plan.h"

#include "numeric/wide.h"

#include <string.h>

/* Some operations of one column. */
typedef struct {
    int32_t first, end;
} Range;

static void add_single(GArray *sweeps, Range range) {
    Sweep *last = sweeps->len ? &g_array_index(sweeps, Sweep, sweeps->len - 1) : NULL;
    if (last && last->count == 1 && last->first[0] + last->length == range.first)
        last->length += range.end - range.first;
    else if (range.end > range.first)
        g_array_append_val(sweeps, ((Sweep){1, range.end - range.first, {range.first}}));
}

/* Moves the rows that all the columns have to the end, in their order. Returns where they start. */
static int32_t put_shared_last(Elimination *operations, Range range, const uint8_t *uses, int count) {
    g_autofree Elimination *shared = g_new(Elimination, (size_t)(range.end - range.first) + 1);
    int32_t own_end = range.first, shared_count = 0;
    for (int32_t k = range.first; k < range.end; k++)
        *(uses[operations[k].to] == count ? &shared[shared_count++] : &operations[own_end++]) = operations[k];
    memcpy(operations + own_end, shared, sizeof *shared * (size_t)shared_count);
    return own_end;
}

/* The columns' own rows come first, since those between their pivots are among them. `uses` is by row, and
 * zero before and after. */
static void add_columns(LuPlan *plan, GArray *sweeps, const Range *ranges, int count, uint8_t *uses) {
    Sweep shared = {count};
    for (const Range *range = ranges; range < ranges + count; range++)
        for (int32_t k = range->first; k < range->end; k++)
            uses[plan->operations[k].to]++;
    for (int nth = 0; nth < count; nth++) {
        const Range range = ranges[nth];
        shared.first[nth] = count > 1 ? put_shared_last(plan->operations, range, uses, count) : range.end;
        shared.length = range.end - shared.first[nth];
        add_single(sweeps, (Range){range.first, shared.first[nth]});
    }
    if (shared.length)
        g_array_append_val(sweeps, shared);
    for (const Range *range = ranges; range < ranges + count; range++)
        for (int32_t k = range->first; k < range->end; k++)
            uses[plan->operations[k].to] = 0;
}

static void add_block(LuPlan *plan, GArray *sweeps, Range block, const int32_t *twins, uint8_t *uses) {
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(Supernode));
    Range ranges[TOGETHER];
    for (int32_t pivot = block.first, count = 0; pivot < block.end; pivot += count) {
        count = MIN(twins[pivot], TOGETHER);
        g_array_append_val(nodes, ((Supernode){pivot, count}));
        for (int k = 0; k < count; k++)
            ranges[k] = (Range){plan->columns[pivot + k].lower, plan->columns[pivot + k].lower_end};
        add_columns(plan, sweeps, ranges, count, uses);
    }
    for (guint nth = nodes->len; nth-- > 0;) {
        const Supernode node = g_array_index(nodes, Supernode, nth);
        const PlanColumn *last = &plan->columns[node.pivot + node.count - 1];
        for (int k = 0; k < node.count; k++)
            ranges[k] = (Range){last[-k].upper, last[-k].upper_end};
        add_columns(plan, sweeps, ranges, node.count, uses);
        for (int k = 0; k < node.count; k++)
            add_single(sweeps, (Range){last[-k].upper_end, last[-k].outer_end});
    }
}

void lu_sweeps_build(LuPlan *plan, const Extracted *extracted, const int32_t *twins) {
    g_autofree uint8_t *uses = g_new0(uint8_t, (size_t)plan->vector_size);
    GArray *sweeps = g_array_new(FALSE, FALSE, sizeof(Sweep));
    for (int block = extracted->block_count - 1; block >= 0; block--)
        add_block(plan, sweeps, (Range){extracted->block_start[block], extracted->block_start[block + 1]},
                  twins, uses);
    plan->panels.sweep_count = (int)sweeps->len;
    plan->panels.sweeps = (Sweep *)g_array_free(sweeps, FALSE);
}

/* `count` is a constant here. */
KERNEL void sweep_shared(const Elimination *operations, const Sweep *sweep, int count,
                         const double *restrict values, double *restrict rhs) {
    const Elimination *rows = operations + sweep->first[0];
    const double *column[TOGETHER];
    double factor[TOGETHER];
#pragma GCC unroll 4
    for (int k = 0; k < count; k++) {
        column[k] = values + sweep->first[k];
        factor[k] = rhs[operations[sweep->first[k]].from];
    }
    for (int32_t nth = 0; nth < sweep->length; nth++) {
        double sum = column[0][nth] * factor[0];
#pragma GCC unroll 4
        for (int k = 1; k < count; k++)
            sum += column[k][nth] * factor[k];
        rhs[rows[nth].to] += sum;
    }
}

void lu_sweeps_solve(const LuPlan *plan, const double *restrict values, double *restrict rhs) {
    const Elimination *operations = plan->operations;
    for (const Sweep *sweep = plan->panels.sweeps, *last = sweep + plan->panels.sweep_count; sweep < last;
         sweep++) {
        if (sweep->count == 1) {
            for (int32_t k = sweep->first[0], end = k + sweep->length; k < end; k++)
                rhs[operations[k].to] += values[k] * rhs[operations[k].from];
        } else if (sweep->count == 2) {
            sweep_shared(operations, sweep, 2, values, rhs);
        } else if (sweep->count == 3) {
            sweep_shared(operations, sweep, 3, values, rhs);
        } else {
            sweep_shared(operations, sweep, TOGETHER, values, rhs);
        }
    }
}
