#include "circuit/orbit/oscillation.h"

/* Steps in the first window. A cycle takes some tens of them at least. */
enum { FIRST_WINDOW = 256 };
/* The windows of one round. The last two rest, so the search costs a long run next to nothing. */
enum { OF_SWINGS, OF_CROSSINGS, WINDOWS = 4 };
/* Two cycles in a row that differ by less than this share are regular. */
static const double REGULAR = 0.1;
/* In units of reltol, of its magnitude: a smaller swing may be the steps' own error. */
static const double LEAST_SWING = 1;

typedef struct {
    double low, high;
    double later_low, later_high; /* in the window of the crossings */
    double crossed[3];            /* the latest first */
    double step;                  /* in which it last crossed */
    int crossings;
    bool has_fallen;
} Candidate;

struct Oscillation {
    Stepping *stepping;
    Candidate *candidates; /* by unknown */
    GArray *stores;        /* of gyr_unknown: those of this round that are candidates */
    int64_t window, steps; /* the first is zero while there is no search */
    bool is_proven;        /* what it has found has served, so it seeks no other */
    Section found, ending;
    Guard guard;    /* of `ending` */
    bool *is_armed; /* state: it has fallen below the trough */
};

Oscillation *oscillation_new(Stepping *stepping) {
    const Half *half = stepping->mna->half;
    Oscillation *self = NEW(half->arena, Oscillation, 1);
    *self = (Oscillation){stepping, NEW(half->arena, Candidate, stepping->mna->network.size),
                          .stores = arena_array(half->arena, sizeof(gyr_unknown)),
                          .is_armed = STATE_NEW(half->state, bool, 1)};
    stepping->guards.section = &self->guard;
    stepping->guards.section_is_armed = self->is_armed;
    return self;
}

Section oscillation_seek(Oscillation *self) {
    self->window = self->window ? self->window : FIRST_WINDOW;
    return self->found;
}

void oscillation_forget(Oscillation *self) {
    self->window = self->steps = 0;
    self->is_proven = false;
    self->found = (Section){0};
}

void oscillation_doubt(Oscillation *self) {
    self->window *= 2;
    oscillation_settle_on(self, NULL);
    self->found = (Section){0};
}

void oscillation_settle_on(Oscillation *self, const Section *section) {
    self->is_proven = section && section->unknown;
    self->found = section ? *section : self->found;
    self->steps = 0;
}

void oscillation_stop_at(Oscillation *self, const Section *section) {
    self->ending = section ? *section : (Section){0};
    self->guard = (Guard){{GYR_GROUND, self->ending.unknown}, self->ending.level};
    *self->is_armed = false;
}

static Section section_of(const Candidate *candidate, gyr_unknown unknown) {
    const double swing = candidate->high - candidate->low;
    return (Section){unknown, candidate->low + swing / 2, candidate->low + swing / 4,
                     candidate->crossed[0] - candidate->crossed[1]};
}

static void note_crossing(Candidate *candidate, double value, double time, double step) {
    const Section section = section_of(candidate, GYR_GROUND);
    candidate->later_low = smaller(candidate->later_low, value);
    candidate->later_high = larger(candidate->later_high, value);
    candidate->has_fallen |= value < section.trough;
    if (!candidate->has_fallen || value < section.level)
        return;
    *candidate = (Candidate){candidate->low,
                             candidate->high,
                             candidate->later_low,
                             candidate->later_high,
                             {time, candidate->crossed[0], candidate->crossed[1]},
                             step,
                             candidate->crossings + 1};
}

/* One that crosses in a long step does so where the circuit is quiet. One whose range stays the same will go
 * on crossing at the same phase, as a motor's current in a run-up will not. */
static double merit_of(const Candidate *candidate) {
    static const double SAMPLING = 2e-3; /* of the swing: how far the steps' ends may miss an extreme */
    const double drift =
        fabs(candidate->later_low - candidate->low) + fabs(candidate->later_high - candidate->high);
    return candidate->step / (drift / (candidate->high - candidate->low) + SAMPLING);
}

/* A ringing crosses more often than the cycle that rings it, so the choice is among the slowest. */
static Section choose(const Oscillation *self) {
    const Mna *mna = self->stepping->mna;
    Section best = {0};
    EACH_ITEM (const gyr_unknown, store, self->stores) {
        const gyr_unknown k = *store;
        const Candidate *candidate = &self->candidates[k];
        const Section own = section_of(candidate, k);
        const double before = candidate->crossed[1] - candidate->crossed[2];
        if (candidate->crossings < 3 || fabs(own.period - before) > REGULAR * before + candidate->step ||
            mna->network.kind[k] == UNKNOWN_OTHER ||
            candidate->high - candidate->low < LEAST_SWING * mna->half->options->reltol * fabs(own.level))
            continue;
        if (own.period > 1.5 * best.period ||
            (1.5 * own.period > best.period &&
             merit_of(candidate) > merit_of(&self->candidates[best.unknown])))
            best = own;
    }
    return best;
}

/* Only what stores can be a section. Any other unknown may jump across its level, so that a period would end
 * in the midst of an event. */
static void list_stores(const Oscillation *self) {
    const Mna *mna = self->stepping->mna;
    g_autofree bool *stores = g_new0(bool, (size_t)mna->network.size);
    for (int nth = 0; nth < mna->equations.c.count; nth++)
        stores[mna->equations.c.entries[nth].column] = true;
    for (int k = 0; k < mna->flows.count; k++)
        if (mna->flows.charge[k] != 0)
            stores[mna->flows.flow[k].rows.plus] = stores[mna->flows.flow[k].rows.minus] = true;
    g_array_set_size(self->stores, 0);
    for (gyr_unknown k = 1; k < mna->network.size; k++)
        if (stores[k])
            g_array_append_val(self->stores, k);
}

static void search(Oscillation *self, double step) {
    const Mna *mna = self->stepping->mna;
    const int64_t window = self->steps / self->window;
    if (self->steps == 0)
        list_stores(self);
    for (guint nth = 0; nth < self->stores->len && window <= OF_CROSSINGS; nth++) {
        const gyr_unknown k = *ITEM(self->stores, gyr_unknown, nth);
        Candidate *candidate = &self->candidates[k];
        if (self->steps == 0)
            *candidate = (Candidate){mna->x[k], mna->x[k], INFINITY, -INFINITY};
        if (window == OF_CROSSINGS) {
            note_crossing(candidate, mna->x[k], mna->state->time, step);
        } else {
            candidate->low = smaller(candidate->low, mna->x[k]);
            candidate->high = larger(candidate->high, mna->x[k]);
        }
    }
    if (++self->steps == (OF_CROSSINGS + 1) * self->window)
        self->found = choose(self);
    if (self->steps == WINDOWS * self->window) {
        self->steps = 0;
        self->window *= self->found.unknown ? 1 : 2;
    }
}

bool oscillation_follow(Oscillation *self, double step) {
    const Section *ending = &self->ending;
    if (!ending->unknown) {
        if (self->window && !self->is_proven)
            search(self, step);
        return false;
    }
    const double value = self->stepping->mna->x[ending->unknown],
                 rounding = 1e-9 * (ending->level - ending->trough);
    const bool has_come = *self->is_armed && value >= ending->level - rounding;
    *self->is_armed = (*self->is_armed || value < ending->trough) && !has_come;
    return has_come;
}
