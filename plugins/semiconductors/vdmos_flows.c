#include "fet.h"
#include "vdmos.h"

Law vdmos_law(const gyr_part *part, const Temperature *t) {
    const double *p = part->param;
    Law law;
    /* Versions of ngspice give tcvth opposite signs. A real threshold shrinks as it warms, so only its size
     * counts. */
    law.threshold =
        (p[PCHAN] != 0 ? -1 : 1) * (p[VTO] + p[VTOTC] * t->rise) - fabs(p[TCVTH]) * t->rise + p[SUBSHIFT];
    law.kp = p[KP] * p[W] / p[L] * pow(t->ratio, p[MU]);
    law.softness = fmax(p[KSUBTHRES] * drift(t, p + TKSUBTHRES), 0);
    law.per_softness = inverse_or_zero(law.softness);
    law.miller_swing = (p[CGDMAX] - p[CGDMIN]) / (1 + GYR_PI / 2);
    law.miller_at_zero = p[CGDMAX] - law.miller_swing;
    law.miller_span = inverse_or_zero(p[A]);
    law.rd = p[RD] * (part->given[TEXP0] ? pow(t->ratio, p[TEXP0]) : drift(t, p + TRD));
    law.rq = p[RQ] * pow(t->ratio, p[TEXP1]);
    law.rs = p[RS] * drift(t, p + TRS);
    law.rg = p[RG] * drift(t, p + TRG);
    law.rb = p[RB] * drift(t, p + TRB);

    law.junction = junction_grown(fmax(p[IS], 1e-100), log_growth(t, p[EG], p[XTI], p[N]), p[N] * t->vt);
    law.breakdown = breakdown_new(law.junction.saturation, t->vt, p[NBV], p[BV] != 0 ? fabs(p[BV]) : INFINITY,
                                  fabs(p[IBV]));
    law.depletion = depletion_new(depletion_law_at((DepletionLaw){p[CJO], p[VJ], p[M], p[FC]}, t));
    return law;
}

static inline Sloped overdrive(const Law *law, double gate) {
    double above = gate - law->threshold;
    /* Beyond these bounds the rounding of the corner is lost in that of the arithmetic, or in gmin. */
    if (above >= 30 * law->softness)
        return (Sloped){above, 1};
    if (above <= -18 * law->softness)
        return (Sloped){0, 0};
    double grown = exp(above * law->per_softness);
    return (Sloped){law->softness * log(1 + grown), grown / (1 + grown)};
}

static inline void evaluate_channel(const Law *law, const double *p, double vgs, double vds, gyr_flow *flow) {
    bool forward = vds >= 0;
    Sloped u = overdrive(law, forward ? vgs : vgs - vds);
    if (u.value == 0) {
        flow->current = flow->conductance[VGS] = flow->conductance[VDS] = 0;
        return;
    }
    double along = p[MTRIODE] * fabs(vds), d = along < u.value ? along : u.value;
    double square = (forward ? d : -d) * (u.value - d / 2), by_gate = (forward ? d : -d) * u.slope,
           by_drain = p[MTRIODE] * (u.value - d) - (forward ? 0 : by_gate);
    /* In reverse the two factors take forms that agree to first order, and never pass through zero. */
    double theta = vgs > 0 ? p[THETA] : 0, mobility = 1 / (1 + theta * vgs), gain = law->kp * mobility;
    double length = forward ? 1 + p[LAMBDA] * vds : 1 / (1 - p[LAMBDA] * vds),
           lengthening = forward ? p[LAMBDA] : p[LAMBDA] * length * length;
    flow->current = gain * length * square;
    flow->conductance[VGS] = gain * length * (by_gate - theta * mobility * square);
    flow->conductance[VDS] = gain * (length * by_drain + lengthening * square);
}

/* The charge of  C = C₀ + swing·f(a·vgd),  where f is tanh above zero and atan below it. */
static inline Sloped miller_charge(const Law *law, double a, double vgd) {
    double x = a * vgd, shape, area;
    if (x > 0) {
        double fade = exp(-2 * x);
        shape = (1 - fade) / (1 + fade);
        area = x + log(0.5 + 0.5 * fade);
    } else {
        shape = atan(x);
        area = x * shape - log(1 + x * x) / 2;
    }
    return (Sloped){law->miller_at_zero * vgd + law->miller_swing * law->miller_span * area,
                    law->miller_at_zero + law->miller_swing * shape};
}

static void evaluate_drift(const Law *law, double vq, const double *control, gyr_flow *flow) {
    double vds = fmax(control[VPINS], 0), siemens = 1 / (law->rd + law->rq * vds / (vds + vq));
    put_current(flow, VDRIFT, (Sloped){siemens * control[VDRIFT], siemens});
    flow->conductance[VPINS] =
        vds > 0 ? -flow->current * siemens * law->rq * vq / ((vds + vq) * (vds + vq)) : 0;
}

void vdmos_flows(const gyr_part *part, const Law *law, const double *control, gyr_flow *flow) {
    const double *p = part->param, v = control[VBODY];
    evaluate_channel(law, p, control[VGS], control[VDS], &flow[CHANNEL]);
    Sloped miller = miller_charge(law, p[A], control[VGS] - control[VDS]);
    put_charge(&flow[MILLER], VGS, miller);
    flow[MILLER].capacitance[VDS] = -miller.slope;
    Sloped current = sloped_sum(junction_current(&law->junction, v), breakdown_current(&law->breakdown, v));
    put_current(&flow[BODY], VBODY, with_gmin(part, current, v));
    put_charge(&flow[BODY], VBODY,
               sloped_sum(depletion_charge(&law->depletion, v),
                          (Sloped){p[TT] * current.value, p[TT] * current.slope}));
    if (((const Vdmos *)part->work)->has_drift)
        evaluate_drift(law, fabs(p[VQ]), control, &flow[DRIFT]);
}

void vdmos_limit(gyr_part *part, const Law *law) {
    double *v = part->control;
    const double *previous = part->previous;
    channel_limit(&v[VGS], &v[VDS], previous[VGS], previous[VDS], law->threshold);
    v[VBODY] = v[VBODY] > 0 ? junction_limit(&law->junction, v[VBODY], previous[VBODY])
                            : breakdown_limit(&law->breakdown, v[VBODY], previous[VBODY]);
}
