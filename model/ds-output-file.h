/* Writing an export, so that a failure leaves the old file, or none. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef gboolean (*DsOutputFunc)(GOutputStream *stream, gpointer data, GError **error);

gboolean ds_output_file_write(GFile *file, DsOutputFunc fill, gpointer data, GError **error);

/* In place of g_file_replace_contents(), which on a full disk replaces the file with a part. */
gboolean ds_output_file_save(GFile *file, GBytes *contents, GError **error);

G_END_DECLS
