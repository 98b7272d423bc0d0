test_programs = [
  executable('gl-cases',
    'cases/clocks.c',
    'cases/contexts.c',
    'cases/counters.c',
    'cases/data.c',
    'cases/disturbance.c',
    'cases/edits.c',
    'cases/experiments.c',
    'cases/formats.c',
    'cases/frames.c',
    'cases/hardware.c',
    'cases/hud.c',
    'cases/legacy.c',
    'cases/limits.c',
    'cases/profile.c',
    'cases/public-api.c',
    'cases/scripted.c',
    'cases/secrets.c',
    'cases/stages.c',
    'cases/targets.c',
    'cases/textures.c',
    'harness/draw.c',
    'harness/main.c',
    'harness/report.c',
    'harness/window.c',
    include_directories: root_inc,
    dependencies: [
      dependency('epoxy'),
      dependency('threads'),
      dependency('wayland-client'),
      dependency('wayland-egl'),
      dependency('x11'),
      m_dep,
    ],
  ),
  executable('keyboard', 'keyboard.c',
    dependencies: [dependency('gl'), dependency('glfw3'), dependency('sdl2'), dependency('x11')],
  ),
]

egl_vendor = declare_dependency(
  sources: files('vendor.c'),
  include_directories: root_inc,
  dependencies: cc.find_library('dl'),
)
test_programs += [
  shared_module('EGL_tiling', 'tiling-driver.c', dependencies: egl_vendor),
  shared_module('EGL_timers', 'timer-driver.c', dependencies: egl_vendor),
]

subdir('android')
subdir('hardware')
subdir('loading')

alias_target('test-programs', test_programs)
