/* The event list's keys and commands: stepping, folding, ready-made filters and bookmarks. */
#include "config.h"

#include <glib/gi18n.h>

#include "views/ds-events-panel-private.h"

static DsSelection *
get_selection(DsEventsPanel *self)
{
  return ds_panel_get_selection(DS_PANEL(self));
}

/* Selects the next row beyond `position`, passing over open headings, which would select an event
 * far below them. False if there is none. */
static gboolean
step_from(DsEventsPanel *self, int position, int direction)
{
  const DsOutlineRow *row;

  do
    row = ds_events_panel_get_row(self, position += direction);
  while (row && row->kind != DS_OUTLINE_ROW_EVENT && !row->collapsed);
  if (row) {
    ds_events_panel_select_row(self, position);
    ds_selection_set_event(get_selection(self), row->event->number);
  }
  return row != NULL;
}

static gboolean
step_rows(DsEventsPanel *self, int direction)
{
  guint event = ds_selection_get_event(get_selection(self));
  int position = (int)gtk_single_selection_get_selected(self->chosen);
  const DsOutlineRow *row;

  /* The selected event is filtered out: go on from where it would be. */
  if (position < 0 && self->nested) {
    while ((row = ds_events_panel_get_row(self, ++position)))
      if ((row->kind == DS_OUTLINE_ROW_EVENT || row->collapsed) && row->event->number > event)
        break;
    position -= direction > 0;
  }
  return step_from(self, position, direction);
}

/* Minus folds the heading above the selected row, and plus opens the selected heading. */
static void
fold_selected(DsEventsPanel *self, gboolean collapse)
{
  guint position = gtk_single_selection_get_selected(self->chosen);
  const DsOutlineRow *row = ds_events_panel_get_row(self, position);

  if (!row)
    return;
  if (collapse && (row->kind == DS_OUTLINE_ROW_EVENT || row->collapsed)) {
    if (row->depth == 0)
      return;
    while (ds_events_panel_get_row(self, position)->depth >= row->depth)
      position--;
  } else if (collapse == row->collapsed) {
    return;
  }
  ds_events_panel_toggle_heading(self, position);
  ds_events_panel_select_row(self, (int)gtk_single_selection_get_selected(self->chosen));
}

static gboolean
on_list_key(DsEventsPanel *self, guint key, guint code, GdkModifierType modifiers)
{
  if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    step_rows(self, key == GDK_KEY_Down ? 1 : -1);
  else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    fold_selected(self, TRUE);
  else if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
    fold_selected(self, FALSE);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_search_activated(DsEventsPanel *self)
{
  if (!step_rows(self, 1))
    step_from(self, -1, 1);
}

static void
on_search_stopped(DsEventsPanel *self)
{
  gtk_editable_set_text(self->search, "");
  gtk_widget_grab_focus(GTK_WIDGET(self->list));
  ds_events_panel_focus_selected(self);
}

static void
set_filter(GtkWidget *widget, const char *action, GVariant *filter)
{
  gtk_editable_set_text(DS_EVENTS_PANEL(widget)->search, g_variant_get_string(filter, NULL));
}

static void
filter_by_resource(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsEventsPanel *self = DS_EVENTS_PANEL(widget);
  const DsEvent *event = ds_selection_get_event_info(get_selection(self));
  DsImageRef image = {0};
  guint64 serial = event ? event->program : 0;

  if (g_str_has_suffix(action, "image"))
    serial = ds_selection_get_image(get_selection(self), &image) ? image.resource : 0;
  if (serial == 0) {
    ds_panel_toast(widget, g_str_has_suffix(action, "image") ? _("No image is in view")
                                                             : _("This event uses no program"));
    return;
  }

  g_autofree char *filter = g_strdup_printf("resource:%" G_GUINT64_FORMAT, serial);
  gtk_editable_set_text(self->search, filter);
}

static void
focus_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus(GTK_WIDGET(DS_EVENTS_PANEL(widget)->search));
}

static void
fold_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsEventsPanel *self = DS_EVENTS_PANEL(widget);

  g_hash_table_remove_all(self->collapsed);
  if (self->capture && g_str_equal(action, "events.collapse-all"))
    for (guint i = 1; i <= ds_capture_get_n_passes(self->capture); i++)
      g_hash_table_add(self->collapsed, (gpointer)ds_capture_get_pass(self->capture, i));
  ds_events_panel_rebuild_rows(self);
  ds_events_panel_follow_selection(self);
}

static void
toggle_bookmark(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(widget));

  if (ds_selection_get_event(selection) != 0)
    ds_selection_toggle_bookmark(selection, ds_selection_get_event(selection));
}

static void
go_to_bookmark(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(widget));
  guint event = ds_selection_find_bookmark(selection, ds_selection_get_event(selection),
                                           g_str_equal(action, "events.next-bookmark") ? 1 : -1);

  if (event != 0)
    ds_selection_set_event(selection, event);
  else
    ds_panel_toast(widget, _("No bookmarks yet. Ctrl+B adds one."));
}

void
ds_events_panel_install_actions(GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action(widget_class, "events.filter", "s", set_filter);
  gtk_widget_class_install_action(widget_class, "events.same-program", NULL, filter_by_resource);
  gtk_widget_class_install_action(widget_class, "events.same-image", NULL, filter_by_resource);
  gtk_widget_class_install_action(widget_class, "events.search", NULL, focus_search);
  gtk_widget_class_install_action(widget_class, "events.collapse-all", NULL, fold_all);
  gtk_widget_class_install_action(widget_class, "events.expand-all", NULL, fold_all);
  gtk_widget_class_install_action(widget_class, "events.bookmark", NULL, toggle_bookmark);
  gtk_widget_class_install_action(widget_class, "events.next-bookmark", NULL, go_to_bookmark);
  gtk_widget_class_install_action(widget_class, "events.previous-bookmark", NULL, go_to_bookmark);
  gtk_widget_class_bind_template_callback(widget_class, on_list_key);
  gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
}
