#include "config.h"

#include "remote/host/machine/ds-ports.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

#define PROBE_ATTEMPTS 3

typedef struct {
  const DsPorts *ports;
  GCancellable *cancellable;
  int port;
  gboolean opened;
  DsProgram *program;
  GError *error;
} Probe;

static void
ask(Probe *probe, const char *token)
{
  const DsPorts *ports = probe->ports;

  /* An agent that is crowded by strangers may hang up before it has read our hello. */
  for (int attempt = 0; attempt < PROBE_ATTEMPTS; attempt++) {
    g_clear_error(&probe->error);
    g_autoptr(GSocketConnection) stream =
        ports->open(ports->machine, probe->port, probe->cancellable, &probe->error);
    probe->opened = stream != NULL;
    if (stream)
      probe->program = ds_agent_probe(stream, probe->port, token, DS_PROBE_TIMEOUT,
                                      probe->cancellable, &probe->error);
    if (!g_error_matches(probe->error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED))
      break;
  }
}

/* Any service may listen on a port of the range, so only one that asks for a token is given it. */
static void
run_probe(gpointer data, gpointer unused)
{
  Probe *probe = data;

  ask(probe, "");
  if (g_error_matches(probe->error, DS_ERROR, DS_ERROR_REFUSED))
    ask(probe, probe->ports->token);
}

static gboolean
has_answered(const Probe *probe)
{
  return probe->opened || g_error_matches(probe->error, DS_ERROR, DS_ERROR_NOT_FOUND) ||
         g_error_matches(probe->error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED);
}

/* Sets `trouble` to what may be hiding a program. */
static GPtrArray *
scan(const DsPorts *ports, GCancellable *cancellable, GError **trouble)
{
  int count = ports->last - ports->first + 1;
  g_autofree Probe *probes = g_new0(Probe, count);
  GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)ds_program_free);
  const GError *cause = NULL;
  gboolean reachable = FALSE;

  /* All at once, since a firewall makes each closed port wait for the timeout. */
  GThreadPool *pool = g_thread_pool_new(run_probe, NULL, count, FALSE, NULL);
  for (int i = 0; i < count; i++) {
    probes[i] = (Probe){.ports = ports, .cancellable = cancellable, .port = ports->first + i};
    g_thread_pool_push(pool, &probes[i], NULL);
  }
  g_thread_pool_free(pool, FALSE, TRUE);

  for (int i = 0; i < count; i++) {
    reachable |= has_answered(&probes[i]);
    if (probes[i].program)
      g_ptr_array_add(programs, probes[i].program);
    else if (g_error_matches(probes[i].error, DS_ERROR, DS_ERROR_REFUSED))
      cause = probes[i].error;
  }
  if (!cause && (!reachable || count == 1))
    cause = probes[0].error;
  if (cause)
    g_set_error(trouble, cause->domain, cause->code, "%s: %s",
                ds_machine_get_address(ports->machine)->text, cause->message);
  for (int i = 0; i < count; i++)
    g_clear_error(&probes[i].error);
  return programs;
}

GPtrArray *
ds_ports_list(const DsPorts *ports, GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) trouble = NULL;
  g_autoptr(GPtrArray) programs = scan(ports, cancellable, &trouble);

  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (programs->len > 0 || !trouble)
    return g_steal_pointer(&programs);
  g_propagate_error(error, g_steal_pointer(&trouble));
  return NULL;
}

typedef struct {
  DsPorts ports;
  int pid, port;
} Way;

static void
way_free(gpointer data)
{
  g_object_unref(((Way *)data)->ports.machine);
  g_free(data);
}

static gboolean
find_port(Way *way, GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) trouble = NULL;
  g_autoptr(GPtrArray) programs = scan(&way->ports, cancellable, &trouble);

  for (guint i = 0; i < programs->len; i++) {
    const DsProgram *program = programs->pdata[i];
    if (program->pid == way->pid) {
      way->port = program->port;
      return TRUE;
    }
    if (program->problem && !trouble)
      g_set_error_literal(&trouble, DS_ERROR, DS_ERROR_REFUSED, program->problem);
  }
  if (trouble)
    g_propagate_error(error, g_steal_pointer(&trouble));
  else
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("No process %d with the agent is at %s"),
                way->pid, ds_machine_get_address(way->ports.machine)->text);
  return FALSE;
}

static GIOStream *
open_way(gpointer data, char token[DS_WIRE_TOKEN_SIZE], GCancellable *cancellable, GError **error)
{
  Way *way = data;

  if (!way->port && !find_port(way, cancellable, error))
    return NULL;
  g_strlcpy(token, way->ports.token, DS_WIRE_TOKEN_SIZE);
  return G_IO_STREAM(way->ports.open(way->ports.machine, way->port, cancellable, error));
}

void
ds_ports_link(const DsPorts *ports, DsLiveTarget *target, int pid, int port)
{
  const DsConnectOptions *options = ds_machine_get_options(ports->machine);
  Way way = {*ports, pid, port};

  g_object_ref(ports->machine);
  ds_live_target_attach(target, &(DsEndpoint){ds_machine_get_address(ports->machine)->text, pid,
                                              open_way, g_memdup2(&way, sizeof way), way_free,
                                              options->timeout, options->reconnect});
}

DsTarget *
ds_ports_attach(const DsPorts *ports, int pid, const DsTargetPlan *plan, DsRecorder *recorder)
{
  g_autofree char *name = g_strdup_printf(_("process %d"), pid);
  DsLiveTarget *target = g_object_new(DS_TYPE_LIVE_TARGET, NULL);

  ds_live_target_start(target, name, plan, recorder);
  ds_ports_link(ports, target, pid, 0);
  return DS_TARGET(target);
}
