#include "periodic/replay.h"

/* In units of reltol: how far the blend of two periods may be from the one between them. That one is then
 * used too, which leaves a quarter of it. */
static const double LARGEST_MISS = 4;

struct Replay {
    PeriodMap *map;
    Arena *arena;
    Blender *blender;
    Period *before;
    GPtrArray *witnesses; /* of Period, by the depth of the halving */
    /* Of the jump in hand. */
    Path *path;
    const double *owed;
};

/* A simulated period, and how many it is from the base. */
typedef struct {
    const Period *period;
    double count;
} Witness;

Replay *replay_new(Arena *arena, PeriodMap *map) {
    Replay *self = NEW(arena, Replay, 1);
    *self = (Replay){map, arena, blender_new(arena, map->setting->model), period_new(arena, map),
                     arena_list(arena)};
    return self;
}

bool land(PeriodMap *map, Path *path, const double *owed, double count, Period *before, Period *period) {
    const Period *base = path->base;
    const bool with_signals = map->observer->wants_waveforms != NULL;
    period_map_load(map, base, before->start, path_predict(path, count - 1, owed, before->start));
    if (!period_map_settle(map, before) || !period_map_run(map, before, false) ||
        before->situation != base->situation)
        return false;
    period_map_save(map, period);
    return period_map_settle(map, period) && period_map_run(map, period, with_signals) && period->repeats &&
           period->situation == base->situation;
}

static bool draw(const Replay *self, Witness first, Witness last) {
    const Observer *observer = self->map->observer;
    /* A witness that failed may have left an error. */
    bus_rewind(self->map->bus, self->path->base->checkpoint);
    blender_load(self->blender, first.period->tape, last.period->tape);
    return observer->draw(observer->context, &(Blended){first.period->time, last.period->time,
                                                        last.count - first.count, self->blender});
}

static double miss_of(Witness first, Witness middle, Witness last, const PeriodMap *map) {
    const double share = (middle.count - first.count) / (last.count - first.count),
                 span = last.period->time - first.period->time,
                 /* A free oscillation's periods are drawn with equal lengths. */
        stretch = fabs(middle.period->outcome[map->rows.duration] * (last.count - first.count) / span - 1);
    return larger(tape_distance(first.period->tape, middle.period->tape, last.period->tape, share), stretch);
}

static bool fill(Replay *self, Witness first, Witness last, guint depth) {
    PeriodMap *map = self->map;
    const Observer *observer = map->observer;
    const double allowed = LARGEST_MISS * map->setting->options->reltol,
                 count = larger(floor((first.count + last.count) / 2), 2);
    if (!observer->wants_waveforms(observer->context, first.period->time, last.period->time))
        return true;
    if (count <= first.count || count >= last.count ||
        miss_of(first, (Witness){last.period, first.count}, last, map) < allowed / 4)
        return draw(self, first, last);
    if (depth == self->witnesses->len)
        g_ptr_array_add(self->witnesses, period_new(self->arena, map));
    const Witness middle = {self->witnesses->pdata[depth], count};
    if (!land(map, self->path, self->owed, count, self->before, self->witnesses->pdata[depth]))
        return draw(self, first, last);
    if (miss_of(first, middle, last, map) < allowed)
        return draw(self, first, middle) && draw(self, middle, last);
    return fill(self, first, middle, depth + 1) && fill(self, middle, last, depth + 1);
}

bool replay_jump(Replay *self, Path *path, const double *owed, double count, const Period *next) {
    self->path = path;
    self->owed = owed;
    return fill(self, (Witness){path->base, 0}, (Witness){next, count}, 0);
}

bool replay_period(const Replay *self, const Period *period, double end) {
    const Observer *observer = self->map->observer;
    if (!observer->wants_waveforms(observer->context, period->time, end))
        return true;
    blender_load(self->blender, period->tape, period->tape);
    return observer->draw(observer->context, &(Blended){period->time, end, 1, self->blender});
}
