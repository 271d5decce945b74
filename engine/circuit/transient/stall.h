/* Stalls: where a shorter step is of no use, since the solution jumps, drowns in rounding or creeps along a
 * fold. Damping steps then cross the place. */
#pragma once

#include "circuit/transient/step.h"

/* Rounding swamps a shorter step, or a shorter damping step. */
double stall_least_step(const Stepping *stepping);

/* Whether the error of an attempt was left by the damping steps before it. */
bool stall_explains_error(const Stepping *stepping, const Trial *trial);

/* Takes in an attempt that is being committed. */
void stall_note_step(Stepping *stepping, const Attempt *attempt);

/* Takes in a rejected one, once the step has been cut. Returns whether that is a stall, which is then
 * announced as a discontinuity or, after too many, reported as an error. */
bool stall_is_met(Stepping *stepping, const Trial *trial);
