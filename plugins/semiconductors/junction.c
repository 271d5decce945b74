#include "junction.h"

/* No real junction carries this many amperes. */
static const double LARGEST_CURRENT = 1e9;

/* A: less than this is carried as a shift, which leaves the exponential room up to any current. */
static const double LEAST_SATURATION = 1e-200;
/* Heat makes a junction no better a short than this many siemens, which would swamp the others on its nodes.
 * From this many amperes on it is overgrown. */
static const double MOST_SIEMENS = 1e6, OVERGROWN = 1;

Junction junction_grown(double nominal, double log_growth, double vt) {
    if (!(nominal > 0))
        return (Junction){0, 0, vt, 1 / vt, INFINITY, INFINITY};
    const double grown = nominal * exp(log_growth),
                 saturation = fmax(fmin(grown, fmax(nominal, MOST_SIEMENS * vt)), LEAST_SATURATION),
                 shift = grown < saturation ? vt * (log(saturation) - log(nominal) - log_growth) : 0,
                 critical = vt * fmax(log(vt / (M_SQRT2 * saturation)), 2);
    return (Junction){saturation,
                      shift,
                      vt,
                      1 / vt,
                      shift + critical,
                      shift + fmax(vt * log(LARGEST_CURRENT / saturation), critical + 10 * vt),
                      grown > OVERGROWN && nominal < OVERGROWN};
}

/* The voltage at which the junction passes the current that its tangent foresaw. */
double junction_hold_back(const Junction *junction, double wanted, double previous) {
    /* Near the straight line the tangent is good. The margin also covers a `previous` that rounding has
     * lowered. */
    if (previous >= junction->highest - junction->vt)
        return wanted;
    double from = fmax(previous, junction->shift),
           tangent = from + junction->vt * log1p((wanted - from) * junction->per_vt);
    /* From far below, that would take many passes, and nothing under the critical voltage does harm. */
    return fmin(fmax(tangent, junction->critical - 4 * junction->vt), junction->highest);
}

/* The same downwards. The tangent may foresee no current at all, so a pass leaves at least a fiftieth. Some
 * nanoamperes, 15·vt under the critical voltage, hold no pass up. */
double junction_let_down(const Junction *junction, double wanted, double previous) {
    if (previous < junction->critical - 15 * junction->vt || previous > junction->highest)
        return wanted;
    return previous + junction->vt * log(fmax(1 + (wanted - previous) * junction->per_vt, 0.02));
}

/* SPICE fits the onset x so that  amps = Is·(exp((volts − x)/(n·vt)) − 1 + x/vt),  if that can be met. */
Breakdown breakdown_new(double saturation, double vt, double n, double volts, double amps) {
    if (!isfinite(volts) || !(saturation > 0))
        return (Breakdown){.onset = INFINITY};
    double onset = volts;
    for (int pass = 0; pass < 8 && amps > saturation * volts / vt; pass++)
        onset = volts - n * vt * log(amps / saturation + 1 - onset / vt);
    /* A soft knee at a low voltage would start in forward bias. The same curve, started at zero, does not. */
    return (Breakdown){junction_new(saturation * exp(-fmin(onset, 0) / (n * vt)), n * vt), fmax(onset, 0)};
}

/* C(T) ∝ 1 + m·(4e-4·(T − T₀) − φ(T)/φ(T₀) + 1),  with T₀ at 27 °C. */
DepletionLaw depletion_law_at(DepletionLaw law, const Temperature *t) {
    double reference = potential_at(law.potential, t->nominal, REFERENCE_KELVIN),
           potential = potential_at(law.potential, t->nominal, t->kelvin);
    double measured =
               1 + law.grading * (4e-4 * (t->nominal - REFERENCE_KELVIN) - law.potential / reference + 1),
           now = 1 + law.grading * (4e-4 * (t->kelvin - REFERENCE_KELVIN) - potential / reference + 1);
    return (DepletionLaw){measured > 0 ? law.zero_bias * fmax(now, 0) / measured : law.zero_bias, potential,
                          law.grading, law.knee};
}

DepletionLaw depletion_law_shifted(DepletionLaw law, double rise, double per_kelvin,
                                   double volts_per_kelvin) {
    return (DepletionLaw){law.zero_bias * fmax(1 + per_kelvin * rise, 0),
                          fmax(law.potential - volts_per_kelvin * rise, fmin(law.potential, 0.02)),
                          law.grading, law.knee};
}

Depletion depletion_new(DepletionLaw law) {
    /* At a grading of 1 the charge is a logarithm, which the power law approaches. */
    double grading = fabs(law.grading - 1) < 1e-5 ? 1 - 1e-5 : law.grading, knee = fmin(law.knee, 0.9999);
    Depletion depletion = {.zero_bias = law.zero_bias,
                           .grading = grading,
                           .per_potential = 1 / law.potential,
                           .span = law.potential / (1 - grading),
                           .knee = knee * law.potential};
    depletion.at_knee = depletion_charge(&depletion, depletion.knee);
    depletion.rise = depletion.at_knee.slope * grading / (law.potential * (1 - knee));
    return depletion;
}

Sloped recombination_current(const Junction *junction, const Depletion *layer, double v) {
    double rest = 1 - v * layer->per_potential, square = rest * rest + 0.005,
           width = pow(square, layer->grading / 2),
           widening = -layer->grading * layer->per_potential * rest / square;
    Sloped ideal = junction_current(junction, v);
    return (Sloped){ideal.value * width, (ideal.slope + ideal.value * widening) * width};
}
