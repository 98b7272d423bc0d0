wire_sources = files('ds-key.c', 'ds-wire.c')
registry_sources = files('ds-registry.c')

wire_dep = declare_dependency(
  link_with: static_library('wire', wire_sources, registry_sources, include_directories: root_inc),
  include_directories: root_inc,
)
