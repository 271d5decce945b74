/* Meyer's gate capacitances, each between the gate and one other terminal.
 *
 * They are not the slopes of any charge, so the charges are summed along the path that the voltages take:
 * over a step each gains the mean of its capacitance along a straight path, times the change in its voltage.
 * What leaves one terminal enters the other, but a closed path need not bring a charge back to where it was.
 */
#include "mosfet.h"

/* V; keeps the share of source and drain continuous where the two change places. */
static const double LEAST_VDSAT = 0.025;

/* Of the oxide's capacitance: the least that any terminal keeps, some hundred times the rounding of the
 * others. In a short step nothing else holds a floating gate drive while the channel is off, and that
 * rounding would act as a capacitance of either sign. Much more would ring with a choke, slowly enough for
 * the steps to follow. */
static const double LEAST_SHARE = 1e-13;
/* The same for a transistor on a chip, whose oxide has less than the second, in F. The node between two in
 * series may have no other capacitance, and without any no step can follow it along the edge of saturation. A
 * stage's gain multiplies it, so it stays small. */
static const double LEAST_SHARE_ON_A_CHIP = 1e-6, MOST_ON_A_CHIP = 1e-12;

/* V: the change of a share over a piece of the path, times that of its voltage. The charge is off by far less
 * than this times the oxide's capacitance. */
static const double LARGEST_DOUBT = 0.005;
/* V: a path keeps its start while no voltage moves further, so that a resting part can be bypassed. It is a
 * hundredth of LEAST_VDSAT or less, over which the capacitances change fastest. */
static const double AT_REST = 2e-4;
/* Of the path: it bounds the work of a wild Newton step. */
enum { MOST_HALVINGS = 7 };

/* As shares of the oxide's capacitance. */
static void meyer_shares(double phi, const Bias *bias, const Channel *channel, Dual *source, Dual *drain,
                         Dual *bulk) {
    Dual drive = minus(bias->vgs, channel->von), saturated = constant(2.0 / 3);
    *source = *drain = *bulk = constant(0);
    if (drive.value < 0) {
        *bulk = lesser(scaled(-1 / phi, drive), constant(1));
        saturated = affine(4 / (3 * phi), drive, 2.0 / 3);
    }
    if (saturated.value <= 0)
        return;
    Dual vdsat = greater(channel->vdsat, constant(LEAST_VDSAT));
    if (bias->vds.value >= vdsat.value) {
        *source = saturated;
        return;
    }
    Dual near = over(vdsat, plus_scaled(scaled(2, vdsat), -1, bias->vds));
    *source = times(saturated, affine(-1, squared(affine(-1, near, 1)), 1));
    *drain = times(saturated, affine(-1, squared(near), 1));
}

/* A point of the straight path through a step. The slopes are against the controls at the path's end. */
typedef struct {
    Dual voltage[GATE_FLOWS], share[GATE_FLOWS];
    Dual saturation; /* as in a GatePath */
} Point;

static double oxide_capacitance(const Process *process) {
    return process->oxide * process->length * process->width;
}

static void find_shares(const gyr_part *part, const Bias *bias, const Channel *channel, Point *point) {
    const bool forward = point->voltage[TO_SOURCE].value >= point->voltage[TO_DRAIN].value;
    const Process *process = &((const Mosfet *)part->work)->process;
    const double least = oxide_capacitance(process) < MOST_ON_A_CHIP ? LEAST_SHARE_ON_A_CHIP : LEAST_SHARE;
    meyer_shares(process->phi, bias, channel, &point->share[forward ? TO_SOURCE : TO_DRAIN],
                 &point->share[forward ? TO_DRAIN : TO_SOURCE], &point->share[TO_BULK]);
    for (int k = 0; k < GATE_FLOWS; k++)
        point->share[k].value += least;
    point->saturation = minus(bias->vds, greater(channel->vdsat, constant(LEAST_VDSAT)));
}

static Point point_between(const gyr_part *part, const Point *first, const Point *last, Dual at) {
    Point point;
    for (int k = 0; k < GATE_FLOWS; k++)
        point.voltage[k] = plus(first->voltage[k], times(at, minus(last->voltage[k], first->voltage[k])));
    const Dual gate = greater(point.voltage[TO_SOURCE], point.voltage[TO_DRAIN]);
    const Bias bias = {gate, minus(gate, lesser(point.voltage[TO_DRAIN], point.voltage[TO_SOURCE])),
                       minus(gate, point.voltage[TO_BULK])};
    const Channel channel = ((const Mosfet *)part->work)->law(part, &bias);
    find_shares(part, &bias, &channel, &point);
    return point;
}

/* V, by GATE_FLOWS: charges over the oxide's capacitance. */
typedef struct {
    Dual of[GATE_FLOWS];
} Gains;

static Gains gains_through(const gyr_part *part, const Point *const points[3], int depth);

/* A node that holds its charge shows the solver no error of this integral, so the trapezoidal rule is refined
 * wherever the capacitances change. The finer sum is blended in, since Newton's method needs a charge without
 * jumps. */
static inline Gains gains_between(const gyr_part *part, const Point *first, const Point *last, int depth) {
    Gains gains;
    double largest = LARGEST_DOUBT;
    int worst = -1;
    for (int k = 0; k < GATE_FLOWS; k++) {
        const Dual moved = minus(last->voltage[k], first->voltage[k]);
        const double doubt = fabs((last->share[k].value - first->share[k].value) * moved.value);
        gains.of[k] = times(scaled(0.5, plus(first->share[k], last->share[k])), moved);
        if (doubt > largest) {
            largest = doubt;
            worst = k;
        }
    }
    if (worst < 0 || depth == MOST_HALVINGS)
        return gains;
    const Dual doubt = times(minus(last->share[worst], first->share[worst]),
                             minus(last->voltage[worst], first->voltage[worst])),
               weight = lesser(affine(copysign(1 / LARGEST_DOUBT, doubt.value), doubt, -1), constant(1));
    const Point middle = point_between(part, first, last, constant(0.5));
    const Gains finer = gains_through(part, (const Point *const[]){first, &middle, last}, depth + 1);
    for (int k = 0; k < GATE_FLOWS; k++)
        gains.of[k] = plus(gains.of[k], times(weight, minus(finer.of[k], gains.of[k])));
    return gains;
}

static Gains gains_through(const gyr_part *part, const Point *const points[3], int depth) {
    Gains gains = gains_between(part, points[0], points[1], depth);
    const Gains later = gains_between(part, points[1], points[2], depth);
    for (int k = 0; k < GATE_FLOWS; k++)
        gains.of[k] = plus(gains.of[k], later.of[k]);
    return gains;
}

/* The path is parted where the channel saturates. The drain may have no other capacitance, and Newton's
 * method then finds that edge only if the charge rises smoothly from it. */
static Gains gains_along(const gyr_part *part, const Point *first, const Point *last) {
    if (!(first->saturation.value * last->saturation.value < 0))
        return gains_between(part, first, last, 0);
    const Point edge =
        point_between(part, first, last, over(first->saturation, minus(first->saturation, last->saturation)));
    return gains_through(part, (const Point *const[]){first, &edge, last}, 0);
}

GateCharges gate_charges(const gyr_part *part, const double *v, const Bias *bias, const Channel *channel) {
    const Process *process = &((const Mosfet *)part->work)->process;
    const double oxide = oxide_capacitance(process);
    Point first, last = {{[TO_SOURCE] = variable(v[VGS], VGS),
                          [TO_DRAIN] = {v[VGS] - v[VDS], {1, -1, 0}},
                          [TO_BULK] = {v[VGS] - v[VBS], {1, 0, -1}}}};
    find_shares(part, bias, channel, &last);
    GateCharges charges;
    charges.here.saturation = last.saturation.value;
    charges.here.oxide = oxide;
    charges.here.built_in = process->built_in;
    for (int k = 0; k < GATE_FLOWS; k++)
        charges.here.from[k] = (GatePoint){last.voltage[k].value, oxide * last.share[k].value, 0};
    /* A small signal has no path: it sees the capacitance of its operating point. */
    const GatePath *start = part->world->analysis == GYR_TRANSIENT ? part->state : &charges.here;
    for (int k = 0; k < GATE_FLOWS; k++) {
        first.voltage[k] = constant(start->from[k].voltage);
        first.share[k] = constant(start->from[k].capacitance / oxide);
    }
    first.saturation = constant(start->saturation);
    const Gains gains = gains_along(part, &first, &last);
    for (int k = 0; k < GATE_FLOWS; k++) {
        charges.charge[k] = affine(oxide, gains.of[k], start->from[k].charge);
        charges.here.from[k].charge = charges.charge[k].value;
    }
    return charges;
}

bool gate_path_starts_near(const gyr_part *part, const double *v) {
    const Process *process = &((const Mosfet *)part->work)->process;
    const GatePath *path = part->state;
    return fabs(v[VGS] - path->from[TO_SOURCE].voltage) < AT_REST &&
           fabs(v[VGS] - v[VDS] - path->from[TO_DRAIN].voltage) < AT_REST &&
           fabs(v[VGS] - v[VBS] - path->from[TO_BULK].voltage) < AT_REST &&
           path->oxide == oxide_capacitance(process) && path->built_in == process->built_in;
}

void gate_path_declare(gyr_part *part) {
    GYR_DECLARE(part, GYR_CONTINUOUS, *(GatePath *)part->state);
}
