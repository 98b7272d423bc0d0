# ./dev fuzz builds these with Clang, in a folder of their own.
fuzz_options = {'build_by_default': false, 'include_directories': root_inc}
fuzz_link = ['-fsanitize=fuzzer']

fuzz_reading = declare_dependency(
  link_whole: static_library('fuzz-reading', 'reading.c', dependencies: cli_dep, kwargs: fuzz_options),
  link_args: [fuzz_link, '-Wl,--wrap=ds_blob_decode'],
  dependencies: cli_dep,
)

alias_target('fuzzers',
  executable('fuzz-codec', 'fuzz-codec.c', dependencies: model_dep, link_args: fuzz_link,
    kwargs: fuzz_options),
  executable('fuzz-commands', 'fuzz-commands.c', linux_sources, dependencies: agent_dep,
    link_args: fuzz_link, kwargs: fuzz_options),
  executable('fuzz-session', 'fuzz-session.c', dependencies: [fuzz_reading, sqlite_dep],
    c_args: '-DFIXTURE="@0@"'.format(meson.current_source_dir() / '../db/fixtures/format-1.drawscope'),
    kwargs: fuzz_options),
  executable('fuzz-stream', 'fuzz-stream.c', dependencies: fuzz_reading, kwargs: fuzz_options),
)

executable('make-seed', 'make-seed.c', dependencies: host_dep, kwargs: fuzz_options)
