/* The VBIC bipolar transistor, version 1.2 (McAndrew and others, IEEE Journal of Solid-State Circuits 31,
 * 1996). vbic.c describes and wires it, vbic_law.c takes its parameters to its size and temperature, and
 * vbic_flows.c holds the equations.
 *
 *     c ─ rcx ─ cx ─ rci ─ ci        b ─ rbx ─ bx ─ rbi ─ bi        e ─ re ─ ei        s ─ rs ─ si
 *
 * The intrinsic transistor lies between ci, bi and ei. A parasitic PNP has its emitter at bx, its collector
 * at si, and its base at bp, which rbp joins to cx. */
#pragma once

#include "device.h"

enum { AREA = SHARED_PARAM_COUNT, NPN, PNP, RCX, RBX, RE, RS, RCI, RBI, RBP, VO, GAMM, HRCF };
enum { IS = HRCF + 1, ISRR, NF, NR, VEF, VER, IKF, IKR, NKF, QBM, ISP, WSP, NFP, IKP };
enum { IBEI = IKP + 1, NEI, IBEN, NEN, WBE, IBCI, NCI, IBCN, NCN, IBEIP, IBENP, IBCIP, NCIP, IBCNP, NCNP };
enum { AVC1 = NCNP + 1, AVC2, VBBE, NBBE, IBBE };
enum { FC = IBBE + 1, CJE, PE, ME, AJE, CJC, CJEP, PC, MC, AJC, VRT, CJCP, PS, MS, AJS, CBEO, CBCO, CCSO };
enum { QCO = CCSO + 1, TF, QTF, XTF, VTF, ITF, TR, TD, RTH, CTH, SELFT };
enum { XRCX = SELFT + 1, XRBX, XRE, XRS, XRCI, XRBI, XRBP, XVO, XIKF, XIS, XISR, XII, XIN };
enum { EA = XIN + 1, DEAR, EAP, EAIE, EAIC, EAIS, EANE, EANC, EANS, TNF, TAVC, TVBBE, TNBBE = TVBBE + 2 };

/* Control k is the voltage across flow k, up to BRANCHES. The last four of those are in the order of RCX. */
enum { BEI, BCI, BCX, BEX, BEP, BCP, EPI, INNER_BASE, PARASITIC_BASE, OUTER, BRANCHES = OUTER + 4 };
/* The control after them is the rise in temperature. These are the further flows. */
enum { RISE = BRANCHES, CONTROLS };
enum { TRANSPORT = BRANCHES, PARASITIC_TRANSPORT, HEAT, LAG, FLOWS };

/* The ideal and the non-ideal part of a base current. */
typedef struct {
    Junction ideal, leak;
} BaseCurrent;

/* A depletion layer of 1 F at zero bias, and the factor that the temperature gives its capacitances. */
typedef struct {
    Depletion plain;
    double potential, grading, knee, smoothing; /* V, 1, V, V */
    double growth;
} Layer;

/* At one temperature, and for the whole area. A `per_` member is an inverse, and zero for an infinite value.
 */
typedef struct {
    Junction forward, reverse, parasitic, epi, breakdown;
    BaseCurrent emitter, collector, parasitic_emitter, substrate;
    Layer emitter_layer, collector_layer, substrate_layer;
    double siemens[BRANCHES]; /* of the resistors, from EPI on */
    double per_ikf, per_vo, avc2, vbbe;
} Law;

Law vbic_law(const gyr_part *part, const Temperature *t);

/* Adds the currents and charges, with their slopes against the voltages, to flows that are zero. */
void vbic_flows(const gyr_part *part, const Law *law, const double *v, gyr_flow *flow);
