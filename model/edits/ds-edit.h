/* A change to a running program, as it is asked for and as the program's agent reports it. */
#pragma once

#include "model/codec/ds-edit-table.h"
#include "model/ds-capture.h"

G_BEGIN_DECLS

#define DS_ALL_EDITS (-1)

typedef struct {
  DsEditKind kind;
  guint64 frame; /* with `event`, the captured draw that it starts from */
  guint event;
  gboolean whole_program; /* it applies to every draw with that one's programs */
  char *name;             /* of a stage, a constant or a setting */
  guint piece;            /* among the shader objects of the stage */
  char *text;             /* the source, which no report repeats, or a setting's value */
  double numbers[16];
  guint n_numbers;

  /* Only from a report: */
  guint id;
  guint64 program; /* a serial, or 0 for fixed function */
  gint64 program_name;
  char *unset_uniforms; /* those that only the edited shader has, separated by spaces; or NULL */
  char *problem;        /* why it no longer takes effect, or NULL */
} DsEdit;

/* `name` and `text` may be NULL. */
DsEdit *ds_edit_new(DsEditKind kind, guint64 frame, guint event, const char *name,
                    const char *text);
/* NULL for a kind that is not known. */
DsEdit *ds_edit_new_from_value(DsValue *value);
void ds_edit_free(DsEdit *self);
GPtrArray *ds_edit_array_new(void);

/* Takes numbers, "true" and "false", separated by commas or spaces; brackets are ignored. */
gboolean ds_edit_set_numbers(DsEdit *self, const char *text, GError **error);
/* Checks that `name` and `text` are a setting and one of its values. */
gboolean ds_edit_check_setting(const DsEdit *self, GError **error);

/* What it does, such as "depth_test = off", and to what, such as "Event 12 of frame 30". `capture`,
 * which may be NULL, gives programs their labels. */
char *ds_edit_describe(const DsEdit *self);
char *ds_edit_describe_scope(const DsEdit *self, DsCapture *capture);
/* What the user should know about it, or NULL. */
char *ds_edit_describe_caveat(const DsEdit *self);

/* The edits of a request take effect together or not at all. */
typedef struct {
  guint number;      /* which the answer repeats */
  gint64 pid;        /* 0: every process */
  guint64 start;     /* it waits for this frame */
  const char *level; /* at which the agent captures the frames before and after; NULL for none */
  GPtrArray *edits;  /* may be NULL */
  gint64 revert;     /* an edit's id, DS_ALL_EDITS or 0 */
} DsEditRequest;

/* For ds_target_control(). */
GBytes *ds_edit_request_encode(const DsEditRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsEdit, ds_edit_free)

G_END_DECLS
