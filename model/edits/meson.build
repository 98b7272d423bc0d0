edits_sources = files(
  'ds-compile-log.c',
  'ds-edit-history.c',
  'ds-edit.c',
  'ds-editor.c',
  'ds-shader-drafts.c',
)
