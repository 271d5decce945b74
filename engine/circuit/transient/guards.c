#include "circuit/transient/guards.h"

#include "circuit/newton/solver.h"
#include "integrate/event_location.h"

/* Of a step: how closely the crossing of a hook's guard is found. */
static const double CROSSING_WIDTH = 1e-10;
/* Of a step: crossings that are closer are one event, as where two diodes of a bridge turn off. */
static const double SIMULTANEOUS = 1e-7;

GuardSearch guard_search_new(const Hooks *hooks) {
    Arena *arena = hooks->mna->half->arena;
    GuardSearch search = {hooks,
                          .at_trial = NEW(arena, double, hooks->guard_count),
                          .at_best = NEW(arena, double, hooks->guard_count),
                          .rough = NEW(arena, double, hooks->guard_count),
                          .crossed = arena_array(arena, sizeof(Guard)),
                          .x = network_new_vector(&hooks->mna->network, arena)};
    for (size_t k = 0; k < G_N_ELEMENTS(search.at_point); k++)
        search.at_point[k] = NEW(arena, double, hooks->guard_count);
    return search;
}

typedef struct {
    const GuardSearch *search;
    const Points *x;
    double step;
    const Part *part;
    int nth;
} HookGuard;

static void look_within(const GuardSearch *search, const Points *x, double step, double at) {
    Mna *mna = search->hooks->mna;
    points_interpolate(mna->network.size, x, at, search->x);
    mna_look_at(mna, at * step, search->x);
}

static double hook_guard_at(void *context, double at) {
    const HookGuard *guard = context;
    const GuardSearch *search = guard->search;
    look_within(search, guard->x, guard->step, at);
    guard->part->core.device->guards(&guard->part->api, search->at_trial);
    return search->at_trial[guard->nth];
}

static double bend_of(gyr_trace trace) {
    return fabs(trace.curve / trace.slope);
}

static void note_crossing(Crossing *first, Crossing found) {
    if (isinf(found.at))
        return;
    if (fabs(found.at - first->at) > SIMULTANEOUS)
        first->next = smaller(first->next, larger(found.at, first->at));
    found.next = first->next;
    if (found.at < first->at)
        *first = found;
}

/* A part whose guards stand still over the rest of the step, as most do, is not asked at its start. */
static void read_points(const GuardSearch *search, const Points *x, double step) {
    Mna *mna = search->hooks->mna;
    double *const *value = search->at_point;
    mna_look_at(mna, step, x->end);
    hooks_read_guards(search->hooks, value[2]);
    mna_look_at(mna, GYR_MIDDLE * step, x->middle);
    hooks_read_guards(search->hooks, value[1]);
    mna_look_at(mna, 0, x->start);
    EACH (const Part, part, search->hooks->guarded) {
        bool moves = false;
        for (int k = part->core.first_guard; k < part->core.first_guard + part->core.guard_count; k++)
            moves |= (value[0][k] = value[1][k]) != value[2][k] || value[1][k] < 0;
        if (moves && !part->is_opened)
            part->core.device->guards(&part->api, value[0] + part->core.first_guard);
    }
}

/* By its parabola, but at the latest where it is known to be negative. */
static double rough_crossing(const GuardSearch *search, int k) {
    const double start = search->at_point[0][k], middle = search->at_point[1][k],
                 end = search->at_point[2][k];
    if (smaller(start, smaller(middle, end)) > 2 * (fabs(middle - start) + fabs(end - middle)))
        return INFINITY;
    return start < 0
               ? 0
               : smaller(trace_crossing(gyr_trace_through(start, middle, end), 0), middle < 0 ? GYR_MIDDLE
                                                                                   : end < 0  ? 1
                                                                                              : INFINITY);
}

/* Among the guards that have not been located and may cross before `before`, the likeliest; or null. */
static const Part *likeliest_guard(const GuardSearch *search, double before, int *nth) {
    const Part *likeliest = NULL;
    double earliest = INFINITY;
    EACH (const Part, part, search->hooks->guarded) {
        for (int k = part->core.first_guard; k < part->core.first_guard + part->core.guard_count; k++) {
            const bool dips = search->at_point[1][k] >= 0 && search->at_point[2][k] >= 0;
            if (search->rough[k] < earliest &&
                (isinf(before) || search->at_best[k] < 0 || (dips && search->rough[k] < before))) {
                earliest = search->rough[k];
                likeliest = part;
                *nth = k - part->core.first_guard;
            }
        }
    }
    return likeliest;
}

/* A look costs as much as the circuit is large, so only a guard that may be the first is located. */
static void search_hooks(const GuardSearch *search, const Points *x, double step, Crossing *first) {
    Mna *mna = search->hooks->mna;
    const int count = search->hooks->guard_count;
    double width = larger(CROSSING_WIDTH, time_resolution(mna->state->time + step) / step), before = INFINITY;
    int left = 0, nth = 0;
    read_points(search, x, step);
    for (int k = 0; k < count; k++)
        left += (search->rough[k] = rough_crossing(search, k)) < INFINITY;
    for (const Part *part = NULL; left > 0 && before > 0 && (part = likeliest_guard(search, before, &nth));) {
        const int k = part->core.first_guard + nth;
        const double value[] = {search->at_point[0][k], search->at_point[1][k], search->at_point[2][k]},
                     at = guard_crossing(hook_guard_at, &(HookGuard){search, x, step, part, nth}, value,
                                         width);
        search->rough[k] = INFINITY;
        note_crossing(
            first,
            (Crossing){at,
                       .cause = part->live ? cause_of_latch(k, !(part->live->evaluator.latch[nth] > 0)) : 0,
                       .bend = bend_of(gyr_trace_through(value[0], value[1], value[2]))});
        if (--left > 0 && at < before && (before = at - SIMULTANEOUS) > 0) {
            look_within(search, x, step, before);
            hooks_read_guards(search->hooks, search->at_best);
        }
    }
    for (int k = 0; k < count && left > 0; k++)
        note_crossing(first, (Crossing){larger(search->rough[k], first->at)});
}

static inline void search_stamped(const Guard *guard, const Points *x, Crossing *first) {
    gyr_trace trace = gyr_trace_through(across(x->start, guard->across), across(x->middle, guard->across),
                                        across(x->end, guard->across));
    trace.start += guard->offset;
    if (guard_rests_at_zero(guard, x->end))
        note_crossing(first, (Crossing){smaller(trace_crossing(trace, 0), 1), guard, .bend = bend_of(trace)});
    else if (!(trace.start > fabs(trace.slope) + fabs(trace.curve)))
        note_crossing(first, (Crossing){trace_crossing(trace, guard_rounding(guard, x->end)), guard,
                                        .bend = bend_of(trace)});
}

Crossing guard_search_run(const GuardSearch *search, const Points *x, double step) {
    const Configuration *configuration = mna_configuration(search->hooks->mna);
    Crossing first = {INFINITY, NULL, INFINITY};
    if (search->hooks->guarded->len)
        search_hooks(search, x, step, &first);
    for (int k = 0; k < configuration->guard_count; k++)
        search_stamped(&configuration->guards[k], x, &first);
    if (search->section && *search->section_is_armed)
        search_stamped(search->section, x, &first);
    return first;
}

/* A knee has no memory, so the event iteration finds its mode. */
const GArray *guard_search_list_crossed(const GuardSearch *search, const Points *x, const Guard *first) {
    GArray *crossed = search->crossed;
    if (crossed->len)
        g_array_set_size(crossed, 0);
    if (!first || !first->part)
        return crossed;
    const Configuration *configuration = mna_configuration(search->hooks->mna);
    const Part *last = first->part;
    g_array_append_val(crossed, *first);
    for (int k = 0; k < configuration->guard_count; k++) {
        const Guard *guard = &configuration->guards[k];
        if (guard->part == first->part || guard->part == last || (guard->flags & GYR_GUARD_KNEE))
            continue;
        const double end = across(x->end, guard->across), fall = across(x->start, guard->across) - end;
        if (fall > 0 && end + guard->offset <= SIMULTANEOUS * fall + guard_rounding(guard, x->end)) {
            g_array_append_val(crossed, *guard);
            last = guard->part;
        }
    }
    return crossed;
}
