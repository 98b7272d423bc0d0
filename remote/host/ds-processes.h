/* Finding the processes of a launch, and what else /proc tells about one. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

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

/* A GSpawnChildSetupFunc. */
void ds_process_begin_session(gpointer unused);

G_END_DECLS
