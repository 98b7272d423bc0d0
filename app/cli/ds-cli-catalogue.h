/* Naming and describing counters, for the subcommands that do either. */
#pragma once

#include "app/cli/ds-cli.h"
#include "model/ds-run-export.h"

G_BEGIN_DECLS

/* The ids in the values of a repeated option that takes ID[,ID…]; NULL if it was not given. */
GStrv ds_cli_split_ids(GStrv lists);

/* A DsCounterInfo for each of those ids, or for every counter if the option was not given. */
GArray *ds_cli_find_counters(const DsRunInfo *run, GStrv lists, GError **error);

G_END_DECLS
