#include "circuit/transient/propagator.h"

/* The rows of the matrix: these for each unknown that is solved, then the rates. */
enum { TO_MIDDLE, TO_END, ESTIMATE, REMOVED, ROWS_EACH };
/* The equations are only taken to hold, so their rounding errors add up until a usual step clears them. */
enum { MOST_IN_A_ROW = 32 };
/* Building a matrix costs about this many steps. */
enum { STEPS_BEFORE_BUILDING = 6 };
/* A product with more entries is slower than the sparse solves that it replaces. */
enum { MOST_ENTRIES = 2500 };

Propagator propagator_new(Integrator *integrator) {
    const Mna *mna = integrator->mna;
    return (Propagator){integrator, STATE_NEW(mna->half->state, int, 1),
                        .zero = network_new_vector(&mna->network, mna->half->arena),
                        .unit_rate = network_new_vector(&mna->network, mna->half->arena)};
}

static size_t row_count(const Mna *mna) {
    return (size_t)ROWS_EACH * (size_t)equations_solved_count(&mna->equations) +
           (size_t)mna->equations.charged.count;
}

/* The rates, then for each input its move to the middle and its move from there to the end. */
static size_t column_count(const Mna *mna) {
    return (size_t)mna->equations.charged.count + 2 * (size_t)mna->elimination.active_count;
}

/* Solves a stage for moves of the inputs, in place of the circuit's own. */
static void solve_for_moves(const Integrator *unit, Stage stage, const double *moves) {
    const Mna *mna = unit->mna;
    LinearSolver *linear = &unit->solver->linear;
    for (int nth = 0; nth < mna->elimination.active_count; nth++) {
        linear->u_solved[mna->elimination.active[nth]] = 0;
        mna->inputs.u[mna->elimination.active[nth]] = moves[2 * (size_t)nth];
    }
    stage.from_rate = stage.from_rate ? stage.from_rate : unit->rate;
    linear_solve(linear, &stage);
}

/* `unit` is the integrator, starting from zero with a rate of its own. */
static void find_column(const Propagator *propagator, Integrator *unit, double step, const Dense *matrix,
                        size_t column) {
    const Equations *equations = &unit->mna->equations;
    const double *moves = propagator->causes + equations->charged.count;
    memset(propagator->causes, 0, sizeof(double) * matrix->column_count);
    propagator->causes[column] = 1;
    for (int nth = 0; nth < equations->charged.count; nth++)
        unit->rate[equations->charged.rows[nth]] = propagator->causes[nth];
    solve_for_moves(unit, integrator_first_stage(unit, step, NULL), moves);
    solve_for_moves(unit, integrator_second_stage(unit, step, NULL), moves + 1);
    integrator_estimate(unit);
    integrator_correct(unit);
    const double *const found[ROWS_EACH] = {unit->x.middle, unit->x.end, unit->estimate, unit->removed.x};
    size_t row = 0;
    for (int nth = 0; nth < equations_solved_count(equations); nth++)
        for (int k = 0; k < ROWS_EACH; k++)
            *dense_at(matrix, row++, column) = found[k][equations->solved[nth]];
    EACH_ROW (k, equations->charged)
        *dense_at(matrix, row++, column) = unit->rate_end[k];
}

static void build(Propagator *propagator, double step, CachedFactors *cached) {
    const Mna *mna = propagator->integrator->mna;
    Arena *arena = mna->equations.arena;
    size_t rows = row_count(mna), columns = column_count(mna);
    if (mna_has_new_layout(mna, &propagator->layout)) {
        propagator->causes = NEW(arena, double, columns + 1);
        propagator->effects = NEW(arena, double, dense_size(rows, 1));
        propagator->acting = NEW(arena, int32_t, columns);
        clear_vector(&mna->network, propagator->unit_rate);
    }
    if (!cached->propagator.values)
        cached->propagator = (Dense){NEW(arena, double, dense_size(rows, columns)), rows, columns};
    Integrator unit = *propagator->integrator;
    unit.x.start = propagator->zero;
    unit.rate = propagator->unit_rate;
    for (size_t column = 0; column < columns; column++)
        find_column(propagator, &unit, step, &cached->propagator, column);
    cached->has_propagator = true;
}

static const Dense *matrix_for(Propagator *propagator, double step) {
    const Mna *mna = propagator->integrator->mna;
    if (*propagator->in_a_row >= MOST_IN_A_ROW || row_count(mna) * column_count(mna) > MOST_ENTRIES ||
        !options_allow(mna->half->options, SHORTCUT_PROPAGATORS))
        return NULL;
    CachedFactors *cached = linear_factors(&propagator->integrator->solver->linear, step_alpha(step));
    /* The currents of perfectly coupled windings cancel in their flux. A short step leaves the rounding of
     * that in the rate, which the matrix would trust through far longer steps. */
    if (cached && !cached->has_propagator && ++cached->steps == STEPS_BEFORE_BUILDING &&
        !mna_has_a_perfect_coupling(mna))
        build(propagator, step, cached);
    return cached && cached->has_propagator ? &cached->propagator : NULL;
}

static Rows find_causes(const Propagator *propagator, double step) {
    const Integrator *integrator = propagator->integrator;
    const Mna *mna = integrator->mna;
    double *causes = propagator->causes, time = mna->state->time;
    int32_t *acting = propagator->acting, column = 0, count = 0;
    EACH_ROW (k, mna->equations.charged) {
        acting[count++] = column;
        causes[column++] = integrator->rate[k];
    }
    for (int nth = 0; nth < mna->elimination.active_count; nth++, column += 2) {
        int input = mna->elimination.active[nth];
        double middle = inputs_value(&mna->inputs, input, time, GYR_MIDDLE * step),
               end = inputs_value(&mna->inputs, input, time, step);
        causes[column] = middle - integrator->u_held[input];
        causes[column + 1] = end - middle;
        integrator->solver->linear.u_solved[input] = end;
        acting[count] = column;
        acting[count + 1] = column + 1;
        count += causes[column] != 0 || end != middle ? 2 : 0;
    }
    return (Rows){acting, count};
}

bool propagator_step(Propagator *propagator, double step) {
    const Integrator *integrator = propagator->integrator;
    const Equations *equations = &integrator->mna->equations;
    const Dense *matrix = matrix_for(propagator, step);
    if (!matrix)
        return false;
    dense_multiply(matrix, find_causes(propagator, step), propagator->causes, propagator->effects);
    const double *effect = propagator->effects, *start = integrator->x.start;
    double *middle = integrator->x.middle, *end = integrator->x.end, *estimate = integrator->estimate,
           *removed = integrator->removed.x;
    for (const int *k = equations->solved, *last = k + equations_solved_count(equations); k < last;
         k++, effect += ROWS_EACH) {
        double from = start[*k];
        middle[*k] = from + effect[TO_MIDDLE];
        end[*k] = from + effect[TO_END];
        estimate[*k] = effect[ESTIMATE];
        removed[*k] = effect[REMOVED];
    }
    EACH_ROW (k, equations->charged)
        integrator->rate_end[k] = *effect++;
    return true;
}
