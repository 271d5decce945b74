/* Currents on which nothing in the circuit depends. That of an ideal voltage source is whatever balances its
 * nodes: a Lagrange multiplier. An error in it matters only to whoever reads it. */
#pragma once

#include "circuit/mna/network.h"

/* Replaces the contents of two arrays of gyr_unknown: with the currents that nobody reads, and with those of
 * which only the mean or the integral is measured. Returns whether some source's current is in neither. */
bool unread_currents_list(const Network *network, GArray *unread, GArray *summed);
