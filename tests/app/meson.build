# Tests that drive the window run alone: a starved X server can reorder what they see.
foreach name : ['controls', 'editing', 'layout', 'profiling', 'recording', 'review', 'sessions']
  test('workbench-' + name, test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    is_parallel: false,
    timeout: 900,
  )
endforeach
