/* SPICE's S and W: a resistance that a voltage or a current controls.
 *
 * With hysteresis it turns on above threshold + hysteresis and off below threshold − hysteresis. With
 * PSpice's on and off levels, or LTspice's negative hysteresis, it moves smoothly instead: at the share s of
 * the way from off to on, ln R = ln roff + (3s² − 2s³)·ln(ron/roff). LTspice's level 2 has ½ + atan(2s − 1)/π
 * for that cubic, and so is never quite on or off. */
#include "switch_curve.h"

#include <gyrator/formula.h>
#include <gyrator/resistor.h>

enum { A, B, CONTROL_PLUS, CONTROL_MINUS };
enum {
    RON,
    ROFF,
    THRESHOLD,
    HYSTERESIS,
    ON_LEVEL,
    OFF_LEVEL,
    IS_PSPICE,
    STARTS_ON,
    STARTS_OFF,
    LEVEL,
    LSER,
    VSER,
    ILIMIT,
    ONE_WAY,
    EPSILON,
    SOURCE
};
enum { OFF, ON, MODES };
enum { ACROSS, CONTROL };

#define LTSPICE_CARD (GYR_IN_MODEL | GYR_FIXED)

#define SWITCH_PARAMS(letter, unit, on_level)                                                                \
    [RON] = {"ron", "ohm", "resistance when on", .fallback = 1, GYR_AT_LEAST_ZERO, .flags = GYR_IN_MODEL},   \
    [ROFF] = {"roff",                                                                                        \
              "ohm",                                                                                         \
              "resistance when off; 1e12, or 1e6 on PSpice's model",                                         \
              .fallback = NAN,                                                                               \
              GYR_AT_LEAST_ZERO,                                                                             \
              .flags = GYR_IN_MODEL},                                                                        \
    [THRESHOLD] = {letter "t", unit, "threshold", .flags = GYR_IN_MODEL},                                    \
    [HYSTERESIS] = {letter "h", unit,                                                                        \
                    "hysteresis to each side of the threshold; if negative, half a smooth transition",       \
                    .flags = GYR_IN_MODEL},                                                                  \
    [ON_LEVEL] = {letter "on", unit, "where a smooth switch is fully on", .fallback = (on_level),            \
                  .flags = GYR_IN_MODEL},                                                                    \
    [OFF_LEVEL] = {letter "off", unit, "where it is fully off", .flags = GYR_IN_MODEL},                      \
    [IS_PSPICE] = {letter "switch", "", "PSpice's model, which is smooth unless it has a threshold",         \
                   .flags = GYR_IN_MODEL, .type = GYR_FLAG},                                                 \
    [STARTS_ON] = {"on", "", "starts on, if the control lies within the hysteresis", .type = GYR_FLAG},      \
    [STARTS_OFF] = {"off", "", "starts off there, as it does anyway", .type = GYR_FLAG},                     \
    [LEVEL] = {"level", "", "2 for LTspice's switch with a gradual transition and limit", .fallback = 1,     \
               .flags = LTSPICE_CARD},                                                                       \
    [LSER] = {"lser", "H", "series inductance", GYR_AT_LEAST_ZERO, .flags = LTSPICE_CARD},                   \
    [VSER] = {"vser", "V", "drop of a current from b to a; at level 2 it then conducts only that way",       \
              .flags = LTSPICE_CARD},                                                                        \
    [ILIMIT] = {"ilimit",                                                                                    \
                "A",                                                                                         \
                "limit of the current; 10 at level 2 unless given",                                          \
                .fallback = INFINITY,                                                                        \
                GYR_AT_LEAST_ZERO,                                                                           \
                .flags = LTSPICE_CARD},                                                                      \
    [ONE_WAY] = {"oneway", "", "at level 2, it conducts only from b to a", .flags = LTSPICE_CARD,            \
                 .type = GYR_FLAG},                                                                          \
    [EPSILON] = {"epsilon", "V", "width of the rounded knee of such a switch", GYR_AT_LEAST_ZERO,            \
                 .flags = LTSPICE_CARD}

static const gyr_pin voltage_pins[] = {{"a", GYR_ELECTRICAL, 0},
                                       {"b", GYR_ELECTRICAL, 0},
                                       {"cplus", GYR_ELECTRICAL, GYR_PIN_SENSE},
                                       {"cminus", GYR_ELECTRICAL, GYR_PIN_SENSE}};
static const gyr_pin current_pins[] = {{"a", GYR_ELECTRICAL, 0}, {"b", GYR_ELECTRICAL, 0}};
static const gyr_param voltage_params[] = {SWITCH_PARAMS("v", "V", 1)};
static const gyr_param current_params[] = {
    SWITCH_PARAMS("i", "A", 1e-3), [SOURCE] = {"source", "", "the part whose current controls it",
                                               .flags = GYR_REQUIRED | GYR_POSITIONAL, .type = GYR_PART}};

static const double LEAST_OHMS = 1e-6, LIMIT_OF_LEVEL_2 = 10;

typedef struct {
    gyr_unknown plus, minus; /* the control */
    double copies;           /* that the control is a sum over */
    gyr_unknown a, lead;     /* the end of lser, and its current; without one the first is the pin */
    gyr_resistor contact;    /* unless it is a flow */
    bool is_smooth, is_flow;
    SwitchCurve curve;
    double off_level, on_level, ohms[MODES];
} Work;

static bool has_levels(const gyr_part *part) {
    return part->given[ON_LEVEL] || part->given[OFF_LEVEL] ||
           (part->param[IS_PSPICE] != 0 && !part->given[THRESHOLD] && !part->given[HYSTERESIS]);
}

static bool is_of_level_2(const gyr_part *part) {
    return part->param[LEVEL] == 2;
}

static bool is_smooth(const gyr_part *part) {
    const double *p = part->param;
    return has_levels(part) ? p[ON_LEVEL] != p[OFF_LEVEL]
                            : p[HYSTERESIS] < 0 || (is_of_level_2(part) && p[HYSTERESIS] > 0);
}

/* A limit of 0 is none. */
static SwitchCurve curve_of(const gyr_part *part) {
    const double *p = part->param;
    const bool is_gradual = is_of_level_2(part);
    return (SwitchCurve){p[VSER],
                         part->given[ILIMIT] && p[ILIMIT] > 0 ? p[ILIMIT]
                         : is_gradual                         ? LIMIT_OF_LEVEL_2
                                                              : INFINITY,
                         p[EPSILON], is_gradual, is_gradual && (p[ONE_WAY] != 0 || p[VSER] != 0)};
}

static void set_up(gyr_part *part, gyr_unknown plus, gyr_unknown minus, double copies) {
    Work *work = part->work;
    *work = (Work){plus, minus, copies, part->pin[A], .is_smooth = is_smooth(part), .curve = curve_of(part)};
    work->is_flow = work->is_smooth || isfinite(work->curve.limit);
    if (part->param[LSER] > 0) {
        work->a = gyr_add_node(part, "lead");
        work->lead = gyr_add_branch(part, part->pin[A], work->a);
    }
    if (!work->is_smooth)
        gyr_use_modes(part, MODES);
    if (!work->is_flow) {
        work->contact =
            gyr_add_resistor(part, work->a, part->pin[B], fmin(part->param[RON], part->param[ROFF]));
        return;
    }
    gyr_add_control(part, work->a, part->pin[B]);
    if (work->is_smooth)
        gyr_add_control(part, plus, minus);
    gyr_add_flow(part, work->a, part->pin[B], GYR_ALL_CONTROLS, GYR_FLOW_CONDUCTS);
}

static void set_up_by_voltage(gyr_part *part) {
    set_up(part, part->pin[CONTROL_PLUS], part->pin[CONTROL_MINUS], 1);
}

static void set_up_by_current(gyr_part *part) {
    set_up(part, gyr_current_of(part, SOURCE), GYR_GROUND, gyr_copies_of(part, SOURCE));
}

static void stamp_initial(gyr_part *part) {
    Work *work = part->work;
    const double *p = part->param;
    double reach = fabs(p[HYSTERESIS]);
    work->on_level = work->copies * (has_levels(part) ? p[ON_LEVEL] : p[THRESHOLD] + reach);
    work->off_level = work->copies * (has_levels(part) ? p[OFF_LEVEL] : p[THRESHOLD] - reach);
    work->ohms[ON] = p[RON] > 0 ? p[RON] : LEAST_OHMS;
    work->ohms[OFF] = isnan(p[ROFF]) ? (p[IS_PSPICE] != 0 ? 1e6 : 1e12) : p[ROFF] > 0 ? p[ROFF] : LEAST_OHMS;
    if (work->is_smooth != is_smooth(part))
        gyr_refuse(part, "it cannot change between smooth and abrupt during a run");
    if (work->lead)
        gyr_stamp_inductance(part, work->lead, p[LSER]);
    if (work->is_smooth)
        return;
    if (!work->is_flow)
        gyr_stamp_resistor(part, work->contact, work->ohms[part->mode == ON], -p[VSER]);
    if (part->mode == ON)
        gyr_guard(part, work->plus, work->minus, work->off_level, OFF,
                  work->on_level == work->off_level ? GYR_GUARD_STRICT : 0);
    else
        gyr_guard(part, work->minus, work->plus, -work->on_level, ON, 0);
}

/* How far a control has taken the switch, from 0 to 1. */
static double share_at(const Work *work, double control) {
    const double share = (control - work->off_level) / (work->on_level - work->off_level);
    return work->curve.is_gradual ? 0.5 + atan(2 * share - 1) / GYR_PI
           : share < 0            ? 0
           : share > 1            ? 1
                                  : share;
}

/* The conductance is exponential in the control, so a pass of Newton's method may cross only this share of
 * the transition. */
static double limited_share(gyr_part *part, const Work *work) {
    static const double STRIDE = 0.35;
    double share = share_at(work, part->control[CONTROL]), before = share_at(work, part->previous[CONTROL]);
    if (fabs(share - before) <= STRIDE)
        return share;
    share = before + copysign(STRIDE, share - before);
    part->control[CONTROL] =
        work->off_level + (work->on_level - work->off_level) *
                              (work->curve.is_gradual ? (1 + tan(GYR_PI * (share - 0.5))) / 2 : share);
    return share;
}

/* `growth` gets the slope of its logarithm against the control. */
static double smooth_siemens(gyr_part *part, const Work *work, double *growth) {
    const double s = limited_share(part, work), range = log(work->ohms[OFF] / work->ohms[ON]),
                 span = work->on_level - work->off_level;
    if (work->curve.is_gradual) {
        const double x = 2 * (part->control[CONTROL] - work->off_level) / span - 1;
        *growth = 2 * range / (GYR_PI * (1 + x * x) * span);
        return exp(range * s) / work->ohms[OFF];
    }
    *growth = range * 6 * s * (1 - s) / span;
    return s == 0 || s == 1 ? 1 / work->ohms[s == 1] : exp(range * s * s * (3 - 2 * s)) / work->ohms[OFF];
}

static void step(gyr_part *part) {
    const Work *work = part->work;
    double growth = 0;
    const double siemens =
                     work->is_smooth ? smooth_siemens(part, work, &growth) : 1 / work->ohms[part->mode == ON],
                 by_growth = switch_curve_evaluate(&work->curve, part, ACROSS, siemens);
    if (work->is_smooth)
        part->flow->conductance[CONTROL] = by_growth * growth;
}

static void reset(gyr_part *part) {
    if (!((const Work *)part->work)->is_smooth)
        gyr_set_mode(part, part->param[STARTS_ON] != 0 ? ON : OFF);
}

const gyr_device voltage_switch = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS,
    .name = "voltage_switch",
    .help = "Voltage-controlled switch, with hysteresis or a smooth transition",
    .spice = &(const gyr_spice){.letter = "S", .models = "sw vswitch", .needs_model = true},
    .pins = GYR_TABLE(voltage_pins),
    .params = GYR_TABLE(voltage_params),
    .work_size = sizeof(Work),
    .setup = set_up_by_voltage,
    .reset = reset,
    .stamp_initial = stamp_initial,
    .step = step,
};

const gyr_device current_switch = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS,
    .name = "current_switch",
    .help = "Current-controlled switch, with hysteresis or a smooth transition",
    .example = "source=Vpeer it=0.1",
    .spice = &(const gyr_spice){.letter = "W", .models = "csw iswitch", .needs_model = true},
    .pins = GYR_TABLE(current_pins),
    .params = GYR_TABLE(current_params),
    .work_size = sizeof(Work),
    .setup = set_up_by_current,
    .reset = reset,
    .stamp_initial = stamp_initial,
    .step = step,
};
