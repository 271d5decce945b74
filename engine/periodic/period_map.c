#include "periodic/period_map.h"

#include "circuit/circuit.h"

#include "mechanics/orbit.h"
#include "periodic/formulas.h"

/* In steps of a linear circuit, as measured on the benchmarks. They are exact in binary, so that the work of
 * a spell does not depend on what was counted before it. */
static const double WORK_OF_A_PASS = 2, WORK_OF_A_MECHANICAL_STEP = 4, WORK_OF_AN_EXCHANGE = 8,
                    WORK_OF_A_LOGIC_EVENT = 0.125, WORK_OF_SETTLING = 20;
/* A free oscillation that has not come round in this many of its periods has changed or died. */
static const double LATEST = 2;
/* A guard whose least value is under this share of its greatest is one that switches, or grazes. */
static const double TOUCHING = 1e-3;

static CircuitOrbit *orbit_of(const PeriodMap *map) {
    return circuit_orbit(bus_circuit(map->bus));
}

static int add_formulas(const PeriodMap *map, const GPtrArray *evaluators) {
    int leaves = 0;
    EACH (Evaluator, evaluator, evaluators) {
        if (!formula_may_turn(evaluator->program))
            continue;
        g_ptr_array_add(map->formulas, evaluator);
        leaves += evaluator->program->leaf_count;
    }
    return leaves;
}

PeriodMap *period_map_new(Arena *arena, Bus *bus, const Setting *setting, const Observer *observer,
                          gyr_stats *stats) {
    PeriodMap *map = NEW(arena, PeriodMap, 1);
    *map = (PeriodMap){bus, setting, observer, stats, .formulas = arena_list(arena)};
    if (!variables_find(&map->variables, arena, bus, setting))
        return NULL;
    const int island_guards = islands_watch(map->variables.islands, NULL);
    map->island_margins = NEW(arena, Extent, island_guards);
    map->end = NEW(arena, double, map->variables.count);
    map->unknown_count = orbit_of(map)->watch.stepping->mna->network.size;
    OutcomeRows *rows = &map->rows;
    rows->duration = map->variables.count;
    rows->margins = rows->duration + 1;
    rows->gauges = rows->margins + orbit_of(map)->watch.margin_count + island_guards;
    rows->leaves = rows->gauges + observer->gauge_count;
    rows->count = rows->leaves + add_formulas(map, map->variables.evaluators);
    rows->count += add_formulas(map, observer->evaluators);
    return map;
}

Period *period_new(Arena *arena, const PeriodMap *map) {
    Period *period = NEW(arena, Period, 1);
    *period = (Period){.checkpoint = arena_alloc(arena, state_size(map->setting->state)),
                       .start = NEW(arena, double, map->variables.count),
                       .outcome = NEW(arena, double, map->rows.count),
                       .sizes = NEW(arena, double, map->unknown_count),
                       .tape = tape_new(arena, map->setting->model)};
    return period;
}

double work_of_circuit(const gyr_stats *stats) {
    return (double)stats->circuit_steps + WORK_OF_A_LOGIC_EVENT * (double)stats->logic_events +
           WORK_OF_A_PASS * (double)stats->newton_passes;
}

double work_of_a_trial(double of_period) {
    return of_period + WORK_OF_SETTLING + WORK_OF_AN_EXCHANGE;
}

double work_of_run(const gyr_stats *stats) {
    return work_of_circuit(stats) + WORK_OF_A_MECHANICAL_STEP * (double)stats->mechanics_steps +
           WORK_OF_AN_EXCHANGE * (double)stats->exchanges;
}

static double work_of(const PeriodMap *map) {
    return work_of_run(map->stats) + map->other_work;
}

double sizes_differ_by(const PeriodMap *map, const double *sizes, const double *others) {
    double most = 0;
    for (int k = 0; k < map->unknown_count; k++)
        most = larger(most, fabs(sizes[k] - others[k]) / smaller(sizes[k], others[k]));
    return most;
}

const double *period_map_unknowns(const PeriodMap *map) {
    return orbit_of(map)->watch.stepping->mna->x;
}

void period_map_save(const PeriodMap *map, Period *period) {
    period->time = circuit_time(bus_circuit(map->bus));
    state_save(map->setting->state, period->checkpoint);
}

void period_map_load(const PeriodMap *map, const Period *from, const double *vector, double time) {
    bus_rewind(map->bus, from->checkpoint);
    if (vector)
        variables_write(&map->variables, vector, time);
}

bool period_map_settle(PeriodMap *map, Period *period) {
    map->other_work += WORK_OF_SETTLING;
    period->time = circuit_time(bus_circuit(map->bus));
    if (!bus_settle(map->bus))
        return false;
    variables_read(&map->variables, period->start);
    return true;
}

/* ---- One period ---- */

static void watch_halves(const PeriodMap *map, bool is_on) {
    CircuitOrbit *orbit = orbit_of(map);
    islands_watch(map->variables.islands, is_on ? map->island_margins : NULL);
    if (is_on)
        circuit_watch_begin(&orbit->watch);
    orbit->watch.is_on = is_on;
    oscillation_stop_at(orbit->oscillation, is_on ? &map->cycle.section : NULL);
    bus_set_trial(map->bus, is_on);
}

/* Returns its last step, or null. */
static const Covered *simulate(PeriodMap *map, const Period *period, bool with_signals) {
    const Observer *observer = map->observer;
    const bool is_free = map->cycle.section.unknown != GYR_GROUND;
    const double end = period->time + (is_free ? LATEST : 1) * map->cycle.period,
                 most_work = work_of(map) + map->most_work;
    for (const Covered *step = NULL; work_of(map) < most_work && (step = bus_step(map->bus, end));) {
        tape_add(period->tape, step, with_signals);
        map->other_work += observer->take(observer->context, step);
        if (step->is_at_section || step->to == end)
            return step->is_at_section == is_free ? step : NULL;
    }
    return NULL;
}

/* An instant that recurs is as far from the end as it was from the start, or nearly. One that has passed for
 * good, or that lies beyond this period, stays where it is, and no jump may pass it. */
static void follow_instants(const PeriodMap *map, Period *period, double duration) {
    const double resolution = time_resolution(period->time + duration);
    for (int k = map->variables.first_instant; k < map->variables.first_total; k++) {
        const double before = period->start[k], after = map->end[k];
        const bool recurs = fabs(after - before) < duration / 2,
                   stays = before == after || fabs(after + duration - before) <= resolution ||
                           (before > duration && after > 0);
        period->situation = mix(period->situation + recurs);
        period->repeats &= recurs || stays;
        period->outcome[k] = !recurs ? 0 : fabs(after - before) <= resolution ? before : after;
        period->start[k] = recurs ? before : NAN;
        if (!recurs && after > 0)
            period->horizon = smaller(period->horizon, period->time + duration + after);
    }
}

static double *put_margins(const Extent *margins, int count, double *row) {
    for (const Extent *extent = margins; extent < margins + count; extent++)
        *row++ = extent->least > TOUCHING * extent->most && isfinite(extent->least) ? extent->least : 0;
    return row;
}

static void put_leaves(const PeriodMap *map, double *row) {
    if (map->formulas->len)
        circuit_orbit_load_leaves(orbit_of(map));
    EACH (const Evaluator, evaluator, map->formulas)
        for (int k = 0; k < evaluator->program->leaf_count; k++)
            *row++ = evaluator->leaf[k];
}

static void find_outcome(const PeriodMap *map, Period *period, const Covered *last) {
    const Variables *variables = &map->variables;
    const OutcomeRows *rows = &map->rows;
    const CircuitWatch *watch = &orbit_of(map)->watch;
    const double duration = last->is_at_section ? last->to - period->time : map->cycle.period;
    double *outcome = period->outcome;
    variables_read(variables, map->end);
    for (int k = 0; k < variables->count; k++)
        outcome[k] = k < variables->first_total ? map->end[k] : map->end[k] - period->start[k];
    outcome[rows->duration] = duration;
    circuit_watch_find_sizes(watch, period->sizes);
    period->horizon = smaller(circuit_orbit_horizon(orbit_of(map), last->is_at_section ? 0 : duration),
                              islands_horizon(map->variables.islands));
    follow_instants(map, period, duration);
    put_margins(map->island_margins, rows->gauges - rows->margins - watch->margin_count,
                put_margins(watch->margins, watch->margin_count, outcome + rows->margins));
    map->observer->finish(map->observer->context, last, outcome + rows->gauges);
    put_leaves(map, outcome + rows->leaves);
    EACH_ITEM (const Event, event, tape_events(period->tape))
        period->situation += mix((uint64_t)event->instance << 32 | g_str_hash(event->kind));
}

bool period_map_run(PeriodMap *map, Period *period, bool with_signals) {
    const double work = work_of(map);
    const uint64_t situation = variables_situation(&map->variables);
    map->stats->periods_simulated++;
    tape_clear(period->tape);
    map->observer->begin(map->observer->context, period->time);
    watch_halves(map, true);
    const Covered *last = simulate(map, period, with_signals);
    watch_halves(map, false);
    if (!last)
        return false;
    period->work = work_of(map) - work;
    period->situation = variables_situation(&map->variables);
    period->repeats = period->situation == situation;
    find_outcome(map, period, last);
    for (int k = 0; k < map->rows.margins; k++)
        period->repeats &= isfinite(period->outcome[k]) != 0;
    return true;
}
