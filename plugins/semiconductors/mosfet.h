/* What MOS levels 1 to 3 and 6 share: all but the equations of the channel, which mos1.c to mos6.c hold. */
#pragma once

#include "bias.h"
#include "device.h"

#define ELECTRON_CHARGE 1.602176634e-19          /* C */
#define SILICON_PERMITTIVITY (11.7 * 8.8542e-12) /* F/m */
#define OXIDE_PERMITTIVITY (3.9 * 8.8542e-12)
#define INTRINSIC_CARRIERS 1.45e16 /* 1/m³, in silicon at 300 K */

enum { L = SHARED_PARAM_COUNT, W, AD, AS, PD, PS, NRD, NRS, NMOS, PMOS };
enum { VTO = PMOS + 1, DELVTO, KP, GAMMA, PHI, TOX, UO, NSUB, NSS, TPG, LD, WD, XL, XW };
enum { RD = XW + 1, RS, RSH, RG, RB, RDS, IS, JS, JSSW, N, TT };
enum { CBD = TT + 1, CBS, CJ, MJ, CJSW, MJSW, PB, PBSW, FC, CGSO, CGDO, CGBO, MOSFET_PARAM_COUNT };

#define ON_LINE(name, unit, help, ...)                                                                       \
    { name, unit, help, .flags = GYR_FIXED, .fallback = __VA_ARGS__ }

/* The levels differ in two defaults. */
#define MOSFET_PARAMS(default_tox, default_mjsw)                                                             \
    SHARED_PARAMS("nlev|gdsnoi"),                                                                            \
        [L] = CARD("l", "m", "channel length", 1e-4, GYR_ABOVE_ZERO),                                        \
        [W] = CARD("w", "m", "channel width", 1e-4, GYR_ABOVE_ZERO),                                         \
        [AD] = ON_LINE("ad", "m^2", "area of the drain", 0, GYR_AT_LEAST_ZERO),                              \
        [AS] = ON_LINE("as", "m^2", "area of the source", 0, GYR_AT_LEAST_ZERO),                             \
        [PD] = ON_LINE("pd", "m", "perimeter of the drain", 0, GYR_AT_LEAST_ZERO),                           \
        [PS] = ON_LINE("ps", "m", "perimeter of the source", 0, GYR_AT_LEAST_ZERO),                          \
        [NRD] = ON_LINE("nrd", "", "squares of the drain diffusion", 1, GYR_AT_LEAST_ZERO),                  \
        [NRS] = ON_LINE("nrs", "", "squares of the source diffusion", 1, GYR_AT_LEAST_ZERO),                 \
        [NMOS] = FLAG_CARD("nmos", "n-channel, as it is by default"),                                        \
        [PMOS] = FLAG_CARD("pmos", "p-channel"),                                                             \
        [VTO] = CARD("vto|vt0", "V", "threshold voltage, if not from nsub", 0),                              \
        [DELVTO] = CARD("delvto|delvt0", "V", "added to it", 0),                                             \
        [KP] = CARD("kp", "A/V^2", "transconductance, if not from uo and tox", 2e-5, GYR_AT_LEAST_ZERO),     \
        [GAMMA] = CARD("gamma", "", "body effect in V^0.5, if not from nsub", 0, GYR_AT_LEAST_ZERO),         \
        [PHI] = CARD("phi", "V", "surface potential, if not from nsub", 0.6, GYR_ABOVE_ZERO),                \
        [TOX] = FIXED_CARD("tox", "m", "oxide thickness", default_tox, GYR_AT_LEAST_ZERO),                   \
        [UO] = CARD("uo|u0", "", "surface mobility in cm^2/(V*s)", 600, GYR_ABOVE_ZERO),                     \
        [NSUB] = CARD("nsub", "", "substrate doping in 1/cm^3", 0, GYR_AT_LEAST_ZERO),                       \
        [NSS] = CARD("nss", "", "surface states in 1/cm^2", 0),                                              \
        [TPG] = CARD("tpg", "", "gate: 1 doped unlike the substrate, -1 like it, 0 aluminium", 1, .low = -1, \
                     .high = 1),                                                                             \
        [LD] = CARD("ld", "m", "lateral diffusion, taken twice from l", 0),                                  \
        [WD] = CARD("wd", "m", "the same for w", 0), [XL] = CARD("xl", "m", "added to l", 0),                \
        [XW] = CARD("xw", "m", "added to w", 0),                                                             \
        [RD] = FIXED_CARD("rd", "ohm", "drain resistance, if not rsh*nrd", 0, GYR_AT_LEAST_ZERO),            \
        [RS] = FIXED_CARD("rs", "ohm", "source resistance, if not rsh*nrs", 0, GYR_AT_LEAST_ZERO),           \
        [RSH] = FIXED_CARD("rsh", "ohm", "sheet resistance of the diffusions", 0, GYR_AT_LEAST_ZERO),        \
        [RG] = FIXED_CARD("rg", "ohm", "gate resistance", 0, GYR_AT_LEAST_ZERO),                             \
        [RB] = FIXED_CARD("rb", "ohm", "bulk resistance", 0, GYR_AT_LEAST_ZERO),                             \
        [RDS] = CARD("rds", "ohm", "leak along the channel; 0 for none", 0, GYR_AT_LEAST_ZERO),              \
        [IS] = CARD("is", "A", "saturation current of a bulk junction, if not from js", 1e-14,               \
                    GYR_AT_LEAST_ZERO),                                                                      \
        [JS] = CARD("js", "A/m^2", "the same for each area", 0, GYR_AT_LEAST_ZERO),                          \
        [JSSW] = CARD("jssw|jsw", "A/m", "the same for each length of perimeter", 0, GYR_AT_LEAST_ZERO),     \
        [N] = CARD("n", "", "emission coefficient of the bulk junctions", 1, GYR_ABOVE_ZERO),                \
        [TT] = CARD("tt", "s", "their transit time", 0, GYR_AT_LEAST_ZERO),                                  \
        [CBD] = CARD("cbd", "F", "bulk-drain capacitance at zero bias, if not cj*ad", 0, GYR_AT_LEAST_ZERO), \
        [CBS] =                                                                                              \
            CARD("cbs", "F", "bulk-source capacitance at zero bias, if not cj*as", 0, GYR_AT_LEAST_ZERO),    \
        [CJ] = CARD("cj", "F/m^2", "bottom capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),                 \
        [MJ] = CARD("mj", "", "its grading coefficient", 0.5, GYR_AT_LEAST_ZERO),                            \
        [CJSW] = CARD("cjsw", "F/m", "sidewall capacitance at zero bias", 0, GYR_AT_LEAST_ZERO),             \
        [MJSW] = CARD("mjsw", "", "its grading coefficient", default_mjsw, GYR_AT_LEAST_ZERO),               \
        [PB] = CARD("pb", "V", "potential of the bulk junctions", 0.8, GYR_ABOVE_ZERO),                      \
        [PBSW] = CARD("pbsw|php", "V", "that of their sidewalls, if not pb", 0.8, GYR_ABOVE_ZERO),           \
        [FC] = CARD("fc", "", "share of pb above which a capacitance is a straight line", 0.5,               \
                    GYR_ZERO_TO_ONE),                                                                        \
        [CGSO] = CARD("cgso", "F/m", "gate-source overlap, for each width", 0, GYR_AT_LEAST_ZERO),           \
        [CGDO] = CARD("cgdo", "F/m", "gate-drain overlap, for each width", 0, GYR_AT_LEAST_ZERO),            \
        [CGBO] = CARD("cgbo", "F/m", "gate-bulk overlap, for each length", 0, GYR_AT_LEAST_ZERO)

typedef struct {
    Dual current;
    Dual von, vdsat; /* the gate voltage at which it turns on, and the drain voltage at which it saturates */
} Channel;

/* The process at the part's size and temperature. */
typedef struct {
    double length, width; /* m, effective */
    double oxide;         /* F/m² */
    double beta;          /* A/V² */
    double mobility;      /* m²/(V·s) */
    double gamma, phi, root_phi;
    double built_in;  /* V: the threshold without gamma·√(phi − vbs) */
    double depletion; /* m/√V: width of the depletion layer; zero without nsub */
    double vt;
} Process;

Process process_derive(gyr_part *part, const Temperature *t, double intrinsic_carriers);

/* √(phi − vbs), and in forward bias a curve that meets it there and never reaches zero. */
static inline Dual surface_root(const Process *process, Dual vbs) {
    return vbs.value <= 0 ? root_of(affine(-1, vbs, process->phi))
                          : scaled(process->root_phi, inverse_of(affine(0.5 / process->phi, vbs, 1)));
}

/* The threshold of levels 1 and 6. In forward bias the root goes on along its tangent, as far as zero. */
static inline Dual tangent_threshold(const Process *process, Dual vbs) {
    if (process->gamma == 0 || vbs.value >= 2 * process->phi)
        return constant(process->built_in);
    return affine(process->gamma,
                  vbs.value <= 0 ? root_of(affine(-1, vbs, process->phi))
                                 : affine(-0.5 / process->root_phi, vbs, process->root_phi),
                  process->built_in);
}

typedef struct {
    int32_t flow; /* ABSENT if the bulk is joined to this end */
    Junction junction;
    Depletion bottom, sidewall;
} BulkJunction;

typedef Channel ChannelLaw(const gyr_part *part, const Bias *bias);

/* The first member of each level's `work`. */
typedef struct {
    Device device;
    ChannelLaw *law;
    gyr_unknown drain, gate, source, bulk;
    int32_t gate_flows; /* the first of three, or ABSENT without an oxide */
    Process process;
    BulkJunction source_junction, drain_junction;
} Mosfet;

/* The charge between the gate and each other terminal. */
enum { TO_SOURCE, TO_DRAIN, TO_BULK, GATE_FLOWS };

typedef struct {
    double voltage, capacitance, charge;
} GatePoint;

/* A MOSFET's `state`: where the step began, or where the part came to rest. */
typedef struct {
    GatePoint from[GATE_FLOWS];
    double saturation;      /* V: how far vds lay beyond vdsat */
    double oxide, built_in; /* F and V: of the process that gave these capacitances */
} GatePath;

typedef struct {
    GatePath here; /* for a step that begins at these voltages */
    Dual charge[GATE_FLOWS];
} GateCharges;

GateCharges gate_charges(const gyr_part *part, const double *v, const Bias *bias, const Channel *channel);

/* Whether the path in the part's state may serve a step that begins at these controls. */
bool gate_path_starts_near(const gyr_part *part, const double *v);

void gate_path_declare(gyr_part *part);

enum { MOSFET_PIN_COUNT = 4, MOSFET_PROBE_COUNT = 15 };
extern const gyr_pin mosfet_pins[MOSFET_PIN_COUNT];
extern const gyr_probe mosfet_probes[MOSFET_PROBE_COUNT];

void mosfet_setup(gyr_part *part, ChannelLaw *law);
void mosfet_stamp(gyr_part *part, const Temperature *t, double intrinsic_carriers);
void mosfet_reset(gyr_part *part);
void mosfet_pre_step(gyr_part *part);
void mosfet_step(gyr_part *part);
double mosfet_probe(const gyr_part *part, int32_t index);

/* The fields of a level's descriptor that all levels fill alike. */
#define MOSFET_DEVICE(level)                                                                                 \
    .size = sizeof(gyr_device), .flags = GYR_HEATS | GYR_MAY_BYPASS, .name = "mos" level,                    \
    .spice =                                                                                                 \
        &(const gyr_spice){.letter = "M", .models = "nmos pmos", .levels = (level), .needs_model = true},    \
    .pins = GYR_TABLE(mosfet_pins), .probes = GYR_TABLE(mosfet_probes), .state_size = sizeof(GatePath),      \
    .declare = gate_path_declare, .reset = mosfet_reset, .pre_step = mosfet_pre_step, .step = mosfet_step,   \
    .probe = mosfet_probe
