time_sources = files(
  'ds-creep.c',
  'ds-cut.c',
  'ds-glimpse.c',
  'ds-standstill.c',
  'ds-time-hooks.c',
  'ds-time.c',
  'ds-virtual-clock.c',
)
