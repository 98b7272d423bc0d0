oracle_scene = executable('desktop-scene', 'desktop-scene.c',
  dependencies: [dependency('gl'), dependency('sdl2')],
)

test('oracle', test_python,
  args: [files('test_oracle.py'), '-v'],
  env: test_env,
  depends: [oracle_scene, demo_exe],
  timeout: 900,
)
