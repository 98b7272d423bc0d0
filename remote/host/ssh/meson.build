host_sources += files(
  'ds-ssh-config.c',
  'ds-ssh-hosts.c',
  'ds-ssh-library.c',
  'ds-ssh-login.c',
  'ds-ssh-process.c',
  'ds-ssh-pump.c',
  'ds-ssh-session.c',
  'ds-ssh-system.c',
  'ds-ssh.c',
)

host_deps += dependency('libssh2', version: '>= 1.10')
