/* LTspice's idealised diode, and XSPICE's sidiode: roff between −vrev and vfwd, ron above and rrev below,
 * without a jump.
 *
 * Over a width epsilon beyond a knee a parabola may round the corner. A limit L bends the line that follows:
 * from the current i₀ at which limiting starts,  i = i₀ + (L − i₀)·tanh((line − i₀)/L).  That start is the
 * knee in LTspice's diode, and the end of the parabola in XSPICE's. */
#include <gyrator/flows.h>
#include <gyrator/resistor.h>

enum { ANODE, CATHODE };
enum { RON, ROFF, VFWD, VREV, RREV, ILIMIT, REVILIMIT, EPSILON, REVEPSILON, IN_SERIES };
enum { BLOCKING, FORWARD, BREAKDOWN, MODES };

static const double LEAST_OHMS = 1e-6;
/* A: a reverse current that may be rounding, and so does not turn it off. */
static const double NO_CURRENT = 1e-11;

#define CARD(name, unit, help, ...)                                                                          \
    { name, unit, help, .flags = GYR_IN_MODEL, .fallback = __VA_ARGS__ }
#define CURVE_CARD(name, unit, help, ...)                                                                    \
    { name, unit, help, .flags = GYR_IN_MODEL | GYR_FIXED, .fallback = __VA_ARGS__ }

#define DIODE_PARAMS(roff_help, default_roff)                                                                \
    [RON] = CARD("ron", "ohm", "resistance when it conducts", 1, GYR_AT_LEAST_ZERO),                         \
    [ROFF] = CARD("roff", "ohm", roff_help, default_roff, GYR_ABOVE_ZERO),                                   \
    [VFWD] = CARD("vfwd", "V", "forward voltage at which it starts to conduct", 0),                          \
    [VREV] = CARD("vrev", "V", "reverse voltage at which it breaks down", INFINITY),                         \
    [RREV] = CARD("rrev", "ohm", "resistance in breakdown; 0 for ron", 0, GYR_AT_LEAST_ZERO),                \
    [ILIMIT] = CURVE_CARD("ilimit", "A", "limit of the forward current", INFINITY, GYR_ABOVE_ZERO),          \
    [REVILIMIT] = CURVE_CARD("revilimit", "A", "limit of the reverse current", INFINITY),                    \
    [EPSILON] = CURVE_CARD("epsilon", "V", "width of the rounded forward knee", 0, GYR_AT_LEAST_ZERO),       \
    [REVEPSILON] = CURVE_CARD("revepsilon", "V", "the same for breakdown", 0, GYR_AT_LEAST_ZERO)

static const gyr_pin pins[] = {{"anode", GYR_ELECTRICAL, 0}, {"cathode", GYR_ELECTRICAL, 0}};
static const gyr_param ltspice_params[] = {
    DIODE_PARAMS("resistance when it blocks", 1e12), [IN_SERIES] = {"n", "", "how many are in series",
                                                                    .fallback = 1, GYR_ABOVE_ZERO,
                                                                    .flags = GYR_FIXED}};
static const gyr_param xspice_params[] = {DIODE_PARAMS("resistance when it blocks; ron unless given", NAN)};

/* The curve beyond one knee. Breakdown is the mirror image of a forward one. */
typedef struct {
    double sign;          /* −1 for breakdown */
    double knee, width;   /* V */
    double on, off;       /* S */
    double limit;         /* A */
    double limited_above; /* V beyond the knee */
} Side;

typedef struct {
    bool is_xspice, is_curved;
    gyr_resistor line; /* of its straight pieces */
} Work;

static void set_up(gyr_part *part, bool is_xspice) {
    const double *p = part->param;
    Work *work = part->work;
    work->is_xspice = is_xspice;
    work->is_curved = isfinite(p[ILIMIT]) || p[EPSILON] > 0 || isfinite(p[REVILIMIT]) || p[REVEPSILON] > 0;
    gyr_use_modes(part, MODES);
    work->line =
        gyr_add_resistor(part, part->pin[ANODE], part->pin[CATHODE],
                         work->is_curved ? INFINITY : fmin(p[RON], p[RREV] > 0 ? p[RREV] : INFINITY));
    if (!work->is_curved)
        return;
    gyr_add_control(part, part->pin[ANODE], part->pin[CATHODE]);
    gyr_add_flow(part, part->pin[ANODE], part->pin[CATHODE], GYR_ALL_CONTROLS, GYR_FLOW_CONDUCTS);
}

static void set_up_ltspice(gyr_part *part) {
    set_up(part, false);
}

static void set_up_xspice(gyr_part *part) {
    set_up(part, true);
}

static Side side_of(const gyr_part *part, int32_t mode) {
    const double *p = part->param, ron = p[RON] > 0 ? p[RON] : LEAST_OHMS;
    const bool is_xspice = ((const Work *)part->work)->is_xspice;
    const double n = is_xspice ? 1 : p[IN_SERIES];
    Side side = mode == BREAKDOWN
                    ? (Side){-1, n * fabs(p[VREV]), n * p[REVEPSILON],
                             1 / (n * (p[RREV] > 0 ? p[RREV] : ron)), .limit = fabs(p[REVILIMIT])}
                    : (Side){1, n * p[VFWD], n * p[EPSILON], 1 / (n * ron), .limit = p[ILIMIT]};
    side.off = 1 / (n * (isnan(p[ROFF]) ? ron : p[ROFF]));
    side.limited_above = is_xspice ? side.width : 0;
    return side;
}

static bool conducts(const gyr_part *part) {
    return part->mode == FORWARD || (part->mode == BREAKDOWN && isfinite(part->param[VREV]));
}

static void stamp_initial(gyr_part *part) {
    const Work *work = part->work;
    const gyr_unknown anode = part->pin[ANODE], cathode = part->pin[CATHODE];
    const Side forward = side_of(part, FORWARD), reverse = side_of(part, BREAKDOWN);
    if (forward.knee < -reverse.knee || reverse.limit == 0)
        gyr_refuse(part, "vfwd must lie above -vrev, and revilimit must not be 0");
    if (!conducts(part)) {
        gyr_stamp_resistor(part, work->line, 1 / forward.off, 0);
        gyr_guard(part, cathode, anode, -forward.knee, FORWARD, GYR_GUARD_KNEE);
        if (isfinite(reverse.knee))
            gyr_guard(part, anode, cathode, -reverse.knee, BREAKDOWN, GYR_GUARD_KNEE);
        return;
    }
    const Side *side = part->mode == FORWARD ? &forward : &reverse;
    const gyr_unknown high = side->sign > 0 ? anode : cathode, low = side->sign > 0 ? cathode : anode;
    /* Across so small a resistance the voltage is too coarse to show that the current has turned. */
    if (work->line.branch)
        gyr_guard(part, side->sign > 0 ? work->line.branch : GYR_GROUND,
                  side->sign > 0 ? GYR_GROUND : work->line.branch, side->knee * side->off - NO_CURRENT,
                  BLOCKING, GYR_GUARD_KNEE);
    else
        gyr_guard(part, high, low, side->knee, BLOCKING, GYR_GUARD_KNEE);
    if (!work->is_curved)
        gyr_stamp_resistor(part, work->line, 1 / side->on,
                           side->sign * side->knee * (1 - side->off / side->on));
}

/* The current at `beyond` volts past the knee, before any limit. */
static double unlimited(const Side *side, double beyond, double *slope) {
    double rounded = fmin(fmax(beyond, 0), side->width), gain = side->on - side->off;
    /* A sharp knee goes on straight behind itself, so that Newton's method meets no corner within a mode. */
    double straight = side->width > 0 ? fmax(beyond - side->width, 0) : beyond,
           share = side->width > 0 ? rounded / side->width : 1;
    *slope = side->off + gain * share;
    return side->off * (side->knee + beyond) + gain * (share * rounded / 2 + straight);
}

static double limited(const Side *side, double beyond, double *slope) {
    double unused = 0, amps = unlimited(side, beyond, slope);
    if (!isfinite(side->limit) || beyond <= side->limited_above)
        return amps;
    double start = unlimited(side, side->limited_above, &unused), room = fmax(side->limit - start, 0),
           share = tanh((amps - start) / side->limit);
    *slope *= room / side->limit * (1 - share * share);
    return start + room * share;
}

static void step(gyr_part *part) {
    gyr_flow *flow = part->flow;
    flow->current = flow->conductance[0] = 0;
    if (!conducts(part))
        return;
    const Side side = side_of(part, part->mode);
    if (isfinite(side.limit)) {
        double near = side.sign * side.knee, far = near + side.sign * (side.width + side.limit / side.on);
        gyr_limit_leap(part, 0, fmin(near, far), fmax(near, far));
    }
    /* At its limit it would otherwise leave its voltage undetermined. */
    double beyond = side.sign * part->control[0] - side.knee, leak = part->world->gmin;
    flow->current = side.sign * (limited(&side, beyond, flow->conductance) + leak * beyond);
    flow->conductance[0] += leak;
}

const gyr_device ideal_diode = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS,
    .name = "ideal_diode",
    .help = "Piecewise-linear diode: a D model with ron, roff, vfwd, vrev or rrev",
    .spice =
        &(const gyr_spice){
            .letter = "D", .models = "d", .keys = "ron roff vfwd vrev rrev", .needs_model = true},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(ltspice_params),
    .work_size = sizeof(Work),
    .setup = set_up_ltspice,
    .stamp_initial = stamp_initial,
    .step = step,
};

const gyr_device simple_diode = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS,
    .name = "sidiode",
    .help = "XSPICE's piecewise-linear diode",
    .example = "ron=1 roff=1meg vfwd=0.6 vrev=5 epsilon=0.2 ilimit=2",
    .spice = &(const gyr_spice){.letter = "A", .models = "sidiode", .needs_model = true},
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(xspice_params),
    .work_size = sizeof(Work),
    .setup = set_up_xspice,
    .stamp_initial = stamp_initial,
    .step = step,
};
