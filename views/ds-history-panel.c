#include "config.h"

#include "views/ds-history-panel.h"

#include <glib/gi18n.h>

#include "model/ds-pixel-history.h"
#include "model/ds-worker.h"
#include "views/ds-format.h"
#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"
#include "views/ds-row-model.h"
#include "views/ds-subresource-bar.h"

/* One pixel of one plane, over the whole frame. */
typedef struct {
  DsCapture *capture;
  DsImageRef image;
  guint x, y;
  DsPixelFormat format;
} Query;

struct _DsHistoryPanel {
  DsPanel parent_instance;

  GtkLabel *heading, *count;
  GtkListView *list;

  DsWorker *worker;
  DsRowModel *model;
  GtkSingleSelection *chosen;
  Query asked; /* its capture is only compared */
  Query shown;
  GArray *changes;
  gboolean updating;
};

/* The grid of a row. */
enum {
  ROW_TITLE,
  ROW_DOUBT,
  ROW_BEFORE,
  ROW_AFTER
};
enum {
  COLUMN_NAME,
  COLUMN_SWATCH,
  COLUMN_VALUE,
  N_COLUMNS
};

G_DEFINE_FINAL_TYPE(DsHistoryPanel, ds_history_panel, DS_TYPE_PANEL)

static const DsPixelChange *
get_change(DsHistoryPanel *self, guint position)
{
  if (!self->changes || position >= self->changes->len)
    return NULL;
  return &g_array_index(self->changes, DsPixelChange, position);
}

static gboolean
is_same_plane(const DsImageRef *a, const DsImageRef *b)
{
  return a->resource == b->resource && a->aspect == b->aspect && a->level == b->level &&
         a->layer == b->layer && a->sample == b->sample;
}

static void
query_free(gpointer data)
{
  g_object_unref(((Query *)data)->capture);
  g_free(data);
}

static gpointer
query_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  Query *query = data;

  if (!ds_image_query(query->capture, &query->image, NULL, NULL, &query->format, error))
    return NULL;
  return ds_pixel_history(query->capture, &query->image, query->x, query->y, error);
}

/* Marks the change that gave the pixel its value at the selected event. */
static void
follow_selection(DsHistoryPanel *self)
{
  guint event = ds_selection_get_event(ds_panel_get_selection(DS_PANEL(self)));
  const DsPixelChange *change;
  guint next = 0;

  while ((change = get_change(self, next)) && change->event <= event)
    next++;
  self->updating = TRUE;
  gtk_single_selection_set_selected(self->chosen, next > 0 ? next - 1 : GTK_INVALID_LIST_POSITION);
  self->updating = FALSE;
  if (next > 0)
    ds_list_reveal(self->list, next - 1);
}

/* Takes `changes`; without them, `query` is NULL. */
static void
set_changes(DsHistoryPanel *self, const Query *query, GArray *changes)
{
  g_clear_pointer(&self->changes, g_array_unref);
  g_clear_object(&self->shown.capture);
  self->changes = changes;
  if (query) {
    self->shown = *query;
    g_object_ref(query->capture);
  }
  self->updating = TRUE;
  ds_row_model_reset(self->model, changes ? changes->len : 0);
  self->updating = FALSE;
}

static void
on_queried(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsHistoryPanel *self = owner;
  const Query *query = data;

  if (!result) {
    set_changes(self, NULL, NULL);
    ds_panel_show_empty(DS_PANEL(self), _("No History for This Pixel"), error->message);
    return;
  }
  set_changes(self, query, g_array_ref(result));

  guint n_changes = self->changes->len;
  const char *title = ds_capture_get_resource_title(query->capture, query->image.resource);
  g_autofree char *heading =
      g_strdup_printf(query->image.aspect == DS_ASPECT_COLOR   ? _("%u, %u in %s")
                      : query->image.aspect == DS_ASPECT_DEPTH ? _("Depth at %u, %u in %s")
                                                               : _("Stencil at %u, %u in %s"),
                      query->x, query->y, title);
  g_autofree char *count =
      g_strdup_printf(ngettext("%u change", "%u changes", n_changes), n_changes);

  if (n_changes == 0) {
    ds_panel_show_empty(DS_PANEL(self), heading, _("No event of this frame changed this pixel."));
    return;
  }
  ds_label_show_text(self->heading, heading);
  ds_label_show_text(self->count, count);
  ds_panel_show_content(DS_PANEL(self));
  follow_selection(self);
}

static void
ds_history_panel_update(DsPanel *panel, DsChange changes)
{
  DsHistoryPanel *self = DS_HISTORY_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);
  Query query = {.capture = ds_selection_get_capture(selection)};

  if (changes & DS_CHANGE_CAPTURE) {
    ds_worker_cancel(self->worker);
    set_changes(self, NULL, NULL);
    self->asked.capture = NULL;
  }
  if (!query.capture || !ds_selection_get_pixel(selection, &query.x, &query.y) ||
      !ds_selection_get_image(selection, &query.image)) {
    ds_worker_cancel(self->worker);
    self->asked.capture = NULL;
    if (query.capture)
      ds_panel_show_empty(panel, _("No Pixel Picked"),
                          _("Click a pixel of the image to list the events that changed it."));
    else
      ds_panel_show_no_capture(panel);
    return;
  }

  if (self->asked.capture && query.x == self->asked.x && query.y == self->asked.y &&
      is_same_plane(&query.image, &self->asked.image)) {
    follow_selection(self);
    return;
  }
  query.image.event = ds_capture_get_n_events(query.capture);
  query.image.after = TRUE;
  self->asked = query;
  g_object_ref(query.capture);
  ds_worker_submit(self->worker, g_memdup2(&query, sizeof query));
  ds_panel_show_loading(panel);
}

/* The image stays on view, even where the event has another as its main output. */
static void
jump_to(DsHistoryPanel *self, guint position)
{
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(self));
  const DsPixelChange *change = get_change(self, position);
  DsImageRef image;

  if (!change || self->updating)
    return;
  ds_selection_set_event(selection, change->event);
  if (!ds_selection_get_image(selection, &image) || !is_same_plane(&image, &self->shown.image) ||
      ds_selection_get_view(selection)->kind == DS_VIEW_INPUT) {
    DsView view = {.kind = DS_VIEW_RESOURCE, .resource = self->shown.image.resource};

    ds_view_take_part(&view, &self->shown.image);
    ds_selection_set_view(selection, &view);
  }
}

static void
on_row_chosen(DsHistoryPanel *self)
{
  jump_to(self, gtk_single_selection_get_selected(self->chosen));
}

/* A click on the marked row changes no selection, yet must jump too. */
static void
on_cell_clicked(DsHistoryPanel *self, int n_press, double x, double y, GtkEventController *click)
{
  jump_to(self, ds_row_model_find_row(self->model, gtk_event_controller_get_widget(click)));
}

static GtkWidget *
create_cell(gpointer owner)
{
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 8, "row-spacing", 1, NULL);
  GtkGesture *click = gtk_gesture_click_new();

  gtk_grid_attach(grid, GTK_WIDGET(ds_label_new_ellipsized("history-title")), 0, ROW_TITLE,
                  N_COLUMNS, 1);
  gtk_grid_attach(grid, GTK_WIDGET(ds_label_new_ellipsized("caption warning")), 0, ROW_DOUBT,
                  N_COLUMNS, 1);
  for (int row = ROW_BEFORE; row <= ROW_AFTER; row++) {
    GtkLabel *name = ds_label_new_ellipsized("caption dim-label");
    GtkLabel *value = ds_label_new_ellipsized("caption numeric");

    g_object_set(name, "label", row == ROW_BEFORE ? _("Before") : _("After"), "ellipsize",
                 PANGO_ELLIPSIZE_NONE, NULL);
    gtk_widget_set_hexpand(GTK_WIDGET(value), TRUE);
    gtk_grid_attach(grid, GTK_WIDGET(name), COLUMN_NAME, row, 1, 1);
    gtk_grid_attach(grid, ds_swatch_new(), COLUMN_SWATCH, row, 1, 1);
    gtk_grid_attach(grid, GTK_WIDGET(value), COLUMN_VALUE, row, 1, 1);
  }
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_cell_clicked), owner);
  gtk_widget_add_controller(GTK_WIDGET(grid), GTK_EVENT_CONTROLLER(click));
  return GTK_WIDGET(grid);
}

static void
show_value(DsHistoryPanel *self, GtkGrid *grid, int row, const DsPixel *pixel)
{
  GtkWidget *label = gtk_grid_get_child_at(grid, COLUMN_VALUE, row);
  g_autofree char *text = pixel->n_channels > 0 ? ds_pixel_to_string(pixel, &self->shown.format)
                                                : g_strdup(_("Not recorded"));

  ds_swatch_show_pixel(DS_SWATCH(gtk_grid_get_child_at(grid, COLUMN_SWATCH, row)), pixel);
  ds_label_show_text(GTK_LABEL(label), text);
  gtk_widget_set_tooltip_text(label, text);
}

static void
fill_cell(gpointer owner, GtkWidget *cell, guint position, guint column)
{
  DsHistoryPanel *self = owner;
  GtkGrid *grid = GTK_GRID(cell);
  const DsPixelChange *change = get_change(self, position);
  const DsEvent *event = ds_capture_get_event(self->shown.capture, change->event);
  g_autofree char *call = event ? ds_event_describe(event) : g_strdup("");

  const char *place = !event ? "" : event->group ? event->group->name : event->pass->name;
  g_autofree char *title = g_strdup_printf("%u  %s · %s", change->event, place, call);
  g_autofree char *doubt =
      change->first_event < change->event
          ? g_strdup_printf(_("Or any event from %u on: read together"), change->first_event)
          : NULL;

  ds_label_show_text(GTK_LABEL(gtk_grid_get_child_at(grid, 0, ROW_TITLE)), title);
  ds_label_show_text(GTK_LABEL(gtk_grid_get_child_at(grid, 0, ROW_DOUBT)), doubt);
  show_value(self, grid, ROW_BEFORE, &change->before);
  show_value(self, grid, ROW_AFTER, &change->after);
}

static void
ds_history_panel_dispose(GObject *object)
{
  DsHistoryPanel *self = DS_HISTORY_PANEL(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  if (self->model)
    set_changes(self, NULL, NULL);
  g_clear_object(&self->model);
  G_OBJECT_CLASS(ds_history_panel_parent_class)->dispose(object);
}

static void
ds_history_panel_class_init(DsHistoryPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_history_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_history_panel_update;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-history-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsHistoryPanel, heading);
  gtk_widget_class_bind_template_child(widget_class, DsHistoryPanel, count);
  gtk_widget_class_bind_template_child(widget_class, DsHistoryPanel, list);
  gtk_widget_class_bind_template_callback(widget_class, jump_to);
}

static void
ds_history_panel_init(DsHistoryPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->worker =
      ds_worker_new(query_in_thread, on_queried, self, query_free, (GDestroyNotify)g_array_unref);
  self->model = ds_row_model_new(self);
  self->chosen = ds_row_model_attach(self->model, self->list, create_cell, fill_cell);
  g_signal_connect_object(self->chosen, "notify::selected", G_CALLBACK(on_row_chosen), self,
                          G_CONNECT_SWAPPED);
}
