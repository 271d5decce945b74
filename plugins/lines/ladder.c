#include "ladder.h"

/* The share of the length before a node. The sections are short near the ends, where fast changes die away.
 */
static double place_of(int node) {
    return node < 0 ? 0 : node > SECTIONS ? 1 : (1 - cos(GYR_PI * node / SECTIONS)) / 2;
}

void ladder_set_up(gyr_part *part, Ladder *ladder) {
    for (size_t end = 0; end < 2; end++)
        ladder->port[end] = gyr_add_branch(part, part->pin[2 * end], part->pin[2 * end + 1]);
    for (int k = 0; k <= SECTIONS; k++)
        ladder->node[k] = gyr_add_node(part, "section");
    for (int k = 0; k < SECTIONS; k++)
        ladder->current[k] = gyr_add_branch(part, ladder->node[k], ladder->node[k + 1]);
}

static void stamp_series(gyr_part *part, gyr_unknown branch, Constants line, double share) {
    gyr_stamp_resistance(part, branch, share * line.ohms);
    gyr_stamp_inductance(part, branch, share * line.henries);
}

void ladder_stamp(gyr_part *part, const Ladder *ladder, Constants line) {
    const gyr_unknown *port = ladder->port;
    /* Each port takes half of its section's impedance, or it would close a loop with a voltage source. */
    const double in_port = place_of(1) / 2;
    for (int k = 0; k <= SECTIONS; k++) {
        double share = (place_of(k + 1) - place_of(k - 1)) / 2;
        gyr_stamp_conductance(part, ladder->node[k], GYR_GROUND, share * (line.siemens + part->world->gmin));
        gyr_stamp_capacitance(part, ladder->node[k], GYR_GROUND, share * line.farads);
    }
    for (int k = 0; k < SECTIONS; k++) {
        const bool is_outer = k == 0 || k == SECTIONS - 1;
        stamp_series(part, ladder->current[k], line,
                     place_of(k + 1) - place_of(k) - (is_outer ? in_port : 0));
    }
    /* The ladder stands on ground, and each port is an ideal transformer to one of its ends. */
    for (int end = 0; end < 2; end++) {
        gyr_unknown node = ladder->node[end == 0 ? 0 : SECTIONS];
        stamp_series(part, port[end], line, in_port);
        gyr_stamp_gain(part, port[end], GYR_GROUND, node, GYR_GROUND, 1);
        gyr_stamp_gain(part, GYR_GROUND, node, port[end], GYR_GROUND, 1);
    }
}
