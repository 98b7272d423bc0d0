host_sources += files(
  'ds-address.c',
  'ds-local-machine.c',
  'ds-machine.c',
  'ds-prompter.c',
  'ds-shell.c',
  'ds-transports.c',
)
