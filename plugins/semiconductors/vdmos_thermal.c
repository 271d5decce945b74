/* ngspice's self-heating VDMOS. The voltages of two further pins are the temperatures of junction and case in
 * °C, and its loss flows into the first as a current. The temperature is one more control of Newton's method.
 */
#include "vdmos.h"

enum { RESISTORS = 5 };
enum { AVALANCHE_GUARD, HEATING_GUARD, GUARDS };

/* °C; a temperature beyond these counts as the bound, so that Newton's method may pass through any value. */
static const double COLDEST = -200, HOTTEST = 1000;
/* K: the most that one pass may move it, and the difference that gives the slopes against it. */
static const double STRIDE = 50, NUDGE = 1e-3;
static const double LEAST_OHMS = 1e-6;

static const gyr_pin pins[] = {{"drain", GYR_ELECTRICAL, 0},
                               {"gate", GYR_ELECTRICAL, 0},
                               {"source", GYR_ELECTRICAL, 0},
                               {"junction", GYR_ELECTRICAL, 0},
                               {"case", GYR_ELECTRICAL, 0}};

typedef struct {
    Vdmos vdmos;
    int32_t temperature, heat; /* a control, and the last flow */
    Port resistor[RESISTORS];  /* rd, rs, rg, rb and rds; the flow is ABSENT for one that is not there */
} Work;

typedef struct {
    bool is_in_avalanche; /* first, where vdmos_guards() reads it */
    bool heats;
} State;

/* A p-channel device turns every pair round, which a temperature and a heat flow must undo. */
static Pair junction_pair(const gyr_part *part) {
    return part->param[PCHAN] != 0 ? (Pair){GYR_GROUND, part->pin[JUNCTION]}
                                   : (Pair){part->pin[JUNCTION], GYR_GROUND};
}

static Law law_at(const gyr_part *part, double celsius) {
    const Temperature t = device_temperature(part, fmin(fmax(celsius, COLDEST), HOTTEST));
    return vdmos_law(part, &t);
}

static void electrical_flows(const gyr_part *part, const Law *law, const double *control, gyr_flow *flow) {
    const Work *work = part->work;
    const double ohms[] = {law->rd, law->rs, law->rg, law->rb, part->param[RDS]};
    vdmos_flows(part, law, control, flow);
    for (int k = 0; k < RESISTORS; k++) {
        const Port port = work->resistor[k];
        const double siemens = 1 / fmax(ohms[k], LEAST_OHMS);
        if (port.flow != ABSENT)
            put_current(&flow[port.flow], port.control, (Sloped){siemens * control[port.control], siemens});
    }
}

/* `port` names a flow and the control across it. */
static void add_loss(const Work *work, const double *control, Port port, gyr_flow *flow) {
    gyr_flow *heat = &flow[work->heat];
    if (port.flow == ABSENT)
        return;
    heat->current += flow[port.flow].current * control[port.control];
    heat->conductance[port.control] += flow[port.flow].current;
    for (int k = 0; k < work->vdmos.device.control_count; k++)
        heat->conductance[k] += flow[port.flow].conductance[k] * control[port.control];
}

static void evaluate_with(const gyr_part *part, const Law *law, const double *control, gyr_flow *flow) {
    const Work *work = part->work;
    const Law warmer_law = law_at(part, control[work->temperature] + NUDGE);
    double unused[MOST_CONTROLS];
    gyr_flow warmer[MOST_FLOWS];
    for (int k = 0; k <= work->heat; k++) {
        warmer[k] = (gyr_flow){.conductance = unused, .capacitance = unused};
        for (int nth = 0; nth < work->vdmos.device.control_count; nth++)
            flow[k].conductance[nth] = 0;
    }
    electrical_flows(part, &warmer_law, control, warmer);
    electrical_flows(part, law, control, flow);
    for (int k = 0; k < work->heat; k++)
        flow[k].conductance[work->temperature] = (warmer[k].current - flow[k].current) / NUDGE;
    flow[BODY].capacitance[work->temperature] = (warmer[BODY].charge - flow[BODY].charge) / NUDGE;

    flow[work->heat].current = 0;
    add_loss(work, control, (Port){VDS, CHANNEL}, flow);
    add_loss(work, control, (Port){VBODY, BODY}, flow);
    add_loss(work, control, (Port){VDRIFT, work->vdmos.has_drift ? DRIFT : ABSENT}, flow);
    for (int k = 0; k < RESISTORS; k++)
        add_loss(work, control, work->resistor[k], flow);
}

static void evaluate(const gyr_part *part, const double *control, gyr_flow *flow) {
    const Law law = law_at(part, control[((const Work *)part->work)->temperature]);
    evaluate_with(part, &law, control, flow);
}

static void setup(gyr_part *part) {
    Work *work = part->work;
    const Vdmos *vdmos = &work->vdmos;
    const gyr_unknown *pin = part->pin;
    const Pair junction = junction_pair(part);
    if (part->param[THERMAL] == 0)
        gyr_refuse(part, "leave thermal out, and do not set it to 0");
    vdmos_add_controls(part, evaluate);
    gyr_use_guards(part, GUARDS);
    work->temperature = device_add_control(part, junction.plus, junction.minus);
    vdmos_add_flows(part, GYR_CONTROL(work->temperature));
    const Pair ends[] = {{pin[DRAIN], vdmos->has_drift ? pin[DRAIN] : vdmos->drain},
                         {pin[SOURCE], vdmos->source},
                         {pin[GATE], vdmos->gate},
                         {pin[SOURCE], vdmos->body},
                         {pin[DRAIN], pin[part->param[RDS] > 0 ? SOURCE : DRAIN]}};
    for (int k = 0; k < RESISTORS; k++) {
        Port *port = &work->resistor[k];
        port->flow = ABSENT;
        if (ends[k].plus == ends[k].minus)
            continue;
        port->control = device_add_control(part, ends[k].plus, ends[k].minus);
        port->flow =
            device_add_flow(part, ends[k].plus, ends[k].minus,
                            GYR_CONTROL(port->control) | GYR_CONTROL(work->temperature), GYR_FLOW_CONDUCTS);
    }
    work->heat = device_add_flow(part, junction.minus, junction.plus, GYR_ALL_CONTROLS, GYR_FLOW_CONDUCTS);
}

static void stamp_initial(gyr_part *part) {
    const Vdmos *vdmos = part->work;
    const double *p = part->param, ambient = device_ambient(part), to_air = 1 / fmax(p[RTHCA], LEAST_OHMS);
    const gyr_unknown *pin = part->pin;
    device_begin_stamp_at(part, ambient);
    device_stamp_capacitor(part, vdmos->gate, vdmos->source, p[CGS]);
    device_stamp_capacitor(part, pin[JUNCTION], GYR_GROUND, p[CTHJ]);
    gyr_stamp_conductance(part, pin[JUNCTION], pin[CASE], 1 / fmax(p[RTHJC], LEAST_OHMS));
    gyr_stamp_conductance(part, pin[CASE], GYR_GROUND, to_air);
    gyr_stamp_constant(part, GYR_GROUND, pin[CASE], to_air * ambient);
}

/* Leakage at a high temperature can sustain itself, which is a second operating point. The first solution is
 * found with no heating, so that the next is the one that the part warms up to. */
static void withhold_heat(gyr_part *part) {
    const Work *work = part->work;
    gyr_flow *heat = &part->flow[work->heat];
    heat->current = 0;
    for (int k = 0; k < work->vdmos.device.control_count; k++)
        heat->conductance[k] = 0;
}

static void step(gyr_part *part) {
    const int32_t temperature = ((const Work *)part->work)->temperature;
    if (device_is_held_off(part)) {
        device_step_held_off(part);
        return;
    }
    const double wanted = part->control[temperature], previous = part->previous[temperature];
    if (previous > COLDEST && previous < HOTTEST)
        part->control[temperature] = fmin(fmax(wanted, previous - STRIDE), previous + STRIDE);
    const Law law = law_at(part, part->control[temperature]);
    vdmos_limit(part, &law);
    evaluate_with(part, &law, part->control, part->flow);
    if (!((const State *)part->state)->heats)
        withhold_heat(part);
}

/* Only a transient reports an avalanche. The guard for heating fails as soon as there is a solution. */
static void guards(const gyr_part *part, double *value) {
    value[AVALANCHE_GUARD] = 1;
    if (part->world->stop_time > 0)
        vdmos_guards(part, value);
    value[HEATING_GUARD] = ((const State *)part->state)->heats ? 1 : -1;
}

static void on_event(gyr_part *part, uint32_t reason, int32_t index) {
    if (index == HEATING_GUARD)
        ((State *)part->state)->heats = true;
    else
        vdmos_on_event(part, reason, index);
}

static double probe(const gyr_part *part, int32_t index) {
    Sample now;
    device_sample(part, &now);
    return vdmos_probe(&now, index, now.flow[((const Work *)part->work)->heat].current);
}

const gyr_device thermal_vdmos = {
    .size = sizeof(gyr_device),
    .flags = GYR_ACTIVE,
    .name = "thermal_vdmos",
    .help =
        "Vertical power MOSFET whose last two pins are its temperatures, as volts: an M line with thermal",
    .example = "thermal=1 vto=2 kp=1 rd=0.1",
    .spice =
        &(const gyr_spice){
            .letter = "M", .models = "vdmos vdmosn vdmosp", .keys = "thermal", .needs_model = true},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(vdmos_params),
    .probes = GYR_TABLE(vdmos_probes),
    .work_size = sizeof(Work),
    .setup = setup,
    .reset = device_reset,
    .stamp_initial = stamp_initial,
    .step = step,
    .probe = probe,
    .events = GYR_TABLE(vdmos_events),
    .state_size = sizeof(State),
    .declare = gyr_declare_discrete,
    .guards = guards,
    .on_event = on_event,
};
