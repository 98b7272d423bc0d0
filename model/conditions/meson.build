conditions_sources = files(
  'ds-time-control.c',
)
