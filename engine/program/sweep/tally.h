/* What the rows of a sweep come to. They are read a few times and only a bounded sample is held, so memory
 * does not grow with their number. */
#pragma once

#include "program/sweep/levels.h"
#include "program/sweep/sample.h"

#include <glib.h>
#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

enum { BINS = 30, WORST = 5, CAUSES = 3, MOST_WORST_VALUES = 12 };

/* One measurement. */
typedef struct {
    const char *name;
    Moments moments;
    double least, most;
    uint64_t least_in, most_in;
    double low, high;      /* its limits; infinite where it has none */
    double bins[2][BINS];  /* of the runs that passed, and of the others */
    Effect causes[CAUSES]; /* the strongest first */
    int cause_count;
    int family; /* a second cause with a few levels, which each make a curve; or −1 */
    /* By run: the first cause, the measurement or null, whether it passed, and the family's level. */
    json_t *points;
} Spread;

typedef struct {
    uint64_t run;
    double margin;
    char reason[240];
    double values[MOST_WORST_VALUES]; /* the first of the varied */
    /* The measurements that are outside their limits; in a run that passed, those that have limits. */
    struct {
        size_t nth;
        double value;
    } judged[MOST_WORST_VALUES];
    int judged_count;
} Worst;

typedef struct {
    const json_t *plan;
    size_t varied, measured;
    bool is_random;   /* some value is drawn, so the runs are only a sample */
    bool is_judged;   /* the netlist has an .expect line */
    bool limits_move; /* from run to run, so that the plan's are not those of all */
    uint64_t runs, passed, failed;
    Levels *levels; /* by varied value */
    Spread *spreads;
    Sample sample;
    Worst worst[WORST];
    int worst_count;
} Tally;

/* `results` is results.csv. The plan must outlive the tally. */
Tally tally_read(FILE *results, const json_t *plan);
void tally_clear(Tally *tally);

const char *tally_varied_name(const Tally *tally, size_t index);
/* Empty if it has none, or if that is not known. */
const char *tally_varied_unit(const Tally *tally, size_t index);
const char *tally_measured_unit(const Tally *tally, size_t index);
/* "r1.r = 1020 ohm, vin = 9 V" */
char *tally_values_of(const Tally *tally, const Worst *worst);
/* The command that makes that run again, with a report. */
char *tally_command_for(const Tally *tally, const Worst *worst);
