#include "config.h"

#include "views/ds-captures-panel.h"

#include <glib/gi18n.h>

#include "model/conditions/ds-conditions.h"
#include "model/ds-selection.h"
#include "model/ds-session.h"
#include "model/ds-worker.h"
#include "model/edits/ds-edit-history.h"

#define BATCH 16

struct _DsCapturesPanel {
  DsPanel parent_instance;
  GtkListBox *list;
  GtkViewport *viewport;
  GSignalGroup *session_signals;
  DsWorker *reader;
  GHashTable *rows; /* by capture number */
  gboolean reveal_selected;
};

G_DEFINE_FINAL_TYPE(DsCapturesPanel, ds_captures_panel, DS_TYPE_PANEL)

typedef struct {
  DsSession *session;
  GHashTable *known; /* the numbers that have a row */
} Request;

typedef struct {
  DsCaptureInfo *info;
  GdkTexture *thumbnail; /* may be NULL */
  char *conditions;      /* likewise */
} Entry;

static void
request_free(gpointer data)
{
  Request *request = data;

  g_object_unref(request->session);
  g_hash_table_unref(request->known);
  g_free(request);
}

static void
entry_clear(gpointer data)
{
  Entry *entry = data;

  ds_capture_info_free(entry->info);
  g_clear_object(&entry->thumbnail);
  g_free(entry->conditions);
}

static GdkTexture *
read_thumbnail(DsSession *session, guint number)
{
  guint width = 0;
  guint height = 0;
  g_autoptr(GBytes) pixels = ds_session_read_thumbnail(session, number, &width, &height, NULL);

  if (pixels == NULL || width == 0 || height == 0)
    return NULL;
  return gdk_memory_texture_new((int)width, (int)height, GDK_MEMORY_R8G8B8A8, pixels,
                                (gsize)width * 4);
}

static char *
describe_changes(const DsConditions *conditions, const DsEditedCapture *edited)
{
  g_autofree char *summary = ds_conditions_summarize(conditions);
  g_autofree char *edits = edited != NULL ? ds_edited_capture_describe(edited) : NULL;

  return edits != NULL ? g_strjoin(", ", edits, summary, NULL) : g_steal_pointer(&summary);
}

static gpointer
read_entries(gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;
  g_autoptr(GPtrArray) captures = ds_session_list_captures(request->session, error);
  g_autoptr(DsConditionHistory) history =
      captures != NULL ? ds_condition_history_read(request->session, error) : NULL;
  g_autoptr(DsEditHistory) edits =
      history != NULL ? ds_edit_history_read(request->session, error) : NULL;
  GArray *entries;

  if (edits == NULL)
    return NULL;
  entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(entries, entry_clear);
  for (guint i = captures->len; i-- > 0 && entries->len < BATCH;) {
    const DsCaptureInfo *info = captures->pdata[i];

    if (!info->live && !g_hash_table_contains(request->known, GUINT_TO_POINTER(info->number))) {
      DsConditions conditions = ds_condition_history_get_for_capture(history, info);
      const DsEditedCapture *edited = ds_edit_history_find_capture(edits, info->number);
      Entry entry = {g_ptr_array_steal_index(captures, i),
                     read_thumbnail(request->session, info->number),
                     describe_changes(&conditions, edited)};

      g_array_append_val(entries, entry);
    }
  }
  return entries;
}

static char *
describe_contents(const DsCaptureInfo *info)
{
  g_autofree char *size = g_format_size(info->bytes);

  return g_strdup_printf(ngettext("%u event · %s", "%u events · %s", info->events), info->events,
                         size);
}

static const char *
describe_limits(const DsCaptureInfo *info)
{
  if (!info->complete)
    return _("Incomplete");
  if (g_strcmp0(info->level, "pass") == 0)
    return _("Pass images");
  return g_strcmp0(info->level, "state") == 0 ? _("No images") : NULL;
}

static GtkWidget *
create_row(const Entry *entry)
{
  const DsCaptureInfo *info = entry->info;
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/drawscope/views/ds-captures-row.ui");
  GObject *row = gtk_builder_get_object(builder, "row");
  g_autofree char *frame = g_strdup_printf("%" G_GUINT64_FORMAT, info->frame);
  g_autofree char *title = g_strdup_printf(_("Frame %s"), frame);
  g_autofree char *name = g_strdup_printf(_("Capture %u, frame %s"), info->number, frame);
  g_autofree char *number = g_strdup_printf("%u", info->number);
  g_autofree char *contents = describe_contents(info);
  const char *limits = describe_limits(info);

  g_object_set(gtk_builder_get_object(builder, "picture"), "paintable", entry->thumbnail, NULL);
  g_object_set(gtk_builder_get_object(builder, "number"), "label", number, NULL);
  g_object_set(gtk_builder_get_object(builder, "title"), "label", title, NULL);
  g_object_set(gtk_builder_get_object(builder, "contents"), "label", contents, NULL);
  g_object_set(gtk_builder_get_object(builder, "limits"), "label", limits, "visible",
               limits != NULL, "tooltip-text", info->reason, NULL);
  g_object_set(gtk_builder_get_object(builder, "conditions"), "label", entry->conditions, "visible",
               entry->conditions != NULL, "tooltip-text", entry->conditions, NULL);
  if (!info->complete)
    gtk_widget_add_css_class(GTK_WIDGET(gtk_builder_get_object(builder, "limits")), "warning");
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_object_set_data(row, "number", GUINT_TO_POINTER(info->number));
  return g_object_ref(GTK_WIDGET(row));
}

static guint
get_number(GtkListBoxRow *row)
{
  return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(row), "number"));
}

static int
newest_first(GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
  return get_number(a) < get_number(b) ? 1 : -1;
}

/* Runs after a layout too, since a new row has no place until then. */
static void
reveal_selected(DsCapturesPanel *self)
{
  GtkWidget *row = GTK_WIDGET(gtk_list_box_get_selected_row(self->list));
  graphene_rect_t bounds;

  if (!self->reveal_selected || row == NULL || gtk_widget_get_height(row) == 0 ||
      !gtk_widget_compute_bounds(row, GTK_WIDGET(self->list), &bounds))
    return;
  self->reveal_selected = FALSE;
  gtk_adjustment_clamp_page(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->viewport)),
                            bounds.origin.y, bounds.origin.y + bounds.size.height + 6);
}

static gboolean
reveal_on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  DsCapturesPanel *self = DS_CAPTURES_PANEL(widget);

  reveal_selected(self);
  return self->reveal_selected && gtk_widget_get_mapped(GTK_WIDGET(self->list)) &&
         gtk_list_box_get_selected_row(self->list) != NULL;
}

static void
sync_selected(DsCapturesPanel *self)
{
  DsCapture *capture = ds_selection_get_capture(ds_panel_get_selection(DS_PANEL(self)));
  GtkListBoxRow *row = g_hash_table_lookup(
      self->rows, GUINT_TO_POINTER(capture != NULL ? ds_capture_get_number(capture) : 0));

  gtk_list_box_select_row(self->list, row);
  self->reveal_selected = TRUE;
  gtk_widget_add_tick_callback(GTK_WIDGET(self), reveal_on_tick, NULL, NULL);
}

static void
request_entries(DsCapturesPanel *self)
{
  ds_panel_queue_update(DS_PANEL(self), DS_CHANGE_OTHER);
}

static void
show_entries(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsCapturesPanel *self = owner;
  GArray *entries = result;

  if (entries == NULL) {
    ds_panel_show_failed(owner, _("Cannot List the Captures"), error);
    return;
  }
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    g_autoptr(GtkWidget) row = create_row(entry);

    if (g_hash_table_contains(self->rows, GUINT_TO_POINTER(entry->info->number)))
      continue;
    g_hash_table_insert(self->rows, GUINT_TO_POINTER(entry->info->number), row);
    gtk_list_box_append(self->list, row);
  }
  if (entries->len == BATCH)
    request_entries(self);
  if (entries->len > 0)
    sync_selected(self);
  if (g_hash_table_size(self->rows) > 0)
    ds_panel_show_content(owner);
  else
    ds_panel_show_empty(owner, _("No Captures"), _("Press F12 while a program runs."));
}

static void
ds_captures_panel_update(DsPanel *panel, DsChange changes)
{
  DsCapturesPanel *self = DS_CAPTURES_PANEL(panel);
  DsSession *session = ds_selection_get_session(ds_panel_get_selection(panel));
  g_autoptr(GList) numbers = NULL;
  GtkListBoxRow *row;
  Request *request;

  if (changes & DS_CHANGE_SESSION) {
    g_signal_group_set_target(self->session_signals, session);
    ds_worker_cancel(self->reader);
    g_hash_table_remove_all(self->rows);
    while ((row = gtk_list_box_get_row_at_index(self->list, 0)) != NULL)
      gtk_list_box_remove(self->list, GTK_WIDGET(row));
  }
  if (changes & DS_CHANGE_CAPTURE)
    sync_selected(self);
  if (session == NULL || !(changes & DS_CHANGE_OTHER))
    return;

  request = g_new(Request, 1);
  *request = (Request){g_object_ref(session), g_hash_table_new(NULL, NULL)};
  numbers = g_hash_table_get_keys(self->rows);
  for (GList *link = numbers; link != NULL; link = link->next)
    g_hash_table_add(request->known, link->data);
  ds_worker_submit(self->reader, request);
}

static void
on_row_activated(DsCapturesPanel *self, GtkListBoxRow *row)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "win.select-capture", "u", get_number(row));
}

static void
ds_captures_panel_dispose(GObject *object)
{
  DsCapturesPanel *self = DS_CAPTURES_PANEL(object);

  g_clear_pointer(&self->reader, ds_worker_free);
  g_clear_pointer(&self->rows, g_hash_table_unref);
  g_clear_object(&self->session_signals);
  G_OBJECT_CLASS(ds_captures_panel_parent_class)->dispose(object);
}

static void
ds_captures_panel_class_init(DsCapturesPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_captures_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_captures_panel_update;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-captures-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCapturesPanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsCapturesPanel, viewport);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void
ds_captures_panel_init(DsCapturesPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_list_box_set_sort_func(self->list, newest_first, NULL, NULL);
  self->rows = g_hash_table_new(NULL, NULL);
  self->reader =
      ds_worker_new(read_entries, show_entries, self, request_free, (GDestroyNotify)g_array_unref);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  g_signal_group_connect_swapped(self->session_signals, "capture-finished",
                                 G_CALLBACK(request_entries), self);
}
