/* What the BSIM models share around the transistor proper: series resistances, bulk junctions, overlap
 * charge, and the forms with which their manuals keep a quantity smooth and within bounds. */
#pragma once

#include "bias.h"
#include "device.h"

/* The models were fitted with these values. */
#define BSIM_CHARGE 1.60219e-19    /* C */
#define BSIM_BOLTZMANN 8.617087e-5 /* k/q, V/K */
#define BSIM_SILICON 1.03594e-10   /* F/m */
#define BSIM_OXIDE 3.453133e-11    /* F/m */
#define ROOT_2_Q_EPSILON 5.753e-12 /* √(2·q·εsi), for a doping in 1/cm³ */

enum { DRAIN, GATE, SOURCE, BULK, BSIM_PIN_COUNT };
enum { L = SHARED_PARAM_COUNT, W, AD, AS, PD, PS, NRD, NRS, NMOS, PMOS, VERSION, BINUNIT, DELVTO, MULU0 };
enum { RD = MULU0 + 1, RS, RSH, RG, RB, RDS, TT, XPART, LMIN, LMAX, WMIN, WMAX };
/* The offsets of length and width. Each is its first row plus three terms in the drawn size. */
enum { LINT = WMAX + 1, LL, LW, LWL, DLC, LLC, LWC, LWLC, LLN, LWN, XL };
enum { WINT = XL + 1, WL, WW, WWL, DWC, WLC, WWC, WWLC, WLN, WWN, XW };
/* Each model has its own rows for the first three. */
enum { MOBMOD = XW + 1, CAPMOD, TOX, TOXM, CGSO, CGDO, CGBO, BSIM_PARAM_COUNT };

#define SIZE_ROW(name, unit, help, ...)                                                                      \
    { name, unit, help, .flags = GYR_IN_MODEL | GYR_FIXED, GYR_AT_LEAST_ZERO, .fallback = __VA_ARGS__ }

#define BSIM_PARAMS(notes)                                                                                   \
    SHARED_PARAMS("ef|em|noia|noib|noic|lintnoi|nlev|gdsnoi|paramchk|binflag|vgs_max|vgd_max|vgb_max|"       \
                  "vds_max|vbs_max|vbd_max|" notes),                                                         \
        [L] = FIXED_CARD("l", "m", "drawn length", 5e-6, GYR_ABOVE_ZERO),                                    \
        [W] = FIXED_CARD("w", "m", "drawn width", 5e-6, GYR_ABOVE_ZERO),                                     \
        [AD] = SIZE_ROW("ad", "m^2", "area of the drain", 0),                                                \
        [AS] = SIZE_ROW("as", "m^2", "area of the source", 0),                                               \
        [PD] = SIZE_ROW("pd", "m", "perimeter of the drain", 0),                                             \
        [PS] = SIZE_ROW("ps", "m", "perimeter of the source", 0),                                            \
        [NRD] = SIZE_ROW("nrd", "", "squares of the drain diffusion", 1),                                    \
        [NRS] = SIZE_ROW("nrs", "", "squares of the source diffusion", 1),                                   \
        [NMOS] = FLAG_CARD("nmos", "n-channel, as it is by default"),                                        \
        [PMOS] = FLAG_CARD("pmos", "p-channel"),                                                             \
        [VERSION] = {"version", "", "of the equations", .flags = GYR_IN_MODEL | GYR_FIXED,                   \
                     .type = GYR_TEXT},                                                                      \
        [BINUNIT] = CARD("binunit", "", "1: the terms in l and w count micrometres; else metres", 1),        \
        [DELVTO] = CARD("delvto|delvt0", "V", "added to vth0", 0),                                           \
        [MULU0] = CARD("mulu0", "", "factor on u0", 1, GYR_AT_LEAST_ZERO),                                   \
        [RD] = SIZE_ROW("rd", "ohm", "drain resistance, beside rsh*nrd", 0),                                 \
        [RS] = SIZE_ROW("rs", "ohm", "source resistance, beside rsh*nrs", 0),                                \
        [RSH] = SIZE_ROW("rsh", "ohm", "sheet resistance of the diffusions", 0),                             \
        [RG] = SIZE_ROW("rg", "ohm", "gate resistance", 0),                                                  \
        [RB] = SIZE_ROW("rb", "ohm", "bulk resistance", 0),                                                  \
        [RDS] = CARD("rds", "ohm", "leak along the channel; 0 for none", 0, GYR_AT_LEAST_ZERO),              \
        [TT] = CARD("tt", "s", "transit time of the bulk junctions", 0, GYR_AT_LEAST_ZERO),                  \
        [XPART] = CARD("xpart", "",                                                                          \
                       "drain's share of the channel charge: 40 % at 0, half at 0.5, none at 1; below 0, "   \
                       "no such charge",                                                                     \
                       0),                                                                                   \
        [LMIN] = CARD("lmin", "m", "least length of this bin", 0),                                           \
        [LMAX] = CARD("lmax", "m", "length at which the next bin starts", 1),                                \
        [WMIN] = CARD("wmin", "m", "least width of this bin", 0),                                            \
        [WMAX] = CARD("wmax", "m", "width at which the next bin starts", 1),                                 \
        [LINT] = CARD("lint", "m", "taken twice from l, with ll/l^lln + lw/w^lwn + lwl/(l^lln*w^lwn)", 0),   \
        [LL] = CARD("ll", "", "see lint", 0), [LW] = CARD("lw", "", "see lint", 0),                          \
        [LWL] = CARD("lwl", "", "see lint", 0), [DLC] = CARD("dlc", "m", "lint for the charges", 0),         \
        [LLC] = CARD("llc", "", "ll for the charges", 0), [LWC] = CARD("lwc", "", "lw for the charges", 0),  \
        [LWLC] = CARD("lwlc", "", "lwl for the charges", 0), [LLN] = CARD("lln", "", "see lint", 1),         \
        [LWN] = CARD("lwn", "", "see lint", 1), [XL] = CARD("xl", "m", "added to l", 0),                     \
        [WINT] = CARD("wint", "m", "taken twice from w, with wl/l^wln + ww/w^wwn + wwl/(l^wln*w^wwn)", 0),   \
        [WL] = CARD("wl", "", "see wint", 0), [WW] = CARD("ww", "", "see wint", 0),                          \
        [WWL] = CARD("wwl", "", "see wint", 0), [DWC] = CARD("dwc", "m", "wint for the charges", 0),         \
        [WLC] = CARD("wlc", "", "wl for the charges", 0), [WWC] = CARD("wwc", "", "ww for the charges", 0),  \
        [WWLC] = CARD("wwlc", "", "wwl for the charges", 0), [WLN] = CARD("wln", "", "see wint", 1),         \
        [WWN] = CARD("wwn", "", "see wint", 1), [XW] = CARD("xw", "m", "added to w", 0),                     \
        [TOXM] = CARD("toxm", "m", "oxide thickness at which k1 and k2 were fitted, if another", NAN,        \
                      GYR_ABOVE_ZERO),                                                                       \
        [CGSO] = CARD("cgso", "F/m", "gate-source overlap, if not from dlc or xj", 0),                       \
        [CGDO] = CARD("cgdo", "F/m", "gate-drain overlap, likewise", 0),                                     \
        [CGBO] = CARD("cgbo", "F/m", "gate-bulk overlap, if not from dwc", 0)

/* One kind of junction capacitance. */
enum { JUNCTION_ROWS = 3 };
#define JUNCTION_CARDS(row, c, pb, mj, unit, of, farads, grading)                                            \
    [row] = CARD(c, unit, "junction capacitance of " of, farads, GYR_AT_LEAST_ZERO),                         \
    [(row) + 1] = CARD(pb, "V", "its potential", 1), [(row) + 2] = CARD(mj, "", "its grading", grading)
/* Two rows each for the bottom, the sidewall and the gate's side. */
#define JUNCTION_DRIFT_CARDS(row)                                                                            \
    [row] = CARD("tcj", "1/K", "temperature coefficient of the bottom's capacitance", 0),                    \
    CARD("tpb", "V/K", "fall of its potential", 0), CARD("tcjsw", "1/K", "tcj for the sidewall", 0),         \
    CARD("tpbsw", "V/K", "tpb for the sidewall", 0), CARD("tcjswg", "1/K", "tcj for the gate's side", 0),    \
    CARD("tpbswg", "V/K", "tpb for the gate's side", 0)

/* A parameter that varies with size takes four rows: x + lx/l + wx/w + px/(l·w). The last three have no help
 * text, which keeps them out of the listings. `other` is "" or more spellings, each after a bar. */
enum { BIN_ROWS = 4 };
#define BINNED_ROWS(id, name, other, unit, help, value)                                                      \
    CARD(name other, unit, help "; binned", value), CARD("l" name, "", NULL, 0),                             \
        CARD("w" name, "", NULL, 0), CARD("p" name, "", NULL, 0),
#define BINNED_ID(id, ...) id,

/* ---- Size ---- */

typedef struct {
    double length, width;       /* m, effective for the current */
    double cv_length, cv_width; /* m, effective for the charges */
} Size;

typedef struct {
    double length, width;
} Drawn;

/* Takes from `full` the offsets that the model gives a device of the size `drawn`. */
Size bsim_size(gyr_part *part, Drawn full, Drawn drawn);

/* The value at a size of the binned parameter that starts at `row`, whose plain value is `plain`. */
double bsim_binned(const gyr_part *part, const Size *size, int32_t row, double plain);

/* As a number: 3.2 for "3.2.4". */
double bsim_version(const gyr_part *part, double otherwise);

/* ---- The transistor ---- */

/* What flows into a terminal, and returns through the source. */
typedef struct {
    Dual current, charge;
} Terminal;

/* In the frame of a Bias, where the drain is the higher end. */
typedef struct {
    Terminal drain, gate, bulk;
    double vth, vdsat;
} Intrinsic;

/* `out` starts as zero. */
typedef void IntrinsicLaw(const gyr_part *part, const Bias *bias, Intrinsic *out);

/* q = (fixed + doped)·v, less what the lightly doped region loses by depleting below v = 0. */
typedef struct {
    double fixed, doped; /* F */
    double kappa;        /* V */
    double rounding;     /* V, of the corner at v = 0 */
} Overlap;

/* A source or a drain. */
typedef struct {
    Junction junction;
    Depletion bottom, sidewall, gate_side;
    Overlap overlap;
} End;

/* At the start of each model's `work`. */
typedef struct {
    Device device;
    IntrinsicLaw *law;
    gyr_unknown node[BSIM_PIN_COUNT]; /* behind the series resistances */
    double ohms[BSIM_PIN_COUNT];
    int32_t bulk_flow;   /* ABSENT if the bulk is joined to the source */
    double threshold;    /* V, roughly; for limiting Newton's steps */
    double bulk_overlap; /* F */
    End source, drain;
} Bsim;

/* One junction, at its size and temperature. */
typedef struct {
    double saturation; /* A */
    double vt;         /* V, with the emission coefficient */
    double knee;       /* A, above which the current goes on straight; 0 for none */
    DepletionLaw bottom, sidewall, gate_side;
} EndLaw;

/* From the rows of a capacitance, a potential and a grading, and the two temperature coefficients at `drift`.
 */
DepletionLaw bsim_depletion(const gyr_part *part, const Temperature *t, const int32_t rows[3], int32_t drift,
                            double size);

void bsim_derive_junction(End *end, const EndLaw *law);

enum { BSIM_PROBE_COUNT = 16 };
extern const gyr_pin bsim_pins[BSIM_PIN_COUNT];
extern const gyr_probe bsim_probes[BSIM_PROBE_COUNT];

/* Once `ohms` is filled in. */
void bsim_setup(gyr_part *part, IntrinsicLaw *law, bool gate_conducts);
/* In stamp_initial, first. */
Temperature bsim_begin_stamp(gyr_part *part);
/* Once the rest of the Bsim is. */
void bsim_stamp(gyr_part *part);
void bsim_step(gyr_part *part);
double bsim_probe(const gyr_part *part, int32_t index);

/* ---- Smooth bounds ---- */

/* x above `edge`. Below it, a hyperbola that meets x with the same slope and falls no lower than edge/2. */
static inline Dual kept_positive(Dual x, double edge) {
    if (x.value >= edge)
        return x;
    double share = edge / (3 * edge - 2 * x.value);
    return chain(x, (2 * edge - x.value) * share, share * share);
}

/* 1 + x, with the same kind of floor, from 1/2 down to 3/8. */
static inline Dual one_plus(Dual x) {
    if (x.value >= -0.5)
        return affine(1, x, 1);
    double share = 1 / (3 + 8 * x.value);
    return chain(x, (1 + 3 * x.value) * share, share * share);
}

/* (x + √(x² + square))/2: the greater of x and zero, with the corner rounded. */
static inline Dual rounded_positive(Dual x, Dual square) {
    double root = sqrt(x.value * x.value + square.value) + 1e-300,
           value = x.value > 0 ? (x.value + root) / 2 : square.value / (2 * (root - x.value));
    return chain_two(x, square, value, value / root, 0.25 / root);
}

static inline Dual soft_positive(Dual x, double square) {
    return rounded_positive(x, constant(square));
}

/* width·ln(1 + exp(x/width)) */
static inline Dual soft_ramp(Dual x, Dual width) {
    double z = x.value / width.value;
    if (z > 34)
        return x;
    double grown = exp(z > -200 ? z : -200), area = log1p(grown), share = grown / (1 + grown);
    return chain_two(x, width, width.value * area, share, area - z * share);
}

/* The lesser of vds and vdsat with the corner rounded: the lesser root of (vds − x)·(vdsat − x) = delta·x. */
static inline Dual saturating(Dual vds, Dual vdsat, double delta) {
    double gap = vdsat.value - vds.value - delta, root = sqrt(gap * gap + 4 * delta * vdsat.value),
           sum = vdsat.value + vds.value + delta + root, x = 2 * vds.value * vdsat.value / sum;
    return chain_two(vds, vdsat, x, (vdsat.value - x) / root, (vds.value - x) / root);
}
