/* Zeno protection. An ideal model can have endlessly many events in a finite time: a comparator that
 * regulates, or a ball that bounces ever lower (Johansson et al. 1999). So events that follow each other at
 * once are counted, and the higher the count, the longer the solution dwells in each mode. */
#pragma once

#include <stdbool.h>

typedef struct {
    int count;     /* of events that came at once; each step that gets somewhere halves it */
    int dwellings; /* how many re-initialisations have dwelt, up to the number that is worth a warning */
    int stalls;    /* how often the step has shrunk to nothing since it last grew well again; its owner clears
                      this */
} Zeno;

static inline void zeno_note_event(Zeno *zeno) {
    zeno->count++;
}

/* After an accepted step, of which an event left the share `kept`. `dwell` is the share of a step that a
 * re-initialisation usually takes. */
void zeno_note_step(Zeno *zeno, double kept, double dwell);

/* The share of a step that the next re-initialisation is to take, in place of `dwell`. */
double zeno_dwell(const Zeno *zeno, double dwell);

/* Whether that is more than `dwell`. */
bool zeno_is_dwelling(const Zeno *zeno);

/* Takes in a re-initialisation. Returns true for the one from which the user should hear of the events. They
 * need not come in one run, since a part may chatter in bursts. */
bool zeno_note_dwelling(Zeno *zeno);

/* Whether the events have gone on for so long that they will not end. */
bool zeno_is_endless(const Zeno *zeno);

/* The step has shrunk to `shortest` at a jump that no guard announces, which a re-initialisation is to cross.
 * Returns the step to go on with, or zero if that has failed too often. */
double zeno_stall(Zeno *zeno, double shortest);

/* Whether that step has ceased to grow. */
bool zeno_stalls_are_longest(const Zeno *zeno);
