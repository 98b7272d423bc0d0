/* Where recordings are kept until they are saved or discarded, so that a crash loses none.
 * Every function reads the disk. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A path in a new private folder, named after the program and the time. */
char *ds_recordings_new_path(const char *program, GError **error);

/* Takes over an abandoned recording. FALSE for any other file. */
gboolean ds_recordings_adopt(const char *path);

/* The paths of the recordings whose workbench is gone. */
GPtrArray *ds_recordings_list_abandoned(void);

/* Deletes a closed recording with its folder. */
void ds_recordings_delete(const char *path);

G_END_DECLS
