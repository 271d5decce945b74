test_sources += files(
  'bsim.c',
  'diodes.c',
  'power_mosfets.c',
  'precharges.c',
  'rig.c',
  'semiconductor_slopes.c',
  'vbic_transistors.c',
)
