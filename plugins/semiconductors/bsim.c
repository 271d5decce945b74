#include "bsim.h"

#include "fet.h"

#include <stdlib.h>

enum { DRAIN_FLOW, GATE_FLOW }; /* each runs to the source */
enum { I_DRAIN, I_GATE, I_BULK, I_SOURCE, V_GS, V_DS, V_BS, VTH, VDSAT, GM, GDS, GMBS, CGG, CGS, CGD, POWER };

const gyr_pin bsim_pins[] = {{"drain", GYR_ELECTRICAL, 0},
                             {"gate", GYR_ELECTRICAL, 0},
                             {"source", GYR_ELECTRICAL, 0},
                             {"bulk", GYR_ELECTRICAL, 0}};
const gyr_probe bsim_probes[] = {
    [I_DRAIN] = {"id", "A", "into the drain, without what charges it", 0},
    [I_GATE] = {"ig", "A", "into the gate, likewise", 0},
    [I_BULK] = {"ib", "A", "into the bulk, likewise", 0},
    [I_SOURCE] = {"is", "A", "into the source, likewise", 0},
    [V_GS] = {"vgs", "V", "behind the series resistances", 0},
    [V_DS] = {"vds", "V", "likewise", 0},
    [V_BS] = {"vbs", "V", "likewise", 0},
    [VTH] = {"vth|von", "V", "threshold at this bias", 0},
    [VDSAT] = {"vdsat", "V", "drain voltage at which it saturates", 0},
    [GM] = {"gm", "S", "transconductance", 0},
    [GDS] = {"gds", "S", "output conductance", 0},
    [GMBS] = {"gmbs|gmb", "S", "transconductance of the bulk", 0},
    [CGG] = {"cgg", "F", "slope of the gate's charge against its voltage, without the overlap", 0},
    [CGS] = {"cgs", "F", "the same against the source's", 0},
    [CGD] = {"cgd", "F", "the same against the drain's", 0},
    [POWER] = {"power|p", "W", "turned into heat", 0},
};

/* ---- Size ---- */

/* `row` is lint or wint. With `for_charge`, the rows four further on apply where they are given. */
static double offset_of(const gyr_part *part, int32_t row, bool for_charge, Drawn drawn) {
    double term[BIN_ROWS];
    for (int k = 0; k < BIN_ROWS; k++)
        term[k] = part->param[row + k + (for_charge && part->given[row + k + DLC - LINT] ? DLC - LINT : 0)];
    double by_length = pow(drawn.length, -part->param[row + LLN - LINT]),
           by_width = pow(drawn.width, -part->param[row + LWN - LINT]);
    return term[0] + term[1] * by_length + term[2] * by_width + term[3] * by_length * by_width;
}

Size bsim_size(gyr_part *part, Drawn full, Drawn drawn) {
    Size size = {full.length - 2 * offset_of(part, LINT, false, drawn),
                 full.width - 2 * offset_of(part, WINT, false, drawn),
                 full.length - 2 * offset_of(part, LINT, true, drawn),
                 full.width - 2 * offset_of(part, WINT, true, drawn)};
    double length = fmin(size.length, size.cv_length), width = fmin(size.width, size.cv_width);
    if (length > 0 && width > 0)
        return size;
    gyr_refuse(
        part,
        "its channel is %g m long and %g m wide once lint, wint, dlc and dwc are taken off; check l and w",
        length, width);
    return (Size){1, 1, 1, 1};
}

double bsim_binned(const gyr_part *part, const Size *size, int32_t row, double plain) {
    const double *p = part->param + row, unit = part->param[BINUNIT] == 1 ? 1e-6 : 1;
    double per_length = unit / size->length, per_width = unit / size->width;
    return plain + p[1] * per_length + p[2] * per_width + p[3] * per_length * per_width;
}

double bsim_version(const gyr_part *part, double otherwise) {
    if (!part->given[VERSION])
        return otherwise;
    /* By whole numbers, since strtod() would follow the locale of a program that embeds the engine. */
    char *rest = NULL;
    long major = strtol(part->given[VERSION]->text, &rest, 10);
    int minor = rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9' ? rest[1] - '0' : 0;
    return ((double)major * 10 + minor) / 10;
}

/* ---- Junctions and overlap ---- */

DepletionLaw bsim_depletion(const gyr_part *part, const Temperature *t, const int32_t rows[3], int32_t drift,
                            double size) {
    const double *p = part->param;
    const DepletionLaw law = {p[rows[0]] * size, fmax(p[rows[1]], 0.1), p[rows[2]], 0};
    return depletion_law_shifted(law, t->rise, p[drift], p[drift + 1]);
}

void bsim_derive_junction(End *end, const EndLaw *law) {
    Junction *junction = &end->junction;
    *junction = junction_new(law->saturation, law->vt);
    if (law->knee > 0 && junction->saturation > 0) {
        junction->highest = fmin(junction->highest, law->vt * log1p(law->knee / law->saturation));
        junction->critical = fmin(junction->critical, junction->highest);
    }
    DepletionLaw sidewall = law->sidewall, gate_side = law->gate_side;
    /* Most models grade both alike, and one power then serves the two. */
    if (sidewall.potential == gate_side.potential && sidewall.grading == gate_side.grading) {
        sidewall.zero_bias += gate_side.zero_bias;
        gate_side.zero_bias = 0;
    }
    end->bottom = depletion_new(law->bottom);
    end->sidewall = depletion_new(sidewall);
    end->gate_side = depletion_new(gate_side);
}

static inline Terminal junction_at(const gyr_part *part, const End *end, Dual v) {
    const double tt = part->param[TT];
    Sloped current = junction_current(&end->junction, v.value),
           charge =
               sloped_sum(depletion_charge(&end->bottom, v.value), depletion_charge(&end->sidewall, v.value));
    charge = sloped_sum(charge, depletion_charge(&end->gate_side, v.value));
    charge = sloped_sum(charge, (Sloped){tt * current.value, tt * current.slope});
    current = with_gmin(part, current, v.value);
    return (Terminal){chain(v, current.value, current.slope), chain(v, charge.value, charge.slope)};
}

/* Without the fixed part, which is stamped. */
static inline Dual overlap_charge(const Overlap *overlap, Dual v) {
    const double rounding = overlap->rounding;
    Dual depth = rounding > 0 ? soft_positive(affine(-1, v, -rounding), 4 * rounding)
                              : greater(scaled(-1, v), constant(0));
    Dual root = root_of(affine(4 / overlap->kappa, depth, 1));
    return scaled(overlap->doped,
                  plus(plus(v, depth), affine(-overlap->kappa / 2, root, overlap->kappa / 2)));
}

/* ---- Flows ---- */

static inline Intrinsic intrinsic_at(const gyr_part *part, const double *v) {
    const Bias bias = bias_of(v);
    Intrinsic in = {0};
    ((const Bsim *)part->work)->law(part, &bias, &in);
    if (v[VDS] >= 0)
        return in;
    /* The drain is then the end through which everything returns. */
    in.drain.current = scaled(-1, plus(in.drain.current, plus(in.gate.current, in.bulk.current)));
    in.drain.charge = scaled(-1, plus(in.drain.charge, plus(in.gate.charge, in.bulk.charge)));
    return in;
}

static inline void add_to(Terminal *terminal, double sign, Terminal more) {
    terminal->current = plus_scaled(terminal->current, sign, more.current);
    terminal->charge = plus_scaled(terminal->charge, sign, more.charge);
}

static inline void put_terminal(gyr_flow *flow, const Terminal *terminal) {
    flow->current = terminal->current.value;
    flow->charge = terminal->charge.value;
    for (int k = VGS; k <= VBS; k++) {
        flow->conductance[k] = terminal->current.slope[k];
        flow->capacitance[k] = terminal->charge.slope[k];
    }
}

static inline Intrinsic whole_at(const gyr_part *part, const double *v) {
    const Bsim *bsim = part->work;
    Intrinsic all = intrinsic_at(part, v);
    const Dual vgs = variable(v[VGS], VGS), vds = variable(v[VDS], VDS), vbs = variable(v[VBS], VBS);
    const Terminal drain_junction = junction_at(part, &bsim->drain, minus(vbs, vds));
    add_to(&all.bulk, 1, drain_junction);
    add_to(&all.drain, -1, drain_junction);
    if (bsim->bulk_flow != ABSENT)
        add_to(&all.bulk, 1, junction_at(part, &bsim->source, vbs));
    if (bsim->source.overlap.doped != 0)
        all.gate.charge = plus(all.gate.charge, overlap_charge(&bsim->source.overlap, vgs));
    if (bsim->drain.overlap.doped != 0) {
        Dual charge = overlap_charge(&bsim->drain.overlap, minus(vgs, vds));
        all.gate.charge = plus(all.gate.charge, charge);
        all.drain.charge = minus(all.drain.charge, charge);
    }
    return all;
}

static inline void put_flows(const Bsim *bsim, const Intrinsic *all, gyr_flow *flow) {
    put_terminal(&flow[DRAIN_FLOW], &all->drain);
    put_terminal(&flow[GATE_FLOW], &all->gate);
    if (bsim->bulk_flow != ABSENT)
        put_terminal(&flow[bsim->bulk_flow], &all->bulk);
}

static void evaluate(const gyr_part *part, const double *v, gyr_flow *flow) {
    const Intrinsic all = whole_at(part, v);
    put_flows(part->work, &all, flow);
}

/* A channel bends sharply only near its threshold and near saturation, and in weak inversion unless its
 * current is a mere leak. The depletion charges bend over about half a volt. The current that tunnels from
 * the gate may be far steeper than a junction's. */
static inline double bend_voltage(const Device *device, const Intrinsic *all, const double *v) {
    static const double LEAK = 1e-10, OF_DEPLETION = 0.5, THERMAL = 0.026, JUNCTION_ONSET = 4;
    const Dual gate = all->gate.current;
    const double source = v[VDS] < 0 ? v[VDS] : 0, overdrive = v[VGS] - source - all->vth,
                 of_channel = fabs(all->drain.current.value) < LEAK
                                  ? fabs(overdrive)
                                  : fmin(overdrive, fabs(fabs(v[VDS]) - all->vdsat)),
                 smooth = v[VBS] - source > JUNCTION_ONSET * device->sharpest
                              ? device->sharpest
                              : fmax(THERMAL, fmin(OF_DEPLETION, of_channel));
    return fabs(gate.value) > LEAK
               ? fmin(smooth, fabs(gate.value) / (fabs(gate.slope[VGS]) + fabs(gate.slope[VDS])))
               : smooth;
}

void bsim_setup(gyr_part *part, IntrinsicLaw *law, bool gate_conducts) {
    Bsim *bsim = part->work;
    gyr_unknown *node = bsim->node;
    device_begin(part, evaluate, part->param[PMOS] != 0, IC_VDS_VGS_VBS);
    bsim->law = law;
    for (int pin = 0; pin < BSIM_PIN_COUNT; pin++)
        node[pin] = device_inner_node(part, pin, bsim->ohms[pin], bsim_pins[pin].name);
    device_add_control(part, node[GATE], node[SOURCE]);
    device_add_control(part, node[DRAIN], node[SOURCE]);
    device_add_control(part, node[BULK], node[SOURCE]);
    device_add_flow(part, node[DRAIN], node[SOURCE], GYR_ALL_CONTROLS, CONDUCTS_AND_STORES);
    device_add_flow(part, node[GATE], node[SOURCE], GYR_ALL_CONTROLS,
                    gate_conducts ? CONDUCTS_AND_STORES : GYR_FLOW_STORES);
    bsim->bulk_flow = node[BULK] == node[SOURCE] ? ABSENT
                                                 : device_add_flow(part, node[BULK], node[SOURCE],
                                                                   GYR_ALL_CONTROLS, CONDUCTS_AND_STORES);
}

Temperature bsim_begin_stamp(gyr_part *part) {
    Temperature t = device_begin_stamp(part);
    t.vt = BSIM_BOLTZMANN * t.kelvin;
    return t;
}

void bsim_stamp(gyr_part *part) {
    const Bsim *bsim = part->work;
    const gyr_unknown *node = bsim->node;
    device_note_junction(part, &bsim->source.junction);
    device_note_junction(part, &bsim->drain.junction);
    for (int pin = 0; pin < BSIM_PIN_COUNT; pin++)
        device_stamp_resistor(part, part->pin[pin], node[pin], bsim->ohms[pin]);
    if (part->param[RDS] > 0)
        device_stamp_resistor(part, node[DRAIN], node[SOURCE], part->param[RDS]);
    device_stamp_capacitor(part, node[GATE], node[SOURCE], bsim->source.overlap.fixed);
    device_stamp_capacitor(part, node[GATE], node[DRAIN], bsim->drain.overlap.fixed);
    device_stamp_capacitor(part, node[GATE], node[BULK], bsim->bulk_overlap);
}

void bsim_step(gyr_part *part) {
    const Bsim *bsim = part->work;
    double *v = part->control;
    const double *previous = part->previous;
    if (device_is_held_off(part)) {
        device_step_held_off(part);
        return;
    }
    channel_limit(&v[VGS], &v[VDS], previous[VGS], previous[VDS], bsim->threshold);
    bulk_limit(&bsim->source.junction, &bsim->drain.junction, v, previous);
    const Intrinsic all = whole_at(part, v);
    put_flows(bsim, &all, part->flow);
    part->bend_voltage = bend_voltage(&bsim->device, &all, v);
}

double bsim_probe(const gyr_part *part, int32_t index) {
    Sample now;
    device_sample(part, &now);
    if (part->mode == GYR_FAILED)
        return index >= V_GS && index <= V_BS ? now.control[index - V_GS] : 0;
    const Intrinsic all = whole_at(part, now.control), inner = intrinsic_at(part, now.control);
    const double *gate = inner.gate.charge.slope;
    switch (index) {
    case I_DRAIN: return all.drain.current.value;
    case I_GATE: return all.gate.current.value;
    case I_BULK: return all.bulk.current.value;
    case I_SOURCE: return -all.drain.current.value - all.gate.current.value - all.bulk.current.value;
    case V_GS:
    case V_DS:
    case V_BS: return now.control[index - V_GS];
    case VTH: return all.vth;
    case VDSAT: return all.vdsat;
    case GM:
    case GDS:
    case GMBS: return inner.drain.current.slope[index - GM];
    case CGG: return gate[VGS];
    case CGS: return -gate[VGS] - gate[VDS] - gate[VBS];
    case CGD: return gate[VDS];
    default: return device_loss(part, &now);
    }
}
