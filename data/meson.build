datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

# The workbench loads the compiled copy when it runs from a build folder.
schema_file = files(app_id + '.gschema.xml')
compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema_file)
install_data(schema_file, install_dir: datadir / 'glib-2.0/schemas')

i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)

i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'metainfo',
)

install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
foreach program : ['drawscope', 'drawscope-cli']
  install_data('completion.sh', rename: program, install_dir: datadir / 'bash-completion/completions')
endforeach
install_subdir('icons', install_dir: datadir)

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)

subdir('demo')
