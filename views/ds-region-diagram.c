#include "config.h"

#include "views/ds-region-diagram.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-paint.h"

#define HEIGHT 84
#define KEY_WIDTH 96
#define KEY_LINE 20

enum {
  TARGET,
  VIEWPORT,
  SCISSOR,
  N_REGIONS
};

struct _DsRegionDiagram {
  GtkWidget parent_instance;
  graphene_rect_t regions[N_REGIONS];
  int n_regions;
};

G_DEFINE_FINAL_TYPE(DsRegionDiagram, ds_region_diagram, GTK_TYPE_WIDGET)

static void
paint_region(GtkWidget *widget, GtkSnapshot *snapshot, int region, const graphene_rect_t *area)
{
  GdkRGBA color = region == TARGET
                      ? ds_paint_foreground(widget, 0.45f)
                      : ds_paint_named_color(widget, region == VIEWPORT ? "blue_3" : "orange_3", 1);

  /* The scissor box is often the viewport, and must not hide it. */
  ds_paint_frame(snapshot, area, region == VIEWPORT ? 3 : 1, &color);
  color.alpha = region == TARGET ? 0.07f : 0.16f;
  gtk_snapshot_append_color(snapshot, &color, area);
}

static void
ds_region_diagram_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsRegionDiagram *self = DS_REGION_DIAGRAM(widget);
  const char *names[] = {_("Target"), _("Viewport"), _("Scissor")};
  float room = MAX((float)gtk_widget_get_width(widget) - KEY_WIDTH - 12, 1);
  g_autoptr(PangoLayout) layout = ds_paint_new_layout(widget, 12);
  GdkRGBA ink = ds_paint_foreground(widget, 0.7f);
  graphene_rect_t all = self->regions[TARGET];

  /* A scissor box is often far larger than the target, and would leave it a speck. */
  graphene_rect_union(&all, &self->regions[VIEWPORT], &all);

  float scale = MIN(room / MAX(all.size.width, 1), HEIGHT / MAX(all.size.height, 1));

  for (int i = 0; i < N_REGIONS && i < self->n_regions; i++) {
    graphene_rect_t part;
    float line = (HEIGHT - (float)self->n_regions * KEY_LINE) / 2 + (float)i * KEY_LINE;

    if (graphene_rect_intersection(&self->regions[i], &all, &part))
      paint_region(widget, snapshot, i,
                   &GRAPHENE_RECT_INIT(
                       roundf((part.origin.x - all.origin.x) * scale),
                       roundf(HEIGHT - (part.origin.y + part.size.height - all.origin.y) * scale),
                       MAX(roundf(part.size.width * scale), 4),
                       MAX(roundf(part.size.height * scale), 4)));

    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(room + 12, line));
    paint_region(widget, snapshot, i, &GRAPHENE_RECT_INIT(0, 3, 14, 11));
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(20, 1));
    pango_layout_set_text(layout, names[i], -1);
    gtk_snapshot_append_layout(snapshot, layout, &ink);
    gtk_snapshot_restore(snapshot);
  }
}

static void
ds_region_diagram_class_init(DsRegionDiagramClass *klass)
{
  GTK_WIDGET_CLASS(klass)->snapshot = ds_region_diagram_snapshot;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ds_region_diagram_init(DsRegionDiagram *self)
{
  g_object_set(self, "hexpand", TRUE, "height-request", HEIGHT, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Viewport and scissor box on the target"), -1);
}

GtkWidget *
ds_region_diagram_new(void)
{
  return g_object_new(DS_TYPE_REGION_DIAGRAM, NULL);
}

static graphene_rect_t
make_rect(const double box[4])
{
  float sides[4];

  for (int i = 0; i < 4; i++)
    sides[i] = isfinite(box[i]) ? (float)CLAMP(box[i], -1e9, 1e9) : 0;
  return GRAPHENE_RECT_INIT(sides[0], sides[1], sides[2], sides[3]);
}

void
ds_region_diagram_set(DsRegionDiagram *self, const double size[2], const double viewport[4],
                      const double scissor[4])
{
  self->regions[TARGET] = make_rect((double[]){0, 0, size[0], size[1]});
  self->regions[VIEWPORT] = make_rect(viewport);
  self->n_regions = scissor != NULL ? N_REGIONS : SCISSOR;
  if (scissor != NULL)
    self->regions[SCISSOR] = make_rect(scissor);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
