/* The small-signal gain of the loop that the rest of the circuit closes around a part's waves. */
#pragma once

#include "transport.h"

/* In calculate_current, for a part that has the nodes m and b. It costs two factorizations. */
bool loop_gain_passes_one(gyr_part *part, const Transport *transports, int count);
