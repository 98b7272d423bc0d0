#include "config.h"

#include "views/profile/ds-cost-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ds-series.h"
#include "views/ds-paint.h"

#define AXIS_WIDTH 54
#define TOP_MARGIN 10
#define PASS_HEIGHT 19
#define MIN_NAME_WIDTH 44
#define LEAST_BAR_WIDTH 2
#define PICK_REACH 2 /* pixels, within which the tallest bar is the one meant */

struct _DsCostChart {
  GtkWidget parent_instance;

  DsProfile *profile;
  guint event;
  GHashTable *bucket; /* the events that stand out; empty if all do */
  double tick;        /* ms between grid lines */
  guint n_ticks;
};

static guint picked_signal;

G_DEFINE_FINAL_TYPE(DsCostChart, ds_cost_chart, GTK_TYPE_WIDGET)

static DsCapture *
get_capture(DsCostChart *self)
{
  return ds_profile_get_capture(self->profile);
}

static guint
count_events(DsCostChart *self)
{
  return self->profile ? ds_capture_get_n_events(get_capture(self)) : 0;
}

/* NaN for an event that has no bar. */
static double
get_cost(DsCostChart *self, guint event)
{
  return ds_profile_counts_event(ds_capture_get_event(get_capture(self), event))
             ? ds_profile_get_event_cost(self->profile, event).value
             : NAN;
}

static float
get_floor(DsCostChart *self)
{
  return (float)gtk_widget_get_height(GTK_WIDGET(self)) - PASS_HEIGHT - 2;
}

static double
get_slot_width(DsCostChart *self)
{
  return (double)MAX(gtk_widget_get_width(GTK_WIDGET(self)) - AXIS_WIDTH, 1) / count_events(self);
}

static float
event_to_x(DsCostChart *self, guint event)
{
  return AXIS_WIDTH + (float)floor((event - 1.0) * get_slot_width(self));
}

static guint
x_to_event(DsCostChart *self, double x)
{
  double event = floor((x - AXIS_WIDTH) / get_slot_width(self)) + 1;
  return (guint)CLAMP(event, 1, count_events(self));
}

static float
cost_to_y(DsCostChart *self, double ms)
{
  double part = MIN(ms / (self->tick * self->n_ticks), 1);
  return (float)round(get_floor(self) - part * (get_floor(self) - TOP_MARGIN));
}

static void
paint_grid(DsCostChart *self, GtkSnapshot *snapshot, PangoLayout *layout)
{
  GdkRGBA line = ds_paint_foreground(GTK_WIDGET(self), 0.12F);
  GdkRGBA ink = ds_paint_foreground(GTK_WIDGET(self), 0.65F);
  float width = (float)gtk_widget_get_width(GTK_WIDGET(self));

  for (guint i = 0; i <= self->n_ticks; i++) {
    g_autofree char *label = g_strdup_printf(_("%g ms"), self->tick * i);
    float y = cost_to_y(self, self->tick * i);
    int text_width;

    gtk_snapshot_append_color(snapshot, &line,
                              &GRAPHENE_RECT_INIT(AXIS_WIDTH, y, width - AXIS_WIDTH, 1));
    pango_layout_set_text(layout, label, -1);
    pango_layout_get_pixel_size(layout, &text_width, NULL);
    ds_paint_centred_text(snapshot, layout, NULL,
                          &GRAPHENE_RECT_INIT(AXIS_WIDTH - 6 - text_width, y, text_width, 1), &ink);
  }
}

static void
paint_passes(DsCostChart *self, GtkSnapshot *snapshot, PangoLayout *layout)
{
  GdkRGBA ink = ds_paint_foreground(GTK_WIDGET(self), 1);

  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  for (guint i = 1; i <= ds_capture_get_n_passes(get_capture(self)); i++) {
    const DsPass *pass = ds_capture_get_pass(get_capture(self), i);
    float left = event_to_x(self, pass->first_event);
    float width = event_to_x(self, pass->last_event + 1) - left;
    graphene_rect_t band =
        GRAPHENE_RECT_INIT(left, get_floor(self) + 2, width > 3 ? width - 1 : width, PASS_HEIGHT);
    GdkRGBA color = ds_paint_pass_color(i, 0.35F);

    if (width >= 1)
      gtk_snapshot_append_color(snapshot, &color, &band);
    if (width < MIN_NAME_WIDTH)
      continue;

    g_autofree char *cost = ds_format_cost(ds_profile_get_pass_cost(self->profile, i).value);
    g_autofree char *label = g_strdup_printf(_("%s · %s ms"), pass->name, cost);
    pango_layout_set_width(layout, ((int)width - 6) * PANGO_SCALE);
    pango_layout_set_text(layout, label, -1);
    ds_paint_centred_text(snapshot, layout, pango_layout_is_ellipsized(layout) ? pass->name : NULL,
                          &band, &ink);
  }
}

static gboolean
stands_out(DsCostChart *self, guint event)
{
  return g_hash_table_size(self->bucket) == 0 ||
         g_hash_table_contains(self->bucket, GUINT_TO_POINTER(event));
}

static graphene_rect_t
place_bar(DsCostChart *self, guint event, float top)
{
  float left = event_to_x(self, event), width = event_to_x(self, event + 1) - left;
  return GRAPHENE_RECT_INIT(left, top, MAX(width > 3 ? width - 1 : width, LEAST_BAR_WIDTH),
                            get_floor(self) - top);
}

/* The whisker runs between the quartiles. */
static void
paint_bar(DsCostChart *self, GtkSnapshot *snapshot, guint event)
{
  DsEstimate cost = ds_profile_get_event_cost(self->profile, event);
  graphene_rect_t bar =
      place_bar(self, event, MIN(cost_to_y(self, cost.value), get_floor(self) - 1));
  float top = cost_to_y(self, cost.high), bottom = cost_to_y(self, cost.low);
  GdkRGBA ink = ds_paint_foreground(GTK_WIDGET(self), stands_out(self, event) ? 0.6F : 0.18F);
  GdkRGBA color =
      ds_paint_pass_color(ds_capture_get_event(get_capture(self), event)->pass->number, 1);

  gtk_snapshot_append_color(snapshot, stands_out(self, event) ? &color : &ink, &bar);
  if (stands_out(self, event) && bottom - top > 1)
    gtk_snapshot_append_color(
        snapshot, &ink,
        &GRAPHENE_RECT_INIT(floorf(bar.origin.x + bar.size.width / 2), top, 1, bottom - top));
}

/* Where events share a column of the screen, the tallest stands for them all. */
static void
paint_bars(DsCostChart *self, GtkSnapshot *snapshot, gboolean standing_out)
{
  guint tallest = 0;

  for (guint event = 1; event <= count_events(self); event++) {
    if (stands_out(self, event) == standing_out &&
        get_cost(self, event) > (tallest ? get_cost(self, tallest) : -1))
      tallest = event;
    if (tallest && event_to_x(self, event + 1) > event_to_x(self, event)) {
      paint_bar(self, snapshot, tallest);
      tallest = 0;
    }
  }
}

static void
ds_cost_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsCostChart *self = DS_COST_CHART(widget);
  g_autoptr(PangoLayout) layout = ds_paint_new_layout(widget, 11);

  if (count_events(self) == 0)
    return;
  paint_grid(self, snapshot, layout);
  paint_passes(self, snapshot, layout);
  if (self->event && self->event <= count_events(self)) {
    graphene_rect_t column = place_bar(self, self->event, 0);
    GdkRGBA tint = ds_paint_foreground(widget, 0.15F);

    graphene_rect_inset(&column, -2, 0);
    gtk_snapshot_append_color(snapshot, &tint, &column);
  }
  paint_bars(self, snapshot, FALSE);
  paint_bars(self, snapshot, TRUE);
}

static guint
find_event(DsCostChart *self, double x)
{
  guint found = x_to_event(self, x);

  for (guint event = x_to_event(self, x - PICK_REACH); event <= x_to_event(self, x + PICK_REACH);
       event++)
    if (get_cost(self, event) > get_cost(self, found))
      found = event;
  return found;
}

static char *
describe(DsCostChart *self, guint number, gboolean whole_pass)
{
  const DsEvent *event = ds_capture_get_event(get_capture(self), number);
  g_autofree char *call = ds_event_describe(event);
  g_autofree char *place = ds_event_dup_place(event);
  g_autofree char *cost =
      ds_describe_cost(whole_pass ? ds_profile_get_pass_cost(self->profile, event->pass->number)
                                  : ds_profile_get_event_cost(self->profile, number));

  if (whole_pass)
    return g_strdup_printf("%s\n%s", event->pass->name, cost ?: _("Not timed"));
  return g_strdup_printf("%u %s\n%s\n%s", number, call, place, cost ?: _("Not timed"));
}

static gboolean
ds_cost_chart_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  DsCostChart *self = DS_COST_CHART(widget);

  if (count_events(self) == 0 || x < AXIS_WIDTH)
    return FALSE;

  gboolean on_pass = y > get_floor(self);
  g_autofree char *text =
      describe(self, on_pass ? x_to_event(self, x) : find_event(self, x), on_pass);
  gtk_tooltip_set_text(tooltip, text);
  return TRUE;
}

static void
on_dragged(DsCostChart *self, double a, double b, GtkGestureDrag *gesture)
{
  double x, dx;

  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (count_events(self) > 0 && gtk_gesture_drag_get_start_point(gesture, &x, NULL) &&
      gtk_gesture_drag_get_offset(gesture, &dx, NULL))
    g_signal_emit(self, picked_signal, 0, find_event(self, x + dx));
}

static void
choose_scale(DsCostChart *self)
{
  double most = 0.001;

  for (guint event = 1; event <= count_events(self); event++)
    if (get_cost(self, event) > most)
      most = get_cost(self, event);

  self->tick = ds_series_round_up(most / 4);
  self->n_ticks = (guint)ceil(most / self->tick);
}

void
ds_cost_chart_show(DsCostChart *self, DsProfile *profile, guint event, GArray *bucket)
{
  if (profile != self->profile) {
    g_clear_pointer(&self->profile, ds_profile_unref);
    self->profile = profile ? ds_profile_ref(profile) : NULL;
    choose_scale(self);
  }
  self->event = event;
  g_hash_table_remove_all(self->bucket);
  for (guint i = 0; bucket && i < bucket->len; i++)
    g_hash_table_add(self->bucket, GUINT_TO_POINTER(g_array_index(bucket, guint, i)));

  g_autofree char *text =
      event && event <= count_events(self) ? describe(self, event, FALSE) : g_strdup("");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                 -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
ds_cost_chart_finalize(GObject *object)
{
  DsCostChart *self = DS_COST_CHART(object);

  g_clear_pointer(&self->profile, ds_profile_unref);
  g_hash_table_unref(self->bucket);
  G_OBJECT_CLASS(ds_cost_chart_parent_class)->finalize(object);
}

static void
ds_cost_chart_class_init(DsCostChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_cost_chart_finalize;
  widget_class->snapshot = ds_cost_chart_snapshot;
  widget_class->query_tooltip = ds_cost_chart_query_tooltip;
  picked_signal = g_signal_new("picked", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_css_name(widget_class, "costchart");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

/* The keys that step through the frame belong to the window, and work here as anywhere. */
static void
ds_cost_chart_init(DsCostChart *self)
{
  GtkGesture *drag = gtk_gesture_drag_new();

  self->bucket = g_hash_table_new(NULL, NULL);
  g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_dragged), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_dragged), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
}
