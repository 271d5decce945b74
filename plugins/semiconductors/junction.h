/* What every pn junction shares: its current, its breakdown, its depletion charge, and the limiting of
 * Newton's steps across it. The constructors do all the work that does not depend on the voltage. */
#pragma once

#include "temperature.h"

/* A quantity and its slope against a voltage. */
typedef struct {
    double value, slope;
} Sloped;

static inline Sloped sloped_sum(Sloped a, Sloped b) {
    return (Sloped){a.value + b.value, a.slope + b.slope};
}

/* ---- Current ---- */

typedef struct {
    double saturation; /* A; zero for a junction that is not there */
    double
        shift; /* V; a saturation current that is too small for a double is a larger one, this much later */
    double vt, per_vt; /* n·k·T/q and its inverse */
    double critical;   /* V; where the exponential bends most, and above which steps are held back */
    double highest;    /* V; above it the current goes on as a straight line, so that it stays finite */
    bool is_overgrown; /* heat has raised its saturation current so far that it blocks nothing */
} Junction;

/* Its saturation current is `nominal` times e to the power `log_growth`. */
Junction junction_grown(double nominal, double log_growth, double vt);

static inline Junction junction_new(double saturation, double vt) {
    return junction_grown(saturation, 0, vt);
}

/* Is·(exp(v/vt) − 1), and below −3·vt SPICE's cheaper  −Is·(1 + (3·vt/(e·v))³). */
static inline Sloped junction_current(const Junction *junction, double v) {
    if (junction->saturation == 0)
        return (Sloped){0, 0};
    if (v - junction->shift < -3 * junction->vt) {
        double per_v = 1 / (v - junction->shift), root = (3 / M_E) * junction->vt * per_v,
               tail = junction->saturation * root * root * root;
        return (Sloped){-junction->saturation - tail, 3 * tail * per_v};
    }
    double curved = v < junction->highest ? v : junction->highest,
           grown = junction->saturation * exp((curved - junction->shift) * junction->per_vt),
           slope = grown * junction->per_vt;
    return (Sloped){grown - junction->saturation + slope * (v - curved), slope};
}

/* As in SPICE, it starts out conducting. */
static inline double junction_first_guess(const Junction *junction) {
    return junction->saturation > 0 ? junction->critical : 0;
}

double junction_hold_back(const Junction *junction, double wanted, double previous);

double junction_let_down(const Junction *junction, double wanted, double previous);

/* Nagel's limiting: a large step up the exponential is taken in current and not in voltage. So is a step down
 * of about vt, since Newton's method comes down from far too high a current by only that much a pass. */
static inline double junction_limit(const Junction *junction, double wanted, double previous) {
    const double change = (wanted - previous) * junction->per_vt;
    if (wanted > junction->critical && (change > 2 || wanted > junction->highest))
        return junction_hold_back(junction, wanted, previous);
    return change < -0.5 && change > -1.2 ? junction_let_down(junction, wanted, previous) : wanted;
}

/* ---- Breakdown: a second junction, which faces the other way and starts at −onset ---- */

typedef struct {
    Junction junction;
    double onset; /* V; infinite for none */
} Breakdown;

/* The junction passes `amps` at −volts. `vt` is k·T/q, without the emission coefficient `n`. */
Breakdown breakdown_new(double saturation, double vt, double n, double volts, double amps);

static inline Sloped breakdown_current(const Breakdown *breakdown, double v) {
    if (v >= -breakdown->onset)
        return (Sloped){0, 0};
    Sloped mirrored = junction_current(&breakdown->junction, -v - breakdown->onset);
    return (Sloped){-mirrored.value, mirrored.slope};
}

static inline double breakdown_limit(const Breakdown *breakdown, double wanted, double previous) {
    if (wanted >= -breakdown->onset)
        return wanted;
    double depth = -wanted - breakdown->onset,
           allowed = junction_limit(&breakdown->junction, depth, -previous - breakdown->onset);
    return allowed == depth ? wanted : -allowed - breakdown->onset;
}

/* ---- Depletion charge ---- */

/* C = zero_bias/(1 − v/potential)^grading, which goes on as a straight line above knee·potential. */
typedef struct {
    double zero_bias, potential, grading, knee;
} DepletionLaw;

/* From the temperature of the model to that of the device. */
DepletionLaw depletion_law_at(DepletionLaw law, const Temperature *t);

/* The same by the straight lines that tlevc=1 selects; `per_kelvin` is relative, `volts_per_kelvin` a fall.
 */
DepletionLaw depletion_law_shifted(DepletionLaw law, double rise, double per_kelvin, double volts_per_kelvin);

typedef struct {
    double zero_bias, grading, per_potential;
    double span;    /* V; potential/(1 − grading) */
    double knee;    /* V */
    Sloped at_knee; /* C, F */
    double rise;    /* F/V beyond the knee */
} Depletion;

Depletion depletion_new(DepletionLaw law);

static inline Sloped depletion_charge(const Depletion *depletion, double v) {
    if (v > depletion->knee) {
        double beyond = v - depletion->knee, gained = depletion->rise * beyond;
        return (Sloped){depletion->at_knee.value + beyond * (depletion->at_knee.slope + gained / 2),
                        depletion->at_knee.slope + gained};
    }
    if (depletion->zero_bias == 0)
        return (Sloped){0, 0};
    double rest = 1 - v * depletion->per_potential;
    double capacitance = depletion->grading == 0.5
                             ? depletion->zero_bias / sqrt(rest)
                             : depletion->zero_bias * exp(-depletion->grading * log(rest));
    return (Sloped){depletion->span * (depletion->zero_bias - capacitance * rest), capacitance};
}

/* Recombination in the depletion layer, which widens with reverse bias:
 * the junction's current times ((1 − v/potential)² + 0.005)^(grading/2). */
Sloped recombination_current(const Junction *junction, const Depletion *layer, double v);
