/* Seeded random numbers with no memory. A draw depends on its seed and its number alone, so undoing a step or
 * loading a snapshot cannot change it. Stored results rely on these values, so the formulas never change. */
#ifndef GYRATOR_NOISE_H
#define GYRATOR_NOISE_H

#include <gyrator/tables.h>

#include <string.h>

/* SplitMix64 as a hash. */
static inline uint64_t gyr_scrambled(uint64_t bits) {
    bits += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* Scrambled bits as a number between 0 and 1, which is never either. */
static inline double gyr_uniform_of(uint64_t bits) {
    return ldexp((double)(bits >> 12) + 0.5, -52);
}

/* Scrambled bits as a standard normal number, by Box and Muller's method. */
static inline double gyr_normal_of(uint64_t bits) {
    return sqrt(-2 * log(gyr_uniform_of(bits))) * cos(2 * GYR_PI * gyr_uniform_of(gyr_scrambled(bits)));
}

/* The seed that a parameter stands for. It need not be a whole number. */
static inline uint64_t gyr_seed_of(double value) {
    uint64_t bits = 0;
    if (value != 0)
        memcpy(&bits, &value, sizeof bits);
    return gyr_scrambled(bits);
}

/* A seed that differs from part to part. */
static inline uint64_t gyr_seed_of_name(const char *name) {
    uint64_t seed = 0;
    for (; *name; name++)
        seed = gyr_scrambled(seed ^ (unsigned char)*name);
    return seed;
}

/* The nth of a seed's sequence of independent scrambled bits. */
static inline uint64_t gyr_random_bits(uint64_t seed, uint64_t nth) {
    return gyr_scrambled(seed ^ gyr_scrambled(nth));
}

/* The nth of a seed's sequence of independent standard normal numbers. */
static inline double gyr_normal(uint64_t seed, uint64_t nth) {
    return gyr_normal_of(gyr_random_bits(seed, nth));
}

#endif
