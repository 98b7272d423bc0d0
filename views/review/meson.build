views_sources += files(
  'ds-constant-mark.c',
  'ds-note-card.c',
  'ds-note-composer.c',
  'ds-note-marks.c',
  'ds-notes-panel.c',
  'ds-source-notes.c',
)
