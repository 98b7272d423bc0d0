#include "config.h"

#include "views/ds-pass-view.h"

#include <glib/gi18n.h>

#include "views/ds-list-reveal.h"
#include "views/ds-pass-lanes.h"
#include "views/ds-resource-row.h"
#include "views/ds-row-model.h"
#include "views/ds-sheet-view.h"

#define MAX_LISTED_FEEDS 200

struct _DsPassView {
  AdwBin parent_instance;
  GtkListView *list;
  DsSheetView *details;

  DsRowModel *model;
  GtkSingleSelection *selected;
  DsSelection *selection;
  DsCapture *capture;
  GArray *feeds;
  DsPassLanes *lanes;
  guint focus;
  gboolean following;
};

G_DEFINE_FINAL_TYPE(DsPassView, ds_pass_view, ADW_TYPE_BIN)

static void
draw_lanes(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  DsPassView *self = data;
  guint pass = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(area), "pass"));

  if (self->lanes != NULL)
    ds_pass_lanes_paint(self->lanes, cr, height, pass, self->focus);
}

static GtkWidget *
create_row(gpointer owner)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
  GtkWidget *lanes = gtk_drawing_area_new();

  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(lanes), draw_lanes, owner, NULL);
  gtk_box_append(GTK_BOX(box), lanes);
  gtk_box_append(GTK_BOX(box), ds_resource_row_new());
  return box;
}

static void
fill_row(gpointer owner, GtkWidget *box, guint row, guint column)
{
  DsPassView *self = owner;
  const DsPass *pass = ds_capture_get_pass(self->capture, row + 1);
  GtkWidget *lanes = gtk_widget_get_first_child(box);
  g_autofree char *title = g_strdup_printf("%u. %s", pass->number, pass->name);
  g_autofree char *draws =
      g_strdup_printf(ngettext("%u draw", "%u draws", pass->n_draws), pass->n_draws);
  DsResourceRowInfo info = {title, pass->description, pass->n_draws > 0 ? draws : NULL,
                            .icon_name = "ds-pipeline-symbolic"};

  g_object_set_data(G_OBJECT(lanes), "pass", GUINT_TO_POINTER(pass->number));
  gtk_drawing_area_set_content_width(GTK_DRAWING_AREA(lanes), ds_pass_lanes_get_width(self->lanes));
  gtk_widget_queue_draw(lanes);
  if (pass->n_targets > 0)
    info.image = ds_output_get_image(&pass->targets[0], pass->last_event);
  ds_resource_row_set(DS_RESOURCE_ROW(gtk_widget_get_last_child(box)), self->capture, &info);
}

static void
add_feeds(DsPassView *self, DsSheet *sheet, gboolean incoming)
{
  static const char *const kinds[] = {
      [DS_FEED_SAMPLED] = N_("Sampled"),
      [DS_FEED_COPIED] = N_("Copied"),
      [DS_FEED_CONTINUED] = N_("Drawn on or tested"),
      [DS_FEED_BUFFER] = N_("Buffer"),
  };
  guint count = 0;

  for (guint i = 0; i < self->feeds->len; i++) {
    const DsFeed *feed = &g_array_index(self->feeds, DsFeed, i);
    const DsPass *other = ds_capture_get_pass(self->capture, incoming ? feed->from : feed->to);

    if ((incoming ? feed->to : feed->from) != self->focus || ++count > MAX_LISTED_FEEDS)
      continue;

    DsSheetRow *row = ds_sheet_add_resource(sheet, NULL, _(kinds[feed->kind]), feed->resource);

    row->image.event = feed->event;
    row = ds_sheet_add_printf(sheet, DS_ROW_LINK, incoming ? _("From") : _("To"), "%u. %s",
                              other->number, other->name);
    row->link.event = incoming ? other->last_event : feed->event;
  }
  if (count == 0)
    ds_sheet_add(sheet, DS_ROW_NOTE, NULL,
                 incoming ? _("No earlier pass of this frame.")
                          : _("No later pass of this frame."));
  else if (count > MAX_LISTED_FEEDS)
    ds_sheet_add_printf(sheet, DS_ROW_NOTE, NULL, _("…and %u more."), count - MAX_LISTED_FEEDS);
}

static void
show_details(DsPassView *self, const DsPass *pass)
{
  DsSheet *sheet = ds_sheet_new(self->capture, pass->last_event, NULL);

  ds_sheet_add_section(sheet, _("Fed By"));
  add_feeds(self, sheet, TRUE);
  ds_sheet_add_section(sheet, _("Feeds"));
  add_feeds(self, sheet, FALSE);
  ds_sheet_view_show(self->details, sheet, FALSE);
  ds_sheet_free(sheet);
}

static void
set_capture(DsPassView *self, DsCapture *capture)
{
  ds_row_model_reset(self->model, 0);
  ds_sheet_view_show(self->details, NULL, FALSE);
  g_clear_pointer(&self->feeds, g_array_unref);
  g_clear_pointer(&self->lanes, ds_pass_lanes_free);
  g_set_object(&self->capture, capture);
  self->focus = 0;
  if (capture == NULL)
    return;
  self->feeds = ds_pass_graph_new(capture);
  self->lanes = ds_pass_lanes_new(self->feeds, ds_capture_get_n_passes(capture));
}

void
ds_pass_view_follow(DsPassView *self, DsSelection *selection)
{
  const DsEvent *event = ds_selection_get_event_info(selection);

  g_set_object(&self->selection, selection);
  self->following = TRUE;
  if (self->capture != ds_selection_get_capture(selection))
    set_capture(self, ds_selection_get_capture(selection));
  if (self->feeds != NULL && event != NULL && event->pass->number != self->focus) {
    self->focus = event->pass->number;
    ds_row_model_reset(self->model, ds_capture_get_n_passes(self->capture));
    gtk_single_selection_set_selected(self->selected, self->focus - 1);
    ds_list_scroll_to(GTK_WIDGET(self->list), self->focus - 1);
    show_details(self, event->pass);
  }
  self->following = FALSE;
}

static void
on_selected(DsPassView *self)
{
  guint row = gtk_single_selection_get_selected(self->selected);

  if (!self->following && row != GTK_INVALID_LIST_POSITION)
    ds_selection_set_event(self->selection,
                           ds_capture_get_pass(self->capture, row + 1)->last_event);
}

static void
ds_pass_view_dispose(GObject *object)
{
  DsPassView *self = DS_PASS_VIEW(object);

  self->following = TRUE;
  if (self->model != NULL)
    set_capture(self, NULL);
  g_clear_object(&self->model);
  g_clear_object(&self->selection);
  G_OBJECT_CLASS(ds_pass_view_parent_class)->dispose(object);
}

static void
ds_pass_view_class_init(DsPassViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_pass_view_dispose;
  g_type_ensure(DS_TYPE_SHEET_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/views/ds-pass-view.ui");
  gtk_widget_class_bind_template_child(widget_class, DsPassView, details);
  gtk_widget_class_bind_template_child(widget_class, DsPassView, list);
}

static void
ds_pass_view_init(DsPassView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->model = ds_row_model_new(self);
  self->selected = ds_row_model_attach(self->model, self->list, create_row, fill_row);
  g_signal_connect_object(self->selected, "notify::selected", G_CALLBACK(on_selected), self,
                          G_CONNECT_SWAPPED);
}
