#include "config.h"

#include "views/ds-constant-trend.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ds-worker.h"
#include "views/ds-constant-row.h"
#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"
#include "views/ds-paint.h"
#include "views/ds-row-model.h"
#include "views/ds-swatch.h"

typedef struct {
  DsCapture *capture;
  char *path;
} Request;

struct _DsConstantTrend {
  GtkBox parent_instance;
  GtkLabel *title;
  GtkLabel *summary;
  GtkWidget *plot;
  GtkListView *list;

  DsWorker *worker;
  DsRowModel *model;
  GtkSingleSelection *selected;
  DsSelection *selection;
  DsCapture *capture;
  GArray *uses; /* DsConstantUse */
  gboolean following;
};

G_DEFINE_FINAL_TYPE(DsConstantTrend, ds_constant_trend, GTK_TYPE_BOX)

static guint closed_signal;

static void
free_request(gpointer data)
{
  Request *request = data;

  g_object_unref(request->capture);
  g_free(request->path);
  g_free(request);
}

static gpointer
read_uses(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return ds_constant_across_frame(request->capture, request->path, cancellable, error);
}

static guint
count_uses(DsConstantTrend *self)
{
  return self->uses != NULL ? self->uses->len : 0;
}

static const DsConstantUse *
get_use(DsConstantTrend *self, guint index)
{
  return &g_array_index(self->uses, DsConstantUse, index);
}

/* The plot shows a vector's components, and the last column of a matrix: its translation. */
static double
get_plotted(DsConstantTrend *self, guint index, guint component)
{
  const DsConstant *constant = get_use(self, index)->constant;

  if (constant->kind != DS_CONSTANT_VALUE || constant->values == NULL ||
      component >= constant->rows)
    return NAN;
  return constant->values[(constant->columns - 1) * constant->rows + component];
}

static void
draw_plot(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  static const char *const colors[] = {"red_2", "green_4", "blue_3", "dark_1"};
  DsConstantTrend *self = data;
  guint selected = gtk_single_selection_get_selected(self->selected);
  double step = (double)width / MAX(count_uses(self), 1);
  double low = INFINITY, high = -INFINITY;
  GdkRGBA color = ds_paint_foreground(self->plot, 0.25f);

  for (guint i = 0; i < count_uses(self) * 4; i++) {
    double value = get_plotted(self, i / 4, i % 4);

    low = isfinite(value) ? MIN(low, value) : low;
    high = isfinite(value) ? MAX(high, value) : high;
  }
  if (selected < count_uses(self)) {
    gdk_cairo_set_source_rgba(cr, &color);
    cairo_rectangle(cr, selected * step, 0, MAX(step, 2), height);
    cairo_fill(cr);
  }
  cairo_set_line_width(cr, 1.25);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
  for (guint component = 0; component < 4; component++) {
    for (guint i = 0; i < count_uses(self); i++) {
      double value = get_plotted(self, i, component);
      double y = height - 3 - (height - 6) * (high > low ? (value - low) / (high - low) : 0.5);

      if (isfinite(value) && isfinite(y)) {
        cairo_line_to(cr, i * step, y);
        cairo_line_to(cr, (i + 1) * step, y);
      } else {
        cairo_new_sub_path(cr);
      }
    }
    color = ds_paint_named_color(self->plot, colors[component], 0.9f);
    gdk_cairo_set_source_rgba(cr, &color);
    cairo_stroke(cr);
  }
}

static char *
format_use(DsConstantTrend *self, const DsConstantUse *use)
{
  if (use->constant->kind == DS_CONSTANT_SAMPLER)
    return g_strdup(ds_capture_get_resource_title(self->capture, use->constant->resource));
  return ds_constant_format_value(use->constant);
}

static GtkWidget *
create_line(gpointer owner)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkLabel *event = ds_label_new_ellipsized("numeric dim-label");
  GtkLabel *value = ds_label_new_ellipsized("numeric");

  g_object_set(event, "width-chars", 3, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
  g_object_set(value, "hexpand", TRUE, "xalign", 1.0, NULL);
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(event));
  gtk_box_append(GTK_BOX(box), ds_swatch_new());
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(value));
  return box;
}

static void
fill_line(gpointer owner, GtkWidget *box, guint row, guint column)
{
  const DsConstantUse *use = get_use(owner, row);
  const DsConstant *before = get_use(owner, row > 0 ? row - 1 : 0)->constant;
  GtkWidget *event = gtk_widget_get_first_child(box);
  GtkWidget *swatch = gtk_widget_get_next_sibling(event);
  GtkWidget *value = gtk_widget_get_next_sibling(swatch);
  GtkWidget *grid = gtk_widget_get_next_sibling(value);
  gboolean alike = before->columns == use->constant->columns && before->rows == use->constant->rows;
  g_autofree char *number = g_strdup_printf("%u", use->event);
  g_autofree char *text = format_use(owner, use);

  gtk_label_set_text(GTK_LABEL(event), number);
  ds_constant_show_color(use->constant, swatch);
  gtk_label_set_text(GTK_LABEL(value), text);
  gtk_widget_set_visible(value, !ds_constant_show_grid(use->constant, alike ? before->values : NULL,
                                                       GTK_BOX(box), &grid));
  ds_widget_set_class(value, "changed", use->changed);
  ds_widget_set_class(value, "not-finite",
                      (use->constant->flags & (DS_CONSTANT_NAN | DS_CONSTANT_INFINITE)) != 0);
  ds_describe_change(value, use->changed, NULL);
}

void
ds_constant_trend_follow(DsConstantTrend *self)
{
  guint row = GTK_INVALID_LIST_POSITION;

  for (guint i = 0; i < count_uses(self); i++)
    if (get_use(self, i)->event == ds_selection_get_event(self->selection))
      row = i;
  self->following = TRUE;
  gtk_single_selection_set_selected(self->selected, row);
  self->following = FALSE;
  if (row != GTK_INVALID_LIST_POSITION)
    ds_list_scroll_to(GTK_WIDGET(self->list), row);
}

static void
on_selected(DsConstantTrend *self)
{
  guint row = gtk_single_selection_get_selected(self->selected);

  gtk_widget_queue_draw(self->plot);
  if (!self->following && row < count_uses(self))
    ds_selection_set_event(self->selection, get_use(self, row)->event);
}

static void
on_uses_read(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsConstantTrend *self = owner;
  g_autoptr(GString) summary = g_string_new(NULL);
  guint changes = 0;

  if (result == NULL) {
    gtk_label_set_text(self->summary, error->message);
    return;
  }
  self->uses = g_array_ref(result);
  self->capture = g_object_ref(((Request *)data)->capture);
  for (guint i = 1; i < count_uses(self); i++)
    changes += get_use(self, i)->changed ? 1 : 0;
  g_string_printf(summary, ngettext("In %u draw", "In %u draws", count_uses(self)),
                  count_uses(self));
  g_string_append_printf(summary, ngettext(" · %u change", " · %u changes", changes), changes);
  gtk_label_set_text(self->summary, summary->str);
  gtk_widget_set_visible(self->plot, count_uses(self) > 1 && changes > 0 &&
                                         get_use(self, 0)->constant->kind == DS_CONSTANT_VALUE);
  ds_row_model_reset(self->model, count_uses(self));
  ds_constant_trend_follow(self);
}

void
ds_constant_trend_show(DsConstantTrend *self, DsSelection *selection, const char *path)
{
  ds_worker_cancel(self->worker);
  ds_row_model_reset(self->model, 0);
  g_clear_pointer(&self->uses, g_array_unref);
  g_clear_object(&self->capture);
  g_set_object(&self->selection, selection);
  gtk_widget_set_visible(self->plot, FALSE);
  if (selection == NULL || ds_selection_get_capture(selection) == NULL)
    return;

  Request *request = g_new(Request, 1);

  *request = (Request){g_object_ref(ds_selection_get_capture(selection)), g_strdup(path)};
  ds_worker_submit(self->worker, request);
  gtk_label_set_text(self->title, path);
  gtk_label_set_text(self->summary, _("Reading every draw…"));
}

static void
copy_values(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsConstantTrend *self = DS_CONSTANT_TREND(widget);
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < count_uses(self); i++) {
    g_autofree char *value = format_use(self, get_use(self, i));

    g_string_append_printf(text, "%u\t%s\n", get_use(self, i)->event, value);
  }
  ds_copy_text(widget, text->str);
}

static void
close_view(GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_signal_emit(widget, closed_signal, 0);
}

static void
ds_constant_trend_dispose(GObject *object)
{
  DsConstantTrend *self = DS_CONSTANT_TREND(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  if (self->selected != NULL)
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->selected), self);
  G_OBJECT_CLASS(ds_constant_trend_parent_class)->dispose(object);
  g_clear_object(&self->model);
  g_clear_object(&self->selection);
  g_clear_object(&self->capture);
  g_clear_pointer(&self->uses, g_array_unref);
}

static void
ds_constant_trend_class_init(DsConstantTrendClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_constant_trend_dispose;
  closed_signal = g_signal_new("closed", DS_TYPE_CONSTANT_TREND, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
  gtk_widget_class_install_action(widget_class, "trend.close", NULL, close_view);
  gtk_widget_class_install_action(widget_class, "trend.copy", NULL, copy_values);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "trend.close", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "trend.copy",
                                      NULL);

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-constant-trend.ui");
  gtk_widget_class_bind_template_child(widget_class, DsConstantTrend, list);
  gtk_widget_class_bind_template_child(widget_class, DsConstantTrend, plot);
  gtk_widget_class_bind_template_child(widget_class, DsConstantTrend, summary);
  gtk_widget_class_bind_template_child(widget_class, DsConstantTrend, title);
}

static void
ds_constant_trend_init(DsConstantTrend *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->worker =
      ds_worker_new(read_uses, on_uses_read, self, free_request, (GDestroyNotify)g_array_unref);
  self->model = ds_row_model_new(self);
  self->selected = ds_row_model_attach(self->model, self->list, create_line, fill_line);
  g_signal_connect_swapped(self->selected, "notify::selected", G_CALLBACK(on_selected), self);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->plot), draw_plot, self, NULL);
}
