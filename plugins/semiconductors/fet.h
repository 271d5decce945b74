/* Limiting for a field-effect channel. Its tangent says nothing of the far side of the threshold, or of zero
 * drain voltage, so a Newton step nears either by a bounded factor, and crosses it only from close by. */
#pragma once

#include <math.h>
#include <stdbool.h>

/* For the voltage from the gate to either end of the channel. */
static inline double gate_limit(double wanted, double previous, double threshold) {
    double overdrive = previous - threshold;
    if (wanted > previous) {
        double highest = threshold + (overdrive > 0 ? 3 * overdrive + 2 : 0.5);
        return wanted < highest ? wanted : highest;
    }
    /* Newton's method only halves the overdrive of a square law whose current must all but vanish. So where
     * the tangent leaves under this share of the current, the step is taken in current, down to the second
     * share. */
    static const double NEXT_TO_NONE = 0.04, LEAST_LEFT = 1e-3;
    const double left = 2 * (wanted - threshold) - overdrive;
    if (fabs(left) < NEXT_TO_NONE * overdrive)
        return threshold + sqrt(overdrive * fmax(left, LEAST_LEFT * overdrive));
    double lowest = threshold + overdrive / 5;
    return overdrive > 0.2 && wanted < lowest ? lowest : wanted;
}

/* For the voltage along the channel. */
static inline double drain_limit(double wanted, double previous) {
    double size = fabs(previous), onward = previous < 0 ? -wanted : wanted;
    double highest = 3 * size + 4, lowest = size > 0.3 ? size / 10 : -0.05;
    if (onward <= highest && onward >= lowest)
        return wanted;
    return (previous < 0 ? -1 : 1) * (onward > highest ? highest : lowest);
}

/* Limits the drain, and then the gate against whichever end is the source. Both voltages keep every bit if
 * neither is limited. */
static inline void channel_limit(double *vgs, double *vds, double previous_vgs, double previous_vds,
                                 double threshold) {
    double vgd = *vgs - *vds, previous_vgd = previous_vgs - previous_vds;
    if (*vgs < threshold && vgd < threshold && previous_vgs < threshold && previous_vgd < threshold)
        return;
    double drain = drain_limit(*vds, previous_vds);
    bool forward = drain >= 0;
    double wanted = forward ? *vgs : vgd,
           gate = gate_limit(wanted, forward ? previous_vgs : previous_vgd, threshold);
    if (gate == wanted && drain == *vds)
        return;
    *vds = drain;
    *vgs = forward ? gate : gate + drain;
}
