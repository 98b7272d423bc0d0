#include "config.h"

#include "app/ds-source.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "app/connect/ds-machines.h"
#include "model/ds-error.h"
#include "remote/host/ds-local.h"
#include "remote/host/ds-paths.h"

/* Past the frames in which drivers compile and upload, and still soon. */
#define DEMO_FRAME 10

DsSource *
ds_source_new(DsSourceKind kind, const char *const *argv)
{
  DsSource *self = g_atomic_rc_box_new0(DsSource);

  self->kind = kind;
  self->argv = g_strdupv((char **)argv);
  return self;
}

DsSource *
ds_source_ref(DsSource *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear(gpointer data)
{
  DsSource *self = data;

  g_strfreev(self->argv);
  g_free(self->folder);
  g_strfreev(self->environment);
  g_free(self->delimiter);
  g_clear_object(&self->machine);
}

void
ds_source_unref(DsSource *self)
{
  g_atomic_rc_box_release_full(self, clear);
}

DsSource *
ds_source_new_demo(GError **error)
{
  g_autofree char *demo = ds_path_find(DS_PATH_DEMO, error);
  DsSource *self;

  if (demo == NULL)
    return NULL;
  self = ds_source_new(DS_SOURCE_PROGRAM, (const char *[]){demo, NULL});
  self->capture_frame = DEMO_FRAME;
  return self;
}

DsSource *
ds_source_new_process(DsMachine *machine, const DsProgram *program)
{
  DsSource *self = ds_source_new(DS_SOURCE_PROCESS, (const char *[]){program->name, NULL});

  self->pid = program->pid;
  self->machine = g_object_ref(machine);
  return self;
}

DsTarget *
ds_source_start(const DsSource *self, const DsTargetPlan *plan, DsRecorder *recorder,
                GError **error)
{
  DsCommandLine command = {
      .argv = (const char *const *)self->argv,
      .folder = self->folder,
      .environment = (const char *const *)self->environment,
  };

  if (self->kind == DS_SOURCE_PROCESS)
    return ds_machine_attach(self->machine, self->pid, plan, recorder, error);
  return self->machine != NULL ? ds_machine_launch(self->machine, &command, plan, recorder, error)
                               : ds_local_launch(&command, plan, recorder, error);
}

gboolean
ds_source_is_same_program(const DsSource *self, const DsSource *other)
{
  g_autofree char *name = g_path_get_basename(self->argv[0]);
  g_autofree char *other_name = g_path_get_basename(other->argv[0]);

  return self->kind != DS_SOURCE_FILE && other->kind != DS_SOURCE_FILE &&
         g_str_equal(name, other_name) &&
         g_strcmp0(ds_machines_get_remote_name(self->machine),
                   ds_machines_get_remote_name(other->machine)) == 0;
}

static GStrv
split_words(const char *text, const char *field, GError **error)
{
  g_autoptr(GError) local = NULL;
  GStrv words = NULL;

  if (g_shell_parse_argv(text, NULL, &words, &local))
    return words;
  if (g_error_matches(local, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
    return g_new0(char *, 1);
  g_set_error(error, DS_ERROR, DS_ERROR_INVALID, "%s: %s", field, local->message);
  return NULL;
}

/* Another machine knows its own home folder. */
static char *
expand_home(DsMachine *machine, const char *path)
{
  if (machine == NULL && (g_str_equal(path, "~") || g_str_has_prefix(path, "~/")))
    return g_build_filename(g_get_home_dir(), path + 1, NULL);
  return g_strdup(path);
}

DsSource *
ds_source_parse(DsMachine *machine, const char *program, const char *arguments, const char *folder,
                const char *environment, GError **error)
{
  g_auto(GStrv) words = split_words(arguments, _("Arguments"), error);
  g_auto(GStrv) variables = words ? split_words(environment, _("Environment"), error) : NULL;
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  g_autofree char *path = expand_home(machine, program);
  DsSource *self;

  if (variables == NULL)
    return NULL;
  for (gsize i = 0; variables[i] != NULL; i++) {
    if (variables[i][0] == '=' || strchr(variables[i], '=') == NULL) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                  _("Environment: “%s” is not of the form NAME=VALUE"), variables[i]);
      return NULL;
    }
  }
  g_strv_builder_add(argv, path);
  g_strv_builder_addv(argv, (const char **)words);

  self = ds_source_new(DS_SOURCE_PROGRAM, NULL);
  self->argv = g_strv_builder_end(argv);
  self->folder = folder[0] != '\0' ? expand_home(machine, folder) : NULL;
  self->environment = g_steal_pointer(&variables);
  g_set_object(&self->machine, machine);
  return self;
}

/* The mode bits say little: on many removable and network drives every file is executable. */
static gboolean
holds_program(const char *path)
{
  char start[4] = {0};
  FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
  gboolean whole;

  if (file == NULL)
    return FALSE;
  whole = fread(start, 1, sizeof start, file) == sizeof start;
  fclose(file);
  return whole && (memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "#!", 2) == 0);
}

void
ds_source_resolve(DsSource *self)
{
  const char *name = self->argv[0];
  gboolean is_bare = strchr(name, '/') == NULL;

  if (self->kind != DS_SOURCE_FILE_OR_PROGRAM)
    return;
  self->kind = DS_SOURCE_FILE;
  if (g_str_has_suffix(name, ".drawscope"))
    return;

  if (holds_program(name)) {
    char *path = g_canonicalize_filename(name, NULL);

    g_free(self->argv[0]);
    self->argv[0] = path;
    self->kind = DS_SOURCE_PROGRAM;
  } else if (!g_file_test(name, is_bare ? G_FILE_TEST_IS_REGULAR : G_FILE_TEST_EXISTS)) {
    self->kind = DS_SOURCE_PROGRAM;
  }
}
