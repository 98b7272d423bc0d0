
mesh_view_test = executable('test-mesh-view', 'test-mesh-view.c', dependencies: views_dep)
foreach host, flag : {'gl': 'gl-egl', 'gles': 'gl-gles', 'glx': 'gl-glx'}
  test('mesh-view-' + host, mesh_view_test,
    env: {'GDK_DEBUG': flag, 'GSK_RENDERER': 'cairo', 'GTK_A11Y': 'none', 'GSETTINGS_BACKEND': 'memory',
          'ADW_DISABLE_PORTAL': '1'},
    timeout: 120,
  )
endforeach

test('pages', executable('test-pages', 'test-pages.c', dependencies: [views_dep, db_dep]),
  env: test_env,
  timeout: 120,
)

inspected_scene = executable('inspected-scene', 'inspected-scene.c', 'viewed-scene.c',
  objects: test_programs[0].extract_objects(
    'harness/draw.c', 'harness/main.c', 'harness/report.c', 'harness/window.c'),
  include_directories: root_inc,
  dependencies: [
    dependency('epoxy'),
    dependency('wayland-client'),
    dependency('wayland-egl'),
    dependency('x11'),
    m_dep,
  ],
)

test('bitmap-view', executable('test-bitmap-view', 'test-bitmap-view.c', dependencies: views_dep),
  env: test_env)
test('event-list',
  executable('test-event-list', 'test-event-list.c', dependencies: [views_dep, db_fixture_dep]),
  env: {'GSK_RENDERER': 'cairo', 'GTK_A11Y': 'none', 'GSETTINGS_BACKEND': 'memory',
        'ADW_DISABLE_PORTAL': '1'},
  timeout: 180,
)

test('inspectors', test_python,
  args: [files('test_inspectors.py'), '-v'],
  env: test_env,
  depends: [agent_lib, cli_exe, compiled_schemas, inspected_scene, workbench_exe],
  is_parallel: false,
  timeout: 900,
)

test('frame-debugger', test_python,
  args: [files('test_frame_debugger.py'), '-v'],
  env: test_env,
  depends: [agent_lib, cli_exe, compiled_schemas, demo_exe, workbench_exe],
  is_parallel: false,
  timeout: 900,
)

test('image-viewer', test_python,
  args: [files('test_image_viewer.py'), '-v'],
  env: test_env,
  depends: [agent_lib, cli_exe, compiled_schemas, inspected_scene, test_programs, workbench_exe],
  is_parallel: false,
  timeout: 600,
)

test('console', test_python,
  args: [files('test_console.py'), '-v'],
  env: test_env,
  depends: [agent_lib, cli_exe, compiled_schemas, demo_exe, workbench_exe],
  is_parallel: false,
  timeout: 600,
)

test('dashboard', test_python,
  args: [files('test_dashboard.py'), '-v'],
  env: test_env,
  depends: [agent_lib, cli_exe, compiled_schemas, demo_exe, workbench_exe],
  is_parallel: false,
  timeout: 900,
)

test('compare', test_python,
  args: [files('test_compare.py'), '-v'],
  env: test_env,
  depends: [agent_lib, cli_exe, compiled_schemas, test_programs, workbench_exe],
  is_parallel: false,
  timeout: 600,
)
