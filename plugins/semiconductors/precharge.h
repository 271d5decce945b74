/* SPICE's ic= on a diode or a transistor: under uic, its capacitances start with the charges that they hold
 * at these terminal voltages. Capacitors on the same nodes then share those charges.
 *
 * Each function does nothing for a null Precharge, which is what a part with no ic= has. */
#pragma once

#include <gyrator/plugin.h>

typedef struct {
    gyr_unknown plus, minus;
} Pair;

/* The voltages that ic= lists. */
typedef enum { IC_VD, IC_VBE_VCE, IC_VDS_VGS, IC_VDS_VGS_VBS } IcForm;

typedef struct Precharge Precharge;

/* ---- In setup ---- */

Precharge *precharge_new(gyr_part *part, const gyr_argument *ic, IcForm form);

/* An inner node starts at the voltage of the terminal, or other inner node, that it is behind. Returns
 * `inner`.
 */
gyr_unknown precharge_add_node(Precharge *precharge, gyr_unknown inner, gyr_unknown outer);

/* For each flow that stores charge. */
void precharge_add_flow(gyr_part *part, Precharge *precharge, int32_t flow, Pair ends);

/* ---- In stamp_initial ---- */

/* Call it first. */
void precharge_stamp(gyr_part *part, Precharge *precharge);

/* Stamps a constant capacitance, with or without a Precharge. */
void precharge_stamp_capacitor(gyr_part *part, Precharge *precharge, Pair ends, double farads);

/* ---- In reset, and only where there is a Precharge ---- */

/* The voltage that ic= gives to a pair of nodes. Where it says nothing, that is the circuit's own. */
double precharge_voltage(const gyr_part *part, const Precharge *precharge, Pair pair);

/* Takes the part's flows at the circuit's voltages and at those of ic=. */
void precharge_apply(gyr_part *part, const Precharge *precharge, const gyr_flow *present,
                     const gyr_flow *wanted);
