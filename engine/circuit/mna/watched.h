/* Unknowns whose small values may matter, however large they have been before: the voltages that a
 * measurement, a rule, a .print, a guard or an expression reads, and every current, since an inrush says
 * nothing of what follows. The other voltages act only through the circuit's equations, so an error in one
 * shows in the error estimates of what it drives. */
#pragma once

#include "circuit/mna/network.h"

/* Sets `is_watched`, which is by unknown. */
void watched_unknowns_find(const Network *network, const Setting *setting, bool *is_watched);
