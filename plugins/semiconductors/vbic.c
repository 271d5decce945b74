/* The VBIC transistor's tables and wiring, and its self-heating. It has more controls than a Device holds. */
#include "vbic.h"

#include <string.h>

enum { COLLECTOR, BASE, EMITTER, SUBSTRATE, THERMAL };
enum { I_COLLECTOR, I_BASE, V_BE, V_BC, POWER };

/* K: the most that one pass may move the temperature, and the difference that gives the slopes against it. */
static const double STRIDE = 50, NUDGE = 1e-3;
/* K; a rise beyond these counts as the bound, so that Newton's method may pass through any value. */
static const double LEAST_RISE = -100, MOST_RISE = 1000;

static const gyr_pin pins[] = {{"collector", GYR_ELECTRICAL, 0},
                               {"base", GYR_ELECTRICAL, 0},
                               {"emitter", GYR_ELECTRICAL, 0},
                               {"substrate", GYR_ELECTRICAL, GYR_PIN_OPTIONAL}};
static const gyr_pin thermal_pins[] = {{"collector", GYR_ELECTRICAL, 0},
                                       {"base", GYR_ELECTRICAL, 0},
                                       {"emitter", GYR_ELECTRICAL, 0},
                                       {"substrate", GYR_ELECTRICAL, 0},
                                       {"rise", GYR_ELECTRICAL, 0}};
static const gyr_param params[] = {
    SHARED_PARAMS("kfn|afn|bfn|vers|vref|art|ebbe|vbe_max|vbc_max|vce_max|vsub_max|bvbe|bvbc|bvce|bvsub"),
    [AREA] = {"area", "", "how many transistors in parallel", .fallback = 1, GYR_ABOVE_ZERO,
              .flags = GYR_POSITIONAL},
    [NPN] = FLAG_CARD("npn", "NPN, as it is by default"),
    [PNP] = FLAG_CARD("pnp", "PNP"),
    [RCX] = FIXED_CARD("rcx", "ohm", "outer collector resistance", 0, GYR_AT_LEAST_ZERO),
    [RBX] = FIXED_CARD("rbx", "ohm", "outer base resistance", 0, GYR_AT_LEAST_ZERO),
    [RE] = FIXED_CARD("re", "ohm", "emitter resistance", 0, GYR_AT_LEAST_ZERO),
    [RS] = FIXED_CARD("rs", "ohm", "substrate resistance", 0, GYR_AT_LEAST_ZERO),
    [RCI] = FIXED_CARD("rci", "ohm", "resistance of the epitaxial layer", 0.1, GYR_AT_LEAST_ZERO),
    [RBI] = FIXED_CARD("rbi", "ohm", "inner base resistance at zero bias", 0.1, GYR_AT_LEAST_ZERO),
    [RBP] = FIXED_CARD("rbp", "ohm", "the same of the parasitic transistor", 0.1, GYR_AT_LEAST_ZERO),
    [VO] = CARD("vo|v0", "V", "voltage across the layer at which its carriers slow; 0 for none", 0,
                GYR_AT_LEAST_ZERO),
    [GAMM] = CARD("gamm", "", "its doping factor", 0, .low = 0, .high = 0.5),
    [HRCF] = CARD("hrcf", "", "its high-current factor", 1, GYR_AT_LEAST_ZERO),
    [IS] = CARD("is", "A", "saturation current of the transport", 1e-16, GYR_AT_LEAST_ZERO),
    [ISRR] = CARD("isrr", "", "that in reverse, over is", 1, GYR_AT_LEAST_ZERO),
    [NF] = CARD("nf", "", "forward emission coefficient", 1, GYR_ABOVE_ZERO),
    [NR] = CARD("nr", "", "reverse emission coefficient", 1, GYR_ABOVE_ZERO),
    [VEF] = CARD("vef", "V", "forward Early voltage; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [VER] = CARD("ver", "V", "reverse Early voltage; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [IKF] = CARD("ikf", "A", "knee of forward high injection; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [IKR] = CARD("ikr", "A", "knee of reverse high injection; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [NKF] = CARD("nkf", "", "exponent of high injection", 0.5, GYR_ABOVE_ZERO),
    [QBM] = CARD("qbm", "", "1 takes Gummel and Poon's form of the base charge", 0, GYR_ZERO_TO_ONE),
    [ISP] = CARD("isp", "A", "saturation current of the parasitic transistor", 0, GYR_AT_LEAST_ZERO),
    [WSP] = CARD("wsp", "", "share of it that follows its own emitter junction", 1, GYR_ZERO_TO_ONE),
    [NFP] = CARD("nfp", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [IKP] = CARD("ikp", "A", "its knee of high injection; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [IBEI] = CARD("ibei", "A", "ideal base-emitter saturation current", 1e-18, GYR_AT_LEAST_ZERO),
    [NEI] = CARD("nei", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [IBEN] = CARD("iben", "A", "base-emitter leakage", 0, GYR_AT_LEAST_ZERO),
    [NEN] = CARD("nen", "", "its emission coefficient", 2, GYR_ABOVE_ZERO),
    [WBE] = CARD("wbe", "", "share of that junction that lies behind rbi", 1, GYR_ZERO_TO_ONE),
    [IBCI] = CARD("ibci", "A", "ideal base-collector saturation current", 1e-16, GYR_AT_LEAST_ZERO),
    [NCI] = CARD("nci", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [IBCN] = CARD("ibcn", "A", "base-collector leakage", 0, GYR_AT_LEAST_ZERO),
    [NCN] = CARD("ncn", "", "its emission coefficient", 2, GYR_ABOVE_ZERO),
    [IBEIP] = CARD("ibeip", "A", "as ibci, for the parasitic emitter", 0, GYR_AT_LEAST_ZERO),
    [IBENP] = CARD("ibenp", "A", "as ibcn, likewise", 0, GYR_AT_LEAST_ZERO),
    [IBCIP] = CARD("ibcip", "A", "ideal substrate saturation current", 0, GYR_AT_LEAST_ZERO),
    [NCIP] = CARD("ncip", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [IBCNP] = CARD("ibcnp", "A", "substrate leakage", 0, GYR_AT_LEAST_ZERO),
    [NCNP] = CARD("ncnp", "", "its emission coefficient", 2, GYR_ABOVE_ZERO),
    [AVC1] = CARD("avc1", "1/V", "factor of the collector's weak avalanche", 0, GYR_AT_LEAST_ZERO),
    [AVC2] = CARD("avc2", "", "its exponent", 0, GYR_AT_LEAST_ZERO),
    [VBBE] = CARD("vbbe", "V", "base-emitter breakdown voltage; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [NBBE] = CARD("nbbe", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [IBBE] = CARD("ibbe", "A", "the current there", 1e-06, GYR_AT_LEAST_ZERO),
    [FC] = CARD("fc", "", "share of a potential above which a capacitance is bounded", 0.9, .low = 0,
                .high = 0.999),
    [CJE] = CARD("cje", "F", "base-emitter capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [PE] = CARD("pe", "V", "its potential", 0.75, GYR_ABOVE_ZERO),
    [ME] = CARD("me", "", "its grading coefficient", 0.33, .low = 0, .high = 0.999),
    [AJE] = CARD("aje", "V", "above 0, it levels off over this span", -0.5),
    [CJC] = CARD("cjc", "F", "inner base-collector capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [CJEP] = CARD("cjep", "F", "the outer one", 0, GYR_AT_LEAST_ZERO),
    [PC] = CARD("pc", "V", "their potential", 0.75, GYR_ABOVE_ZERO),
    [MC] = CARD("mc", "", "their grading coefficient", 0.33, .low = 0, .high = 0.999),
    [AJC] = CARD("ajc", "V", "as aje", -0.5),
    [VRT] = CARD("vrt", "V", "reach-through voltage; only 0 is supported", 0),
    [CJCP] = CARD("cjcp", "F", "substrate capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [PS] = CARD("ps", "V", "its potential", 0.75, GYR_ABOVE_ZERO),
    [MS] = CARD("ms", "", "its grading coefficient", 0.33, .low = 0, .high = 0.999),
    [AJS] = CARD("ajs", "V", "as aje", -0.5),
    [CBEO] = CARD("cbeo|cbe0", "F", "fixed base-emitter capacitance", 0, GYR_AT_LEAST_ZERO),
    [CBCO] = CARD("cbco|cbc0", "F", "fixed base-collector capacitance", 0, GYR_AT_LEAST_ZERO),
    [CCSO] = CARD("ccso", "F", "fixed substrate capacitance", 0, GYR_AT_LEAST_ZERO),
    [QCO] = CARD("qco|qc0", "C", "charge factor of the epitaxial layer", 0, GYR_AT_LEAST_ZERO),
    [TF] = CARD("tf", "s", "forward transit time", 0, GYR_AT_LEAST_ZERO),
    [QTF] = CARD("qtf", "", "how much it grows with the base's width", 0, GYR_AT_LEAST_ZERO),
    [XTF] = CARD("xtf", "", "how much it grows with bias", 0, GYR_AT_LEAST_ZERO),
    [VTF] = CARD("vtf", "V", "scale of its growth with vbc; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [ITF] = CARD("itf", "A", "scale of its growth with current", 0, GYR_AT_LEAST_ZERO),
    [TR] = CARD("tr", "s", "reverse transit time", 0, GYR_AT_LEAST_ZERO),
    [TD] = FIXED_CARD("td", "s", "delay of the forward current", 0, GYR_AT_LEAST_ZERO),
    [RTH] = FIXED_CARD("rth", "K/W", "thermal resistance of a thermal_vbic", 0, GYR_AT_LEAST_ZERO),
    [CTH] = CARD("cth", "J/K", "heat capacity, likewise", 0, GYR_AT_LEAST_ZERO),
    [SELFT] = FIXED_CARD("selft", "", "0 turns self-heating off", 1, GYR_ZERO_TO_ONE),
    [XRCX] = CARD("xrcx|xrc", "", "temperature exponent of rcx", 0),
    [XRBX] = CARD("xrbx|xrb", "", "temperature exponent of rbx", 0),
    [XRE] = CARD("xre", "", "temperature exponent of re", 0),
    [XRS] = CARD("xrs", "", "temperature exponent of rs", 0),
    [XRCI] = CARD("xrci", "", "temperature exponent of rci", 0),
    [XRBI] = CARD("xrbi", "", "temperature exponent of rbi", 0),
    [XRBP] = CARD("xrbp", "", "temperature exponent of rbp", 0),
    [XVO] = CARD("xvo|xv0", "", "temperature exponent of vo", 0),
    [XIKF] = CARD("xikf", "", "temperature exponent of ikf", 0),
    [XIS] = CARD("xis", "", "temperature exponent of is, isp and gamm", 3),
    [XISR] = CARD("xisr", "", "temperature exponent of isrr", 0),
    [XII] = CARD("xii", "", "temperature exponent of the ideal base currents", 3),
    [XIN] = CARD("xin", "", "temperature exponent of the leakages", 3),
    [EA] = CARD("ea", "V", "activation energy of is and gamm", 1.12),
    [DEAR] = CARD("dear", "V", "activation energy of isrr", 0),
    [EAP] = CARD("eap", "V", "activation energy of isp", 1.12),
    [EAIE] = CARD("eaie", "V", "activation energy of ibei", 1.12),
    [EAIC] = CARD("eaic", "V", "activation energy of ibci and ibeip", 1.12),
    [EAIS] = CARD("eais", "V", "activation energy of ibcip", 1.12),
    [EANE] = CARD("eane", "V", "activation energy of iben", 1.12),
    [EANC] = CARD("eanc", "V", "activation energy of ibcn and ibenp", 1.12),
    [EANS] = CARD("eans", "V", "activation energy of ibcnp", 1.12),
    [TNF] = CARD("tnf", "1/K", "temperature coefficient of nf and nr", 0),
    [TAVC] = CARD("tavc", "1/K", "temperature coefficient of avc2", 0),
    [TNBBE] = CARD("tnbbe", "1/K", "temperature coefficient of nbbe", 0),
    DRIFT_CARDS(TVBBE, "tvbbe1", "tvbbe2", "vbbe"),
};
static const gyr_probe probes[] = {
    [I_COLLECTOR] = {"ic", "A", "into the collector, without what charges it", 0},
    [I_BASE] = {"ib", "A", "into the base, likewise", 0},
    [V_BE] = {"vbe", "V", "behind the series resistances", 0},
    [V_BC] = {"vbc", "V", "likewise", 0},
    [POWER] = {"power|p", "W", "turned into heat", 0},
};

typedef struct {
    Law law; /* at the circuit's temperature */
    Pair controls[CONTROLS];
    gyr_unknown collector, emitter, lagging[2];
    bool heats;
    Precharge *precharge;
} Work;

/* Flows with slopes of their own. */
typedef struct {
    gyr_flow flow[FLOWS];
    double slopes[FLOWS][2][CONTROLS];
} Reading;

static Pair oriented(const gyr_part *part, gyr_unknown plus, gyr_unknown minus) {
    return part->param[PNP] != 0 ? (Pair){minus, plus} : (Pair){plus, minus};
}

static gyr_unknown behind(gyr_part *part, gyr_unknown node, int ohms, const char *name) {
    const Work *work = part->work;
    return part->param[ohms] > 0 ? precharge_add_node(work->precharge, gyr_add_node(part, name), node) : node;
}

/* The voltages that a flow depends on, besides its own. */
static uint64_t further_controls(int flow) {
    const uint64_t intrinsic = GYR_CONTROL(BEI) | GYR_CONTROL(BCI),
                   parasitic = GYR_CONTROL(BEP) | GYR_CONTROL(BCI);
    switch (flow) {
    case BEI:
    case BCI:
    case INNER_BASE:
    case TRANSPORT:
    case LAG: return intrinsic;
    case BEP:
    case PARASITIC_BASE: return parasitic;
    case PARASITIC_TRANSPORT: return parasitic | GYR_CONTROL(BCP);
    case EPI: return GYR_CONTROL(BCI) | GYR_CONTROL(BCX);
    case HEAT: return GYR_CONTROL(BRANCHES) - 1;
    default: return 0;
    }
}

static void wire(gyr_part *part, bool heats) {
    Work *work = part->work;
    const double *p = part->param;
    const gyr_unknown *pin = part->pin;
    if (p[VRT] > 0 || p[OFF] != 0)
        gyr_refuse(part, "VBIC's %s is not supported; leave it out", p[VRT] > 0 ? "vrt" : "off");
    *work = (Work){.heats = heats, .precharge = precharge_new(part, part->given[IC], IC_VBE_VCE)};
    const gyr_unknown cx = behind(part, pin[COLLECTOR], RCX, "cx"), bx = behind(part, pin[BASE], RBX, "bx"),
                      ei = behind(part, pin[EMITTER], RE, "ei"), si = behind(part, pin[SUBSTRATE], RS, "si"),
                      ci = behind(part, cx, RCI, "ci"), bi = behind(part, bx, RBI, "bi"),
                      bp = behind(part, cx, RBP, "bp");
    work->collector = ci;
    work->emitter = ei;
    for (int k = 0; k < 2 && p[TD] > 0; k++)
        work->lagging[k] = gyr_add_node(part, "lag");
    const gyr_unknown rise = work->heats ? pin[THERMAL] : GYR_GROUND;
    const Pair ends[FLOWS] = {[BEI] = {bi, ei},
                              [BCI] = {bi, ci},
                              [BCX] = {bi, cx},
                              [BEX] = {bx, ei},
                              [BEP] = {bx, bp},
                              [BCP] = {si, bp},
                              [EPI] = {cx, ci},
                              [INNER_BASE] = {bx, bi},
                              [PARASITIC_BASE] = {bp, cx},
                              [OUTER] = {pin[COLLECTOR], cx},
                              {pin[BASE], bx},
                              {pin[EMITTER], ei},
                              {pin[SUBSTRATE], si},
                              [TRANSPORT] = {ci, ei},
                              [PARASITIC_TRANSPORT] = {bx, si},
                              [HEAT] = oriented(part, GYR_GROUND, rise),
                              [LAG] = {GYR_GROUND, work->lagging[0]}};
    for (int k = 0; k < CONTROLS; k++) {
        work->controls[k] =
            k == RISE ? (Pair){rise, GYR_GROUND} : oriented(part, ends[k].plus, ends[k].minus);
        gyr_add_control(part, work->controls[k].plus, work->controls[k].minus);
    }
    for (int k = 0; k < FLOWS; k++) {
        const Pair pair = oriented(part, ends[k].plus, ends[k].minus);
        gyr_add_flow(part, pair.plus, pair.minus,
                     (k < BRANCHES ? GYR_CONTROL(k) : 0) | further_controls(k) | GYR_CONTROL(RISE),
                     k < EPI ? CONDUCTS_AND_STORES : GYR_FLOW_CONDUCTS);
        if (k < EPI)
            precharge_add_flow(part, work->precharge, k, pair);
    }
}

static void setup(gyr_part *part) {
    wire(part, false);
}

static void thermal_setup(gyr_part *part) {
    wire(part, part->param[RTH] > 0 && part->param[SELFT] != 0);
}

static Law law_at(const gyr_part *part, double rise) {
    const Temperature t =
        device_temperature(part, device_ambient(part) + fmin(fmax(rise, LEAST_RISE), MOST_RISE));
    return vbic_law(part, &t);
}

static void stamp_at(gyr_part *part, double celsius) {
    Work *work = part->work;
    const double *p = part->param;
    const gyr_unknown *pin = part->pin;
    const Temperature t = device_temperature(part, celsius);
    work->law = vbic_law(part, &t);
    precharge_stamp(part, work->precharge);
    precharge_stamp_capacitor(part, work->precharge, (Pair){pin[BASE], pin[EMITTER]}, p[AREA] * p[CBEO]);
    precharge_stamp_capacitor(part, work->precharge, (Pair){pin[BASE], pin[COLLECTOR]}, p[AREA] * p[CBCO]);
    if (p[TD] > 0)
        device_stamp_lag(part, (Pair){work->collector, work->emitter}, work->lagging, p[TD]);
}

static void stamp_initial(gyr_part *part) {
    stamp_at(part, gyr_temperature(part, device_ambient(part)));
}

/* Without rth no heat flows, and any resistance keeps the rise at 0. */
static void thermal_stamp(gyr_part *part) {
    const double *p = part->param;
    stamp_at(part, device_ambient(part));
    gyr_stamp_conductance(part, part->pin[THERMAL], GYR_GROUND, p[RTH] > 0 ? p[AREA] / p[RTH] : 1);
    precharge_stamp_capacitor(part, NULL, (Pair){part->pin[THERMAL], GYR_GROUND}, p[AREA] * p[CTH]);
}

static void clear(gyr_flow *flow) {
    for (int k = 0; k < FLOWS; k++) {
        flow[k].current = flow[k].charge = 0;
        memset(flow[k].conductance, 0, CONTROLS * sizeof(double));
        memset(flow[k].capacitance, 0, CONTROLS * sizeof(double));
    }
}

/* Adds a flow's loss, where `sign`·v[control] is the voltage across it, or a term of that. */
static void add_loss(gyr_flow *flow, int nth, int control, double sign, const double *v) {
    flow[HEAT].current += sign * v[control] * flow[nth].current;
    flow[HEAT].conductance[control] += sign * flow[nth].current;
    for (int k = 0; k < BRANCHES; k++)
        flow[HEAT].conductance[k] += sign * v[control] * flow[nth].conductance[k];
}

static void evaluate_with_loss(const gyr_part *part, const Law *law, const double *v, gyr_flow *flow) {
    clear(flow);
    vbic_flows(part, law, v, flow);
    for (int k = 0; k < BRANCHES; k++)
        add_loss(flow, k, k, 1, v);
    add_loss(flow, TRANSPORT, BEI, 1, v);
    add_loss(flow, TRANSPORT, BCI, -1, v);
    add_loss(flow, PARASITIC_TRANSPORT, BEP, 1, v);
    add_loss(flow, PARASITIC_TRANSPORT, BCP, -1, v);
}

static void read_at(const gyr_part *part, double rise, const double *v, Reading *reading) {
    const Work *work = part->work;
    const Law law = work->heats ? law_at(part, rise) : work->law;
    for (int k = 0; k < FLOWS; k++)
        reading->flow[k] =
            (gyr_flow){.conductance = reading->slopes[k][0], .capacitance = reading->slopes[k][1]};
    evaluate_with_loss(part, &law, v, reading->flow);
}

static void reset(gyr_part *part) {
    const Work *work = part->work;
    if (!work->precharge)
        return;
    double own[CONTROLS], given[CONTROLS];
    for (int k = 0; k < CONTROLS; k++) {
        own[k] = part->now->x[work->controls[k].plus] - part->now->x[work->controls[k].minus];
        given[k] = precharge_voltage(part, work->precharge, work->controls[k]);
    }
    Reading present, wanted;
    read_at(part, own[RISE], own, &present);
    read_at(part, own[RISE], given, &wanted);
    precharge_apply(part, work->precharge, present.flow, wanted.flow);
}

static void limit(gyr_part *part, int control, const Junction *junction) {
    part->control[control] = junction_limit(junction, part->control[control], part->previous[control]);
}

static void limit_junctions(gyr_part *part, const Law *law) {
    const Breakdown breakdown = {law->breakdown, law->breakdown.saturation > 0 ? law->vbbe : INFINITY};
    for (int k = BEI; k <= BCP; k++) {
        const bool is_emitter = k == BEI || k == BEX;
        limit(part, k, is_emitter ? &law->forward : &law->reverse);
        if (is_emitter)
            part->control[k] = breakdown_limit(&breakdown, part->control[k], part->previous[k]);
        if (is_emitter && part->now->is_first_guess)
            part->control[k] = junction_first_guess(&law->forward);
    }
}

static void step(gyr_part *part) {
    const Work *work = part->work;
    double *v = part->control;
    gyr_flow *flow = part->flow;
    if (!work->heats) {
        limit_junctions(part, &work->law);
        clear(flow);
        vbic_flows(part, &work->law, v, flow);
        return;
    }
    const double previous = part->previous[RISE];
    if (previous > LEAST_RISE && previous < MOST_RISE)
        v[RISE] = fmin(fmax(v[RISE], previous - STRIDE), previous + STRIDE);
    const Law law = law_at(part, v[RISE]);
    limit_junctions(part, &law);
    evaluate_with_loss(part, &law, v, flow);
    Reading warmer;
    read_at(part, v[RISE] + NUDGE, v, &warmer);
    for (int k = 0; k < FLOWS; k++) {
        flow[k].conductance[RISE] = (warmer.flow[k].current - flow[k].current) / NUDGE;
        flow[k].capacitance[RISE] = (warmer.flow[k].charge - flow[k].charge) / NUDGE;
    }
}

static double probe(const gyr_part *part, int32_t index) {
    const Work *work = part->work;
    double v[CONTROLS];
    for (int k = 0; k < CONTROLS; k++)
        v[k] = part->now->x[work->controls[k].plus] - part->now->x[work->controls[k].minus];
    Reading now;
    read_at(part, v[RISE], v, &now);
    const gyr_flow *flow = now.flow;
    switch (index) {
    case I_COLLECTOR:
        return flow[TRANSPORT].current - flow[BCI].current - flow[BEP].current - flow[BCP].current;
    case I_BASE:
        return flow[BEI].current + flow[BEX].current + flow[BCI].current + flow[BEP].current +
               flow[PARASITIC_TRANSPORT].current;
    case V_BE: return v[BEI];
    case V_BC: return v[BCI];
    default: return flow[HEAT].current;
    }
}

#define VBIC_DEVICE                                                                                          \
    .size = sizeof(gyr_device),                                                                              \
    .spice = &(const gyr_spice){.letter = "Q", .models = "npn pnp", .levels = "4 9", .needs_model = true},   \
    .params = GYR_TABLE(params), .probes = GYR_TABLE(probes), .work_size = sizeof(Work), .step = step,       \
    .reset = reset, .probe = probe

const gyr_device vbic = {
    VBIC_DEVICE,
    .flags = GYR_HEATS | GYR_SEMICONDUCTOR,
    .name = "vbic",
    .help = "Bipolar transistor, VBIC (levels 4 and 9)",
    .pins = GYR_TABLE(pins),
    .setup = setup,
    .stamp_initial = stamp_initial,
};

const gyr_device thermal_vbic = {
    VBIC_DEVICE,
    .flags = GYR_ACTIVE | GYR_SEMICONDUCTOR,
    .name = "thermal_vbic",
    .help = "VBIC transistor whose fifth pin is how far it has heated itself, as volts",
    .example = "rth=300",
    .pins = GYR_TABLE(thermal_pins),
    .setup = thermal_setup,
    .stamp_initial = thermal_stamp,
};
