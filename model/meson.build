model_sources = files(
  'ds-error.c',
  'ds-recorder.c',
  'ds-session.c',
  'ds-target.c',
  'ds-value.c',
)

model_deps = [codec_dep, gio_dep, m_dep]

model_dep = declare_dependency(
  link_with: static_library('model', model_sources, dependencies: model_deps),
  dependencies: model_deps,
)
