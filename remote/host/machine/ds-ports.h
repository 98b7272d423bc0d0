/* Agents that are found by trying each port, where there is no registry to read. */
#pragma once

#include "remote/host/ds-live-target.h"

G_BEGIN_DECLS

/* Called from many threads at once. That nothing listens is G_IO_ERROR_CONNECTION_REFUSED, or
 * DS_ERROR_NOT_FOUND if it also proves that a program which did listen there has gone. */
typedef GSocketConnection *(*DsPortOpen)(DsMachine *machine, int port, GCancellable *cancellable,
                                         GError **error);

typedef struct {
  DsMachine *machine;
  DsPortOpen open;
  const char *token; /* lives as long as the machine */
  int first, last;
} DsPorts;

/* DsProgram. If there is none, it fails where that tells more: a wrong token, no route. */
GPtrArray *ds_ports_list(const DsPorts *ports, GCancellable *cancellable, GError **error);

/* Gives a target that has been started a link to a process. With `port` 0, it is searched for. */
void ds_ports_link(const DsPorts *ports, DsLiveTarget *target, int pid, int port);

/* As ds_machine_attach(). */
DsTarget *ds_ports_attach(const DsPorts *ports, int pid, const DsTargetPlan *plan,
                          DsRecorder *recorder);

G_END_DECLS
