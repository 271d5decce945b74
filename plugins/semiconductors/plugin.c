#include <gyrator/plugin.h>

extern const gyr_device diode, bipolar_transistor, bsim3, bsim4, jfet, mos1, mos2, mos3, mos6, thermal_vdmos,
    thermal_vbic, vbic, vdmos, zener;

GYR_PLUGIN(&diode, &bipolar_transistor, &bsim3, &bsim4, &jfet, &mos1, &mos2, &mos3, &mos6, &thermal_vdmos,
           &vbic, &thermal_vbic, &vdmos, &zener);
