host_sources += files(
  'ds-address.c',
  'ds-handshake.c',
  'ds-local-machine.c',
  'ds-machine.c',
  'ds-ports.c',
  'ds-prompter.c',
  'ds-shell.c',
  'ds-tcp-machine.c',
  'ds-tcp.c',
  'ds-transports.c',
)
