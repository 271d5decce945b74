#include "circuit/newton/continuation.h"

/* Newton passes: from an arbitrary start, where limiting makes each a small move, and from a nearby solution.
 */
enum { DIRECT_PASSES = 200, LED_PASSES = 40 };
/* A pseudo-transient whose move takes no more passes has come to rest, and its shunts shrink ever faster. */
enum { AT_ONCE = 2 };
/* The most moves of a continuation, and their Newton passes together. One that needs more is stuck at a fold,
 * or goes round the modes of an oscillator. */
enum { MOST_MOVES = 600, MOST_PASSES = 10000 };
/* Each is twice as long, so these reach from millivolts to hundreds of volts. */
enum { MOST_LEAPS = 16 };
/* S. Under the first a shunt is less than gmin, and the second outweighs any part, even behind a gain of
 * 1e12. */
static const double LEAST_SHUNT = 1e-13, LARGEST_SHUNT = 1e13;

Continuation continuation_new(Solver *solver) {
    const Mna *mna = solver->mna;
    Arena *arena = mna->half->arena;
    return (Continuation){solver,
                          network_new_vector(&mna->network, arena),
                          NEW(arena, double, mna->flows.count),
                          network_new_vector(&mna->network, arena),
                          network_new_vector(&mna->network, arena),
                          network_new_vector(&mna->network, arena)};
}

/* Starts from `solved`, and moves it only if this succeeds. */
static bool try_stage(Solver *solver, const Stage *stage, double *solved) {
    Mna *mna = solver->mna;
    copy_vector(&mna->network, stage->x, solved);
    bool found = solver_iterate_events(solver, stage);
    if (found)
        copy_vector(&mna->network, solved, stage->x);
    else
        flows_start_from(&mna->flows, solved);
    return found;
}

static Stage stage_at_rest(const Continuation *continuation, int most_passes) {
    const Mna *mna = continuation->solver->mna;
    return (Stage){.from = mna->x,
                   .from_charge = mna->flows.charge,
                   .x = continuation->trial,
                   .charge = continuation->charge,
                   .rate = continuation->rate,
                   .most_passes = most_passes};
}

static bool try_newton(const Continuation *continuation, int most_passes) {
    const Stage stage = stage_at_rest(continuation, most_passes);
    return try_stage(continuation->solver, &stage, continuation->solver->mna->x);
}

static uint64_t passes_so_far(const Mna *mna) {
    return mna->half->stats->newton_passes;
}

static bool may_move(const Mna *mna, int move, uint64_t passes_before) {
    return move < MOST_MOVES && passes_so_far(mna) - passes_before < MOST_PASSES;
}

static void start_from_zero(Mna *mna) {
    clear_vector(&mna->network, mna->x);
    flows_start_from(&mna->flows, mna->x);
}

/* SPICE's own start, with the junctions conducting. It reaches the unstable balance of an oscillator, which
 * no continuation does. It is not tried first, since it would also find a thyristor switched on. */
static bool start_from_guesses(const Continuation *continuation) {
    Mna *mna = continuation->solver->mna;
    start_from_zero(mna);
    mna->now.is_first_guess = true;
    return try_newton(continuation, DIRECT_PASSES);
}

typedef enum { SOLVED, STUCK, RAN_AWAY } Outcome;

/* Every node gets a conductance that shrinks to nothing. Leading to ground, that is gmin stepping. Leading to
 * the last solution it is a pseudo-transient, which can also pass a fold. */
static Outcome shrink_shunts(Solver *solver, const Stage *stage, double *last, const double *anchor) {
    const Mna *mna = solver->mna;
    const bool is_pseudo_transient = anchor == last;
    Homotopy *homotopy = &solver->newton.homotopy;
    double solved = 1, ratio = 10;
    const uint64_t passes = passes_so_far(mna);
    homotopy->anchor = anchor;
    homotopy->shunt = solved / ratio;
    for (int move = 0; may_move(mna, move, passes) && (is_pseudo_transient || ratio > 1.001) &&
                       homotopy->shunt < LARGEST_SHUNT;
         move++) {
        const uint64_t before = passes_so_far(mna);
        if (try_stage(solver, stage, last)) {
            if (homotopy->shunt == 0)
                return SOLVED;
            solved = homotopy->shunt;
            ratio = !is_pseudo_transient                     ? smaller(ratio * ratio, 10)
                    : passes_so_far(mna) - before <= AT_ONCE ? 2 * ratio
                                                             : 2;
            homotopy->shunt = solved > LEAST_SHUNT ? solved / ratio : 0;
        } else {
            ratio = sqrt(ratio);
            homotopy->shunt =
                is_pseudo_transient || move == 0 ? larger(homotopy->shunt, LEAST_SHUNT) * 5 : solved / ratio;
        }
    }
    const Outcome outcome = homotopy->shunt < LARGEST_SHUNT ? STUCK : RAN_AWAY;
    homotopy->shunt = 0;
    return outcome;
}

static bool start_with_shunts(const Continuation *continuation, bool is_pseudo_transient) {
    Mna *mna = continuation->solver->mna;
    const Stage stage = stage_at_rest(continuation, LED_PASSES);
    start_from_zero(mna);
    return shrink_shunts(continuation->solver, &stage, mna->x,
                         is_pseudo_transient ? mna->x : continuation->zero) == SOLVED;
}

/* A latch of transistors without resistances speeds up without bound, so no shunt is large enough to follow
 * it. It stops where its junctions saturate, further along the way that it has taken to `last`. */
static bool leap_ahead(Solver *solver, const Stage *stage, const double *last) {
    Mna *mna = solver->mna;
    for (int leap = 1; leap <= MOST_LEAPS; leap++) {
        for (int k = 1; k < mna->network.size; k++)
            stage->x[k] = stage->from[k] + ldexp(last[k] - stage->from[k], leap);
        flows_start_from(&mna->flows, last);
        if (solver_iterate_events(solver, stage))
            return true;
    }
    return false;
}

bool continuation_pass_fold(Solver *solver, Stage stage, double *scratch) {
    stage.most_passes = LED_PASSES;
    copy_vector(&solver->mna->network, scratch, stage.from);
    flows_start_from(&solver->mna->flows, scratch);
    const Outcome outcome = shrink_shunts(solver, &stage, scratch, scratch);
    return outcome == SOLVED || (outcome == RAN_AWAY && leap_ahead(solver, &stage, scratch));
}

static bool step_sources(const Continuation *continuation) {
    Mna *mna = continuation->solver->mna;
    double solved = 0, rise = 0.01;
    const uint64_t passes = passes_so_far(mna);
    start_from_zero(mna);
    for (int move = 0; may_move(mna, move, passes) && solved < 1 && rise > 1e-7; move++) {
        mna->source_scale = smaller(solved + rise, 1);
        bool found = try_newton(continuation, LED_PASSES);
        solved = found ? mna->source_scale : solved;
        rise *= found ? 1.6 : 0.25;
    }
    mna->source_scale = 1;
    return solved == 1;
}

double highest_semiconductor_voltage(const Mna *mna, const double *x) {
    double highest = 0;
    EACH (const Part, part, mna->network.nonlinear)
        for (int k = 0; k < part->control_count && part_is_a_semiconductor(part); k++)
            highest = larger(highest, fabs(across(x, mna->flows.ends[part->first_control + k])));
    return highest;
}

typedef enum { DIRECT, FROM_GUESSES, GMIN_STEPPING, SOURCE_STEPPING, PSEUDO_TRANSIENT, METHODS } Method;

static bool try_method(const Continuation *continuation, Method method) {
    return method == DIRECT            ? try_newton(continuation, DIRECT_PASSES)
           : method == FROM_GUESSES    ? start_from_guesses(continuation)
           : method == SOURCE_STEPPING ? step_sources(continuation)
                                       : start_with_shunts(continuation, method == PSEUDO_TRANSIENT);
}

/* A current source that finds its transistors off can drive its current through gmin, at gigavolts. Such a
 * solution is only taken if no method finds another. */
static bool try_methods(const Continuation *continuation) {
    Mna *mna = continuation->solver->mna;
    bool has_fallback = false;
    if (!mna->flows.count)
        return try_method(continuation, DIRECT);
    for (Method method = DIRECT; method < METHODS; method++) {
        if (!try_method(continuation, method))
            continue;
        if (highest_semiconductor_voltage(mna, mna->x) <= ABSURD_VOLTAGE)
            return true;
        if (!has_fallback)
            copy_vector(&mna->network, continuation->fallback, mna->x);
        has_fallback = true;
    }
    if (has_fallback) {
        copy_vector(&mna->network, mna->x, continuation->fallback);
        flows_start_from(&mna->flows, mna->x);
    }
    return has_fallback;
}

bool continuation_solve(const Continuation *continuation, const GArray *forced) {
    Solver *solver = continuation->solver;
    solver->newton.homotopy.forced = forced;
    bool found = try_methods(continuation);
    /* A second solve takes out what the first lost to rounding, or left to its tolerance. */
    if (found)
        try_newton(continuation, LED_PASSES);
    solver->newton.homotopy.forced = NULL;
    return found;
}
