test_env = environment({
  'G_DEBUG': 'fatal-criticals',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'DRAWSCOPE_BUILD_DIR': meson.project_build_root(),
  'PYTHONPATH': meson.current_source_dir(),
  'PYTHONDONTWRITEBYTECODE': '1',
})

# The system's interpreter is the one that sees the distribution's modules.
test_python = find_program('/usr/bin/python3', 'python3')

subdir('programs')
subdir('model/codec')
subdir('db')
subdir('model')
subdir('remote/wire')
subdir('remote/agent')
subdir('remote/host')
subdir('remote/adb')
subdir('data')
subdir('app/cli')
subdir('app')
subdir('views')
subdir('oracle')
subdir('bench')
subdir('fuzz')
subdir('sanitize')
