foreach name : ['reading', 'record', 'record_errors']
  test('cli-' + name.replace('_', '-'), test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    timeout: 600,
  )
endforeach
