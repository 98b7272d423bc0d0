test('codec', executable('test-codec', 'test-codec.c', dependencies: [codec_dep, gio_dep, m_dep]),
  env: test_env, suite: 'model')
test('join', executable('test-join', 'test-join.c', dependencies: [codec_dep, gio_dep]),
  env: test_env, suite: 'model')
test('kernels', executable('test-kernels', 'test-kernels.c', dependencies: codec_dep), suite: 'model')
