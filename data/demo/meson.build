demo_resources = gnome.compile_resources('demo-resources', 'demo.gresource.xml', c_name: 'demo')

demo_exe = executable('drawscope-demo',
  'demo-faults.c',
  'demo-gl.c',
  'demo-main.c',
  'demo-math.c',
  'demo-mesh.c',
  'demo-post.c',
  'demo-renderer.c',
  'demo-scene.c',
  'demo-texture.c',
  'demo-window.c',
  demo_resources,
  include_directories: root_inc,
  dependencies: [gio_dep, m_dep, dependency('egl'), dependency('glesv2'), dependency('sdl2')],
  install: true,
  install_dir: demo_dir,
)
