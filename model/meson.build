model_sources = files(
  'ds-call-trace.c',
  'ds-capture-events.c',
  'ds-capture-passes.c',
  'ds-capture-resources.c',
  'ds-capture.c',
  'ds-display.c',
  'ds-error.c',
  'ds-event-query.c',
  'ds-event.c',
  'ds-image-export.c',
  'ds-image.c',
  'ds-overlay.c',
  'ds-pixel-history.c',
  'ds-plane.c',
  'ds-recorder.c',
  'ds-redundancy.c',
  'ds-selection.c',
  'ds-session.c',
  'ds-target.c',
  'ds-tile-walk.c',
  'ds-timeline.c',
  'ds-value.c',
  'ds-worker.c',
)

model_deps = [codec_dep, gio_dep, m_dep, dependency('libpng')]

model_dep = declare_dependency(
  link_with: static_library('model', model_sources, dependencies: model_deps),
  dependencies: model_deps,
)
