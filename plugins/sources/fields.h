/* What the waveforms share: the fields of their lists, and pieces that repeat. */
#pragma once

#include <gyrator/plugin.h>

#define MOST_PERIODS 1e10

static inline double field(const gyr_argument *list, uint32_t index, double otherwise) {
    return index < list->count ? list->list[index] : otherwise;
}

static inline void straight(gyr_piece *piece, double time, double from_time, double from, double to_time,
                            double to) {
    piece->slope = from == to ? 0 : (to - from) / (to_time - from_time);
    piece->value = from + piece->slope * (time - from_time);
    piece->until = to_time;
}

/* Each period's start is a product, not a sum, so edges stay exact however long the run. */
static inline double cycle_at(double time, double origin, double period) {
    double cycles = (time - origin) / period, index = fabs(cycles) < 1e18 ? (double)(int64_t)cycles : cycles;
    return index + (time >= origin + (index + 1) * period) - (time < origin + index * period);
}
