foreach name, program : {'drawscope': workbench_exe, 'drawscope-cli': cli_exe}
  custom_target(name + '.1',
    input: ['../../build-aux/make_manual.py', name + '.1.in'],
    output: name + '.1',
    command: [python, '-B', '@INPUT0@', program, '@INPUT1@', '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach
