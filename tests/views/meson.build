
mesh_view_test = executable('test-mesh-view', 'test-mesh-view.c', dependencies: views_dep)
foreach host, flag : {'gl': 'gl-egl', 'gles': 'gl-gles', 'glx': 'gl-glx'}
  test('mesh-view-' + host, mesh_view_test,
    env: {'GDK_DEBUG': flag, 'GSK_RENDERER': 'cairo', 'GTK_A11Y': 'none', 'GSETTINGS_BACKEND': 'memory',
          'ADW_DISABLE_PORTAL': '1'},
    timeout: 120,
  )
endforeach
