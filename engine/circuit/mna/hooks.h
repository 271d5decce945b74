/* Calling the hooks of all the parts that have them. */
#pragma once

#include "circuit/mna/mna.h"

typedef struct {
    Mna *mna;
    GPtrArray *pre_stepping, *committing, *guarded; /* the parts with each kind of hook */
    int guard_count;                                /* of all the guards hooks */
    double *guard_value;                            /* scratch */
    GPtrArray *rates;                               /* those of the Mna's that are in use */
    GPtrArray *hearing;                             /* the parts with GYR_HEARS_MODES */
} Hooks;

/* How instance/ calls a part's circuit half. */
extern const HalfHooks circuit_half_hooks;

/* Once every part has been set up. */
Hooks hooks_new(Mna *mna);

/* Before an attempt at a step. A retry first undoes what pre_step wrote for the last one. */
void hooks_pre_step(const Hooks *hooks, double step, bool is_retry);

/* After an accepted step, which mna->now describes. */
void hooks_commit(const Hooks *hooks);

/* Whether any part answers guards, be they its hook's or stamped ones. */
static inline bool hooks_have_guards(const Hooks *hooks) {
    return hooks->guarded->len || hooks->hearing->len;
}

/* Evaluates the guards hooks at the instant that is being looked at. */
void hooks_read_guards(const Hooks *hooks, double *value);
bool hooks_any_guard_is_broken(const Hooks *hooks);

/* Tells the parts of their new modes, and of their guards that are negative at a solution for the present
 * instant. Returns whether there was one. */
bool hooks_answer_guards_at(const Hooks *hooks, const double *x);

static inline bool hooks_answer_guards(const Hooks *hooks) {
    return hooks_answer_guards_at(hooks, hooks->mna->x);
}

/* Moves the latches of expressions to the instant that is being looked at. Returns whether any moved. At a
 * fold the modes have been going round, and some of them are unstable. */
bool hooks_relatch(const Hooks *hooks, bool only_first, bool is_at_a_fold);

/* Of all modes and latches. */
uint64_t hooks_hash_discrete(const Hooks *hooks);
