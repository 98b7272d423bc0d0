views_sources += files(
  'ds-edits-badge.c',
  'ds-edits-panel.c',
  'ds-override-dialog.c',
  'ds-shader-editor.c',
)
