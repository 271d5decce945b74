/* The area that a step usually adds to the integral of each measured unknown. Where only the mean of a
 * source's current is used, an error in it counts times the step's length, so in a spike of nanoseconds the
 * usual tolerance is far too tight. */
#pragma once

#include "circuit/mna/mna.h"

typedef struct {
    gyr_unknown unknown;
    bool is_only_summed;           /* no measurement needs more than its mean */
    double longest_span;           /* s: a step that is no shorter gets the usual tolerance */
    double usual_area, usual_step; /* of one step, as fading means */
    double spare; /* the error that the next step may make in the integral, however short it is */
} Integrand;

typedef struct {
    Integrand *items; /* state: one for each unknown that is measured */
    int count;
} Integrands;

Integrands integrands_new(const Mna *mna);

bool integrands_are_only_summed(const Integrands *self);

/* Takes in an accepted step, by a point within it. */
void integrands_note_step(const Integrands *self, const double *x, double step);

/* For one of which nothing but the integral is used. `share` and `tolerance` are those of the usual rule. */
void integrands_find_spare(const Integrands *self, gyr_unknown unknown, double share, double tolerance);

/* Raises the tolerances to what the spare error allows in a step of this length. */
static inline void integrands_loosen(const Integrands *self, double step, double *tolerance) {
    for (const Integrand *own = self->items; own < self->items + self->count; own++)
        if (own->spare > step * tolerance[own->unknown])
            tolerance[own->unknown] = own->spare / step;
}
