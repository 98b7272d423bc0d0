db_sources = files(
  'ds-cache.c',
  'ds-database-blobs.c',
  'ds-database-capture.c',
  'ds-database-check.c',
  'ds-database-drafts.c',
  'ds-database-files.c',
  'ds-database-read-capture.c',
  'ds-database-read.c',
  'ds-database-record.c',
  'ds-database-rows.c',
  'ds-database-samples.c',
  'ds-database-series.c',
  'ds-database-summaries.c',
  'ds-database-uniforms.c',
  'ds-database.c',
  'ds-format.c',
  'ds-notifier.c',
  'ds-numbers.c',
  'ds-schema.c',
  'ds-sql.c',
  'ds-wal.c',
)

subdir('review')

sqlite_dep = dependency('sqlite3', version: '>= 3.35')

db_dep = declare_dependency(
  link_with: static_library('db', db_sources, dependencies: [model_dep, sqlite_dep]),
  dependencies: model_dep,
)
