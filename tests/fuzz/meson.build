# ./dev fuzz builds these with Clang, in a folder of their own.
fuzz_options = {'build_by_default': false, 'include_directories': root_inc}
fuzz_link = ['-fsanitize=fuzzer']
fuzz_paths = [
  '-DFIXTURE="@0@"'.format(meson.project_source_root() / 'tests/db/fixtures/format-1.drawscope'),
  '-DSEEDS="@0@"'.format(meson.current_source_dir() / 'seeds/stream'),
]

fuzz_reading = declare_dependency(
  sources: ['reading.c', 'sqlite-memory.c'],
  compile_args: fuzz_paths,
  link_args: [fuzz_link, '-Wl,--wrap=ds_blob_decode,--wrap=ds_database_open,--wrap=ds_format_identify'],
  dependencies: [cli_dep, sqlite_dep],
)

alias_target('fuzzers',
  executable('fuzz-codec', 'fuzz-codec.c', dependencies: model_dep, link_args: fuzz_link,
    kwargs: fuzz_options),
  executable('fuzz-commands', 'fuzz-commands.c', linux_sources, dependencies: agent_dep,
    link_args: fuzz_link, kwargs: fuzz_options),
  executable('fuzz-session', 'fuzz-session.c', dependencies: fuzz_reading,
    kwargs: fuzz_options),
  executable('fuzz-stream', 'fuzz-stream.c', dependencies: fuzz_reading, kwargs: fuzz_options),
)

executable('make-seed', 'make-seed.c', objects: cli_exe.extract_objects('main.c'),
  dependencies: cli_dep, link_args: '-Wl,--wrap=ds_recorder_append', kwargs: fuzz_options)
