/* Meyer's gate capacitances, each between the gate and one other terminal.
 *
 * They are not the slopes of any charge, so the charges are summed along the path that the voltages take:
 * over a step each gains the mean of its capacitance along a straight path, times the change in its voltage.
 * What leaves one terminal enters the other, but a closed path need not bring a charge back to where it was.
 */
#include "mosfet.h"

/* V; keeps the share of source and drain continuous where the two change places. */
static const double LEAST_VDSAT = 0.025;

/* V: the change of a share over a piece of the path, times that of its voltage. The charge is off by far less
 * than this times the oxide's capacitance. */
static const double LARGEST_DOUBT = 0.005;
/* Of the path: it bounds the work of a wild Newton step. */
static const double SHORTEST_PIECE = 0.01;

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

/* By GATE_FLOWS. */
typedef struct {
    Dual of[GATE_FLOWS];
} Shares;

static Shares shares_at(const gyr_part *part, const double *v, const Bias *bias, const Channel *channel) {
    const bool forward = v[VDS] >= 0;
    Shares shares;
    meyer_shares(((const Mosfet *)part->work)->process.phi, bias, channel,
                 &shares.of[forward ? TO_SOURCE : TO_DRAIN], &shares.of[forward ? TO_DRAIN : TO_SOURCE],
                 &shares.of[TO_BULK]);
    return shares;
}

/* The straight path of the voltages through a step, which ends at the controls `v`. */
typedef struct {
    const gyr_part *part;
    const double *v;
    Dual moved[GATE_FLOWS];
} Path;

/* `left` is the share of the path that lies beyond the point. The slopes are against the controls at its end.
 */
static Shares shares_along(const Path *path, double left) {
    const Dual *moved = path->moved;
    const double *v = path->v,
                 at[] = {[VGS] = v[VGS] - left * moved[TO_SOURCE].value,
                         [VDS] = v[VDS] - left * (moved[TO_SOURCE].value - moved[TO_DRAIN].value),
                         [VBS] = v[VBS] - left * (moved[TO_SOURCE].value - moved[TO_BULK].value)};
    const Bias bias = bias_of(at);
    const Channel channel = ((const Mosfet *)path->part->work)->law(path->part, &bias);
    Shares shares = shares_at(path->part, at, &bias, &channel);
    for (int k = 0; k < GATE_FLOWS; k++)
        shares.of[k] = chain(shares.of[k], shares.of[k].value, 1 - left);
    return shares;
}

/* Over `length` of the path, with `left` beyond that. A node that holds its charge shows the solver no error
 * of this mean, so the trapezoidal rule is refined wherever the capacitances change. The finer mean is
 * blended in, since Newton's method needs a charge without jumps. */
static Shares mean_shares(const Path *path, const Shares *first, const Shares *last, double length,
                          double left) {
    Shares mean;
    Dual doubt = constant(0);
    for (int k = 0; k < GATE_FLOWS; k++) {
        mean.of[k] = scaled(0.5, plus(first->of[k], last->of[k]));
        const Dual own = times(minus(last->of[k], first->of[k]), path->moved[k]);
        doubt = greater(doubt, scaled(copysign(length, own.value), own));
    }
    const Dual weight = lesser(affine(1 / LARGEST_DOUBT, doubt, -1), constant(1));
    if (!(weight.value > 0) || length < SHORTEST_PIECE)
        return mean;
    const Shares middle = shares_along(path, left + length / 2),
                 early = mean_shares(path, first, &middle, length / 2, left + length / 2),
                 late = mean_shares(path, &middle, last, length / 2, left);
    for (int k = 0; k < GATE_FLOWS; k++)
        mean.of[k] =
            plus(mean.of[k], times(weight, minus(scaled(0.5, plus(early.of[k], late.of[k])), mean.of[k])));
    return mean;
}

void gate_charges(const gyr_part *part, const double *v, const Bias *bias, const Channel *channel,
                  GateCharge charge[GATE_FLOWS]) {
    const Process *process = &((const Mosfet *)part->work)->process;
    const Dual voltage[] = {[TO_SOURCE] = variable(v[VGS], VGS),
                            [TO_DRAIN] = {v[VGS] - v[VDS], {1, -1, 0}},
                            [TO_BULK] = {v[VGS] - v[VBS], {1, 0, -1}}};
    const double oxide = process->oxide * process->length * process->width;
    const Shares last = shares_at(part, v, bias, channel);
    GatePoint from[GATE_FLOWS];
    Shares first;
    Path path = {part, v};
    for (int k = 0; k < GATE_FLOWS; k++) {
        /* A small signal has no path: it sees the capacitance of its operating point. */
        from[k] = part->world->analysis == GYR_TRANSIENT
                      ? ((const GatePath *)part->state)->from[k]
                      : (GatePoint){voltage[k].value, oxide * last.of[k].value, 0};
        first.of[k] = constant(from[k].capacitance / oxide);
        path.moved[k] = affine(1, voltage[k], -from[k].voltage);
    }
    const Shares mean = mean_shares(&path, &first, &last, 1, 0);
    for (int k = 0; k < GATE_FLOWS; k++) {
        GatePoint here = {voltage[k].value, oxide * last.of[k].value, 0};
        Dual gained = times(scaled(oxide, mean.of[k]), path.moved[k]);
        here.charge = from[k].charge + gained.value;
        charge[k] = (GateCharge){here, {gained.slope[VGS], gained.slope[VDS], gained.slope[VBS]}};
    }
}

void gate_path_declare(gyr_part *part) {
    GYR_DECLARE(part, GYR_CONTINUOUS, *(GatePath *)part->state);
}
