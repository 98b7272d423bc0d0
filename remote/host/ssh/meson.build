host_deps += dependency('libssh2', version: '>= 1.10')
