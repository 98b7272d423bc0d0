foreach name : ['launch', 'link']
  test('host-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [db_fixture_dep, host_dep]),
    env: test_env, timeout: 180)
endforeach

test('host-address', executable('test-address', 'test-address.c', dependencies: host_dep),
  env: test_env)

pausing_host = executable('pausing-host', 'pausing-host.c', dependencies: [db_dep, host_dep])

foreach name : ['faults', 'remote', 'ssh']
  test('host-' + name, test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    depends: [agent_lib, cli_exe, demo_exe, pausing_host],
    timeout: 600,
  )
endforeach
