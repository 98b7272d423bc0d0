#include "config.h"

#include "app/connect/ds-program-list.h"

#include <glib/gi18n.h>

#include "views/ds-inspector-util.h"

struct _DsProgramList {
  AdwBin parent_instance;
  GtkListBox *running, *apps;
  GtkWidget *apps_group;
  GPtrArray *programs;
  GStrv packages;
  char *summary; /* all that the rows show */
};

G_DEFINE_FINAL_TYPE(DsProgramList, ds_program_list, ADW_TYPE_BIN)

static guint changed_signal, activated_signal;

static const char *
find_obstacle(const DsProgram *program)
{
  if (program->problem != NULL)
    return program->problem;
  if (program->forbidden)
    return _("It has forbidden inspection");
  return program->busy ? _("Already being recorded") : NULL;
}

/* An agent of another version tells nothing but its port. */
static char *
describe(const DsProgram *program)
{
  GString *text = g_string_new(NULL);

  g_string_printf(text, program->pid > 0 ? _("Process %d") : _("Port %d"),
                  program->pid > 0 ? program->pid : program->port);
  if (program->api != NULL && program->api[0] != '\0')
    g_string_append_printf(text, " · %s", program->api);
  if (find_obstacle(program) != NULL)
    g_string_append_printf(text, " · %s", find_obstacle(program));
  return g_string_free(text, FALSE);
}

static GtkListBoxRow *
add_row(GtkListBox *list, const char *name, const char *details, gboolean usable)
{
  g_autofree char *title = g_markup_escape_text(name, -1);
  g_autofree char *subtitle = g_markup_escape_text(details, -1);
  GtkListBoxRow *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                   "activatable", usable, "selectable", usable, NULL);

  if (!usable)
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              gtk_image_new_from_icon_name("action-unavailable-symbolic"));
  gtk_list_box_append(list, GTK_WIDGET(row));
  return row;
}

static int
get_selected(GtkListBox *list)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row(list);

  return row != NULL ? gtk_list_box_row_get_index(row) : -1;
}

const DsProgram *
ds_program_list_get_program(DsProgramList *self)
{
  int index = get_selected(self->running);

  return index >= 0 ? self->programs->pdata[index] : NULL;
}

const char *
ds_program_list_get_package(DsProgramList *self)
{
  int index = get_selected(self->apps);

  return index >= 0 ? self->packages[index] : NULL;
}

gboolean
ds_program_list_focus(DsProgramList *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row(self->running);

  row = row != NULL ? row : gtk_list_box_get_selected_row(self->apps);
  return row != NULL && gtk_widget_grab_focus(GTK_WIDGET(row));
}

static char *
summarize(GPtrArray *programs, const char *const *packages)
{
  GString *text = g_string_new(packages != NULL ? "apps" : "");

  for (guint i = 0; programs != NULL && i < programs->len; i++) {
    g_autofree char *details = describe(programs->pdata[i]);

    g_string_append_printf(text, "\n%s %s", ((DsProgram *)programs->pdata[i])->name, details);
  }
  for (; packages != NULL && *packages != NULL; packages++)
    g_string_append_printf(text, "\n%s", *packages);
  return g_string_free(text, FALSE);
}

static void
empty(GtkListBox *list)
{
  gtk_list_box_unselect_all(list);
  ds_list_box_remove_all(list);
}

/* Left to the list, it would keep the last row from having round corners. */
static void
sync_placeholder(GtkListBox *list)
{
  gtk_widget_set_visible(g_object_get_data(G_OBJECT(list), "placeholder"),
                         gtk_list_box_get_row_at_index(list, 0) == NULL);
}

void
ds_program_list_set(DsProgramList *self, GPtrArray *programs, const char *const *packages)
{
  g_autofree char *summary = summarize(programs, packages);
  const DsProgram *old = ds_program_list_get_program(self);
  int old_pid = old != NULL ? old->pid : 0;
  g_autofree char *old_package = g_strdup(ds_program_list_get_package(self));
  gboolean had_focus = gtk_widget_get_state_flags(GTK_WIDGET(self)) & GTK_STATE_FLAG_FOCUS_WITHIN;
  GtkListBoxRow *chosen = NULL;

  if (g_strcmp0(summary, self->summary) == 0)
    return;
  empty(self->running);
  empty(self->apps);
  g_free(self->summary);
  g_clear_pointer(&self->programs, g_ptr_array_unref);
  g_strfreev(self->packages);
  self->summary = g_steal_pointer(&summary);
  self->programs = programs != NULL ? g_ptr_array_ref(programs) : NULL;
  self->packages = g_strdupv((char **)packages);

  for (guint i = 0; programs != NULL && i < programs->len; i++) {
    const DsProgram *program = programs->pdata[i];
    g_autofree char *details = describe(program);
    gboolean usable = find_obstacle(program) == NULL;
    GtkListBoxRow *row = add_row(
        self->running, program->name[0] != '\0' ? program->name : _("A program"), details, usable);

    if (usable && (chosen == NULL || program->pid == old_pid))
      chosen = row;
  }
  for (char **package = self->packages; package != NULL && *package != NULL; package++) {
    GtkListBoxRow *row = add_row(self->apps, *package, "", TRUE);

    if (chosen == NULL || g_strcmp0(*package, old_package) == 0)
      chosen = row;
  }
  gtk_widget_set_visible(self->apps_group, packages != NULL);
  sync_placeholder(self->running);
  sync_placeholder(self->apps);
  if (chosen != NULL)
    gtk_list_box_select_row(GTK_LIST_BOX(gtk_widget_get_parent(GTK_WIDGET(chosen))), chosen);
  if (had_focus)
    ds_program_list_focus(self);
}

static void
on_row_selected(GtkListBox *list, GtkListBoxRow *row, DsProgramList *self)
{
  if (row != NULL)
    gtk_list_box_unselect_all(list == self->running ? self->apps : self->running);
  g_signal_emit(self, changed_signal, 0);
}

static void
on_row_activated(GtkListBox *list, GtkListBoxRow *row, DsProgramList *self)
{
  gtk_list_box_select_row(list, row);
  g_signal_emit(self, activated_signal, 0);
}

static GtkWidget *
create_group(DsProgramList *self, GtkListBox **list, const char *title, const char *placeholder)
{
  AdwPreferencesGroup *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", placeholder, "wrap", TRUE, "justify",
                                  GTK_JUSTIFY_CENTER, "margin-top", 16, "margin-bottom", 16,
                                  "margin-start", 12, "margin-end", 12, NULL);

  *list = g_object_new(GTK_TYPE_LIST_BOX, "activate-on-single-click", FALSE, NULL);
  gtk_widget_add_css_class(label, "dim-label");
  gtk_widget_add_css_class(GTK_WIDGET(*list), "boxed-list");
  gtk_list_box_set_placeholder(*list, label);
  g_object_set_data(G_OBJECT(*list), "placeholder", label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(*list), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  g_object_connect(*list, "signal::row-selected", on_row_selected, self, "signal::row-activated",
                   on_row_activated, self, NULL);
  adw_preferences_group_add(group, GTK_WIDGET(*list));
  return GTK_WIDGET(group);
}

static void
ds_program_list_dispose(GObject *object)
{
  DsProgramList *self = DS_PROGRAM_LIST(object);

  if (self->running != NULL) {
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->running), self);
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->apps), self);
  }
  g_clear_pointer(&self->programs, g_ptr_array_unref);
  g_clear_pointer(&self->packages, g_strfreev);
  g_clear_pointer(&self->summary, g_free);
  G_OBJECT_CLASS(ds_program_list_parent_class)->dispose(object);
}

static void
ds_program_list_class_init(DsProgramListClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_program_list_dispose;
  changed_signal = g_signal_new("changed", DS_TYPE_PROGRAM_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  activated_signal = g_signal_new("activated", DS_TYPE_PROGRAM_LIST, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
ds_program_list_init(DsProgramList *self)
{
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 18));

  gtk_box_append(box, create_group(self, &self->running, _("Running Programs"),
                                   _("No running app has the layer. Launch one of those below.")));
  self->apps_group =
      create_group(self, &self->apps, _("Debuggable Apps"),
                   _("None is installed. Android loads layers only into a debuggable build."));
  gtk_box_append(box, self->apps_group);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(box));
}
