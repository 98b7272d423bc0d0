#include "config.h"

#include "views/ds-calls-panel.h"

#include <glib/gi18n.h>

#include "model/ds-call-trace.h"
#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"
#include "views/ds-row-model.h"

/* Copying is done on the main thread, so it is bounded. */
#define MAX_COPIED_CALLS 20000

typedef struct {
  DsCapture *capture;
  DsCallTrace *trace; /* NULL until the worker has read it */
  guint event;
  DsCallFilter flags;
  char *text;
} Query;

struct _DsCallsPanel {
  DsPanel parent_instance;

  GtkEditable *search;
  GtkToggleButton *whole_frame, *errors, *redundant;
  GtkLabel *summary, *nothing, *detail;
  GtkListView *list;

  DsWorker *worker;
  DsRowModel *model;
  GtkSingleSelection *chosen;
  DsCapture *capture;
  DsCallTrace *trace;
  GArray *calls;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(DsCallsPanel, ds_calls_panel, DS_TYPE_PANEL)

static const DsCall *
get_call(DsCallsPanel *self, guint position)
{
  if (!self->calls || position >= self->calls->len)
    return NULL;
  return ds_call_trace_get_call(self->trace, g_array_index(self->calls, guint, position));
}

static void
query_free(gpointer data)
{
  Query *query = data;

  g_object_unref(query->capture);
  g_clear_pointer(&query->trace, ds_call_trace_unref);
  g_free(query->text);
  g_free(query);
}

static gpointer
query_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  Query *query = data;

  if (!query->trace)
    query->trace = ds_call_trace_read(query->capture, cancellable, error);
  if (!query->trace)
    return NULL;
  return ds_call_trace_filter(query->trace, query->event, query->flags,
                              *query->text ? query->text : NULL);
}

/* Selects the event's own call, unless the user has chosen one that leads up to it. */
static void
follow_selection(DsCallsPanel *self)
{
  const DsEvent *event = ds_selection_get_event_info(ds_panel_get_selection(DS_PANEL(self)));
  const DsCall *call = get_call(self, gtk_single_selection_get_selected(self->chosen));
  guint position = 0;

  if (!event || (call && call->event == event->number))
    return;
  while ((call = get_call(self, position)) && call->number < event->call_index)
    position++;
  if (!call || call->number != event->call_index)
    position = GTK_INVALID_LIST_POSITION;

  self->updating = TRUE;
  gtk_single_selection_set_selected(self->chosen, position);
  self->updating = FALSE;
  if (position != GTK_INVALID_LIST_POSITION)
    ds_list_reveal(self->list, position);
}

static void
show_summary(DsCallsPanel *self)
{
  g_autoptr(GString) text = g_string_new(NULL);
  guint count = self->calls->len, redundant = 0, errors = 0;

  for (guint i = 0; i < count; i++) {
    redundant += get_call(self, i)->redundant != 0;
    errors += get_call(self, i)->error != NULL;
  }
  g_string_append_printf(text, ngettext("%'u call", "%'u calls", count), count);
  if (redundant > 0)
    g_string_append_printf(text, ngettext(", %'u redundant", ", %'u redundant", redundant),
                           redundant);
  if (errors > 0)
    g_string_append_printf(text, ngettext(", %'u error", ", %'u errors", errors), errors);
  ds_label_show_text(self->summary, text->str);
  ds_label_show_text(self->nothing,
                     count > 0 ? NULL
                     : gtk_toggle_button_get_active(self->whole_frame)
                         ? _("No call of this frame matches.")
                         : _("No call before this event matches. Try the whole frame."));
}

/* Takes `calls`. */
static void
set_calls(DsCallsPanel *self, GArray *calls)
{
  /* Unselecting fills a row again, so it must come while the old calls still exist. */
  self->updating = TRUE;
  gtk_single_selection_set_selected(self->chosen, GTK_INVALID_LIST_POSITION);
  g_clear_pointer(&self->calls, g_array_unref);
  self->calls = calls;
  ds_row_model_reset(self->model, calls ? calls->len : 0);
  self->updating = FALSE;
}

static void
run_query(DsCallsPanel *self)
{
  Query query = {0};

  /* While the trace is being read, queries wait for it rather than each read it again. */
  if (!self->capture || (!self->trace && ds_worker_is_busy(self->worker)))
    return;
  query.capture = g_object_ref(self->capture);
  query.trace = self->trace ? ds_call_trace_ref(self->trace) : NULL;
  query.text = g_strdup(gtk_editable_get_text(self->search));
  if (!gtk_toggle_button_get_active(self->whole_frame))
    query.event = ds_selection_get_event(ds_panel_get_selection(DS_PANEL(self)));
  if (gtk_toggle_button_get_active(self->errors))
    query.flags |= DS_CALLS_ERRORS;
  if (gtk_toggle_button_get_active(self->redundant))
    query.flags |= DS_CALLS_REDUNDANT;
  ds_worker_submit(self->worker, g_memdup2(&query, sizeof query));
}

static void
on_queried(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsCallsPanel *self = owner;
  const Query *query = data;

  if (!result) {
    ds_panel_show_failed(DS_PANEL(self), _("Cannot Read the Calls"), error);
  } else if (!self->trace) {
    self->trace = ds_call_trace_ref(query->trace);
    run_query(self);
  } else {
    set_calls(self, g_array_ref(result));
    show_summary(self);
    follow_selection(self);
    ds_panel_show_content(DS_PANEL(self));
  }
}

static void
ds_calls_panel_update(DsPanel *panel, DsChange changes)
{
  DsCallsPanel *self = DS_CALLS_PANEL(panel);

  if (changes & DS_CHANGE_CAPTURE) {
    g_clear_pointer(&self->worker, ds_worker_free);
    self->worker =
        ds_worker_new(query_in_thread, on_queried, self, query_free, (GDestroyNotify)g_array_unref);
    set_calls(self, NULL);
    g_clear_pointer(&self->trace, ds_call_trace_unref);
    g_set_object(&self->capture, ds_selection_get_capture(ds_panel_get_selection(panel)));
    if (self->capture)
      ds_panel_show_loading(panel);
    else
      ds_panel_show_no_capture(panel);
    run_query(self);
  } else if (changes & DS_CHANGE_EVENT && gtk_toggle_button_get_active(self->whole_frame)) {
    follow_selection(self);
  } else if (changes & DS_CHANGE_EVENT) {
    run_query(self);
  }
}

static GtkWidget *
create_cell(gpointer owner)
{
  GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
  /* An inscription takes no time to measure, and most of the rows are never seen. */
  GtkWidget *text = GTK_WIDGET(ds_inscription_new());
  GtkLabel *flag = ds_label_new_ellipsized("badge");

  g_object_set(text, "hexpand", TRUE, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
               NULL);
  gtk_widget_add_css_class(text, "monospace");
  gtk_widget_set_valign(GTK_WIDGET(flag), GTK_ALIGN_CENTER);
  gtk_box_append(GTK_BOX(cell), text);
  gtk_box_append(GTK_BOX(cell), GTK_WIDGET(flag));
  return cell;
}

static void
add_attribute(PangoAttrList *list, PangoAttribute *attribute, guint start, guint end)
{
  attribute->start_index = start;
  attribute->end_index = end;
  pango_attr_list_insert(list, attribute);
}

static void
show_call_text(DsCallsPanel *self, GtkInscription *inscription, const DsCall *call)
{
  g_autofree char *arguments = ds_call_trace_format_arguments(self->trace, call->number);
  g_autoptr(GString) text = g_string_new(NULL);
  PangoAttrList *attributes = pango_attr_list_new();

  g_string_printf(text, "%6u  ", call->number);
  add_attribute(attributes, pango_attr_foreground_alpha_new(0x8000), 0, text->len);
  add_attribute(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD), text->len,
                text->len + strlen(call->name));
  g_string_append(text, call->name);

  /* The names of the parameters recede, so that the values stand out. */
  for (const char *sign = arguments; (sign = strstr(sign, " = ")); sign += 3) {
    const char *name = sign;

    while (name > arguments && (g_ascii_isalnum(name[-1]) || name[-1] == '_'))
      name--;
    add_attribute(attributes, pango_attr_foreground_alpha_new(0x9000),
                  text->len + (name - arguments), text->len + (sign + 3 - arguments));
  }
  g_string_append(text, arguments);
  gtk_inscription_set_text(inscription, text->str);
  gtk_inscription_set_attributes(inscription, attributes);
  gtk_widget_set_tooltip_text(GTK_WIDGET(inscription),
                              text->len > 80 ? g_strchug(text->str) : NULL);
  pango_attr_list_unref(attributes);
}

static void
fill_cell(gpointer owner, GtkWidget *cell, guint position, guint column)
{
  DsCallsPanel *self = owner;
  const DsCall *call = get_call(self, position);
  const DsEvent *event = ds_capture_get_event(self->capture, call->event);
  GtkLabel *flag = GTK_LABEL(gtk_widget_get_last_child(cell));
  g_autofree char *text = NULL;

  if (call->error)
    text = g_strdup(call->error);
  else if (call->redundant)
    text = g_strdup_printf(_("Redundant since call %u"), call->redundant);
  else if (event && event->call_index == call->number)
    text = g_strdup_printf(_("Event %u"), event->number);
  show_call_text(self, GTK_INSCRIPTION(gtk_widget_get_first_child(cell)), call);
  ds_label_show_text(flag, text);
  ds_widget_set_class(flag, "error", call->error != NULL);
  ds_widget_set_class(flag, "warning", !call->error && call->redundant);
  ds_widget_set_class(flag, "accent", !call->error && !call->redundant);
}

static char *
format_call(DsCallsPanel *self, const DsCall *call)
{
  g_autofree char *arguments = ds_call_trace_format_arguments(self->trace, call->number);

  return g_strconcat(call->name, arguments, NULL);
}

/* Shows a call whole, or hides it again, since its row may cut it short. */
static void
on_row_activated(DsCallsPanel *self, guint position)
{
  g_autofree char *text = format_call(self, get_call(self, position));
  gboolean shown = gtk_widget_get_visible(GTK_WIDGET(self->detail)) &&
                   g_str_equal(text, gtk_label_get_text(self->detail));

  ds_label_show_text(self->detail, shown ? NULL : text);
}

static void
on_row_chosen(DsCallsPanel *self)
{
  const DsCall *call = get_call(self, gtk_single_selection_get_selected(self->chosen));

  g_autofree char *text =
      call && gtk_widget_get_visible(GTK_WIDGET(self->detail)) ? format_call(self, call) : NULL;

  if (self->worker)
    ds_label_show_text(self->detail, text);
  if (call && call->event != 0 && !self->updating)
    ds_selection_set_event(ds_panel_get_selection(DS_PANEL(self)), call->event);
}

static void
copy_calls(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsCallsPanel *self = DS_CALLS_PANEL(widget);
  gboolean all = g_str_equal(action, "calls.copy-all");
  guint first = all ? 0 : gtk_single_selection_get_selected(self->chosen);
  g_autoptr(GString) text = g_string_new(NULL);
  const DsCall *call;

  if (all && get_call(self, MAX_COPIED_CALLS)) {
    ds_panel_toast(widget,
                   _("Too many calls to copy. Narrow the search, or use drawscope-cli calls."));
    return;
  }
  for (guint i = first; (all || i == first) && (call = get_call(self, i)); i++) {
    g_autofree char *line = format_call(self, call);

    g_string_append_printf(text, "%s\n", line);
  }
  if (text->len > 0)
    ds_copy_text(widget, text->str);
}

static void
focus_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus(GTK_WIDGET(DS_CALLS_PANEL(widget)->search));
}

static void
ds_calls_panel_dispose(GObject *object)
{
  DsCallsPanel *self = DS_CALLS_PANEL(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  if (self->model)
    set_calls(self, NULL);
  g_clear_object(&self->model);
  g_clear_object(&self->capture);
  g_clear_pointer(&self->trace, ds_call_trace_unref);
  G_OBJECT_CLASS(ds_calls_panel_parent_class)->dispose(object);
}

static void
ds_calls_panel_class_init(DsCallsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_calls_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_calls_panel_update;
  gtk_widget_class_install_action(widget_class, "calls.copy", NULL, copy_calls);
  gtk_widget_class_install_action(widget_class, "calls.copy-all", NULL, copy_calls);
  gtk_widget_class_install_action(widget_class, "calls.search", NULL, focus_search);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "calls.copy",
                                      NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "calls.search",
                                      NULL);

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-calls-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCallsPanel, search);
  gtk_widget_class_bind_template_child(widget_class, DsCallsPanel, whole_frame);
  gtk_widget_class_bind_template_child(widget_class, DsCallsPanel, errors);
  gtk_widget_class_bind_template_child(widget_class, DsCallsPanel, redundant);
  gtk_widget_class_bind_template_child(widget_class, DsCallsPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, DsCallsPanel, nothing);
  gtk_widget_class_bind_template_child(widget_class, DsCallsPanel, detail);
  gtk_widget_class_bind_template_child(widget_class, DsCallsPanel, list);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, run_query);
}

static void
ds_calls_panel_init(DsCallsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->model = ds_row_model_new(self);
  self->chosen = ds_row_model_attach(self->model, self->list, create_cell, fill_cell);
  g_signal_connect_object(self->chosen, "notify::selected", G_CALLBACK(on_row_chosen), self,
                          G_CONNECT_SWAPPED);
}
