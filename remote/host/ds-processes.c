#include "config.h"

#include "remote/host/ds-processes.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "model/ds-error.h"

/* Fields of /proc/PID/stat, counted from the one after the name. */
enum {
  FIELD_STATE = 0,
  FIELD_PARENT = 1,
  FIELD_SESSION = 3,
  FIELD_THREADS = 17,
  FIELD_START = 19
};

typedef struct {
  DsProcessId id;
  int parent, session;
} Process;

static char *
read_file(int pid, const char *name, gsize *length)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
  char *contents = NULL;
  return g_file_get_contents(path, &contents, length, NULL) ? contents : NULL;
}

static gboolean
read_process(int pid, Process *process)
{
  g_autofree char *text = read_file(pid, "stat", NULL);
  const char *name_end = text ? strrchr(text, ')') : NULL;
  if (!name_end || !name_end[1])
    return FALSE;

  g_auto(GStrv) fields = g_strsplit(name_end + 2, " ", FIELD_START + 2);
  if (g_strv_length(fields) <= FIELD_START)
    return FALSE;
  *process = (Process){
      .id = {pid, g_ascii_strtoull(fields[FIELD_START], NULL, 10), 0},
      .parent = (int)g_ascii_strtoll(fields[FIELD_PARENT], NULL, 10),
      .session = (int)g_ascii_strtoll(fields[FIELD_SESSION], NULL, 10),
  };
  /* A process whose first thread has ended shows as a zombie while the others run. */
  return !strchr("ZX", fields[FIELD_STATE][0]) ||
         g_ascii_strtoll(fields[FIELD_THREADS], NULL, 10) > 1;
}

gboolean
ds_process_is_alive(int pid)
{
  Process process;
  return read_process(pid, &process);
}

gboolean
ds_process_has_agent(int pid)
{
  g_autofree char *maps = read_file(pid, "maps", NULL);
  return maps && strstr(maps, "/libdrawscope-agent");
}

static gboolean
has_mark(int pid, const char *mark)
{
  gsize length = 0;
  g_autofree char *environment = read_file(pid, "environ", &length);
  return environment && memmem(environment, length, mark, strlen(mark) + 1);
}

static const DsProcessId *
find_member(GArray *members, int pid)
{
  for (guint i = 0; i < members->len; i++)
    if (g_array_index(members, DsProcessId, i).pid == pid)
      return &g_array_index(members, DsProcessId, i);
  return NULL;
}

/* Those that began before this process cannot be of its launch, and are not looked into. */
static GArray *
list_younger_processes(void)
{
  GArray *processes = g_array_new(FALSE, FALSE, sizeof(Process));
  g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
  Process self = {0}, process;
  const char *name;

  read_process(getpid(), &self);
  while (folder && (name = g_dir_read_name(folder))) {
    int pid = (int)g_ascii_strtoll(name, NULL, 10);
    if (pid > 0 && pid != getpid() && read_process(pid, &process) &&
        process.id.start_time >= self.id.start_time)
      g_array_append_val(processes, process);
  }
  return processes;
}

guint
ds_family_scan(DsFamily *family)
{
  g_autoptr(GArray) others = list_younger_processes();
  g_autoptr(GArray) earlier = family->members;
  gboolean session_lives = FALSE;

  family->members = g_array_new(FALSE, FALSE, sizeof(DsProcessId));
  for (gboolean first = TRUE, grew = TRUE; grew; first = FALSE) {
    grew = FALSE;
    for (guint i = others->len; i-- > 0;) {
      const Process *process = &g_array_index(others, Process, i);
      const DsProcessId *known = find_member(earlier, process->id.pid);
      gboolean in_session = family->session && process->session == family->session;
      if (known && known->start_time != process->id.start_time)
        known = NULL;
      if (known || in_session || find_member(family->members, process->parent) ||
          (first && has_mark(process->id.pid, family->mark))) {
        g_array_append_vals(family->members, known ? known : &process->id, 1);
        g_array_remove_index_fast(others, i);
        session_lives |= in_session;
        grew = TRUE;
      }
    }
  }
  if (!session_lives)
    family->session = 0;
  return family->members->len;
}

guint
ds_family_signal(DsFamily *family, int signal)
{
  guint reached = 0;

  for (guint i = 0; i < family->members->len; i++) {
    DsProcessId *member = &g_array_index(family->members, DsProcessId, i);
    if (member->signal != signal && kill(member->pid, signal) == 0) {
      kill(member->pid, SIGCONT);
      member->signal = signal;
    }
    reached += member->signal == signal;
  }
  return reached;
}

void
ds_process_begin_session(gpointer unused)
{
  setsid();
}

static char *
describe_signal(int number)
{
  const char *name = sigabbrev_np(number);
  return name ? g_strdup_printf("%d, SIG%s (%s)", number, name, g_strsignal(number))
              : g_strdup_printf("%d", number);
}

void
ds_process_check_exit(const char *name, int number, int status, GError **error)
{
  if (number) {
    g_autofree char *signal = describe_signal(number);
    gboolean from_outside =
        number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
    g_set_error(error, DS_ERROR, DS_ERROR_PROGRAM_FAILED,
                from_outside ? _("“%s” was killed by signal %s") : _("“%s” crashed with signal %s"),
                name, signal);
    return;
  }

  if (status > 128 && status <= 128 + SIGSYS) {
    g_autofree char *signal = describe_signal(status - 128);
    g_set_error(error, DS_ERROR, DS_ERROR_PROGRAM_FAILED,
                _("“%s” exited with status %d, as a script does when its program has crashed with "
                  "signal %s"),
                name, status, signal);
  } else if (status != 0) {
    g_set_error(error, DS_ERROR, DS_ERROR_PROGRAM_FAILED, _("“%s” exited with status %d"), name,
                status);
  }
}
