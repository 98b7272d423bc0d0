# build.sh compiles these itself, to link them into everything. This gives clang-tidy their flags.
static_library('sanitize', 'glib-threads.c', 'runtime.c', c_args: '-DFOLDER=""',
  dependencies: gio_dep, build_by_default: false)
