/* What the semiconductor parts share: their first parameters, their wiring, and the reading of probes.
 *
 * Equations are written for the n-type device. A p-type one has every control and flow turned round when it
 * is wired, so no equation carries a sign. */
#pragma once

#include "junction.h"
#include "precharge.h"

#include <gyrator/resistor.h>

/* Rows of a parameter table, for a .model card. The fourth argument is the default; a range may follow. */
#define CARD(name, unit, help, ...)                                                                          \
    { name, unit, help, .flags = GYR_IN_MODEL, .fallback = __VA_ARGS__ }
/* The same for a parameter that decides which nodes and flows there are. */
#define FIXED_CARD(name, unit, help, ...)                                                                    \
    { name, unit, help, .flags = GYR_IN_MODEL | GYR_FIXED, .fallback = __VA_ARGS__ }
#define FLAG_CARD(name, help)                                                                                \
    { name, "", help, .flags = GYR_IN_MODEL | GYR_FIXED, .type = GYR_FLAG }
/* The two rows that drift() reads. */
#define DRIFT_CARDS(index, first, second, of)                                                                \
    [index] = CARD(first, "1/K", "linear temperature coefficient of " of, 0),                                \
    [(index) + 1] = CARD(second, "1/K^2", "quadratic temperature coefficient of " of, 0)

enum { TEMP, DTEMP, TNOM, OFF, IC, NOTES, SHARED_PARAM_COUNT };

#define ABOVE_ABSOLUTE_ZERO .low = -273, .high = INFINITY
/* `notes` names the keys that vendors add for a reader or a catalogue. */
#define SHARED_PARAMS(notes)                                                                                 \
    [TEMP] = CARD("temp|t_abs", "degC", "its temperature, if not the circuit's", 27, ABOVE_ABSOLUTE_ZERO),   \
    [DTEMP] = CARD("dtemp|t_rel_global", "K", "how much warmer it is than the circuit", 0),                  \
    [TNOM] = CARD("tnom|tref|t_measured", "degC", "where the model was measured, if not at .options tnom",   \
                  27, ABOVE_ABSOLUTE_ZERO),                                                                  \
    [OFF] = {"off", "", "the search for the operating point starts with it off", .flags = GYR_FIXED,         \
             .type = GYR_FLAG},                                                                              \
    [IC] = {"ic", "V", "its start under uic: vd, or vbe,vce, or vds,vgs,vbs", .type = GYR_LIST},             \
    [NOTES] = {"mfg|kf|af|" notes, "", "remarks, noise figures and the like, which have no effect",          \
               .flags = GYR_IN_MODEL, .type = GYR_TEXT}

enum { MOST_CONTROLS = 10, MOST_FLOWS = 10, MOST_RESISTORS = 5 };
enum { ABSENT = -1 }; /* a control or a flow that this part does without */
enum { CONDUCTS_AND_STORES = GYR_FLOW_CONDUCTS | GYR_FLOW_STORES };

/* Computes the flows from the controls. It writes only what is not always zero. */
typedef void Evaluate(const gyr_part *part, const double *control, gyr_flow *flow);

/* The first member of each part's `work`. */
typedef struct {
    Evaluate *evaluate;
    bool p_type, starts_off;
    int32_t control_count, flow_count, series_count, resistor_count;
    Pair controls[MOST_CONTROLS], flows[MOST_FLOWS], resistors[MOST_RESISTORS];
    double siemens[MOST_RESISTORS];
    gyr_resistor series[MOST_RESISTORS]; /* from a pin to the node behind it */
    double sharpest;                     /* V; kT/q, or the least n·kT/q of its junctions if that is less */
    Precharge *precharge;
} Device;

/* ---- In setup ---- */

void device_begin(gyr_part *part, Evaluate *evaluate, bool p_type, IcForm ic_form);

/* The node behind a pin's series resistance, or the pin's own if that is zero. Pass infinity for one that is
 * a flow. */
gyr_unknown device_inner_node(gyr_part *part, int32_t pin, double ohms, const char *name);

int32_t device_add_control(gyr_part *part, gyr_unknown plus, gyr_unknown minus);
int32_t device_add_flow(gyr_part *part, gyr_unknown from, gyr_unknown to, uint64_t controls, uint32_t flags);

/* A flow that depends on nothing but its own voltage. */
typedef struct {
    int32_t control, flow;
} Port;

Port device_add_port(gyr_part *part, gyr_unknown from, gyr_unknown to, uint32_t flags);

/* ---- In stamp_initial ---- */

/* Call it first. */
Temperature device_begin_stamp(gyr_part *part);
/* The same for a part that has no heat pin. */
Temperature device_begin_stamp_at(gyr_part *part, double celsius);

/* °C, leaving any heat pin aside. */
double device_ambient(const gyr_part *part);
Temperature device_temperature(const gyr_part *part, double celsius);

/* Call it for each junction of a part that may be bypassed. One with a small emission coefficient, as in an
 * "ideal" diode, bends within microvolts, and its tangent would go on to conduct backwards. */
void device_note_junction(gyr_part *part, const Junction *junction);

/* Does nothing between a node and itself. */
void device_stamp_resistor(gyr_part *part, gyr_unknown a, gyr_unknown b, double ohms);

/* The same between two different nodes, where a fitted value may be negative. */
void device_stamp_any_resistor(gyr_part *part, gyr_unknown a, gyr_unknown b, double ohms);

/* Delays the current between two ends, which a flow of the part also sends into lagging[0]. */
void device_stamp_lag(gyr_part *part, Pair ends, const gyr_unknown lagging[2], double delay);

static inline void device_stamp_capacitor(gyr_part *part, gyr_unknown a, gyr_unknown b, double farads) {
    precharge_stamp_capacitor(part, ((Device *)part->work)->precharge, (Pair){a, b}, farads);
}

/* SPICE writes an infinite voltage or current as zero. */
static inline double inverse_or_zero(double value) {
    return value > 0 ? 1 / value : 0;
}

/* The `reset` hook, which applies ic=. */
void device_reset(gyr_part *part);

/* ---- In step ---- */

/* A part marked `off` is in mode 0 for the first solution, and passes no current. */
static inline bool device_is_held_off(const gyr_part *part) {
    return ((const Device *)part->work)->starts_off && part->mode == 0;
}

void device_step_held_off(gyr_part *part);

static inline void put_current(gyr_flow *flow, int32_t control, Sloped current) {
    flow->current = current.value;
    flow->conductance[control] = current.slope;
}

static inline void put_charge(gyr_flow *flow, int32_t control, Sloped charge) {
    flow->charge = charge.value;
    flow->capacitance[control] = charge.slope;
}

/* With the least conductance that SPICE puts across every junction. */
static inline Sloped with_gmin(const gyr_part *part, Sloped current, double v) {
    return sloped_sum(current, (Sloped){part->world->gmin * v, part->world->gmin});
}

/* ---- In probe ---- */

typedef struct {
    double control[MOST_CONTROLS];
    gyr_flow flow[MOST_FLOWS];
    double slopes[MOST_FLOWS][2][MOST_CONTROLS];
} Sample;

/* The controls at part->now. */
void device_read_controls(const gyr_part *part, double *control);

/* The same with the flows. */
void device_sample(const gyr_part *part, Sample *sample);

/* The watts that it turns into heat. */
double device_loss(const gyr_part *part, const Sample *sample);
