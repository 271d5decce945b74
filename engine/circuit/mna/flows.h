/* The nonlinear currents and charges, and their Jacobian against the controls. */
#pragma once

#include "circuit/mna/network.h"

/* Of one flow against one control. They are listed flow by flow. */
typedef struct {
    int32_t flow, control;
    const double *conductance, *capacitance;
} JacobianEntry;

typedef struct {
    const Network *network;
    Flow *flow;
    const Pair *ends; /* by control */
    JacobianEntry *entries;
    int count, control_count, entry_count;
    double *control;  /* where the flows are evaluated; a part may limit it */
    double *previous; /* state: where they last were */
    double *charge;   /* state, by flow */
} Flows;

Flows flows_new(Arena *arena, State *state, const Network *network);

/* At `control`. */
static inline void part_evaluate_flows(Part *part) {
    if (!part->is_opened)
        part_call(part, part->core.device->step);
    if (part->evaluated_state)
        memcpy(part->evaluated_state, part->core.state.start, part->core.state.size);
}

/* Whether the state of a part that may be bypassed has changed since its flows were evaluated. */
static inline bool part_has_new_state(const Part *part) {
    return part->evaluated_state &&
           memcmp(part->evaluated_state, part->core.state.start, part->core.state.size) != 0;
}

/* At a solution, with no limiting. */
void flows_evaluate_part_at(const Flows *flows, Part *part, const double *x);

/* Evaluates them all at a solution, and takes `charge` from there. */
void flows_take_charges(const Flows *flows, const double *x);

/* Makes a solution the point from which the parts limit their controls. */
void flows_start_from(const Flows *flows, const double *x);

static inline void flows_copy_charges(const Flows *flows, double *to, const double *from) {
    for (int k = 0; k < flows->count; k++)
        to[k] = from[k];
}
