/* Stalls: where a shorter step is of no use, since the solution jumps, drowns in rounding or creeps along a
 * fold. Damping steps then cross the place. */
#pragma once

#include "circuit/transient/step.h"

/* Rounding swamps a shorter step. */
double stall_least_step(const Stepping *stepping);

/* The same for the damping steps, which must also be long enough to cross a stall. A source's current moves
 * nothing else, so a stall in one leaves them nothing to cross. */
double stall_least_damping_step(const Stepping *stepping);

/* Takes from a weighed attempt the part of its `error` that the damping steps before it left. */
void stall_excuse_error(const Stepping *stepping, Trial *trial, const double *error);

/* Takes in an attempt that is being committed. */
void stall_note_step(Stepping *stepping, const Attempt *attempt);

/* Takes in a rejected one, once the step has been cut. Returns whether that is a stall, which is then
 * announced as a discontinuity or, after too many, reported as an error. */
bool stall_is_met(Stepping *stepping, const Trial *trial);
