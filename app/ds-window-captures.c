/* Choosing which capture the window shows, and saying what is wrong with it. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/ds-window-private.h"
#include "model/ds-error.h"
#include "model/ds-final-image.h"
#include "views/ds-bitmap-view.h"

typedef struct {
  DsSession *session;
  guint number;
} Request;

static Request *
request_new(DsWindow *self, guint number)
{
  Request *request = g_new(Request, 1);

  *request = (Request){g_object_ref(ds_document_get_session(self->document)), number};
  return request;
}

static void
request_free(gpointer data)
{
  Request *request = data;

  g_object_unref(request->session);
  g_free(request);
}

static gpointer
load_capture(gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  return ds_capture_load(request->session, request->number, error);
}

static gpointer
read_preview(gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;
  g_autoptr(DsImage) image = ds_final_image_peek(request->session, request->number);

  return image != NULL && !g_cancellable_is_cancelled(cancellable) ? ds_display_convert(image, NULL)
                                                                   : NULL;
}

static void
show_preview(gpointer owner, gpointer request, gpointer bitmap, const GError *error)
{
  DsWindow *self = owner;
  g_autoptr(GdkTexture) texture = bitmap != NULL ? ds_bitmap_to_texture(bitmap) : NULL;

  gtk_picture_set_paintable(self->waiting_picture, GDK_PAINTABLE(texture));
  gtk_widget_set_visible(GTK_WIDGET(self->waiting_picture), texture != NULL);
}

void
ds_window_drop_preview(DsWindow *self)
{
  ds_worker_cancel(self->preview_loader);
  show_preview(self, NULL, NULL, NULL);
}

static void
append_sentence(GString *text, const char *sentence)
{
  g_string_append_printf(text, "%s%s%s", text->len > 0 ? " " : "", sentence,
                         g_str_has_suffix(sentence, ".") ? "" : ".");
}

static void
show_notices(DsWindow *self, const DsCaptureInfo *info)
{
  g_autoptr(GString) text = g_string_new(NULL);

  if (!info->complete) {
    g_autofree char *sentence =
        info->reason != NULL ? g_strdup_printf(_("This capture is incomplete: %s"), info->reason)
                             : g_strdup(_("This capture is incomplete"));

    append_sentence(text, sentence);
  }
  if (!info->complete && info->last_call != NULL) {
    g_autofree char *sentence = g_strdup_printf(_("The last call was %s"), info->last_call);

    append_sentence(text, sentence);
  }
  for (gsize i = 0; info->notices[i] != NULL; i++)
    append_sentence(text, info->notices[i]);

  if (text->len > 0)
    ds_banner_show(self->capture_banner, info->complete ? DS_BANNER_INFO : DS_BANNER_WARNING,
                   text->str);
  else
    ds_banner_hide(self->capture_banner);
}

static void
on_capture_loaded(gpointer owner, gpointer data, gpointer capture, const GError *error)
{
  DsWindow *self = owner;
  Request *request = data;

  if (capture != NULL) {
    ds_selection_set_capture(self->selection, capture);
    show_notices(self, ds_capture_get_info(capture));
    if (!self->has_layout || (self->mode != DS_MODE_PROFILE && self->mode != DS_MODE_REVIEW))
      ds_window_set_mode(self, DS_MODE_FRAME);
    ds_window_finish_travel(self);
    if (self->raise_on_capture)
      gtk_window_present(GTK_WINDOW(self));
    self->raise_on_capture = FALSE;
    return;
  }
  if (request->number != 0 || !g_error_matches(error, DS_ERROR, DS_ERROR_NOT_FOUND)) {
    g_autofree char *text = g_strdup_printf(_("Cannot show the capture: %s"), error->message);

    ds_banner_show(self->capture_banner, DS_BANNER_ERROR, text);
  }
  if (!self->has_layout)
    ds_window_set_mode(self, DS_MODE_DASHBOARD);
}

void
ds_window_select_capture(DsWindow *self, guint number)
{
  /* Events take time in proportion to their number. The frame's picture does not. */
  if (!self->has_layout)
    ds_worker_submit(self->preview_loader, request_new(self, number));
  ds_worker_cancel(self->capture_loader);
  ds_worker_submit(self->capture_loader, request_new(self, number));
}

void
ds_window_show_capture(DsWindow *self, DsCapture *capture)
{
  ds_worker_cancel(self->capture_loader);
  ds_selection_set_capture(self->selection, capture);
  show_notices(self, ds_capture_get_info(capture));
  ds_window_set_mode(self, DS_MODE_FRAME);
}

/* The rest of a burst, or a capture that the program asked for, does not interrupt the user. */
void
ds_window_capture_finished(DsWindow *self, guint number)
{
  gboolean has_one =
      ds_selection_get_capture(self->selection) != NULL || ds_worker_is_busy(self->capture_loader);

  if (self->show_next_capture || !has_one)
    ds_window_select_capture(self, number);
  self->show_next_capture = FALSE;
}

void
ds_window_init_captures(DsWindow *self)
{
  self->capture_loader =
      ds_worker_new(load_capture, on_capture_loaded, self, request_free, g_object_unref);
  self->preview_loader = ds_worker_new(read_preview, show_preview, self, request_free,
                                       (GDestroyNotify)ds_bitmap_unref);
}
