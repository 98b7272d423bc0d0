#include "views/ds-chart-layers.h"

#include <math.h>

#include "views/ds-bitmap-view.h"
#include "views/ds-paint.h"

#define LINE_WIDTH 1.5
#define DOT_RADIUS 3.5F
#define SPELL_COLOR 0xc061cb
#define LEAST_LABEL_WIDTH 40

/* A scrolling graph slides the picture that it has, and draws a new one only for new points. */
typedef struct {
  DsChartLayer layer;
  DsSeriesStyle style;
  const DsTimeline *timeline;
  GskRenderNode *picture;
  DsChartView picture_view;
} SeriesLayer;

typedef struct {
  DsChartLayer layer;
  DsDashboard *dashboard;
} MarksLayer;

static void
line_to(cairo_t *cr, const DsChartView *view, double time, double value)
{
  cairo_line_to(cr, ds_chart_view_get_x(view, time), ds_chart_view_get_y(view, value));
}

static void
draw_stretch(cairo_t *cr, const DsChartView *view, const DsSeriesStyle *style,
             const DsTimelinePoint *points, guint count)
{
  GdkRGBA color = ds_color_from_rgb(style->color);

  if (style->filled) {
    for (guint i = 0; i < count; i++)
      line_to(cr, view, points[i].time, points[i].mean);
    line_to(cr, view, points[count - 1].time, 0);
    line_to(cr, view, points[0].time, 0);
    cairo_set_source_rgba(cr, color.red, color.green, color.blue, 0.12);
    cairo_fill(cr);
  }

  if (points[0].frame == 0) {
    for (guint i = 0; i < count; i++)
      line_to(cr, view, points[i].time, points[i].max);
    for (guint i = count; i-- > 0;)
      line_to(cr, view, points[i].time, points[i].min);
    cairo_set_source_rgba(cr, color.red, color.green, color.blue, 0.25);
    cairo_fill_preserve(cr);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
  }

  /* The first point is given twice, so that a lone one shows as a dot. */
  line_to(cr, view, points[0].time, points[0].mean);
  for (guint i = 0; i < count; i++)
    line_to(cr, view, points[i].time, points[i].mean);
  gdk_cairo_set_source_rgba(cr, &color);
  cairo_set_line_width(cr, count == 1 ? 2 * LINE_WIDTH : LINE_WIDTH);
  cairo_stroke(cr);
}

/* As pixels, since lines would be drawn again at every step of the scrolling. */
static GskRenderNode *
draw_picture(SeriesLayer *self, GtkWidget *chart, const DsChartView *view)
{
  int scale = gtk_widget_get_scale_factor(chart);
  const DsTimelinePoint *points = &g_array_index(self->timeline->points, DsTimelinePoint, 0);
  guint count = self->timeline->points->len;
  graphene_rect_t bounds = view->plot;

  graphene_rect_inset(&bounds, -ceilf(view->plot.size.width / 8), -2);
  cairo_surface_t *surface = cairo_image_surface_create(
      CAIRO_FORMAT_ARGB32, (int)bounds.size.width * scale, (int)bounds.size.height * scale);
  cairo_t *cr = cairo_create(surface);

  cairo_scale(cr, scale, scale);
  cairo_translate(cr, -bounds.origin.x, -bounds.origin.y);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  for (guint start = 0, end = 0; start < count; start = end + 1) {
    for (end = start; end < count && !isnan(points[end].mean);)
      end++;
    if (end > start)
      draw_stretch(cr, view, &self->style, points + start, end - start);
  }
  cairo_destroy(cr);
  cairo_surface_flush(surface);

  g_autoptr(GskRenderNode) pixels = ds_bitmap_view_new_node(chart, surface);
  g_autoptr(GskTransform) place = gsk_transform_scale(gsk_transform_translate(NULL, &bounds.origin),
                                                      1.0F / (float)scale, 1.0F / (float)scale);

  cairo_surface_destroy(surface);
  return gsk_transform_node_new(pixels, place);
}

static gboolean
has_same_scale(const DsChartView *a, const DsChartView *b)
{
  double span = a->to - a->from;

  return a->top == b->top && a->bottom == b->bottom && graphene_rect_equal(&a->plot, &b->plot) &&
         fabs(span - (b->to - b->from)) < span * 1e-6 && fabs(a->from - b->from) < span / 8;
}

static void
snapshot_series(DsChartLayer *layer, GtkWidget *chart, GtkSnapshot *snapshot,
                const DsChartView *chart_view)
{
  SeriesLayer *self = (SeriesLayer *)layer;
  GdkRGBA color = ds_color_from_rgb(self->style.color);
  DsChartView scaled = *chart_view;
  const DsChartView *view = &scaled;
  const DsTimelinePoint *point;

  if (self->timeline == NULL || self->timeline->points->len == 0)
    return;
  scaled.top /= self->style.scale;
  scaled.bottom /= self->style.scale;
  if (self->picture == NULL || !has_same_scale(view, &self->picture_view)) {
    g_clear_pointer(&self->picture, gsk_render_node_unref);
    self->picture = draw_picture(self, chart, view);
    self->picture_view = *view;
  }
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(
      snapshot,
      &GRAPHENE_POINT_INIT(
          round(ds_chart_view_get_x(view, self->picture_view.from) - view->plot.origin.x), 0));
  gtk_snapshot_append_node(snapshot, self->picture);
  gtk_snapshot_restore(snapshot);

  point = isnan(view->cursor) ? NULL : ds_timeline_find(self->timeline, view->cursor);
  if (point != NULL && !isnan(point->mean))
    ds_paint_pill(snapshot,
                  &GRAPHENE_RECT_INIT(ds_chart_view_get_x(view, point->time) - DOT_RADIUS,
                                      ds_chart_view_get_y(view, point->mean) - DOT_RADIUS,
                                      2 * DOT_RADIUS, 2 * DOT_RADIUS),
                  &color);
}

void
ds_series_layer_set_timeline(DsChartLayer *layer, const DsTimeline *timeline, DsSeriesStyle style)
{
  SeriesLayer *self = (SeriesLayer *)layer;

  self->timeline = timeline;
  self->style = style;
  g_clear_pointer(&self->picture, gsk_render_node_unref);
}

static void
free_series(DsChartLayer *layer)
{
  ds_series_layer_set_timeline(layer, NULL, (DsSeriesStyle){0});
  g_free(layer);
}

DsChartLayer *
ds_series_layer_new(void)
{
  SeriesLayer *self = g_new0(SeriesLayer, 1);

  self->layer = (DsChartLayer){snapshot_series, free_series};
  return &self->layer;
}

/* Returns where the flag ends. */
static float
draw_flag(GtkWidget *chart, GtkSnapshot *snapshot, const DsChartView *view, const GdkRGBA *color,
          guint number, float x)
{
  g_autofree char *text = g_strdup_printf("%u", number);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(chart, text);
  int text_width = 0;
  int height = 0;
  float width;

  pango_layout_get_pixel_size(layout, &text_width, &height);
  width = (float)MAX(text_width + 8, height);
  x = MAX(MIN(x - width / 2, view->plot.origin.x + view->plot.size.width - width),
          view->plot.origin.x);
  ds_paint_pill(snapshot, &GRAPHENE_RECT_INIT(x, 0, width, height), color);
  ds_paint_layout(snapshot, layout, roundf(x + (width - text_width) / 2), 0,
                  &(GdkRGBA){1, 1, 1, 1});
  return x + width;
}

/* Tints the frames that an experiment or the clock has affected, and names what did. */
static void
draw_spell(GtkWidget *chart, GtkSnapshot *snapshot, const DsChartView *view, const DsSpell *spell)
{
  GdkRGBA color = ds_color_from_rgb(SPELL_COLOR), tint = color;
  float left = (float)round(ds_chart_view_get_x(view, MAX(spell->from, view->from)));
  float width = (float)round(ds_chart_view_get_x(view, MIN(spell->to, view->to))) - left;

  if (spell->summary == NULL || !(width > 0))
    return;
  tint.alpha = 0.12F;
  gtk_snapshot_append_color(
      snapshot, &tint,
      &GRAPHENE_RECT_INIT(left, view->plot.origin.y, width, view->plot.size.height));
  if (width < LEAST_LABEL_WIDTH)
    return;

  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(chart, spell->summary);
  pango_layout_set_width(layout, (int)(width - 8) * PANGO_SCALE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  ds_paint_layout(snapshot, layout, left + 5, view->plot.origin.y + 1, &color);
}

static void
snapshot_marks(DsChartLayer *layer, GtkWidget *chart, GtkSnapshot *snapshot,
               const DsChartView *view)
{
  static const guint32 colors[DS_N_MARK_KINDS] = {[DS_MARK_CAPTURE] = 0x1c71d8,
                                                  [DS_MARK_CONDITIONS] = SPELL_COLOR,
                                                  [DS_MARK_NOTE] = 0xe5a50a,
                                                  [DS_MARK_HITCH] = 0xe01b24};
  const DsMarks *marks = ds_dashboard_get_marks(((MarksLayer *)layer)->dashboard);
  float taken[DS_N_MARK_KINDS] = {0};

  for (guint i = 0; marks != NULL && i < marks->spells->len; i++)
    draw_spell(chart, snapshot, view, &g_array_index(marks->spells, DsSpell, i));

  /* Kind by kind, so that captures end up on top. */
  for (int kind = DS_N_MARK_KINDS - 1; marks != NULL && kind >= 0; kind--) {
    GdkRGBA color = ds_color_from_rgb(colors[kind]);

    for (guint i = 0; i < marks->marks->len; i++) {
      const DsMark *mark = &g_array_index(marks->marks, DsMark, i);
      float x;

      if ((int)mark->kind != kind || mark->time < view->from || mark->time > view->to)
        continue;
      x = (float)round(ds_chart_view_get_x(view, mark->time));
      if (kind != DS_MARK_HITCH && (kind == DS_MARK_CAPTURE || x > taken[kind]))
        gtk_snapshot_append_color(
            snapshot, &color,
            &GRAPHENE_RECT_INIT(x, view->plot.origin.y, 1, view->plot.size.height));
      if (x <= taken[kind])
        continue;
      if (kind == DS_MARK_CAPTURE) {
        taken[kind] = draw_flag(chart, snapshot, view, &color, mark->index + 1, x + 0.5F) + 8;
      } else {
        ds_paint_pill(snapshot, &GRAPHENE_RECT_INIT(x - 3, 1, 2 * DOT_RADIUS, 2 * DOT_RADIUS),
                      &color);
        taken[kind] = x + DOT_RADIUS;
      }
    }
  }
}

static void
free_marks(DsChartLayer *layer)
{
  g_object_unref(((MarksLayer *)layer)->dashboard);
  g_free(layer);
}

DsChartLayer *
ds_marks_layer_new(DsDashboard *dashboard)
{
  MarksLayer *self = g_new(MarksLayer, 1);

  *self = (MarksLayer){{snapshot_marks, free_marks}, g_object_ref(dashboard)};
  return &self->layer;
}
