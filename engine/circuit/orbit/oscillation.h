/* Finding the cycle of a circuit that has no clock, and a Poincaré section for it: a capacitor's voltage or
 * an inductor's current, as it rises through the middle of its swing.
 *
 * Over one window of steps the swing of each is found, and over the next its crossings. The windows double
 * until they hold a few cycles, and between them the search rests. */
#pragma once

#include "circuit/transient/step.h"

typedef struct {
    gyr_unknown unknown; /* ground if there is none */
    double level;
    double trough; /* that it must fall below before it counts again */
    double period;
} Section;

typedef struct Oscillation Oscillation;

Oscillation *oscillation_new(Stepping *stepping);

/* Starts the search, unless it is under way. Returns what it has last found. */
Section oscillation_seek(Oscillation *self);

/* Ends the search, and forgets what it has found. */
void oscillation_forget(Oscillation *self);

/* What it found has not served. That may have been a ringing within the cycle, so it searches longer windows.
 */
void oscillation_doubt(Oscillation *self);

/* Keeps to a section that has served. With null the search starts again, and the last one stands meanwhile.
 */
void oscillation_settle_on(Oscillation *self, const Section *section);

/* Has the circuit's steps end at a section from now on, or with null at none. */
void oscillation_stop_at(Oscillation *self, const Section *section);

/* Takes in a step. Returns whether it has ended at that section. */
bool oscillation_follow(Oscillation *self, double step);
