/* Whether the write-ahead log of an unfinished recording is there, and belongs with its file. */
#pragma once

#include "db/ds-sql.h"

G_BEGIN_DECLS

/* Both work on a connection that has an error. */
gboolean ds_wal_is_missing(DsSql *sql);

/* A recorder moves its log into the file now and then, and begins it again. If it did so while the
 * two were being copied, neither copy has that part. This reads only headers. */
gboolean ds_wal_is_mismatched(DsSql *sql);

G_END_DECLS
