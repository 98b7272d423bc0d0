wire_sources = files('ds-key.c', 'ds-registry.c', 'ds-wire.c')

wire_dep = declare_dependency(
  link_with: static_library('wire', wire_sources, include_directories: root_inc),
  include_directories: root_inc,
)
