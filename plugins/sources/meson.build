sources = files(
  'current_source.c',
  'plugin.c',
  'pwm.c',
  'random_waveforms.c',
  'voltage_source.c',
  'waveform.c',
)
