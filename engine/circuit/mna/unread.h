/* Currents that need no tolerance of their own. That of an ideal voltage source is whatever balances its
 * nodes: a Lagrange multiplier. An error in it matters only to whoever reads it. Where that is a linear term,
 * as in an F source, the error shows in the voltages that the term drives. */
#pragma once

#include "circuit/mna/network.h"

/* Such currents, by the most that is asked of them. */
typedef struct {
    GArray *unread;       /* of gyr_unknown: nothing */
    bool *is_written;     /* by unknown: rows of a waveform */
    GArray *summed;       /* of gyr_unknown: the mean or the integral */
    bool *is_of_a_source; /* by unknown, whoever reads it: the current of a branch without inductance */
} UnreadCurrents;

UnreadCurrents unread_currents_new(const Network *network, Arena *arena);

/* Finds them anew. Returns whether some source's current is used at every instant. */
bool unread_currents_find(const UnreadCurrents *self, const Network *network);
