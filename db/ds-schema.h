/* The tables and views of a session file, and the steps from each format to the next. */
#pragma once

#include "db/ds-sql.h"

G_BEGIN_DECLS

/* Returns the file's format, and sets an error unless it is a session that this version reads. */
int ds_schema_identify(DsSql *sql);

/* Brings a file from format `from` (0: empty) to the current one, in one transaction. */
void ds_schema_upgrade(DsSql *sql, int from);

G_END_DECLS
