engine_sources += files(
  'arnoldi.c',
  'dense.c',
  'lu.c',
  'lu_panels.c',
  'lu_plan.c',
  'lu_replay.c',
  'lu_sweeps.c',
  'pattern.c',
  'root.c',
  'shallow_order.c',
)
