egl_deps = [dependency('egl'), dependency('glesv2')]
x11_dep = dependency('x11')
loader_dep = cc.find_library('dl')

direct_scene = static_library('direct-scene', 'scene.c', 'scene-egl.c', 'scene-glx.c',
  include_directories: root_inc)
pointer_args = ['-DTHROUGH_POINTERS']
pointer_scene = static_library('pointer-scene', 'scene.c', 'scene-egl.c', 'scene-glx.c',
  c_args: pointer_args, include_directories: root_inc)
pointers = static_library('pointers', 'pointers.c',
  c_args: pointer_args, include_directories: root_inc)

# Its references to the program's variables look just like references to GL's functions.
pointer_library = shared_library('scene', link_whole: pointer_scene, dependencies: x11_dep,
  override_options: ['b_lundef=false'])

subdir('private')

test_programs += [
  executable('linked-glx', 'linked.c', c_args: '-DSCENE=scene_on_glx', link_with: direct_scene,
    dependencies: [dependency('gl'), x11_dep], include_directories: root_inc),
  executable('linked-egl', 'linked.c', c_args: '-DSCENE=scene_on_egl', link_with: direct_scene,
    dependencies: egl_deps, include_directories: root_inc),
  executable('linked-hardened', 'linked.c', 'scene.c', 'scene-egl.c',
    c_args: ['-DSCENE=scene_on_egl', '-fno-plt'], link_args: ['-no-pie', '-Wl,-z,relro,-z,now'],
    dependencies: egl_deps, include_directories: root_inc),
  executable('opened', 'opened.c', c_args: pointer_args, link_with: [pointer_scene, pointers],
    dependencies: [x11_dep, loader_dep], include_directories: root_inc),
  executable('exported-pointers', 'opened.c', c_args: pointer_args, link_with: pointer_library,
    link_whole: pointers, export_dynamic: true, dependencies: loader_dep,
    include_directories: root_inc),
  executable('toolkit', 'toolkit.c', c_args: pointer_args, link_with: [pointer_scene, pointers],
    dependencies: [dependency('sdl2'), dependency('glfw3')], include_directories: root_inc),
  shared_module('plugin', 'plugin.c', link_with: direct_scene, dependencies: egl_deps,
    include_directories: root_inc),
  executable('plugin-host', 'plugin-host.c', dependencies: loader_dep),
  executable('questions', 'questions.c', link_with: direct_scene, export_dynamic: true,
    link_args: '-Wl,--enable-new-dtags', build_rpath: '$ORIGIN/private',
    dependencies: [egl_deps, loader_dep], include_directories: root_inc),
  shared_module('overlay', 'overlay.c', dependencies: loader_dep, include_directories: root_inc),
  shared_module('strict-heap', 'strict-heap.c', dependencies: loader_dep),
  executable('launcher', 'launcher.c'),
  executable('static-launcher', 'launcher.c', link_args: '-static',
    override_options: ['b_sanitize=none']),
]
