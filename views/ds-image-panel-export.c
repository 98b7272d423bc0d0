/* Saves the image on view to a file. */
#include "config.h"

#include <glib/gi18n.h>

#include "model/ds-image-export.h"
#include "views/ds-file-dialog.h"
#include "views/ds-image-panel-private.h"

typedef struct {
  DsImage *image;
  DsBitmap *bitmap; /* NULL for the stored values */
  GFile *file;
} Export;

static void
export_free(gpointer data)
{
  Export *export = data;

  ds_image_unref(export->image);
  g_clear_pointer(&export->bitmap, ds_bitmap_unref);
  g_object_unref(export->file);
  g_free(export);
}

static void
save_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Export *export = data;
  GError *error = NULL;

  if (export->bitmap ? ds_bitmap_save(export->bitmap, export->file, &error)
                     : ds_image_save(export->image, export->file, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void
on_saved(GObject *panel, GAsyncResult *result, gpointer data)
{
  const Export *export = g_task_get_task_data(G_TASK(result));
  g_autofree char *name = g_filename_display_basename(g_file_peek_path(export->file));
  g_autoptr(GError) error = NULL;
  g_autofree char *text = g_task_propagate_boolean(G_TASK(result), &error)
                              ? g_strdup_printf(_("Exported “%s”"), name)
                              : g_strdup_printf(_("Cannot export “%s”: %s"), name, error->message);

  ds_panel_toast(GTK_WIDGET(panel), text);
}

static void
on_file_chosen(gpointer owner, const char *path)
{
  DsImagePanel *self = owner;
  g_autoptr(DsImage) image = g_steal_pointer(&self->export_image);
  g_autoptr(DsBitmap) bitmap = g_steal_pointer(&self->export_bitmap);

  if (!path || !image)
    return;

  Export export = {g_steal_pointer(&image), g_steal_pointer(&bitmap), g_file_new_for_path(path)};
  g_autoptr(GTask) task = g_task_new(self, NULL, on_saved, NULL);
  g_task_set_task_data(task, g_memdup2(&export, sizeof export), export_free);
  g_task_run_in_thread(task, save_in_thread);
}

static DsBitmap *
copy_upside_down(const DsBitmap *bitmap)
{
  const guint8 *source = g_bytes_get_data(bitmap->pixels, NULL);
  gsize stride = (gsize)bitmap->width * 4;
  guint8 *pixels = g_malloc_n(bitmap->height, stride);

  for (guint y = 0; y < bitmap->height; y++)
    memcpy(pixels + y * stride, source + (bitmap->height - 1 - y) * stride, stride);
  return ds_bitmap_new_take(bitmap->width, bitmap->height, pixels);
}

/* `form` is "png" or "exr" for the stored values, or "view" for the image as it is displayed. */
void
ds_image_panel_export(DsImagePanel *self, const char *form)
{
  gboolean exr = g_str_equal(form, "exr");
  const char *suffix = exr ? "exr" : "png";
  g_autofree char *name = g_strdup_printf(_("%s, event %u.%s"), gtk_label_get_text(self->title),
                                          self->picture->image->ref.event, suffix);

  g_clear_pointer(&self->export_image, ds_image_unref);
  g_clear_pointer(&self->export_bitmap, ds_bitmap_unref);
  self->export_image = ds_image_ref(self->picture->image);
  if (g_str_equal(form, "view"))
    self->export_bitmap = ds_image_panel_get_switch(self, "flip")
                              ? copy_upside_down(self->picture->bitmap)
                              : ds_bitmap_ref(self->picture->bitmap);
  ds_file_dialog_ask(self,
                     &(DsFileQuestion){DS_FILE_SAVE, _("Export Image"),
                                       g_strdelimit(name, "/", '-'),
                                       exr ? _("OpenEXR images") : _("PNG images"), suffix},
                     on_file_chosen);
}
