# Tests that drive the window run alone: a starved X server can reorder what they see.
foreach name : ['controls', 'desktop', 'editing', 'full_disk', 'layout', 'profiling', 'recording', 'review', 'sessions']
  test('workbench-' + name.replace('_', '-'), test_python,
    args: [files('test_' + name + '.py'), '-v'],
    env: test_env,
    is_parallel: false,
    timeout: 900,
  )
endforeach

test('workbench-shortcuts', test_python, args: [files('test_shortcuts.py'), '-v'], env: test_env)
