executable('bench-timeline', 'bench-timeline.c', dependencies: db_fixture_dep)

subdir('peers')
