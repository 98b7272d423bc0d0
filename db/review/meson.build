db_sources += files(
  'ds-copy-rows.c',
  'ds-copy-trees.c',
  'ds-database-change.c',
  'ds-database-merge.c',
  'ds-database-notes.c',
)
