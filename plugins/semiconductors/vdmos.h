/* The vertical power MOSFET of LTspice and ngspice: a square-law channel behind rd, rs and rg, a constant
 * Cgs, a Cgd that falls as the drain rises, and a body diode behind rb between the outer pins.
 *
 *     u = ksubthres·ln(1 + exp((vgs − vto − subshift)/ksubthres)),   d = min(mtriode·vds, u)
 *     i = kp·d·(u − d/2)·(1 + lambda·vds)/(1 + theta·vgs) */
#pragma once

#include "device.h"

enum { DRAIN, GATE, SOURCE, JUNCTION, CASE };
enum {
    PCHAN = SHARED_PARAM_COUNT,
    NCHAN,
    THERMAL,
    L,
    W,
    VTO,
    KP,
    LAMBDA,
    THETA,
    MTRIODE,
    KSUBTHRES,
    SUBSHIFT
};
enum { RD = SUBSHIFT + 1, RS, RG, RDS, RQ, VQ, CGS, CGDMIN, CGDMAX, A };
enum { IS = A + 1, N, RB, BV, IBV, NBV, TT, CJO, VJ, M, FC, EG, XTI };
enum {
    TCVTH = XTI + 1,
    VTOTC,
    MU,
    TEXP0,
    TEXP1,
    TRD,
    TRS = TRD + 2,
    TRG = TRS + 2,
    TRB = TRG + 2,
    TKSUBTHRES = TRB + 2
};
enum { RTHJC = TKSUBTHRES + 2, RTHCA, CTHJ, VDMOS_PARAM_COUNT };
enum { VGS, VDS, VBODY, VPINS, VDRIFT }; /* controls */
enum { CHANNEL, MILLER, BODY, DRIFT };   /* flows */

enum { VDMOS_PROBE_COUNT = 10 };
extern const gyr_param vdmos_params[VDMOS_PARAM_COUNT];
extern const gyr_probe vdmos_probes[VDMOS_PROBE_COUNT];

/* What follows from the temperature. */
typedef struct {
    double threshold, kp, softness, per_softness;
    double miller_at_zero, miller_swing, miller_span; /* F, F, V */
    double rd, rq, rs, rg, rb;
    Junction junction;
    Breakdown breakdown;
    Depletion depletion;
} Law;

/* The first member of the part's `work`. */
typedef struct {
    Device device;
    gyr_unknown drain, gate, source, body;
    bool has_drift; /* rd depends on vds */
    Law law;
} Vdmos;

Law vdmos_law(const gyr_part *part, const Temperature *t);
void vdmos_flows(const gyr_part *part, const Law *law, const double *control, gyr_flow *flow);
void vdmos_limit(gyr_part *part, const Law *law);

/* In setup, in this order. Each flow also depends on the `further` controls. */
void vdmos_add_controls(gyr_part *part, Evaluate *evaluate);
void vdmos_add_flows(gyr_part *part, uint64_t further);

/* The event `avalanche`, as the body diode's reverse voltage passes bv. */
extern const gyr_event_kind vdmos_events[1];
void vdmos_guards(const gyr_part *part, double *value);
void vdmos_on_event(gyr_part *part, uint32_t reason, int32_t index);

/* `watts` is what it turns into heat. */
double vdmos_probe(const Sample *now, int32_t index, double watts);
