#include "config.h"

#include "model/ds-output-file.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

gboolean
ds_output_file_write(GFile *file, DsOutputFunc fill, gpointer data, GError **error)
{
  gboolean is_new = g_file_query_file_type(file, G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL) ==
                    G_FILE_TYPE_UNKNOWN;
  g_autoptr(GOutputStream) stream =
      G_OUTPUT_STREAM(g_file_replace(file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error));
  g_autoptr(GCancellable) cancelled = g_cancellable_new();
  g_autoptr(GError) failure = NULL;

  if (!stream)
    return FALSE;
  if (fill(stream, data, &failure) && g_output_stream_close(stream, NULL, &failure))
    return TRUE;

  /* A close that is cancelled does not replace the old file. */
  g_cancellable_cancel(cancelled);
  g_output_stream_close(stream, cancelled, NULL);
  if (is_new)
    g_file_delete(file, NULL, NULL);

  g_autofree char *name = g_file_get_parse_name(file);
  if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_NO_SPACE))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, _("Cannot write “%s”: %s"), name,
                g_strerror(ENOSPC));
  else
    g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

static gboolean
fill_with_bytes(GOutputStream *stream, gpointer bytes, GError **error)
{
  gsize size;
  const void *data = g_bytes_get_data(bytes, &size);

  return size == 0 || g_output_stream_write_all(stream, data, size, NULL, NULL, error);
}

gboolean
ds_output_file_save(GFile *file, GBytes *contents, GError **error)
{
  return ds_output_file_write(file, fill_with_bytes, contents, error);
}
