/* A resistance that may be tiny, as that of an ideal switch. */
#ifndef GYRATOR_RESISTOR_H
#define GYRATOR_RESISTOR_H

#include <gyrator/plugin.h>

/* A smaller resistance has its current as an unknown. Its conductance would round away the others on its
 * nodes: 1 µΩ loses a tenth of 1 GΩ. */
#define GYR_BRANCH_OHMS 1e-5

typedef struct gyr_resistor {
    gyr_unknown a, b;
    gyr_unknown branch; /* ground if it is stamped as a conductance */
} gyr_resistor;

/* In setup. `least_ohms` is the least that it will have in any mode. */
static inline gyr_resistor gyr_add_resistor(gyr_part *part, gyr_unknown a, gyr_unknown b, double least_ohms) {
    const gyr_resistor resistor = {
        a, b, fabs(least_ohms) < GYR_BRANCH_OHMS ? gyr_add_branch(part, a, b) : GYR_GROUND};
    return resistor;
}

/* In stamp_initial, once in each mode:  v(a) − v(b) = ohms·i + volts. */
static inline void gyr_stamp_resistor(gyr_part *part, gyr_resistor resistor, double ohms, double volts) {
    if (resistor.branch)
        gyr_stamp_resistance(part, resistor.branch, ohms);
    else
        gyr_stamp_conductance(part, resistor.a, resistor.b, 1 / ohms);
    if (volts != 0 && resistor.branch)
        gyr_stamp_constant(part, resistor.branch, GYR_GROUND, volts);
    else if (volts != 0)
        gyr_stamp_constant(part, resistor.a, resistor.b, -volts / ohms);
}

#endif
