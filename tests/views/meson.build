widget_env = {
  'ADW_DISABLE_PORTAL': '1',
  'GSETTINGS_BACKEND': 'memory',
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'none',
}

foreach name : ['bitmap-view', 'capture-list', 'event-list', 'pages']
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [views_dep, db_fixture_dep]),
    env: widget_env,
    timeout: 180,
  )
endforeach

mesh_view_test = executable('test-mesh-view', 'test-mesh-view.c', dependencies: views_dep)
foreach host, flag : {'gl': 'gl-egl', 'gles': 'gl-gles', 'glx': 'gl-glx'}
  test('mesh-view-' + host, mesh_view_test, env: widget_env + {'GDK_DEBUG': flag}, timeout: 120)
endforeach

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

# Tests of the real window, with the programs that each records.
foreach name, programs : {
  'inspectors': [inspected_scene],
  'frame-debugger': [demo_exe],
  'image-viewer': [inspected_scene, test_programs],
  'console': [demo_exe],
  'dashboard': [demo_exe],
  'compare': [test_programs],
}
  test(name, test_python,
    args: [files('test_' + name.underscorify() + '.py'), '-v'],
    env: test_env,
    depends: [agent_lib, cli_exe, compiled_schemas, workbench_exe, programs],
    is_parallel: false,
    timeout: 900,
  )
endforeach
