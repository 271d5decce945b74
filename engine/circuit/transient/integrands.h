/* The unknowns whose mean or integral is measured. Their error counts times the step's length, which the
 * usual tolerance does not see: it is too loose in a long step after a spike, and too tight in the spike. */
#pragma once

#include "circuit/mna/mna.h"

typedef struct {
    gyr_unknown unknown;
    double area, time; /* the integral of its magnitude over the steps so far, and their length */
    double usual_area; /* of one step, as a fading mean */
    double spare;      /* the error that the next step may make in the integral, however short it is */
} Integrand;

typedef struct {
    Integrand *items; /* state */
    int count;
    double shortest_window; /* s */
} Integrands;

Integrands integrands_new(const Mna *mna);

/* Takes in an accepted step, by a point within it. */
void integrands_note_step(const Integrands *self, const double *x, double step);

/* Keeps each one's envelope near its mean magnitude. */
void integrands_clip(const Integrands *self, const double *x, double *high, double *low);

/* For one of which nothing but the integral is used. `share` and `tolerance` are those of the usual rule. */
void integrands_find_spare(const Integrands *self, gyr_unknown unknown, double share, double tolerance);

/* Raises the tolerances to what the spare error allows in a step of this length. */
static inline void integrands_loosen(const Integrands *self, double step, double *tolerance) {
    for (const Integrand *own = self->items; own < self->items + self->count; own++)
        if (own->spare > step * tolerance[own->unknown])
            tolerance[own->unknown] = own->spare / step;
}
