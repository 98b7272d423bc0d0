model_sources += files(
  'ds-anchor.c',
  'ds-html-capture.c',
  'ds-html-comparison.c',
  'ds-html-notes.c',
  'ds-html.c',
  'ds-note-store.c',
  'ds-notes.c',
  'ds-review-bookmarks.c',
  'ds-review-places.c',
  'ds-review.c',
)
