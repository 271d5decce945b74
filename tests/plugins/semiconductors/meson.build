test_sources += files(
  'bsim.c',
  'diodes.c',
  'power_mosfets.c',
  'rig.c',
  'semiconductor_slopes.c',
  'vbic_transistors.c',
)
