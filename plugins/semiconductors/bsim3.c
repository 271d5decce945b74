#include "bsim3.h"

#define OF_BSIM3(third, fourth) third

static const gyr_param params[] = {
    BSIM_PARAMS("noimod|elm|sfvtflag|vfbflag|tlev|tlevc|cta|ctp|pta|ptp|n|trd|trs"),
    [LEVEL] = FIXED_CARD("level", "", "7 is PSpice's number, and the others are ngspice's and HSPICE's", 8),
    [MOBMOD] = CARD("mobmod", "", "mobility model", 1, .low = 1, .high = 3, .type = GYR_INTEGER),
    [CAPMOD] =
        CARD("capmod", "", "charge model; 2 up to version 3.1", 3, .low = 0, .high = 3, .type = GYR_INTEGER),
    [TOX] = CARD("tox", "m", "oxide thickness", 1.5e-8, GYR_ABOVE_ZERO),
    [NQSMOD] = FIXED_CARD("nqsmod", "", "1, for the non-quasi-static model, is refused", 0),
    [JS] = CARD("js", "A/m^2", "saturation current of the junctions", 1e-4, GYR_AT_LEAST_ZERO),
    [JSW] = CARD("jsw|jssw", "A/m", "the same of their sidewalls", 0, GYR_AT_LEAST_ZERO),
    [NJ] = CARD("nj", "", "their emission coefficient", 1, GYR_ABOVE_ZERO),
    [XTI] = CARD("xti", "", "temperature exponent of js", 3),
    [IJTH] =
        CARD("ijth", "A", "current above which a junction is linear; 0 for none", 0.1, GYR_AT_LEAST_ZERO),
    [ACM] =
        FIXED_CARD("acm", "", "HSPICE's way to find the sizes of the diffusions: 0, 2, 3, or 10 to 13", 0),
    [CALCACM] = FIXED_CARD("calcacm", "", "1: acm=12 finds them too", 0),
    [HDIF] = SIZE_ROW("hdif", "m", "half the length of a diffusion, with acm", 0),
    [LDIF] = SIZE_ROW("ldif", "m", "length of its lightly doped part, with acm", 0),
    [LD] = FIXED_CARD("ld", "m", "added to ldif", 0),
    [WMLT] = SIZE_ROW("wmlt", "", "factor on the sizes of a diffusion, with acm", 1),
    [RDC] = SIZE_ROW("rdc", "ohm", "drain contact resistance, with acm", 0),
    [RSC] = SIZE_ROW("rsc", "ohm", "the same of the source", 0),
    [GEO] =
        FIXED_CARD("geo", "", "with acm=3: 1 shares the drain, 2 the source, 3 both", 0, .low = 0, .high = 3),
    JUNCTION_CARDS(CJ, "cj", "pb", "mj", "F/m^2", "the bottom", 5e-4, 0.5),
    JUNCTION_CARDS(CJSW, "cjsw", "pbsw", "mjsw", "F/m", "the sidewall", 5e-10, 0.33),
    JUNCTION_CARDS(CJSWG, "cjswg", "pbswg", "mjswg", "F/m", "the gate's side, if not as the sidewall", 5e-10,
                   0.33),
    JUNCTION_DRIFT_CARDS(TCJ),
    [BSIM_PARAM_COUNT] = BSIM_BINNED(BINNED_ROWS, OF_BSIM3)};

static void setup(gyr_part *part) {
    const double version = bsim_version(part, 3.3);
    if (version < 3 || version >= 4)
        gyr_refuse(part, "its level is that of BSIM3, but its version is %s", part->given[VERSION]->text);
    if (part->param[NQSMOD] != 0)
        gyr_refuse(part, "BSIM3's non-quasi-static model is not supported; write nqsmod=0");
    bsim3_find_resistances(part);
    bsim_setup(part, bsim3_law, false);
}

static void stamp_initial(gyr_part *part) {
    const Temperature t = bsim_begin_stamp(part);
    bsim3_derive(part, &t);
    bsim_stamp(part);
}

const gyr_device bsim3 = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS | GYR_MAY_BYPASS,
    .name = "bsim3",
    .help = "MOSFET, BSIM3v3 (levels 7, 8, 49 and 53). A binned parameter x also takes lx, wx and px",
    .spice =
        &(const gyr_spice){.letter = "M", .models = "nmos pmos", .levels = "7 8 49 53", .needs_model = true},
    .pins = GYR_TABLE(bsim_pins),
    .params = GYR_TABLE(params),
    .probes = GYR_TABLE(bsim_probes),
    .work_size = sizeof(Bsim3),
    .setup = setup,
    .reset = device_reset,
    .stamp_initial = stamp_initial,
    .step = bsim_step,
    .probe = bsim_probe,
};
