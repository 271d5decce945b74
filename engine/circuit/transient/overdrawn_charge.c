#include "circuit/transient/overdrawn_charge.h"

/* The charge with which a flow of one control would stand at the state's voltage again. Its curve may be an
 * exponential, which a little error in that voltage sends far off, so it moves no further than its tangent at
 * the end of the steps says. */
static double charge_for_the_state(const Mna *mna, int index, DampedSteps steps) {
    const Flow *flow = &mna->flows.flow[index];
    const JacobianEntry *entry = &mna->flows.entries[flow->first_entry];
    const Pair ends = mna->flows.ends[entry->control];
    const double by_tangent =
        flow->multiplier * *entry->capacitance * (across(mna->x, ends) - across(steps.end, ends));
    flows_evaluate_part_at(&mna->flows, flow->part, mna->x);
    const double by_curve = flow->multiplier * flow->values->charge - steps.end_charge[index];
    return steps.end_charge[index] + (fabs(by_curve) < fabs(by_tangent) ? by_curve : by_tangent);
}

bool mend_overdrawn_charges(const Tolerances *tolerances, DampedSteps steps, double least_leap) {
    const Mna *mna = tolerances->mna;
    const Flows *flows = &mna->flows;
    bool has_mended = false;
    for (int k = 0; k < flows->count; k++) {
        const Flow *flow = &flows->flow[k];
        if (flow->end_entry != flow->first_entry + 1 || !part_is_a_semiconductor(flow->part))
            continue;
        const JacobianEntry *entry = &flows->entries[flow->first_entry];
        const Pair ends = flows->ends[entry->control];
        const double leap = across(steps.first, ends) - across(mna->x, ends),
                     moved = (steps.end_charge[k] - flows->charge[k]) * copysign(1, *entry->capacitance),
                     size = larger(tolerances_magnitude(tolerances, ends.plus),
                                   tolerances_magnitude(tolerances, ends.minus));
        if (leap * moved < 0 && fabs(leap) > least_leap * size + mna->half->options->vntol) {
            flows->charge[k] = charge_for_the_state(mna, k, steps);
            has_mended = true;
        }
    }
    return has_mended;
}
