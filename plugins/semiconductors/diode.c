/* SPICE's junction diode, behind a series resistance:
 *
 *     i₀ = bottom + sidewall + recombination + breakdown + tunnelling
 *     i  = i₀/(1 + √(|i₀|/knee)),   q = tt·i + the depletion charges of bottom and sidewall */
#include "device.h"

enum { ANODE, CATHODE };
enum {
    AREA = SHARED_PARAM_COUNT,
    PJ,
    IS,
    N,
    RS,
    ISR,
    NR,
    IKF,
    IKR,
    BV,
    IBV,
    NBV,
    IBVL,
    NBVL,
    TT,
    CJO,
    VJ,
    M,
    FC
};
enum { JSW = FC + 1, NS, CJP, PHP, MJSW, FCS, JTUN, JTUNSW, NTUN, XTITUN, KEG };
enum {
    EG = KEG + 1,
    XTI,
    TLEV,
    TLEVC,
    TCV,
    CTA,
    CTP,
    TPB,
    TPHP,
    TIKF,
    TRS,
    TTT = TRS + 2,
    TM = TTT + 2,
    TBV = TM + 2
};
enum { CURRENT, VOLTAGE, CONDUCTANCE, CAPACITANCE, CHARGE, POWER };

static const gyr_pin pins[] = {{"anode", GYR_ELECTRICAL, 0}, {"cathode", GYR_ELECTRICAL, 0}};
static const gyr_param params[] = {
    SHARED_PARAMS("type|iave|irms|ipk|vpk|diss|fv_max|bv_max|id_max|te_max|pd_max|rth0|cth0"),
    [AREA] = {"area", "", "how many junctions in parallel", .fallback = 1, GYR_ABOVE_ZERO,
              .flags = GYR_POSITIONAL | GYR_IN_MODEL},
    [PJ] = CARD("pj|perim", "", "perimeter, which scales the sidewall", 0, GYR_AT_LEAST_ZERO),
    [IS] = CARD("is|js", "A", "saturation current", 1e-14, GYR_AT_LEAST_ZERO),
    [N] = CARD("n", "", "emission coefficient", 1, GYR_ABOVE_ZERO),
    [RS] = FIXED_CARD("rs", "ohm", "series resistance; a fitted one may be negative", 0),
    [ISR] = CARD("isr", "A", "saturation current of recombination", 0, GYR_AT_LEAST_ZERO),
    [NR] = CARD("nr", "", "its emission coefficient", 2, GYR_ABOVE_ZERO),
    [IKF] = CARD("ikf|ik", "A", "forward knee of high injection; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [IKR] = CARD("ikr", "A", "reverse knee; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [BV] = CARD("bv|vb", "V", "breakdown voltage; 0 for none", 0),
    [IBV] = CARD("ibv|ib", "A", "current at bv", 1e-3),
    [NBV] = CARD("nbv|nz", "", "emission coefficient of breakdown, if not n", 1, GYR_ABOVE_ZERO),
    [IBVL] = CARD("ibvl", "A", "current of low-level breakdown at bv", 0, GYR_AT_LEAST_ZERO),
    [NBVL] = CARD("nbvl", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [TT] = CARD("tt", "s", "transit time", 0, GYR_AT_LEAST_ZERO),
    [CJO] = CARD("cjo|cj0|cj", "F", "junction capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [VJ] = CARD("vj|pb", "V", "junction potential", 1, GYR_ABOVE_ZERO),
    [M] = CARD("m|mj", "", "grading coefficient", 0.5, GYR_AT_LEAST_ZERO),
    [FC] = CARD("fc", "", "share of vj above which the capacitance is a straight line", 0.5, GYR_ZERO_TO_ONE),
    [JSW] = CARD("jsw|isw", "A", "sidewall saturation current", 0, GYR_AT_LEAST_ZERO),
    [NS] = CARD("ns", "", "its emission coefficient, if not n", 1, GYR_ABOVE_ZERO),
    [CJP] = CARD("cjp|cjsw", "F", "sidewall capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [PHP] = CARD("php|vjsw", "V", "sidewall junction potential", 1, GYR_ABOVE_ZERO),
    [MJSW] = CARD("mjsw", "", "sidewall grading coefficient", 0.33, GYR_AT_LEAST_ZERO),
    [FCS] = CARD("fcs", "", "as fc, for the sidewall", 0.5, GYR_ZERO_TO_ONE),
    [JTUN] = CARD("jtun", "A", "saturation current of tunnelling", 0, GYR_AT_LEAST_ZERO),
    [JTUNSW] = CARD("jtunsw", "A", "the same for the sidewall", 0, GYR_AT_LEAST_ZERO),
    [NTUN] = CARD("ntun", "", "emission coefficient of tunnelling", 30, GYR_ABOVE_ZERO),
    [XTITUN] = CARD("xtitun", "", "temperature exponent of tunnelling", 3),
    [KEG] = CARD("keg", "", "factor on eg for tunnelling", 1),
    [EG] = CARD("eg", "V", "band gap", 1.11),
    [XTI] = CARD("xti", "", "temperature exponent of is", 3),
    [TLEV] = CARD("tlev", "", "0: tcv is in V/K; 1: it is relative", 0, GYR_ZERO_TO_ONE, .type = GYR_INTEGER),
    [TLEVC] = CARD("tlevc", "", "1: cta, ctp, tpb and tphp apply", 0, GYR_ZERO_TO_ONE, .type = GYR_INTEGER),
    [TCV] = CARD("tcv", "", "fall of bv for each kelvin", 0),
    [CTA] = CARD("cta|ctc", "1/K", "temperature coefficient of cjo", 0),
    [CTP] = CARD("ctp", "1/K", "temperature coefficient of cjp", 0),
    [TPB] = CARD("tpb|tvj", "V/K", "fall of vj", 0),
    [TPHP] = CARD("tphp", "V/K", "fall of php", 0),
    [TIKF] = CARD("tikf", "1/K", "temperature coefficient of ikf", 0),
    DRIFT_CARDS(TRS, "trs1|trs", "trs2", "rs"),
    DRIFT_CARDS(TTT, "ttt1", "ttt2", "tt"),
    DRIFT_CARDS(TM, "tm1", "tm2", "m"),
    DRIFT_CARDS(TBV, "tbv1", "tbv2", "bv"),
};
static const gyr_probe probes[] = {
    [CURRENT] = {"id|current", "A", "through the junction, without what charges it", 0},
    [VOLTAGE] = {"vd", "V", "across the junction, behind rs", 0},
    [CONDUCTANCE] = {"gd", "S", "small-signal conductance", 0},
    [CAPACITANCE] = {"cd", "F", "depletion and diffusion capacitance", 0},
    [CHARGE] = {"charge|qd", "C", "stored charge", 0},
    [POWER] = {"power|p", "W", "turned into heat", 0},
};

typedef struct {
    Device device;
    gyr_unknown inner;
    int32_t charge_flow;
    bool has_extras; /* any of the currents that most models leave out */
    Junction bottom, sidewall, recombination, tunnel;
    Breakdown breakdown, low_breakdown;
    Depletion bottom_charge, sidewall_charge;
    double transit_time, per_forward_knee, per_reverse_knee;
} Work;

static Sloped with_extras(const Work *work, Sloped current, double v) {
    Sloped tunnel = junction_current(&work->tunnel, -v);
    current = sloped_sum(current, (Sloped){-tunnel.value, tunnel.slope});
    current = sloped_sum(current, junction_current(&work->sidewall, v));
    current = sloped_sum(current, breakdown_current(&work->low_breakdown, v));
    if (work->recombination.saturation > 0) {
        /* As in ngspice, it does not grow with reverse bias. */
        double least = -3 * work->bottom.vt;
        Sloped recombination =
            recombination_current(&work->recombination, &work->bottom_charge, fmax(v, least));
        current = sloped_sum(current, (Sloped){recombination.value, v > least ? recombination.slope : 0});
    }
    double root =
               sqrt(current.value * (current.value > 0 ? work->per_forward_knee : -work->per_reverse_knee)),
           share = 1 / (1 + root);
    return (Sloped){current.value * share, current.slope * (1 + root / 2) * share * share};
}

static inline void evaluate(const gyr_part *part, const double *control, gyr_flow *flow) {
    const Work *work = part->work;
    double v = control[0];
    Sloped current = junction_current(&work->bottom, v), charge = depletion_charge(&work->bottom_charge, v);
    if (v < -work->breakdown.onset)
        current = sloped_sum(current, breakdown_current(&work->breakdown, v));
    if (work->has_extras) {
        current = with_extras(work, current, v);
        charge = sloped_sum(charge, depletion_charge(&work->sidewall_charge, v));
    }
    put_current(flow, 0, with_gmin(part, current, v));
    put_charge(
        &flow[work->charge_flow], 0,
        sloped_sum(charge, (Sloped){work->transit_time * current.value, work->transit_time * current.slope}));
}

static void setup(gyr_part *part) {
    Work *work = part->work;
    device_begin(part, evaluate, false, IC_VD);
    work->inner = device_inner_node(part, ANODE, part->param[RS], "junction");
    bool stores = part->param[TT] > 0 || part->param[CJO] > 0 || part->param[CJP] > 0;
    /* Charged through a negative resistance the junction would be unstable, so its charge then bypasses rs.
     */
    bool bypasses = stores && part->param[RS] < 0;
    device_add_port(part, work->inner, part->pin[CATHODE],
                    stores && !bypasses ? CONDUCTS_AND_STORES : GYR_FLOW_CONDUCTS);
    if (bypasses)
        work->charge_flow =
            device_add_flow(part, part->pin[ANODE], part->pin[CATHODE], GYR_ALL_CONTROLS, GYR_FLOW_STORES);
}

static void derive_currents(const gyr_part *part, Work *work, const Temperature *t) {
    const double *p = part->param;
    /* Without a least current, is=0 would also take away the breakdown. */
    work->bottom =
        junction_grown(p[AREA] * fmax(p[IS], 1e-100), log_growth(t, p[EG], p[XTI], p[N]), p[N] * t->vt);
    work->sidewall = junction_grown(p[PJ] * p[JSW], log_growth(t, p[EG], p[XTI], p[NS]),
                                    p[part->given[NS] ? NS : N] * t->vt);
    const double bottom = work->bottom.saturation;
    work->recombination =
        junction_grown(p[AREA] * p[ISR], log_growth(t, p[EG], p[XTI], p[NR]), p[NR] * t->vt);
    work->tunnel = junction_grown(p[AREA] * p[JTUN] + p[PJ] * p[JTUNSW],
                                  log_growth(t, p[KEG] * p[EG], p[XTITUN], p[NTUN]), p[NTUN] * t->vt);
    work->per_forward_knee = inverse_or_zero(p[AREA] * p[IKF] * (1 + p[TIKF] * t->rise));
    work->per_reverse_knee = inverse_or_zero(p[AREA] * p[IKR]);

    double rated = fabs(p[BV]) * drift(t, p + TBV),
           volts = p[BV] != 0 ? rated - p[TCV] * t->rise * (p[TLEV] == 1 ? rated : 1) : INFINITY;
    work->breakdown = breakdown_new(bottom, t->vt, p[part->given[NBV] ? NBV : N], volts, fabs(p[IBV]));
    work->low_breakdown = breakdown_new(p[IBVL] > 0 ? bottom : 0, t->vt, p[NBVL], volts, p[AREA] * p[IBVL]);
}

static Depletion depletion_at(const double *p, const Temperature *t, DepletionLaw law, int per_kelvin,
                              int volts_per_kelvin) {
    return depletion_new(p[TLEVC] == 1 ? depletion_law_shifted(law, t->kelvin - REFERENCE_KELVIN,
                                                               p[per_kelvin], p[volts_per_kelvin])
                                       : depletion_law_at(law, t));
}

static void stamp_initial(gyr_part *part) {
    const double *p = part->param;
    Work *work = part->work;
    const Temperature t = device_begin_stamp(part);
    derive_currents(part, work, &t);
    const Junction *const junctions[] = {
        &work->bottom, &work->sidewall,           &work->recombination,
        &work->tunnel, &work->breakdown.junction, &work->low_breakdown.junction};
    for (size_t k = 0; k < GYR_COUNT(junctions); k++)
        device_note_junction(part, junctions[k]);
    work->transit_time = p[TT] * drift(&t, p + TTT);
    work->bottom_charge = depletion_at(
        p, &t, (DepletionLaw){p[AREA] * p[CJO], p[VJ], p[M] * drift(&t, p + TM), p[FC]}, CTA, TPB);
    work->sidewall_charge =
        depletion_at(p, &t, (DepletionLaw){p[PJ] * p[CJP], p[PHP], p[MJSW], p[FCS]}, CTP, TPHP);
    work->has_extras = p[PJ] + p[ISR] + p[JTUN] + p[IKF] + p[IKR] + p[IBVL] > 0;
    double ohms = p[RS] * drift(&t, p + TRS) / p[AREA];
    if (p[RS] < 0)
        device_stamp_any_resistor(part, part->pin[ANODE], work->inner, ohms);
    else
        device_stamp_resistor(part, part->pin[ANODE], work->inner, ohms);
}

static void step(gyr_part *part) {
    const Work *work = part->work;
    if (device_is_held_off(part)) {
        device_step_held_off(part);
        return;
    }
    const Junction *first_on =
        work->sidewall.critical < work->bottom.critical ? &work->sidewall : &work->bottom;
    double v = part->control[0], previous = part->previous[0];
    part->control[0] =
        v > 0 ? junction_limit(first_on, v, previous) : breakdown_limit(&work->breakdown, v, previous);
    if (part->now->is_first_guess)
        part->control[0] = junction_first_guess(first_on);
    evaluate(part, part->control, part->flow);
}

static double probe(const gyr_part *part, int32_t index) {
    const Work *work = part->work;
    Sample now;
    device_sample(part, &now);
    switch (index) {
    case CURRENT: return now.flow[0].current;
    case VOLTAGE: return now.control[0];
    case CONDUCTANCE: return now.flow[0].conductance[0];
    case CAPACITANCE: return now.flow[work->charge_flow].capacitance[0];
    case CHARGE: return now.flow[work->charge_flow].charge;
    default: return device_loss(part, &now);
    }
}

const gyr_device diode = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS | GYR_MAY_BYPASS,
    .name = "diode",
    .help = "Junction diode",
    .spice = &(const gyr_spice){.letter = "D", .models = "d", .levels = "1", .needs_model = true},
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
