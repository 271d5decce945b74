/* Finding the instant of a Trigger. Reaching the level counts as a crossing, and leaving it again to the same
 * side does not count twice. */
#pragma once

#include "analysis/measure/levels.h"

typedef struct {
    const Trigger *trigger;
    Reading *difference;
    const Level *level;
    double from, to;
    /* State, from here on. */
    int side, count; /* the side of the level that the signal was last on */
    double time;     /* NaN until found */
    bool is_new;     /* `time` lies in the present step */
} Seeker;

/* Whether going between these sides of a level, each 1, −1 or 0, is a crossing in `direction`: 1 rising, −1
 * falling, 0 either. */
static inline bool crossing_counts(int direction, int from, int to) {
    return from != 0 && to != from && from != direction;
}

/* The crossings of one level in one step, for all that count them. */
typedef struct {
    const Level *level; /* null if it is out of date */
    int first_side, last_side, rises, falls;
} Tally;

static inline bool seeker_has_found(const Seeker *seeker) {
    return !isnan(seeker->time) && seeker->trigger->nth != 0;
}

/* The seeker's families must have been turned to the step, and the tally cleared. */
void seeker_take(Seeker *seeker, const Covered *step, Tally *tally);
