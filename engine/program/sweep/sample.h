/* The runs in which causes are sought: all of them, or as many as a fixed memory holds. */
#pragma once

#include "program/sweep/effect.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    size_t varied_count, measured_count;
    uint64_t runs, room;
    GArray *rows; /* of double: a run's varied values, and then its measurements */
} Sample;

/* Whether a run is among about `wanted` that are spread evenly over them all. */
bool run_is_among(uint64_t run, uint64_t runs, uint64_t wanted);

Sample sample_new(size_t varied_count, size_t measured_count, uint64_t runs);
void sample_clear(Sample *sample);
void sample_add(Sample *sample, uint64_t run, const double *varied, const double *measured);

/* As effects_find(), over the runs that have the nth measurement. `is_stepped` says that nothing is drawn. */
size_t sample_find_effects(const Sample *sample, size_t nth, bool is_stepped, Effect *effects);
