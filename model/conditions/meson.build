conditions_sources = files(
  'ds-conditions.c',
  'ds-controls.c',
  'ds-experiment-list.c',
  'ds-time-control.c',
)
