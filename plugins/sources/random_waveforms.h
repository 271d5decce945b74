/* ngspice's TRRANDOM and TRNOISE. Each adds to the steady value, and a source's name is its seed. */
#pragma once

#include <gyrator/plugin.h>

/* What is wrong with the list, or null. */
const char *random_problem(const gyr_part *part, const gyr_argument *list);
const char *noise_problem(const gyr_part *part, const gyr_argument *list);

void random_piece(const gyr_part *part, const gyr_argument *list, double time, gyr_piece *piece);
void noise_piece(const gyr_part *part, const gyr_argument *list, double time, gyr_piece *piece);
