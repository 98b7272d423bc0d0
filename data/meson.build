datadir = get_option('datadir')

# The workbench loads the compiled copy when it runs from a build folder.
schema_file = files(app_id + '.gschema.xml')
compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema_file)
install_data(schema_file, install_dir: datadir / 'glib-2.0/schemas')

gnome.post_install(glib_compile_schemas: true)

subdir('demo')
