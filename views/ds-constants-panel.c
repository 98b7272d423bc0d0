#include "config.h"

#include "views/ds-constants-panel.h"

#include <glib/gi18n.h>

#include "model/ds-error.h"
#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-constant-row.h"
#include "views/ds-constant-trend.h"
#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"
#include "views/ds-row-model.h"
#include "views/review/ds-note-marks.h"

#define INDENT 12
#define MAX_OPEN_ARRAY 4

typedef struct {
  DsConstant *constant;
  guint depth;
  gboolean open;
} Line;

struct _DsConstantsPanel {
  DsPanel parent_instance;
  GtkStack *stack;
  GtkWidget *tree_page;
  GtkEditable *filter;
  GtkWidget *no_match;
  GtkActionable *override_button;
  GtkListView *list;
  DsConstantTrend *trend;

  DsWorker *worker;
  DsRowModel *model;
  GtkSingleSelection *selected;
  DsCapture *capture;
  DsConstant *root;
  GArray *lines;
  gboolean nested; /* some line has children */

  /* By key, so that both outlast the draw. */
  GHashTable *toggled; /* nodes that the user opened or closed, against the default */
  char *selected_key;
  gboolean filling;
};

G_DEFINE_FINAL_TYPE(DsConstantsPanel, ds_constants_panel, DS_TYPE_PANEL)

static gpointer
read_constants(gpointer data, GCancellable *cancellable, GError **error)
{
  const DsEventRequest *request = data;
  g_autoptr(DsValue) state = ds_capture_read_state(request->capture, request->event, NULL);
  const char *missing = ds_value_get_missing(state, "constants");

  if (missing != NULL) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_UNAVAILABLE, missing);
    return NULL;
  }
  return ds_constants_read(request->capture, request->event, error);
}

static char *
make_key(const DsConstant *constant)
{
  return g_strdup_printf("%d %s", constant->kind, constant->path);
}

static gboolean
is_open(DsConstantsPanel *self, const DsConstant *constant)
{
  g_autofree char *key = make_key(constant);
  gboolean usually =
      constant->kind != DS_CONSTANT_ARRAY || constant->children->len <= MAX_OPEN_ARRAY;

  return usually != g_hash_table_contains(self->toggled, key);
}

static gboolean
matches(const DsConstant *constant, const char *filter)
{
  g_autofree char *text = g_strjoin(" ", constant->path, constant->type, NULL);
  g_autofree char *folded = g_utf8_casefold(text, -1);

  return strstr(folded, filter) != NULL;
}

/* Lists the children of `parent`. One that does not match the filter stays, opened, only for the
 * sake of those inside it that do. */
static void
add_lines(DsConstantsPanel *self, const DsConstant *parent, guint depth, const char *filter)
{
  for (guint i = 0; i < parent->children->len; i++) {
    DsConstant *constant = g_ptr_array_index(parent->children, i);
    gboolean wanted = filter == NULL || matches(constant, filter);
    Line line = {constant, depth,
                 constant->children->len > 0 && (!wanted || is_open(self, constant))};
    guint before = self->lines->len;

    g_array_append_val(self->lines, line);
    self->nested |= constant->children->len > 0;
    if (line.open)
      add_lines(self, constant, depth + 1, wanted ? NULL : filter);
    if (!wanted && self->lines->len == before + 1)
      g_array_set_size(self->lines, before);
  }
}

static DsConstant *
get_selected(DsConstantsPanel *self)
{
  guint row = gtk_single_selection_get_selected(self->selected);

  return row < self->lines->len ? g_array_index(self->lines, Line, row).constant : NULL;
}

static void
on_selected(DsConstantsPanel *self)
{
  DsConstant *constant = get_selected(self);

  gtk_widget_action_set_enabled(GTK_WIDGET(self), "constants.across-frame",
                                constant != NULL && constant->children->len == 0);
  if (ds_widget_get_review(self) != NULL)
    ds_review_point_at_constant(ds_widget_get_review(self),
                                constant != NULL ? constant->path : NULL, !self->filling);
  gtk_actionable_set_action_target(self->override_button, "s",
                                   constant != NULL ? constant->path : "");
  if (self->filling)
    return;
  g_free(self->selected_key);
  self->selected_key = constant != NULL ? make_key(constant) : NULL;
}

static void
list_constants(DsConstantsPanel *self)
{
  g_autofree char *filter = g_utf8_casefold(gtk_editable_get_text(self->filter), -1);
  guint selected = GTK_INVALID_LIST_POSITION;

  g_array_set_size(self->lines, 0);
  self->nested = FALSE;
  if (self->root != NULL)
    add_lines(self, self->root, 0, *g_strstrip(filter) != '\0' ? filter : NULL);
  for (guint i = 0; i < self->lines->len && self->selected_key != NULL; i++) {
    g_autofree char *key = make_key(g_array_index(self->lines, Line, i).constant);

    if (g_str_equal(key, self->selected_key))
      selected = i;
  }
  self->filling = TRUE;
  ds_row_model_reset(self->model, self->lines->len);
  gtk_single_selection_set_selected(self->selected, selected);
  on_selected(self);
  self->filling = FALSE;
  gtk_widget_set_visible(self->no_match, self->root != NULL && self->lines->len == 0);
}

static void
on_filter_changed(DsConstantsPanel *self)
{
  list_constants(self);
  if (self->lines->len > 0)
    ds_list_scroll_to(GTK_WIDGET(self->list), 0);
}

static void
show_trend(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsConstantsPanel *self = DS_CONSTANTS_PANEL(widget);

  ds_constant_trend_show(self->trend, ds_panel_get_selection(DS_PANEL(self)),
                         get_selected(self)->path);
  gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->trend));
  gtk_widget_child_focus(GTK_WIDGET(self->trend), GTK_DIR_TAB_FORWARD);
}

static void
close_trend(DsConstantsPanel *self)
{
  ds_constant_trend_show(self->trend, NULL, NULL);
  gtk_stack_set_visible_child(self->stack, self->tree_page);
  ds_panel_queue_update(DS_PANEL(self), DS_CHANGE_EVENT);
}

static void
on_activate(DsConstantsPanel *self, guint row)
{
  if (row >= self->lines->len)
    return;

  const DsConstant *constant = g_array_index(self->lines, Line, row).constant;
  g_autofree char *key = make_key(constant);

  gtk_single_selection_set_selected(self->selected, row);
  if (constant->children->len == 0) {
    show_trend(GTK_WIDGET(self), NULL, NULL);
    return;
  }
  if (!g_hash_table_remove(self->toggled, key))
    g_hash_table_add(self->toggled, g_steal_pointer(&key));
  list_constants(self);
}

static void
on_expander_clicked(DsConstantsPanel *self, GtkWidget *button)
{
  on_activate(self, ds_row_model_find_row(self->model, button));
}

static GtkWidget *
create_line(gpointer owner)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *expander = g_object_new(GTK_TYPE_BUTTON, "icon-name", "pan-end-symbolic", "has-frame",
                                     FALSE, "valign", GTK_ALIGN_START, "focusable", FALSE, NULL);

  gtk_accessible_update_property(GTK_ACCESSIBLE(expander), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Expand or collapse"), -1);
  g_signal_connect_swapped(expander, "clicked", G_CALLBACK(on_expander_clicked), owner);
  gtk_box_append(GTK_BOX(box), expander);
  gtk_box_append(GTK_BOX(box), ds_constant_row_new());
  return box;
}

static void
fill_line(gpointer owner, GtkWidget *box, guint row, guint column)
{
  DsConstantsPanel *self = owner;
  const Line *line = &g_array_index(self->lines, Line, row);
  GtkButton *expander = GTK_BUTTON(gtk_widget_get_first_child(box));
  const char *icon = line->open ? "pan-down-symbolic" : "pan-end-symbolic";
  gboolean parent = line->constant->children->len > 0;
  int margin = (int)MIN(line->depth, 6) * INDENT + (self->nested && !parent ? 20 : 0);

  if (gtk_widget_get_margin_start(box) != margin)
    gtk_widget_set_margin_start(box, margin);
  gtk_widget_set_visible(GTK_WIDGET(expander), parent);
  if (!g_str_equal(icon, gtk_button_get_icon_name(expander)))
    gtk_button_set_icon_name(expander, icon);
  ds_constant_row_set(DS_CONSTANT_ROW(gtk_widget_get_last_child(box)), self->capture,
                      line->constant, line->constant->name);
}

static void
set_constants(DsConstantsPanel *self, DsCapture *capture, DsConstant *root)
{
  g_set_object(&self->capture, capture);
  g_clear_pointer(&self->root, ds_constant_unref);
  self->root = root != NULL ? ds_constant_ref(root) : NULL;
  list_constants(self);
}

static gboolean
is_showing_trend(DsConstantsPanel *self)
{
  return gtk_stack_get_visible_child(self->stack) != self->tree_page;
}

/* Selects the constant at `path`, and opens all that it is in. */
static gboolean
uncover(DsConstantsPanel *self, const DsConstant *parent, const char *path)
{
  for (guint i = 0; i < parent->children->len; i++) {
    const DsConstant *constant = g_ptr_array_index(parent->children, i);
    g_autofree char *key = make_key(constant);

    if (g_str_equal(constant->path, path)) {
      g_free(self->selected_key);
      self->selected_key = g_steal_pointer(&key);
      return TRUE;
    }
    if (uncover(self, constant, path)) {
      if (!is_open(self, constant) && !g_hash_table_remove(self->toggled, key))
        g_hash_table_add(self->toggled, g_steal_pointer(&key));
      return TRUE;
    }
  }
  return FALSE;
}

static void
follow_note(DsConstantsPanel *self, guint event)
{
  const DsAnchor *anchor = ds_review_take_arrival(ds_widget_get_review(self), "constants", event);

  if (anchor == NULL || anchor->constant == NULL || self->root == NULL ||
      !uncover(self, self->root, anchor->constant))
    return;
  if (*gtk_editable_get_text(self->filter) != '\0')
    gtk_editable_set_text(self->filter, "");
  list_constants(self);
  ds_list_reveal(self->list, gtk_single_selection_get_selected(self->selected));
}

static void
on_constants_read(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsConstantsPanel *self = owner;
  const DsEventRequest *request = data;
  const DsEvent *event = ds_capture_get_event(request->capture, request->event);

  set_constants(self, request->capture, result);
  follow_note(self, request->event);
  if (is_showing_trend(self) || (result != NULL && self->root->children->len > 0))
    ds_panel_show_content(owner);
  else if (result == NULL)
    ds_panel_show_failed(owner, _("No Constants"), error);
  else if (event->kind != DS_EVENT_DRAW && event->kind != DS_EVENT_DISPATCH)
    ds_panel_show_empty(owner, _("No Constants"), _("Select a draw or a dispatch."));
  else if (event->program == 0)
    ds_panel_show_empty(owner, _("No Constants"),
                        _("This draw has no uniforms. Fixed-function matrices, lights and "
                          "materials are on the Vertex page of the Pipeline panel."));
  else
    ds_panel_show_empty(owner, _("No Constants"), _("This program has no active uniforms."));
}

static void
ds_constants_panel_update(DsPanel *panel, DsChange changes)
{
  DsConstantsPanel *self = DS_CONSTANTS_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);
  guint event = ds_selection_get_event(selection);

  if (changes & DS_CHANGE_CAPTURE) {
    ds_worker_cancel(self->worker);
    set_constants(self, NULL, NULL);
    if (is_showing_trend(self))
      close_trend(self);
  }
  if (!(changes & DS_CHANGE_EVENT))
    return;
  if (is_showing_trend(self) && ds_review_take_arrival(ds_widget_get_review(self), "trend", event))
    close_trend(self);
  if (event == 0) {
    ds_panel_show_no_capture(panel);
  } else if (is_showing_trend(self)) {
    ds_constant_trend_follow(self->trend);
  } else {
    ds_worker_submit(self->worker,
                     ds_event_request_new(ds_selection_get_capture(selection), event));
    ds_panel_show_loading(panel);
  }
}

static void
copy_constants(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsConstantsPanel *self = DS_CONSTANTS_PANEL(widget);
  DsConstant *constant = g_str_has_suffix(action, "selected") ? get_selected(self) : NULL;

  if (self->root == NULL)
    return;

  g_autofree char *text = ds_constant_to_text(constant != NULL ? constant : self->root);

  ds_copy_text(widget, text);
}

static void
focus_filter(GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus(GTK_WIDGET(DS_CONSTANTS_PANEL(widget)->filter));
}

static void
ds_constants_panel_dispose(GObject *object)
{
  DsConstantsPanel *self = DS_CONSTANTS_PANEL(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  if (self->selected != NULL)
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->selected), self);
  G_OBJECT_CLASS(ds_constants_panel_parent_class)->dispose(object);
  g_clear_object(&self->model);
  g_clear_object(&self->capture);
  g_clear_pointer(&self->root, ds_constant_unref);
  g_clear_pointer(&self->lines, g_array_unref);
  g_clear_pointer(&self->toggled, g_hash_table_unref);
  g_clear_pointer(&self->selected_key, g_free);
}

static void
ds_constants_panel_class_init(DsConstantsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_constants_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_constants_panel_update;

  gtk_widget_class_install_action(widget_class, "constants.across-frame", NULL, show_trend);
  gtk_widget_class_install_action(widget_class, "constants.copy", NULL, copy_constants);
  gtk_widget_class_install_action(widget_class, "constants.copy-selected", NULL, copy_constants);
  gtk_widget_class_install_action(widget_class, "constants.find", NULL, focus_filter);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK,
                                      "constants.copy-selected", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "constants.find",
                                      NULL);

  g_type_ensure(DS_TYPE_CONSTANT_TREND);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-constants-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsConstantsPanel, filter);
  gtk_widget_class_bind_template_child(widget_class, DsConstantsPanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsConstantsPanel, no_match);
  gtk_widget_class_bind_template_child(widget_class, DsConstantsPanel, override_button);
  gtk_widget_class_bind_template_child(widget_class, DsConstantsPanel, stack);
  gtk_widget_class_bind_template_child(widget_class, DsConstantsPanel, tree_page);
  gtk_widget_class_bind_template_child(widget_class, DsConstantsPanel, trend);
  gtk_widget_class_bind_template_callback(widget_class, close_trend);
  gtk_widget_class_bind_template_callback(widget_class, on_activate);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
}

static void
ds_constants_panel_init(DsConstantsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->lines = g_array_new(FALSE, FALSE, sizeof(Line));
  self->toggled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->worker = ds_worker_new(read_constants, on_constants_read, self, ds_event_request_free,
                               (GDestroyNotify)ds_constant_unref);
  self->model = ds_row_model_new(self);
  self->selected = ds_row_model_attach(self->model, self->list, create_line, fill_line);
  g_signal_connect_swapped(self->selected, "notify::selected", G_CALLBACK(on_selected), self);
  on_selected(self);
}
