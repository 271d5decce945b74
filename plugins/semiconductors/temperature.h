/* SPICE's temperature laws. */
#pragma once

#include <gyrator/plugin.h>

#define BOLTZMANN_VOLTS 8.617333262e-5 /* k/q, V/K */
#define REFERENCE_KELVIN 300.15

/* A device's temperature, beside the one at which its model was measured. */
typedef struct {
    double kelvin, nominal; /* K */
    double rise, ratio;     /* their difference and their quotient */
    double vt;              /* k·T/q */
} Temperature;

static inline Temperature temperature_from(double celsius, double nominal_celsius) {
    double kelvin = celsius + GYR_ZERO_CELSIUS, nominal = nominal_celsius + GYR_ZERO_CELSIUS;
    return (Temperature){kelvin, nominal, kelvin - nominal, kelvin / nominal, BOLTZMANN_VOLTS * kelvin};
}

/* 1 + c₁·ΔT + c₂·ΔT², from two neighbouring parameters. */
static inline double drift(const Temperature *t, const double coefficients[2]) {
    return 1 + t->rise * (coefficients[0] + t->rise * coefficients[1]);
}

/* The logarithm of  Is(T)/Is(Tnom) = (T/Tnom)^(xti/n)·exp((T/Tnom − 1)·eg/(n·Vt)).  With a small n the
 * quotient itself leaves the range of a double within a few kelvin. */
static inline double log_growth(const Temperature *t, double eg, double xti, double n) {
    return ((t->ratio - 1) * eg / t->vt + xti * log(t->ratio)) / n;
}

/* Of silicon, in volts. */
static inline double band_gap(double kelvin) {
    return 1.16 - 7.02e-4 * kelvin * kelvin / (kelvin + 1108);
}

/* A built-in potential at T, from its value at T₀:  φ·T/T₀ − 3·Vt·ln(T/T₀) + Eg(T) − Eg(T₀)·T/T₀.
 * The law takes a small potential through zero when hot, so it has a floor. */
static inline double potential_at(double potential, double from_kelvin, double kelvin) {
    double ratio = kelvin / from_kelvin;
    return fmax((potential - band_gap(from_kelvin)) * ratio + band_gap(kelvin) -
                    3 * BOLTZMANN_VOLTS * kelvin * log(ratio),
                fmin(potential, 0.02));
}
