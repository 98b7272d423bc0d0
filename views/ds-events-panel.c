#include "config.h"

#include <glib/gi18n.h>

#include "views/ds-event-row.h"
#include "views/ds-events-panel-private.h"
#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"

static const struct {
  const char *id, *title;
  gboolean descending; /* at first */
} sorts[] = {
    [DS_SORT_EVENT] = {"event", N_("Event"), FALSE},
    [DS_SORT_CALL] = {"call", NULL, FALSE},
    [DS_SORT_PRIMITIVES] = {"primitives", N_("Prims"), TRUE},
    [DS_SORT_PIXELS_CHANGED] = {"pixels", N_("Pixels"), TRUE},
    [DS_SORT_PROGRAM] = {"program", N_("Program"), FALSE},
    [DS_SORT_COST] = {"cost", NULL, TRUE},
};

typedef struct {
  DsCapture *capture;
  char *filter;
  DsEventSort sort;
  gboolean descending;
} Query;

enum {
  PROP_SORT = 1,
  PROP_ONLY_BOOKMARKS
};

G_DEFINE_FINAL_TYPE(DsEventsPanel, ds_events_panel, DS_TYPE_PANEL)

static DsSelection *
get_selection(DsEventsPanel *self)
{
  return ds_panel_get_selection(DS_PANEL(self));
}

/* The selection may have moved on to a capture that this panel has not been told of yet. */
static DsProfile *
get_profile(DsEventsPanel *self)
{
  DsProfile *profile = self->profiling ? ds_profiling_get_profile(self->profiling) : NULL;

  return profile && ds_profile_get_capture(profile) == self->capture ? profile : NULL;
}

const DsOutlineRow *
ds_events_panel_get_row(DsEventsPanel *self, guint position)
{
  return position < self->rows->len ? &g_array_index(self->rows, DsOutlineRow, position) : NULL;
}

void
ds_events_panel_focus_selected(DsEventsPanel *self)
{
  if (!gtk_widget_get_focus_child(GTK_WIDGET(self->list)))
    return;
  for (GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self->list)); row;
       row = gtk_widget_get_next_sibling(row))
    if (gtk_widget_get_state_flags(row) & GTK_STATE_FLAG_SELECTED)
      gtk_widget_grab_focus(row);
}

void
ds_events_panel_select_row(DsEventsPanel *self, int position)
{
  self->updating = TRUE;
  gtk_single_selection_set_selected(self->chosen, position);
  self->updating = FALSE;
  if (position < 0)
    return;
  ds_list_reveal(self->list, position);
  ds_events_panel_focus_selected(self);
}

/* A heading stands for its last event, so one that the user chose may stay selected. */
void
ds_events_panel_follow_selection(DsEventsPanel *self)
{
  const DsOutlineRow *row =
      ds_events_panel_get_row(self, gtk_single_selection_get_selected(self->chosen));
  guint event = ds_selection_get_event(get_selection(self));

  if (!row || row->event->number != event)
    ds_events_panel_select_row(self, ds_event_outline_find(self->rows, event));
}

static void
show_status(DsEventsPanel *self, const char *text, gboolean is_error)
{
  ds_label_show_text(self->status, text);
  ds_widget_set_class(self->status, "error", is_error);
  ds_widget_set_class(self->search, "error", is_error);
}

void
ds_events_panel_rebuild_rows(DsEventsPanel *self)
{
  g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autofree char *status = NULL;

  for (guint i = 0; self->events && i < self->events->len; i++) {
    guint event = g_array_index(self->events, guint, i);

    if (!self->only_bookmarks || ds_selection_has_bookmark(get_selection(self), event))
      g_array_append_val(events, event);
  }
  /* Unselecting fills a row again, so it must come while the old rows still exist. */
  self->updating = TRUE;
  gtk_single_selection_set_selected(self->chosen, GTK_INVALID_LIST_POSITION);
  g_array_unref(self->rows);
  self->rows = ds_event_outline_new(self->capture, events, self->nested, self->collapsed);
  ds_row_model_reset(self->model, self->rows->len);
  self->updating = FALSE;

  guint total = self->events ? ds_capture_get_n_events(self->capture) : 0;
  if (events->len == 0 && total > 0)
    status =
        g_strdup(self->only_bookmarks ? _("No bookmarked event matches. Ctrl+B adds a bookmark.")
                                      : _("No event matches the filter."));
  else if (events->len < total)
    status =
        g_strdup_printf(ngettext("%u of %u event", "%u of %u events", total), events->len, total);
  show_status(self, status, FALSE);
}

static void
query_free(gpointer data)
{
  Query *query = data;

  g_object_unref(query->capture);
  g_free(query->filter);
  g_free(query);
}

static gpointer
query_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  const Query *query = data;

  return ds_event_query(query->capture, query->filter, query->sort, query->descending, cancellable,
                        error);
}

static void
on_queried(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsEventsPanel *self = owner;
  const Query *query = data;

  ds_panel_show_content(DS_PANEL(self));
  if (!result) {
    show_status(self, error->message, TRUE);
    return;
  }
  g_clear_pointer(&self->events, g_array_unref);
  self->events = g_array_ref(result);
  self->nested = query->sort == DS_SORT_EVENT && !query->descending;
  ds_events_panel_rebuild_rows(self);
  ds_list_reveal(self->list, 0);
  if (query->sort == DS_SORT_EVENT)
    ds_events_panel_follow_selection(self);
}

static void
run_query(DsEventsPanel *self)
{
  ds_worker_cancel(self->worker);
  if (self->capture) {
    Query query = {g_object_ref(self->capture), g_strdup(gtk_editable_get_text(self->search)),
                   self->sort, self->descending};

    ds_worker_submit(self->worker, g_memdup2(&query, sizeof query));
  }
}

/* The headings above the selected event may be far out of sight. */
static void
show_place(DsEventsPanel *self)
{
  const DsEvent *event = ds_selection_get_event_info(get_selection(self));
  g_autofree char *place = event ? ds_event_dup_place(event) : NULL;

  ds_label_show_text(self->place, place);
}

static void
on_profile_changed(DsEventsPanel *self)
{
  if (!self->model || !get_profile(self))
    return;
  ds_row_model_reset(self->model, self->rows->len);
  if (self->sort == DS_SORT_COST)
    run_query(self);
}

static void
ds_events_panel_update(DsPanel *panel, DsChange changes)
{
  DsEventsPanel *self = DS_EVENTS_PANEL(panel);
  guint n_bookmarks;

  if (!self->profiling) {
    self->profiling = ds_profiling_get(get_selection(self));
    g_signal_connect_object(self->profiling, "profile-changed", G_CALLBACK(on_profile_changed),
                            self, G_CONNECT_SWAPPED);
  }
  if (changes & DS_CHANGE_CAPTURE) {
    g_clear_pointer(&self->events, g_array_unref);
    g_hash_table_remove_all(self->collapsed);
    ds_events_panel_rebuild_rows(self);
    g_set_object(&self->capture, ds_selection_get_capture(get_selection(self)));
    run_query(self);
    if (self->capture)
      ds_panel_show_loading(panel);
    else
      ds_panel_show_no_capture(panel);
  }

  g_object_get(get_selection(self), "bookmarks", &n_bookmarks, NULL);
  if (n_bookmarks != self->n_bookmarks && self->only_bookmarks)
    ds_events_panel_rebuild_rows(self);
  else if (n_bookmarks != self->n_bookmarks)
    ds_row_model_reset(self->model, self->rows->len);
  self->n_bookmarks = n_bookmarks;
  if (changes & DS_CHANGE_EVENT) {
    ds_events_panel_follow_selection(self);
    show_place(self);
  }
}

static void
on_row_chosen(DsEventsPanel *self)
{
  const DsOutlineRow *row =
      ds_events_panel_get_row(self, gtk_single_selection_get_selected(self->chosen));

  if (row && !self->updating)
    ds_selection_set_event(get_selection(self), row->event->number);
}

void
ds_events_panel_toggle_heading(DsEventsPanel *self, guint position)
{
  const DsOutlineRow *row = ds_events_panel_get_row(self, position);

  if (!g_hash_table_remove(self->collapsed, row->subject))
    g_hash_table_add(self->collapsed, (gpointer)row->subject);
  ds_events_panel_rebuild_rows(self);

  /* The heading must stay under the pointer, so the list does not scroll to the selection. */
  self->updating = TRUE;
  gtk_single_selection_set_selected(
      self->chosen, ds_event_outline_find(self->rows, ds_selection_get_event(get_selection(self))));
  self->updating = FALSE;
}

static void
on_row_activated(DsEventsPanel *self, guint position)
{
  const DsOutlineRow *row = ds_events_panel_get_row(self, position);

  if (row && row->kind != DS_OUTLINE_ROW_EVENT)
    ds_events_panel_toggle_heading(self, position);
  else
    ds_selection_reveal(get_selection(self), "image");
}

static void
on_arrow_clicked(DsEventsPanel *self, GtkWidget *cell)
{
  on_row_activated(self, ds_row_model_find_row(self->model, cell));
}

static GtkWidget *
create_cell(gpointer owner)
{
  GtkWidget *cell = ds_event_row_new();

  g_signal_connect_swapped(cell, "toggled", G_CALLBACK(on_arrow_clicked), owner);
  return cell;
}

static void
fill_cell(gpointer owner, GtkWidget *cell, guint position, guint column)
{
  DsEventsPanel *self = owner;
  const DsOutlineRow *row = ds_events_panel_get_row(self, position);

  ds_event_row_set(DS_EVENT_ROW(cell), self->capture, get_profile(self), row,
                   row->kind == DS_OUTLINE_ROW_EVENT &&
                       ds_selection_has_bookmark(get_selection(self), row->event->number));
}

static void
show_sort(DsEventsPanel *self)
{
  for (GtkWidget *button = gtk_widget_get_first_child(self->header); button;
       button = gtk_widget_get_next_sibling(button)) {
    const char *id =
        g_variant_get_string(gtk_actionable_get_action_target_value(GTK_ACTIONABLE(button)), NULL);

    for (DsEventSort sort = 0; sort < G_N_ELEMENTS(sorts); sort++) {
      if (!g_str_equal(id, sorts[sort].id))
        continue;

      const char *arrow = sort != self->sort ? "" : self->descending ? "▾" : "▴";
      g_autofree char *text = g_strconcat(_(sorts[sort].title), arrow, NULL);
      gtk_label_set_text(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))), text);
      ds_widget_set_class(button, "sorted", sort == self->sort);
    }
  }
}

/* Choosing the same order again reverses it. */
static void
set_sort(DsEventsPanel *self, const char *id)
{
  for (DsEventSort sort = 0; sort < G_N_ELEMENTS(sorts); sort++) {
    if (g_strcmp0(id, sorts[sort].id) == 0) {
      self->descending = sort == self->sort ? !self->descending : sorts[sort].descending;
      self->sort = sort;
    }
  }
  if (self->sort == DS_SORT_COST && !get_profile(self))
    ds_panel_toast(GTK_WIDGET(self), _("This capture was not profiled, so it has no costs"));
  show_sort(self);
  run_query(self);
}

static void
ds_events_panel_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DsEventsPanel *self = DS_EVENTS_PANEL(object);

  if (id == PROP_SORT)
    g_value_set_string(value, sorts[self->sort].id);
  else
    g_value_set_boolean(value, self->only_bookmarks);
}

static void
ds_events_panel_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DsEventsPanel *self = DS_EVENTS_PANEL(object);

  if (id == PROP_SORT) {
    set_sort(self, g_value_get_string(value));
  } else {
    self->only_bookmarks = g_value_get_boolean(value);
    ds_events_panel_rebuild_rows(self);
    ds_events_panel_follow_selection(self);
  }
}

static void
ds_events_panel_dispose(GObject *object)
{
  DsEventsPanel *self = DS_EVENTS_PANEL(object);

  self->updating = TRUE;
  g_clear_pointer(&self->worker, ds_worker_free);
  if (self->model)
    ds_row_model_reset(self->model, 0);
  g_clear_object(&self->model);
  G_OBJECT_CLASS(ds_events_panel_parent_class)->dispose(object);
  g_clear_pointer(&self->events, g_array_unref);
  g_clear_pointer(&self->rows, g_array_unref);
  g_clear_pointer(&self->collapsed, g_hash_table_unref);
  g_clear_object(&self->capture);
}

static void
ds_events_panel_class_init(DsEventsPanelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = ds_events_panel_get_property;
  object_class->set_property = ds_events_panel_set_property;
  object_class->dispose = ds_events_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_events_panel_update;
  g_object_class_install_property(object_class, PROP_SORT,
                                  g_param_spec_string("sort", NULL, NULL, "event", flags));
  g_object_class_install_property(object_class, PROP_ONLY_BOOKMARKS,
                                  g_param_spec_boolean("only-bookmarks", NULL, NULL, FALSE, flags));

  gtk_widget_class_install_property_action(widget_class, "events.sort", "sort");
  gtk_widget_class_install_property_action(widget_class, "events.only-bookmarks", "only-bookmarks");

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-events-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsEventsPanel, search);
  gtk_widget_class_bind_template_child(widget_class, DsEventsPanel, header);
  gtk_widget_class_bind_template_child(widget_class, DsEventsPanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsEventsPanel, status);
  gtk_widget_class_bind_template_child(widget_class, DsEventsPanel, place);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, run_query);
  ds_events_panel_install_actions(widget_class);
}

static void
ds_events_panel_init(DsEventsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->rows = g_array_new(FALSE, FALSE, sizeof(DsOutlineRow));
  self->collapsed = g_hash_table_new(NULL, NULL);
  self->worker =
      ds_worker_new(query_in_thread, on_queried, self, query_free, (GDestroyNotify)g_array_unref);
  self->model = ds_row_model_new(self);
  self->chosen = ds_row_model_attach(self->model, self->list, create_cell, fill_cell);
  g_signal_connect_object(self->chosen, "notify::selected", G_CALLBACK(on_row_chosen), self,
                          G_CONNECT_SWAPPED);
  show_sort(self);
}
