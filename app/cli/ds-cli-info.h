/* The summary of a session, which `info` prints and `record` ends with. */
#pragma once

#include "app/cli/ds-cli.h"

G_BEGIN_DECLS

/* Each covers the runs from `first_run` on, with their captures. The first adds members to an
 * object that is open. */
gboolean ds_cli_add_summary(JsonBuilder *json, DsDatabase *database, guint first_run,
                            GError **error);
gboolean ds_cli_print_summary(DsDatabase *database, guint first_run, GError **error);

G_END_DECLS
