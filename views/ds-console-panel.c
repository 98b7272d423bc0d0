#include "config.h"

#include "views/ds-console-panel.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ds-selection.h"
#include "model/ds-timeline.h"
#include "model/ds-worker.h"
#include "views/ds-console-lines.h"
#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"

#define REFRESH_MS 250
#define MAX_SHOWN_CHARACTERS 600

/* In the order of the menu of sources. */
static const char *const *const source_choices[] = {
    NULL,
    (const char *[]){"stdout", "stderr", "logcat", "program", NULL},
    (const char *[]){"gl", NULL},
    (const char *[]){"debug", NULL},
    (const char *[]){"agent", "host", NULL},
};

struct _DsConsolePanel {
  DsPanel parent_instance;
  GtkListView *view;
  GtkEditable *search;
  GtkDropDown *severities, *sources;
  GtkToggleButton *pattern, *pause, *per_frame;
  GtkLabel *count;
  GListStore *lines;
  GtkFilter *filter;
  GSignalGroup *session_signals;
  DsConsoleReader *reader;
  DsWorker *worker;
  DsLogFilter choice;
  guint64 newest_frame; /* of the newest line */
  guint refresh_source;
};

G_DEFINE_FINAL_TYPE(DsConsolePanel, ds_console_panel, DS_TYPE_PANEL)

static gboolean
matches(gpointer item, gpointer data)
{
  DsConsolePanel *self = data;
  const DsLogLine *entry = DS_CONSOLE_LINE(item)->entry;

  if (gtk_toggle_button_get_active(self->per_frame) && entry->frame != self->newest_frame)
    return FALSE;
  return ds_log_filter_matches(&self->choice, entry);
}

static GListModel *
get_shown(DsConsolePanel *self)
{
  return G_LIST_MODEL(gtk_list_view_get_model(self->view));
}

static void
update_count(DsConsolePanel *self)
{
  guint all = g_list_model_get_n_items(G_LIST_MODEL(self->lines));
  guint shown = g_list_model_get_n_items(get_shown(self));
  g_autofree char *text = NULL;

  if (shown != all)
    text = g_strdup_printf(ngettext("%u of %u line", "%u of %u lines", all), shown, all);
  else if (all == DS_CONSOLE_MAX_LINES)
    text = g_strdup_printf(ngettext("The last %u line", "The last %u lines", all), all);
  else
    text = g_strdup_printf(ngettext("%u line", "%u lines", all), all);
  gtk_label_set_text(self->count, text);
}

static void
on_filter_changed(DsConsolePanel *self)
{
  g_autoptr(GError) error = NULL;

  if (self->filter == NULL)
    return;
  self->choice.least = gtk_drop_down_get_selected(self->severities);
  self->choice.sources =
      source_choices[gtk_drop_down_get_selected(self->sources) % G_N_ELEMENTS(source_choices)];
  ds_widget_set_class(self->search, "error",
                      !ds_log_filter_set_text(&self->choice, gtk_editable_get_text(self->search),
                                              gtk_toggle_button_get_active(self->pattern), &error));
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->search), error != NULL ? error->message : NULL);
  gtk_filter_changed(self->filter, GTK_FILTER_CHANGE_DIFFERENT);
  update_count(self);
}

static void
copy(GtkWidget *widget, const char *name, GVariant *parameter)
{
  DsConsolePanel *self = DS_CONSOLE_PANEL(widget);
  g_autoptr(GtkBitset) chosen =
      gtk_selection_model_get_selection(gtk_list_view_get_model(self->view));
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < g_list_model_get_n_items(get_shown(self)); i++) {
    g_autoptr(DsConsoleLine) line = g_list_model_get_item(get_shown(self), i);

    if (gtk_bitset_is_empty(chosen) || gtk_bitset_contains(chosen, i))
      g_string_append_printf(text, "%s\n", line->entry->text);
  }
  ds_copy_text(widget, text->str);
}

static void
on_setup(GtkListItemFactory *factory, GtkListItem *item)
{
  static const int widths[] = {7, 6, 7};
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);

  for (gsize i = 0; i < G_N_ELEMENTS(widths); i++)
    gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "width-chars", widths[i], "xalign",
                                              i < 2 ? 1.0 : 0.0, "css-classes",
                                              (const char *[]){"dim-label", NULL}, NULL));
  gtk_box_append(GTK_BOX(row),
                 g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "single-line-mode",
                              TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "css-classes",
                                            (const char *[]){"accent", NULL}, NULL));
  gtk_list_item_set_child(item, row);
}

static void
on_bind(GtkListItemFactory *factory, GtkListItem *item)
{
  const DsConsoleLine *line = gtk_list_item_get_item(item);
  GtkWidget *row = gtk_list_item_get_child(item);
  GtkWidget *cell = gtk_widget_get_first_child(row);
  g_autofree char *time =
      isnan(line->entry->time) ? NULL : ds_timeline_format_time(line->entry->time, 0.01);
  g_autofree char *frame =
      line->entry->frame != 0 ? g_strdup_printf("#%" G_GUINT64_FORMAT, line->entry->frame) : NULL;
  g_autofree char *text = g_utf8_substring(
      line->entry->text, 0, MIN(g_utf8_strlen(line->entry->text, -1), MAX_SHOWN_CHARACTERS));
  g_autofree char *repeats = line->entry->repeats > 1
                                 ? g_strdup_printf("×%" G_GUINT64_FORMAT, line->entry->repeats)
                                 : NULL;
  const char *cells[] = {time, frame, line->title, text, repeats};
  const char *const styles[] = {NULL, "warning", "error"};

  for (gsize i = 0; i < G_N_ELEMENTS(cells); i++, cell = gtk_widget_get_next_sibling(cell))
    gtk_label_set_text(GTK_LABEL(cell), cells[i] != NULL ? cells[i] : "");
  cell = gtk_widget_get_prev_sibling(gtk_widget_get_last_child(row));
  gtk_widget_set_css_classes(cell,
                             (const char *[]){styles[ds_severity_of(line->entry->level)], NULL});
  gtk_widget_set_tooltip_text(cell, text);
}

static gpointer
read_lines(gpointer reader, GCancellable *cancellable, GError **error)
{
  return ds_console_reader_read(reader, cancellable, error);
}

/* A repeat of the last line takes its place. */
static void
append_lines(DsConsolePanel *self, GPtrArray *lines)
{
  guint count = g_list_model_get_n_items(G_LIST_MODEL(self->lines));
  g_autoptr(DsConsoleLine) last = g_list_model_get_item(G_LIST_MODEL(self->lines), count - 1);
  guint64 frame = self->newest_frame;
  if (lines->len == 0)
    return;

  DsConsoleLine *first = lines->pdata[0];
  gboolean folds = last != NULL && ds_log_line_fold(last->entry, first->entry);
  if (folds)
    first->entry->repeats = last->entry->repeats;
  self->newest_frame = DS_CONSOLE_LINE(lines->pdata[lines->len - 1])->entry->frame;
  if (frame != self->newest_frame && gtk_toggle_button_get_active(self->per_frame))
    gtk_filter_changed(self->filter, GTK_FILTER_CHANGE_DIFFERENT);
  g_list_store_splice(self->lines, count - folds, folds, lines->pdata, lines->len);
}

static void
show_lines(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsConsolePanel *self = owner;
  GPtrArray *lines = result;
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
  gboolean at_end = gtk_adjustment_get_value(scroll) + gtk_adjustment_get_page_size(scroll) >=
                    gtk_adjustment_get_upper(scroll) - 30;
  guint count;

  if (lines == NULL) {
    ds_panel_show_failed(owner, _("Cannot Read the Log"), error);
    return;
  }
  append_lines(self, lines);
  count = g_list_model_get_n_items(G_LIST_MODEL(self->lines));
  if (count > DS_CONSOLE_MAX_LINES)
    g_list_store_splice(self->lines, 0, count - DS_CONSOLE_MAX_LINES, NULL, 0);
  update_count(self);

  if (count == 0)
    ds_panel_show_empty(owner, _("No Messages"), _("The program’s output and notes appear here."));
  else
    ds_panel_show_content(owner);
  guint shown = g_list_model_get_n_items(get_shown(self));
  if (at_end && lines->len > 0 && shown > 0)
    ds_list_scroll_to(GTK_WIDGET(self->view), shown - 1);
}

static void
ds_console_panel_update(DsPanel *panel, DsChange changes)
{
  DsConsolePanel *self = DS_CONSOLE_PANEL(panel);
  DsSession *session = ds_selection_get_session(ds_panel_get_selection(panel));

  if (changes & DS_CHANGE_SESSION) {
    g_signal_group_set_target(self->session_signals, session);
    ds_worker_cancel(self->worker);
    g_list_store_remove_all(self->lines);
    gtk_toggle_button_set_active(self->pause, FALSE);
    g_clear_pointer(&self->reader, ds_console_reader_unref);
    if (session != NULL) {
      self->reader = ds_console_reader_new(session);
      ds_panel_show_loading(panel);
    }
  }
  if (self->reader != NULL && (changes & DS_CHANGE_OTHER) &&
      !gtk_toggle_button_get_active(self->pause))
    ds_worker_submit(self->worker, ds_console_reader_ref(self->reader));
}

static gboolean
refresh(gpointer data)
{
  DS_CONSOLE_PANEL(data)->refresh_source = 0;
  ds_panel_queue_update(data, DS_CHANGE_OTHER);
  return G_SOURCE_REMOVE;
}

static void
queue_refresh(DsConsolePanel *self)
{
  if (self->refresh_source == 0)
    self->refresh_source = g_timeout_add(REFRESH_MS, refresh, self);
}

static void
ds_console_panel_dispose(GObject *object)
{
  DsConsolePanel *self = DS_CONSOLE_PANEL(object);

  g_clear_handle_id(&self->refresh_source, g_source_remove);
  g_clear_pointer(&self->worker, ds_worker_free);
  g_clear_pointer(&self->reader, ds_console_reader_unref);
  ds_log_filter_clear(&self->choice);
  g_clear_object(&self->session_signals);
  g_clear_object(&self->filter);
  g_clear_object(&self->lines);
  G_OBJECT_CLASS(ds_console_panel_parent_class)->dispose(object);
}

static void
ds_console_panel_class_init(DsConsolePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_console_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_console_panel_update;
  gtk_widget_class_install_action(widget_class, "console.copy", NULL, copy);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "console.copy",
                                      NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-console-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsConsolePanel, count);
  gtk_widget_class_bind_template_child(widget_class, DsConsolePanel, pattern);
  gtk_widget_class_bind_template_child(widget_class, DsConsolePanel, pause);
  gtk_widget_class_bind_template_child(widget_class, DsConsolePanel, per_frame);
  gtk_widget_class_bind_template_child(widget_class, DsConsolePanel, severities);
  gtk_widget_class_bind_template_child(widget_class, DsConsolePanel, sources);
  gtk_widget_class_bind_template_callback(widget_class, queue_refresh);
  gtk_widget_class_bind_template_child(widget_class, DsConsolePanel, search);
  gtk_widget_class_bind_template_child(widget_class, DsConsolePanel, view);
  gtk_widget_class_bind_template_callback(widget_class, on_bind);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_setup);
}

static void
ds_console_panel_init(DsConsolePanel *self)
{
  g_autoptr(GtkMultiSelection) selection = NULL;

  gtk_widget_init_template(GTK_WIDGET(self));
  self->lines = g_list_store_new(DS_TYPE_CONSOLE_LINE);
  self->filter = GTK_FILTER(gtk_custom_filter_new(matches, self, NULL));
  selection = gtk_multi_selection_new(G_LIST_MODEL(gtk_filter_list_model_new(
      g_object_ref(G_LIST_MODEL(self->lines)), g_object_ref(self->filter))));
  gtk_list_view_set_model(self->view, GTK_SELECTION_MODEL(selection));

  self->worker =
      ds_worker_new(read_lines, show_lines, self, (GDestroyNotify)ds_console_reader_unref,
                    (GDestroyNotify)g_ptr_array_unref);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  g_signal_group_connect_swapped(self->session_signals, "log-added", G_CALLBACK(queue_refresh),
                                 self);
  g_signal_group_connect_swapped(self->session_signals, "run-changed", G_CALLBACK(queue_refresh),
                                 self);
}
