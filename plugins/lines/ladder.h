/* A line along which nothing travels as a wave, such as an RC one, as a ladder of lumped sections. */
#pragma once

#include "constants.h"

#include <gyrator/plugin.h>

/* With this many, the slowest time constant of an RC line is right to 0.05 %. */
enum { SECTIONS = 64 };

typedef struct {
    gyr_unknown node[SECTIONS + 1], current[SECTIONS];
    gyr_unknown port[2]; /* the branch into each end */
} Ladder;

void ladder_set_up(gyr_part *part, Ladder *ladder);

void ladder_stamp(gyr_part *part, const Ladder *ladder, Constants line);
