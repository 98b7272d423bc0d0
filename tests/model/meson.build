test('dashboard-model', executable('test-dashboard', 'test-dashboard.c', dependencies: db_fixture_dep),
  env: test_env, suite: 'model', timeout: 180)
test('timeline', executable('test-timeline', 'test-timeline.c', dependencies: db_dep),
  env: test_env, suite: 'model')
test('diagnosis', executable('test-diagnosis', 'test-diagnosis.c', dependencies: model_dep),
  env: test_env, suite: 'model', timeout: 180)

scene_deps = [db_fixture_dep, dependency('json-glib-1.0')]
scene_lib = static_library('scene', 'scene.c', dependencies: scene_deps)

foreach name : ['compare', 'findings', 'frame', 'geometry', 'images', 'opening', 'state', 'verdicts']
  test('model-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: scene_lib, dependencies: scene_deps),
    env: test_env, suite: 'model', timeout: 180)
endforeach

test('model-edits', executable('test-edits', 'test-edits.c', dependencies: model_dep),
  env: test_env, suite: 'model')
