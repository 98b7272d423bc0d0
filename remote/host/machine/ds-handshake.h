/* Reaching an agent over any transport: asking who it is, and being admitted. */
#pragma once

#include "remote/host/machine/ds-machine.h"
#include "remote/wire/ds-registry.h"

G_BEGIN_DECLS

#define DS_PROBE_TIMEOUT 5 /* seconds */

/* All that a transport supplies. Runs in the link's thread, and may block. While a lost link is
 * being restored it is tried again, unless it fails with DS_ERROR_NOT_FOUND (the process has gone)
 * or DS_ERROR_REFUSED. */
typedef GIOStream *(*DsLinkOpen)(gpointer data, char token[DS_WIRE_TOKEN_SIZE],
                                 GCancellable *cancellable, GError **error);

typedef struct {
  const char *target; /* as the run records it */
  int pid;            /* the process that must answer; 0 for any */
  DsLinkOpen open;
  gpointer data;
  GDestroyNotify free_data;
  /* As in DsConnectOptions, or 0 for a link that cannot be lost. With a timeout, `open` returns a
   * GSocketConnection. */
  int timeout, reconnect;
} DsEndpoint;

/* Makes one attempt. `link` is as in DsWireHello. */
GIOStream *ds_endpoint_attach(const DsEndpoint *endpoint, guint32 link, DsWireWelcome *welcome,
                              GCancellable *cancellable, GError **error);

/* Tries again and again, for as long as the endpoint says. */
GIOStream *ds_endpoint_reattach(const DsEndpoint *endpoint, guint32 link, DsWireWelcome *welcome,
                                GCancellable *cancellable, GError **error);

/* Asks who is at the other end. Fails with DS_ERROR_REFUSED for a wrong token, DS_ERROR_NOT_FOUND
 * if that is no agent, or an error of the stream. An agent of another version tells nothing of its
 * process, so the result has a `problem` and pid 0. */
DsProgram *ds_agent_probe(GSocketConnection *stream, int port, const char *token, int timeout,
                          GCancellable *cancellable, GError **error);

/* The same, and fails unless that is the process of `entry`. */
DsProgram *ds_agent_probe_entry(GSocketConnection *stream, const DsRegistryEntry *entry,
                                int timeout, GCancellable *cancellable, GError **error);

/* `pid` may be 0. */
void ds_agent_explain_refusal(const DsWireWelcome *welcome, int pid, GError **error);

/* Sleeps, and returns FALSE with an error as soon as `cancellable` is cancelled. */
gboolean ds_pause(int milliseconds, GCancellable *cancellable, GError **error);

G_END_DECLS
