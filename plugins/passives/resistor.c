/* i = v/R, where R = r·scale·(1 + tc1·ΔT + tc2·ΔT²), or r·scale·1.01^(tce·ΔT). */
#include "passive.h"

#include <gyrator/resistor.h>
#include <gyrator/response.h>
#include <string.h>

enum { TCE = PASSIVE_PARAM_COUNT, LENGTH, WIDTH, MODEL_R, SHEET, NARROW, SHORT, NOISY, AC };

/* Zero ohms keep a trace of resistance, so that two in parallel share their current. */
static const double LEAST_BRANCH_OHMS = 1e-12, LEAST_OHMS = 1e-6, OPEN_OHMS = 1e12;

static const gyr_pin pins[] = {{"a", GYR_ELECTRICAL, 0}, {"b", GYR_ELECTRICAL, 0}};
static const gyr_param params[] = {
    [VALUE] = {"r|resistance", "ohm", "resistance", .fallback = NAN, .flags = GYR_POSITIONAL | GYR_LIVE},
    PASSIVE_PARAMS,
    [TCE] = {"tce", "%/K", "exponential temperature coefficient, in place of the others",
             .flags = GYR_IN_MODEL},
    [LENGTH] = {"l", "m", "length of a sheet", .fallback = 10e-6, GYR_ABOVE_ZERO, .flags = GYR_IN_MODEL},
    [WIDTH] = {"w|defw", "m", "width of a sheet", .fallback = 10e-6, GYR_ABOVE_ZERO, .flags = GYR_IN_MODEL},
    [MODEL_R] = {"res|r", "ohm", "resistance, where the line gives none", .fallback = NAN,
                 .flags = GYR_IN_MODEL},
    [SHEET] = {"rsh", "ohm", "resistance of a square of the sheet", .fallback = NAN, .flags = GYR_IN_MODEL},
    [NARROW] = {"narrow|dw", "m", "loss of width at each side", .flags = GYR_IN_MODEL},
    [SHORT] = {"short|dlr", "m", "loss of length at each end", .flags = GYR_IN_MODEL},
    [NOISY] = {"noisy|noiseless", "", "has no effect", .type = GYR_FLAG},
    [AC] = {"ac", "ohm", "resistance to the small signals of .ac, if not r", .fallback = NAN,
            .flags = GYR_FIXED},
};

typedef struct {
    gyr_resistor resistor;
    int32_t control_count; /* zero unless r is an expression */
    double factor;
} Work;

static double nominal_ohms(const gyr_part *part) {
    const double *p = part->param;
    if (!isnan(p[VALUE]))
        return p[VALUE];
    return isnan(p[SHEET]) ? p[MODEL_R] : p[SHEET] * (p[LENGTH] - 2 * p[SHORT]) / (p[WIDTH] - 2 * p[NARROW]);
}

static double factor_now(const gyr_part *part) {
    double temperature = passive_temperature(part), tce = part->param[TCE];
    if (tce != 0 || passive_coefficient(part, 0) != 0 || passive_coefficient(part, 1) != 0)
        temperature = gyr_temperature(part, temperature);
    return tce != 0 ? part->param[SCALE] * pow(1.01, tce * passive_rise(part, temperature))
                    : passive_factor(part, temperature);
}

static void setup(gyr_part *part) {
    Work *work = part->work;
    if (gyr_use_formula(part, VALUE, false)) {
        if (part->given[AC])
            gyr_refuse(part, "ac= does not work with an r that is an expression of signals");
        work->control_count = gyr_add_control(part, part->pin[A], part->pin[B]) + 1;
        gyr_add_flow(part, part->pin[A], part->pin[B], GYR_ALL_CONTROLS, GYR_FLOW_CONDUCTS);
    } else if (isnan(nominal_ohms(part))) {
        gyr_refuse(part, "resistor needs a value for r, or a model with rsh or r");
    } else {
        /* ac= is a term in the row of a branch. */
        work->resistor =
            gyr_add_resistor(part, part->pin[A], part->pin[B], part->given[AC] ? 0 : nominal_ohms(part));
    }
}

static double at_least(double ohms, double least) {
    return fabs(ohms) < least ? least : ohms;
}

static void stamp_initial(gyr_part *part) {
    Work *work = part->work;
    work->factor = factor_now(part);
    double ohms = nominal_ohms(part) * work->factor;
    if (!work->control_count)
        gyr_stamp_resistor(part, work->resistor,
                           at_least(ohms, work->resistor.branch ? LEAST_BRANCH_OHMS : LEAST_OHMS), 0);
}

static void step(gyr_part *part) {
    const Work *work = part->work;
    gyr_flow *flow = part->flow;
    int32_t across = work->control_count - 1;
    double wanted = gyr_formula(part, work->factor, OPEN_OHMS, flow->conductance),
           ohms = at_least(wanted, LEAST_OHMS);
    flow->current = part->control[across] / ohms;
    passive_scale_slopes(flow->conductance, across, ohms == wanted ? -flow->current / ohms : 0);
    flow->conductance[across] = 1 / ohms;
}

static void respond(const gyr_part *part, double frequency, gyr_response_terms *terms) {
    const Work *work = part->work;
    (void)frequency;
    if (part->given[AC])
        terms->add(terms, work->resistor.branch, GYR_GROUND, work->resistor.branch, GYR_GROUND,
                   (part->param[AC] - nominal_ohms(part)) * work->factor, 0);
}

static const void *extension(const char *id) {
    static const gyr_response response = {respond};
    return strcmp(id, GYR_RESPONSE) == 0 ? &response : NULL;
}

const gyr_device resistor = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS,
    .name = "resistor",
    .help = "Resistor",
    .example = "r=100",
    .spice = &(const gyr_spice){.letter = "R", .models = "r res"},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .work_size = sizeof(Work),
    .setup = setup,
    .stamp_initial = stamp_initial,
    .step = step,
    .extension = extension,
};
