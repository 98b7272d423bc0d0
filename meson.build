project('drawscope', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
python = find_program('python3')
root_inc = include_directories('.')

app_id = 'org.drawscope.Drawscope'
agent_dir = get_option('libdir') / 'drawscope'
demo_dir = get_option('libexecdir') / 'drawscope'

# Callbacks have fixed signatures, so unused parameters say nothing.
add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-Wno-unused-parameter',
  '-Wshadow', '-Wmissing-prototypes', '-Wformat=2', '-Wno-format-nonliteral', language: 'c')

# Folders are relative to the prefix, so that an installation can be moved.
config = configuration_data()
config.set_quoted('DS_VERSION', meson.project_version())
config.set_quoted('DS_APP_ID', app_id)
config.set_quoted('GETTEXT_PACKAGE', 'drawscope')
config.set_quoted('DS_BIN_DIR', get_option('bindir'))
config.set_quoted('DS_DATA_DIR', get_option('datadir'))
config.set_quoted('DS_LOCALE_DIR', get_option('localedir'))
config.set_quoted('DS_AGENT_DIR', agent_dir)
config.set_quoted('DS_DEMO_DIR', demo_dir)
configure_file(output: 'config.h', configuration: config)

subdir('model/codec')
subdir('remote/wire')
subdir('remote/agent')

if get_option('host')
  gnome = import('gnome')
  i18n = import('i18n')
  m_dep = cc.find_library('m')
  gio_dep = declare_dependency(
    dependencies: [dependency('gio-2.0', version: '>= 2.74'), dependency('gio-unix-2.0')],
    compile_args: [
      '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
      '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
    ],
  )

  subdir('data')
  subdir('model')
  subdir('db')
  subdir('remote/host')
  subdir('views')
  subdir('app')
  subdir('docs/man')
  subdir('po')
  doc_dir = get_option('datadir') / 'doc/drawscope'
  install_data('LICENSE', 'README.md', install_dir: doc_dir)
  install_subdir('docs', install_dir: doc_dir, exclude_directories: ['man'])
  meson.add_install_script('build-aux/install-agents.sh', agent_dir)
  if get_option('tests')
    subdir('tests')
  endif
endif
