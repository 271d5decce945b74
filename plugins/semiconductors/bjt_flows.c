/* With If and Ir the ideal currents of the two junctions, and qb the base charge over its value at zero bias:
 *
 *     base to emitter:       If/bf + leakage,   q = tf·(1 + xtf·…)·If/qb + depletion
 *     base to collector:     Ir/br + leakage,   q = tr·Ir + depletion
 *     collector to emitter:  (If − Ir)/qb
 *
 * A Dual here has its slopes against vbe and vbc, and the third against the epitaxial layer's far edge. */
#include "bjt.h"
#include "dual.h"

enum { VBX = 2 };

static inline Dual along(Sloped quantity, int nth) {
    return (Dual){
        quantity.value,
        {nth == 0 ? quantity.slope : 0, nth == 1 ? quantity.slope : 0, nth == 2 ? quantity.slope : 0}};
}

static inline void put_dual_current(gyr_flow *flow, Dual current) {
    flow->current = current.value;
    flow->conductance[VBE] = current.slope[VBE];
    flow->conductance[VBC] = current.slope[VBC];
}

/* 1/qb = (1 − vbc/vaf − vbe/var)·2/(1 + (1 + 4·(If/ikf + Ir/ikr))^nkf) */
static inline Dual inverse_base_charge(const Bjt *bjt, double nkf, const double *v, Dual forward,
                                       Dual reverse) {
    Dual early = {1 - bjt->per_vaf * v[VBC] - bjt->per_var * v[VBE], {-bjt->per_var, -bjt->per_vaf, 0}};
    /* Past zero the transistor would generate power, and Newton's method could settle there. */
    if (early.value < 1e-3)
        early = constant(1e-3);
    if (bjt->per_ikf == 0 && bjt->per_ikr == 0)
        return early;
    Dual injection =
        greater(plus_scaled(affine(4 * bjt->per_ikf, forward, 1), 4 * bjt->per_ikr, reverse), constant(1e-9));
    return over(early, affine(0.5, nkf == 0.5 ? root_of(injection) : power_of(injection, nkf), 0.5));
}

/* tf·(1 + xtf·(If/(If + itf))²·exp(vbc/(1.44·vtf)))·If/qb */
static inline Dual transit_charge(const Bjt *bjt, double xtf, const double *v, Dual forward, Dual per_qb) {
    if (v[VBE] <= 0)
        return scaled(bjt->tf, forward);
    Dual charge = scaled(bjt->tf, times(forward, per_qb));
    if (xtf == 0)
        return charge;
    Dual excess = constant(xtf);
    if (bjt->per_vtf > 0)
        excess = scaled(xtf, exp_of(lesser(scaled(bjt->per_vtf, variable(v[VBC], VBC)), constant(50))));
    if (bjt->itf > 0)
        excess = times(excess, squared(over(forward, affine(1, forward, bjt->itf))));
    return times(charge, affine(1, excess, 1));
}

/* Hauser's current crowding:  3·(tan z − z)/(z·tan² z),  z = (√(1 + 144·x/π²) − 1)/(24·√x/π²),  x = ib/irb.
 * The two constants are rounded as SPICE rounds them. */
static Dual crowding(Dual share) {
    if (share.value < 1e-9)
        return constant(1);
    Dual z =
        over(scaled(14.59025 / 2.4317, root_of(share)), affine(1, root_of(affine(14.59025, share, 1)), 1));
    /* Its series, where tan z − z would cancel. */
    if (z.value < 0.1) {
        double x = z.value * z.value;
        return chain(squared(z), 1 - x * (4.0 / 15 + x * (4.0 / 105 + x * 8 / 1575)),
                     -4.0 / 15 - x * (8.0 / 105 + x * 24 / 1575));
    }
    double slope = tan(z.value);
    Dual tangent = chain(z, slope, 1 + slope * slope);
    return over(scaled(3, minus(tangent, z)), times(z, squared(tangent)));
}

static void evaluate_base_resistor(const Bjt *bjt, const double *v, Dual per_qb, gyr_flow *flow) {
    Dual current = {flow[BASE_EMITTER].current + flow[BASE_COLLECTOR].current,
                    {flow[BASE_EMITTER].conductance[VBE], flow[BASE_COLLECTOR].conductance[VBC], 0}};
    Dual share = bjt->per_irb > 0 ? crowding(scaled(bjt->per_irb, current)) : per_qb;
    Dual siemens = inverse_of(greater(affine(bjt->rb - bjt->rbm, share, bjt->rbm), constant(1e-6 * bjt->rb)));
    gyr_flow *resistor = &flow[bjt->base_resistor.flow];
    put_dual_current(resistor, scaled(v[bjt->base_resistor.control], siemens));
    resistor->conductance[bjt->base_resistor.control] = siemens.value;
}

/* K − 1, where K = √(1 + gamma·exp(v/Vt)) and gamma is far below 1. */
static Dual epi_carriers(const Bjt *bjt, double v, int nth) {
    Dual injected = along(junction_current(&bjt->epi, v), nth);
    return over(injected, affine(1, root_of(affine(1, injected, 1)), 1));
}

/* Kull's quasi-saturation, with K₁ and K₂ at the two edges of the layer and v across it:
 *     i = (v + Vt·(K₁ − K₂ − ln((1 + K₁)/(1 + K₂))))/(rco·(1 + |v|/vo)),   q = qco·K at each edge */
static void evaluate_epi_layer(const Bjt *bjt, double qco, const double *v, gyr_flow *flow) {
    int32_t edge = bjt->epi_charge.control;
    Dual inner = epi_carriers(bjt, v[VBC], VBC), outer = epi_carriers(bjt, v[edge], VBX);
    Dual drop = minus(variable(v[VBC], VBC), variable(v[edge], VBX));
    Dual diffusion = minus(minus(inner, outer), log_of(over(affine(1, inner, 2), affine(1, outer, 2))));
    Dual current = over(plus_scaled(drop, bjt->epi.vt, diffusion),
                        affine(copysign(bjt->rco * bjt->per_vo, drop.value), drop, bjt->rco));
    put_current(&flow[bjt->epi_flow], VBC, (Sloped){current.value, current.slope[VBC]});
    flow[bjt->epi_flow].conductance[edge] = current.slope[VBX];
    put_charge(&flow[bjt->epi_charge.flow], edge, (Sloped){qco * outer.value, qco * outer.slope[VBX]});
    flow[BASE_COLLECTOR].charge += qco * inner.value;
    flow[BASE_COLLECTOR].capacitance[VBC] += qco * inner.slope[VBC];
}

static void evaluate_outer_junctions(const gyr_part *part, const double *v, gyr_flow *flow) {
    const Bjt *bjt = part->work;
    Port outer = bjt->outer_base, substrate = bjt->substrate;
    if (outer.flow != ABSENT)
        put_charge(&flow[outer.flow], outer.control, depletion_charge(&bjt->outer_charge, v[outer.control]));
    if (substrate.flow == ABSENT)
        return;
    double bias = v[substrate.control];
    put_current(&flow[substrate.flow], substrate.control,
                with_gmin(part, junction_current(&bjt->substrate_leak, bias), bias));
    put_charge(&flow[substrate.flow], substrate.control, depletion_charge(&bjt->substrate_charge, bias));
}

static inline Sloped base_current(const gyr_part *part, Sloped ideal, double per_beta, const Junction *leak,
                                  double v) {
    return with_gmin(
        part, sloped_sum((Sloped){ideal.value * per_beta, ideal.slope * per_beta}, junction_current(leak, v)),
        v);
}

void bjt_evaluate(const gyr_part *part, const double *control, gyr_flow *flow) {
    const Bjt *bjt = part->work;
    const double *p = part->param, vbe = control[VBE], vbc = control[VBC];
    Sloped emitter = junction_current(&bjt->forward, vbe), collector = junction_current(&bjt->reverse, vbc);
    Dual forward = along(emitter, VBE), reverse = along(collector, VBC),
         per_qb = inverse_base_charge(bjt, p[NKF], control, forward, reverse);
    put_current(&flow[BASE_EMITTER], VBE, base_current(part, emitter, bjt->per_bf, &bjt->emitter_leak, vbe));
    put_current(&flow[BASE_COLLECTOR], VBC,
                base_current(part, collector, bjt->per_br, &bjt->collector_leak, vbc));
    put_dual_current(&flow[TRANSPORT], times(minus(forward, reverse), per_qb));

    Dual transit = transit_charge(bjt, p[XTF], control, forward, per_qb);
    put_charge(
        &flow[BASE_EMITTER], VBE,
        sloped_sum(depletion_charge(&bjt->emitter_charge, vbe), (Sloped){transit.value, transit.slope[VBE]}));
    flow[BASE_EMITTER].capacitance[VBC] = transit.slope[VBC];
    put_charge(&flow[BASE_COLLECTOR], VBC,
               sloped_sum(depletion_charge(&bjt->collector_charge, vbc),
                          (Sloped){bjt->tr * collector.value, bjt->tr * collector.slope}));
    if (bjt->device.flow_count == TRANSPORT + 1)
        return;
    if (bjt->base_resistor.flow != ABSENT)
        evaluate_base_resistor(bjt, control, per_qb, flow);
    if (bjt->epi_flow != ABSENT)
        evaluate_epi_layer(bjt, p[AREA] * p[QCO], control, flow);
    if (bjt->lag_flow != ABSENT)
        put_dual_current(&flow[bjt->lag_flow], times(forward, per_qb));
    evaluate_outer_junctions(part, control, flow);
}

static inline void limit(gyr_part *part, int32_t control, const Junction *junction) {
    if (control != ABSENT)
        part->control[control] = junction_limit(junction, part->control[control], part->previous[control]);
}

void bjt_step(gyr_part *part) {
    const Bjt *bjt = part->work;
    if (device_is_held_off(part)) {
        device_step_held_off(part);
        return;
    }
    limit(part, VBE, &bjt->forward);
    if (part->now->is_first_guess)
        part->control[VBE] = junction_first_guess(&bjt->forward);
    limit(part, VBC, &bjt->reverse);
    limit(part, bjt->epi_charge.control, &bjt->reverse);
    limit(part, bjt->substrate.control, &bjt->substrate_leak);
    bjt_evaluate(part, part->control, part->flow);
}
