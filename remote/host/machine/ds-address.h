/* The address of a machine, as users write it: local, tcp://HOST[:PORT], ssh://[USER@]HOST[:PORT]
 * or adb://[SERIAL]. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  DS_TRANSPORT_LOCAL,
  DS_TRANSPORT_TCP,
  DS_TRANSPORT_SSH,
  DS_TRANSPORT_ADB,
} DsTransport;

/* What was not given is NULL or 0. */
typedef struct {
  DsTransport transport;
  char *text; /* the whole address, as runs record it; it holds no secret */
  char *user;
  char *host; /* with no brackets; for ADB, the serial */
  int port;
} DsAddress;

/* NULL stands for "local". A user or a host that could pass for an option is refused. */
DsAddress *ds_address_parse(const char *text, GError **error);
DsAddress *ds_address_copy(const DsAddress *self);
void ds_address_free(DsAddress *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsAddress, ds_address_free)

G_END_DECLS
