views_sources += files(
  'ds-cost-chart.c',
  'ds-cost-table.c',
  'ds-costs-panel.c',
  'ds-diagnosis-panel.c',
  'ds-interval-bar.c',
)
