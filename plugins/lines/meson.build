sources = files(
  'ladder.c',
  'line.c',
  'losses.c',
  'plugin.c',
)
libraries += transport
