android_stubs = custom_target('android-stubs',
  input: 'stubs.py',
  output: 'stubs.c',
  command: [python, '@INPUT@', dependency('glesv2').get_variable('includedir'), '@OUTPUT@'],
)

test_programs += [
  shared_module('android-loader', 'loader.c', android_stubs, include_directories: root_inc,
    dependencies: [cc.find_library('dl'), dependency('threads')]),
  executable('no-vsock', 'no-vsock.c'),
]
