views_sources += files(
  'ds-canvas-pair.c',
  'ds-compare-bar.c',
  'ds-compare-differences-panel.c',
  'ds-compare-events-panel.c',
  'ds-compare-images-panel.c',
  'ds-compare-panel.c',
  'ds-compare-runs-panel.c',
  'ds-difference-card.c',
  'ds-match-strip.c',
  'ds-picture-pair.c',
)
