ui_dep = declare_dependency(
  dependencies: [
    dependency('gtk4', version: '>= 4.8'),
    dependency('libadwaita-1', version: '>= 1.2'),
    dependency('libpanel-1', version: '>= 1.0'),
    dependency('gtksourceview-5'),
    dependency('epoxy'),
  ],
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  ],
)

views_sources = files(
  'ds-bitmap-view.c',
  'ds-captures-panel.c',
  'ds-chart-layers.c',
  'ds-chart.c',
  'ds-console-lines.c',
  'ds-console-panel.c',
  'ds-counters-panel.c',
  'ds-counters-snapshot.c',
  'ds-file-dialog.c',
  'ds-format.c',
  'ds-graph.c',
  'ds-histogram.c',
  'ds-image-canvas.c',
  'ds-image-thumbnail.c',
  'ds-mesh-renderer.c',
  'ds-paint.c',
  'ds-panel-table.c',
  'ds-panel.c',
  'ds-swatch.c',
  'ds-views.c',
)

views_resources = gnome.compile_resources('ds-views-resources', 'ds-views.gresource.xml',
  c_name: 'ds_views')

views_deps = [ui_dep, gio_dep, m_dep, model_dep]
views_lib = static_library('ds-views', views_sources, views_resources,
  include_directories: root_inc,
  dependencies: views_deps,
)
views_dep = declare_dependency(
  link_with: views_lib,
  include_directories: root_inc,
  dependencies: views_deps,
)
