/* The pictures of a row: side by side, wiped, blinking or as a heat map. */
#include "config.h"

#include <glib/gi18n.h>

#include "model/ds-worker.h"
#include "views/compare/ds-canvas-pair.h"
#include "views/compare/ds-compare-panel.h"
#include "views/compare/ds-picture-pair.h"
#include "views/ds-inspector-util.h"

#define STEPS 255.0

struct _DsCompareImagesPanel {
  DsPanel parent_instance;

  DsCanvasPair *canvases;
  GtkDropDown *outputs;
  GtkSpinButton *tolerance;
  GtkWidget *split;
  GtkLabel *figures, *values;
  GtkMenuButton *zoom;

  DsWorker *worker;
  DsPicturePairRequest asked; /* it owns the readers */
  DsPicturePair *pair;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(DsCompareImagesPanel, ds_compare_images_panel, DS_TYPE_PANEL)

static DsImageCanvas *
get_canvas(DsCompareImagesPanel *self, DsSide side)
{
  return ds_canvas_pair_get_canvas(self->canvases, side);
}

/* The image in which the comparer's pixel lies, or NULL. */
static const DsImage *
get_lead_image(DsCompareImagesPanel *self)
{
  return self->pair ? self->pair->images[DS_SIDE_A] ?: self->pair->images[DS_SIDE_B] : NULL;
}

static gboolean
find_marker(DsCompareImagesPanel *self, int *x, int *y)
{
  const DsImage *lead = get_lead_image(self);
  guint column, row;

  *x = *y = -1;
  if (!lead || !ds_comparer_get_pixel(ds_compare_panel_get_comparer(self), &column, &row) ||
      column >= lead->width || row >= lead->height)
    return FALSE;
  *x = (int)ds_stretch_position(column, lead->width, self->pair->width);
  *y = (int)ds_stretch_position(row, lead->height, self->pair->height);
  return TRUE;
}

static char *
format_pixel(DsCompareImagesPanel *self, DsSide side, int x, int y)
{
  DsPixel pixel;

  if (!ds_picture_pair_get_pixel(self->pair, side, (guint)x, (guint)y, &pixel))
    return g_strdup("—");
  return ds_pixel_to_string(&pixel, &self->pair->images[side]->format);
}

static void
show_values(DsCompareImagesPanel *self)
{
  int x, y;

  if (!get_lead_image(self) || !(ds_image_canvas_get_hovered(get_canvas(self, DS_SIDE_A), &x, &y) ||
                                 ds_image_canvas_get_hovered(get_canvas(self, DS_SIDE_B), &x, &y) ||
                                 find_marker(self, &x, &y))) {
    gtk_label_set_text(self->values, _("Click a pixel to find where it began to differ"));
    return;
  }

  g_autofree char *a = format_pixel(self, DS_SIDE_A, x, y);
  g_autofree char *b = format_pixel(self, DS_SIDE_B, x, y);
  g_autofree char *text = g_strdup_printf("%d, %d    A: %s    B: %s", x, y, a, b);
  gtk_label_set_text(self->values, text);
}

static void
on_picked(DsCompareImagesPanel *self, int x, int y)
{
  const DsImage *lead = get_lead_image(self);

  if (lead)
    ds_comparer_set_pixel(ds_compare_panel_get_comparer(self), TRUE,
                          ds_stretch_position((guint)x, self->pair->width, lead->width),
                          ds_stretch_position((guint)y, self->pair->height, lead->height));
}

static char *
make_caption(DsCompareImagesPanel *self, DsSide side)
{
  const DsImage *image = self->pair->images[side];
  const char *letter = side == DS_SIDE_A ? "A" : "B";

  if (!image)
    return g_strdup_printf("%s · %s", letter, self->pair->failures[side]);

  DsCapture *capture = ds_image_reader_get_capture(self->asked.readers[side]);
  const DsResource *resource = ds_capture_lookup_resource(capture, image->ref.resource);
  return g_strdup_printf(
      "%s · %s · %s%s%s", letter, ds_capture_get_resource_title(capture, image->ref.resource),
      resource ? resource->summary : "", image->note ? "\n" : "", image->note ?: "");
}

static void
show_pair(DsCompareImagesPanel *self)
{
  const char *view = ds_comparer_get_view(ds_compare_panel_get_comparer(self));
  DsPicturePair *pair = self->pair;
  const gboolean both = pair->images[DS_SIDE_A] && pair->images[DS_SIDE_B];
  const DsArrangement arrangement = !both                        ? DS_ARRANGE_APART
                                    : g_str_equal(view, "wipe")  ? DS_ARRANGE_WIPE
                                    : g_str_equal(view, "blink") ? DS_ARRANGE_BLINK
                                                                 : DS_ARRANGE_APART;
  g_autofree char *a = make_caption(self, DS_SIDE_A);
  g_autofree char *b = make_caption(self, DS_SIDE_B);
  g_autofree char *figures = both ? ds_image_difference_describe(&pair->difference)
                                  : g_strdup(_("There are not two images to compare"));
  int x, y;

  if (pair->heat_map) {
    g_autofree char *legend =
        pair->difference.n_differing
            ? g_strdup_printf(_("Blue differs least, and yellow most: by %.3g"),
                              pair->difference.largest)
            : g_strdup(_("No pixel is marked"));
    ds_canvas_pair_show(self->canvases, DS_ARRANGE_FIRST_ONLY, (DsBitmap *[]){pair->heat_map, NULL},
                        (const char *[]){legend, NULL});
  } else {
    ds_canvas_pair_show(self->canvases, arrangement, pair->bitmaps, (const char *[]){a, b});
  }
  gtk_widget_set_visible(self->split, arrangement == DS_ARRANGE_WIPE);
  gtk_label_set_text(self->figures, figures);
  find_marker(self, &x, &y);
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    ds_image_canvas_set_marker(get_canvas(self, side), x, y);
  show_values(self);
  ds_panel_show_content(DS_PANEL(self));
}

static void
on_prepared(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsCompareImagesPanel *self = owner;

  g_clear_pointer(&self->pair, ds_picture_pair_free);
  self->pair = ds_worker_steal_result(self->worker);
  show_pair(self);
}

static void
show_outputs(DsCompareImagesPanel *self, DsComparer *comparer, const DsComparisonRow *row)
{
  const DsEvent *event = ds_comparison_get_any_event(ds_comparer_get_comparison(comparer), row);
  const char *wanted = ds_comparer_get_output(comparer);
  const DsOutput *shown =
      (wanted ? ds_event_find_output(event, wanted) : NULL) ?: ds_event_get_main_output(event);
  g_autoptr(GPtrArray) names = g_ptr_array_new();

  for (guint i = 0; i < event->n_outputs; i++)
    g_ptr_array_add(names, (gpointer)event->outputs[i].name);
  if (shown)
    ds_drop_down_set_choices(self->outputs, names, (guint)(shown - event->outputs));
  gtk_widget_set_sensitive(GTK_WIDGET(self->outputs), names->len > 1);
}

static void
on_output_chosen(DsCompareImagesPanel *self)
{
  GtkStringObject *item = gtk_drop_down_get_selected_item(self->outputs);

  if (item && !self->updating)
    ds_comparer_set_output(ds_compare_panel_get_comparer(self), gtk_string_object_get_string(item));
}

static void
on_tolerance_changed(DsCompareImagesPanel *self)
{
  if (self->updating)
    return;

  DsComparer *comparer = ds_compare_panel_get_comparer(self);
  DsTolerance tolerance = *ds_comparer_get_tolerance(comparer);
  tolerance.pixel = gtk_spin_button_get_value(self->tolerance) / STEPS;
  ds_comparer_set_tolerance(comparer, &tolerance);
}

static void
set_captures(DsCompareImagesPanel *self, DsComparison *comparison)
{
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    DsCapture *capture = comparison ? ds_comparison_get_capture(comparison, side) : NULL;
    DsImageReader **reader = &self->asked.readers[side];

    if (capture == (*reader ? ds_image_reader_get_capture(*reader) : NULL))
      continue;
    ds_worker_cancel(self->worker);
    g_clear_pointer(&self->pair, ds_picture_pair_free);
    g_clear_pointer(reader, ds_image_reader_unref);
    *reader = capture ? ds_image_reader_new(capture) : NULL;
    self->asked.tolerance = -1;
  }
}

static void
show_zoom(DsCompareImagesPanel *self)
{
  g_autofree char *text =
      g_strdup_printf("%.0f%%", 100 * ds_image_canvas_get_zoom(get_canvas(self, DS_SIDE_A)));
  gtk_menu_button_set_label(self->zoom, text);
}

static gboolean
is_same_image(const DsImageRef *a, const DsImageRef *b)
{
  return a->resource == b->resource && a->aspect == b->aspect && a->level == b->level &&
         a->layer == b->layer && a->event == b->event && a->after == b->after;
}

static void
ds_compare_images_panel_update(DsPanel *panel, DsChange changes)
{
  DsCompareImagesPanel *self = DS_COMPARE_IMAGES_PANEL(panel);
  DsComparer *comparer = ds_compare_panel_follow(panel);
  DsComparison *comparison = ds_comparer_get_comparison(comparer);
  const DsComparisonRow *row = ds_comparer_get_row(comparer);

  set_captures(self, row ? comparison : NULL);
  if (!row) {
    ds_compare_panel_show_absence(panel);
    return;
  }

  DsPicturePairRequest request = self->asked;
  request.tolerance = ds_comparer_get_tolerance(comparer)->pixel;
  request.with_heat_map = g_str_equal(ds_comparer_get_view(comparer), "heat-map");
  ds_comparison_get_images(comparison, row, ds_comparer_get_output(comparer), request.images);
  self->updating = TRUE;
  show_outputs(self, comparer, row);
  self->updating = FALSE;
  show_zoom(self);

  if (request.tolerance != self->asked.tolerance ||
      request.with_heat_map != self->asked.with_heat_map ||
      !is_same_image(&request.images[DS_SIDE_A], &self->asked.images[DS_SIDE_A]) ||
      !is_same_image(&request.images[DS_SIDE_B], &self->asked.images[DS_SIDE_B])) {
    self->asked = request;
    ds_worker_submit(self->worker, ds_picture_pair_request_copy(&request));
  }
  if (!self->pair)
    ds_panel_show_loading(panel);
  else if (!ds_worker_is_busy(self->worker))
    show_pair(self);
}

static void
zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsCompareImagesPanel *self = DS_COMPARE_IMAGES_PANEL(widget);
  DsImageCanvas *canvas = get_canvas(self, self->pair && !self->pair->images[DS_SIDE_A]);

  if (g_str_has_suffix(action, "-fit"))
    ds_image_canvas_set_fit(canvas, TRUE);
  else if (g_str_has_suffix(action, "-original"))
    ds_image_canvas_set_zoom(canvas, 1);
  else if (!g_str_has_suffix(action, "-differences"))
    ds_image_canvas_step_zoom(canvas, g_str_has_suffix(action, "-in") ? 1 : -1);
  else if (self->pair && self->pair->difference.n_differing > 0)
    ds_image_canvas_zoom_to_area(canvas, &self->pair->difference.bounds);
  else
    ds_panel_toast(widget, _("No pixel differs"));
}

static void
ds_compare_images_panel_dispose(GObject *object)
{
  DsCompareImagesPanel *self = DS_COMPARE_IMAGES_PANEL(object);

  self->updating = TRUE;
  if (self->worker)
    set_captures(self, NULL);
  g_clear_pointer(&self->worker, ds_worker_free);
  G_OBJECT_CLASS(ds_compare_images_panel_parent_class)->dispose(object);
}

static void
ds_compare_images_panel_class_init(DsCompareImagesPanelClass *klass)
{
  static const struct {
    const char *action;
    guint keys[2];
  } zooms[] = {
      {"pair.zoom-in", {GDK_KEY_plus, GDK_KEY_equal}},
      {"pair.zoom-out", {GDK_KEY_minus, GDK_KEY_KP_Subtract}},
      {"pair.zoom-fit", {GDK_KEY_0, GDK_KEY_KP_0}},
      {"pair.zoom-original", {GDK_KEY_1, GDK_KEY_KP_1}},
      {"pair.zoom-differences", {GDK_KEY_z, 0}},
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  g_type_ensure(DS_TYPE_CANVAS_PAIR);
  G_OBJECT_CLASS(klass)->dispose = ds_compare_images_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_compare_images_panel_update;
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/drawscope/views/compare/ds-compare-images-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCompareImagesPanel, canvases);
  gtk_widget_class_bind_template_child(widget_class, DsCompareImagesPanel, outputs);
  gtk_widget_class_bind_template_child(widget_class, DsCompareImagesPanel, tolerance);
  gtk_widget_class_bind_template_child(widget_class, DsCompareImagesPanel, split);
  gtk_widget_class_bind_template_child(widget_class, DsCompareImagesPanel, figures);
  gtk_widget_class_bind_template_child(widget_class, DsCompareImagesPanel, values);
  gtk_widget_class_bind_template_child(widget_class, DsCompareImagesPanel, zoom);
  gtk_widget_class_bind_template_callback(widget_class, on_output_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_tolerance_changed);
  for (guint i = 0; i < G_N_ELEMENTS(zooms); i++) {
    gtk_widget_class_install_action(widget_class, zooms[i].action, NULL, zoom);
    for (guint j = 0; j < 2 && zooms[i].keys[j]; j++)
      gtk_widget_class_add_binding_action(widget_class, zooms[i].keys[j], 0, zooms[i].action, NULL);
  }
}

static void
ds_compare_images_panel_init(DsCompareImagesPanel *self)
{
  self->updating = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  self->worker = ds_worker_new(ds_picture_pair_prepare, on_prepared, self,
                               ds_picture_pair_request_free, ds_picture_pair_free);
  g_object_bind_property(self->canvases, "split", gtk_range_get_adjustment(GTK_RANGE(self->split)),
                         "value", G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    /* A canvas also moves while it is being laid out, when no label may change. */
    ds_panel_follow(DS_PANEL(self), get_canvas(self, side), "hovered");
    ds_panel_follow(DS_PANEL(self), get_canvas(self, side), "notify::zoom");
    g_signal_connect_object(get_canvas(self, side), "picked", G_CALLBACK(on_picked), self,
                            G_CONNECT_SWAPPED);
  }
}
