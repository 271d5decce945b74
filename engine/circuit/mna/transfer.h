/* How the circuit, linearised at its present solution, answers a current that grows at the rate α:
 *
 *     (G + α·C)·response = current */
#pragma once

#include "circuit/mna/mna.h"

typedef struct Transfer Transfer;

Transfer *transfer_new(Mna *mna);

/* Whether a flow is to conduct no more than gmin. */
typedef bool FlowIsOpen(const void *context, const Flow *flow);

/* `is_open` may be null. Returns false if the matrix is singular. */
bool transfer_factor(Transfer *self, double alpha, FlowIsOpen *is_open, const void *context);

/* To 1 A into `into.plus` and out of `into.minus`, by unknown. It lasts until the next call. */
const double *transfer_respond(Transfer *self, Pair into);
