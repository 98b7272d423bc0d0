/* The tables and views of a session file, and the steps from each format to the next. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The SQL that leads from a format (0: an empty file) to the next. NULL for the newest. */
const char *ds_schema_get_step(int from);

G_END_DECLS
