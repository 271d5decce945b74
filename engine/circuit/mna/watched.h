/* How closely each unknown is watched, which decides how long its tolerance may rest on a swing that is over.
 */
#pragma once

#include "circuit/mna/network.h"

typedef enum {
    /* The next, and a node that stores nothing, so that an error in it is gone with the step. */
    UNWATCHED_WITHOUT_MEMORY,
    /* It acts only through the circuit's equations, so an error in it shows in the error estimates of what it
       drives. */
    UNWATCHED,
    WATCHED,
    WATCHED_ON_AVERAGE,
    WATCHED_AT_INSTANTS /* by a measurement, or by a guard whose threshold may lie far under an old swing */
} Watch;

/* Sets `watch`, which is a Watch for each unknown. */
void watches_find(const Network *network, const Setting *setting, uint8_t *watch);
