/* Recording a target into a file, for `record` and `diagnose`: the file, progress, the program's
 * output and signals. */
#pragma once

#include "app/cli/ds-cli-target.h"

G_BEGIN_DECLS

typedef struct _DsRecordingJob DsRecordingJob;
struct _DsRecordingJob {
  const char *path;
  gboolean append, force;
  gboolean shares_stdout; /* or else all the program's output goes to standard error */
  guint first_run;        /* set when the file is opened: those before were there already */

  /* May be NULL. The job may end the target when it is done. */
  void (*began)(DsRecordingJob *job, DsTarget *target, DsSession *session);
  /* A line of progress, while the program runs. */
  char *(*describe)(DsRecordingJob *job, const DsRunInfo *run);
  /* The target has ended, and the session is still open. `*verdict` may be set already. */
  void (*ended)(DsRecordingJob *job, DsSession *session, GError **verdict);
  /* The session is closed, and is at `path`. `verdict` is NULL if all went well. */
  gboolean (*print)(DsRecordingJob *job, const char *path, const GError *verdict, GError **error);
};

/* clang-format off */
#define DS_JOB_OPTION_ENTRIES(job) \
  {"append", 0, 0, G_OPTION_ARG_NONE, &(job).append, N_("Add to the session if it exists"), NULL}, \
  {"force", 0, 0, G_OPTION_ARG_NONE, &(job).force, N_("Replace the file if it exists"), NULL}
/* clang-format on */

/* Connects to the target, records it, and prints the result. */
DsExit ds_cli_run_job(DsCli *cli, DsRecordingJob *job, DsTargetOptions *target,
                      const DsTargetPlan *plan, GError **error);

G_END_DECLS
