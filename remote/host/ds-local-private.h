/* What attaching and launching share on this machine. */
#pragma once

#include "remote/host/ds-live-target.h"
#include "remote/host/ds-local.h"
#include "remote/wire/ds-registry.h"

G_BEGIN_DECLS

/* DsRegistryEntry, by pid, stale ones included. */
GArray *ds_local_read_registry(const char *folder);

void ds_local_attach_entry(DsLiveTarget *target, const DsRegistryEntry *entry);

G_END_DECLS
