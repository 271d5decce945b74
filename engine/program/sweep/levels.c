#include "program/sweep/levels.h"

#include <math.h>
#include <string.h>

int levels_find(const Levels *levels, double value) {
    int place = 0;
    while (place < levels->count && levels->values[place] < value)
        place++;
    return place;
}

void levels_add(Levels *levels, double value) {
    if (isnan(value) || levels->count > MOST_LEVELS)
        return;
    const int place = levels_find(levels, value);
    if ((place < levels->count && levels->values[place] == value) || ++levels->count > MOST_LEVELS)
        return;
    memmove(&levels->values[place + 1], &levels->values[place],
            sizeof value * (size_t)(levels->count - 1 - place));
    levels->values[place] = value;
}
