/* The distinct values that something took over all the runs, if they are few. */
#pragma once

enum { MOST_LEVELS = 8 };

typedef struct {
    double values[MOST_LEVELS]; /* rising */
    int count;                  /* past MOST_LEVELS once there are more */
} Levels;

void levels_add(Levels *levels, double value);
/* The index of a value's level. There must be no more than MOST_LEVELS. */
int levels_find(const Levels *levels, double value);
