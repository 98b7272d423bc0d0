/* What became of each request to edit a program, and which edits were active in each capture. */
#pragma once

#include "model/ds-capture.h"
#include "model/edits/ds-edit.h"

G_BEGIN_DECLS

typedef enum {
  DS_OUTCOME_APPLIED,
  DS_OUTCOME_REVERTED,
  DS_OUTCOME_REFUSED,
} DsEditOutcome;

typedef struct {
  guint run, request;
  guint64 frame; /* the first that has its effect */
  DsEditOutcome outcome;
  char *reason, *log;  /* of a refusal; the log may be NULL */
  DsEdit *refused;     /* the edit at fault, or NULL */
  GPtrArray *active;   /* DsEdit, from then on */
  guint before, after; /* its captures, or 0 */
} DsEditAnswer;

typedef enum {
  DS_EDIT_ROLE_NONE,
  DS_EDIT_ROLE_BEFORE,
  DS_EDIT_ROLE_AFTER,
  DS_EDIT_ROLE_REVERTED,
} DsEditRole;

typedef struct {
  guint capture;
  DsEditRole role;
  GPtrArray *active; /* DsEdit */
} DsEditedCapture;

/* Both are oldest first. */
typedef struct {
  GPtrArray *answers;  /* DsEditAnswer */
  GPtrArray *captures; /* DsEditedCapture: those that have a role or any edit */
} DsEditHistory;

/* Blocks. */
DsEditHistory *ds_edit_history_read(DsSession *session, GError **error);
void ds_edit_history_free(DsEditHistory *self);

/* Each is borrowed, or NULL. `self` may be NULL. */
const DsEditAnswer *ds_edit_history_find_answer(const DsEditHistory *self, guint run,
                                                guint request);
const DsEditedCapture *ds_edit_history_find_capture(const DsEditHistory *self, guint capture);

/* As reports and JSON spell them. No role is NULL. */
const char *ds_edit_outcome_get_id(DsEditOutcome outcome);
const char *ds_edit_role_get_id(DsEditRole role);

/* A few words, such as "After editing" or "2 edits". */
char *ds_edited_capture_describe(const DsEditedCapture *self);

/* Whether the edit with this id applied to an event. */
gboolean ds_event_has_edit(const DsEvent *event, guint id);

/* The event nearest to `near` that it applied to, or 0. */
guint ds_capture_find_edited_event(DsCapture *capture, guint id, guint near);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsEditHistory, ds_edit_history_free)

G_END_DECLS
