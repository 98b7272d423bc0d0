#include "config.h"

#include <glib/gi18n.h>

#include "app/connect/ds-machines.h"
#include "app/ds-application.h"
#include "app/ds-start-page.h"
#include "app/ds-window-private.h"
#include "model/ds-dashboard.h"

G_DEFINE_FINAL_TYPE(DsWindow, ds_window, ADW_TYPE_APPLICATION_WINDOW)

DsTarget *
ds_window_get_target(DsWindow *self)
{
  return self->document != NULL ? ds_document_get_target(self->document) : NULL;
}

static void
sync_titles(DsWindow *self, gboolean has_content)
{
  g_autofree char *name = NULL;
  g_autofree char *marked = NULL;
  g_autofree char *title = NULL;

  gtk_widget_set_visible(GTK_WIDGET(self->document_label), has_content);
  if (!has_content) {
    gtk_window_set_title(GTK_WINDOW(self), _("Drawscope"));
    return;
  }
  name = ds_document_dup_name(self->document);
  marked = g_strconcat(ds_document_is_unsaved(self->document) ? "• " : "", name, NULL);
  /* Translators: the title of the window; %s is the name of a session. */
  title = g_strdup_printf(_("%s – Drawscope"), marked);
  gtk_window_set_title(GTK_WINDOW(self), title);
  gtk_label_set_text(self->document_label,
                     ds_document_is_saving(self->document) ? _("Saving…") : marked);
}

static void
sync_waiting_page(DsWindow *self, DsTarget *target)
{
  g_autofree char *title = NULL;

  if (target != NULL)
    title = g_strdup_printf(_("Waiting for %s to draw"), ds_target_get_name(target));
  gtk_label_set_text(self->waiting_title, title != NULL ? title : _("Opening…"));
  gtk_widget_set_visible(GTK_WIDGET(self->waiting_notice), target != NULL);
  gtk_widget_set_visible(self->waiting_stop, target != NULL);
}

void
ds_window_sync(DsWindow *self)
{
  DsTarget *target = ds_window_get_target(self);
  gboolean has_content = self->document != NULL && self->has_layout;
  gboolean is_waiting = self->document != NULL || self->loading;

  if (has_content) {
    gtk_stack_set_visible_child_name(self->pages, "workspace");
    ds_window_drop_preview(self);
  } else {
    gtk_stack_set_visible_child_name(self->pages, is_waiting ? "waiting" : "start");
  }
  gtk_stack_set_visible_child_name(self->title_stack, has_content ? "modes" : "title");
  gtk_widget_set_visible(self->live_controls, target != NULL);
  gtk_widget_set_visible(self->save_button, has_content && ds_document_is_unsaved(self->document));
  if (target != NULL) {
    const char *label = ds_target_is_launched(target) ? _("Stop the Program") : _("Detach");

    gtk_widget_set_tooltip_text(self->stop_button, label);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->stop_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   label, -1);
  }
  ds_capture_button_set_busy(self->capture_button,
                             target != NULL && ds_target_get_state(target) == DS_TARGET_CAPTURING);
  ds_status_bar_set_target(self->status_bar, target,
                           ds_machines_get_remote_name(self->last_machine));
  ds_status_bar_set_has_panels(self->status_bar, has_content);
  ds_dashboard_set_target(ds_dashboard_get(self->selection), target);
  sync_waiting_page(self, target);
  sync_titles(self, has_content);
  ds_window_sync_actions(self);
  ds_window_sync_compare(self);
}

static void
on_document_changed(DsWindow *self)
{
  DsSource *source = ds_document_get_source(self->document);
  DsTarget *target = ds_document_get_target(self->document);
  gboolean is_empty = ds_document_is_empty(self->document);

  if (is_empty && target == NULL) {
    ds_window_set_document(self, NULL, FALSE);
    return;
  }
  if (!self->has_layout && !is_empty && source->kind != DS_SOURCE_FILE)
    ds_window_set_mode(self, DS_MODE_DASHBOARD);
  ds_window_sync(self);
}

static void
on_document_failed(DsWindow *self, GError *error)
{
  g_autofree char *output = ds_document_dup_output(self->document);

  if (ds_document_is_empty(self->document))
    ds_window_show_error(self, _("Nothing Was Recorded"), error, output);
  else
    ds_banner_show(self->target_banner, DS_BANNER_ERROR, error->message);
}

static void
on_notice(DsWindow *self, const char *text)
{
  if (self->has_layout)
    ds_banner_show(self->target_banner, DS_BANNER_INFO, text);
  else
    gtk_label_set_text(self->waiting_notice, text);
}

static void
on_capture_progress(DsWindow *self, guint capture, guint events, guint64 bytes)
{
  ds_capture_button_set_progress(self->capture_button, events, bytes);
}

static void
drop_document(DsWindow *self, gboolean keep)
{
  g_autoptr(DsDocument) old = g_steal_pointer(&self->document);

  if (old == NULL)
    return;
  ds_window_save_layout(self);
  self->has_layout = FALSE;
  ds_worker_cancel(self->capture_loader);
  ds_window_drop_preview(self);
  g_signal_handlers_disconnect_by_data(old, self);
  g_signal_handlers_disconnect_by_data(ds_document_get_session(old), self);
  if (ds_document_get_target(old) != NULL)
    g_signal_handlers_disconnect_by_data(ds_document_get_target(old), self);
  ds_selection_set_session(self->selection, NULL);
  ds_document_close(old, keep);
}

void
ds_window_follow_target(DsWindow *self)
{
  g_signal_connect_swapped(ds_document_get_target(self->document), "notice", G_CALLBACK(on_notice),
                           self);
  g_set_object(&self->last_machine, ds_document_get_source(self->document)->machine);
  ds_banner_hide(self->target_banner);
  ds_window_sync(self);
}

void
ds_window_set_document(DsWindow *self, DsDocument *document, gboolean keep_old)
{
  drop_document(self, keep_old);
  ds_banner_hide(self->target_banner);
  ds_banner_hide(self->capture_banner);
  gtk_label_set_text(self->waiting_notice, _("Counters and captures begin with its first frame."));

  if (document != NULL) {
    DsSession *session = ds_document_get_session(document);
    DsTarget *target = ds_document_get_target(document);

    g_clear_pointer(&self->device_search, ds_worker_free);
    self->document = g_object_ref(document);
    self->show_next_capture = FALSE;
    self->raise_on_capture = ds_document_get_source(document)->capture_frame > 0;
    g_object_connect(document, "swapped-signal::changed", on_document_changed, self,
                     "swapped-signal::failed", on_document_failed, self, NULL);
    g_object_connect(session, "swapped-signal::capture-progress", on_capture_progress, self,
                     "swapped-signal::capture-finished", ds_window_capture_finished, self, NULL);
    ds_selection_set_session(self->selection, session);
    if (target != NULL)
      ds_window_follow_target(self);
    else
      ds_window_select_capture(self, 0);
  }
  ds_window_sync(self);
}

static gboolean
on_drop(GtkDropTarget *target, const GValue *value, double x, double y, DsWindow *self)
{
  const char *path = g_file_peek_path(g_value_get_object(value));

  if (path == NULL) {
    ds_panel_toast(GTK_WIDGET(self->pages), _("Only local files can be opened"));
    return FALSE;
  }
  ds_window_open_or_launch(self, (const char *[]){path, NULL});
  return TRUE;
}

void
ds_window_close_unasked(DsWindow *self)
{
  drop_document(self, TRUE);
  gtk_window_destroy(GTK_WINDOW(self));
}

static gboolean
ds_window_close_request(GtkWindow *window)
{
  int width = 0;
  int height = 0;

  gtk_window_get_default_size(window, &width, &height);
  g_settings_set(ds_settings(), "window-size", "(ii)", width, height);
  g_settings_set_boolean(ds_settings(), "window-maximized", gtk_window_is_maximized(window));
  ds_window_leave_document(DS_WINDOW(window), DS_NEXT_QUIT);
  return GDK_EVENT_STOP;
}

static void
restore_size(DsWindow *self)
{
  GListModel *monitors = gdk_display_get_monitors(gtk_widget_get_display(GTK_WIDGET(self)));
  GdkRectangle largest = {0};
  int width = 0;
  int height = 0;

  for (guint i = 0; i < g_list_model_get_n_items(monitors); i++) {
    g_autoptr(GdkMonitor) monitor = g_list_model_get_item(monitors, i);
    GdkRectangle area;

    gdk_monitor_get_geometry(monitor, &area);
    if (area.width > largest.width)
      largest = area;
  }
  g_settings_get(ds_settings(), "window-size", "(ii)", &width, &height);
  if (largest.width > 0) {
    if (width > largest.width || g_settings_get_boolean(ds_settings(), "window-maximized"))
      gtk_window_maximize(GTK_WINDOW(self));
    width = MIN(width, largest.width);
    height = MIN(height, largest.height);
  }
  gtk_window_set_default_size(GTK_WINDOW(self), MAX(width, 1), MAX(height, 1));
}

static void
ds_window_constructed(GObject *object)
{
  G_OBJECT_CLASS(ds_window_parent_class)->constructed(object);
  restore_size(DS_WINDOW(object));
}

static void
ds_window_dispose(GObject *object)
{
  DsWindow *self = DS_WINDOW(object);

  drop_document(self, TRUE);
  if (self->selection != NULL) {
    g_signal_handlers_disconnect_by_data(self->selection, self);
    g_signal_handlers_disconnect_by_data(ds_controls_get(self->selection), self);
    g_signal_handlers_disconnect_by_data(self->dock, self);
  }
  g_clear_pointer(&self->capture_loader, ds_worker_free);
  g_clear_pointer(&self->preview_loader, ds_worker_free);
  g_clear_pointer(&self->other_opener, ds_worker_free);
  g_clear_pointer(&self->device_search, ds_worker_free);
  g_clear_object(&self->last_machine);
  g_clear_pointer(&self->next_source, ds_source_unref);
  g_clear_pointer(&self->last_program, ds_source_unref);
  g_clear_pointer(&self->preset, g_variant_unref);
  g_clear_object(&self->selection);
  G_OBJECT_CLASS(ds_window_parent_class)->dispose(object);
}

static void
ds_window_class_init(DsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->constructed = ds_window_constructed;
  G_OBJECT_CLASS(klass)->dispose = ds_window_dispose;
  GTK_WINDOW_CLASS(klass)->close_request = ds_window_close_request;

  g_type_ensure(DS_TYPE_BANNER);
  g_type_ensure(DS_TYPE_CAPTURE_BUTTON);
  g_type_ensure(DS_TYPE_DOCK);
  g_type_ensure(DS_TYPE_START_PAGE);
  g_type_ensure(DS_TYPE_STATUS_BAR);
  g_type_ensure(DS_TYPE_TIME_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/app/ds-window.ui");
  gtk_widget_class_bind_template_child(widget_class, DsWindow, capture_banner);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, capture_button);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, controls_menu);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, dock);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, document_label);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, live_controls);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, main_menu);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, mode_buttons);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, modes_menu);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, pages);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, panels_menu);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, save_button);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, status_bar);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, stop_button);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, target_banner);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, time_bar);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, title_stack);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, waiting_notice);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, waiting_picture);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, waiting_stop);
  gtk_widget_class_bind_template_child(widget_class, DsWindow, waiting_title);
}

static void
ds_window_init(DsWindow *self)
{
  GtkDropTarget *drop = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);

  gtk_widget_init_template(GTK_WIDGET(self));
  self->selection = ds_selection_new();
  ds_dashboard_set_settings(ds_dashboard_get(self->selection), ds_settings());
  ds_dock_create_panels(self->dock, self->selection);
  ds_status_bar_set_selection(self->status_bar, self->selection);
  gtk_popover_menu_add_child(
      GTK_POPOVER_MENU(gtk_menu_button_get_popover(self->main_menu)),
      g_object_new(PANEL_TYPE_THEME_SELECTOR, "action-name", "app.style", NULL), "style");

  g_signal_connect(drop, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drop));

  ds_window_init_actions(self);
  ds_window_init_captures(self);
  ds_window_init_compare(self);
  ds_window_init_edits(self);
  ds_window_init_profile(self);
  ds_window_init_controls(self);
  ds_window_init_review(self);
  ds_window_init_sharing(self);
  ds_window_init_layout(self);
  ds_window_sync(self);
}
