test_programs += [
  shared_module('EGL_counting', 'driver.c', 'driver-amd.c', 'driver-intel.c',
    dependencies: egl_vendor,
  ),
  shared_module('kernel', 'kernel.c',
    include_directories: root_inc,
    dependencies: [
      cc.find_library('dl'),
      dependency('libdrm').partial_dependency(compile_args: true),
    ],
  ),
  shared_library('nvidia-ml', 'nvml.c', include_directories: root_inc, soversion: 1),
]
