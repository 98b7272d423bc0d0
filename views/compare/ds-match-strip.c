#include "views/compare/ds-match-strip.h"

#include <math.h>

#include "views/ds-paint.h"

struct _DsMatchStrip {
  GtkWidget parent_instance;
  DsComparer *comparer;
};

G_DEFINE_FINAL_TYPE(DsMatchStrip, ds_match_strip, GTK_TYPE_WIDGET)

/* The slider over the strip puts the middle of the first row at one end, and of the last at the
 * other. */
static float
find_edge(DsMatchStrip *self, guint row, guint n_rows)
{
  const double width = gtk_widget_get_width(GTK_WIDGET(self));
  return (float)round(CLAMP((row - 0.5) * width / MAX(n_rows - 1, 1), 0, width));
}

static void
paint_lane(DsMatchStrip *self, GtkSnapshot *snapshot, DsComparison *comparison, DsSide side)
{
  GtkWidget *widget = GTK_WIDGET(self);
  const guint n_rows = ds_comparison_get_n_rows(comparison);
  const float height = floorf((float)gtk_widget_get_height(widget) / 2) - 1;
  const float top = side == DS_SIDE_A ? 0 : height + 2;
  const GdkRGBA tick = ds_paint_foreground(widget, 0.45F);
  const DsComparisonRow *shown = NULL;
  gboolean ends_pass = FALSE;

  /* Where rows share a column of the screen, one that differs stands for them all. */
  for (guint i = 0; i < n_rows; i++) {
    const DsComparisonRow *row = ds_comparison_get_row(comparison, i);
    const DsEvent *event =
        row->stands[side] ? ds_comparison_get_event(comparison, row, side) : NULL;
    const float left = find_edge(self, i, n_rows), right = find_edge(self, i + 1, n_rows);

    if (event &&
        (!shown || (ds_comparer_row_differs(self->comparer, row) && row->match > shown->match) ||
         !ds_comparer_row_differs(self->comparer, shown)))
      shown = row;
    ends_pass |= event && event->number == event->pass->last_event && i + 1 < n_rows;
    if (right == left || !shown)
      continue;

    g_autofree char *name =
        g_strdup_printf("compare_%s_color", ds_comparer_get_row_style(self->comparer, shown));
    const GdkRGBA color = ds_paint_named_color(
        widget, name, ds_comparer_row_differs(self->comparer, shown) ? 0.9F : 0.25F);
    gtk_snapshot_append_color(snapshot, &color,
                              &GRAPHENE_RECT_INIT(left, top, right - left, height));
    if (ends_pass)
      gtk_snapshot_append_color(snapshot, &tick, &GRAPHENE_RECT_INIT(right - 1, top, 1, height));
    shown = NULL;
    ends_pass = FALSE;
  }
}

static void
ds_match_strip_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsMatchStrip *self = DS_MATCH_STRIP(widget);
  DsComparison *comparison = self->comparer ? ds_comparer_get_comparison(self->comparer) : NULL;

  for (DsSide side = DS_SIDE_A; comparison && side <= DS_SIDE_B; side++)
    paint_lane(self, snapshot, comparison, side);
}

static void
ds_match_strip_dispose(GObject *object)
{
  g_clear_weak_pointer(&DS_MATCH_STRIP(object)->comparer);
  G_OBJECT_CLASS(ds_match_strip_parent_class)->dispose(object);
}

static void
ds_match_strip_class_init(DsMatchStripClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_match_strip_dispose;
  GTK_WIDGET_CLASS(klass)->snapshot = ds_match_strip_snapshot;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "matchstrip");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ds_match_strip_init(DsMatchStrip *self)
{
}

void
ds_match_strip_update(DsMatchStrip *self, DsComparer *comparer)
{
  g_set_weak_pointer(&self->comparer, comparer);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
