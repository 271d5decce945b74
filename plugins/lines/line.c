/* A uniform transmission line, by the method of characteristics (Branin 1967). At each end, with Z₀ = √(L/C),
 *
 *     Z₀·(Y·v − i) = the wave that left the other end a delay ago,    the wave that leaves = Z₀·H·(Y·v + i)
 *
 * Without losses Y = 1/Z₀ and H = 1; losses.h has them otherwise. The wave that arrives is an unknown that
 * keeps its value from the operating point, plus what has changed since, which transport.h delays. The
 * current is no unknown, since it is a small difference of large waves, and would be held to far less than
 * their error. */
#include "ladder.h"
#include "losses.h"
#include "transport.h"

#include <complex.h>
#include <gyrator/response.h>
#include <string.h>

enum { ENDS = 2 };
enum { R, L, G, C, LEN, IC, HINTS, SWITCHES, Z0, TD, F, NL };

/* Nepers. Beyond this nothing of a wave's front arrives, and a ladder takes longer steps with fewer unknowns.
 */
static const double MOST_FRONT_LOSS = 30;
/* s; the unknown that keeps the operating point's wave is a low-pass this slow, and so transparent only at
 * DC. */
static const double FOR_EVER = 1e18;
/* A ringing lasts for many reflections, and noise that was kept would be reflected for ever. */
static const Fidelity FIDELITY = {.noise = 1e-6, .memory = 50};

#define LINE_PARAMS                                                                                          \
    [R] = {"r", "ohm", "series resistance for each unit of length", GYR_AT_LEAST_ZERO, .flags = CONSTANT},   \
    [L] = {"l", "H", "series inductance, likewise", GYR_AT_LEAST_ZERO, .flags = CONSTANT},                   \
    [G] = {"g", "S", "shunt conductance, likewise", GYR_AT_LEAST_ZERO, .flags = CONSTANT},                   \
    [C] = {"c", "F", "shunt capacitance, likewise", GYR_AT_LEAST_ZERO, .flags = CONSTANT},                   \
    [LEN] = {"len|length", "", "length, in those units", .fallback = 1, GYR_ABOVE_ZERO, .flags = CONSTANT},  \
    [IC] = {"ic", "", "with uic, it starts from v1,i1,v2,i2", .type = GYR_LIST},                             \
    [HINTS] = {"rel|abs|compactrel|compactabs", "", "hints to other solvers, which have no effect",          \
               .flags = GYR_IN_MODEL},                                                                       \
    [SWITCHES] = {"steplimit|nosteplimit|nocontrol|lininterp|quadinterp|mixedinterp|truncnr|truncdontcut",   \
                  "", "likewise", .flags = GYR_IN_MODEL, .type = GYR_FLAG}
enum { CONSTANT = GYR_IN_MODEL | GYR_FIXED };

static const gyr_pin pins[] = {{"a_plus", GYR_ELECTRICAL, 0},
                               {"a_minus", GYR_ELECTRICAL, 0},
                               {"b_plus", GYR_ELECTRICAL, 0},
                               {"b_minus", GYR_ELECTRICAL, 0}};
static const gyr_param lossy_params[] = {LINE_PARAMS};
static const gyr_param params[] = {
    LINE_PARAMS,
    [Z0] = {"z0|zo", "ohm", "characteristic impedance, in place of r, l, g and c", .fallback = 50,
            GYR_ABOVE_ZERO, .flags = CONSTANT},
    [TD] = {"td", "s", "delay", .fallback = NAN, GYR_ABOVE_ZERO, .flags = CONSTANT},
    [F] = {"f", "Hz", "in place of td, where it is nl wavelengths long", .fallback = NAN, GYR_ABOVE_ZERO,
           .flags = CONSTANT},
    [NL] = {"nl", "", "see f", .fallback = 0.25, GYR_ABOVE_ZERO, .flags = CONSTANT},
};

/* A pole's low-passes of v and of Z₀·i, at one end. */
typedef struct {
    gyr_unknown voltage, current;
} Filter;

typedef struct {
    gyr_unknown plus, minus;
    gyr_unknown behind; /* v − Z₀·i */
    gyr_unknown rest;   /* the wave that arrives at the operating point */
    Filter *filters;
} End;

typedef struct {
    Constants constants;
    Ladder *ladder; /* or null, and then the rest applies */
    double impedance, delay, front;
    int pole_count;
    Pole *poles;
    End end[ENDS];
    Transport transport[ENDS]; /* by the end that the wave arrives at */
} Line;

static Wave *wave_of(const gyr_part *part, int end) {
    return (Wave *)part->state + end;
}

static History history_of(const gyr_part *part, int end) {
    return transport_history(&((const Line *)part->work)->transport[end], wave_of(part, end));
}

/* ---- Setup ---- */

static void set_up_waves(gyr_part *part, Line *line) {
    const Constants k = line->constants;
    line->impedance = sqrt(k.henries / k.farads);
    line->delay = sqrt(k.henries * k.farads);
    line->front = exp(-losses_of_front(k));
    line->pole_count = losses_pole_count(k);
    line->poles = gyr_allocate(part, sizeof(Pole) * (size_t)line->pole_count);
    for (int nth = 0; nth < line->pole_count; nth++)
        line->poles[nth] = losses_pole(k, nth);
    for (End *end = line->end; end < line->end + ENDS; end++) {
        end->behind = gyr_add_node(part, "behind");
        end->rest = gyr_add_node(part, "wave");
        end->filters = gyr_allocate(part, sizeof(Filter) * (size_t)line->pole_count);
        for (int nth = 0; nth < line->pole_count; nth++) {
            end->filters[nth].voltage = gyr_add_node(part, "loss");
            end->filters[nth].current = gyr_add_node(part, "loss");
        }
    }
    transport_set_up(part, line->transport, ENDS, line->delay, FIDELITY);
}

static void set_up(gyr_part *part, Constants k) {
    Line *line = part->work;
    line->constants = k;
    for (size_t end = 0; end < ENDS; end++)
        line->end[end] = (End){.plus = part->pin[2 * end], .minus = part->pin[2 * end + 1]};
    if (!(k.ohms + k.henries > 0)) {
        gyr_refuse(part, "it needs z0 with td or f, or else r, l, g and c for each unit of len");
    } else if (k.henries * k.farads > 0 && losses_of_front(k) <= MOST_FRONT_LOSS) {
        set_up_waves(part, line);
    } else {
        line->ladder = gyr_allocate(part, sizeof(Ladder));
        ladder_set_up(part, line->ladder);
    }
}

static void set_up_lossy(gyr_part *part) {
    const double *p = part->param;
    set_up(part, (Constants){p[R] * p[LEN], p[L] * p[LEN], p[G] * p[LEN], p[C] * p[LEN]});
}

static void set_up_either(gyr_part *part) {
    const double *p = part->param, delay = isnan(p[TD]) ? p[NL] / p[F] : p[TD];
    if (isnan(delay))
        set_up_lossy(part);
    else if (p[R] + p[L] + p[G] + p[C] > 0)
        gyr_refuse(part, "give it either z0 with td or f, or else r, l, g and c");
    else
        set_up(part, (Constants){.henries = delay * p[Z0], .farads = delay / p[Z0]});
}

/* ---- Equations ---- */

/* A term of the wave that leaves an end: weight·(x[plus] − x[minus]). */
typedef struct {
    gyr_unknown plus, minus;
    double weight;
} Term;

static int term_count(const Line *line) {
    return 2 + 2 * line->pole_count;
}

static Term leaving_term(const Line *line, int from, int nth) {
    const End *end = &line->end[from];
    if (nth < 2)
        return nth == 0 ? (Term){end->plus, end->minus, 2 * line->front}
                        : (Term){end->behind, GYR_GROUND, -line->front};
    const int pole = nth / 2 - 1;
    return nth % 2 == 0 ? (Term){end->filters[pole].voltage, GYR_GROUND, line->poles[pole].product}
                        : (Term){end->filters[pole].current, GYR_GROUND, line->poles[pole].propagation};
}

static void stamp_low_pass(gyr_part *part, gyr_unknown node, double seconds, Term in) {
    gyr_stamp_conductance(part, node, GYR_GROUND, 1);
    gyr_stamp_capacitance(part, node, GYR_GROUND, seconds);
    gyr_stamp_gain(part, GYR_GROUND, node, in.plus, in.minus, in.weight);
}

static void stamp_end(gyr_part *part, const Line *line, int at) {
    const End *end = &line->end[at];
    /* At DC the line is a wire, and this keeps one between capacitors from floating. */
    gyr_stamp_conductance(part, end->plus, end->minus, part->world->gmin + 1 / line->impedance);
    gyr_stamp_gain(part, end->minus, end->plus, end->behind, GYR_GROUND, 1 / line->impedance);
    gyr_stamp_conductance(part, end->behind, GYR_GROUND, 1);
    gyr_stamp_gain(part, GYR_GROUND, end->behind, end->rest, GYR_GROUND, 1);
    transport_stamp(part, &line->transport[at], GYR_GROUND, end->behind);
    transport_stamp_term(part, &line->transport[at], end->rest, GYR_GROUND, -1);
    for (int nth = 0; nth < line->pole_count; nth++) {
        const Filter filter = end->filters[nth];
        const double seconds = 1 / line->poles[nth].rate;
        stamp_low_pass(part, filter.voltage, seconds, (Term){end->plus, end->minus, 1});
        stamp_low_pass(part, filter.current, seconds, (Term){end->plus, end->minus, 1});
        gyr_stamp_gain(part, filter.current, GYR_GROUND, end->behind, GYR_GROUND, 1);
        gyr_stamp_gain(part, end->behind, GYR_GROUND, filter.voltage, GYR_GROUND,
                       line->poles[nth].admittance);
    }
    gyr_stamp_conductance(part, end->rest, GYR_GROUND, 1);
    if (part->world->analysis == GYR_TRANSIENT)
        gyr_stamp_capacitance(part, end->rest, GYR_GROUND, FOR_EVER);
    for (int nth = 0; nth < term_count(line); nth++) {
        const Term term = leaving_term(line, 1 - at, nth);
        gyr_stamp_gain(part, GYR_GROUND, end->rest, term.plus, term.minus, term.weight);
        transport_stamp_term(part, &line->transport[at], term.plus, term.minus, term.weight);
    }
}

static void stamp_initial(gyr_part *part) {
    const Line *line = part->work;
    if (line->ladder)
        ladder_stamp(part, line->ladder, line->constants);
    for (int end = 0; end < ENDS && !line->ladder; end++)
        stamp_end(part, line, end);
}

/* Turns the terms that tie each `rest` to the other end into delayed ones. */
static void respond(const gyr_part *part, double frequency, gyr_response_terms *terms) {
    const Line *line = part->work;
    const double complex change = cexp(CMPLX(0, -2 * GYR_PI * frequency * line->delay)) - 1;
    for (int at = 0; at < ENDS && !line->ladder; at++) {
        for (int nth = 0; nth < term_count(line); nth++) {
            const Term term = leaving_term(line, 1 - at, nth);
            terms->add(terms, GYR_GROUND, line->end[at].rest, term.plus, term.minus,
                       term.weight * creal(change), term.weight * cimag(change));
        }
    }
}

static double latency(const gyr_part *part) {
    return ((const Line *)part->work)->delay;
}

static const void *extension(const char *id) {
    static const gyr_response response = {respond, latency};
    return strcmp(id, GYR_RESPONSE) == 0 ? &response : NULL;
}

/* ---- In time ---- */

/* Under ic= the line has stood at those values for ever. */
static void reset(gyr_part *part) {
    const Line *line = part->work;
    const gyr_argument *given = part->given[IC];
    double ic[2 * ENDS] = {0};
    if (given && (given->count > GYR_COUNT(ic) || line->ladder))
        gyr_refuse(part, "ic takes v1,i1,v2,i2, and only on a line that carries waves");
    else if (given)
        memcpy(ic, given->list, given->count * sizeof(double));
    for (size_t from = 0; from < ENDS && !line->ladder; from++) {
        const double volts = ic[2 * from], drop = line->impedance * ic[2 * from + 1];
        double wave = line->front * (volts + drop);
        for (int nth = 0; nth < line->pole_count; nth++) {
            gyr_start(part, line->end[from].filters[nth].voltage, GYR_GROUND, volts);
            gyr_start(part, line->end[from].filters[nth].current, GYR_GROUND, drop);
            wave += line->poles[nth].product * volts + line->poles[nth].propagation * drop;
        }
        gyr_start(part, line->end[1 - from].rest, GYR_GROUND, wave);
    }
}

static double change_of_wave(const Line *line, int to, const double *x) {
    double wave = -x[line->end[to].rest];
    for (int nth = 0; nth < term_count(line); nth++) {
        const Term term = leaving_term(line, 1 - to, nth);
        wave += term.weight * (x[term.plus] - x[term.minus]);
    }
    return wave;
}

static void calculate_current(gyr_part *part) {
    const Line *line = part->work;
    const gyr_now *now = part->now;
    gyr_trace leaving[ENDS];
    if (line->ladder)
        return;
    for (int to = 0; to < ENDS; to++)
        leaving[to] =
            gyr_trace_through(change_of_wave(line, to, now->x_start), change_of_wave(line, to, now->x_middle),
                              change_of_wave(line, to, now->x));
    transport_record(part, line->transport, part->state, leaving, ENDS);
}

static void wave(const gyr_part *part, int32_t nth, double time, gyr_piece *piece) {
    transport_play(part, &((const Line *)part->work)->transport[nth], wave_of(part, nth), time, piece);
}

static void guards(const gyr_part *part, double *value) {
    const Line *line = part->work;
    for (int to = 0; to < ENDS; to++, value += GUARDS_OF_A_WAVE)
        transport_guards(part, &line->transport[to], wave_of(part, to),
                         change_of_wave(line, to, part->now->x), value);
}

/* What is on its way counts as lost until it comes out. */
static void energy(const gyr_part *part, gyr_energy *energy) {
    const Line *line = part->work;
    const double *x = part->now->x;
    for (int end = 0; end < ENDS; end++) {
        const double volts = gyr_voltage(part, 2 * end, 2 * end + 1);
        energy->dissipated += volts * (line->ladder ? x[line->ladder->port[end]]
                                                    : (volts - x[line->end[end].behind]) / line->impedance);
    }
}

static size_t save(const gyr_part *part, void *bytes, size_t capacity) {
    if (((const Line *)part->work)->ladder)
        return 0;
    const size_t first = history_save(history_of(part, 0), NULL),
                 size = first + history_save(history_of(part, 1), NULL);
    if (size <= capacity) {
        history_save(history_of(part, 0), bytes);
        history_save(history_of(part, 1), (char *)bytes + first);
    }
    return size;
}

static void load(gyr_part *part, const void *bytes, size_t size) {
    const size_t first = size ? history_load(history_of(part, 0), bytes, size) : 0;
    if (size &&
        (first > size || history_load(history_of(part, 1), (const char *)bytes + first, size - first) > size))
        gyr_refuse(part, "the waves on it cannot be read back from the snapshot");
}

static void destroy(gyr_part *part) {
    const Line *line = part->work;
    for (int end = 0; end < ENDS && line->transport[end].store; end++)
        history_free(line->transport[end].store);
}

#define LINE_DEVICE                                                                                          \
    .size = sizeof(gyr_device), .pins = GYR_TABLE(pins), .work_size = sizeof(Line),                          \
    .state_size = ENDS * sizeof(Wave), .guards = guards, .on_event = transport_on_event, .reset = reset,     \
    .stamp_initial = stamp_initial, .calculate_current = calculate_current, .wave = wave, .energy = energy,  \
    .extension = extension, .declare = gyr_declare_discrete, .save = save, .load = load, .destroy = destroy

const gyr_device transmission_line = {
    LINE_DEVICE,
    .name = "transmission_line",
    .help = "Transmission line, lossless or with constant losses",
    .example = "z0=50 td=1m",
    .spice = &(const gyr_spice){.letter = "T", .models = "trn"},
    .params = GYR_TABLE(params),
    .setup = set_up_either,
};

const gyr_device lossy_line = {
    LINE_DEVICE,
    .name = "lossy_line",
    .help = "Transmission line with an LTRA model",
    .example = "r=10 l=50m c=20u",
    .spice = &(const gyr_spice){.letter = "O", .models = "ltra txl", .needs_model = true},
    .params = GYR_TABLE(lossy_params),
    .setup = set_up_lossy,
};
