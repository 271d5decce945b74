/* A straight edge that a source puts on a transistor's pin has no curve to shorten the steps. One step could
 * then span a channel's turning off, and its three points would miss the charge that the channel leaves
 * behind. So such an edge takes several steps. */
#pragma once

#include "circuit/mna/mna.h"

/* Of gyr_input: the waveforms of the voltage sources whose every pin is on a transistor or on ground. */
GArray *gate_edges_find(const Mna *mna);

/* Infinite while none of them is on an edge. */
double gate_edges_longest_step(const Mna *mna, const GArray *inputs);
