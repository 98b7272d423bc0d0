model_sources += files(
  'ds-cost-rows.c',
  'ds-diagnoser.c',
  'ds-diagnosis-store.c',
  'ds-diagnosis-text.c',
  'ds-diagnosis.c',
  'ds-estimate.c',
  'ds-profile.c',
  'ds-profiling.c',
)
