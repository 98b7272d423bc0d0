/* Where the agent listens, and how hosts learn of it. Each platform implements this: Linux in
 * ds-door-tcp.c, and Android in android/ds-door-abstract.c. Failures are logged. */
#pragma once

#include "remote/wire/ds-registry.h"

/* Returns a listening socket that does not block, or -1. Sets the port, address and token. */
int ds_door_open(DsRegistryEntry *entry, int backlog);

/* Whether the peer of an accepted socket may go on to the handshake. */
bool ds_door_admits(int fd);

bool ds_door_announce(const DsRegistryEntry *entry);
void ds_door_withdraw(const DsRegistryEntry *entry);
