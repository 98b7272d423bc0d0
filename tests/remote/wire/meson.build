test('wire', executable('test-wire', 'test-wire.c', dependencies: [wire_dep, gio_dep]),
  env: test_env, suite: 'remote')
