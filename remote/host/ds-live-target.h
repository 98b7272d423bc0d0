/* The DsTarget of every transport: it runs links by a plan, keeps the limits and gives the verdict.
 * As it is, it stands for one process that was attached; a subclass adds a launched program. */
#pragma once

#include "remote/host/ds-link.h"

G_BEGIN_DECLS

#define DS_TYPE_LIVE_TARGET (ds_live_target_get_type())
G_DECLARE_DERIVABLE_TYPE(DsLiveTarget, ds_live_target, DS, LIVE_TARGET, GObject)

typedef enum {
  DS_PROGRAM_LEAVE,
  DS_PROGRAM_ASK_TO_END,
  DS_PROGRAM_KILL,
} DsProgramFate;

/* A launch supplies them all; an attach, neither `watch` nor `check_exit`. They are called in the
 * main context, and must not block. */
struct _DsLiveTargetClass {
  GObjectClass parent;

  /* Called often. Attaches to new processes, and returns FALSE once no more can come. */
  gboolean (*watch)(DsLiveTarget *self, gboolean has_runs, gboolean has_links);
  void (*run_began)(DsLiveTarget *self, guint run);
  /* Called often once every link is closed, until it returns TRUE. */
  gboolean (*finish)(DsLiveTarget *self, DsProgramFate fate);
  /* Sets `error` if the program failed by itself. */
  void (*check_exit)(DsLiveTarget *self, GError **error);
};

/* `plan` is copied, and may be NULL. From here on the target keeps itself alive until it ends. */
void ds_live_target_start(DsLiveTarget *self, const char *name, const DsTargetPlan *plan,
                          DsRecorder *recorder);

/* Opens a link, which takes over the endpoint's data. */
void ds_live_target_attach(DsLiveTarget *self, const DsEndpoint *endpoint);

/* Ends the target with this verdict, and the program if it was launched. */
void ds_live_target_fail(DsLiveTarget *self, const GError *error);

/* For a launch that takes time to prepare: the waiting for the program starts again from now. */
void ds_live_target_restart_wait(DsLiveTarget *self);

/* Emits "notice", with a copy in the log of the latest run. */
void ds_live_target_notify(DsLiveTarget *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

G_END_DECLS
