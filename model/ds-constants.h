/* The uniforms of an event as a typed tree, shaped as the shader declares them. */
#pragma once

#include "model/ds-pipeline.h"

G_BEGIN_DECLS

typedef enum {
  DS_CONSTANT_ROOT, /* its children are the plain uniforms, then the blocks */
  DS_CONSTANT_BLOCK,
  DS_CONSTANT_STRUCT,
  DS_CONSTANT_ARRAY,
  DS_CONSTANT_VALUE,   /* a scalar, vector or matrix */
  DS_CONSTANT_SAMPLER, /* or an image */
} DsConstantKind;

/* A parent has the flags of its children, but for DS_CONSTANT_COLOR; and it is never set only if
 * none of them was. */
typedef enum {
  DS_CONSTANT_NAN = 1 << 0,
  DS_CONSTANT_INFINITE = 1 << 1,
  DS_CONSTANT_NEVER_SET = 1 << 2,
  DS_CONSTANT_CHANGED = 1 << 3, /* since the previous draw, which also had it */
  DS_CONSTANT_COLOR = 1 << 4,   /* a guess, from its name, type and values */
} DsConstantFlags;

/* Reference counted and immutable. A node keeps its children alive. */
typedef struct {
  DsConstantKind kind;
  char *name;  /* "color" or "[2]" */
  char *path;  /* "lights[2].color" */
  char *type;  /* "vec3", "mat4[16]", "struct", "block" */
  char *block; /* the block that it is in, or NULL */
  DsConstantFlags flags;
  guint stages;        /* 1 << DsStage */
  GPtrArray *children; /* never NULL */
  char *missing;       /* why it has no value, or NULL */

  guint columns, rows; /* a vector has one column */
  double *values;      /* column by column; NULL unless it is a value or a sampler */
  double *previous;    /* the same of the previous draw, if they differ; else NULL */
  DsScalar scalar;
  gboolean boolean;

  gint64 location, offset; /* DS_UNKNOWN where they do not apply */
  gint64 binding, size;    /* of a block */
  guint64 resource;        /* a sampler's texture, or a block's buffer; 0 for none */
  int unit;                /* of a sampler, else -1 */
} DsConstant;

/* `previous` is the state to flag changes against, or NULL. */
DsConstant *ds_constants_new(DsValue *state, DsValue *previous);
/* The same, against the previous event of the same kind. Blocks. */
DsConstant *ds_constants_read(DsCapture *capture, guint event, GError **error);
DsConstant *ds_constant_ref(DsConstant *self);
void ds_constant_unref(DsConstant *self);

/* Finds what an expression of the source names, as in "u_mvp", "lights[2].color", "lights[i].color"
 * (the array), "u_color.rgb" or "camera.view" (through a block's instance name). Borrowed; NULL if
 * it is no uniform. */
DsConstant *ds_constant_lookup(DsConstant *root, const char *expression);

/* Its value on one line, and its declarations with values, for the clipboard. */
char *ds_constant_format_value(const DsConstant *self);
char *ds_constant_to_text(const DsConstant *self);

typedef struct {
  guint event;
  DsConstant *constant;
  gboolean changed; /* from the entry before */
} DsConstantUse;

/* A DsConstantUse for each draw and dispatch that has the constant at `path`. Blocks. */
GArray *ds_constant_across_frame(DsCapture *capture, const char *path, GCancellable *cancellable,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsConstant, ds_constant_unref)

G_END_DECLS
