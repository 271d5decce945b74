sources = files(
  'debounce.c',
  'delay.c',
  'filter.c',
  'foc.c',
  'latch.c',
  'move.c',
  'pid.c',
  'plugin.c',
  'six_step.c',
)
libraries += transport
