host_sources = files(
  'ds-executable.c',
  'ds-link-commands.c',
  'ds-link.c',
  'ds-live-target-links.c',
  'ds-live-target.c',
  'ds-local-launch.c',
  'ds-local.c',
  'ds-paths.c',
  'ds-processes.c',
  'ds-relay.c',
)

host_deps = [model_dep, wire_dep]

subdir('adb')
subdir('machine')
subdir('ssh')

host_dep = declare_dependency(
  link_with: static_library('host', host_sources, dependencies: host_deps),
  dependencies: host_deps,
)
