foreach name : ['layout', 'recording', 'sessions']
  test('workbench-' + name, test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    timeout: 900,
  )
endforeach
