views_sources += files(
  'ds-conditions-badge.c',
  'ds-experiment-switch.c',
  'ds-experiments-panel.c',
  'ds-launch-conditions.c',
  'ds-time-bar.c',
)
