#include "views/ds-bars.h"

#include <math.h>

#include "views/ds-paint.h"

#define LABEL_HEIGHT 16
#define LABEL_GAP 10

typedef struct {
  double value;
  char *label, *description;
} Bar;

struct _DsBars {
  GtkWidget parent_instance;
  GArray *bars;
  double top;
  gboolean has_labels;
};

G_DEFINE_FINAL_TYPE(DsBars, ds_bars, GTK_TYPE_WIDGET)

/* Returns where the next label may start. */
static double
draw_label(GtkWidget *widget, GtkSnapshot *snapshot, const char *text, double x, double y)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
  GdkRGBA ink = ds_paint_foreground(widget, 0.65F);
  int width = 0;

  pango_layout_get_pixel_size(layout, &width, NULL);
  if (x + width <= gtk_widget_get_width(widget)) {
    gtk_snapshot_append_color(snapshot, &ink, &GRAPHENE_RECT_INIT(x, y, 1, 3));
    ds_paint_layout(snapshot, layout, x, y + 3, &ink);
  }
  return x + width + LABEL_GAP;
}

static void
ds_bars_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsBars *self = DS_BARS(widget);
  GdkRGBA color = ds_paint_named_color(widget, "accent_bg_color", 1);
  GdkRGBA ink = ds_paint_foreground(widget, 0.2F);
  int width = gtk_widget_get_width(widget);
  int base = gtk_widget_get_height(widget) - (self->has_labels ? LABEL_HEIGHT : 1);
  double step = (double)width / MAX(self->bars->len, 1);
  double free_from = 0;

  gtk_snapshot_append_color(snapshot, &ink, &GRAPHENE_RECT_INIT(0, base, width, 1));
  for (guint i = 0; i < self->bars->len; i++) {
    const Bar *bar = &g_array_index(self->bars, Bar, i);
    double x = round(i * step);
    double height = fmax(round(bar->value / self->top * base), 2);

    if (bar->value > 0)
      gtk_snapshot_append_color(
          snapshot, &color,
          &GRAPHENE_RECT_INIT(x, base - height, fmax(round((i + 1) * step) - x - 1, 2), height));
    if (bar->label != NULL && x >= free_from)
      free_from = draw_label(widget, snapshot, bar->label, x, base);
  }
}

static gboolean
ds_bars_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  GArray *bars = DS_BARS(widget)->bars;
  guint index = MAX(x, 0) * bars->len / MAX(gtk_widget_get_width(widget), 1);
  const char *text = index < bars->len ? g_array_index(bars, Bar, index).description : NULL;

  gtk_tooltip_set_text(tooltip, text);
  return text != NULL;
}

void
ds_bars_clear(DsBars *self)
{
  g_array_set_size(self->bars, 0);
  self->top = 0;
  self->has_labels = FALSE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ds_bars_add(DsBars *self, double value, const char *label, const char *description)
{
  Bar bar = {isfinite(value) ? value : 0, g_strdup(label), g_strdup(description)};

  g_array_append_val(self->bars, bar);
  self->top = fmax(self->top, bar.value);
  self->has_labels = self->has_labels || label != NULL;
}

static void
clear_bar(gpointer data)
{
  g_free(((Bar *)data)->label);
  g_free(((Bar *)data)->description);
}

static void
ds_bars_finalize(GObject *object)
{
  g_array_unref(DS_BARS(object)->bars);
  G_OBJECT_CLASS(ds_bars_parent_class)->finalize(object);
}

static void
ds_bars_class_init(DsBarsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_bars_finalize;
  widget_class->snapshot = ds_bars_snapshot;
  widget_class->query_tooltip = ds_bars_query_tooltip;
  gtk_widget_class_set_css_name(widget_class, "bars");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ds_bars_init(DsBars *self)
{
  self->bars = g_array_new(FALSE, FALSE, sizeof(Bar));
  g_array_set_clear_func(self->bars, clear_bar);
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}
