/* The Gummel-Poon transistor: bjt.c describes and wires it, bjt_constants.c takes its parameters to its size
 * and temperature, and bjt_flows.c holds the equations. */
#pragma once

#include "device.h"

enum { AREA = SHARED_PARAM_COUNT, AREAB, AREAC, NPN, PNP, LPNP, SUBS };
enum { IS = SUBS + 1, IBE, IBC, BF, NF, VAF, IKF, NKF, ISE, NE, BR, NR, VAR, IKR, ISC, NC, ISS, NS };
enum { RB = NS + 1, RBM, IRB, RE, RC, RCO, VO, GAMMA, QCO };
enum { CJE = QCO + 1, VJE, MJE, CJC, VJC, MJC, XCJC, CJS, VJS, MJS, FC, TF, XTF, VTF, ITF, PTF, TR };
enum { EG = TR + 1, XTI, XTB, QUASIMOD, VG, CN, D, TLEV, TLEVC, CTE, CTC, CTS, TVJE, TVJC, TVJS };
/* Each of these is two rows, for drift(). */
enum {
    TBF = TVJS + 1,
    TBR = TBF + 2,
    TNF = TBR + 2,
    TNR = TNF + 2,
    TNE = TNR + 2,
    TNC = TNE + 2,
    TNS = TNC + 2
};
enum { TVAF = TNS + 2, TVAR = TVAF + 2, TIKF = TVAR + 2, TIKR = TIKF + 2, TITF = TIKR + 2, TIRB = TITF + 2 };
enum { TRB = TIRB + 2, TRM = TRB + 2, TRE = TRM + 2, TRC = TRE + 2, TTF = TRC + 2, TTR = TTF + 2 };
enum { TMJE = TTR + 2, TMJC = TMJE + 2, TMJS = TMJC + 2, NGSPICE = TMJS + 2 };

enum { VBE, VBC };                                /* the first controls */
enum { BASE_EMITTER, BASE_COLLECTOR, TRANSPORT }; /* the first flows */

typedef struct {
    Device device;
    gyr_unknown collector, base, emitter; /* of the inner transistor */
    gyr_unknown epi_edge;                 /* between rc and the epitaxial layer */
    gyr_unknown lagging[2];               /* the forward current on its way through the filter of ptf */
    bool lateral;                         /* the substrate meets the base, not the collector */
    /* Each is ABSENT unless the model calls for it. */
    Port base_resistor, outer_base, substrate, epi_charge;
    int32_t epi_flow, lag_flow;

    Junction forward, reverse, emitter_leak, collector_leak, substrate_leak, epi;
    Depletion emitter_charge, collector_charge, outer_charge, substrate_charge;
    double per_bf, per_br, per_vaf, per_var, per_ikf, per_ikr;
    double rb, rbm, per_irb, rco, per_vo;
    double tf, tr, itf, per_vtf;
} Bjt;

void bjt_derive_constants(const gyr_part *part, Bjt *bjt, const Temperature *t);
void bjt_evaluate(const gyr_part *part, const double *control, gyr_flow *flow);
void bjt_step(gyr_part *part);
