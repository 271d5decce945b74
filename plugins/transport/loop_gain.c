#include "loop_gain.h"

#include <gyrator/response.h>

/* The gain from the waves that arrive to those that leave, at s = rate/τ. Currents into the rows of b give
 * the matrices B and W, and the gain is the largest λ for which W − λ·B is singular. */
static double loop_gain(gyr_part *part, const Transport *transports, int count, double rate) {
    gyr_unknown nodes[2 * MOST_WAVES];
    double ohms[4 * MOST_WAVES * MOST_WAVES], b[2][2] = {{1, 0}, {0, 1}}, w[2][2] = {{0}};
    for (int k = 0; k < count; k++) {
        nodes[k] = transports[k].arriving;
        nodes[count + k] = transports[k].leading;
    }
    if (!gyr_impedances(part, rate / transports->delay, nodes, 2 * count, ohms))
        return INFINITY;
    for (int to = 0; to < count; to++) {
        for (int from = 0; from < count; from++) {
            const double m = ohms[(count + to) * 2 * count + from];
            b[to][from] = ohms[to * 2 * count + from];
            w[to][from] = part->mode == APPROXIMATED ? (m + rate * m + b[to][from]) / 2 : m;
        }
    }
    const double of_b = b[0][0] * b[1][1] - b[0][1] * b[1][0],
                 product = (w[0][0] * w[1][1] - w[0][1] * w[1][0]) / of_b,
                 mean = (w[0][0] * b[1][1] + w[1][1] * b[0][0] - w[0][1] * b[1][0] - w[1][0] * b[0][1]) /
                        (2 * of_b);
    return mean * mean < product ? sqrt(product) : fabs(mean) + sqrt(mean * mean - product);
}

/* A passive circuit has none above 1, but for rounding. The first rate finds a loop whose crossover is fast
 * enough for the delay to matter, and the second one that passes only high frequencies. */
bool loop_gain_passes_one(gyr_part *part, const Transport *transports, int count) {
    static const double MOST = 1 + 1e-6, SLOW = 0.1, FAST = 3;
    return !(loop_gain(part, transports, count, SLOW) <= MOST &&
             loop_gain(part, transports, count, FAST) <= MOST);
}
