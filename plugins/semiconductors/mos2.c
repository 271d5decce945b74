/* MOS level 2, of Grove and Frohman, as Vladimirescu and Liu extended it for SPICE2. With s(v) = √(phi − vbs
 * + v) and d = min(vds, vdsat):
 *
 *     i = beta·((vgs − vbin − eta·d/2)·d − (2/3)·gamma·(s(d)³ − s(0)³))
 *
 * A narrow channel raises vbin and eta, a short one lowers gamma, and beta follows the mobility and the
 * length that is not depleted. Below von, with nfs, the current fades exponentially. */
#include "mosfet.h"

enum { LAMBDA = MOSFET_PARAM_COUNT, DELTA, XJ, NFS, UCRIT, UEXP, UTRA, VMAX, NEFF };

static const gyr_param params[] = {
    MOSFET_PARAMS(1e-7, 0.33),
    [LAMBDA] = CARD("lambda", "1/V", "channel-length modulation, if not from nsub", 0, GYR_AT_LEAST_ZERO),
    [DELTA] = CARD("delta", "", "effect of a narrow channel on the threshold", 0, GYR_AT_LEAST_ZERO),
    [XJ] = CARD("xj", "m", "junction depth", 0, GYR_AT_LEAST_ZERO),
    [NFS] = CARD("nfs", "", "fast surface states in 1/cm^2; 0 for no weak inversion", 0, GYR_AT_LEAST_ZERO),
    [UCRIT] = CARD("ucrit", "", "field in V/cm above which the mobility falls", 1e4, GYR_AT_LEAST_ZERO),
    [UEXP] = CARD("uexp", "", "exponent of that fall", 0, GYR_AT_LEAST_ZERO),
    [UTRA] = CARD("utra", "", "has no effect, as in ngspice", 0),
    [VMAX] = CARD("vmax", "m/s", "largest drift velocity; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [NEFF] = CARD("neff", "", "factor on the channel's charge", 1, GYR_ABOVE_ZERO),
};

typedef struct {
    Mosfet mosfet;
    double narrowing;     /* eta − 1 */
    double fast_states;   /* their capacitance over the oxide's */
    double critical;      /* V of drive above which the mobility falls */
    double punch_through; /* the share of the length below which it shortens ever more slowly */
} Work;

/* What the current depends on at one gate voltage. */
typedef struct {
    const Process *process;
    double eta;
    Dual vbs, source_root, gamma;
    Dual drive; /* vgs − vbin */
} Sheet;

/* The slope of surface_root() against vbs, given that root. */
static Dual surface_slope(const Process *process, Dual vbs, Dual root) {
    return vbs.value <= 0 ? scaled(-0.5, inverse_of(root))
                          : scaled(-0.5 / (process->phi * process->root_phi), squared(root));
}

/* The charge of the inversion layer, in volts, where the channel is at v. */
static Dual inversion(const Sheet *sheet, Dual v) {
    return minus(plus_scaled(sheet->drive, -sheet->eta, v),
                 times(sheet->gamma, surface_root(sheet->process, minus(sheet->vbs, v))));
}

/* Its integral from the source to v. */
static inline Dual conduction(const Sheet *sheet, Dual v) {
    Dual body = minus(cubed(surface_root(sheet->process, minus(sheet->vbs, v))), cubed(sheet->source_root));
    return plus_scaled(times(plus_scaled(sheet->drive, -sheet->eta / 2, v), v), -2.0 / 3,
                       times(sheet->gamma, body));
}

/* Where the inversion charge is zero. */
static Dual pinch_off(const Sheet *sheet) {
    Dual drive = scaled(1 / sheet->eta, sheet->drive), half = scaled(0.5 / sheet->eta, sheet->gamma);
    if (half.value <= 0)
        return greater(drive, constant(0));
    Dual band = plus(drive, greater(affine(-1, sheet->vbs, sheet->process->phi), constant(0)));
    if (band.value <= 0)
        return constant(0);
    return greater(plus_scaled(drive, 2, times(half, minus(half, root_of(plus(squared(half), band))))),
                   constant(0));
}

/* Baum and Beneking: carriers reach vmax where  reach·inversion(v) = conduction(v),  with reach =
 * vmax·l/mobility. The difference falls all the way to pinch-off. Newton's method finds its root in plain
 * numbers, and one last pass gives the slopes. */
static Dual velocity_saturation(const Sheet *sheet, Dual reach, Dual pinched) {
    const double drive = sheet->drive.value, gamma = sheet->gamma.value, eta = sheet->eta,
                 at_source = cubed(sheet->source_root).value;
    double v = pinched.value * reach.value / (pinched.value + reach.value), fall = 1;
    for (int pass = 0; pass < 40; pass++) {
        const Dual surface = surface_root(sheet->process, variable(sheet->vbs.value - v, 0));
        const double s = surface.value, thinning = gamma * surface.slope[0],
                     excess = reach.value * (drive - eta * v - gamma * s) - (drive - eta / 2 * v) * v +
                              2.0 / 3 * gamma * (s * s * s - at_source);
        fall = reach.value * (eta - thinning) + drive - eta * v + 2 * thinning * s * s;
        const double next = v + excess / fall;
        if (fabs(next - v) <= 1e-7 * (1 + v))
            break;
        v = next < -v / 2 ? -v / 2 : next > 2 * pinched.value ? 2 * pinched.value : next;
    }
    const Dual at = constant(v), excess = minus(times(reach, inversion(sheet, at)), conduction(sheet, at));
    return greater(lesser(affine(1 / fall, excess, v), pinched), constant(0));
}

/* Yau's sharing of the depletion charge with one junction: the share of gamma that is lost. */
static Dual shared_charge(const Process *process, double xj, Dual root) {
    double share = xj / (2 * process->length);
    return affine(share, root_of(affine(2 * process->depletion / xj, root, 1)), -share);
}

/* The share of the length that is left. */
static Dual length_left(const Work *work, const double *p, Dual vds, Dual vdsat, Dual reach) {
    const Process *process = &work->mosfet.process;
    double depth = process->depletion / process->length, least = work->punch_through;
    Dual lost = scaled(p[LAMBDA], vds), excess = minus(vds, vdsat);
    if (p[LAMBDA] == 0 && depth > 0 && p[VMAX] == 0) {
        Dual quarter = scaled(0.25, excess);
        lost = scaled(depth, root_of(plus(quarter, root_of(affine(1, squared(quarter), 1)))));
    } else if (p[LAMBDA] == 0 && depth > 0 && excess.value > 0) {
        depth /= sqrt(p[NEFF]);
        Dual field = scaled(depth / 2, reach);
        lost = scaled(depth, minus(root_of(plus(squared(field), excess)), field));
    }
    Dual left = affine(-1, lost, 1);
    return left.value >= least ? left : scaled(least * least, inverse_of(affine(-1, left, 2 * least)));
}

static Channel channel(const gyr_part *part, const Bias *bias) {
    const Work *work = part->work;
    const Process *process = &work->mosfet.process;
    const double *p = part->param;
    Sheet sheet = {process,
                   1 + work->narrowing,
                   bias->vbs,
                   surface_root(process, bias->vbs),
                   constant(process->gamma),
                   constant(0)};
    Dual vbin = affine(-work->narrowing, bias->vbs, process->built_in + work->narrowing * process->phi);
    Dual gamma_by_vbs = constant(0);
    if (p[XJ] > 0 && process->depletion > 0) {
        const Dual ends[] = {bias->vbs, minus(bias->vbs, bias->vds)};
        for (int k = 0; k < 2; k++) {
            Dual root = surface_root(process, ends[k]), lost = shared_charge(process, p[XJ], root);
            sheet.gamma = plus_scaled(sheet.gamma, -process->gamma, lost);
            gamma_by_vbs = plus_scaled(
                gamma_by_vbs, -process->gamma * process->depletion / (2 * process->length),
                over(surface_slope(process, ends[k], root), affine(2 * process->length / p[XJ], lost, 1)));
        }
    }
    Dual von = plus(vbin, times(sheet.gamma, sheet.source_root)), fading = constant(1);
    if (p[NFS] > 0) {
        Dual body = plus(times(sheet.gamma, surface_slope(process, bias->vbs, sheet.source_root)),
                         times(gamma_by_vbs, sheet.source_root));
        Dual swing = greater(affine(-process->vt, body, process->vt * (sheet.eta + work->fast_states)),
                             constant(0.1 * process->vt));
        von = plus(von, swing);
        if (bias->vgs.value < von.value)
            fading = exp_of(over(minus(bias->vgs, von), swing));
    } else if (bias->vgs.value <= vbin.value) {
        return (Channel){.von = von};
    }
    sheet.drive = minus(p[NFS] > 0 ? greater(bias->vgs, von) : bias->vgs, vbin);

    Dual above = minus(bias->vgs, von), mobility = constant(1);
    if (p[UEXP] > 0 && above.value > work->critical)
        mobility = power_of(scaled(1 / work->critical, above), -p[UEXP]);
    /* SPICE leaves the mobility here at its nominal temperature. */
    Dual reach = scaled(p[VMAX] * process->length / (p[UO] * 1e-4), inverse_of(mobility)),
         vdsat = pinch_off(&sheet);
    if (p[VMAX] > 0 && vdsat.value > 0)
        vdsat = velocity_saturation(&sheet, reach, vdsat);
    Dual gain = over(times(mobility, fading), length_left(work, p, bias->vds, vdsat, reach));
    Dual integral = greater(conduction(&sheet, lesser(bias->vds, vdsat)), constant(0));
    return (Channel){scaled(process->beta, times(gain, integral)), von, vdsat};
}

static void setup(gyr_part *part) {
    if (part->param[TOX] == 0)
        gyr_refuse(part, "at level 2, tox must be above 0");
    mosfet_setup(part, channel);
}

static void stamp_initial(gyr_part *part) {
    const double *p = part->param;
    Work *work = part->work;
    const Process *process = &work->mosfet.process;
    const Temperature t = device_begin_stamp(part);
    mosfet_stamp(part, &t, INTRINSIC_CARRIERS);
    work->narrowing = p[DELTA] * GYR_PI * SILICON_PERMITTIVITY / (4 * process->oxide * process->width);
    work->fast_states = ELECTRON_CHARGE * p[NFS] * 1e4 / process->oxide;
    work->critical = fmax(p[UCRIT] * 100 * SILICON_PERMITTIVITY / process->oxide, 1e-9);
    double potential = 1 / work->mosfet.drain_junction.bottom.per_potential;
    work->punch_through = process->depletion > 0 ? process->depletion * sqrt(potential) / process->length
                                                 : 0.25e-6 / process->length;
}

const gyr_device mos2 = {
    MOSFET_DEVICE("2"),
    .help = "MOSFET, level 2 (Grove-Frohman)",
    .params = GYR_TABLE(params),
    .work_size = sizeof(Work),
    .setup = setup,
    .stamp_initial = stamp_initial,
};
