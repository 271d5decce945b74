engine_sources += files(
  'catalogue.c',
  'part_index.c',
  'part_type.c',
  'shared_object.c',
)
