/* The sections of PSpice's behavioural primitives, LOGICEXP and PINDLY. Each output becomes a logic_program.
 */
#pragma once

#include "netlist/scope.h"

typedef struct {
    Scope *scope;
    Scanner body;                 /* from the first section's name on */
    const char *const *nodes;     /* as written; the nth is the port p_n of the recipe */
    int node_count, output_count; /* the outputs come last */
    int corner;                   /* 0, 1 and 2 for the least, the typical and the longest delays */
    const char *delays;           /* settings for each part */
    GString *parts;               /* to which it appends its lines */
} Behaviour;

/* LOGIC: */
bool u_behaviour_write_logic(const Behaviour *behaviour);

/* BOOLEAN:, PINDLY: and TRISTATE:. The nth output follows the nth node. */
bool u_behaviour_write_paths(const Behaviour *behaviour);

/* One of a least, a typical and a longest delay, of which those that are negative are not given. */
double u_behaviour_delay(const double given[3], int corner);
