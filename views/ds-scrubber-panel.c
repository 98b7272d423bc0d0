#include "config.h"

#include "views/ds-scrubber-panel.h"

#include <glib/gi18n.h>

#include "model/profile/ds-profiling.h"
#include "views/ds-inspector-util.h"
#include "views/ds-scrubber.h"

/* A whole frame plays in about this time, but never slower than the least rate. */
#define PLAY_SECONDS 12
#define LEAST_EVENTS_PER_SECOND 6
#define PLAY_INTERVAL_MS 33

struct _DsScrubberPanel {
  DsPanel parent_instance;

  DsScrubber *scrubber;
  GtkButton *play_button;
  GtkLabel *position;
  GtkWidget *legend;
  GtkLabel *resource, *written, *read;

  guint play_source;
  guint played_event; /* any other means that the user has taken over */
  guint start_event;
  gint64 start_time;
};

G_DEFINE_FINAL_TYPE(DsScrubberPanel, ds_scrubber_panel, DS_TYPE_PANEL)

static DsSelection *
get_selection(DsScrubberPanel *self)
{
  return ds_panel_get_selection(DS_PANEL(self));
}

static void
show_play_button(DsScrubberPanel *self)
{
  const char *name = self->play_source ? _("Pause") : _("Play the Frame");

  gtk_button_set_icon_name(self->play_button, self->play_source ? "media-playback-pause-symbolic"
                                                                : "media-playback-start-symbolic");
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->play_button), name);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->play_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 name, -1);
}

static void
stop_playing(DsScrubberPanel *self)
{
  if (self->play_source) {
    g_clear_handle_id(&self->play_source, g_source_remove);
    show_play_button(self);
  }
}

static gboolean
play_on(gpointer data)
{
  DsScrubberPanel *self = data;
  DsSelection *selection = get_selection(self);
  DsCapture *capture = ds_selection_get_capture(selection);
  guint total = capture ? ds_capture_get_n_events(capture) : 0;
  double rate = MAX((double)total / PLAY_SECONDS, LEAST_EVENTS_PER_SECOND);
  double seconds = (double)(g_get_monotonic_time() - self->start_time) / G_USEC_PER_SEC;

  if (self->played_event >= total || ds_selection_get_event(selection) != self->played_event) {
    stop_playing(self);
    return G_SOURCE_REMOVE;
  }
  self->played_event = (guint)MIN(self->start_event + seconds * rate, total);
  ds_selection_set_event(selection, self->played_event);
  return G_SOURCE_CONTINUE;
}

/* From the last draw on there is nothing left to build up, so playing starts again. */
static void
toggle_playing(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsScrubberPanel *self = DS_SCRUBBER_PANEL(widget);
  DsSelection *selection = get_selection(self);
  guint event = ds_selection_get_event(selection);

  if (self->play_source || event == 0) {
    stop_playing(self);
    return;
  }
  if (ds_capture_find_draw(ds_selection_get_capture(selection), event, 1) == 0)
    event = 1;
  ds_selection_set_event(selection, event);
  self->start_event = self->played_event = event;
  self->start_time = g_get_monotonic_time();
  self->play_source =
      g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, PLAY_INTERVAL_MS, play_on, self, NULL);
  show_play_button(self);
}

static void
step(GtkWidget *widget, const char *action, GVariant *steps)
{
  ds_selection_step(ds_panel_get_selection(DS_PANEL(widget)), g_variant_get_int32(steps), TRUE);
}

static void
on_scrubbed(DsScrubberPanel *self, guint event)
{
  ds_selection_set_event(get_selection(self), event);
}

/* With no resource selected, the image on view is the one of interest. */
static const DsResource *
find_marked_resource(DsSelection *selection)
{
  DsCapture *capture = ds_selection_get_capture(selection);
  guint64 serial = ds_selection_get_resource(selection);
  DsImageRef image;

  if (serial == 0 && ds_selection_get_image(selection, &image))
    serial = image.resource;
  return capture ? ds_capture_lookup_resource(capture, serial) : NULL;
}

static void
go_to_use(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(widget));
  const DsResource *resource = find_marked_resource(selection);
  gboolean forward = g_str_equal(action, "scrubber.next-use");
  guint event = ds_selection_get_event(selection);

  for (guint i = 0; resource && i < resource->n_uses; i++) {
    guint use = resource->uses[forward ? i : resource->n_uses - 1 - i].event;

    if (forward ? use > event : use < event) {
      ds_selection_set_resource(selection, resource->serial);
      ds_selection_set_event(selection, use);
      return;
    }
  }
  gtk_widget_error_bell(widget);
}

static void
show_legend(DsScrubberPanel *self, const DsResource *resource)
{
  guint writes = 0, reads = 0;

  gtk_widget_set_child_visible(self->legend, resource != NULL);
  if (!resource)
    return;
  for (guint i = 0; i < resource->n_uses; i++) {
    writes += resource->uses[i].written;
    reads += resource->uses[i].read;
  }

  g_autofree char *written = g_strdup_printf(ngettext("%u write", "%u writes", writes), writes);
  gboolean known = ds_capture_knows_all_reads(ds_selection_get_capture(get_selection(self)));
  g_autofree char *read = known ? g_strdup_printf(ngettext("%u read", "%u reads", reads), reads)
                          : reads
                              ? g_strdup_printf(ngettext("%u+ reads", "%u+ reads", reads), reads)
                              : g_strdup(_("— reads"));
  ds_label_show_text(self->resource, resource->title);
  ds_label_show_text(self->written, written);
  ds_label_show_text(self->read, read);
}

static void
ds_scrubber_panel_update(DsPanel *panel, DsChange changes)
{
  DsScrubberPanel *self = DS_SCRUBBER_PANEL(panel);
  DsSelection *selection = get_selection(self);
  DsCapture *capture = ds_selection_get_capture(selection);
  const DsResource *resource = find_marked_resource(selection);

  ds_panel_follow(panel, ds_profiling_get(selection), "profile-changed");
  if (changes & DS_CHANGE_CAPTURE) {
    stop_playing(self);
    ds_panel_show_content(panel);
    gtk_widget_set_sensitive(gtk_widget_get_parent(GTK_WIDGET(self->scrubber)), capture != NULL);
  }

  g_autofree char *position =
      capture ? g_strdup_printf(_("%u of %u"), ds_selection_get_event(selection),
                                ds_capture_get_n_events(capture))
              : g_strdup(_("No capture"));
  ds_label_show_text(self->position, position);
  show_legend(self, resource);
  ds_scrubber_update(self->scrubber, selection, resource ? resource->serial : 0);
}

static void
ds_scrubber_panel_unmap(GtkWidget *widget)
{
  stop_playing(DS_SCRUBBER_PANEL(widget));
  GTK_WIDGET_CLASS(ds_scrubber_panel_parent_class)->unmap(widget);
}

static void
ds_scrubber_panel_dispose(GObject *object)
{
  g_clear_handle_id(&DS_SCRUBBER_PANEL(object)->play_source, g_source_remove);
  G_OBJECT_CLASS(ds_scrubber_panel_parent_class)->dispose(object);
}

static void
ds_scrubber_panel_class_init(DsScrubberPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_scrubber_panel_dispose;
  widget_class->unmap = ds_scrubber_panel_unmap;
  DS_PANEL_CLASS(klass)->update = ds_scrubber_panel_update;
  gtk_widget_class_install_action(widget_class, "scrubber.play", NULL, toggle_playing);
  gtk_widget_class_install_action(widget_class, "scrubber.step", "i", step);
  gtk_widget_class_install_action(widget_class, "scrubber.next-use", NULL, go_to_use);
  gtk_widget_class_install_action(widget_class, "scrubber.previous-use", NULL, go_to_use);

  g_type_ensure(DS_TYPE_SCRUBBER);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-scrubber-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsScrubberPanel, scrubber);
  gtk_widget_class_bind_template_child(widget_class, DsScrubberPanel, play_button);
  gtk_widget_class_bind_template_child(widget_class, DsScrubberPanel, position);
  gtk_widget_class_bind_template_child(widget_class, DsScrubberPanel, legend);
  gtk_widget_class_bind_template_child(widget_class, DsScrubberPanel, resource);
  gtk_widget_class_bind_template_child(widget_class, DsScrubberPanel, written);
  gtk_widget_class_bind_template_child(widget_class, DsScrubberPanel, read);
  gtk_widget_class_bind_template_callback(widget_class, on_scrubbed);
}

static void
ds_scrubber_panel_init(DsScrubberPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  show_play_button(self);
}
