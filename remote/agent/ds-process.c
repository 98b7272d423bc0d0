#include "remote/agent/ds-process.h"

#include "config.h"
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/counters/ds-measure.h"
#include "remote/agent/ds-context.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/hardware/ds-hardware.h"
#include "remote/agent/link/ds-listener.h"
#include "remote/agent/link/ds-log.h"
#include "remote/agent/link/ds-outbox.h"
#include "remote/agent/platform/ds-platform.h"
#include "remote/agent/time/ds-time.h"
#include "remote/wire/ds-wire.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define LAUNCH_WAIT_MS 20000
#define CRASH_WAIT_MS 10000

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int started_pid;
static atomic_int crash_signal;
static const DsCall *_Atomic crash_call;
static atomic_bool crash_reported;

const char *
ds_process_name(void)
{
  /* Wine names its processes by their Windows paths. */
  const char *slash = strrchr(program_invocation_short_name, '\\');
  return slash ? slash + 1 : program_invocation_short_name;
}

static void
write_arguments(DsBuffer *out)
{
  char text[16384];
  size_t size = ds_read_text("/proc/self/cmdline", text, sizeof text);

  size_t list = ds_tree_list(out, "arguments");
  for (const char *argument = text; argument < text + size; argument += strlen(argument) + 1)
    ds_tree_string(out, NULL, argument);
  ds_tree_end(out, list);
}

void
ds_process_describe(void)
{
  DsBuffer record = {0};
  struct utsname system = {0};
  char text[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", text, sizeof text);
  uname(&system);

  size_t group = ds_tree_group(&record, NULL);
  ds_tree_int(&record, "pid", getpid());
  ds_tree_string(&record, "name", ds_process_name());
  ds_tree_text(&record, "executable", text, (size_t)DS_MAX(length, 0));
  write_arguments(&record);
  ds_tree_string(&record, "host_name", system.nodename);
  snprintf(text, sizeof text, "%s %s", system.sysname, system.release);
  ds_tree_string(&record, "system", text);
  ds_tree_string(&record, "architecture", system.machine);
  ds_tree_string(&record, "agent_version", DS_VERSION);
  ds_tree_end(&record, group);
  ds_outbox_force(DS_RECORD_PROCESS, &record);
  ds_buffer_clear(&record);
}

void
ds_process_say_goodbye(const char *reason)
{
  DsBuffer record = {0};
  size_t group = ds_tree_group(&record, NULL);
  ds_tree_string(&record, "reason", reason);
  ds_tree_end(&record, group);
  ds_outbox_force(DS_RECORD_GOODBYE, &record);
  ds_buffer_clear(&record);
  ds_outbox_deliver();
}

static void
finish(void)
{
  /* After vfork() this is the parent's memory, but not its process. */
  if (started_pid != getpid())
    return;
  if (ds_frames_end_at_exit())
    ds_process_say_goodbye("exit");
  ds_listener_withdraw();
}

static void (*real__exit)(int);
static void (*real__Exit)(int);

/* _exit() may be called from a signal handler, with any lock held, so it is treated as a crash. */
static void
wait_for_report(int signal_number)
{
  int none = 0;
  if (started_pid != getpid())
    return;
  if (ds_is_capturing() && atomic_compare_exchange_strong(&crash_signal, &none, signal_number)) {
    crash_call = ds_thread.call;
    ds_listener_wake();
  }
  for (int waited = 0; crash_signal && !crash_reported && waited < CRASH_WAIT_MS; waited++)
    ds_sleep(0.001);
}

static void
wrap__exit(int status)
{
  wait_for_report(-1);
  real__exit(status);
}

static void
wrap__Exit(int status)
{
  wait_for_report(-1);
  real__Exit(status);
}

const DsHook ds_exit_hooks[] = {DS_HOOK(_Exit), DS_HOOK(_exit), {0}};

static void
on_crash(int signal_number)
{
  wait_for_report(signal_number);
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

void
ds_process_watch_crashes(bool watch)
{
  for (size_t i = 0; i < DS_COUNT_OF(crash_signals); i++) {
    struct sigaction action;
    if (sigaction(crash_signals[i], NULL, &action) != 0 ||
        action.sa_handler != (watch ? SIG_DFL : on_crash))
      continue;
    action = (struct sigaction){.sa_handler = watch ? on_crash : SIG_DFL,
                                .sa_flags = watch ? SA_ONSTACK : 0};
    sigaction(crash_signals[i], &action, NULL);
  }
}

void
ds_process_tend(void)
{
  char crash[96];
  if (!crash_signal || crash_reported) {
    ds_capture_tend();
    ds_measure_tend(false);
    return;
  }
  if (crash_signal > 0)
    snprintf(crash, sizeof crash, "The program crashed: %s.", strsignal(crash_signal));
  ds_capture_salvage(crash_signal > 0 ? crash : N_("The program ended abruptly, with _exit()."),
                     crash_call);
  ds_measure_tend(true);
  ds_outbox_deliver();
  crash_reported = true;
}

static void
after_fork(void)
{
  start_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  started_pid = 0;
  ds_listener_after_fork();
  ds_outbox_after_fork();
  ds_contexts_after_fork();
  ds_objects_after_fork();
  ds_capture_after_fork();
  ds_frames_after_fork();
  ds_log_after_fork();
  ds_counters_after_fork();
  ds_probes_after_fork();
  ds_time_after_fork();
}

static void
wait_for_launcher(void)
{
  const char *launch = getenv(DS_ENV_LAUNCH);
  int host = launch ? ds_parse_digits(&launch) : 0;
  for (int waited = 0; host > 0 && waited < LAUNCH_WAIT_MS; waited++) {
    if (ds_frames_begin_now() || ds_listener_has_refused() ||
        (kill(host, 0) != 0 && errno == ESRCH))
      break;
    ds_sleep(0.001);
  }
}

void
ds_process_start(void)
{
  static bool registered;
  if (started_pid)
    return;

  int saved = errno;
  pthread_mutex_lock(&start_lock);
  if (!started_pid) {
    /* The driver is loaded by now, so this exit handler runs before the driver's own. */
    if (!registered)
      registered = pthread_atfork(NULL, NULL, after_fork) == 0 && atexit(finish) == 0;
    if (ds_listener_start())
      wait_for_launcher();
    started_pid = getpid();
  }
  pthread_mutex_unlock(&start_lock);
  errno = saved;
}
