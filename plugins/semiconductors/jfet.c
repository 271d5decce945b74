/* The junction FET of Shichman and Hodges, with Parker and Skellern's doping tail b:
 *
 *     u = vgs − vto,   F(x) = x²·(b + x·(1 − b)/(pb − vto)) for x > 0
 *     i = beta·(1 + lambda·vds)·(F(u) − F(u − vds))
 *
 * and a junction from the gate to each end of the channel. */
#include "device.h"
#include "fet.h"

enum { DRAIN, GATE, SOURCE };
enum { AREA = SHARED_PARAM_COUNT, NJF, PJF, VTO, BETA, LAMBDA, B, RD, RS, IS, N, ISR, NR, ALPHA, VK };
enum { CGS = VK + 1, CGD, PB, M, FC, EG, XTI, TCV, VTOTC, BEX, BETATCE };
enum { VGS, VGD };    /* controls, and the flows of the two junctions */
enum { CHANNEL = 2 }; /* flow */
enum { I_DRAIN, I_GATE, I_SOURCE, V_GS, V_GD, GM, GDS, POWER };

static const gyr_pin pins[] = {
    {"drain", GYR_ELECTRICAL, 0}, {"gate", GYR_ELECTRICAL, 0}, {"source", GYR_ELECTRICAL, 0}};
static const gyr_param params[] = {
    SHARED_PARAMS("nlev|gdsnoi"),
    [AREA] = {"area", "", "how many transistors in parallel", .fallback = 1, GYR_ABOVE_ZERO,
              .flags = GYR_POSITIONAL},
    [NJF] = FLAG_CARD("njf", "n-channel, as it is by default"),
    [PJF] = FLAG_CARD("pjf", "p-channel"),
    [VTO] = CARD("vto|vt0", "V", "pinch-off voltage, negative for either channel", -2),
    [BETA] = CARD("beta", "A/V^2", "transconductance", 1e-4, GYR_AT_LEAST_ZERO),
    [LAMBDA] = CARD("lambda", "1/V", "channel-length modulation", 0, GYR_AT_LEAST_ZERO),
    [B] = CARD("b", "", "doping tail", 1, GYR_AT_LEAST_ZERO),
    [RD] = FIXED_CARD("rd", "ohm", "drain resistance", 0, GYR_AT_LEAST_ZERO),
    [RS] = FIXED_CARD("rs", "ohm", "source resistance", 0, GYR_AT_LEAST_ZERO),
    [IS] = CARD("is", "A", "saturation current of the gate", 1e-14, GYR_AT_LEAST_ZERO),
    [N] = CARD("n", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [ISR] = CARD("isr", "A", "saturation current of recombination", 0, GYR_AT_LEAST_ZERO),
    [NR] = CARD("nr", "", "its emission coefficient", 2, GYR_ABOVE_ZERO),
    [ALPHA] = CARD("alpha", "1/V", "coefficient of impact ionisation", 0),
    [VK] = CARD("vk", "V", "its knee voltage", 0, GYR_AT_LEAST_ZERO),
    [CGS] = CARD("cgs", "F", "gate-source capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [CGD] = CARD("cgd", "F", "gate-drain capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [PB] = CARD("pb", "V", "junction potential", 1, GYR_ABOVE_ZERO),
    [M] = CARD("m", "", "grading coefficient", 0.5, GYR_AT_LEAST_ZERO),
    [FC] = CARD("fc", "", "share of pb above which the capacitance is a straight line", 0.5, GYR_ZERO_TO_ONE),
    [EG] = CARD("eg", "V", "band gap", 1.11),
    [XTI] = CARD("xti", "", "temperature exponent of is", 0),
    [TCV] = CARD("tcv", "V/K", "fall of vto", 0),
    [VTOTC] = CARD("vtotc", "V/K", "rise of vto, in place of tcv", 0),
    [BEX] = CARD("bex", "", "temperature exponent of beta", 0),
    [BETATCE] = CARD("betatce", "", "growth of beta in percent for each kelvin, in place of bex", 0),
};
static const gyr_probe probes[] = {
    [I_DRAIN] = {"id", "A", "into the drain, without what charges it", 0},
    [I_GATE] = {"ig", "A", "into the gate, likewise", 0},
    [I_SOURCE] = {"is", "A", "into the source, likewise", 0},
    [V_GS] = {"vgs", "V", "behind rs", 0},
    [V_GD] = {"vgd", "V", "behind rd", 0},
    [GM] = {"gm", "S", "transconductance", 0},
    [GDS] = {"gds", "S", "output conductance", 0},
    [POWER] = {"power|p", "W", "turned into heat", 0},
};

typedef struct {
    Device device;
    gyr_unknown drain, source;
    double threshold, square, cube; /* F(x)·beta = square·x² + cube·x³ */
    Junction junction, recombination;
    Depletion depletion[2];
} Work;

static Sloped channel_end(const Work *work, double gate) {
    double x = gate > work->threshold ? gate - work->threshold : 0;
    return (Sloped){x * x * (work->square + work->cube * x), x * (2 * work->square + 3 * work->cube * x)};
}

/* PSpice's impact ionisation: in saturation, by an excess e, the gate takes i·alpha·e·exp(−vk/e) from the
 * drain. */
static void add_ionisation(const Work *work, const double *p, const double *v, gyr_flow *flow) {
    int far = v[VGS] >= v[VGD] ? VGD : VGS;
    double excess = work->threshold - v[far];
    if (excess <= 1e-3 * p[VK])
        return;
    double gain = (far == VGD ? -1 : 1) * p[ALPHA] * exp(-p[VK] / excess);
    flow[far].current += gain * excess * flow[CHANNEL].current;
    for (int k = VGS; k <= VGD; k++)
        flow[far].conductance[k] += gain * excess * flow[CHANNEL].conductance[k];
    flow[far].conductance[far] -= gain * (1 + p[VK] / excess) * flow[CHANNEL].current;
}

static void evaluate(const gyr_part *part, const double *v, gyr_flow *flow) {
    const Work *work = part->work;
    const double *p = part->param;
    for (int k = VGS; k <= VGD; k++) {
        Sloped current = junction_current(&work->junction, v[k]);
        if (work->recombination.saturation > 0)
            current =
                sloped_sum(current, recombination_current(&work->recombination, &work->depletion[k], v[k]));
        flow[k].conductance[VGS + VGD - k] = 0;
        put_current(&flow[k], k, with_gmin(part, current, v[k]));
        put_charge(&flow[k], k, depletion_charge(&work->depletion[k], v[k]));
    }
    Sloped source = channel_end(work, v[VGS]), drain = channel_end(work, v[VGD]);
    double vds = v[VGS] - v[VGD], lambda = vds >= 0 ? p[LAMBDA] : -p[LAMBDA], length = 1 + lambda * vds,
           ideal = source.value - drain.value;
    put_current(&flow[CHANNEL], VGS, (Sloped){length * ideal, length * source.slope + lambda * ideal});
    flow[CHANNEL].conductance[VGD] = -length * drain.slope - lambda * ideal;
    if (p[ALPHA] != 0)
        add_ionisation(work, p, v, flow);
}

static void setup(gyr_part *part) {
    Work *work = part->work;
    device_begin(part, evaluate, part->param[PJF] != 0, IC_VDS_VGS);
    work->drain = device_inner_node(part, DRAIN, part->param[RD], "drain");
    work->source = device_inner_node(part, SOURCE, part->param[RS], "source");
    device_add_control(part, part->pin[GATE], work->source);
    device_add_control(part, part->pin[GATE], work->drain);
    device_add_flow(part, part->pin[GATE], work->source, GYR_ALL_CONTROLS, CONDUCTS_AND_STORES);
    device_add_flow(part, part->pin[GATE], work->drain, GYR_ALL_CONTROLS, CONDUCTS_AND_STORES);
    device_add_flow(part, work->drain, work->source, GYR_ALL_CONTROLS, GYR_FLOW_CONDUCTS);
}

static void stamp_initial(gyr_part *part) {
    const double *p = part->param;
    Work *work = part->work;
    const Temperature t = device_begin_stamp(part);
    double beta =
        p[AREA] * p[BETA] * (part->given[BETATCE] ? pow(1.01, p[BETATCE] * t.rise) : pow(t.ratio, p[BEX]));
    if (p[B] != 1 && p[VTO] >= p[PB])
        gyr_refuse(part, "with a doping tail b, vto must be below pb");
    work->threshold = p[VTO] + (part->given[VTOTC] ? p[VTOTC] : -p[TCV]) * t.rise;
    work->square = beta * p[B];
    work->cube = beta * (1 - p[B]) * inverse_or_zero(p[PB] - p[VTO]);
    work->junction = junction_grown(p[AREA] * p[IS], log_growth(&t, p[EG], p[XTI], p[N]), p[N] * t.vt);
    work->recombination =
        junction_grown(p[AREA] * p[ISR], log_growth(&t, p[EG], p[XTI], p[NR]), p[NR] * t.vt);
    device_note_junction(part, &work->junction);
    device_note_junction(part, &work->recombination);
    for (int k = VGS; k <= VGD; k++)
        work->depletion[k] =
            depletion_new(depletion_law_at((DepletionLaw){p[AREA] * p[CGS + k], p[PB], p[M], p[FC]}, &t));
    device_stamp_resistor(part, part->pin[DRAIN], work->drain, p[RD] / p[AREA]);
    device_stamp_resistor(part, part->pin[SOURCE], work->source, p[RS] / p[AREA]);
}

static void step(gyr_part *part) {
    const Work *work = part->work;
    if (device_is_held_off(part)) {
        device_step_held_off(part);
        return;
    }
    for (int k = VGS; k <= VGD; k++)
        part->control[k] = gate_limit(junction_limit(&work->junction, part->control[k], part->previous[k]),
                                      part->previous[k], work->threshold);
    evaluate(part, part->control, part->flow);
}

static double probe(const gyr_part *part, int32_t index) {
    Sample now;
    device_sample(part, &now);
    const gyr_flow *channel = &now.flow[CHANNEL];
    switch (index) {
    case I_DRAIN: return channel->current - now.flow[VGD].current;
    case I_GATE: return now.flow[VGS].current + now.flow[VGD].current;
    case I_SOURCE: return -channel->current - now.flow[VGS].current;
    case V_GS: return now.control[VGS];
    case V_GD: return now.control[VGD];
    case GM: return channel->conductance[VGS] + channel->conductance[VGD];
    case GDS: return -channel->conductance[VGD];
    default: return device_loss(part, &now);
    }
}

const gyr_device jfet = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS | GYR_MAY_BYPASS,
    .name = "jfet",
    .help = "Junction field-effect transistor",
    .spice = &(const gyr_spice){.letter = "J", .models = "njf pjf", .levels = "1", .needs_model = true},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .probes = GYR_TABLE(probes),
    .work_size = sizeof(Work),
    .setup = setup,
    .reset = device_reset,
    .stamp_initial = stamp_initial,
    .step = step,
    .probe = probe,
};
