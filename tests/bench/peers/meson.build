shared_module('frame-probe', 'frame-probe.c', name_prefix: '')
executable('bench-reader', 'bench-reader.c', dependencies: db_dep)
