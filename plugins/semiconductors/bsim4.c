#include "bsim4.h"

#define OF_BSIM4(third, fourth) fourth
#define MODE(name, help, value, most)                                                                        \
    FIXED_CARD(name, "", help, value, .low = 0, .high = (most), .type = GYR_INTEGER)
#define REFUSED_MODE(name) FIXED_CARD(name, "", "anything but 0 is refused", 0)

#define END_CARDS(row, end, of)                                                                              \
    [(row) + JS_END] = CARD("js" end, "A/m^2", "saturation current of " of, 1e-4, GYR_AT_LEAST_ZERO),        \
             [(row) + JSW_END] = CARD("jsw" end, "A/m", "the same of its sidewall", 0, GYR_AT_LEAST_ZERO),   \
             [(row) + JSWG_END] =                                                                            \
                 CARD("jswg" end, "A/m", "the same of the gate's side", 0, GYR_AT_LEAST_ZERO),               \
             [(row) + NJ_END] = CARD("nj" end, "", "their emission coefficient", 1, GYR_ABOVE_ZERO),         \
             [(row) + XTI_END] = CARD("xti" end, "", "their temperature exponent", 3),                       \
             [(row) + IJTH_END] =                                                                            \
                 CARD("ijth" end "fwd", "A", "current above which it is linear", 0.1, GYR_AT_LEAST_ZERO),    \
             JUNCTION_CARDS((row) + CJ_END, "cj" end, "pb" end, "mj" end, "F/m^2", "its bottom", 5e-4, 0.5), \
             JUNCTION_CARDS((row) + CJSW_END, "cjsw" end, "pbsw" end, "mjsw" end, "F/m", "its sidewall",     \
                            5e-10, 0.33),                                                                    \
             JUNCTION_CARDS((row) + CJSWG_END, "cjswg" end, "pbswg" end, "mjswg" end, "F/m",                 \
                            "the gate's side, if not as the sidewall", 5e-10, 0.33)

static const gyr_param params[] = {
    BSIM_PARAMS("jtss|jtsd|jtssws|jtsswd|jtsswgs|jtsswgd|njts|njtsd|njtssw|njtsswd|njtsswg|njtsswgd|vtss|"
                "vtsd|vtssws|vtsswd|vtsswgs|vtsswgd|xtss|xtsd|xtssws|xtsswd|xtsswgs|xtsswgd|tnjts|tnjtssw|"
                "tnjtsswg|fnoimod|tnoimod|ntnoi|tnoia|tnoib|tnoic|rnoia|rnoib|rnoic|"
                "rbodymod|gbmin|rbpb|rbpd|rbps|rbdb|rbsb|xrcrg1|xrcrg2|bvs|bvd|xjbvs|xjbvd|ijthsrev|ijthdrev|"
                "rdw|rsw|rdwmin|rswmin|eot|vddeot|phig|epsrgate|minvcv|voffcvl|sd|wpemod|scref|web|wec|"
                "kvth0we|k2we|ku0we|"
                "saref|sbref|wlod|ku0|kvsat|kvth0|tku0|llodku0|wlodku0|llodvth|wlodvth|lku0|wku0|pku0|"
                "lkvth0|wkvth0|pkvth0|stk2|lodk2|steta0|lodeta0"),
    [MOBMOD] = MODE("mobmod", "mobility model", 0, 2),
    [CAPMOD] = MODE("capmod", "charge model", 2, 2),
    [TOX] = CARD("toxe", "m", "electrical thickness of the oxide, if not toxp + dtox", 3e-9, GYR_ABOVE_ZERO),
    [NF] = FIXED_CARD("nf", "", "fingers, which share w", 1, .low = 1, .high = INFINITY),
    [MINIMISE] = MODE("min", "with an even nf, 1 puts the drain on the outside", 0, 1),
    [SA] = FIXED_CARD("sa", "m", "with sb, for stress, which is refused", 0),
    [SB] = FIXED_CARD("sb", "m", "see sa", 0),
    [SC] = FIXED_CARD("sc|sca|scb|scc", "", "for the proximity of a well; anything but 0 is refused", 0),
    [TOXP] = CARD("toxp", "m", "physical thickness of the oxide, if not toxe - dtox", NAN, GYR_ABOVE_ZERO),
    [DTOX] = CARD("dtox", "m", "see toxp", 0),
    [TOXREF] = CARD("toxref", "m", "thickness at which tunnelling was fitted", 3e-9, GYR_ABOVE_ZERO),
    [EPSROX] = CARD("epsrox", "", "relative permittivity of the oxide", 3.9, GYR_ABOVE_ZERO),
    [ADOS] = CARD("ados", "", "factor on the depth of the inversion layer", 1),
    [BDOS] = CARD("bdos", "", "factor on its exponent", 1),
    [VOFFL] = CARD("voffl", "", "voff's dependence on length", 0),
    [PDITSL] = CARD("pditsl", "1/m", "that of pdits", 0),
    [LC] = CARD("lc", "m", "length of back-scattering", 5e-9),
    [RDSWMIN] = CARD("rdswmin", "", "rdsw at a high gate voltage", 0),
    [DLCIG] = CARD("dlcig", "m", "overlap through which the gate tunnels, if not lint", NAN),
    [DLCIGD] = CARD("dlcigd", "m", "the same at the drain, if not dlcig", NAN),
    [DWJ] = FIXED_CARD("dwj", "m", "wint for the junctions, if not dwc", NAN),
    [IGCMOD] = MODE("igcmod", "tunnelling to the channel and its ends; 0 for none", 0, 2),
    [IGBMOD] = MODE("igbmod", "tunnelling to the bulk; 0 for none", 0, 1),
    [RGATEMOD] = MODE("rgatemod", "1 adds the resistance of the gate's electrode", 0, 1),
    [RSHG] = SIZE_ROW("rshg", "ohm", "its sheet resistance", 0.1),
    [XGW] = FIXED_CARD("xgw", "m", "distance from its contact to the channel", 0),
    [XGL] = FIXED_CARD("xgl", "m", "taken from its length", 0),
    [NGCON] = FIXED_CARD("ngcon", "", "its contacts", 1, .low = 1, .high = 2),
    [GEOMOD] = MODE("geomod", "which outer diffusions are isolated, shared or merged", 0, 8),
    [PERMOD] = MODE("permod", "1: ps and pd include the gate's side", 1, 1),
    [DMCG] = CARD("dmcg", "m", "distance from a contact to the gate", 0),
    [DMCI] = CARD("dmci", "m", "that to the isolation, if not dmcg", NAN),
    [DMDG] = CARD("dmdg", "m", "dmcg of a merged diffusion", 0),
    [DMCGT] = CARD("dmcgt", "m", "taken from dmcg and dmdg", 0),
    [DIOMOD] = FIXED_CARD("diomod", "", "anything but 1, which has no breakdown, is refused", 1),
    [RDSMOD] = REFUSED_MODE("rdsmod"),
    [TRNQSMOD] = REFUSED_MODE("trnqsmod"),
    [ACNQSMOD] = REFUSED_MODE("acnqsmod"),
    [TEMPMOD] = REFUSED_MODE("tempmod"),
    [MTRLMOD] = REFUSED_MODE("mtrlmod"),
    [CVCHARGEMOD] = REFUSED_MODE("cvchargemod"),
    [GIDLMOD] = REFUSED_MODE("gidlmod"),
    [RGEOMOD] = FIXED_CARD("rgeomod", "", "anything but 0 is refused, unless nrd and nrs are given", 0),
    END_CARDS(SOURCE_ROWS, "s", "the source's junction"),
    END_CARDS(DRAIN_ROWS, "d", "the drain's, if not as the source's"),
    JUNCTION_DRIFT_CARDS(TCJ),
    [BSIM_PARAM_COUNT] = BSIM_BINNED(BINNED_ROWS, OF_BSIM4) BSIM4_BINNED(BINNED_ROWS)};

static void refuse_what_is_left_out(gyr_part *part) {
    const double *p = part->param, version = bsim_version(part, 4.8);
    if (version < 4 || version >= 5)
        gyr_refuse(part, "its level is that of BSIM4, but its version is %s", part->given[VERSION]->text);
    for (int32_t row = DIOMOD; row <= RGEOMOD; row++)
        if (p[row] != params[row].fallback && !(row == RGEOMOD && part->given[NRD] && part->given[NRS]))
            gyr_refuse(part, "BSIM4's %s=%g is not supported; only %g is", params[row].name, p[row],
                       params[row].fallback);
    if ((p[SA] > 0 && p[SB] > 0) || p[SC] != 0)
        gyr_refuse(
            part,
            "BSIM4's effects of stress and of a nearby well are not supported; leave out sa, sb and sc");
}

static void setup(gyr_part *part) {
    refuse_what_is_left_out(part);
    bsim4_find_resistances(part);
    bsim_setup(part, bsim4_law, part->param[IGCMOD] + part->param[IGBMOD] > 0);
}

static void stamp_initial(gyr_part *part) {
    const Temperature t = bsim_begin_stamp(part);
    bsim4_derive(part, &t);
    bsim_stamp(part);
}

const gyr_device bsim4 = {
    .size = sizeof(gyr_device),
    .flags = GYR_HEATS | GYR_MAY_BYPASS,
    .name = "bsim4",
    .help = "MOSFET, BSIM4 (levels 14 and 54). A binned parameter x also takes lx, wx and px",
    .spice = &(const gyr_spice){.letter = "M", .models = "nmos pmos", .levels = "14 54", .needs_model = true},
    .pins = GYR_TABLE(bsim_pins),
    .params = GYR_TABLE(params),
    .probes = GYR_TABLE(bsim_probes),
    .work_size = sizeof(Bsim4),
    .setup = setup,
    .reset = device_reset,
    .stamp_initial = stamp_initial,
    .step = bsim_step,
    .probe = bsim_probe,
};
