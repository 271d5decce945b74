#include "circuit/transient/peaks.h"

/* A peak counts if the current there exceeds that at the nearest point by this share. */
static const double HIDDEN_SHARE = 0.2;
/* In units of vntol: a smaller overshoot moves no junction's current by that much. */
static const double LEAST_OVERSHOOT = 3000;

static gyr_trace control_trace(const Points *x, Pair ends) {
    return gyr_trace_through(across(x->start, ends), across(x->middle, ends), across(x->end, ends));
}

/* The largest of its currents. */
static double evaluate_at(const Flows *flows, Part *part, const Points *x, double at) {
    for (int k = part->first_control; k < part->first_control + part->control_count; k++)
        flows->control[k] = flows->previous[k] = gyr_trace_at(control_trace(x, flows->ends[k]), at);
    part_evaluate_flows(part);
    double largest = 0;
    for (int k = 0; k < part->flow_count; k++)
        largest = larger(largest, fabs(part->api.flow[k].current));
    return largest * part->multiplier;
}

static double hidden_peak_of(const Tolerances *tolerances, Part *part, const Points *x) {
    const Mna *mna = tolerances->mna;
    const Flows *flows = &mna->flows;
    /* Any other part may switch on or off within microvolts. */
    const bool is_semiconductor = part_is_a_semiconductor(part);
    for (int k = part->first_control; k < part->first_control + part->control_count; k++) {
        gyr_trace trace = control_trace(x, flows->ends[k]);
        if (!(trace.slope * (trace.slope + 2 * trace.curve) < 0))
            continue;
        double turn = gyr_trace_turn(trace), nearest = turn < GYR_MIDDLE / 2         ? 0
                                                       : turn < (1 + GYR_MIDDLE) / 2 ? GYR_MIDDLE
                                                                                     : 1;
        if (fabs(trace.curve) * (turn - nearest) * (turn - nearest) <
            (is_semiconductor ? LEAST_OVERSHOOT : 1) * mna->half->options->vntol)
            continue;
        double at_turn = evaluate_at(flows, part, x, turn), at_nearest = evaluate_at(flows, part, x, nearest);
        if (nearest != 1)
            evaluate_at(flows, part, x, 1);
        const double more = is_semiconductor ? at_turn : larger(at_turn, at_nearest),
                     less = is_semiconductor ? at_nearest : smaller(at_turn, at_nearest);
        if (more > (1 + HIDDEN_SHARE) * less +
                       tolerances_current_floor(tolerances, MAX(flows->ends[k].plus, flows->ends[k].minus)))
            return turn;
    }
    return 1;
}

double peaks_find_hidden(const Tolerances *tolerances, const Points *x) {
    double first = 1;
    /* An expression is searched by its bounds. */
    EACH (Part, part, tolerances->mna->network.nonlinear)
        if (!part->formulation && !part->live)
            first = smaller(first, hidden_peak_of(tolerances, part, x));
    return first;
}
