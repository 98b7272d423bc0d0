/* Choosing counters by their ids. */
#pragma once

#include "app/cli/ds-cli.h"
#include "model/ds-run-export.h"

G_BEGIN_DECLS

/* A DsCounterInfo for each id of --counter, or for every counter if that or `run` is NULL. */
GArray *ds_cli_find_counters(const DsRunInfo *run, GStrv lists, GError **error);

G_END_DECLS
