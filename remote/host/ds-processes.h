/* Finding the processes of a launch, and what else /proc tells about one. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Once the first process has gone and the output has closed, what remains may be a daemon, or a
 * program that has yet to use GL. It gets this long, by whether anything was recorded. */
#define DS_LINGER_AFTER_RUNS (3 * G_TIME_SPAN_SECOND)
#define DS_LINGER_WITHOUT_RUNS (30 * G_TIME_SPAN_SECOND)

/* A process that was just started by `drawscope-cli run` has yet to load the agent. */
#define DS_LOAD_TIMEOUT (2 * G_TIME_SPAN_SECOND)

/* After SIGKILL, what is still there is given up on. */
#define DS_UNKILLABLE_TIMEOUT (10 * G_TIME_SPAN_SECOND)

/* A process belongs to a launch if it is in its session, carries its mark in its environment, or
 * descends from one that does; each of the three alone is easy to shed. */
typedef struct {
  int session;      /* the pid of the first process; 0 once that number may be another's */
  const char *mark; /* "NAME=VALUE" */
  GArray *members;  /* DsProcessId, as of the last scan */
} DsFamily;

typedef struct {
  int pid;
  guint64 start_time; /* tells a process from a later one with its pid */
  int signal;         /* the last that was sent to it */
} DsProcessId;

/* Updates `members`, and returns how many there are. */
guint ds_family_scan(DsFamily *family);

/* Signals each member that has not had this signal yet. Returns how many may be signalled. */
guint ds_family_signal(DsFamily *family, int signal);

/* A zombie is not alive. */
gboolean ds_process_is_alive(int pid);
gboolean ds_process_has_agent(int pid);

/* Sets `error` if a program died of signal `number`, or else if its `status` is not 0. */
void ds_process_check_exit(const char *name, int number, int status, GError **error);

/* A GSpawnChildSetupFunc. */
void ds_process_begin_session(gpointer unused);

G_END_DECLS
