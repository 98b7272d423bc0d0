android_abis = {'aarch64': 'arm64-v8a', 'arm': 'armeabi-v7a', 'x86_64': 'x86_64'}

# Elsewhere it is built only for the tests, which load it as Android would.
layer_lib = shared_library('drawscope-layer',
  'ds-app-clocks.c',
  'ds-door-abstract.c',
  'ds-layer.c',
  dependencies: agent_dep,
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    '-Wl,--wrap=getenv',
  ],
  link_depends: 'exports.map',
  gnu_symbol_visibility: 'hidden',
  build_by_default: for_android or (get_option('host') and get_option('tests')),
  install: for_android,
  install_dir: get_option('datadir') / 'drawscope/android' / android_abis.get(host_machine.cpu_family(), ''),
)
