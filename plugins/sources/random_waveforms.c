#include "random_waveforms.h"

#include "fields.h"

#include <gyrator/noise.h>

enum { KIND, INTERVAL, DELAY, SIZE, OFFSET, RANDOM_FIELDS };
enum {
    RMS,
    FLICKER_EXPONENT = INTERVAL + 1,
    FLICKER_SIZE,
    TELEGRAPH_SIZE,
    NOISE_FIELDS = TELEGRAPH_SIZE + 3
};
enum { UNIFORM = 1, NORMAL, EXPONENTIAL, POISSON };

/* Above this mean, exp(−mean) is too small for a double. */
static const double LARGEST_POISSON_MEAN = 700;

static const char *interval_problem(const gyr_part *part, const gyr_argument *list) {
    return part->world->stop_time > MOST_PERIODS * list->list[INTERVAL]
               ? "it would pass the limit of 1e10 samples; lengthen its interval"
               : NULL;
}

const char *random_problem(const gyr_part *part, const gyr_argument *list) {
    const double kind = field(list, KIND, 0), size = field(list, SIZE, 1);
    if (list->count > RANDOM_FIELDS || kind < UNIFORM || kind > POISSON || kind != floor(kind) ||
        field(list, INTERVAL, 0) <= 0)
        return "write TRRANDOM(kind interval [delay size offset]), with a kind from 1 to 4";
    if (kind == POISSON && (size < 0 || size > LARGEST_POISSON_MEAN))
        return "the mean of a Poisson TRRANDOM must be from 0 to 700";
    return interval_problem(part, list);
}

const char *noise_problem(const gyr_part *part, const gyr_argument *list) {
    if (field(list, FLICKER_EXPONENT, 0) * field(list, FLICKER_SIZE, 0) != 0 ||
        field(list, TELEGRAPH_SIZE, 0) != 0)
        return "TRNOISE's 1/f and telegraph noise are not supported; write TRNOISE(rms interval)";
    if (list->count > NOISE_FIELDS || (field(list, RMS, 1) != 0 && field(list, INTERVAL, 0) <= 0))
        return "write TRNOISE(rms interval)";
    return list->list[RMS] != 0 ? interval_problem(part, list) : NULL;
}

/* The count at which the cumulative distribution passes `share`. */
static double poisson(double mean, double share) {
    int count = 0;
    for (double chance = exp(-mean); share > chance && chance > 0; chance *= mean / ++count)
        share -= chance;
    return count;
}

static double draw(int kind, double size, uint64_t bits) {
    switch (kind) {
    case UNIFORM: return size * (2 * gyr_uniform_of(bits) - 1);
    case NORMAL: return size * gyr_normal_of(bits);
    case EXPONENTIAL: return -size * log(gyr_uniform_of(bits));
    default: return poisson(size, gyr_uniform_of(bits));
    }
}

/* Each draw is held for an interval. The first comes after the operating point. */
void random_piece(const gyr_part *part, const gyr_argument *list, double time, gyr_piece *piece) {
    const double delay = fmax(field(list, DELAY, 0), 0), interval = list->list[INTERVAL];
    piece->value += field(list, OFFSET, 0);
    if (time < delay || time == 0) {
        piece->until = delay;
        return;
    }
    const double index = cycle_at(time, delay, interval);
    piece->value += draw((int)list->list[KIND], field(list, SIZE, 1),
                         gyr_random_bits(gyr_seed_of_name(part->name), (uint64_t)index));
    piece->until = delay + (index + 1) * interval;
}

/* Straight lines join normal samples, of which the first is 0. */
void noise_piece(const gyr_part *part, const gyr_argument *list, double time, gyr_piece *piece) {
    const double rms = list->list[RMS];
    if (rms == 0)
        return;
    const uint64_t seed = gyr_seed_of_name(part->name);
    const double interval = list->list[INTERVAL], index = cycle_at(time, 0, interval), steady = piece->value;
    straight(piece, time, index * interval,
             steady + (index > 0 ? rms * gyr_normal(seed, (uint64_t)index) : 0), (index + 1) * interval,
             steady + rms * gyr_normal(seed, (uint64_t)index + 1));
}
