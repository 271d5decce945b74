#include "bjt.h"

/* An area that the line does not give is that of the emitter. */
static double area_of(const gyr_part *part, int32_t param) {
    return part->param[part->given[param] ? param : AREA];
}

/* Old models give a leakage current as a multiple of is. */
static double leakage(const double *p, int param) {
    return p[param] > 1e-4 ? p[param] * p[IS] : p[param];
}

static double beta(const gyr_part *part, const Temperature *t, int param, int coefficients, double growth) {
    bool drifts = part->given[coefficients] || part->given[coefficients + 1];
    return part->param[param] * (drifts ? drift(t, part->param + coefficients) : growth);
}

static void derive_currents(const gyr_part *part, Bjt *bjt, const Temperature *t) {
    const double *p = part->param, area = p[AREA],
                 collector_area = area_of(part, bjt->lateral ? AREAC : AREAB);
    double growth = log_growth(t, p[EG], p[XTI], 1),
           beta_growth = p[TLEV] == 1 ? 1 + p[XTB] * t->rise : pow(t->ratio, p[XTB]);
    bool apart = p[IBE] > 0 && p[IBC] > 0;
    bjt->forward = junction_grown(area * p[apart ? IBE : IS], apart ? growth / p[NF] : growth,
                                  p[NF] * drift(t, p + TNF) * t->vt);
    bjt->reverse = junction_grown(apart ? collector_area * p[IBC] : area * p[IS],
                                  apart ? growth / p[NR] : growth, p[NR] * drift(t, p + TNR) * t->vt);
    bjt->emitter_leak = junction_grown(area * leakage(p, ISE) / beta_growth, growth / p[NE],
                                       p[NE] * drift(t, p + TNE) * t->vt);
    bjt->collector_leak = junction_grown(collector_area * leakage(p, ISC) / beta_growth, growth / p[NC],
                                         p[NC] * drift(t, p + TNC) * t->vt);
    bjt->substrate_leak = junction_grown(area * p[ISS], growth, p[NS] * drift(t, p + TNS) * t->vt);
    bjt->per_bf = 1 / beta(part, t, BF, TBF, beta_growth);
    bjt->per_br = 1 / beta(part, t, BR, TBR, beta_growth);
    bjt->per_vaf = inverse_or_zero(p[VAF] * drift(t, p + TVAF));
    bjt->per_var = inverse_or_zero(p[VAR] * drift(t, p + TVAR));
    bjt->per_ikf = inverse_or_zero(area * p[IKF] * drift(t, p + TIKF));
    bjt->per_ikr = inverse_or_zero(area * p[IKR] * drift(t, p + TIKR));
}

/* `first` is the capacitance of a junction, and its potential and grading follow it in the table. */
static Depletion depletion_at(const double *p, const Temperature *t, int first, int nth, double area,
                              double knee) {
    DepletionLaw law = {area * p[first], p[first + 1], p[first + 2] * drift(t, p + TMJE + 2 * nth), knee};
    return depletion_new(p[TLEVC] == 1 ? depletion_law_shifted(law, t->rise, p[CTE + nth], p[TVJE + nth])
                                       : depletion_law_at(law, t));
}

static void derive_charges(const gyr_part *part, Bjt *bjt, const Temperature *t) {
    const double *p = part->param, collector_area = area_of(part, bjt->lateral ? AREAC : AREAB);
    double inner_share = bjt->outer_base.flow == ABSENT ? 1 : p[XCJC];
    bjt->emitter_charge = depletion_at(p, t, CJE, 0, p[AREA], p[FC]);
    bjt->collector_charge = depletion_at(p, t, CJC, 1, collector_area * inner_share, p[FC]);
    bjt->outer_charge = depletion_at(p, t, CJC, 1, collector_area * (1 - inner_share), p[FC]);
    bjt->substrate_charge = depletion_at(p, t, CJS, 2, area_of(part, bjt->lateral ? AREAB : AREAC), 0);
    bjt->tf = p[TF] * drift(t, p + TTF);
    bjt->tr = p[TR] * drift(t, p + TTR);
    bjt->itf = p[AREA] * p[ITF] * drift(t, p + TITF);
    bjt->per_vtf = inverse_or_zero(1.44 * p[VTF]);
}

static void derive_resistances(const gyr_part *part, Bjt *bjt, const Temperature *t) {
    const double *p = part->param;
    bjt->rb = p[RB] * drift(t, p + TRB) / p[AREA];
    bjt->rbm = part->given[RBM] ? p[RBM] * drift(t, p + TRM) / p[AREA] : bjt->rb;
    bjt->per_irb = inverse_or_zero(p[AREA] * p[IRB] * drift(t, p + TIRB));

    bool warms = p[QUASIMOD] == 1, p_type = bjt->device.p_type;
    double cn = part->given[CN] ? p[CN]
                : p_type        ? 2.2
                                : 2.42,
           d = part->given[D] ? p[D]
               : p_type       ? 0.52
                              : 0.87;
    bjt->rco = p[RCO] * (warms ? pow(t->ratio, cn) : 1) / p[AREA];
    bjt->per_vo = inverse_or_zero(p[VO] * (warms ? pow(t->ratio, d) : 1));
    bjt->epi = junction_grown(p[GAMMA], warms ? log_growth(t, p[VG], p[XTI], 1) : 0, t->vt);
}

void bjt_derive_constants(const gyr_part *part, Bjt *bjt, const Temperature *t) {
    derive_currents(part, bjt, t);
    derive_charges(part, bjt, t);
    derive_resistances(part, bjt, t);
}
