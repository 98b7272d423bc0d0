/* The thread that starts a program on another machine and looks after it. The program is tied to no
 * connection: it writes to files there, which this reads, so a slow or lost link cannot hold it up.
 */
#pragma once

#include "remote/host/machine/ds-shell-private.h"

G_BEGIN_DECLS

typedef struct {
  gboolean started;
  gboolean exited;     /* the first process */
  int status;          /* as a shell gives it */
  gboolean writing;    /* some process has its output open, or not all of it has been read */
  gboolean deserted;   /* no process of the launch is left */
  guint overflows;     /* how often output was lost */
  gint64 last_contact; /* monotonic */
  gboolean done;
  GArray *newcomers; /* DsRegistryEntry; NULL if there are none, and else the caller's */
  GError *error;     /* why the latest attempt failed, or NULL; the caller's */
} DsKeeperNews;

typedef struct _DsKeeper DsKeeper;

/* `outputs` get the program's standard output and error, and are closed at the end. */
DsKeeper *ds_keeper_new(DsShellMachine *machine, const DsCommandLine *command,
                        const int outputs[2]);

/* None of these waits. */
DsKeeperNews ds_keeper_take_news(DsKeeper *self);
void ds_keeper_finish(DsKeeper *self, DsProgramFate fate);
void ds_keeper_release(DsKeeper *self);

void ds_keeper_news_clear(DsKeeperNews *news);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsKeeperNews, ds_keeper_news_clear)

G_END_DECLS
