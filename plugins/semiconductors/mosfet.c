/* A MOSFET around its channel: series resistances, bulk junctions, overlap and gate charge. */
#include "mosfet.h"

#include "fet.h"

enum { DRAIN, GATE, SOURCE, BULK };
enum { CHANNEL }; /* the first flow */
enum { I_DRAIN, I_BULK, I_SOURCE, V_GS, V_DS, V_BS, VON, VDSAT, GM, GDS, GMBS, CGS, CGD, CGB, POWER };

const gyr_pin mosfet_pins[] = {{"drain", GYR_ELECTRICAL, 0},
                               {"gate", GYR_ELECTRICAL, 0},
                               {"source", GYR_ELECTRICAL, 0},
                               {"bulk", GYR_ELECTRICAL, 0}};
const gyr_probe mosfet_probes[] = {
    [I_DRAIN] = {"id", "A", "into the drain, without what charges it", 0},
    [I_BULK] = {"ib", "A", "into the bulk, likewise", 0},
    [I_SOURCE] = {"is", "A", "into the source, likewise", 0},
    [V_GS] = {"vgs", "V", "behind the series resistances", 0},
    [V_DS] = {"vds", "V", "likewise", 0},
    [V_BS] = {"vbs", "V", "likewise", 0},
    [VON] = {"von", "V", "threshold at this bias", 0},
    [VDSAT] = {"vdsat", "V", "drain voltage at which it saturates", 0},
    [GM] = {"gm", "S", "transconductance", 0},
    [GDS] = {"gds", "S", "output conductance", 0},
    [GMBS] = {"gmbs|gmb", "S", "transconductance of the bulk", 0},
    [CGS] = {"cgs", "F", "Meyer's gate-source capacitance, without the overlap", 0},
    [CGD] = {"cgd", "F", "the same to the drain", 0},
    [CGB] = {"cgb", "F", "the same to the bulk", 0},
    [POWER] = {"power|p", "W", "turned into heat", 0},
};

static inline void evaluate_junction(const gyr_part *part, const BulkJunction *end, double v,
                                     gyr_flow *flow) {
    Sloped current = junction_current(&end->junction, v);
    double tt = part->param[TT];
    put_current(flow, VBS, with_gmin(part, current, v));
    put_charge(flow, VBS,
               sloped_sum(sloped_sum(depletion_charge(&end->bottom, v), depletion_charge(&end->sidewall, v)),
                          (Sloped){tt * current.value, tt * current.slope}));
}

static void evaluate(const gyr_part *part, const double *v, gyr_flow *flow) {
    const Mosfet *mosfet = part->work;
    const bool forward = v[VDS] >= 0;
    const Bias bias = bias_of(v);
    const Channel channel = mosfet->law(part, &bias);
    flow[CHANNEL].current = forward ? channel.current.value : -channel.current.value;
    for (int k = VGS; k <= VBS; k++)
        flow[CHANNEL].conductance[k] = forward ? channel.current.slope[k] : -channel.current.slope[k];

    if (mosfet->source_junction.flow != ABSENT)
        evaluate_junction(part, &mosfet->source_junction, v[VBS], &flow[mosfet->source_junction.flow]);
    if (mosfet->drain_junction.flow != ABSENT) {
        gyr_flow *drain = &flow[mosfet->drain_junction.flow];
        evaluate_junction(part, &mosfet->drain_junction, v[VBS] - v[VDS], drain);
        drain->conductance[VDS] = -drain->conductance[VBS];
        drain->capacitance[VDS] = -drain->capacitance[VBS];
    }

    if (mosfet->gate_flows == ABSENT)
        return;
    const GateCharges charges = gate_charges(part, v, &bias, &channel);
    for (int to = 0; to < GATE_FLOWS; to++) {
        gyr_flow *gate = &flow[mosfet->gate_flows + to];
        gate->charge = charges.charge[to].value;
        for (int k = VGS; k <= VBS; k++)
            gate->capacitance[k] = charges.charge[to].slope[k];
    }
}

/* The channel and the gate's charges at part->now. */
static Channel look_at_gate(const gyr_part *part, GateCharges *charges) {
    double v[VBS + 1];
    device_read_controls(part, v);
    const Bias bias = bias_of(v);
    const Channel channel = ((const Mosfet *)part->work)->law(part, &bias);
    *charges = gate_charges(part, v, &bias, &channel);
    return channel;
}

void mosfet_pre_step(gyr_part *part) {
    GateCharges charges;
    double v[VBS + 1];
    if (((const Mosfet *)part->work)->gate_flows == ABSENT)
        return;
    device_read_controls(part, v);
    if (gate_path_starts_near(part, v))
        return;
    look_at_gate(part, &charges);
    *(GatePath *)part->state = charges.here;
}

/* The gate's charges depend on the point that their path starts from, so that is set first. */
void mosfet_reset(gyr_part *part) {
    if (part->given[IC])
        mosfet_pre_step(part);
    device_reset(part);
}

static double end_resistance(const gyr_part *part, int32_t ohms, int32_t squares) {
    return part->given[ohms] ? part->param[ohms] : part->param[RSH] * part->param[squares];
}

static int32_t add_junction(gyr_part *part, gyr_unknown bulk, gyr_unknown end, uint64_t controls) {
    const double *p = part->param;
    const bool stores = p[CBD] + p[CBS] + p[CJ] * (p[AD] + p[AS]) + p[CJSW] * (p[PD] + p[PS]) > 0;
    return bulk == end
               ? ABSENT
               : device_add_flow(part, bulk, end, controls, stores ? CONDUCTS_AND_STORES : GYR_FLOW_CONDUCTS);
}

void mosfet_setup(gyr_part *part, ChannelLaw *law) {
    const double *p = part->param;
    Mosfet *mosfet = part->work;
    device_begin(part, evaluate, p[PMOS] != 0, IC_VDS_VGS_VBS);
    mosfet->law = law;
    mosfet->drain = device_inner_node(part, DRAIN, end_resistance(part, RD, NRD), "drain");
    mosfet->gate = device_inner_node(part, GATE, p[RG], "gate");
    mosfet->source = device_inner_node(part, SOURCE, end_resistance(part, RS, NRS), "source");
    mosfet->bulk = device_inner_node(part, BULK, p[RB], "bulk");
    device_add_control(part, mosfet->gate, mosfet->source);
    device_add_control(part, mosfet->drain, mosfet->source);
    device_add_control(part, mosfet->bulk, mosfet->source);
    device_add_flow(part, mosfet->drain, mosfet->source, GYR_ALL_CONTROLS, GYR_FLOW_CONDUCTS);
    mosfet->source_junction.flow = add_junction(part, mosfet->bulk, mosfet->source, GYR_CONTROL(VBS));
    mosfet->drain_junction.flow =
        add_junction(part, mosfet->bulk, mosfet->drain, GYR_CONTROL(VBS) | GYR_CONTROL(VDS));
    mosfet->gate_flows = ABSENT;
    if (p[TOX] == 0)
        return;
    mosfet->gate_flows =
        device_add_flow(part, mosfet->gate, mosfet->source, GYR_ALL_CONTROLS, GYR_FLOW_STORES);
    device_add_flow(part, mosfet->gate, mosfet->drain, GYR_ALL_CONTROLS, GYR_FLOW_STORES);
    device_add_flow(part, mosfet->gate, mosfet->bulk, GYR_ALL_CONTROLS, GYR_FLOW_STORES);
}

static void derive_junction(const gyr_part *part, const Temperature *t, BulkJunction *end, int32_t area,
                            int32_t perimeter, int32_t capacitance) {
    const double *p = part->param;
    bool by_area = p[JS] > 0 && p[AD] > 0 && p[AS] > 0;
    double growth = (band_gap(t->nominal) * t->ratio - band_gap(t->kelvin)) / (p[N] * t->vt);
    end->junction =
        junction_grown((by_area ? p[JS] * p[area] : p[IS]) + p[JSSW] * p[perimeter], growth, p[N] * t->vt);
    DepletionLaw bottom = {part->given[capacitance] ? p[capacitance] : p[CJ] * p[area], p[PB], p[MJ], p[FC]},
                 sidewall = {p[CJSW] * p[perimeter], p[part->given[PBSW] ? PBSW : PB], p[MJSW], p[FC]};
    end->bottom = depletion_new(depletion_law_at(bottom, t));
    end->sidewall = depletion_new(depletion_law_at(sidewall, t));
}

void mosfet_stamp(gyr_part *part, const Temperature *t, double intrinsic_carriers) {
    const double *p = part->param;
    const gyr_unknown *pin = part->pin;
    Mosfet *mosfet = part->work;
    const Process process = mosfet->process = process_derive(part, t, intrinsic_carriers);
    derive_junction(part, t, &mosfet->source_junction, AS, PS, CBS);
    derive_junction(part, t, &mosfet->drain_junction, AD, PD, CBD);
    device_note_junction(part, &mosfet->source_junction.junction);
    device_note_junction(part, &mosfet->drain_junction.junction);
    device_stamp_resistor(part, pin[DRAIN], mosfet->drain, end_resistance(part, RD, NRD));
    device_stamp_resistor(part, pin[SOURCE], mosfet->source, end_resistance(part, RS, NRS));
    device_stamp_resistor(part, pin[GATE], mosfet->gate, p[RG]);
    device_stamp_resistor(part, pin[BULK], mosfet->bulk, p[RB]);
    if (p[RDS] > 0)
        device_stamp_resistor(part, mosfet->drain, mosfet->source, p[RDS]);
    device_stamp_capacitor(part, mosfet->gate, mosfet->source, p[CGSO] * process.width);
    device_stamp_capacitor(part, mosfet->gate, mosfet->drain, p[CGDO] * process.width);
    device_stamp_capacitor(part, mosfet->gate, mosfet->bulk, p[CGBO] * process.length);
}

void mosfet_step(gyr_part *part) {
    const Mosfet *mosfet = part->work;
    const Process *process = &mosfet->process;
    double *v = part->control;
    const double *previous = part->previous;
    if (device_is_held_off(part)) {
        device_step_held_off(part);
        return;
    }
    double reverse_bias = (previous[VDS] < 0 ? previous[VDS] : 0) - previous[VBS];
    double threshold =
        process->built_in +
        process->gamma * (reverse_bias > 0 ? sqrt(process->phi + reverse_bias) : process->root_phi);
    channel_limit(&v[VGS], &v[VDS], previous[VGS], previous[VDS], threshold);
    bulk_limit(&mosfet->source_junction.junction, &mosfet->drain_junction.junction, v, previous);
    evaluate(part, v, part->flow);
}

static double junction_amps(const BulkJunction *end, const Sample *sample) {
    return end->flow == ABSENT ? 0 : sample->flow[end->flow].current;
}

double mosfet_probe(const gyr_part *part, int32_t index) {
    const Mosfet *mosfet = part->work;
    Sample now;
    device_sample(part, &now);
    const gyr_flow *channel = &now.flow[CHANNEL];
    GateCharges gate;
    double source = junction_amps(&mosfet->source_junction, &now),
           drain = junction_amps(&mosfet->drain_junction, &now);
    switch (index) {
    case I_DRAIN: return channel->current - drain;
    case I_BULK: return source + drain;
    case I_SOURCE: return -channel->current - source;
    case V_GS: return now.control[VGS];
    case V_DS: return now.control[VDS];
    case V_BS: return now.control[VBS];
    case VON: return look_at_gate(part, &gate).von.value;
    case VDSAT: return look_at_gate(part, &gate).vdsat.value;
    case GM: return channel->conductance[VGS];
    case GDS: return channel->conductance[VDS];
    case GMBS: return channel->conductance[VBS];
    case CGS:
    case CGD:
    case CGB: look_at_gate(part, &gate); return gate.here.from[index - CGS].capacitance;
    default: return device_loss(part, &now);
    }
}
