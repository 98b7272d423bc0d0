/* Telling which format a session file has, and bringing it to the newest. */
#pragma once

#include "db/ds-sql.h"

G_BEGIN_DECLS

int ds_format_get_newest(void);

/* Returns the file's format, and sets an error unless it is a session that this version reads. */
int ds_format_identify(DsSql *sql);

/* Brings a session, or an empty file, to the newest format, wholly or not at all. */
void ds_format_upgrade(DsSql *sql);

G_END_DECLS
