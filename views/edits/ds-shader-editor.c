#include "config.h"

#include "views/edits/ds-shader-editor.h"

#include <glib/gi18n.h>

#include "model/edits/ds-compile-log.h"
#include "views/ds-inspector-util.h"

#define MAX_MESSAGES 100

struct _DsShaderEditor {
  GtkBox parent_instance;
  GtkWidget *message_area, *revert;
  GtkListBox *message_list;
  GtkLabel *status;

  DsEditor *editor;
  GtkSourceView *view;
  guint shader;
  gboolean is_glsl, loading;
  char *source; /* as recorded */

  /* The last refusal, until the next answer: */
  DsEdit *refused;
  char *reason, *log;
  gboolean is_marked;
};

G_DEFINE_FINAL_TYPE(DsShaderEditor, ds_shader_editor, GTK_TYPE_BOX)

static guint wants_shader_signal;

static GtkTextBuffer *
get_buffer(DsShaderEditor *self)
{
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
}

static char *
dup_text(DsShaderEditor *self)
{
  char *text = NULL;

  g_object_get(get_buffer(self), "text", &text, NULL);
  return text;
}

static const char *
get_wanted_text(DsShaderEditor *self)
{
  return ds_editor_is_drafting(self->editor)
             ? ds_shader_drafts_get_text(ds_editor_get_drafts(self->editor), self->shader)
             : self->source;
}

static gboolean
is_on_view(DsShaderEditor *self, const DsEdit *edit)
{
  return ds_shader_drafts_find_shader(ds_editor_get_drafts(self->editor), edit) ==
         (int)self->shader;
}

static void
go_to_message(DsShaderEditor *self, GtkListBoxRow *row)
{
  GtkTextMark *mark = g_object_get_data(G_OBJECT(row), "mark");
  GtkTextIter iter;

  if (mark == NULL)
    return;
  gtk_text_buffer_get_iter_at_mark(get_buffer(self), &iter, mark);
  gtk_text_buffer_place_cursor(get_buffer(self), &iter);
  gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self->view), mark, 0, TRUE, 0, 0.3);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static char *
describe_mark(GtkSourceMarkAttributes *attributes, GtkSourceMark *mark, gpointer data)
{
  return g_strdup(g_object_get_data(G_OBJECT(mark), "message"));
}

static void
add_message(DsShaderEditor *self, const DsCompileMessage *message)
{
  const char *category = message->is_warning ? "warning" : "error";
  g_autofree char *text = message->line > 0
                              ? g_strdup_printf(_("Line %u: %s"), message->line, message->text)
                              : g_strdup(message->text);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "wrap", TRUE,
                                  "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  GtkWidget *row =
      g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", label, "activatable", message->line > 0, NULL);
  GtkTextIter iter;

  gtk_widget_add_css_class(label, category);
  gtk_list_box_append(self->message_list, row);
  if (message->line == 0)
    return;
  gtk_text_buffer_get_iter_at_line(get_buffer(self), &iter, (int)message->line - 1);

  GtkSourceMark *mark = gtk_source_buffer_create_source_mark(GTK_SOURCE_BUFFER(get_buffer(self)),
                                                             NULL, category, &iter);

  g_object_set_data_full(G_OBJECT(mark), "message", g_strdup(message->text), g_free);
  g_object_set_data(G_OBJECT(row), "mark", mark);
}

static void
clear_messages(DsShaderEditor *self)
{
  GtkTextIter start, end;

  ds_list_box_remove_all(self->message_list);
  gtk_text_buffer_get_bounds(get_buffer(self), &start, &end);
  gtk_source_buffer_remove_source_marks(GTK_SOURCE_BUFFER(get_buffer(self)), &start, &end, "error");
  gtk_source_buffer_remove_source_marks(GTK_SOURCE_BUFFER(get_buffer(self)), &start, &end,
                                        "warning");
  self->is_marked = FALSE;
}

/* Marks move with the text, so they are made once and then left alone. */
static void
show_messages(DsShaderEditor *self)
{
  gboolean wanted = self->refused != NULL && ds_editor_is_drafting(self->editor) &&
                    is_on_view(self, self->refused);

  if (self->is_marked && !wanted)
    clear_messages(self);
  if (wanted && !self->is_marked) {
    g_autofree char *text = dup_text(self);
    g_autoptr(GArray) messages = ds_compile_log_parse(self->log, text);

    for (guint i = 0; i < MIN(messages->len, MAX_MESSAGES); i++)
      add_message(self, &g_array_index(messages, DsCompileMessage, i));
    self->is_marked = TRUE;
  }
  gtk_widget_set_visible(self->message_area, wanted);
}

static const DsEdit *
find_active(DsShaderEditor *self)
{
  GPtrArray *active = ds_editor_get_obstacle(self->editor) == NULL
                          ? ds_editor_get_active(self->editor, NULL)
                          : NULL;

  for (guint i = 0; active != NULL && i < active->len; i++)
    if (is_on_view(self, active->pdata[i]))
      return active->pdata[i];
  return NULL;
}

static char *
describe_status(DsShaderEditor *self, const DsEdit *active)
{
  const char *obstacle = ds_editor_get_obstacle(self->editor);
  char *caveat;

  if (!self->is_glsl)
    return g_strdup(_("Only GLSL source can be edited."));
  if (obstacle != NULL)
    return g_strdup(obstacle);
  if (ds_editor_is_waiting(self->editor))
    return g_strdup(_("Waiting for the program’s next frames…"));
  if (self->is_marked)
    return g_strdup_printf(_("%s The previous shader is still running."), self->reason);
  if (ds_editor_is_drafting(self->editor) &&
      ds_shader_drafts_is_changed(ds_editor_get_drafts(self->editor), self->shader))
    return g_strdup(_("Changed, and not yet applied"));
  if (active == NULL)
    return g_strdup(_("Change the source, then apply it to the running program"));
  caveat = ds_edit_describe_caveat(active);
  return caveat != NULL ? caveat : g_strdup(_("The program is running an edit of this shader"));
}

static void
show_state(DsShaderEditor *self)
{
  gboolean drafting = ds_editor_is_drafting(self->editor), editable = drafting && self->is_glsl;
  const DsEdit *active = find_active(self);

  show_messages(self);
  gtk_widget_set_visible(GTK_WIDGET(self), drafting || active != NULL);
  if (editable != gtk_text_view_get_editable(GTK_TEXT_VIEW(self->view))) {
    g_object_set(self->view, "editable", editable, "accepts-tab", editable, "auto-indent", editable,
                 "highlight-current-line", editable, NULL);
    gtk_text_buffer_set_enable_undo(get_buffer(self), editable);
    if (editable)
      gtk_widget_grab_focus(GTK_WIDGET(self->view));
  }
  if (!drafting && active == NULL)
    return;

  g_autofree char *status = describe_status(self, active);

  gtk_label_set_text(self->status, status);
  gtk_widget_set_visible(self->revert, active != NULL);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(self->revert), "u",
                                   active != NULL ? active->id : 0);
}

static void
forget_refusal(DsShaderEditor *self)
{
  g_clear_pointer(&self->refused, ds_edit_free);
  g_clear_pointer(&self->reason, g_free);
  g_clear_pointer(&self->log, g_free);
}

static void
on_editor_changed(DsShaderEditor *self)
{
  if (self->source == NULL)
    return;

  g_autofree char *text = dup_text(self);

  if (self->is_marked &&
      !ds_shader_drafts_is_changed(ds_editor_get_drafts(self->editor), self->shader))
    forget_refusal(self);
  if (!self->loading && !g_str_equal(text, get_wanted_text(self)))
    g_signal_emit(self, wants_shader_signal, 0, self->shader);
  show_state(self);
}

/* This waits for the layout, in which the messages take room from the source. */
static gboolean
go_to_first_message(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  DsShaderEditor *self = DS_SHADER_EDITOR(widget);
  GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->message_list, 0);

  if (row != NULL && gtk_widget_get_height(GTK_WIDGET(row)) == 0)
    return gtk_widget_get_mapped(widget);
  if (row != NULL)
    go_to_message(self, row);
  return G_SOURCE_REMOVE;
}

static void
on_answered(DsShaderEditor *self, const DsEditAnswer *answer)
{
  const DsEdit *refused = answer->log != NULL ? answer->refused : NULL;

  forget_refusal(self);
  clear_messages(self);
  if (refused != NULL) {
    int shader = ds_shader_drafts_find_shader(ds_editor_get_drafts(self->editor), refused);

    self->refused = ds_edit_new(refused->kind, refused->frame, refused->event, refused->name, NULL);
    self->refused->program = refused->program;
    self->refused->piece = refused->piece;
    self->reason = g_strdup(answer->reason);
    self->log = g_strdup(answer->log);
    if (shader >= 0)
      g_signal_emit(self, wants_shader_signal, 0, (guint)shader);
  }
  show_state(self);
  if (self->is_marked)
    gtk_widget_add_tick_callback(GTK_WIDGET(self), go_to_first_message, NULL, NULL);
}

static void
on_text_changed(DsShaderEditor *self)
{
  if (self->loading) {
    clear_messages(self);
    return;
  }

  g_autofree char *text = dup_text(self);

  ds_shader_drafts_set_text(ds_editor_get_drafts(self->editor), self->shader, text);
  ds_editor_changed(self->editor);
}

const char *
ds_shader_editor_begin(DsShaderEditor *self, DsCapture *capture, guint event, DsValue *state,
                       guint shader)
{
  DsValue *entry = ds_value_get_child(ds_value_lookup(state, "shaders"), shader);
  const char *source = ds_value_get_string(entry, "source");

  ds_shader_drafts_visit(ds_editor_get_drafts(self->editor), capture, event, state);
  self->shader = shader;
  self->is_glsl = source != NULL && ds_value_has_string(entry, "language", "glsl");
  self->loading = TRUE;
  g_free(self->source);
  self->source = g_strdup(source != NULL ? source : "");
  return get_wanted_text(self);
}

void
ds_shader_editor_end(DsShaderEditor *self)
{
  ds_editor_changed(self->editor);
  self->loading = FALSE;
}

static void
add_category(DsShaderEditor *self, const char *category, const char *icon, const GdkRGBA *color,
             int priority)
{
  g_autoptr(GtkSourceMarkAttributes) attributes = gtk_source_mark_attributes_new();

  gtk_source_mark_attributes_set_icon_name(attributes, icon);
  gtk_source_mark_attributes_set_background(attributes, color);
  g_signal_connect(attributes, "query-tooltip-text", G_CALLBACK(describe_mark), NULL);
  gtk_source_view_set_mark_attributes(self->view, category, attributes, priority);
}

void
ds_shader_editor_attach(DsShaderEditor *self, DsSelection *selection, GtkSourceView *view)
{
  if (self->editor != NULL)
    return;
  self->editor = ds_editor_get(selection);
  self->view = view;
  gtk_source_view_set_show_line_marks(view, TRUE);
  add_category(self, "warning", "dialog-warning-symbolic", &(GdkRGBA){0.96F, 0.76F, 0.07F, 0.2F},
               1);
  add_category(self, "error", "dialog-error-symbolic", &(GdkRGBA){0.88F, 0.11F, 0.14F, 0.2F}, 2);
  g_object_connect(self->editor, "swapped-object-signal::changed", on_editor_changed, self,
                   "swapped-object-signal::answered", on_answered, self, NULL);
  g_signal_connect_object(get_buffer(self), "changed", G_CALLBACK(on_text_changed), self,
                          G_CONNECT_SWAPPED);
}

static void
ds_shader_editor_finalize(GObject *object)
{
  forget_refusal(DS_SHADER_EDITOR(object));
  g_free(DS_SHADER_EDITOR(object)->source);
  G_OBJECT_CLASS(ds_shader_editor_parent_class)->finalize(object);
}

static void
ds_shader_editor_class_init(DsShaderEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_shader_editor_finalize;
  wants_shader_signal = g_signal_new("wants-shader", DS_TYPE_SHADER_EDITOR, G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/edits/ds-shader-editor.ui");
  gtk_widget_class_bind_template_child(widget_class, DsShaderEditor, message_area);
  gtk_widget_class_bind_template_child(widget_class, DsShaderEditor, message_list);
  gtk_widget_class_bind_template_child(widget_class, DsShaderEditor, revert);
  gtk_widget_class_bind_template_child(widget_class, DsShaderEditor, status);
  gtk_widget_class_bind_template_callback(widget_class, go_to_message);
}

static void
ds_shader_editor_init(DsShaderEditor *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
