#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-image-panel-private.h"
#include "views/ds-inspector-util.h"

G_DEFINE_FINAL_TYPE(DsImagePanel, ds_image_panel, DS_TYPE_PANEL)

static DsSelection *
get_selection(DsImagePanel *self)
{
  return ds_panel_get_selection(DS_PANEL(self));
}

static gboolean
is_target(const DsEvent *event, const DsImageRef *image)
{
  return event && ds_event_find_covering_output(event, image);
}

static void
show_outlines(DsImagePanel *self, const DsImageRef *image)
{
  const DsPicture *picture = self->picture;
  const DsEvent *event =
      ds_capture_get_event(ds_image_reader_get_capture(self->reader), image->event);
  const DsRect *changes = NULL;

  /* A frame around the whole image would tell nothing. */
  if (is_target(event, image) && ds_image_panel_get_switch(self, "outline-changes") &&
      event->changed_bounds.width > 0 &&
      (event->changed_bounds.width < (int)picture->image->width ||
       event->changed_bounds.height < (int)picture->image->height))
    changes = &event->changed_bounds;
  ds_image_canvas_set_outline(self->canvas, DS_OUTLINE_CHANGES, changes);
  ds_image_canvas_set_outline(self->canvas, DS_OUTLINE_VIEWPORT,
                              picture->has_viewport ? &picture->viewport : NULL);
  ds_image_canvas_set_outline(self->canvas, DS_OUTLINE_SCISSOR,
                              picture->has_scissor ? &picture->scissor : NULL);
}

static void
offer_end_of_pass(DsImagePanel *self)
{
  const DsEvent *event = ds_selection_get_event_info(get_selection(self));
  gboolean deferred = event && event->images == DS_IMAGES_DEFERRED;

  /* A range of events may end, and so have its images read, before the pass does. */
  while (deferred && event->images != DS_IMAGES_EXACT && event->number < event->pass->last_event)
    event = ds_capture_get_event(ds_selection_get_capture(get_selection(self)), event->number + 1);
  ds_text_link_set(self->pass_end, deferred ? _("Go to the End of the Pass") : NULL,
                   &(DsLinkTarget){.event = deferred ? event->number : 0});
}

/* Takes `picture`. Without one, says what the problem is. */
static void
show_picture(DsImagePanel *self, DsPicture *picture, const char *problem, const char *reason)
{
  g_clear_pointer(&self->picture, ds_picture_free);
  self->picture = picture;
  ds_image_canvas_set_bitmap(self->canvas, picture ? picture->bitmap : NULL);
  ds_label_show_text(self->note, picture ? picture->image->note : NULL);
  ds_label_show_text(self->problem_title, problem);
  ds_label_show_text(self->problem_reason, reason);
  gtk_widget_set_visible(self->problem, problem != NULL);
  if (problem)
    offer_end_of_pass(self);
  ds_image_panel_show_legend(self);
  ds_image_panel_show_range(self);
  ds_image_panel_show_texel(self);
  ds_image_panel_sync_actions(self);
}

static void
on_prepared(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsImagePanel *self = owner;
  const DsPictureRequest *request = data;

  if (result) {
    show_picture(self, ds_worker_steal_result(self->worker), NULL, NULL);
    show_outlines(self, &request->image);
    ds_image_panel_restore_zoom(self);
  } else {
    g_autofree char *reason = g_utf8_make_valid(error->message, -1);
    gboolean missing = g_error_matches(error, DS_ERROR, DS_ERROR_UNAVAILABLE);

    show_picture(self, NULL, missing ? _("Image Not Recorded") : _("Cannot Show This Image"),
                 reason);
  }
}

/* NULL if the image has no pixels, and so no format. */
static DsDisplay *
find_display(DsImagePanel *self, DsCapture *capture, const DsImageRef *image)
{
  guint64 key = image->resource * 4 + image->aspect;
  DsPixelFormat format;

  if (!ds_image_query(capture, image, NULL, NULL, &format, NULL))
    return NULL;
  self->default_display = ds_display_default(image->aspect, &format);
  if (!g_hash_table_contains(self->displays, &key))
    g_hash_table_insert(self->displays, g_memdup2(&key, sizeof key),
                        g_memdup2(&self->default_display, sizeof(DsDisplay)));
  return g_hash_table_lookup(self->displays, &key);
}

static void
show_title(DsImagePanel *self, DsCapture *capture, const DsImageRef *image)
{
  const DsResource *resource = image ? ds_capture_lookup_resource(capture, image->resource) : NULL;

  ds_label_show_text(self->title, resource ? resource->title : NULL);
  ds_label_show_text(self->summary, resource ? resource->summary : NULL);
}

void
ds_image_panel_reload(DsImagePanel *self)
{
  DsSelection *selection = get_selection(self);
  DsCapture *capture = ds_selection_get_capture(selection);
  DsPictureRequest request = {.reader = self->reader};

  /* The capture may have changed since the last update, which is then still to come. */
  if (!self->reader || ds_image_reader_get_capture(self->reader) != capture)
    return;
  if (!ds_selection_get_image(selection, &request.image)) {
    ds_worker_cancel(self->worker);
    self->display = NULL;
    show_title(self, capture, NULL);
    show_picture(self, NULL, _("No Image"),
                 ds_selection_get_view(selection)->kind == DS_VIEW_INPUT
                     ? _("This event reads no texture. Choose one of its outputs.")
                     : _("This event writes to no image. Select a draw or a clear."));
    return;
  }

  self->display = find_display(self, capture, &request.image);
  if (self->display)
    request.display = *self->display;
  request.with_overlay = ds_image_panel_get_overlay(self, &request.overlay);
  request.with_statistics = ds_image_panel_get_switch(self, "range");
  request.with_boxes = ds_image_panel_get_switch(self, "viewport") &&
                       is_target(ds_selection_get_event_info(selection), &request.image);
  if (self->picture && !self->picture->overlay &&
      ds_display_equal(&self->picture->display, &request.display)) {
    request.last_bitmap = self->picture->bitmap;
    request.last_version = self->picture->version;
  }
  ds_worker_submit(self->worker, ds_picture_request_copy(&request));
  show_title(self, capture, &request.image);
  ds_image_panel_sync_actions(self);
}

void
ds_image_panel_set_range(DsImagePanel *self, double black, double white)
{
  if (!self->display)
    return;
  self->display->black = black;
  self->display->white = white;
  self->display->auto_fit = FALSE;
  ds_image_panel_reload(self);
}

static void
ds_image_panel_update(DsPanel *panel, DsChange changes)
{
  DsImagePanel *self = DS_IMAGE_PANEL(panel);
  DsSelection *selection = get_selection(self);
  DsCapture *capture = ds_selection_get_capture(selection);
  guint x, y;

  /* The zoom is kept from one capture of a session to the next, to compare them. */
  if (changes & DS_CHANGE_SESSION)
    ds_image_canvas_set_fit(self->canvas, TRUE);
  if (changes & DS_CHANGE_CAPTURE) {
    ds_worker_cancel(self->worker);
    self->display = NULL;
    g_hash_table_remove_all(self->displays);
    g_clear_pointer(&self->reader, ds_image_reader_unref);
    self->reader = capture ? ds_image_reader_new(capture) : NULL;
    show_picture(self, NULL, NULL, NULL);
    if (capture)
      ds_panel_show_content(panel);
    else
      ds_panel_show_no_capture(panel);
  }
  if (changes & (DS_CHANGE_EVENT | DS_CHANGE_OTHER)) {
    ds_image_panel_reload(self);
    ds_image_panel_follow_notes(self);
    ds_image_strip_update(self->strip, selection);
    ds_subresource_bar_update(self->subresources, selection);
  }
  if (changes & DS_CHANGE_PIXEL) {
    if (ds_selection_get_pixel(selection, &x, &y))
      ds_image_canvas_set_marker(self->canvas, (int)x, (int)y);
    else
      ds_image_canvas_set_marker(self->canvas, -1, -1);
    ds_image_panel_show_texel(self);
  }
}

static void
on_picked(DsImagePanel *self, int x, int y)
{
  DsSelection *selection = get_selection(self);
  guint old_x, old_y;
  gboolean first = !ds_selection_get_pixel(selection, &old_x, &old_y);

  ds_selection_set_pixel(selection, x, y);
  /* Only once, so that a user who prefers another panel there is left in peace. */
  if (first) {
    ds_selection_reveal(selection, "history");
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  }
}

static void
on_zoom_changed(DsImagePanel *self)
{
  double percent = ds_image_canvas_get_zoom(self->canvas) * 100;
  g_autofree char *text = g_strdup_printf(_("%.0f%%"), percent);

  gtk_menu_button_set_label(self->zoom_button, text);
}

static gboolean
parse_entry(GtkEditable *entry, double *value)
{
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
  char *end;

  *value = g_strtod(text, &end);
  return end != text && *end == '\0' && isfinite(*value);
}

static void
on_range_entered(DsImagePanel *self)
{
  double black, white;

  if (!parse_entry(self->black_entry, &black) || !parse_entry(self->white_entry, &white))
    ds_panel_toast(GTK_WIDGET(self), _("The black and white points must be numbers"));
  else if (white <= black)
    ds_panel_toast(GTK_WIDGET(self), _("The white point must be above the black point"));
  else
    ds_image_panel_set_range(self, black, white);
}

static gboolean
ds_image_panel_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(DS_IMAGE_PANEL(widget)->canvas));
}

static void
ds_image_panel_dispose(GObject *object)
{
  DsImagePanel *self = DS_IMAGE_PANEL(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  if (self->canvas)
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->canvas), self);
  G_OBJECT_CLASS(ds_image_panel_parent_class)->dispose(object);
  g_clear_pointer(&self->picture, ds_picture_free);
  g_clear_pointer(&self->reader, ds_image_reader_unref);
  g_clear_pointer(&self->displays, g_hash_table_unref);
  g_clear_pointer(&self->export_image, ds_image_unref);
  g_clear_pointer(&self->export_bitmap, ds_bitmap_unref);
  g_clear_object(&self->actions);
}

static void
ds_image_panel_class_init(DsImagePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_image_panel_dispose;
  widget_class->grab_focus = ds_image_panel_grab_focus;
  DS_PANEL_CLASS(klass)->update = ds_image_panel_update;

  g_type_ensure(DS_TYPE_HISTOGRAM);
  g_type_ensure(DS_TYPE_IMAGE_CANVAS);
  g_type_ensure(DS_TYPE_IMAGE_STRIP);
  g_type_ensure(DS_TYPE_SUBRESOURCE_BAR);
  g_type_ensure(DS_TYPE_SWATCH);
  g_type_ensure(DS_TYPE_TEXT_LINK);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-image-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, title);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, summary);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, channel_box);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, overlay_button);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, zoom_button);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, range_bar);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, black_entry);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, white_entry);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, histogram);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, statistics);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, canvas);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, strip);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, subresources);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, note);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, legend);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, problem);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, problem_title);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, problem_reason);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, pass_end);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, swatch);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, position);
  gtk_widget_class_bind_template_child(widget_class, DsImagePanel, value);
  gtk_widget_class_bind_template_callback(widget_class, ds_image_panel_set_range);
  gtk_widget_class_bind_template_callback(widget_class, ds_image_panel_show_texel);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
  gtk_widget_class_bind_template_callback(widget_class, on_range_entered);
  gtk_widget_class_bind_template_callback(widget_class, on_zoom_changed);
  ds_image_panel_install_shortcuts(widget_class);
}

static void
ds_image_panel_init(DsImagePanel *self)
{
  self->displays = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
  self->worker = ds_worker_new(ds_picture_prepare, on_prepared, self, ds_picture_request_free,
                               ds_picture_free);
  gtk_widget_init_template(GTK_WIDGET(self));
  ds_image_canvas_set_texel_text_func(self->canvas, ds_image_panel_describe_texel, self);
  ds_image_panel_init_actions(self);
  on_zoom_changed(self);
}
