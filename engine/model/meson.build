engine_sources += files(
  'bridges.c',
  'build.c',
  'couplings.c',
  'heat_port.c',
  'islands.c',
  'model.c',
  'nodes.c',
  'shunts.c',
  'signals.c',
)
