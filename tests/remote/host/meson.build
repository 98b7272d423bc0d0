foreach name : ['launch', 'link']
  test('host-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [db_fixture_dep, host_dep]),
    env: test_env, timeout: 180)
endforeach
