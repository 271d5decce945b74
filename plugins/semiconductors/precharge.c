/* gyr_start() charges only linear terms. So each flow that stores has a term of one farad beside it, on the
 * voltage of a node that stays at 0 V. To start that node at Q volts puts Q coulombs into the flow. */
#include "precharge.h"

enum { MOST_VALUES = 3, MOST_NODES = 12, MOST_STORES = 10, MOST_CAPACITORS = 3 };

/* Value k is the voltage from pins[k] to the reference pin. */
static const struct {
    int32_t reference, pins[MOST_VALUES];
    uint32_t count;
    const char *names;
} forms[] = {
    [IC_VD] = {1, {0}, 1, "vd"},
    [IC_VBE_VCE] = {2, {1, 0}, 2, "vbe,vce"},
    [IC_VDS_VGS] = {2, {0, 1}, 2, "vds,vgs"},
    [IC_VDS_VGS_VBS] = {2, {0, 1, 3}, 3, "vds,vgs,vbs"},
};

typedef struct {
    gyr_unknown node, terminal;
    double volts; /* above the reference pin; NaN where ic= does not say */
} Potential;

typedef struct {
    int32_t flow;
    Pair ends;
    gyr_unknown feed;
} Store;

struct Precharge {
    int32_t node_count, store_count, capacitor_count;
    Potential nodes[MOST_NODES]; /* the reference pin is first */
    Store stores[MOST_STORES];
    Pair capacitors[MOST_CAPACITORS];
};

Precharge *precharge_new(gyr_part *part, const gyr_argument *ic, IcForm form) {
    Precharge *precharge = ic ? gyr_allocate(part, sizeof *precharge) : NULL;
    if (!precharge)
        return NULL;
    /* A line for a VDMOS may list vbs too, though its bulk is its source. */
    if (ic->count > (form == IC_VDS_VGS ? MOST_VALUES : forms[form].count))
        gyr_refuse(part, "ic= has too many values; write ic=%s", forms[form].names);
    const gyr_unknown reference = part->pin[forms[form].reference];
    *precharge = (Precharge){.node_count = 1, .nodes = {{reference, reference, 0}}};
    for (uint32_t k = 0; k < forms[form].count; k++) {
        const gyr_unknown pin = part->pin[forms[form].pins[k]];
        precharge->nodes[precharge->node_count++] = (Potential){pin, pin, k < ic->count ? ic->list[k] : NAN};
    }
    return precharge;
}

/* Where two pins are one node, the first counts. */
static const Potential *potential_of(const Precharge *precharge, gyr_unknown node) {
    for (int32_t k = 0; k < precharge->node_count; k++)
        if (precharge->nodes[k].node == node)
            return &precharge->nodes[k];
    return NULL;
}

gyr_unknown precharge_add_node(Precharge *precharge, gyr_unknown inner, gyr_unknown outer) {
    const Potential *known = precharge ? potential_of(precharge, outer) : NULL;
    if (known && inner != outer)
        precharge->nodes[precharge->node_count++] = (Potential){inner, known->terminal, known->volts};
    return inner;
}

void precharge_add_flow(gyr_part *part, Precharge *precharge, int32_t flow, Pair ends) {
    if (precharge && ends.plus != ends.minus)
        precharge->stores[precharge->store_count++] = (Store){flow, ends, gyr_add_node(part, "precharge")};
}

void precharge_stamp(gyr_part *part, Precharge *precharge) {
    if (!precharge)
        return;
    precharge->capacitor_count = 0;
    for (const Store *store = precharge->stores; store < precharge->stores + precharge->store_count;
         store++) {
        gyr_stamp_conductance(part, store->feed, GYR_GROUND, 1);
        gyr_stamp_storage(part, store->ends.plus, store->ends.minus, store->feed, GYR_GROUND, 1);
    }
}

void precharge_stamp_capacitor(gyr_part *part, Precharge *precharge, Pair ends, double farads) {
    if (ends.plus == ends.minus || farads == 0)
        return;
    gyr_stamp_capacitance(part, ends.plus, ends.minus, farads);
    if (!precharge)
        return;
    /* One gyr_start() charges all the terms across a pair. */
    for (int32_t k = 0; k < precharge->capacitor_count; k++)
        if (precharge->capacitors[k].plus == ends.plus && precharge->capacitors[k].minus == ends.minus)
            return;
    precharge->capacitors[precharge->capacitor_count++] = ends;
}

static double above_reference(const double *x, const Precharge *precharge, const Potential *potential) {
    return isnan(potential->volts) ? x[potential->terminal] - x[precharge->nodes[0].node] : potential->volts;
}

double precharge_voltage(const gyr_part *part, const Precharge *precharge, Pair pair) {
    const double *x = part->now->x;
    const Potential *plus = potential_of(precharge, pair.plus), *minus = potential_of(precharge, pair.minus);
    return plus && minus ? above_reference(x, precharge, plus) - above_reference(x, precharge, minus)
                         : x[pair.plus] - x[pair.minus];
}

void precharge_apply(gyr_part *part, const Precharge *precharge, const gyr_flow *present,
                     const gyr_flow *wanted) {
    for (const Store *store = precharge->stores; store < precharge->stores + precharge->store_count;
         store++) {
        const double lack = wanted[store->flow].charge - present[store->flow].charge;
        gyr_start(part, store->feed, GYR_GROUND, lack);
    }
    for (int32_t k = 0; k < precharge->capacitor_count; k++) {
        const Pair ends = precharge->capacitors[k];
        gyr_start(part, ends.plus, ends.minus, precharge_voltage(part, precharge, ends));
    }
}
