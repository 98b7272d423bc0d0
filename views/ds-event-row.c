/* A list keeps some 200 rows alive and refills them as it scrolls, so this row has no labels to
 * style and measure: it lays out its text only when it is drawn. */
#include "config.h"

#include "views/ds-event-row.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-format.h"
#include "views/ds-image-thumbnail.h"
#include "views/ds-paint.h"
#include "views/review/ds-note-marks.h"

#define THUMBNAIL_WIDTH 44
#define THUMBNAIL_HEIGHT 28
#define STRIPE 3
#define INDENT 8
#define GAP 6
#define ICON 14
#define SMALL 0.91
#define COST_WIDTH 62

struct _DsEventRow {
  GtkWidget parent_instance;

  DsImageThumbnail *thumbnail;
  DsCapture *capture;
  DsOutlineRow row;
  gboolean bookmarked;
  DsEstimate cost;
  double heat; /* from 0 to 1 */
};

static guint toggled_signal;

G_DEFINE_FINAL_TYPE(DsEventRow, ds_event_row, GTK_TYPE_WIDGET)

static gboolean
is_heading(DsEventRow *self)
{
  return self->row.kind != DS_OUTLINE_ROW_EVENT;
}

static int
get_indent(DsEventRow *self)
{
  int depth = (int)self->row.depth;

  return STRIPE + GAP + CLAMP(depth - 1, 0, 5) * INDENT;
}

static char *
get_title(DsEventRow *self)
{
  const DsEvent *event = self->row.event;

  if (self->row.kind == DS_OUTLINE_ROW_PASS)
    return g_strdup(event->pass->name);
  if (self->row.kind == DS_OUTLINE_ROW_GROUP)
    return g_strdup(((const DsGroup *)self->row.subject)->name);

  const char *label = ds_event_outline_get_label(event);
  g_autofree char *call = ds_event_describe(event);
  return label && g_strcmp0(label, event->pass->name) != 0 ? g_strdup_printf("%s · %s", label, call)
                                                           : g_steal_pointer(&call);
}

static char *
get_subtitle(DsEventRow *self)
{
  const DsEvent *event = self->row.event;
  guint count = self->row.n_events;

  if (self->row.kind == DS_OUTLINE_ROW_PASS && event->pass->description &&
      *event->pass->description)
    return g_strdup(event->pass->description);
  if (is_heading(self))
    return g_strdup_printf(ngettext("%u event", "%u events", count), count);
  if (event->error)
    return g_strdup(event->error);
  if (event->program)
    return g_strdup(ds_capture_get_resource_title(self->capture, event->program));
  if (event->kind == DS_EVENT_DRAW)
    return g_strdup(_("Fixed function"));
  return g_strdup(event->n_outputs > 0
                      ? ds_capture_get_resource_title(self->capture, event->outputs[0].resource)
                      : event->kind_name);
}

static PangoLayout *
new_layout(DsEventRow *self, const char *text, double scale, gboolean bold)
{
  PangoLayout *layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), text);
  PangoAttrList *attributes = pango_attr_list_new();

  pango_attr_list_insert(attributes, pango_attr_scale_new(scale));
  pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
  if (bold)
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes(layout, attributes);
  pango_attr_list_unref(attributes);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  return layout;
}

/* Takes `layout`, and returns the width of its text. */
static int
paint_text(GtkSnapshot *snapshot, PangoLayout *layout, int x, int y, int width, GdkRGBA color)
{
  pango_layout_set_width(layout, MAX(width, 1) * PANGO_SCALE);
  ds_paint_layout(snapshot, layout, x, y, &color);
  pango_layout_get_pixel_size(layout, &width, NULL);
  g_object_unref(layout);
  return width;
}

static void
paint_icon(DsEventRow *self, GtkSnapshot *snapshot, const char *name, int x, int y, GdkRGBA color)
{
  GtkWidget *widget = GTK_WIDGET(self);
  g_autoptr(GtkIconPaintable) icon = gtk_icon_theme_lookup_icon(
      gtk_icon_theme_get_for_display(gtk_widget_get_display(widget)), name, NULL, ICON,
      gtk_widget_get_scale_factor(widget), GTK_TEXT_DIR_LTR, 0);

  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_symbolic_paintable_snapshot_symbolic(GTK_SYMBOLIC_PAINTABLE(icon), snapshot, ICON, ICON,
                                           (GdkRGBA[]){color, color, color, color}, 4);
  gtk_snapshot_restore(snapshot);
}

static void
paint_figure(DsEventRow *self, GtkSnapshot *snapshot, gint64 count, int right, int y, GdkRGBA color)
{
  g_autofree char *text = ds_format_count(count);
  PangoLayout *layout = new_layout(self, text, SMALL, FALSE);

  pango_layout_set_alignment(layout, PANGO_ALIGN_RIGHT);
  paint_text(snapshot, layout, right - DS_EVENT_ROW_FIGURE_WIDTH, y, DS_EVENT_ROW_FIGURE_WIDTH,
             color);
}

static void
paint_cost(DsEventRow *self, GtkSnapshot *snapshot, int right, int height)
{
  g_autofree char *number = ds_format_cost(self->cost.value);
  g_autofree char *text = g_strdup_printf(_("%s ms"), number);
  PangoLayout *layout = new_layout(self, text, SMALL, is_heading(self));
  GdkRGBA tint = ds_paint_named_color(GTK_WIDGET(self), "orange_3", 0.45F);
  float length = (float)round(self->heat * COST_WIDTH);

  gtk_snapshot_append_color(snapshot, &tint,
                            &GRAPHENE_RECT_INIT(right + 2 - length, 3, length, height - 3));
  pango_layout_set_alignment(layout, PANGO_ALIGN_RIGHT);
  paint_text(snapshot, layout, right - COST_WIDTH, 2, COST_WIDTH,
             ds_paint_foreground(GTK_WIDGET(self), 1));
}

static void
paint_first_line(DsEventRow *self, GtkSnapshot *snapshot, int left, int right, int height)
{
  GtkWidget *widget = GTK_WIDGET(self);
  g_autofree char *title = get_title(self);
  int icon_y = (height - ICON) / 2 + 1;

  if (self->cost.count) {
    paint_cost(self, snapshot, right, height);
    right -= COST_WIDTH;
  }
  if (self->row.has_error) {
    right -= ICON;
    paint_icon(self, snapshot, "dialog-error-symbolic", right, icon_y,
               ds_paint_named_color(widget, "error_color", 1));
  }
  /* A heading stands for the events that it hides. */
  if (!is_heading(self) || self->row.collapsed)
    right -= ds_note_marks_paint_events(widget, snapshot, self->row.first_event,
                                        self->row.event->number, right, icon_y);
  if (self->bookmarked) {
    right -= ICON;
    paint_icon(self, snapshot, "starred-symbolic", right, icon_y,
               ds_paint_named_color(widget, "accent_color", 1));
  }
  if (!is_heading(self)) {
    g_autofree char *number = g_strdup_printf("%u", self->row.event->number);

    left += GAP + paint_text(snapshot, new_layout(self, number, 1, TRUE), left, 1, right - left,
                             ds_paint_foreground(widget, 0.55F));
  }

  /* A call ends in its counts, and a pass in the name of its target. */
  PangoLayout *layout = new_layout(self, title, 1, is_heading(self));
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
  paint_text(snapshot, layout, left, 1, right - left, ds_paint_foreground(widget, 1));
}

static void
paint_second_line(DsEventRow *self, GtkSnapshot *snapshot, int left, int right, int y)
{
  GtkWidget *widget = GTK_WIDGET(self);
  const DsOutlineRow *row = &self->row;
  gboolean is_draw = !is_heading(self) && row->event->kind == DS_EVENT_DRAW;
  g_autofree char *subtitle = get_subtitle(self);
  GdkRGBA dim = ds_paint_foreground(widget, 0.7F);

  if (is_draw || row->pixels_changed >= (row->event->kind == DS_EVENT_PRESENT ? 1 : 0))
    paint_figure(self, snapshot, row->pixels_changed, right, y,
                 is_draw && row->pixels_changed == 0
                     ? ds_paint_named_color(widget, "warning_color", 1)
                     : dim);
  right -= DS_EVENT_ROW_FIGURE_WIDTH;
  if (row->primitives >= 0 || is_draw) {
    paint_figure(self, snapshot, row->primitives, right, y, dim);
    right -= DS_EVENT_ROW_FIGURE_WIDTH - GAP;
  }
  paint_text(snapshot, new_layout(self, subtitle, SMALL, FALSE), left, y, right - left,
             !is_heading(self) && row->has_error ? ds_paint_named_color(widget, "error_color", 1)
                                                 : dim);
}

static void
ds_event_row_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsEventRow *self = DS_EVENT_ROW(widget);
  int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
  int split = height * 27 / 52;
  int left = get_indent(self);

  if (!self->capture)
    return;

  GdkRGBA color = ds_paint_pass_color(self->row.event->pass->number, 1);
  gtk_snapshot_append_color(snapshot, &color, &GRAPHENE_RECT_INIT(0, 0, STRIPE, height));
  if (self->row.kind == DS_OUTLINE_ROW_PASS) {
    color.alpha = 0.14F;
    gtk_snapshot_append_color(snapshot, &color, &GRAPHENE_RECT_INIT(0, 0, width, height));
  }

  if (is_heading(self)) {
    paint_icon(self, snapshot, self->row.collapsed ? "pan-end-symbolic" : "pan-down-symbolic", left,
               (height - ICON) / 2, ds_paint_foreground(widget, 0.8F));
    left += ICON + GAP;
  } else {
    gtk_widget_snapshot_child(widget, GTK_WIDGET(self->thumbnail), snapshot);
    left += THUMBNAIL_WIDTH + GAP;
  }
  paint_first_line(self, snapshot, left, width - GAP, split);
  paint_second_line(self, snapshot, left, width - GAP, split);
}

static void
ds_event_row_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                     int *natural, int *minimum_baseline, int *natural_baseline)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics(gtk_widget_get_pango_context(widget), NULL, NULL);
  int line = PANGO_PIXELS(pango_font_metrics_get_ascent(metrics) +
                          pango_font_metrics_get_descent(metrics));

  pango_font_metrics_unref(metrics);
  *minimum = *natural =
      orientation == GTK_ORIENTATION_HORIZONTAL ? 200 : MAX(line * 2, THUMBNAIL_HEIGHT + 4);
}

static void
ds_event_row_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  DsEventRow *self = DS_EVENT_ROW(widget);
  GtkWidget *thumbnail = GTK_WIDGET(self->thumbnail);

  gtk_widget_measure(thumbnail, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_size_allocate(thumbnail, &(GtkAllocation){get_indent(self), 0, width, height}, -1);
}

static void
append_fact(GString *text, const char *name, const char *value)
{
  if (value && *value)
    g_string_append_printf(text, "\n%s: %s", name, value);
}

static void
append_count(GString *text, const char *name, gint64 count)
{
  if (count >= 0)
    g_string_append_printf(text, "\n%s: %'" G_GINT64_FORMAT, name, count);
}

static gboolean
ds_event_row_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  DsEventRow *self = DS_EVENT_ROW(widget);
  const DsEvent *event = self->row.event;

  if (!self->capture)
    return FALSE;

  g_autofree char *title = get_title(self);
  g_autofree char *groups = ds_event_get_group_path(event);
  g_autoptr(GString) text = g_string_new(title);
  if (is_heading(self)) {
    append_fact(text, _("Targets"), event->pass->description);
    append_count(text, _("Events"), self->row.n_events);
  } else {
    append_fact(text, _("Pass"), event->pass->name);
    append_fact(text, _("Groups"), groups);
    append_fact(text, _("Program"),
                event->program ? ds_capture_get_resource_title(self->capture, event->program)
                               : NULL);
    append_fact(text, _("Error"), event->error);
    append_fact(text, _("Images"), event->images_reason);
  }
  append_count(text, _("Primitives"), self->row.primitives);
  append_count(text, _("Pixels changed"), self->row.pixels_changed);
  g_autofree char *cost = ds_describe_cost(self->cost);
  append_fact(text, _("Cost"), cost);
  gtk_tooltip_set_text(tooltip, text->str);
  return TRUE;
}

static void
on_pressed(DsEventRow *self, int n_press, double x, double y, GtkGesture *gesture)
{
  if (is_heading(self) && x < get_indent(self) + ICON + GAP) {
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    g_signal_emit(self, toggled_signal, 0);
  }
}

static void
ds_event_row_dispose(GObject *object)
{
  DsEventRow *self = DS_EVENT_ROW(object);

  if (self->thumbnail)
    gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->thumbnail)));
  g_clear_object(&self->capture);
  G_OBJECT_CLASS(ds_event_row_parent_class)->dispose(object);
}

static void
ds_event_row_class_init(DsEventRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_event_row_dispose;
  widget_class->snapshot = ds_event_row_snapshot;
  widget_class->measure = ds_event_row_measure;
  widget_class->size_allocate = ds_event_row_size_allocate;
  widget_class->query_tooltip = ds_event_row_query_tooltip;
  toggled_signal = g_signal_new("toggled", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name(widget_class, "eventrow");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
ds_event_row_init(DsEventRow *self)
{
  GtkGesture *click = gtk_gesture_click_new();

  self->thumbnail = DS_IMAGE_THUMBNAIL(ds_image_thumbnail_new(THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT));
  gtk_widget_set_parent(GTK_WIDGET(self->thumbnail), GTK_WIDGET(self));
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
}

GtkWidget *
ds_event_row_new(void)
{
  return g_object_new(DS_TYPE_EVENT_ROW, NULL);
}

static void
update_accessible_name(DsEventRow *self)
{
  g_autofree char *title = get_title(self);
  g_autofree char *subtitle = get_subtitle(self);
  g_autoptr(GString) name = g_string_new(NULL);

  if (!is_heading(self))
    g_string_append_printf(name, "%u ", self->row.event->number);
  g_string_append_printf(name, "%s, %s", title, subtitle);
  g_autofree char *cost = ds_describe_cost(self->cost);
  if (cost)
    g_string_append_printf(name, ", %s", cost);
  if (self->row.collapsed || self->bookmarked)
    g_string_append_printf(name, ", %s", self->bookmarked ? _("bookmarked") : _("collapsed"));
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name->str,
                                 -1);
}

static void
update_thumbnail(DsEventRow *self)
{
  const DsEvent *event = self->row.event;

  if (!is_heading(self) && event->pixels_changed > 0) {
    ds_image_thumbnail_set_change(self->thumbnail, self->capture, event->number);
  } else if (!is_heading(self) && event->kind == DS_EVENT_PRESENT && event->n_outputs > 0) {
    DsImageRef image = ds_output_get_image(ds_event_get_main_output(event), event->number);

    ds_image_thumbnail_set_image(self->thumbnail, self->capture, &image);
  } else {
    ds_image_thumbnail_clear(self->thumbnail);
  }
}

/* A heading has the cost of all its events, whether or not they are listed. */
static void
update_cost(DsEventRow *self, DsProfile *profile)
{
  const DsEvent *event = self->row.event;
  const DsGroup *group = self->row.subject;

  self->cost = self->row.kind == DS_OUTLINE_ROW_PASS
                   ? ds_profile_get_pass_cost(profile, event->pass->number)
                   : ds_profile_get_event_cost(profile, event->number);
  if (profile && self->row.kind == DS_OUTLINE_ROW_GROUP) {
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = MAX(group->first_event, event->pass->first_event);
         i <= MIN(group->last_event, event->pass->last_event); i++)
      g_array_append_val(events, i);
    self->cost = ds_profile_sum_events(profile, (const guint *)events->data, events->len);
  }

  const DsProfileInfo *info = profile ? ds_profile_get_info(profile) : NULL;
  double whole = !info || !ds_profile_counts_event(event) ? 0
                 : self->row.kind == DS_OUTLINE_ROW_PASS  ? info->passes.total_ms
                 : self->row.kind == DS_OUTLINE_ROW_GROUP ? info->draws.total_ms
                                                          : info->most_ms;
  self->heat = whole > 0 ? MIN(self->cost.value / whole, 1) : 0;
}

void
ds_event_row_set(DsEventRow *self, DsCapture *capture, DsProfile *profile, const DsOutlineRow *row,
                 gboolean bookmarked)
{
  if (row->depth != self->row.depth)
    gtk_widget_queue_allocate(GTK_WIDGET(self));
  g_set_object(&self->capture, capture);
  self->row = *row;
  self->bookmarked = bookmarked;
  update_cost(self, profile);
  update_thumbnail(self);
  update_accessible_name(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
