subdir('cli')

workbench_sources = files(
  'dock/ds-dock.c',
  'dock/ds-layout.c',
  'dock/ds-modes.c',
  'dock/ds-tab-strip.c',
  'dock/ds-tab.c',
  'ds-application.c',
  'ds-attach-dialog.c',
  'ds-banner.c',
  'ds-capture-button.c',
  'ds-document.c',
  'ds-launch-dialog.c',
  'ds-recent.c',
  'ds-recordings.c',
  'ds-source.c',
  'ds-start-page.c',
  'ds-status-bar.c',
  'ds-window-actions.c',
  'ds-window-captures.c',
  'ds-window-compare.c',
  'ds-window-controls.c',
  'ds-window-edits.c',
  'ds-window-export.c',
  'ds-window-files.c',
  'ds-window-layout.c',
  'ds-window-profile.c',
  'ds-window-review.c',
  'ds-window-share.c',
  'ds-window.c',
  'main.c',
)

workbench_resources = gnome.compile_resources('ds-app-resources', 'ds-app.gresource.xml',
  c_name: 'ds_app',
  source_dir: ['.', '../data'],
)

workbench_exe = executable('drawscope', workbench_sources, workbench_resources,
  dependencies: [views_dep, db_dep, host_dep],
  install: true,
)
