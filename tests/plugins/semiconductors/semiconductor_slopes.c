#include "rig.h"

TEST(diode_slopes_match_finite_differences) {
    assert_smooth("diode", "");
    assert_smooth("diode", "is=1e-9 n=1.7 rs=1 bv=4 ibv=1e-3 tt=1e-8 cjo=1e-11 vj=0.7 m=0.33 temp=85");
    assert_smooth("diode",
                  "is=1e-9 isr=1e-7 nr=2.2 ikf=0.1 ikr=0.05 bv=3 nbv=4 ibvl=1e-4 nbvl=15 tt=1e-8 cjo=1e-11");
    assert_smooth("diode", "pj=3 jsw=1e-12 ns=1.4 cjp=1e-12 jtun=1e-9 cjo=1e-12 m=1.5 fc=0.8");
}

TEST(bjt_slopes_match_finite_differences) {
    assert_smooth("bjt", "");
    assert_smooth("bjt",
                  "is=1e-14 vaf=70 var=20 ikf=0.2 ikr=0.05 ise=1e-13 isc=1e-12 cje=2e-11 cjc=7e-12 tf=4e-10 "
                  "tr=5e-8 xtf=3 vtf=1.7 itf=0.6 rb=10 rbm=1 xcjc=0.6 cjs=1e-12 mjs=0.4 iss=1e-15 temp=100");
    assert_smooth("bjt", "pnp=1 ikf=0.01 nkf=0.7 rb=100 rbm=5 irb=1e-4 tf=1e-9 xtf=2 ptf=30 cjs=1e-12");
    assert_smooth("bjt", "rc=1 rco=20 vo=5 gamma=1e-9 qco=1e-10");
}

#define VBIC_EFFECTS                                                                                         \
    "rcx=10 rci=60 vo=2 gamm=2e-11 hrcf=2 rbx=10 rbi=40 re=2 rs=20 rbp=40 cje=1e-13 cjc=2e-14 qco=1e-12 "    \
    "cjep=1e-13 "                                                                                            \
    "cjcp=4e-13 iben=5e-15 ibcn=5e-15 avc1=2 avc2=15 isp=1e-15 vef=10 ver=4 ikf=2e-3 ikr=2e-4 ikp=2e-4 "     \
    "tf=1e-11 "                                                                                              \
    "xtf=20 itf=0.08 tr=1e-10 "

TEST(vbic_slopes_match_finite_differences) {
    assert_smooth("vbic", "");
    assert_smooth("vbic", VBIC_EFFECTS "td=1e-12 temp=90");
    assert_smooth("vbic", VBIC_EFFECTS
                  "pnp=1 wbe=0.6 wsp=0.5 qbm=1 nkf=0.4 aje=0.1 ajc=0.05 vbbe=3 nbbe=5 vtf=2 qtf=0.1");
}

TEST(vdmos_slopes_match_finite_differences) {
    assert_smooth("vdmos", "");
    assert_smooth("vdmos",
                  "vto=2 kp=10 lambda=0.02 theta=0.1 mtriode=0.7 ksubthres=0.25 cgdmax=1e-9 cgdmin=5e-11 "
                  "a=0.4 cjo=1e-9 tt=5e-8 bv=6 rb=0.01 temp=120");
    assert_smooth("vdmos", "pchan=1 vto=-1 ksubthres=0 mtriode=2 rd=0.1 rq=0.5 vq=3 cgdmax=1e-9 a=0");
}

TEST(jfet_slopes_match_finite_differences) {
    assert_smooth("jfet", "");
    assert_smooth(
        "jfet",
        "pjf=1 vto=-3 beta=1e-3 lambda=0.02 b=0.6 cgs=2e-12 cgd=1e-12 m=0.36 isr=3e-13 alpha=1e-2 vk=10");
}

#define JUNCTIONS "ad=1e-10 as=1e-10 pd=4e-5 ps=4e-5 cj=3e-4 cjsw=3e-10 mjsw=0.3 tt=1e-8 "
#define PROCESS "l=2e-6 w=2e-5 tox=3e-8 nsub=2e16 ld=2e-7 xj=3e-7 delta=1 "

TEST(level_1_slopes_match_finite_differences) {
    assert_smooth("mos1", "");
    assert_smooth("mos1", JUNCTIONS "vto=0.7 gamma=0.5 lambda=0.03 tox=2e-8 temp=90");
    assert_smooth("mos1", "pmos=1 tox=5e-8 nsub=1e16 nss=1e10");
}

TEST(level_2_slopes_match_finite_differences) {
    assert_smooth("mos2", "");
    assert_smooth("mos2", JUNCTIONS PROCESS "uexp=0.15 ucrit=5e4");
    assert_smooth("mos2", PROCESS "vmax=6e4 neff=3 nfs=5e11 uexp=0.2 temp=90");
    assert_smooth("mos2", PROCESS "pmos=1 vto=-0.8 vmax=4e4 lambda=0.15");
}

TEST(level_3_slopes_match_finite_differences) {
    assert_smooth("mos3", "");
    assert_smooth("mos3", JUNCTIONS PROCESS "theta=0.1 eta=0.1 kappa=2");
    assert_smooth("mos3", PROCESS "pmos=1 vmax=1e5 nfs=5e11 theta=0.05 eta=0.05 kappa=5 temp=90");
}

#define BSIM3_EFFECTS                                                                                        \
    "l=1e-6 w=1e-5 ad=2e-11 as=3e-11 pd=2e-5 ps=8e-6 tox=1e-8 vth0=0.6 rdsw=300 cgdl=1e-10 cgsl=2e-10 "      \
    "ngate=5e19 alpha0=1e-6 beta0=15 ags=0.2 prwg=0.05 prwb=0.1 dwg=1e-9 dwb=2e-9 a2=0.8 pvag=0.3 "          \
    "dvt0w=0.5 dvt1w=1e5 pdiblcb=0.1 k3b=1 cdscd=1e-4 cdscb=1e-4 "

TEST(bsim3_slopes_match_finite_differences) {
    assert_smooth("bsim3", "");
    assert_smooth("bsim3", BSIM3_EFFECTS "a1=0.05 temp=120 tt=1e-8");
    assert_smooth("bsim3", BSIM3_EFFECTS "a1=-0.05 version=3.1 mobmod=3 xpart=0.5");
    assert_smooth("bsim3", BSIM3_EFFECTS "capmod=1 mobmod=2 pclm=0");
    assert_smooth("bsim3", BSIM3_EFFECTS "capmod=0 xpart=1");
}

TEST(level_6_slopes_match_finite_differences) {
    assert_smooth("mos6", JUNCTIONS
                  "vto=0.7 gamma=0.6 gamma1=0.02 sigma=0.01 nc=1.2 kv=0.9 nv=0.9 lambda0=0.02 lambda1=0.005");
}

#define BSIM4_EFFECTS                                                                                        \
    "l=2e-7 w=2e-6 toxe=6e-9 vth0=0.5 k1=0.4 k2=0.01 ndep=1e18 ngate=2e20 lpeb=5e-9 minv=0.3 dvtp0=1e-9 "    \
    "dvtp1=0.1 dvtp4=2 dvtp5=0.02 fprout=0.2 pdits=0.1 pditsd=0.2 pvag=0.3 lint=1e-8 dmcg=1e-7 "

TEST(bsim4_slopes_match_finite_differences) {
    assert_smooth("bsim4", "");
    assert_smooth("bsim4", BSIM4_EFFECTS "igcmod=1 igbmod=1 agidl=1e-5 bgidl=1e9 ud=1e15 nf=2");
    assert_smooth("bsim4", BSIM4_EFFECTS "mobmod=2 capmod=1 vtl=1e5 lambda=1e-10 igcmod=2 pigcd=2");
}
