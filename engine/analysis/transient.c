#include "analysis/transient.h"

#include "analysis/jumps.h"
#include "integrate/instant.h"

typedef struct {
    double time;
    uint64_t steps;
} Mark;

static bool take(Run *run, const Covered *step) {
    const gyr_listener *listener = &run->sim->report.listener;
    measuring_take(run->measuring, step);
    run_send_events(run, step);
    for (guint k = 0; run->speaks && listener->stretch && k < run->watched->len; k++)
        run_send_stretches(run, (int32_t)k, step);
    return !run->sampler || sampler_take(run->sampler, step, step->to == run->analysis->stop);
}

static bool act(Run *run, const Covered *step) {
    if (!rules_act(run->rules, run->bus, step))
        return true;
    const Covered *instant = run_instant(run);
    return instant &&
           (!rules_stopped(run->rules) || !run->sampler || sampler_take(run->sampler, instant, true));
}

bool transient_begin(Run *run) {
    run->skipping = jumps_begin(run);
    const Covered *start = bus_instant(run->bus);
    bool ignored = false;
    if (!start || !take(run, start))
        return false;
    rules_review(run->rules, start, &ignored);
    return act(run, start);
}

static uint64_t steps_taken(const gyr_stats *stats) {
    return stats->circuit_steps + stats->mechanics_steps + stats->exchanges + stats->logic_events;
}

/* What is judged is the mean length of many steps, so a short busy jumping in a long run passes. */
static bool can_finish(Run *run, double until, Mark *last) {
    static const double MOST_STEPS = 3e11, JUDGED_OVER = 2e5;
    Mark now = {run->time, steps_taken(&run->sim->stats)};
    double steps = (double)(now.steps - last->steps), step = (now.time - last->time) / steps;
    if (steps < JUDGED_OVER)
        return true;
    *last = now;
    return until - run->time <= MOST_STEPS * step ||
           report_stuck(
               &run->sim->report, run->analysis->place,
               ".tran: at %.9g s its steps are %.2g s long, so it would pass the limit of %g steps; shorten "
               "the run, or look for a frequency, a step option or a .when that is too fast",
               run->time, step, MOST_STEPS);
}

/* How much of a call of transient_advance() is done. */
typedef struct {
    double from, until;
    bool is_shown;
} Headway;

static bool show_progress(Run *run, const Headway *headway) {
    run->sim->stats.simulated_time = run->time;
    return !headway->is_shown ||
           run_progress(run, (run->time - headway->from) / (headway->until - headway->from), run->time, "s");
}

static bool skip_periods(Run *run, const Headway *headway) {
    Jumping jumping = JUMPING_GOES_ON;
    run->present = NULL;
    while (jumping == JUMPING_GOES_ON) {
        jumping = skipping_jump(run->skipping, headway->until, &run->time);
        if (jumping == JUMPING_HAS_FAILED || !show_progress(run, headway))
            return false;
    }
    return true;
}

bool transient_advance(Run *run, double until, bool shows_progress) {
    const Headway headway = {run->time, until, shows_progress};
    Mark mark = {run->time, steps_taken(&run->sim->stats)};
    for (double barrier = 0; run->time < until && !rules_stopped(run->rules);) {
        if (barrier <= run->time) {
            barrier = smaller(rules_next_time(run->rules), measuring_next_instant(run->measuring, run->time));
            barrier = barrier < until - time_resolution(until) ? barrier : until;
        }
        const Covered *step = bus_step(
            run->bus,
            run->skipping ? instant_before(skipping_next_stop(run->skipping, until), barrier) : barrier);
        run->present = NULL;
        if (!step)
            return false;
        run->sim->stats.simulated_time = run->time = step->to;
        const bool may_skip = run->skipping && skipping_is_due(run->skipping, step, until);
        if (!take(run, step) || !act(run, step) || !can_finish(run, until, &mark) ||
            !show_progress(run, &headway) || (may_skip && !run->present && !skip_periods(run, &headway)))
            return false;
    }
    return true;
}
