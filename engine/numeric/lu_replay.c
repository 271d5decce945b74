/* Factoring and solving by a plan. */
#include "numeric/lu_plan.h"

#include <math.h>
#include <string.h>

static bool factor_in_waves(const Schedule *schedule, double *values) {
    const int32_t *inversion = schedule->inversions;
    const Elimination *scaling = schedule->scalings;
    const Update *update = schedule->updates;
    double poison = 0; /* it turns NaN with a pivot that is zero or not finite */
    for (const Wave *wave = schedule->waves; wave < schedule->waves + schedule->wave_count; wave++) {
        for (const int32_t *end = schedule->inversions + wave->inversion_end; inversion < end; inversion++) {
            double pivot = values[*inversion];
            poison += pivot * (values[*inversion] = -1 / pivot);
        }
        for (const Elimination *end = schedule->scalings + wave->scaling_end; scaling < end; scaling++)
            values[scaling->to] *= values[scaling->from];
        for (const Update *end = schedule->updates + wave->update_end; update < end; update++)
            values[update->to] += values[update->first] * values[update->second];
    }
    return isfinite(poison);
}

bool lu_plan_factor(const LuPlan *plan, const Pattern *pattern, const double *matrix, double *values) {
    if (!plan->schedule.waves)
        return lu_panels_factor(plan, pattern, matrix, values);
    memset(values, 0, sizeof(double) * (size_t)(plan->operation_count + plan->size));
#pragma GCC unroll 4
    for (int entry = 0, count = pattern->count; entry < count; entry++)
        values[plan->place_of_entry[entry]] = matrix[entry];
    return factor_in_waves(&plan->schedule, values);
}

bool lu_plan_is_stable(const LuPlan *plan, const double *row_size, const double *values, double largest) {
    bool stable = true;
    for (const PlanColumn *column = plan->columns; column < plan->columns + plan->size; column++)
        for (int32_t k = column->lower; k < column->lower_end; k++)
            stable &= fabs(values[k]) * row_size[plan->operations[k].from] <=
                      largest * row_size[plan->operations[k].to];
    return stable;
}

void lu_solve(const LuFactors *factors, double *restrict rhs, double *restrict x) {
    const LuPlan *plan = factors->plan;
    const double *values = factors->values, *pivots = values + plan->operation_count;
    const Update *scheduled = plan->schedule.solve;
    size_t count = (size_t)plan->operation_count;
    if (scheduled) {
#pragma GCC unroll 4
        for (size_t k = 0; k < count; k++)
            rhs[scheduled[k].to] += values[scheduled[k].first] * rhs[scheduled[k].second];
    } else {
        lu_sweeps_solve(plan, values, rhs);
    }
#pragma GCC unroll 2
    for (size_t k = 0; k < (size_t)plan->size; k++)
        x[plan->pivot_column[k]] = -(rhs[plan->pivot_row[k]] * pivots[k]);
}

void lu_solve_rows(const LuFactors *factors, Rows rows, const double *restrict rhs, double *restrict x) {
    double *column = factors->plan->column;
    if (!column) /* the system is empty */
        return;
    for (int k = 0; k < rows.count; k++)
        column[rows.rows[k]] = rhs[rows.rows[k]];
    lu_solve(factors, column, x);
    memset(column, 0, sizeof(double) * (size_t)factors->plan->vector_size);
}

uint64_t lu_signs(const LuFactors *factors) {
    if (!factors)
        return 0;
    const LuPlan *plan = factors->plan;
    const double *pivots = factors->values + plan->operation_count;
    uint64_t hash = 1;
    bool is_negative = false;
    for (int k = 0; k < plan->size; k++) {
        is_negative ^= (pivots[k] < 0) != plan->marks[k].is_exchanged;
        if (plan->marks[k].ends_block) {
            hash = 3 * hash + is_negative;
            is_negative = false;
        }
    }
    return hash;
}
