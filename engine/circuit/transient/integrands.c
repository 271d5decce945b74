#include "circuit/transient/integrands.h"

/* The means are over about this many steps, which cover a switching period. */
static const double REMEMBERED_STEPS = 100;

Integrands integrands_new(const Mna *mna) {
    const Setting *setting = mna->half->setting;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Integrand));
    EACH (const Signal, signal, mna->half->model->logged[CIRCUIT_TRACK]) {
        const Integrand own = {network_unknown_of(&mna->network, signal), signal->detail == DETAIL_MEAN,
                               smaller(setting->shortest_window / REMEMBERED_STEPS,
                                       signal->row_count ? setting->world.output_step : INFINITY)};
        if (own.unknown && signal->detail != DETAIL_NONE)
            g_array_append_val(items, own);
    }
    const Integrands self = {STATE_NEW(mna->half->state, Integrand, items->len), (int)items->len};
    for (int k = 0; k < self.count; k++)
        self.items[k] = *ITEM(items, Integrand, k);
    return self;
}

bool integrands_are_only_summed(const Integrands *self) {
    for (int k = 0; k < self->count; k++)
        if (!self->items[k].is_only_summed)
            return false;
    return true;
}

void integrands_note_step(const Integrands *self, const double *x, double step) {
    for (Integrand *own = self->items; own < self->items + self->count; own++) {
        own->usual_area += (step * fabs(x[own->unknown]) - own->usual_area) / REMEMBERED_STEPS;
        own->usual_step += (step - own->usual_step) / REMEMBERED_STEPS;
        own->spare = 0;
    }
}

/* The usual areas of all steps add up to the whole area, so these errors add up to the same share of it. But
 * the mean may remember a surge from before the window. So a short step is also allowed no more than a usual
 * one is, nor than its share of the window. */
void integrands_find_spare(const Integrands *self, gyr_unknown unknown, double share, double tolerance) {
    for (Integrand *own = self->items; own < self->items + self->count; own++)
        if (own->unknown == unknown)
            own->spare =
                smaller(share * own->usual_area, tolerance * smaller(own->usual_step, own->longest_span));
}
