db_fixture_dep = declare_dependency(
  link_with: static_library('db-fixture', 'fixture.c', 'records.c', dependencies: [db_dep, sqlite_dep]),
  dependencies: [db_dep, sqlite_dep],
)

foreach name : ['captures', 'counters', 'files', 'limits', 'merge', 'notes']
  test('db-' + name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: db_fixture_dep),
    env: test_env, timeout: 180)
endforeach

test('db-upgrade',
  executable('test-upgrade', 'test-upgrade.c',
    dependencies: db_fixture_dep,
    link_args: '-Wl,--wrap=ds_schema_get_step',
  ),
  env: test_env,
  timeout: 180,
)

test('db-formats', test_python, args: [files('test_formats.py'), '-v'], env: test_env, timeout: 180)
