/* Which of the circuit's charges and fluxes outlive a period. Only those need a column in the Jacobian of the
 * period map; a gate's charge or a junction's simply follows them.
 *
 * Each is disturbed in the circuit as it is linearised at the present instant, and followed through a few
 * backward-Euler steps. */
#pragma once

#include "circuit/mna/mna.h"
#include "instance/inventory.h"

typedef struct Survival Survival;

Survival *survival_new(Mna *mna);

/* Marks the values that do not as fleeting. `own_step` is the length of the circuit's present steps. Returns
 * false if it cannot tell. */
bool survival_weigh(Survival *self, double period, double own_step, Weights *weights);
