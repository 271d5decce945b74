#include "vbic.h"

static Junction junction_at(const gyr_part *part, const Temperature *t, int saturation, int emission,
                            int energy, int exponent) {
    const double *p = part->param;
    return junction_grown(p[AREA] * p[saturation], log_growth(t, p[energy], p[exponent], p[emission]),
                          p[emission] * t->vt);
}

/* VBIC's built-in potential, which stays positive however hot it is. */
static double potential_of(const Temperature *t, double nominal, double energy) {
    const double nominal_vt = t->vt / t->ratio,
                 intrinsic = nominal + 2 * nominal_vt * log(-expm1(-nominal / nominal_vt)),
                 moved = intrinsic * t->ratio - 3 * t->vt * log(t->ratio) - energy * (t->ratio - 1);
    return moved + 2 * t->vt * log((1 + sqrt(1 + 4 * exp(-moved / t->vt))) / 2);
}

/* `first` is the row of its potential, which those of its grading and its smoothing follow. */
static Layer layer_at(const gyr_part *part, const Temperature *t, int first, int energy) {
    const double *p = part->param, potential = potential_of(t, p[first], p[energy]), grading = p[first + 1];
    return (Layer){depletion_new((DepletionLaw){1, potential, grading, p[FC]}),
                   potential,
                   grading,
                   p[FC] * potential,
                   p[first + 2],
                   p[AREA] * pow(p[first] / potential, grading)};
}

static double siemens_at(const gyr_part *part, const Temperature *t, int ohms) {
    const double *p = part->param;
    return p[AREA] * inverse_or_zero(p[ohms] * pow(t->ratio, p[XRCX + ohms - RCX]));
}

Law vbic_law(const gyr_part *part, const Temperature *t) {
    const double *p = part->param, softer = fmax(1 + p[TNF] * t->rise, 1e-3), is = p[AREA] * p[IS],
                 growth = log_growth(t, p[EA], p[XIS], p[NF]);
    Law law = {
        .forward = junction_grown(is, growth, p[NF] * softer * t->vt),
        .reverse = junction_grown(is * p[ISRR], growth + log_growth(t, p[DEAR], p[XISR], p[NR]),
                                  p[NR] * softer * t->vt),
        .parasitic = junction_at(part, t, ISP, NFP, EAP, XIS),
        .epi = junction_grown(p[GAMM], log_growth(t, p[EA], p[XIS], 1), t->vt),
        .breakdown = junction_new(p[VBBE] > 0 ? p[AREA] * p[IBBE] : 0,
                                  p[NBBE] * fmax(1 + p[TNBBE] * t->rise, 1e-3) * t->vt),
        .emitter = {junction_at(part, t, IBEI, NEI, EAIE, XII), junction_at(part, t, IBEN, NEN, EANE, XIN)},
        .collector = {junction_at(part, t, IBCI, NCI, EAIC, XII), junction_at(part, t, IBCN, NCN, EANC, XIN)},
        .parasitic_emitter = {junction_at(part, t, IBEIP, NCI, EAIC, XII),
                              junction_at(part, t, IBENP, NCN, EANC, XIN)},
        .substrate = {junction_at(part, t, IBCIP, NCIP, EAIS, XII),
                      junction_at(part, t, IBCNP, NCNP, EANS, XIN)},
        .emitter_layer = layer_at(part, t, PE, EAIE),
        .collector_layer = layer_at(part, t, PC, EAIC),
        .substrate_layer = layer_at(part, t, PS, EAIS),
        .siemens = {[EPI] = siemens_at(part, t, RCI),
                    [INNER_BASE] = siemens_at(part, t, RBI),
                    [PARASITIC_BASE] = siemens_at(part, t, RBP)},
        .per_ikf = inverse_or_zero(p[AREA] * p[IKF] * pow(t->ratio, p[XIKF])),
        .per_vo = inverse_or_zero(p[VO] * pow(t->ratio, p[XVO])),
        .avc2 = p[AVC2] * fmax(1 + p[TAVC] * t->rise, 0),
        .vbbe = p[VBBE] * drift(t, p + TVBBE)};
    for (int k = OUTER; k < BRANCHES; k++)
        law.siemens[k] = siemens_at(part, t, RCX + k - OUTER);
    return law;
}
