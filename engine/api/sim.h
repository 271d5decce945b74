/* A simulation of the embedding API: one netlist, and the results of running it. */
#pragma once

#include "analysis/run.h"

struct gyr_sim {
    Sources *sources; /* their arena holds this struct too */
    Arena *arena;     /* of one expansion of them */
    Simulation core;
    gyr_expectation *expectations;
    gyr_verification *verifications; /* by measurement; null until gyr_sim_verify() has made them */
    bool has_run;
    Run *by_hand;                        /* the transient that the embedding program drives, or null */
    uint64_t generation;                 /* a random number that tells this transient from any other */
    const struct Digest *netlist_digest; /* of the transient, once a snapshot needs it */
    GHashTable *targets;                 /* a name that gyr_sim_set() has been given, to its Action */
    GArray *params;                      /* these five are made when they are first asked for */
    gyr_instance *instances;
    gyr_node *nodes;
    gyr_analysis *analyses;
    GPtrArray *varied_units;
};

/* Marks every measurement as not yet taken. */
void sim_clear_results(gyr_sim *sim);

/* Each as often as its measurements need. */
void sim_run_analyses(gyr_sim *sim);

bool expect_is_met(const Expect *expect, double value);

/* Works out the `param` measurements and judges the .expect lines; or sends the error that ended the run. */
gyr_status sim_conclude(gyr_sim *sim);
