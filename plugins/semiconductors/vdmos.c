#include "vdmos.h"

enum { ID, CHANNEL_CURRENT, BODY_CURRENT, GATE_VOLTAGE, DRAIN_VOLTAGE, GM, GDS, CGD, CDS, POWER };

static const gyr_pin pins[] = {
    {"drain", GYR_ELECTRICAL, 0},
    {"gate", GYR_ELECTRICAL, 0},
    {"source", GYR_ELECTRICAL, 0},
    /* LTspice writes a bulk node, and ngspice two thermal ones, which only `thermal` connects. */
    {"unused", GYR_ELECTRICAL, GYR_PIN_OPTIONAL},
    {"unused2", GYR_ELECTRICAL, GYR_PIN_OPTIONAL},
};
const gyr_param vdmos_params[] = {
    SHARED_PARAMS("vds|ron|qg|phi|rth_ext|derating|vgs_max|vgd_max|vds_max|vgsr_max|"
                  "vgdr_max|pd_max|id_max|idr_max|te_max"),
    [PCHAN] = FLAG_CARD("pchan|vdmosp", "p-channel"),
    [NCHAN] = FLAG_CARD("nchan|vdmosn", "n-channel, as it is by default"),
    [THERMAL] = {"thermal", "", "it heats itself; see thermal_vdmos", .flags = GYR_FIXED, .type = GYR_FLAG},
    [L] = CARD("l", "", "length; kp is scaled by w/l", 1, GYR_ABOVE_ZERO),
    [W] = CARD("w", "", "width", 1, GYR_ABOVE_ZERO),
    [VTO] = CARD("vto|vt0|vth0", "V", "threshold voltage", 0),
    [KP] = CARD("kp", "A/V^2", "transconductance", 1, GYR_AT_LEAST_ZERO),
    [LAMBDA] = CARD("lambda", "1/V", "channel-length modulation", 0, GYR_AT_LEAST_ZERO),
    [THETA] = CARD("theta", "1/V", "fall of mobility with gate voltage", 0, GYR_AT_LEAST_ZERO),
    [MTRIODE] = CARD("mtriode", "", "factor on the conductance in the triode region", 1, GYR_ABOVE_ZERO),
    [KSUBTHRES] =
        CARD("ksubthres", "V", "width of weak inversion; 0 for a sharp threshold", 0.1, GYR_AT_LEAST_ZERO),
    [SUBSHIFT] = CARD("subshift", "V", "shift of the threshold", 0),
    [RD] = FIXED_CARD("rd", "ohm", "drain resistance", 0, GYR_AT_LEAST_ZERO),
    [RS] = FIXED_CARD("rs", "ohm", "source resistance", 0, GYR_AT_LEAST_ZERO),
    [RG] = FIXED_CARD("rg", "ohm", "gate resistance", 0, GYR_AT_LEAST_ZERO),
    [RDS] = CARD("rds", "ohm", "leak from drain to source; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [RQ] = FIXED_CARD("rq", "ohm", "quasi-saturation: rd grows by rq*vds/(vds + vq)", 0, GYR_AT_LEAST_ZERO),
    [VQ] = FIXED_CARD("vq", "V", "see rq", 0),
    [CGS] = CARD("cgs", "F", "gate-source capacitance", 0, GYR_AT_LEAST_ZERO),
    [CGDMIN] = CARD("cgdmin", "F", "least gate-drain capacitance", 0, GYR_AT_LEAST_ZERO),
    [CGDMAX] = CARD("cgdmax", "F", "largest gate-drain capacitance", 0, GYR_AT_LEAST_ZERO),
    [A] = CARD("a", "1/V", "how sharply it goes from one to the other", 1, GYR_AT_LEAST_ZERO),
    [IS] = CARD("is", "A", "saturation current of the body diode", 1e-14, GYR_AT_LEAST_ZERO),
    [N] = CARD("n", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [RB] = FIXED_CARD("rb", "ohm", "its series resistance", 0, GYR_AT_LEAST_ZERO),
    [BV] = CARD("bv", "V", "its breakdown voltage; 0 for none", 0),
    [IBV] = CARD("ibv", "A", "current at bv", 1e-10),
    [NBV] = CARD("nbv", "", "emission coefficient of breakdown", 1, GYR_ABOVE_ZERO),
    [TT] = CARD("tt", "s", "transit time of the body diode", 0, GYR_AT_LEAST_ZERO),
    [CJO] = CARD("cjo|cj0", "F", "its capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [VJ] = CARD("vj|pb", "V", "its junction potential", 0.8, GYR_ABOVE_ZERO),
    [M] = CARD("m|mj", "", "its grading coefficient", 0.5, GYR_AT_LEAST_ZERO),
    [FC] = CARD("fc", "", "share of vj above which its capacitance is a straight line", 0.5, GYR_ZERO_TO_ONE),
    [EG] = CARD("eg", "V", "band gap", 1.11),
    [XTI] = CARD("xti", "", "temperature exponent of is", 3),
    [TCVTH] = CARD("tcvth", "V/K", "fall of the size of the threshold, whatever its sign", 0),
    [VTOTC] = CARD("vtotc", "V/K", "rise of vto", 0),
    [MU] = CARD("mu|bex", "", "temperature exponent of kp", -1.5),
    [TEXP0] = CARD("texp0", "", "temperature exponent of rd, in place of trd1 and trd2", 0),
    [TEXP1] = CARD("texp1", "", "temperature exponent of rq", 0.3),
    DRIFT_CARDS(TRD, "trd1", "trd2", "rd"),
    DRIFT_CARDS(TRS, "trs1", "trs2", "rs"),
    DRIFT_CARDS(TRG, "trg1", "trg2", "rg"),
    DRIFT_CARDS(TRB, "trb1", "trb2", "rb"),
    DRIFT_CARDS(TKSUBTHRES, "tksubthres1", "tksubthres2", "ksubthres"),
    [RTHJC] = CARD("rthjc", "K/W", "with thermal: from junction to case", 1, GYR_AT_LEAST_ZERO),
    [RTHCA] = CARD("rthca", "K/W", "from case to ambient", 23, GYR_AT_LEAST_ZERO),
    [CTHJ] = CARD("cthj", "J/K", "heat capacity of the junction", 1e-5, GYR_AT_LEAST_ZERO),
};
const gyr_probe vdmos_probes[] = {
    [ID] = {"id", "A", "through the channel and the body diode, without what charges them", 0},
    [CHANNEL_CURRENT] = {"ichannel", "A", "through the channel alone", 0},
    [BODY_CURRENT] = {"idio", "A", "forward through the body diode", 0},
    [GATE_VOLTAGE] = {"vgs", "V", "behind rg and rs", 0},
    [DRAIN_VOLTAGE] = {"vds", "V", "behind rd and rs", 0},
    [GM] = {"gm", "S", "transconductance", 0},
    [GDS] = {"gds", "S", "output conductance", 0},
    [CGD] = {"cgd", "F", "gate-drain capacitance", 0},
    [CDS] = {"cds", "F", "capacitance of the body diode", 0},
    [POWER] = {"power|p", "W", "turned into heat", 0},
};
const gyr_event_kind vdmos_events[] = {
    {"avalanche", "in a transient, the drain passed the breakdown voltage bv"}};

/* Of bv: the voltage must fall below this before another avalanche is reported. */
static const double AVALANCHE_CLEARS = 0.95;

void vdmos_add_controls(gyr_part *part, Evaluate *evaluate) {
    const double *p = part->param;
    const gyr_unknown *pin = part->pin;
    Vdmos *work = part->work;
    device_begin(part, evaluate, p[PCHAN] != 0, IC_VDS_VGS);
    if (part->world->stop_time > 0 && (p[BV] != 0 || gyr_may_change(part, BV)))
        gyr_use_guards(part, 1);
    work->has_drift = p[RQ] > 0 && p[VQ] != 0;
    if (work->has_drift && p[RD] == 0)
        gyr_refuse(part, "rq adds to rd, so rd must be above 0");
    work->drain = device_inner_node(part, DRAIN, work->has_drift ? INFINITY : p[RD], "drain");
    work->gate = device_inner_node(part, GATE, p[RG], "gate");
    work->source = device_inner_node(part, SOURCE, p[RS], "source");
    work->body = device_inner_node(part, SOURCE, p[RB], "body");
    device_add_control(part, work->gate, work->source);
    device_add_control(part, work->drain, work->source);
    device_add_control(part, work->body, pin[DRAIN]);
    if (!work->has_drift)
        return;
    device_add_control(part, pin[DRAIN], pin[SOURCE]);
    device_add_control(part, pin[DRAIN], work->drain);
}

void vdmos_add_flows(gyr_part *part, uint64_t further) {
    const Vdmos *work = part->work;
    const uint64_t channel = GYR_CONTROL(VGS) | GYR_CONTROL(VDS);
    device_add_flow(part, work->drain, work->source, channel | further, GYR_FLOW_CONDUCTS);
    device_add_flow(part, work->gate, work->drain, channel, GYR_FLOW_STORES);
    device_add_flow(part, work->body, part->pin[DRAIN], GYR_CONTROL(VBODY) | further, CONDUCTS_AND_STORES);
    if (work->has_drift)
        device_add_flow(part, part->pin[DRAIN], work->drain,
                        GYR_CONTROL(VPINS) | GYR_CONTROL(VDRIFT) | further, GYR_FLOW_CONDUCTS);
}

static void evaluate(const gyr_part *part, const double *control, gyr_flow *flow) {
    vdmos_flows(part, &((const Vdmos *)part->work)->law, control, flow);
}

static void setup(gyr_part *part) {
    if (part->param[THERMAL] != 0)
        gyr_refuse(part,
                   "write thermal after five nodes and the model: drain, gate, source, junction and case");
    vdmos_add_controls(part, evaluate);
    vdmos_add_flows(part, 0);
}

static void stamp_initial(gyr_part *part) {
    const double *p = part->param;
    const gyr_unknown *pin = part->pin;
    Vdmos *work = part->work;
    const Temperature t = device_begin_stamp(part);
    work->law = vdmos_law(part, &t);
    device_note_junction(part, &work->law.junction);
    device_note_junction(part, &work->law.breakdown.junction);
    if (!work->has_drift)
        device_stamp_resistor(part, pin[DRAIN], work->drain, work->law.rd);
    device_stamp_resistor(part, pin[GATE], work->gate, work->law.rg);
    device_stamp_resistor(part, pin[SOURCE], work->source, work->law.rs);
    device_stamp_resistor(part, pin[SOURCE], work->body, work->law.rb);
    if (p[RDS] > 0)
        device_stamp_resistor(part, pin[DRAIN], pin[SOURCE], p[RDS]);
    device_stamp_capacitor(part, work->gate, work->source, p[CGS]);
}

static void step(gyr_part *part) {
    if (device_is_held_off(part)) {
        device_step_held_off(part);
        return;
    }
    vdmos_limit(part, &((const Vdmos *)part->work)->law);
    evaluate(part, part->control, part->flow);
}

void vdmos_guards(const gyr_part *part, double *value) {
    const Pair body = ((const Vdmos *)part->work)->device.controls[VBODY];
    const double reverse = part->now->x[body.minus] - part->now->x[body.plus], limit = fabs(part->param[BV]);
    if (limit == 0 || part->mode == GYR_FAILED)
        value[0] = 1;
    else
        value[0] = *(const bool *)part->state ? reverse - AVALANCHE_CLEARS * limit : limit - reverse;
}

void vdmos_on_event(gyr_part *part, uint32_t reason, int32_t index) {
    bool *is_in_avalanche = part->state;
    (void)reason;
    (void)index;
    *is_in_avalanche = !*is_in_avalanche;
    if (*is_in_avalanche)
        gyr_emit(part, "avalanche", "its drain passed bv = %g V", fabs(part->param[BV]));
}

double vdmos_probe(const Sample *now, int32_t index, double watts) {
    switch (index) {
    case ID: return now->flow[CHANNEL].current - now->flow[BODY].current;
    case CHANNEL_CURRENT: return now->flow[CHANNEL].current;
    case BODY_CURRENT: return now->flow[BODY].current;
    case GATE_VOLTAGE: return now->control[VGS];
    case DRAIN_VOLTAGE: return now->control[VDS];
    case GM: return now->flow[CHANNEL].conductance[VGS];
    case GDS: return now->flow[CHANNEL].conductance[VDS];
    case CGD: return now->flow[MILLER].capacitance[VGS];
    case CDS: return now->flow[BODY].capacitance[VBODY];
    default: return watts;
    }
}

static double probe(const gyr_part *part, int32_t index) {
    Sample now;
    device_sample(part, &now);
    return vdmos_probe(&now, index, device_loss(part, &now));
}

const gyr_device vdmos = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS | GYR_MAY_BYPASS,
    .name = "vdmos",
    .help = "Vertical power MOSFET",
    .spice = &(const gyr_spice){.letter = "M", .models = "vdmos vdmosn vdmosp", .needs_model = true},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(vdmos_params),
    .probes = GYR_TABLE(vdmos_probes),
    .work_size = sizeof(Vdmos),
    .setup = setup,
    .reset = device_reset,
    .stamp_initial = stamp_initial,
    .step = step,
    .probe = probe,
    .events = GYR_TABLE(vdmos_events),
    .state_size = sizeof(bool),
    .declare = gyr_declare_discrete,
    .guards = vdmos_guards,
    .on_event = vdmos_on_event,
};
