#include "config.h"

#include "app/ds-application.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#include "app/ds-preferences.h"
#include "app/ds-window.h"
#include "remote/host/ds-paths.h"
#include "views/ds-views.h"

#define EXIT_ERROR 2

struct _DsApplication {
  AdwApplication parent_instance;
  GSettings *settings;
  GStrv command; /* a session, or a program and its arguments */
  gboolean demo;
};

G_DEFINE_FINAL_TYPE(DsApplication, ds_application, ADW_TYPE_APPLICATION)

static const struct {
  const char *action;
  const char *accelerators[3];
} shortcuts[] = {
    {"app.preferences", {"<Control>comma"}},
    {"app.quit", {"<Control>q"}},
    {"win.add-note", {"<Control>m"}},
    {"win.ask-reference", {"<Control><Shift>o"}},
    {"win.connect", {"<Control>i"}},
    {"win.cancel-capture", {"<Shift>F12"}},
    {"win.capture", {"F12"}},
    {"win.close-session", {"<Control>w"}},
    {"win.copy-reference", {"<Control><Shift>c"}},
    {"win.diagnose", {"<Control>d"}},
    {"win.first-difference", {"F4"}},
    {"win.edit-shader", {"<Control><Shift>e"}},
    {"win.hide-draw", {"<Control>h"}},
    {"win.launch", {"<Control>l"}},
    {"win.mode::dashboard", {"<Alt>1"}},
    {"win.mode::frame", {"<Alt>2"}},
    {"win.mode::profile", {"<Alt>3"}},
    {"win.mode::compare", {"<Alt>4"}},
    {"win.mode::review", {"<Alt>5"}},
    {"win.next-difference", {"<Alt>Down"}},
    {"win.next-draw", {"<Alt>Right"}},
    {"win.next-note", {"F6"}},
    {"win.open", {"<Control>o"}},
    {"win.pixel-difference", {"<Shift>F4"}},
    {"win.previous-difference", {"<Alt>Up"}},
    {"win.previous-draw", {"<Alt>Left"}},
    {"win.previous-note", {"<Shift>F6"}},
    {"win.profile-frame", {"<Control>p"}},
    {"win.relaunch", {"<Control>r"}},
    {"win.reveal-bottom", {"<Control>F9"}},
    {"win.reveal-end", {"<Shift>F9"}},
    {"win.reveal-start", {"F9"}},
    {"win.revert-edits", {"<Control><Shift>r"}},
    {"win.save-as", {"<Control>s", "<Control><Shift>s"}},
    {"win.stop", {"<Control>period"}},
};

GSettings *
ds_settings(void)
{
  return DS_APPLICATION(g_application_get_default())->settings;
}

/* The schema beside the executable comes first: the system's may be of another version. */
static GSettings *
load_settings(GError **error)
{
  GSettingsSchemaSource *system = g_settings_schema_source_get_default();
  g_autofree char *folder = ds_path_find(DS_PATH_SCHEMAS, NULL);
  g_autoptr(GSettingsSchemaSource) own =
      folder != NULL ? g_settings_schema_source_new_from_directory(folder, system, FALSE, NULL)
                     : NULL;
  GSettingsSchemaSource *source = own != NULL ? own : system;
  g_autoptr(GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup(source, DS_APP_ID, TRUE) : NULL;

  if (schema == NULL) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("The settings schema %s is not installed and compiled"), DS_APP_ID);
    return NULL;
  }
  return g_settings_new_full(schema, NULL, NULL);
}

/* Options end at the program's name, so that its own arguments pass through untouched. */
static gboolean
parse_arguments(DsApplication *self, char ***arguments, gboolean *version, GError **error)
{
  const GOptionEntry entries[] = {
      {"demo", 0, 0, G_OPTION_ARG_NONE, &self->demo, N_("Launch the demo and capture a frame"),
       NULL},
      {"version", 0, 0, G_OPTION_ARG_NONE, version, N_("Print the version"), NULL},
      {NULL},
  };
  g_autoptr(GOptionContext) context =
      g_option_context_new(_("[SESSION [REFERENCE] | REFERENCE | PROGRAM [ARGUMENT…]]"));
  char **rest;

  g_option_context_set_summary(context, _("Debugs and profiles OpenGL and OpenGL ES programs."));
  g_option_context_set_strict_posix(context, TRUE);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv(context, arguments, error))
    return FALSE;

  rest = *arguments + 1;
  self->command = g_strdupv(g_strcmp0(rest[0], "--") == 0 ? rest + 1 : rest);
  if (self->demo && self->command[0] != NULL) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        _("--demo takes no session or program"));
    return FALSE;
  }
  return TRUE;
}

static gboolean
open_display(GError **error)
{
  if (gtk_init_check())
    return TRUE;
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                      _("Cannot open a display; drawscope-cli works without one"));
  return FALSE;
}

static gboolean
ds_application_local_command_line(GApplication *application, char ***arguments, int *status)
{
  DsApplication *self = DS_APPLICATION(application);
  g_autoptr(GError) error = NULL;
  gboolean version = FALSE;

  if (parse_arguments(self, arguments, &version, &error)) {
    if (version)
      g_print("drawscope %s\n", DS_VERSION);
    else if ((self->settings = load_settings(&error)) != NULL && open_display(&error) &&
             g_application_register(application, NULL, &error))
      g_application_activate(application);
  }
  if (error != NULL)
    g_printerr("drawscope: %s\n", error->message);
  *status = error != NULL ? EXIT_ERROR : EXIT_SUCCESS;
  return TRUE;
}

static DsWindow *
get_window(DsApplication *self)
{
  for (GList *link = gtk_application_get_windows(GTK_APPLICATION(self)); link; link = link->next)
    if (DS_IS_WINDOW(link->data))
      return link->data;
  return NULL;
}

static void
quit(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (get_window(data) != NULL)
    gtk_window_close(GTK_WINDOW(get_window(data)));
}

static void
about(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  adw_show_about_window(GTK_WINDOW(get_window(data)), "application-name", _("Drawscope"),
                        "application-icon", DS_APP_ID, "version", DS_VERSION, "developer-name",
                        _("The Drawscope authors"), "translator-credits", _("translator-credits"),
                        "comments", _("Debugs and profiles OpenGL and OpenGL ES programs."),
                        "license-type", GTK_LICENSE_MIT_X11, NULL);
}

static void
preferences(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_preferences_present(GTK_WINDOW(get_window(data)));
}

static gboolean
on_signal(gpointer data)
{
  if (get_window(data) != NULL)
    ds_window_close_unasked(get_window(data));
  return G_SOURCE_REMOVE;
}

static void
apply_style(GSettings *settings)
{
  g_autofree char *style = g_settings_get_string(settings, "style");
  AdwColorScheme scheme = ADW_COLOR_SCHEME_DEFAULT;

  if (g_str_equal(style, "light"))
    scheme = ADW_COLOR_SCHEME_FORCE_LIGHT;
  else if (g_str_equal(style, "dark"))
    scheme = ADW_COLOR_SCHEME_FORCE_DARK;
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(), scheme);
}

static void
ds_application_startup(GApplication *application)
{
  static const GActionEntry actions[] = {{"about", .activate = about},
                                         {"preferences", .activate = preferences},
                                         {"quit", .activate = quit}};
  DsApplication *self = DS_APPLICATION(application);
  g_autoptr(GAction) style = g_settings_create_action(self->settings, "style");

  G_APPLICATION_CLASS(ds_application_parent_class)->startup(application);
  ds_views_init();
  gtk_window_set_default_icon_name(DS_APP_ID);

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  g_action_map_add_action(G_ACTION_MAP(self), style);
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    gtk_application_set_accels_for_action(GTK_APPLICATION(self), shortcuts[i].action,
                                          shortcuts[i].accelerators);

  g_signal_connect(self->settings, "changed::style", G_CALLBACK(apply_style), NULL);
  apply_style(self->settings);

  g_unix_signal_add(SIGHUP, on_signal, self);
  g_unix_signal_add(SIGINT, on_signal, self);
  g_unix_signal_add(SIGTERM, on_signal, self);
}

static void
ds_application_activate(GApplication *application)
{
  DsApplication *self = DS_APPLICATION(application);
  const char *const *command = (const char *const *)self->command;
  gboolean is_first = get_window(self) == NULL;
  DsWindow *window =
      is_first ? g_object_new(DS_TYPE_WINDOW, "application", self, NULL) : get_window(self);

  /* First, so that a dialog with an error comes up over it. */
  gtk_window_present(GTK_WINDOW(window));
  if (!is_first)
    return;
  if (self->demo)
    ds_window_launch_demo(window);
  else if (command[0] == NULL && g_settings_get_boolean(self->settings, "search-devices"))
    ds_window_look_for_programs(window);
  else if (command[0] != NULL && !ds_window_open_reference(window, command))
    ds_window_open_or_launch(window, command);
}

static void
ds_application_finalize(GObject *object)
{
  DsApplication *self = DS_APPLICATION(object);

  g_clear_object(&self->settings);
  g_strfreev(self->command);
  G_OBJECT_CLASS(ds_application_parent_class)->finalize(object);
}

static void
ds_application_class_init(DsApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_application_finalize;
  application_class->local_command_line = ds_application_local_command_line;
  application_class->startup = ds_application_startup;
  application_class->activate = ds_application_activate;
}

static void
ds_application_init(DsApplication *self)
{
}

/* Each start is a process of its own, so a launched program gets that shell's environment. */
DsApplication *
ds_application_new(void)
{
  return g_object_new(DS_TYPE_APPLICATION, "application-id", DS_APP_ID, "flags",
                      G_APPLICATION_NON_UNIQUE, "resource-base-path", "/org/drawscope/app", NULL);
}
