xxhash_dep = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
zstd_dep = dependency('libzstd')

codec_lib = static_library('codec',
  'ds-blob.c',
  'ds-buffer.c',
  'ds-counter-table.c',
  'ds-edit-table.c',
  'ds-experiment-table.c',
  'ds-join.c',
  'ds-pixel-format.c',
  'ds-tile.c',
  'ds-tree.c',
  'ds-trial.c',
  'kernels/ds-kernels-avx2.c',
  'kernels/ds-kernels-neon.c',
  'kernels/ds-kernels-portable.c',
  'kernels/ds-kernels-sse2.c',
  'kernels/ds-kernels.c',
  include_directories: root_inc,
  dependencies: [xxhash_dep, zstd_dep.partial_dependency(compile_args: true, includes: true)],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

codec_dep = declare_dependency(
  link_with: codec_lib,
  include_directories: root_inc,
  dependencies: zstd_dep,
)
