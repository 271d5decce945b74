/* The bipolar transistor's tables and wiring. Its equations are in bjt_flows.c. */
#include "bjt.h"

enum { COLLECTOR, BASE, EMITTER, SUBSTRATE };
enum { I_COLLECTOR, I_BASE, I_EMITTER, V_BE, V_BC, GM, GPI, GMU, GO, CPI, CMU, POWER };

static const gyr_pin pins[] = {{"collector", GYR_ELECTRICAL, 0},
                               {"base", GYR_ELECTRICAL, 0},
                               {"emitter", GYR_ELECTRICAL, 0},
                               {"substrate", GYR_ELECTRICAL, GYR_PIN_OPTIONAL}};
static const gyr_param params[] = {
    SHARED_PARAMS("vceo|icrating|vbe_max|vbc_max|vce_max|pd_max|ic_max|ib_max|te_max|rth0"),
    [AREA] = {"area", "", "how many transistors in parallel", .fallback = 1, GYR_ABOVE_ZERO,
              .flags = GYR_POSITIONAL},
    [AREAB] = {"areab", "", "the same for the base, if it differs", .fallback = 1, GYR_ABOVE_ZERO},
    [AREAC] = {"areac", "", "the same for the collector", .fallback = 1, GYR_ABOVE_ZERO},
    [NPN] = FLAG_CARD("npn", "NPN, as it is by default"),
    [PNP] = FLAG_CARD("pnp", "PNP"),
    [LPNP] = FLAG_CARD("lpnp", "lateral PNP"),
    [SUBS] = FIXED_CARD("subs", "", "the substrate meets the collector (1) or the base (-1); 0: by type", 0,
                        .low = -1, .high = 1, .type = GYR_INTEGER),
    [IS] = CARD("is", "A", "saturation current", 1e-16, GYR_AT_LEAST_ZERO),
    [IBE] =
        CARD("ibe", "A", "with ibc, the emitter's saturation current in place of is", 0, GYR_AT_LEAST_ZERO),
    [IBC] = CARD("ibc", "A", "the collector's", 0, GYR_AT_LEAST_ZERO),
    [BF] = CARD("bf", "", "ideal forward gain", 100, GYR_ABOVE_ZERO),
    [NF] = CARD("nf", "", "forward emission coefficient", 1, GYR_ABOVE_ZERO),
    [VAF] = CARD("vaf|va", "V", "forward Early voltage; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [IKF] = CARD("ikf|ik", "A", "knee of forward high injection; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [NKF] = CARD("nkf|nk", "", "exponent of high injection", 0.5, GYR_AT_LEAST_ZERO),
    [ISE] = CARD("ise|c2", "A", "emitter leakage; above 1e-4, a multiple of is", 0, GYR_AT_LEAST_ZERO),
    [NE] = CARD("ne", "", "its emission coefficient", 1.5, GYR_ABOVE_ZERO),
    [BR] = CARD("br", "", "ideal reverse gain", 1, GYR_ABOVE_ZERO),
    [NR] = CARD("nr", "", "reverse emission coefficient", 1, GYR_ABOVE_ZERO),
    [VAR] = CARD("var|vb", "V", "reverse Early voltage; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [IKR] = CARD("ikr", "A", "knee of reverse high injection; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [ISC] = CARD("isc|c4", "A", "collector leakage; above 1e-4, a multiple of is", 0, GYR_AT_LEAST_ZERO),
    [NC] = CARD("nc", "", "its emission coefficient", 2, GYR_ABOVE_ZERO),
    [ISS] = FIXED_CARD("iss", "A", "saturation current of the substrate junction", 0, GYR_AT_LEAST_ZERO),
    [NS] = CARD("ns", "", "its emission coefficient", 1, GYR_ABOVE_ZERO),
    [RB] = FIXED_CARD("rb", "ohm", "base resistance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [RBM] = FIXED_CARD("rbm", "ohm", "base resistance at high current, if not rb", 0, GYR_AT_LEAST_ZERO),
    [IRB] = CARD("irb", "A", "base current at which it is halfway; 0: it follows the base charge", 0,
                 GYR_AT_LEAST_ZERO),
    [RE] = FIXED_CARD("re", "ohm", "emitter resistance", 0, GYR_AT_LEAST_ZERO),
    [RC] = FIXED_CARD("rc", "ohm", "collector resistance", 0, GYR_AT_LEAST_ZERO),
    [RCO] = FIXED_CARD("rco", "ohm", "resistance of the epitaxial layer; 0 for no quasi-saturation", 0,
                       GYR_AT_LEAST_ZERO),
    [VO] = CARD("vo", "V", "voltage across it at which its carriers slow", 10, GYR_AT_LEAST_ZERO),
    [GAMMA] = CARD("gamma", "", "its doping factor", 1e-11, .low = 0, .high = 0.5),
    [QCO] = CARD("qco", "C", "its charge factor", 0, GYR_AT_LEAST_ZERO),
    [CJE] = CARD("cje", "F", "base-emitter capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [VJE] = CARD("vje|pe", "V", "its potential", 0.75, GYR_ABOVE_ZERO),
    [MJE] = CARD("mje|me", "", "its grading coefficient", 0.33, GYR_AT_LEAST_ZERO),
    [CJC] = CARD("cjc", "F", "base-collector capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [VJC] = CARD("vjc|pc", "V", "its potential", 0.75, GYR_ABOVE_ZERO),
    [MJC] = CARD("mjc|mc", "", "its grading coefficient", 0.33, GYR_AT_LEAST_ZERO),
    [XCJC] = FIXED_CARD("xcjc", "", "share of it that lies behind rb", 1, GYR_AT_LEAST_ZERO),
    [CJS] = FIXED_CARD("cjs|ccs|csub", "F", "substrate capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),
    [VJS] = CARD("vjs|ps", "V", "its potential", 0.75, GYR_ABOVE_ZERO),
    [MJS] = CARD("mjs|ms", "", "its grading coefficient", 0, GYR_AT_LEAST_ZERO),
    [FC] = CARD("fc", "", "share of a potential above which a capacitance is a straight line", 0.5,
                GYR_ZERO_TO_ONE),
    [TF] = CARD("tf", "s", "forward transit time", 0, GYR_AT_LEAST_ZERO),
    [XTF] = CARD("xtf", "", "how much it grows with bias", 0, GYR_AT_LEAST_ZERO),
    [VTF] = CARD("vtf", "V", "scale of its growth with vbc; 0 for none", 0, GYR_AT_LEAST_ZERO),
    [ITF] = CARD("itf", "A", "scale of its growth with current", 0, GYR_AT_LEAST_ZERO),
    [PTF] = FIXED_CARD("ptf", "", "excess phase in degrees at 1/(2*pi*tf)", 0, GYR_AT_LEAST_ZERO),
    [TR] = CARD("tr", "s", "reverse transit time", 0, GYR_AT_LEAST_ZERO),
    [EG] = CARD("eg", "V", "band gap", 1.11),
    [XTI] = CARD("xti|pt", "", "temperature exponent of is", 3),
    [XTB] = CARD("xtb|tb", "", "temperature exponent of the gains", 0),
    [QUASIMOD] = CARD("quasimod", "", "1: rco, vo and gamma follow the temperature", 0, GYR_ZERO_TO_ONE,
                      .type = GYR_INTEGER),
    [VG] = CARD("vg", "V", "band gap for gamma", 1.206),
    [CN] = CARD("cn", "", "temperature exponent of rco; 2.2 for a PNP", 2.42),
    [D] = CARD("d", "", "temperature exponent of vo; 0.52 for a PNP", 0.87),
    [TLEV] = CARD("tlev", "", "1: xtb is a linear coefficient", 0, GYR_ZERO_TO_ONE, .type = GYR_INTEGER),
    [TLEVC] = CARD("tlevc", "", "1: the next six apply", 0, GYR_ZERO_TO_ONE, .type = GYR_INTEGER),
    [CTE] = CARD("cte", "1/K", "temperature coefficient of cje", 0),
    [CTC] = CARD("ctc", "1/K", "temperature coefficient of cjc", 0),
    [CTS] = CARD("cts", "1/K", "temperature coefficient of cjs", 0),
    [TVJE] = CARD("tvje", "V/K", "fall of vje", 0),
    [TVJC] = CARD("tvjc", "V/K", "fall of vjc", 0),
    [TVJS] = CARD("tvjs", "V/K", "fall of vjs", 0),
    DRIFT_CARDS(TBF, "tbf1", "tbf2", "bf, in place of xtb"),
    DRIFT_CARDS(TBR, "tbr1", "tbr2", "br, in place of xtb"),
    DRIFT_CARDS(TNF, "tnf1", "tnf2", "nf"),
    DRIFT_CARDS(TNR, "tnr1", "tnr2", "nr"),
    DRIFT_CARDS(TNE, "tne1", "tne2", "ne"),
    DRIFT_CARDS(TNC, "tnc1", "tnc2", "nc"),
    DRIFT_CARDS(TNS, "tns1", "tns2", "ns"),
    DRIFT_CARDS(TVAF, "tvaf1", "tvaf2", "vaf"),
    DRIFT_CARDS(TVAR, "tvar1", "tvar2", "var"),
    DRIFT_CARDS(TIKF, "tikf1", "tikf2", "ikf"),
    DRIFT_CARDS(TIKR, "tikr1", "tikr2", "ikr"),
    DRIFT_CARDS(TITF, "titf1", "titf2", "itf"),
    DRIFT_CARDS(TIRB, "tirb1", "tirb2", "irb"),
    DRIFT_CARDS(TRB, "trb1|trb", "trb2", "rb"),
    DRIFT_CARDS(TRM, "trm1", "trm2", "rbm"),
    DRIFT_CARDS(TRE, "tre1|tre", "tre2", "re"),
    DRIFT_CARDS(TRC, "trc1|trc", "trc2", "rc"),
    DRIFT_CARDS(TTF, "ttf1", "ttf2", "tf"),
    DRIFT_CARDS(TTR, "ttr1", "ttr2", "tr"),
    DRIFT_CARDS(TMJE, "tmje1", "tmje2", "mje"),
    DRIFT_CARDS(TMJC, "tmjc1", "tmjc2", "mjc"),
    DRIFT_CARDS(TMJS, "tmjs1", "tmjs2", "mjs"),
    [NGSPICE] = {"ngspice", "", "gmin lies across the substrate junction even without cjs or iss",
                 .type = GYR_FLAG},
};
static const gyr_probe probes[] = {
    [I_COLLECTOR] = {"ic", "A", "into the collector, without what charges it", 0},
    [I_BASE] = {"ib", "A", "into the base, likewise", 0},
    [I_EMITTER] = {"ie", "A", "into the emitter, likewise", 0},
    [V_BE] = {"vbe", "V", "behind the series resistances", 0},
    [V_BC] = {"vbc", "V", "likewise", 0},
    [GM] = {"gm", "S", "transconductance", 0},
    [GPI] = {"gpi", "S", "base-emitter conductance", 0},
    [GMU] = {"gmu", "S", "base-collector conductance", 0},
    [GO] = {"go", "S", "output conductance", 0},
    [CPI] = {"cpi", "F", "base-emitter capacitance", 0},
    [CMU] = {"cmu", "F", "base-collector capacitance behind rb", 0},
    [POWER] = {"power|p", "W", "turned into heat", 0},
};

static const uint64_t BOTH_JUNCTIONS = GYR_CONTROL(VBE) | GYR_CONTROL(VBC);

static bool base_resistance_varies(const gyr_part *part) {
    return part->param[RB] > 0 && part->given[RBM] && part->param[RBM] != part->param[RB];
}

static void wire_options(gyr_part *part, Bjt *bjt) {
    const double *p = part->param;
    const gyr_unknown *pin = part->pin;
    bjt->base_resistor = bjt->outer_base = bjt->substrate = bjt->epi_charge = (Port){ABSENT, ABSENT};
    bjt->epi_flow = bjt->lag_flow = ABSENT;
    if (base_resistance_varies(part)) {
        int32_t control = bjt->base_resistor.control = device_add_control(part, pin[BASE], bjt->base);
        bjt->base_resistor.flow = device_add_flow(part, pin[BASE], bjt->base,
                                                  BOTH_JUNCTIONS | GYR_CONTROL(control), GYR_FLOW_CONDUCTS);
    }
    if (p[RB] > 0 && p[XCJC] < 1)
        bjt->outer_base = device_add_port(part, pin[BASE], bjt->collector, GYR_FLOW_STORES);
    if (p[CJS] > 0 || p[ISS] > 0)
        bjt->substrate = bjt->lateral
                             ? device_add_port(part, bjt->base, pin[SUBSTRATE], CONDUCTS_AND_STORES)
                             : device_add_port(part, pin[SUBSTRATE], bjt->collector, CONDUCTS_AND_STORES);
    if (p[RCO] > 0) {
        bjt->epi_charge = device_add_port(part, bjt->base, bjt->epi_edge, GYR_FLOW_STORES);
        bjt->epi_flow =
            device_add_flow(part, bjt->epi_edge, bjt->collector,
                            GYR_CONTROL(VBC) | GYR_CONTROL(bjt->epi_charge.control), GYR_FLOW_CONDUCTS);
    }
    if (p[PTF] > 0) {
        bjt->lagging[0] = gyr_add_node(part, "lead");
        bjt->lagging[1] = gyr_add_node(part, "lag");
        bjt->lag_flow = device_add_flow(part, GYR_GROUND, bjt->lagging[0], BOTH_JUNCTIONS, GYR_FLOW_CONDUCTS);
    }
}

static void setup(gyr_part *part) {
    const double *p = part->param;
    Bjt *bjt = part->work;
    bool p_type = p[PNP] + p[LPNP] > 0;
    device_begin(part, bjt_evaluate, p_type, IC_VBE_VCE);
    bjt->lateral = p[SUBS] != 0 ? p[SUBS] < 0 : p_type;
    bjt->epi_edge = device_inner_node(part, COLLECTOR, p[RC], "collector");
    bjt->collector = p[RCO] > 0
                         ? precharge_add_node(bjt->device.precharge, gyr_add_node(part, "epi"), bjt->epi_edge)
                         : bjt->epi_edge;
    bjt->base = device_inner_node(part, BASE, base_resistance_varies(part) ? INFINITY : p[RB], "base");
    bjt->emitter = device_inner_node(part, EMITTER, p[RE], "emitter");
    device_add_control(part, bjt->base, bjt->emitter);
    device_add_flow(part, bjt->base, bjt->emitter, BOTH_JUNCTIONS, CONDUCTS_AND_STORES);
    device_add_port(part, bjt->base, bjt->collector, CONDUCTS_AND_STORES);
    device_add_flow(part, bjt->collector, bjt->emitter, BOTH_JUNCTIONS, GYR_FLOW_CONDUCTS);
    wire_options(part, bjt);
}

static void stamp_initial(gyr_part *part) {
    const double *p = part->param;
    Bjt *bjt = part->work;
    const Temperature t = device_begin_stamp(part);
    bjt_derive_constants(part, bjt, &t);
    const Junction *const junctions[] = {&bjt->forward, &bjt->reverse, &bjt->emitter_leak,
                                         &bjt->collector_leak, &bjt->substrate_leak};
    for (size_t k = 0; k < GYR_COUNT(junctions); k++)
        device_note_junction(part, junctions[k]);
    device_stamp_resistor(part, part->pin[COLLECTOR], bjt->epi_edge, p[RC] * drift(&t, p + TRC) / p[AREA]);
    device_stamp_resistor(part, part->pin[EMITTER], bjt->emitter, p[RE] * drift(&t, p + TRE) / p[AREA]);
    if (bjt->base_resistor.flow == ABSENT)
        device_stamp_resistor(part, part->pin[BASE], bjt->base, bjt->rb);
    if (bjt->substrate.flow == ABSENT && p[NGSPICE] != 0)
        gyr_stamp_conductance(part, part->pin[SUBSTRATE], bjt->lateral ? bjt->base : bjt->collector,
                              part->world->gmin);
    if (bjt->lag_flow != ABSENT)
        device_stamp_lag(part, (Pair){bjt->collector, bjt->emitter}, bjt->lagging,
                         p[PTF] * GYR_PI / 180 * p[TF]);
}

static double probe(const gyr_part *part, int32_t index) {
    const Bjt *bjt = part->work;
    Sample now;
    device_sample(part, &now);
    const gyr_flow *emitter = &now.flow[BASE_EMITTER], *collector = &now.flow[BASE_COLLECTOR],
                   *transport = &now.flow[TRANSPORT];
    double substrate = bjt->substrate.flow == ABSENT ? 0 : now.flow[bjt->substrate.flow].current;
    switch (index) {
    case I_COLLECTOR: return transport->current - collector->current - (bjt->lateral ? 0 : substrate);
    case I_BASE: return emitter->current + collector->current + (bjt->lateral ? substrate : 0);
    case I_EMITTER: return -transport->current - emitter->current;
    case V_BE: return now.control[VBE];
    case V_BC: return now.control[VBC];
    case GM: return transport->conductance[VBE] + transport->conductance[VBC];
    case GPI: return emitter->conductance[VBE];
    case GMU: return collector->conductance[VBC];
    case GO: return -transport->conductance[VBC];
    case CPI: return emitter->capacitance[VBE];
    case CMU: return collector->capacitance[VBC];
    default:
        /* The filter's input is a signal, and takes no power. */
        if (bjt->lag_flow != ABSENT)
            now.flow[bjt->lag_flow].current = 0;
        return device_loss(part, &now);
    }
}

const gyr_device bipolar_transistor = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS | GYR_MAY_BYPASS,
    .name = "bjt",
    .help = "Bipolar transistor (Gummel-Poon)",
    .spice = &(const gyr_spice){.letter = "Q", .models = "npn pnp lpnp", .levels = "1", .needs_model = true},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .probes = GYR_TABLE(probes),
    .work_size = sizeof(Bjt),
    .setup = setup,
    .reset = device_reset,
    .stamp_initial = stamp_initial,
    .step = bjt_step,
    .probe = probe,
};
