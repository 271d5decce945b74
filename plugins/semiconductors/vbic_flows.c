/* With If and Ir the ideal currents of the intrinsic junctions, and qb the base charge over its value at zero
 * bias, the transport current is (If − Ir)/qb. The base currents have junctions of their own, and no gain.
 *
 * A Dual has slopes against three controls, which a Controls names. The constants that round off corners are
 * those of the model's definition. */
#include "dual.h"
#include "vbic.h"

typedef int Controls[3];

static void add_current(gyr_flow *flow, const Controls by, Dual current) {
    flow->current += current.value;
    for (int k = 0; k < 3; k++)
        flow->conductance[by[k]] += current.slope[k];
}

static void add_charge(gyr_flow *flow, const Controls by, Dual charge) {
    flow->charge += charge.value;
    for (int k = 0; k < 3; k++)
        flow->capacitance[by[k]] += charge.slope[k];
}

static Dual through(const Junction *junction, Dual v) {
    const Sloped current = junction_current(junction, v.value);
    return chain(v, current.value, current.slope);
}

static Dual base_current(const BaseCurrent *junctions, Dual v) {
    return plus(through(&junctions->ideal, v), through(&junctions->leak, v));
}

/* √(x² + width²) */
static Dual rounded_size(Dual x, double width) {
    return root_of(affine(1, squared(x), width * width));
}

/* The greater of x and 0, with the corner rounded. Below 0 the usual form would cancel. */
static Dual rounded_ramp(Dual x, double width) {
    const Dual size = rounded_size(x, width);
    return x.value > 0 ? scaled(0.5, plus(size, x)) : scaled(width * width / 2, inverse_of(minus(size, x)));
}

/* The charge of a capacitance that levels off smoothly at the knee, but for a constant. */
static Dual levelled_charge(const Layer *layer, Dual v) {
    const Dual beyond = rounded_ramp(affine(1, v, -layer->knee), 2 * layer->smoothing),
               rest = affine(-1 / layer->potential, minus(v, beyond), 1);
    return plus_scaled(scaled(-layer->potential / (1 - layer->grading), power_of(rest, 1 - layer->grading)),
                       pow(1 - layer->knee / layer->potential, -layer->grading), beyond);
}

/* In volts: the charge for each farad of the capacitance at zero bias. */
static Dual depletion(const Layer *layer, Dual v) {
    if (layer->smoothing > 0)
        return affine(1, levelled_charge(layer, v), -levelled_charge(layer, constant(0)).value);
    const Sloped charge = depletion_charge(&layer->plain, v.value);
    return chain(v, charge.value, charge.slope);
}

/* ((1 + 4·injection)^exponent + 1)/2 */
static Dual high_injection(Dual injection, double exponent) {
    return affine(0.5, power_of(greater(affine(4, injection, 1), constant(1e-9)), exponent), 0.5);
}

/* `early` is the share of the depletion layers, and `injection` that of the moving carriers. */
static Dual base_charge(const double *p, Dual early, Dual injection) {
    if (p[QBM] >= 0.5)
        return times(early, high_injection(injection, p[NKF]));
    const Dual sum = greater(plus_scaled(power_of(early, 1 / p[NKF]), 4, injection), constant(1e-30));
    return scaled(0.5, plus(early, power_of(sum, p[NKF])));
}

/* tf·(1 + qtf·q1)·(1 + xtf·exp(vbc/(1.44·vtf))·(If/(If + itf))²) */
static Dual transit_time(const double *p, Dual early, Dual forward, Dual vbc) {
    const Dual time = affine(p[TF] * p[QTF], early, p[TF]);
    if (forward.value <= 0 || p[XTF] == 0)
        return time;
    const Dual bias = exp_of(lesser(scaled(inverse_or_zero(1.44 * p[VTF]), vbc), constant(50))),
               share = over(forward, affine(1, forward, p[AREA] * p[ITF]));
    return times(time, affine(p[XTF], times(bias, squared(share)), 1));
}

/* The share of the collector's current that impact ionisation adds:  avc1·x·exp(−avc2·x^(mc − 1)),
 * where x = pc − vbc. */
static Dual multiplication(const double *p, const Law *law, Dual vbc) {
    if (p[AVC1] == 0)
        return constant(0);
    const Dual field = rounded_ramp(affine(-1, vbc, law->collector_layer.potential), 0.1);
    return scaled(p[AVC1], times(field, exp_of(scaled(-law->avc2, power_of(field, p[MC] - 1)))));
}

/* The share `share` of the base-emitter junction, behind rbi or before it. */
static void add_emitter_junction(const gyr_part *part, const Law *law, int branch, double share,
                                 const double *v, gyr_flow *flow) {
    const Controls by = {branch, branch, branch};
    const Dual bias = variable(v[branch], 0);
    Dual current = base_current(&law->emitter, bias);
    if (law->breakdown.saturation > 0)
        current = minus(current, affine(1, through(&law->breakdown, affine(-1, bias, -law->vbbe)),
                                        -junction_current(&law->breakdown, -law->vbbe).value));
    add_current(&flow[branch], by, plus_scaled(scaled(share, current), part->world->gmin, bias));
    add_charge(
        &flow[branch], by,
        scaled(share * part->param[CJE] * law->emitter_layer.growth, depletion(&law->emitter_layer, bias)));
}

static void add_intrinsic(const gyr_part *part, const Law *law, const double *v, gyr_flow *flow) {
    static const Controls by = {BEI, BCI, INNER_BASE};
    const double *p = part->param, least = 1e-4;
    const Dual vbe = variable(v[BEI], 0), vbc = variable(v[BCI], 1), forward = through(&law->forward, vbe),
               reverse = through(&law->reverse, vbc), collector_layer = depletion(&law->collector_layer, vbc);
    const Dual widths = plus_scaled(
                   affine(inverse_or_zero(p[VER]), depletion(&law->emitter_layer, vbe), 1 - least),
                   inverse_or_zero(p[VEF]), collector_layer),
               early = affine(1, rounded_ramp(widths, least), least),
               qb = base_charge(
                   p, early,
                   plus_scaled(scaled(law->per_ikf, forward), inverse_or_zero(p[AREA] * p[IKR]), reverse));
    const Dual onward = over(forward, qb), transport = minus(onward, over(reverse, qb)),
               junction = base_current(&law->collector, vbc),
               avalanche = times(minus(transport, junction), multiplication(p, law, vbc));
    add_current(&flow[TRANSPORT], by, transport);
    add_current(&flow[LAG], by, p[TD] > 0 ? onward : constant(0));
    add_current(&flow[BCI], by, plus_scaled(minus(junction, avalanche), part->world->gmin, vbc));
    add_current(&flow[INNER_BASE], by,
                scaled(law->siemens[INNER_BASE], times(variable(v[INNER_BASE], 2), qb)));
    add_charge(&flow[BEI], by, times(transit_time(p, early, forward, vbc), onward));
    add_charge(&flow[BCI], by,
               plus_scaled(scaled(p[CJC] * law->collector_layer.growth, collector_layer), p[TR], reverse));
}

/* Kull's quasi-saturation, with K = √(1 + gamm·exp(v/Vt)) at each edge of the layer, and the carriers' speed
 * bounded by vo:  i = i₀/√(1 + (rci·i₀/(vo + |v|/(2·hrcf)))²),  rci·i₀ = v + Vt·(K₁ − K₂ − ln((1 + K₁)/(1 +
 * K₂)))
 */
static void add_epi_layer(const gyr_part *part, const Law *law, const double *v, gyr_flow *flow) {
    static const Controls by = {BCI, BCX, EPI};
    const double *p = part->param;
    Dual excess[2]; /* K − 1 */
    for (int edge = 0; edge < 2; edge++) {
        const Dual injected = through(&law->epi, variable(v[by[edge]], edge));
        excess[edge] = over(injected, affine(1, root_of(affine(1, injected, 1)), 1));
        add_charge(&flow[by[edge]], by, scaled(p[AREA] * p[QCO], excess[edge]));
    }
    const Dual drop = variable(v[EPI], 2), step = minus(excess[0], excess[1]),
               ohmic = plus_scaled(
                   drop, law->epi.vt,
                   minus(step, minus(log1p_of(scaled(0.5, excess[0])), log1p_of(scaled(0.5, excess[1]))))),
               speed = over(scaled(law->per_vo, ohmic),
                            affine(law->per_vo * inverse_or_zero(2 * p[HRCF]), rounded_size(drop, 0.1), 1));
    add_current(&flow[EPI], by, scaled(law->siemens[EPI], over(ohmic, rounded_size(speed, 1))));
}

static void add_parasitic(const gyr_part *part, const Law *law, const double *v, gyr_flow *flow) {
    static const Controls by = {BEP, BCI, BCP}, resistor_by = {BEP, BCI, PARASITIC_BASE};
    const double *p = part->param, gmin = part->world->gmin;
    const Dual vbe = variable(v[BEP], 0), vbc = variable(v[BCP], 2),
               forward = plus_scaled(scaled(p[WSP], through(&law->parasitic, vbe)), 1 - p[WSP],
                                     through(&law->parasitic, variable(v[BCI], 1))),
               qb = high_injection(scaled(inverse_or_zero(p[AREA] * p[IKP]), forward), 0.5);
    add_current(&flow[PARASITIC_TRANSPORT], by, over(minus(forward, through(&law->parasitic, vbc)), qb));
    add_current(&flow[BEP], by, plus_scaled(base_current(&law->parasitic_emitter, vbe), gmin, vbe));
    add_current(&flow[BCP], by, plus_scaled(base_current(&law->substrate, vbc), gmin, vbc));
    add_current(&flow[PARASITIC_BASE], resistor_by,
                scaled(law->siemens[PARASITIC_BASE], times(variable(v[PARASITIC_BASE], 2), qb)));
    add_charge(
        &flow[BEP], by,
        plus_scaled(scaled(p[CJEP] * law->collector_layer.growth, depletion(&law->collector_layer, vbe)),
                    p[TR], forward));
    add_charge(
        &flow[BCP], by,
        plus_scaled(scaled(p[CJCP] * law->substrate_layer.growth, depletion(&law->substrate_layer, vbc)),
                    p[AREA] * p[CCSO], vbc));
}

void vbic_flows(const gyr_part *part, const Law *law, const double *v, gyr_flow *flow) {
    add_emitter_junction(part, law, BEI, part->param[WBE], v, flow);
    add_emitter_junction(part, law, BEX, 1 - part->param[WBE], v, flow);
    add_intrinsic(part, law, v, flow);
    add_epi_layer(part, law, v, flow);
    add_parasitic(part, law, v, flow);
    for (int k = OUTER; k < BRANCHES; k++)
        put_current(&flow[k], k, (Sloped){law->siemens[k] * v[k], law->siemens[k]});
}
