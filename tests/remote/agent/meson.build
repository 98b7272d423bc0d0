agent_tests = [
  'arm',
  'control',
  'counters',
  'coverage',
  'data',
  'disturbance',
  'edits',
  'experiments',
  'hardware',
  'hud',
  'images',
  'loading',
  'profile',
  'time',
]

foreach name : agent_tests
  test('agent-' + name, test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    depends: [test_programs, agent_lib, cli_exe],
    timeout: 900,
  )
endforeach
