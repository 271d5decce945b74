#include "integrate/zeno.h"

#include "numeric/scalar.h"

/* An event comes at once if it does within this many dwells. A mode that drives the solution back a hundred
 * times more slowly than the other still counts. */
static const double AT_ONCE = 100;
/* The longest dwell, as a share of a step. The ripple that it makes is then still under the step's tolerance.
 */
static const double LONGEST_DWELL = 0.01;
/* A real cascade of events, as when a bridge commutates, is shorter than this. */
enum { EVENTS_BEFORE_DWELLING = 16 };
enum { LASTING = 2000, ENDLESS = 200000 };
/* Each stall doubles the step, from 2⁴ to 2³⁰ times the shortest. */
enum { FIRST_DOUBLINGS = 4, MOST_DOUBLINGS = 30, MOST_STALLS = 100 };

void zeno_note_step(Zeno *zeno, double kept, double dwell) {
    zeno->count = kept < AT_ONCE * dwell ? zeno->count + 1 : zeno->count / 2;
}

double zeno_dwell(const Zeno *zeno, double dwell) {
    return zeno_is_dwelling(zeno)
               ? larger(dwell, smaller(ldexp(dwell, zeno->count - EVENTS_BEFORE_DWELLING), LONGEST_DWELL))
               : dwell;
}

bool zeno_is_dwelling(const Zeno *zeno) {
    return zeno->count > EVENTS_BEFORE_DWELLING;
}

bool zeno_note_dwelling(Zeno *zeno) {
    return zeno_is_dwelling(zeno) && zeno->dwellings < LASTING && ++zeno->dwellings == LASTING;
}

bool zeno_is_endless(const Zeno *zeno) {
    return zeno->count > ENDLESS;
}

bool zeno_stalls_are_longest(const Zeno *zeno) {
    return FIRST_DOUBLINGS + zeno->stalls > MOST_DOUBLINGS;
}

double zeno_stall(Zeno *zeno, double shortest) {
    int doublings = FIRST_DOUBLINGS + zeno->stalls++;
    return zeno->stalls < MOST_STALLS
               ? ldexp(shortest, doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS)
               : 0;
}
