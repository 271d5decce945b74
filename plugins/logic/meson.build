sources = files(
  'adc.c',
  'clocked_sample.c',
  'counters.c',
  'dac.c',
  'flip_flops.c',
  'gates.c',
  'plugin.c',
  'program.c',
  'sources.c',
  'state_machine.c',
  'vco.c',
)
