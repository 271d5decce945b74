module_test_sources = statistics_sources + files(
  'cycle.c',
  'event_location.c',
  'explicit_methods.c',
  'integrator.c',
  'macro_step.c',
  'newton.c',
  'reinitialisation.c',
  'rig.c',
  'shares.c',
  'step_control.c',
)
