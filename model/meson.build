model_sources = files(
  'ds-advice.c',
  'ds-buffer-layout.c',
  'ds-buffer-view.c',
  'ds-call-trace.c',
  'ds-capture-events.c',
  'ds-capture-passes.c',
  'ds-capture-resources.c',
  'ds-capture.c',
  'ds-catalogue.c',
  'ds-constants-text.c',
  'ds-constants.c',
  'ds-counter-rows.c',
  'ds-coverage.c',
  'ds-dashboard.c',
  'ds-display.c',
  'ds-draw-facts.c',
  'ds-error.c',
  'ds-event-query.c',
  'ds-event.c',
  'ds-final-image.c',
  'ds-geometry.c',
  'ds-glsl.c',
  'ds-graph-set.c',
  'ds-hitches.c',
  'ds-image-export.c',
  'ds-image.c',
  'ds-json.c',
  'ds-log-filter.c',
  'ds-marks.c',
  'ds-mesh.c',
  'ds-minification.c',
  'ds-output-file.c',
  'ds-overlay.c',
  'ds-pass-graph.c',
  'ds-pipeline.c',
  'ds-pixel-history.c',
  'ds-plane.c',
  'ds-position.c',
  'ds-recorder.c',
  'ds-redundancy.c',
  'ds-report.c',
  'ds-run-export.c',
  'ds-run-snapshot.c',
  'ds-selection.c',
  'ds-series.c',
  'ds-session.c',
  'ds-statistics.c',
  'ds-target.c',
  'ds-thumbnail.c',
  'ds-tile-update.c',
  'ds-tile-walk.c',
  'ds-timeline.c',
  'ds-value-parse.c',
  'ds-value-text.c',
  'ds-value.c',
  'ds-verdict-fate.c',
  'ds-verdict-tests.c',
  'ds-verdict.c',
  'ds-vertex-format.c',
  'ds-watch.c',
  'ds-worker.c',
)

subdir('compare')
subdir('conditions')
model_sources += conditions_sources
subdir('edits')
model_sources += edits_sources
subdir('profile')

subdir('review')

model_deps = [codec_dep, gio_dep, m_dep, dependency('json-glib-1.0'), dependency('libpng')]

model_dep = declare_dependency(
  link_with: static_library('model', model_sources, dependencies: model_deps),
  dependencies: model_deps,
)
