cli_sources = files(
  'ds-cli-check.c',
  'ds-cli-counters.c',
  'ds-cli-info.c',
  'ds-cli-json.c',
  'ds-cli-plan.c',
  'ds-cli-ps.c',
  'ds-cli-record.c',
  'ds-cli-run.c',
  'ds-cli-table.c',
  'ds-cli.c',
  'main.c',
)

cli_exe = executable('drawscope-cli', cli_sources,
  dependencies: [db_dep, host_dep, dependency('json-glib-1.0', version: '>= 1.6')],
  install: true,
)
