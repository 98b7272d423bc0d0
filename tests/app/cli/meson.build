foreach name : ['diff', 'diagnose', 'experiments', 'reading', 'record', 'record_errors', 'reliability', 'review']
  test('cli-' + name.replace('_', '-'), test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    timeout: 600,
  )
endforeach

test('cli-translation', test_python,
  args: [files('test_translation.py'), '-v'],
  env: test_env,
  timeout: 300,
)

test('cli-export', test_python,
  args: [files('test_export.py'), '-v'],
  env: test_env,
  depends: [agent_lib, cli_exe, demo_exe],
  timeout: 300,
)
