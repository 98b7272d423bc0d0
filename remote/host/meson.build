host_sources = files(
  'ds-paths.c',
)

host_deps = [model_dep, wire_dep]

host_dep = declare_dependency(
  link_with: static_library('host', host_sources, dependencies: host_deps),
  dependencies: host_deps,
)
