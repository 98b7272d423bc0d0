test('timeline', executable('test-timeline', 'test-timeline.c', dependencies: db_dep),
  env: test_env, suite: 'model')
