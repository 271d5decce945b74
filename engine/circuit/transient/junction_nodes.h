/* The voltages whose errors count against at least kT/q, however near ground they lie, since only
 * semiconductors read them.
 *
 * Those are the nodes inside a semiconductor, and the unwatched ones that only semiconductors touch, as in a
 * logic gate. But a pass transistor may leave a small signal on such a node. So it counts for no more than
 * the smallest voltage that can be conducted to it from any other kind of node. */
#pragma once

#include "circuit/mna/network.h"

typedef struct {
    gyr_unknown node;
    int region; /* of the nodes that conduct to each other; zero for one inside a semiconductor */
} RegionNode;

typedef struct {
    GArray *nodes;   /* of RegionNode */
    GArray *borders; /* likewise: the other nodes that conduct to a region */
    double *size;    /* V, by region */
} JunctionNodes;

JunctionNodes junction_nodes_new(const Network *network, Arena *arena);

/* `watch` is by unknown; see watched.h. */
void junction_nodes_find(const JunctionNodes *self, const Network *network, const uint8_t *watch);

/* Sets the sizes from the unknowns' envelopes. A border within `vntol` of ground carries no signal. */
void junction_nodes_weigh(const JunctionNodes *self, const double *high, const double *low, double vntol);
