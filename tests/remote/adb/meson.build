test('adb-devices', executable('test-devices', 'test-devices.c', dependencies: host_dep),
  env: test_env,
)

foreach name : ['adb', 'layer']
  test(name == 'adb' ? name : 'android-' + name, test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    timeout: 600,
  )
endforeach

test('workbench-connect', test_python,
  args: [files('test_connect.py'), '-v'],
  env: test_env,
  is_parallel: false,
  timeout: 600,
)
