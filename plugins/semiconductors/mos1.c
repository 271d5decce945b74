/* MOS level 1, of Shichman and Hodges:
 *
 *     von = vto + gamma·(√(phi − vbs) − √phi),   d = min(vds, vgs − von)
 *     i = kp·(w/l)·(1 + lambda·vds)·d·(vgs − von − d/2) */
#include "mosfet.h"

enum { LAMBDA = MOSFET_PARAM_COUNT };

static const gyr_param params[] = {
    MOSFET_PARAMS(0, 0.5),
    [LAMBDA] = CARD("lambda", "1/V", "channel-length modulation", 0, GYR_AT_LEAST_ZERO),
};

static Channel channel(const gyr_part *part, const Bias *bias) {
    const Process *process = &((const Mosfet *)part->work)->process;
    Dual von = tangent_threshold(process, bias->vbs);
    Dual drive = minus(bias->vgs, von);
    if (drive.value <= 0)
        return (Channel){.von = von};
    double lambda = part->param[LAMBDA], d = lesser(bias->vds, drive).value,
           square = d * (drive.value - d / 2), gain = process->beta * (1 + lambda * bias->vds.value);
    return (Channel){chain_two(drive, bias->vds, gain * square, gain * d,
                               gain * (drive.value - d) + process->beta * lambda * square),
                     von, drive};
}

static void setup(gyr_part *part) {
    mosfet_setup(part, channel);
}

static void stamp_initial(gyr_part *part) {
    const Temperature t = device_begin_stamp(part);
    mosfet_stamp(part, &t, INTRINSIC_CARRIERS);
}

const gyr_device mos1 = {
    MOSFET_DEVICE("1"),
    .help = "MOSFET, level 1 (Shichman-Hodges)",
    .params = GYR_TABLE(params),
    .work_size = sizeof(Mosfet),
    .setup = setup,
    .stamp_initial = stamp_initial,
};
