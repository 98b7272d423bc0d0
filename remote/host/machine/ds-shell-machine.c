/* Listing and attaching on a machine that is reached through its shell. */
#include "config.h"

#include "remote/host/machine/ds-shell-private.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"
#include "remote/host/ds-processes.h"

#define RETRY_PAUSE_MS 200

typedef enum {
  ROUTE_FORWARD,
  ROUTE_RELAY, /* for a server that forbids forwarding */
  N_ROUTES
} Route;

struct _DsShellMachine {
  DsMachine parent;
  DsShell *shell;
  int route; /* the last that worked; atomic */
};

G_DEFINE_FINAL_TYPE(DsShellMachine, ds_shell_machine, DS_TYPE_MACHINE)

/* The checks are those of ds_registry_folder(). It prints the folder if they fail. */
static const char prelude[] =
    "ds_registry=${" DS_ENV_REGISTRY ":-/tmp/drawscope-$(id -u)}\n"
    "case $ds_registry in /*) ;; *) ds_registry=$PWD/$ds_registry ;; esac\n"
    "[ -d \"$ds_registry\" ] || mkdir -m 700 \"$ds_registry\"\n"
    "case $(ls -ld \"$ds_registry\") in\n"
    "  d???\?-?\?-*) [ -O \"$ds_registry\" ] ;;\n"
    "  *) false ;;\n"
    "esac || printf %s \"$ds_registry\"\n" DS_PRINT_REGISTRY "() {\n"
    "  for ds_file in \"$ds_registry\"/*[0-9]; do\n"
    "    [ -d \"/proc/${ds_file##*/}\" ] || continue\n"
    "    echo\n"
    "    while IFS= read -r ds_line; do printf '%s\\n' \"$ds_line\"; done <\"$ds_file\"\n"
    "  done\n"
    "}";

static const char relay[] =
    "command -v socat >/dev/null && exec socat -t 0.1 - \"TCP:$3:$2\"\n"
    "command -v bash >/dev/null && exec bash -c 'exec 3<>\"/dev/tcp/$0/$1\" 4<&0 || exit\n"
    "  { cat <&4 >&3; kill $$; } >/dev/null & exec cat <&3' \"$1\" \"$2\"\n"
    "exec nc \"$1\" \"$2\"";

static int
get_timeout(DsShellMachine *self)
{
  return ds_machine_get_options(DS_MACHINE(self))->timeout;
}

static const char *
get_name(DsShellMachine *self)
{
  return ds_machine_get_address(DS_MACHINE(self))->text;
}

DsShell *
ds_shell_machine_get_shell(DsShellMachine *self)
{
  return self->shell;
}

DsScript *
ds_shell_machine_open_script(DsShellMachine *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsScript) script = ds_script_open(self->shell, get_timeout(self), cancellable, error);
  g_autoptr(GString) unfit = script ? ds_script_run(script, error, "%s", prelude) : NULL;

  if (!unfit)
    return NULL;
  if (unfit->len == 0)
    return g_steal_pointer(&script);
  g_autofree char *folder = g_utf8_make_valid(unfit->str, -1);
  g_set_error(error, DS_ERROR, DS_ERROR_REFUSED,
              _("Cannot use “%s” at %s, which must be a folder that only you can write to"), folder,
              get_name(self));
  return NULL;
}

GArray *
ds_shell_parse_registry(const char *text)
{
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(DsRegistryEntry));
  g_auto(GStrv) files = g_strsplit(text, "\npid=", -1);

  for (guint i = 1; files[0] && files[i]; i++) {
    DsRegistryEntry entry = {0};
    gint64 pid = g_ascii_strtoll(files[i], NULL, 10);
    if (pid > 0 && pid <= G_MAXINT && ds_registry_parse(files[i], (int)pid, &entry) &&
        g_hostname_is_ip_address(entry.address) && !strchr(entry.address, '%'))
      g_array_append_val(entries, entry);
  }
  return entries;
}

static GSocketConnection *
open_route(DsShellMachine *self, Route route, const DsRegistryEntry *entry,
           GCancellable *cancellable, GError **error)
{
  if (route == ROUTE_FORWARD)
    return DS_SHELL_GET_IFACE(self->shell)
        ->open_port(self->shell, entry->address, entry->port, cancellable, error);

  g_autoptr(DsScript) script = ds_script_open(self->shell, get_timeout(self), cancellable, error);
  g_autofree char *commands = g_strdup_printf(
      strchr(entry->address, ':') ? "set -- %s %d '[%s]'\n%s" : "set -- %s %d %s\n%s",
      entry->address, entry->port, entry->address, relay);
  return script ? ds_script_become(script, commands, error) : NULL;
}

/* Only an answer proves that a route works: some transports open any port, and then hang up. */
static DsProgram *
probe(DsShellMachine *self, const DsRegistryEntry *entry, int timeout, GCancellable *cancellable,
      GError **error)
{
  int first = g_atomic_int_get(&self->route);

  for (int i = 0;; i++) {
    g_autoptr(GError) cause = NULL;
    Route route = (Route)((first + i) % N_ROUTES);
    g_autoptr(GSocketConnection) stream = open_route(self, route, entry, cancellable, &cause);
    DsProgram *program =
        stream ? ds_agent_probe_entry(stream, entry, timeout, cancellable, &cause) : NULL;
    if (stream && g_error_matches(cause, DS_ERROR, DS_ERROR_REFUSED))
      cause->code = DS_ERROR_NOT_FOUND; /* another process has taken the port */
    if (program) {
      g_atomic_int_set(&self->route, route);
      return program;
    }
    if (i + 1 == N_ROUTES || g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT) ||
        g_error_matches(cause, DS_ERROR, DS_ERROR_REFUSED)) {
      g_propagate_error(error, g_steal_pointer(&cause));
      return NULL;
    }
  }
}

static GPtrArray *
list_programs(DsMachine *machine, GCancellable *cancellable, GError **error)
{
  DsShellMachine *self = DS_SHELL_MACHINE(machine);
  g_autoptr(DsScript) script = ds_shell_machine_open_script(self, cancellable, error);
  g_autoptr(GString) text = script ? ds_script_run(script, error, DS_PRINT_REGISTRY) : NULL;
  if (!text)
    return NULL;

  g_autoptr(GArray) entries = ds_shell_parse_registry(text->str);
  g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)ds_program_free);
  for (guint i = 0; i < entries->len; i++) {
    DsProgram *program = probe(self, &g_array_index(entries, DsRegistryEntry, i), DS_PROBE_TIMEOUT,
                               cancellable, NULL);
    if (program)
      g_ptr_array_add(programs, program);
  }

  /* A list that a lost link has shortened must not pass for the whole. */
  g_autoptr(GString) still_there = ds_script_run(script, error, "true");
  return still_there ? g_steal_pointer(&programs) : NULL;
}

typedef struct {
  DsShellMachine *machine;
  DsRegistryEntry entry; /* only the pid, until it has been read */
} Way;

static void
way_free(gpointer data)
{
  g_object_unref(((Way *)data)->machine);
  g_free(data);
}

static gboolean
take_entry(Way *way, const char *text)
{
  g_autoptr(GArray) entries = ds_shell_parse_registry(text);

  for (guint i = 0; i < entries->len; i++)
    if (g_array_index(entries, DsRegistryEntry, i).pid == way->entry.pid)
      way->entry = g_array_index(entries, DsRegistryEntry, i);
  return way->entry.port != 0;
}

/* An agent listens only from when its program first makes a context current. */
static gboolean
await_entry(Way *way, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsScript) script = ds_shell_machine_open_script(way->machine, cancellable, error);
  gint64 give_up = g_get_monotonic_time() + DS_LOAD_TIMEOUT;
  const char *name = get_name(way->machine);
  int pid = way->entry.pid;

  while (script) {
    g_autoptr(GString) text = ds_script_run(
        script, error,
        "if [ ! -d /proc/%d ]; then echo gone; elif [ ! -O /proc/%d ]; then echo foreign\n"
        "elif ! grep -q /libdrawscope-agent /proc/%d/maps; then echo bare; fi\n" DS_PRINT_REGISTRY,
        pid, pid, pid);
    if (!text)
      break;
    if (take_entry(way, text->str))
      return TRUE;
    if (g_str_has_prefix(text->str, "gone"))
      g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("There is no process %d at %s"), pid,
                  name);
    else if (g_str_has_prefix(text->str, "foreign"))
      g_set_error(error, DS_ERROR, DS_ERROR_REFUSED,
                  _("Process %d belongs to another user, who alone has its token"), pid);
    else if (g_str_has_prefix(text->str, "bare") && g_get_monotonic_time() > give_up)
      g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                  _("Process %d does not have the agent; start it with “drawscope-cli run”"), pid);
    else if (ds_pause(RETRY_PAUSE_MS, cancellable, error))
      continue;
    break;
  }
  return FALSE;
}

/* The agent has gone if it cannot be reached over a link that works both before and after. */
static DsProgram *
probe_or_mourn(Way *way, GCancellable *cancellable, GError **error)
{
  DsShellMachine *self = way->machine;
  g_autoptr(DsScript) witness = NULL;

  for (;;) {
    g_autoptr(GError) cause = NULL;
    DsProgram *program = probe(self, &way->entry, get_timeout(self), cancellable, &cause);
    if (program)
      return program;
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT) ||
        g_error_matches(cause, DS_ERROR, DS_ERROR_REFUSED)) {
      g_propagate_error(error, g_steal_pointer(&cause));
      return NULL;
    }
    if (witness)
      break;
    witness = ds_script_open(self->shell, get_timeout(self), cancellable, error);
    if (!witness)
      return NULL;
  }
  g_autoptr(GString) alive = ds_script_run(
      witness, error, "grep -q /libdrawscope-agent /proc/%d/maps && echo yes", way->entry.pid);
  if (alive)
    g_set_error(
        error, DS_ERROR, DS_ERROR_NOT_FOUND,
        alive->len > 0
            ? _("The agent in process %d at %s cannot be reached. If forwarding is forbidden "
                "there, install socat, bash or nc")
            : _("Process %d at %s ended before its agent could be reached"),
        way->entry.pid, get_name(self));
  return NULL;
}

static GIOStream *
open_way(gpointer data, char token[DS_WIRE_TOKEN_SIZE], GCancellable *cancellable, GError **error)
{
  Way *way = data;

  if (!way->entry.port && !await_entry(way, cancellable, error))
    return NULL;
  DsProgram *program = probe_or_mourn(way, cancellable, error);
  if (!program)
    return NULL;
  gboolean forbidden = program->forbidden;
  ds_program_free(program);

  /* Having told us so, it does not wait for another visit. */
  if (forbidden) {
    ds_agent_explain_refusal(&(DsWireWelcome){.status = DS_WIRE_FORBIDDEN}, way->entry.pid, error);
    return NULL;
  }
  g_strlcpy(token, way->entry.token, DS_WIRE_TOKEN_SIZE);
  return G_IO_STREAM(open_route(way->machine, (Route)g_atomic_int_get(&way->machine->route),
                                &way->entry, cancellable, error));
}

void
ds_shell_machine_link(DsShellMachine *self, DsLiveTarget *target, const DsRegistryEntry *entry)
{
  const DsConnectOptions *options = ds_machine_get_options(DS_MACHINE(self));
  Way way = {g_object_ref(self), *entry};

  ds_live_target_attach(target, &(DsEndpoint){get_name(self), entry->pid, open_way,
                                              g_memdup2(&way, sizeof way), way_free,
                                              options->timeout, options->reconnect});
}

static DsTarget *
attach(DsMachine *self, int pid, const DsTargetPlan *plan, DsRecorder *recorder, GError **error)
{
  g_autofree char *name = g_strdup_printf(_("process %d"), pid);
  DsLiveTarget *target = g_object_new(DS_TYPE_LIVE_TARGET, NULL);

  ds_live_target_start(target, name, plan, recorder);
  ds_shell_machine_link(DS_SHELL_MACHINE(self), target, &(DsRegistryEntry){.pid = pid});
  return DS_TARGET(target);
}

static void
ds_shell_machine_finalize(GObject *object)
{
  g_object_unref(DS_SHELL_MACHINE(object)->shell);
  G_OBJECT_CLASS(ds_shell_machine_parent_class)->finalize(object);
}

static void
ds_shell_machine_class_init(DsShellMachineClass *class)
{
  DsMachineClass *machine_class = DS_MACHINE_CLASS(class);

  G_OBJECT_CLASS(class)->finalize = ds_shell_machine_finalize;
  machine_class->list_programs = list_programs;
  machine_class->attach = attach;
  machine_class->launch = ds_shell_launch;
}

static void
ds_shell_machine_init(DsShellMachine *self)
{
}

DsMachine *
ds_shell_machine_new(DsShell *shell, const DsAddress *address, const DsConnectOptions *options)
{
  DsShellMachine *self = ds_machine_new(DS_TYPE_SHELL_MACHINE, address, options);

  self->shell = g_object_ref(shell);
  return DS_MACHINE(self);
}
