#include "views/ds-scrubber.h"

#include <math.h>

#include "model/profile/ds-profiling.h"
#include "views/ds-paint.h"
#include "views/review/ds-note-marks.h"

/* From the top: the names of the passes, a bar for each event, the uses of the resource. */
#define PASS_HEIGHT 17
#define USES_HEIGHT 8
#define NATURAL_HEIGHT 46
#define MIN_NAME_WIDTH 30

struct _DsScrubber {
  GtkWidget parent_instance;

  DsCapture *capture;
  DsProfile *profile;
  guint event;
  guint64 resource;
  GArray *bookmarks;
  /* The passes and events, which stay the same while the playhead moves. */
  GskRenderNode *backdrop;
  GdkRGBA backdrop_ink;
  int backdrop_width, backdrop_height;
};

static guint scrubbed_signal;

G_DEFINE_FINAL_TYPE(DsScrubber, ds_scrubber, GTK_TYPE_WIDGET)

static guint
count_events(DsScrubber *self)
{
  return self->capture ? ds_capture_get_n_events(self->capture) : 0;
}

/* The left edge of an event, which is the right edge of the one before. */
static float
event_to_x(DsScrubber *self, guint event)
{
  return floor((event - 1.0) * gtk_widget_get_width(GTK_WIDGET(self)) / count_events(self));
}

static guint
x_to_event(DsScrubber *self, double x)
{
  double event =
      floor((x + 0.5) * count_events(self) / MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1));

  return (guint)CLAMP(event + 1, 1, count_events(self));
}

static graphene_rect_t
place_event(DsScrubber *self, guint event, float top, float height, float least_width)
{
  float left = event_to_x(self, event);
  float width = event_to_x(self, event + 1) - left;

  width = MAX(width > 3 ? width - 1 : width, least_width);
  return GRAPHENE_RECT_INIT(MIN(left, gtk_widget_get_width(GTK_WIDGET(self)) - width), top, width,
                            height);
}

/* Names such as "Colour to Texture 7" differ only in their target, so that is what is kept. */
static void
set_pass_name(DsScrubber *self, PangoLayout *layout, const DsPass *pass)
{
  const char *target = ds_capture_get_resource_title(
      self->capture, pass->n_targets > 0 ? pass->targets[0].resource : 0);

  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_text(layout, pass->name, -1);
  if (pango_layout_is_ellipsized(layout) && !g_str_has_prefix(pass->name, target) &&
      g_str_has_suffix(pass->name, target)) {
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_text(layout, target, -1);
  }
}

static void
paint_passes(DsScrubber *self, GtkSnapshot *snapshot, float floor_y)
{
  g_autoptr(PangoLayout) layout = ds_paint_new_layout(GTK_WIDGET(self), 11);

  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  for (guint i = 1; i <= ds_capture_get_n_passes(self->capture); i++) {
    const DsPass *pass = ds_capture_get_pass(self->capture, i);
    float left = event_to_x(self, pass->first_event);
    float width = event_to_x(self, pass->last_event + 1) - left;
    graphene_rect_t title = GRAPHENE_RECT_INIT(left, 0, width > 3 ? width - 1 : width, PASS_HEIGHT);
    GdkRGBA strong = ds_paint_pass_color(i, 0.35F), faint = ds_paint_pass_color(i, 0.1F);

    if (width < 1)
      continue;
    gtk_snapshot_append_color(snapshot, &faint,
                              &GRAPHENE_RECT_INIT(left, 0, title.size.width, floor_y));
    gtk_snapshot_append_color(snapshot, &strong, &title);
    if (width >= MIN_NAME_WIDTH) {
      pango_layout_set_width(layout, ((int)width - 6) * PANGO_SCALE);
      set_pass_name(self, layout, pass);
      ds_paint_centred_text(snapshot, layout, NULL, &title, &self->backdrop_ink);
    }
  }
}

/* The square root of the cost, or with no profile the logarithm of the pixels changed. */
static double
weigh_event(DsScrubber *self, const DsEvent *event)
{
  DsEstimate cost = ds_profile_get_event_cost(self->profile, event->number);

  if (!self->profile)
    return log1p(MAX(event->pixels_changed, 0));
  return cost.count && ds_profile_counts_event(event) ? sqrt(cost.value) : 0;
}

/* Where events share a column of the screen, the tallest stands for them all. */
static void
paint_events(DsScrubber *self, GtkSnapshot *snapshot, float floor_y)
{
  GdkRGBA alarm = ds_paint_named_color(GTK_WIDGET(self), "error_color", 1);
  float room = floor_y - PASS_HEIGHT - 2;
  double most = DBL_MIN, tallest = 0;
  gboolean failed = FALSE;

  for (guint i = 1; i <= count_events(self); i++)
    most = fmax(most, weigh_event(self, ds_capture_get_event(self->capture, i)));
  for (guint i = 1; i <= count_events(self); i++) {
    const DsEvent *event = ds_capture_get_event(self->capture, i);

    tallest = fmax(tallest, weigh_event(self, event));
    failed |= event->error != NULL;
    if (event_to_x(self, i + 1) == event_to_x(self, i))
      continue;

    float height = failed ? room : MAX(round(room * tallest / most), 1);
    graphene_rect_t bar = place_event(self, i, floor_y - height, height, failed ? 2 : 1);
    GdkRGBA color = event->kind == DS_EVENT_DRAW ? ds_paint_pass_color(event->pass->number, 0.85F)
                                                 : ds_paint_foreground(GTK_WIDGET(self), 0.35F);

    gtk_snapshot_append_color(snapshot, failed ? &alarm : &color, &bar);
    tallest = 0;
    failed = FALSE;
  }
}

/* Writes take the upper half of the lane and reads the lower, so that colour is not the only sign.
 */
static void
paint_uses(DsScrubber *self, GtkSnapshot *snapshot, float floor_y)
{
  const DsResource *resource = ds_capture_lookup_resource(self->capture, self->resource);
  GdkRGBA colors[] = {ds_paint_named_color(GTK_WIDGET(self), "resource_written_color", 1),
                      ds_paint_named_color(GTK_WIDGET(self), "resource_read_color", 1)};
  float painted[] = {-1, -1};

  for (guint i = 0; resource && i < resource->n_uses; i++) {
    const DsResourceUse *use = &resource->uses[i];

    for (int lane = 0; lane < 2; lane++) {
      graphene_rect_t mark = place_event(self, use->event, floor_y + 1 + lane * USES_HEIGHT / 2.0F,
                                         USES_HEIGHT / 2.0F - 1, 3);

      if ((lane ? use->read : use->written) && mark.origin.x > painted[lane]) {
        gtk_snapshot_append_color(snapshot, &colors[lane], &mark);
        painted[lane] = mark.origin.x;
      }
    }
  }
}

static void
paint_bookmarks(DsScrubber *self, GtkSnapshot *snapshot)
{
  g_autoptr(PangoLayout) layout = ds_paint_new_layout(GTK_WIDGET(self), 13);

  for (guint i = 0; i < self->bookmarks->len; i++) {
    graphene_rect_t place =
        place_event(self, g_array_index(self->bookmarks, guint, i), PASS_HEIGHT, 12, 1);

    ds_paint_centred_text(snapshot, layout, "★", &place, &self->backdrop_ink);
  }
}

static void
paint_playhead(DsScrubber *self, GtkSnapshot *snapshot, float height)
{
  graphene_rect_t place = place_event(self, self->event, 0, height, 2);
  float middle = floorf(place.origin.x + place.size.width / 2);
  GdkRGBA tint = self->backdrop_ink;

  tint.alpha = 0.2F;
  gtk_snapshot_append_color(snapshot, &tint, &place);
  tint.alpha = 1;
  gtk_snapshot_append_color(snapshot, &tint, &GRAPHENE_RECT_INIT(middle - 1, 0, 2, height));
  ds_paint_pill(snapshot, &GRAPHENE_RECT_INIT(middle - 4, -3, 8, 8), &tint);
}

static void
ds_scrubber_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsScrubber *self = DS_SCRUBBER(widget);
  int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
  GdkRGBA ink = ds_paint_foreground(widget, 1);

  if (count_events(self) == 0 || width == 0)
    return;
  if (!self->backdrop || !gdk_rgba_equal(&ink, &self->backdrop_ink) ||
      width != self->backdrop_width || height != self->backdrop_height) {
    GtkSnapshot *backdrop = gtk_snapshot_new();

    self->backdrop_ink = ink;
    self->backdrop_width = width;
    self->backdrop_height = height;
    paint_passes(self, backdrop, height - USES_HEIGHT);
    paint_events(self, backdrop, height - USES_HEIGHT);
    g_clear_pointer(&self->backdrop, gsk_render_node_unref);
    self->backdrop = gtk_snapshot_free_to_node(backdrop);
  }
  gtk_snapshot_append_node(snapshot, self->backdrop);
  paint_uses(self, snapshot, height - USES_HEIGHT);
  paint_bookmarks(self, snapshot);
  if (self->event != 0)
    paint_playhead(self, snapshot, height);
  ds_note_marks_paint_along(widget, snapshot, count_events(self), PASS_HEIGHT);
}

static char *
describe_event(DsScrubber *self, guint number)
{
  const DsEvent *event = ds_capture_get_event(self->capture, number);
  g_autofree char *call = ds_event_describe(event);
  g_autofree char *cost = ds_describe_cost(ds_profile_get_event_cost(self->profile, number));

  return g_strdup_printf("%u %s\n%s%s%s", number, call, event->pass->name, cost ? "\n" : "",
                         cost ?: "");
}

static gboolean
ds_scrubber_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  DsScrubber *self = DS_SCRUBBER(widget);

  if (count_events(self) == 0)
    return FALSE;

  g_autofree char *text =
      describe_event(self, keyboard ? MAX(self->event, 1) : x_to_event(self, x));
  gtk_tooltip_set_text(tooltip, text);
  return TRUE;
}

static void
scrub_to(DsScrubber *self, gint64 event)
{
  if (count_events(self) > 0)
    g_signal_emit(self, scrubbed_signal, 0, (guint)CLAMP(event, 1, count_events(self)));
}

static void
on_drag_update(DsScrubber *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;

  if (gtk_gesture_drag_get_start_point(gesture, &x, NULL))
    scrub_to(self, x_to_event(self, x + dx));
}

static void
on_drag_begin(DsScrubber *self, double x, double y)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  scrub_to(self, x_to_event(self, x));
}

static gboolean
on_scroll(DsScrubber *self, double dx, double dy)
{
  scrub_to(self, self->event + (gint64)(dx + dy));
  return GDK_EVENT_STOP;
}

static void
ds_scrubber_dispose(GObject *object)
{
  DsScrubber *self = DS_SCRUBBER(object);

  g_clear_object(&self->capture);
  g_clear_pointer(&self->profile, ds_profile_unref);
  g_clear_pointer(&self->bookmarks, g_array_unref);
  g_clear_pointer(&self->backdrop, gsk_render_node_unref);
  G_OBJECT_CLASS(ds_scrubber_parent_class)->dispose(object);
}

static void
ds_scrubber_class_init(DsScrubberClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_scrubber_dispose;
  widget_class->snapshot = ds_scrubber_snapshot;
  widget_class->query_tooltip = ds_scrubber_query_tooltip;
  scrubbed_signal = g_signal_new("scrubbed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_css_name(widget_class, "scrubber");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_SLIDER);
}

/* The keys that step through the frame belong to the window, and work here as anywhere. */
static void
ds_scrubber_init(DsScrubber *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  GtkGesture *drag = gtk_gesture_drag_new();
  GtkEventController *scroll = gtk_event_controller_scroll_new(
      GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES | GTK_EVENT_CONTROLLER_SCROLL_DISCRETE);

  self->bookmarks = g_array_new(FALSE, FALSE, sizeof(guint));
  g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, "width-request", 120, "height-request",
               NATURAL_HEIGHT, NULL);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));
  gtk_widget_add_controller(widget, scroll);
}

void
ds_scrubber_update(DsScrubber *self, DsSelection *selection, guint64 resource)
{
  DsProfile *profile = ds_profiling_get_profile(ds_profiling_get(selection));
  g_autoptr(DsProfile) old = self->profile;

  self->profile = profile ? ds_profile_ref(profile) : NULL;
  if (g_set_object(&self->capture, ds_selection_get_capture(selection)) || profile != old)
    g_clear_pointer(&self->backdrop, gsk_render_node_unref);
  self->event = ds_selection_get_event(selection);
  self->resource = resource;

  g_array_set_size(self->bookmarks, 0);
  for (guint last = 0, next; (next = ds_selection_find_bookmark(selection, last, 1)) > last;
       last = next)
    g_array_append_val(self->bookmarks, next);

  g_autofree char *text = self->event ? describe_event(self, self->event) : g_strdup("");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_VALUE_MIN, 0.0,
                                 GTK_ACCESSIBLE_PROPERTY_VALUE_MAX, (double)count_events(self),
                                 GTK_ACCESSIBLE_PROPERTY_VALUE_NOW, (double)self->event,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
