#include "config.h"

#include "views/edits/ds-override-dialog.h"

#include <glib/gi18n.h>

#include "model/ds-constants.h"
#include "model/ds-error.h"
#include "model/ds-worker.h"
#include "views/ds-inspector-util.h"

struct _DsOverrideDialog {
  AdwWindow parent_instance;
  AdwPreferencesPage *page;
  AdwComboRow *scope;
  GtkWidget *apply;
  GtkLabel *problem;

  DsSelection *selection;
  DsWorker *reader;
  DsEditKind kind;
  char *path;

  GPtrArray *constants; /* DsConstant */
  AdwComboRow *constant;
  GtkEditable *value;

  GtkWidget *controls[DS_N_SETTINGS]; /* a switch or a combo row; NULL if the draw lacks it */
  guint recorded[DS_N_SETTINGS];      /* the draw's own choice */
};

G_DEFINE_FINAL_TYPE(DsOverrideDialog, ds_override_dialog, ADW_TYPE_WINDOW)

/* clang-format off */
static const struct {
  const char *heading; /* of the group that it begins */
  const char *title;
} settings[DS_N_SETTINGS] = {
  [DS_SETTING_BLEND] = {N_("Blend"), N_("Blending")},
  [DS_SETTING_SRC_RGB] = {NULL, N_("Source Colour Factor")},
  [DS_SETTING_DST_RGB] = {NULL, N_("Destination Colour Factor")},
  [DS_SETTING_SRC_ALPHA] = {NULL, N_("Source Alpha Factor")},
  [DS_SETTING_DST_ALPHA] = {NULL, N_("Destination Alpha Factor")},
  [DS_SETTING_EQUATION_RGB] = {NULL, N_("Colour Equation")},
  [DS_SETTING_EQUATION_ALPHA] = {NULL, N_("Alpha Equation")},
  [DS_SETTING_DEPTH_TEST] = {N_("Depth"), N_("Depth Test")},
  [DS_SETTING_DEPTH_FUNC] = {NULL, N_("Depth Function")},
  [DS_SETTING_DEPTH_WRITE] = {NULL, N_("Depth Write")},
  [DS_SETTING_CULL_FACE] = {N_("Cull"), N_("Culling")},
  [DS_SETTING_CULL_MODE] = {NULL, N_("Culled Faces")},
  [DS_SETTING_FRONT_FACE] = {NULL, N_("Front Face")},
};
/* clang-format on */

static guint
get_choice(GtkWidget *control)
{
  return GTK_IS_SWITCH(control) ? (guint)gtk_switch_get_active(GTK_SWITCH(control))
                                : adw_combo_row_get_selected(ADW_COMBO_ROW(control));
}

static const DsConstant *
get_constant(DsOverrideDialog *self)
{
  return self->constants->pdata[adw_combo_row_get_selected(self->constant)];
}

static gboolean
add_constant_edit(DsOverrideDialog *self, GPtrArray *edits, GError **error)
{
  const DsConstant *constant = get_constant(self);
  guint count = constant->columns * constant->rows;
  DsEdit *edit =
      ds_editor_new_edit(ds_editor_get(self->selection), DS_EDIT_CONSTANT, constant->path, NULL);

  g_ptr_array_add(edits, edit);
  if (!ds_edit_set_numbers(edit, gtk_editable_get_text(self->value), error))
    return FALSE;
  if (edit->n_numbers != count)
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                ngettext("%s takes %u number", "%s takes %u numbers", count), constant->type,
                count);
  return edit->n_numbers == count;
}

static GPtrArray *
list_edits(DsOverrideDialog *self, GError **error)
{
  DsEditor *editor = ds_editor_get(self->selection);
  const char *obstacle = ds_editor_get_obstacle(editor);
  g_autoptr(GPtrArray) edits = ds_edit_array_new();

  if (obstacle != NULL) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_UNAVAILABLE, obstacle);
    return NULL;
  }
  if (self->value != NULL && !add_constant_edit(self, edits, error))
    return NULL;
  for (DsSetting i = DS_SETTING_BLEND; i < DS_N_SETTINGS; i++)
    if (self->controls[i] != NULL && get_choice(self->controls[i]) != self->recorded[i])
      g_ptr_array_add(edits, ds_editor_new_edit(
                                 editor, DS_EDIT_STATE, ds_setting_table[i].name,
                                 ds_setting_table[i].choices[get_choice(self->controls[i])].name));
  for (guint i = 0; i < edits->len; i++)
    ((DsEdit *)edits->pdata[i])->whole_program = adw_combo_row_get_selected(self->scope) == 1;
  return g_steal_pointer(&edits);
}

static void
validate(DsOverrideDialog *self)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) edits = list_edits(self, &error);

  ds_label_show_text(self->problem, error != NULL ? error->message : NULL);
  gtk_widget_set_sensitive(self->apply, edits != NULL && edits->len > 0);
}

static void
apply(DsOverrideDialog *self)
{
  g_autoptr(GPtrArray) edits = list_edits(self, NULL);

  if (edits == NULL || edits->len == 0) {
    validate(self);
    return;
  }
  ds_editor_apply(ds_editor_get(self->selection), edits);
  gtk_window_close(GTK_WINDOW(self));
}

static AdwPreferencesGroup *
add_group(DsOverrideDialog *self, const char *title)
{
  AdwPreferencesGroup *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);

  adw_preferences_page_add(self->page, group);
  return group;
}

static void
collect_constants(DsConstant *node, GPtrArray *constants)
{
  if (node->values != NULL)
    g_ptr_array_add(constants, ds_constant_ref(node));
  for (guint i = 0; i < node->children->len; i++)
    collect_constants(node->children->pdata[i], constants);
}

static void
show_constant(DsOverrideDialog *self)
{
  const DsConstant *constant = get_constant(self);
  g_autofree char *value = ds_constant_format_value(constant);
  g_autofree char *title = g_markup_printf_escaped(
      constant->columns > 1 ? _("Value (%s, column by column)") : _("Value (%s)"), constant->type);

  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->value), title);
  gtk_editable_set_text(self->value, value);
}

static void
fill_constants(DsOverrideDialog *self, DsValue *state)
{
  g_autoptr(DsConstant) root = ds_constants_new(state, NULL);
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  guint selected = 0;

  collect_constants(root, self->constants);
  if (self->constants->len == 0) {
    ds_label_show_text(self->problem, _("This program has no active uniforms."));
    return;
  }
  for (guint i = 0; i < self->constants->len; i++) {
    const char *path = ((DsConstant *)self->constants->pdata[i])->path;

    gtk_string_list_append(names, path);
    selected = g_str_equal(path, self->path) ? i : selected;
  }

  AdwPreferencesGroup *group = add_group(self, "");

  self->constant = g_object_new(ADW_TYPE_COMBO_ROW, "title", _("Constant"), "model", names,
                                "selected", selected, NULL);
  self->value = g_object_new(ADW_TYPE_ENTRY_ROW, "activates-default", TRUE, NULL);
  adw_preferences_group_add(group, GTK_WIDGET(self->constant));
  adw_preferences_group_add(group, GTK_WIDGET(self->value));
  g_signal_connect_object(self->constant, "notify::selected", G_CALLBACK(show_constant), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->value, "changed", G_CALLBACK(validate), self, G_CONNECT_SWAPPED);
  show_constant(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->value));
}

static DsValue *
find_setting(DsValue *state, DsSetting setting)
{
  DsValue *operations = ds_value_lookup(state, "raster_operations");
  DsValue *group = setting >= DS_SETTING_CULL_FACE ? ds_value_lookup(state, "rasterizer")
                   : setting >= DS_SETTING_DEPTH_TEST
                       ? operations
                       : ds_value_get_child(ds_value_lookup(operations, "targets"), 0);

  return ds_value_lookup(group, ds_setting_table[setting].name);
}

static GtkWidget *
create_switch_row(DsOverrideDialog *self, DsSetting setting, DsValue *value)
{
  const char *title = _(settings[setting].title);
  gboolean on = ds_value_get_boolean(value, NULL, FALSE);
  GtkWidget *control =
      g_object_new(GTK_TYPE_SWITCH, "active", on, "valign", GTK_ALIGN_CENTER, NULL);
  AdwActionRow *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "activatable-widget", control, NULL);

  gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  adw_action_row_add_suffix(row, control);
  self->controls[setting] = control;
  self->recorded[setting] = on ? 1 : 0;
  g_signal_connect_object(control, "notify::active", G_CALLBACK(validate), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET(row);
}

/* A value that cannot be chosen, such as an advanced equation, is listed last. */
static GtkWidget *
create_choice_row(DsOverrideDialog *self, DsSetting setting, DsValue *value)
{
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  const DsSettingChoice *choices = ds_setting_table[setting].choices;
  guint recorded = 0;

  for (const DsSettingChoice *choice = choices; choice->name != NULL; choice++)
    gtk_string_list_take(names, g_ascii_strup(choice->name, -1));
  while (choices[recorded].name != NULL &&
         choices[recorded].value != ds_value_get_int(value, NULL, -1))
    recorded++;
  if (choices[recorded].name == NULL)
    gtk_string_list_append(names, ds_enum_short_name(ds_value_get_string(value, NULL)));

  self->recorded[setting] = recorded;
  self->controls[setting] = g_object_new(ADW_TYPE_COMBO_ROW, "title", _(settings[setting].title),
                                         "model", names, "selected", recorded, NULL);
  g_signal_connect_object(self->controls[setting], "notify::selected", G_CALLBACK(validate), self,
                          G_CONNECT_SWAPPED);
  return self->controls[setting];
}

static void
fill_settings(DsOverrideDialog *self, DsValue *state)
{
  AdwPreferencesGroup *group = NULL;
  const char *heading = NULL;

  for (DsSetting i = DS_SETTING_BLEND; i < DS_N_SETTINGS; i++) {
    DsValue *value = find_setting(state, i);
    DsNodeType kind = ds_value_get_kind(value);

    if (settings[i].heading != NULL) {
      heading = settings[i].heading;
      group = NULL;
    }
    if (kind != DS_NODE_BOOL && kind != DS_NODE_ENUM)
      continue;
    if (group == NULL)
      group = add_group(self, _(heading));
    adw_preferences_group_add(
        group, (kind == DS_NODE_BOOL ? create_switch_row : create_choice_row)(self, i, value));
  }
}

static gpointer
read_state(gpointer data, GCancellable *cancellable, GError **error)
{
  const DsEventRequest *request = data;

  return ds_capture_read_state(request->capture, request->event, error);
}

static void
on_state_read(gpointer owner, gpointer request, gpointer state, const GError *error)
{
  DsOverrideDialog *self = owner;

  if (state == NULL)
    ds_label_show_text(self->problem, error->message);
  else
    (self->kind == DS_EDIT_CONSTANT ? fill_constants : fill_settings)(self, state);
}

void
ds_override_dialog_present(GtkWindow *parent, DsSelection *selection, DsEditKind kind,
                           const char *path)
{
  gboolean of_constant = kind == DS_EDIT_CONSTANT;
  DsOverrideDialog *self =
      g_object_new(DS_TYPE_OVERRIDE_DIALOG, "transient-for", parent, "title",
                   of_constant ? _("Override a Constant") : _("Override State"), "default-height",
                   of_constant ? 270 : 700, NULL);

  self->selection = g_object_ref(selection);
  self->kind = kind;
  self->path = g_strdup(path);
  g_signal_connect_object(selection, "notify::event", G_CALLBACK(gtk_window_destroy), self,
                          G_CONNECT_SWAPPED);
  ds_worker_submit(self->reader, ds_event_request_new(ds_selection_get_capture(selection),
                                                      ds_selection_get_event(selection)));
  gtk_window_present(GTK_WINDOW(self));
}

static void
ds_override_dialog_dispose(GObject *object)
{
  DsOverrideDialog *self = DS_OVERRIDE_DIALOG(object);

  g_clear_pointer(&self->reader, ds_worker_free);
  G_OBJECT_CLASS(ds_override_dialog_parent_class)->dispose(object);
  g_clear_object(&self->selection);
  g_clear_pointer(&self->constants, g_ptr_array_unref);
  g_clear_pointer(&self->path, g_free);
}

static void
ds_override_dialog_class_init(DsOverrideDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_override_dialog_dispose;
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/edits/ds-override-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, DsOverrideDialog, apply);
  gtk_widget_class_bind_template_child(widget_class, DsOverrideDialog, page);
  gtk_widget_class_bind_template_child(widget_class, DsOverrideDialog, problem);
  gtk_widget_class_bind_template_child(widget_class, DsOverrideDialog, scope);
  gtk_widget_class_bind_template_callback(widget_class, apply);
}

static void
ds_override_dialog_init(DsOverrideDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->constants = g_ptr_array_new_with_free_func((GDestroyNotify)ds_constant_unref);
  self->reader = ds_worker_new(read_state, on_state_read, self, ds_event_request_free,
                               (GDestroyNotify)ds_value_unref);
}
