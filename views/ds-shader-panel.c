#include "config.h"

#include "views/ds-shader-panel.h"

#include <glib/gi18n.h>

#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-inspector-util.h"
#include "views/ds-source-view.h"
#include "views/edits/ds-shader-editor.h"
#include "views/review/ds-source-notes.h"

#define MAX_TABS 32

typedef struct {
  DsCapture *capture;
  guint event;
  DsValue *state;
  DsConstant *constants;
} Result;

struct _DsShaderPanel {
  DsPanel parent_instance;
  GtkBox *tabs;
  GtkLabel *program;
  GtkToggleButton *log_button;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  GtkLabel *matches;
  GtkLabel *notice;
  DsSourceView *view;
  DsShaderEditor *editor;
  GtkBox *value;
  GtkLabel *log;

  DsWorker *worker;
  GtkSourceSearchContext *search;
  Result *result;
  GtkToggleButton *buttons[MAX_TABS];
  DsStage stage; /* the last shader stage that was asked for */
  guint rank;    /* among the shaders of that stage */
};

G_DEFINE_FINAL_TYPE(DsShaderPanel, ds_shader_panel, DS_TYPE_PANEL)

static void
free_result(gpointer data)
{
  Result *result = data;

  g_object_unref(result->capture);
  ds_value_unref(result->state);
  g_clear_pointer(&result->constants, ds_constant_unref);
  g_free(result);
}

static gpointer
read_shaders(gpointer data, GCancellable *cancellable, GError **error)
{
  const DsEventRequest *request = data;
  DsValue *state = ds_capture_read_state(request->capture, request->event, error);
  Result *result;

  if (state == NULL)
    return NULL;
  result = g_new(Result, 1);
  *result = (Result){g_object_ref(request->capture), request->event, state,
                     ds_constants_read(request->capture, request->event, NULL)};
  return result;
}

static GtkTextBuffer *
get_buffer(DsShaderPanel *self)
{
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
}

static void
show_matches(DsShaderPanel *self)
{
  int count = gtk_source_search_context_get_occurrences_count(self->search);
  g_autofree char *text = NULL;
  GtkTextIter start, end;

  gtk_text_buffer_get_selection_bounds(get_buffer(self), &start, &end);

  int position = gtk_source_search_context_get_occurrence_position(self->search, &start, &end);

  if (*gtk_editable_get_text(self->search_entry) == '\0' || count < 0)
    text = g_strdup("");
  else if (position > 0)
    text = g_strdup_printf(_("%d of %d"), position, count);
  else
    text = g_strdup_printf(ngettext("%d match", "%d matches", count), count);
  gtk_label_set_text(self->matches, text);
}

/* A `direction` of 0 keeps the present match while it still matches. */
static void
find(DsShaderPanel *self, int direction)
{
  GtkTextBuffer *buffer = get_buffer(self);
  GtkTextIter from, to, start, end;

  gtk_text_buffer_get_selection_bounds(buffer, &from, &to);
  if (direction < 0 ? gtk_source_search_context_backward(self->search, &from, &start, &end, NULL)
                    : gtk_source_search_context_forward(self->search, direction > 0 ? &to : &from,
                                                        &start, &end, NULL)) {
    gtk_text_buffer_select_range(buffer, &start, &end);
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self->view), gtk_text_buffer_get_insert(buffer), 0.2,
                                 FALSE, 0, 0);
  }
  show_matches(self);
}

static void
find_next(DsShaderPanel *self)
{
  find(self, 1);
}

static void
find_previous(DsShaderPanel *self)
{
  find(self, -1);
}

static void
on_search_changed(DsShaderPanel *self)
{
  gtk_source_search_settings_set_search_text(gtk_source_search_context_get_settings(self->search),
                                             gtk_editable_get_text(self->search_entry));
  find(self, 0);
}

static void
on_search_toggled(DsShaderPanel *self)
{
  if (!gtk_search_bar_get_search_mode(self->search_bar))
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static void
start_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsShaderPanel *self = DS_SHADER_PANEL(widget);

  gtk_search_bar_set_search_mode(self->search_bar, TRUE);
  gtk_widget_grab_focus(GTK_WIDGET(self->search_entry));
}

static void
show_cursor_value(DsShaderPanel *self)
{
  gtk_widget_set_visible(GTK_WIDGET(self->value),
                         ds_source_view_describe_cursor(self->view, self->value));
}

static DsValue *
get_shader(DsShaderPanel *self, guint index)
{
  return index < MAX_TABS
             ? ds_value_get_child(ds_value_lookup(self->result->state, "shaders"), index)
             : NULL;
}

static DsStage
get_stage(DsValue *shader)
{
  const char *id = ds_value_get_string(shader, "stage");

  return id != NULL ? ds_stage_from_id(id) : DS_N_STAGES;
}

/* Several shader objects may make up one stage. */
static guint
get_rank(DsShaderPanel *self, guint index)
{
  guint rank = 0;

  for (guint i = 0; i < index; i++)
    rank += get_stage(get_shader(self, i)) == get_stage(get_shader(self, index)) ? 1 : 0;
  return rank;
}

static void
show_log(DsShaderPanel *self, DsValue *shader)
{
  const struct {
    const char *title;
    DsValue *group;
  } logs[] = {{_("Compiler"), shader},
              {_("Linker"), ds_value_lookup(self->result->state, "program")}};
  g_autoptr(GString) text = g_string_new(NULL);
  gboolean any = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS(logs); i++) {
    const char *missing = ds_value_get_missing(logs[i].group, "log");
    g_autofree char *log = g_strdup(ds_value_get_string(logs[i].group, "log"));
    gboolean present = log != NULL && *g_strstrip(log) != '\0';

    any |= present;
    g_string_append_printf(text, "%s%s:%s%s", i > 0 ? "\n" : "", logs[i].title,
                           present ? "\n" : " ",
                           present           ? log
                           : missing != NULL ? missing
                                             : _("no messages"));
  }
  ds_label_show_text(self->log, text->str);
  ds_widget_set_class(self->log_button, "warning", any);
}

static void
show_notice(DsShaderPanel *self, DsValue *shader)
{
  const char *missing = ds_value_get_missing(shader, "source");
  g_autoptr(GString) text = g_string_new(NULL);

  if (missing != NULL)
    g_string_append_printf(text, _("The source is unavailable. %s\n"), missing);
  else if (g_strcmp0(ds_value_get_string(shader, "language"), "arb") == 0)
    g_string_append(text, _("This is an ARB assembly program. Its parameters are in the Constants "
                            "panel.\n"));
  if (!ds_value_get_boolean(self->result->state, "program.linked", TRUE))
    g_string_append(text, _("The program’s last link failed. The log says why.\n"));
  ds_label_show_text(self->notice, g_strchomp(text->str));
}

static void
show_shader(DsShaderPanel *self)
{
  const DsEvent *event = ds_capture_get_event(self->result->capture, self->result->event);
  guint index = 0;

  ds_source_notes_choose(GTK_SOURCE_VIEW(self->view), event->number, &self->stage, &self->rank);
  for (guint i = 0; get_shader(self, i) != NULL; i++)
    if (get_stage(get_shader(self, i)) == self->stage && get_rank(self, i) <= self->rank)
      index = i;

  DsValue *shader = get_shader(self, index);
  const char *source = ds_shader_editor_begin(self->editor, self->result->capture,
                                              self->result->event, self->result->state, index);
  guint64 program = (guint64)ds_value_get_int(shader, "program", (gint64)event->program);

  gtk_toggle_button_set_active(self->buttons[index], TRUE);
  ds_label_show_text(self->program,
                     program != 0 ? ds_capture_get_resource_title(self->result->capture, program)
                                  : " ");
  ds_source_view_show(self->view, source,
                      g_strcmp0(ds_value_get_string(shader, "language"), "arb") != 0,
                      self->result->capture, self->result->constants);
  ds_source_notes_show(GTK_SOURCE_VIEW(self->view),
                       *source != '\0'
                           ? &(DsShaderLine){program, get_stage(shader), get_rank(self, index), 0}
                           : NULL);
  ds_shader_editor_end(self->editor);
  show_notice(self, shader);
  show_log(self, shader);
  show_cursor_value(self);
}

static void
choose_shader(DsShaderPanel *self, guint index)
{
  if (self->result == NULL || get_shader(self, index) == NULL)
    return;
  self->stage = get_stage(get_shader(self, index));
  self->rank = get_rank(self, index);
  if (self->stage < DS_N_STAGES)
    ds_selection_set_stage(ds_panel_get_selection(DS_PANEL(self)), self->stage);
  show_shader(self);
}

static void
on_tab_clicked(DsShaderPanel *self, GtkToggleButton *button)
{
  for (guint i = 0; i < MAX_TABS; i++)
    if (self->buttons[i] == button)
      choose_shader(self, i);
}

static gboolean
explain_editing(DsShaderPanel *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  const char *obstacle =
      ds_editor_get_obstacle(ds_editor_get(ds_panel_get_selection(DS_PANEL(self))));

  gtk_tooltip_set_text(tooltip, obstacle != NULL ? obstacle
                                                 : _("Edit in the Running Program (Shift+Ctrl+E)"));
  return TRUE;
}

static void
show_tab(DsShaderPanel *self, guint index)
{
  DsStage stage = get_stage(get_shader(self, index));
  const char *name = stage < DS_N_STAGES ? ds_stage_get_title(stage) : _("Shader");
  guint rank = get_rank(self, index);
  g_autofree char *title = rank > 0 ? g_strdup_printf("%s %u", name, rank + 1) : g_strdup(name);

  if (self->buttons[index] == NULL) {
    self->buttons[index] = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", "", NULL);
    gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(self->buttons[index]))),
                            PANGO_ELLIPSIZE_MIDDLE);
    if (index > 0)
      gtk_toggle_button_set_group(self->buttons[index], self->buttons[0]);
    g_signal_connect_swapped(self->buttons[index], "clicked", G_CALLBACK(on_tab_clicked), self);
    gtk_box_append(self->tabs, GTK_WIDGET(self->buttons[index]));
  }
  if (!g_str_equal(title, gtk_button_get_label(GTK_BUTTON(self->buttons[index]))))
    gtk_button_set_label(GTK_BUTTON(self->buttons[index]), title);
}

static void
explain_absence(DsShaderPanel *self)
{
  const DsEvent *event = ds_capture_get_event(self->result->capture, self->result->event);
  const char *missing = ds_value_get_missing(self->result->state, "shaders");
  DsPanel *panel = DS_PANEL(self);

  if (missing != NULL)
    ds_panel_show_empty(panel, _("Source Unavailable"), missing);
  else if (event->kind != DS_EVENT_DRAW && event->kind != DS_EVENT_DISPATCH)
    ds_panel_show_empty(panel, _("No Shaders"), _("Select a draw or a dispatch."));
  else if (event->program != 0)
    ds_panel_show_empty(panel, _("Source Unavailable"),
                        _("The program has no shader that could be recorded."));
  else
    ds_panel_show_empty(panel, _("Fixed Function"),
                        _("This draw runs no shaders. Its matrices, lighting, texture environment "
                          "and fog are on the Vertex and Fragment pages of the Pipeline panel."));
}

static void
on_shaders_read(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsShaderPanel *self = owner;

  g_clear_pointer(&self->result, free_result);
  if (result == NULL) {
    ds_panel_show_failed(owner, _("No Shaders"), error);
    return;
  }
  self->result = ds_worker_steal_result(self->worker);
  if (get_shader(self, 0) == NULL) {
    explain_absence(self);
    return;
  }
  for (guint i = 0; i < MAX_TABS; i++) {
    if (get_shader(self, i) != NULL)
      show_tab(self, i);
    if (self->buttons[i] != NULL)
      gtk_widget_set_visible(GTK_WIDGET(self->buttons[i]), get_shader(self, i) != NULL);
  }
  show_shader(self);
  ds_panel_show_content(owner);
}

static void
ds_shader_panel_update(DsPanel *panel, DsChange changes)
{
  static const guint shader_stages = 1U << DS_STAGE_VERTEX | 1U << DS_STAGE_TESS_CONTROL |
                                     1U << DS_STAGE_TESS_EVALUATION | 1U << DS_STAGE_GEOMETRY |
                                     1U << DS_STAGE_FRAGMENT | 1U << DS_STAGE_COMPUTE;
  DsShaderPanel *self = DS_SHADER_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);
  DsStage stage = ds_selection_get_stage(selection);
  guint event = ds_selection_get_event(selection);

  ds_shader_editor_attach(self->editor, selection, GTK_SOURCE_VIEW(self->view));
  if (changes & DS_CHANGE_CAPTURE) {
    ds_worker_cancel(self->worker);
    g_clear_pointer(&self->result, free_result);
  }
  /* The source stays between captures, so that applying an edit keeps the cursor and the undo list.
   */
  if (changes & DS_CHANGE_SESSION) {
    ds_source_view_show(self->view, ds_shader_editor_begin(self->editor, NULL, 0, NULL, 0), TRUE,
                        NULL, NULL);
    ds_shader_editor_end(self->editor);
  }
  if (stage != self->stage && (shader_stages & 1U << stage)) {
    self->stage = stage;
    self->rank = 0;
    if (self->result != NULL && get_shader(self, 0) != NULL)
      show_shader(self);
  }
  if (event == 0) {
    ds_panel_show_no_capture(panel);
  } else if (changes & DS_CHANGE_EVENT) {
    ds_worker_submit(self->worker,
                     ds_event_request_new(ds_selection_get_capture(selection), event));
    ds_panel_show_loading(panel);
  }
}

static void
ds_shader_panel_dispose(GObject *object)
{
  DsShaderPanel *self = DS_SHADER_PANEL(object);

  if (self->search != NULL)
    g_signal_handlers_disconnect_by_data(get_buffer(self), self);
  g_clear_pointer(&self->worker, ds_worker_free);
  g_clear_pointer(&self->result, free_result);
  g_clear_object(&self->search);
  G_OBJECT_CLASS(ds_shader_panel_parent_class)->dispose(object);
}

static void
ds_shader_panel_class_init(DsShaderPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_shader_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_shader_panel_update;
  gtk_widget_class_install_action(widget_class, "shader.find", NULL, start_search);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "shader.find",
                                      NULL);

  g_type_ensure(DS_TYPE_SHADER_EDITOR);
  g_type_ensure(DS_TYPE_SOURCE_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-shader-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, editor);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, log);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, log_button);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, matches);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, notice);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, program);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, search_bar);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, search_entry);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, tabs);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, value);
  gtk_widget_class_bind_template_child(widget_class, DsShaderPanel, view);
  gtk_widget_class_bind_template_callback(widget_class, choose_shader);
  gtk_widget_class_bind_template_callback(widget_class, explain_editing);
  gtk_widget_class_bind_template_callback(widget_class, find_next);
  gtk_widget_class_bind_template_callback(widget_class, find_previous);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_search_toggled);
}

static void
ds_shader_panel_init(DsShaderPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->stage = DS_STAGE_FRAGMENT;
  self->worker =
      ds_worker_new(read_shaders, on_shaders_read, self, ds_event_request_free, free_result);
  self->search = gtk_source_search_context_new(GTK_SOURCE_BUFFER(get_buffer(self)), NULL);
  gtk_source_search_settings_set_wrap_around(gtk_source_search_context_get_settings(self->search),
                                             TRUE);
  gtk_search_bar_connect_entry(self->search_bar, self->search_entry);
  g_signal_connect_object(self->search, "notify::occurrences-count", G_CALLBACK(show_matches), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_swapped(get_buffer(self), "cursor-moved", G_CALLBACK(show_cursor_value), self);
}
