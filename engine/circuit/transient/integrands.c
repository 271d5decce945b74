#include "circuit/transient/integrands.h"

/* An envelope is at most this many times the mean magnitude, so that a ripple leaves it alone. */
static const double MEANS = 4;
/* The usual area is a mean over about this many steps, which cover a switching period. */
static const double REMEMBERED_STEPS = 100;

Integrands integrands_new(const Mna *mna) {
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Integrand));
    EACH (const Signal, signal, mna->half->model->logged[CIRCUIT_TRACK]) {
        const Integrand own = {network_unknown_of(&mna->network, signal)};
        if (own.unknown && (signal->detail == DETAIL_MEAN || signal->detail == DETAIL_SQUARE))
            g_array_append_val(items, own);
    }
    const Integrands self = {STATE_NEW(mna->half->state, Integrand, items->len), (int)items->len,
                             mna->half->setting->shortest_window};
    for (int k = 0; k < self.count; k++)
        self.items[k].unknown = ITEM(items, Integrand, k)->unknown;
    return self;
}

void integrands_note_step(const Integrands *self, const double *x, double step) {
    for (Integrand *own = self->items; own < self->items + self->count; own++) {
        const double area = step * fabs(x[own->unknown]);
        own->area += area;
        own->time += step;
        own->usual_area += (area - own->usual_area) / REMEMBERED_STEPS;
        own->spare = 0;
    }
}

void integrands_clip(const Integrands *self, const double *x, double *high, double *low) {
    for (const Integrand *own = self->items; own < self->items + self->count && own->time > 0; own++) {
        const gyr_unknown k = own->unknown;
        const double most = MEANS * own->area / own->time;
        high[k] = smaller(high[k], larger(most, x[k]));
        low[k] = larger(low[k], smaller(-most, x[k]));
    }
}

/* The usual areas of all steps add up to the whole area, so these errors add up to the same share of it. But
 * the mean remembers steps from before a window. So those may add no more than the usual rule allows over the
 * window. */
void integrands_find_spare(const Integrands *self, gyr_unknown unknown, double share, double tolerance) {
    for (Integrand *own = self->items; own < self->items + self->count; own++)
        if (own->unknown == unknown)
            own->spare =
                smaller(share * own->usual_area, tolerance * self->shortest_window / REMEMBERED_STEPS);
}
