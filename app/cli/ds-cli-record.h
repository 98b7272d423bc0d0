/* Recording a target for a subcommand other than `record`, with the same care for the file, the
 * program's output and signals. */
#pragma once

#include "app/cli/ds-cli-target.h"

G_BEGIN_DECLS

/* Each function is given the job. */
typedef struct _DsRecordingJob DsRecordingJob;
struct _DsRecordingJob {
  const char *path;
  gboolean append, force;

  /* The job ends the target when it is done. */
  void (*began)(DsRecordingJob *job, DsTarget *target, DsSession *session);
  /* A line of progress, while the program runs. */
  char *(*describe)(DsRecordingJob *job);
  /* The target has ended, and the session is still open. `*verdict` may be set already. */
  void (*ended)(DsRecordingJob *job, GError **verdict);
  /* The session is closed, and is at `path`. */
  void (*print)(DsRecordingJob *job, const char *path);
};

DsExit ds_cli_run_job(DsCli *cli, DsRecordingJob *job, const DsTargetOptions *target,
                      const DsTargetPlan *plan, GError **error);

G_END_DECLS
