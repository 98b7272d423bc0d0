/* The parts of buffers that events used, and their bytes read as a table of typed fields. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

typedef struct {
  guint event;
  const char *role;   /* vertex, index, indirect, uniform, storage, atomic or feedback */
  char *name;         /* the attribute or block; empty if it has none */
  guint64 buffer;     /* 0 for client memory */
  gint64 offset;      /* where in the buffer the bytes start; `layout` applies from there */
  GBytes *data;       /* NULL if `missing` */
  GBytes *data_after; /* if the event could write it, else NULL */
  char *missing;
  char *layout; /* how the event read it, for ds_buffer_layout_parse() */
} DsBufferRange;

/* Each returns DsBufferRanges, and blocks. The second gives those of one buffer, at the last event
 * up to `event` that used it, or failing that the first event after. */
GPtrArray *ds_buffer_ranges_of_event(DsCapture *capture, guint event, GError **error);
GPtrArray *ds_buffer_ranges_of_resource(DsCapture *capture, guint64 buffer, guint event,
                                        GError **error);

typedef struct {
  char *name;
  DsScalar scalar;
  guint components;
  gboolean normalized, hexadecimal;
  gsize offset; /* in the row */
} DsBufferField;

typedef struct {
  GArray *fields; /* DsBufferField */
  gsize stride;
} DsBufferLayout;

/* Fields are separated by commas or semicolons and packed tightly. Each is a type and an optional
 * name: "vec3 position, unorm8x4 color, pad4". A type is GLSL's (float, ivec2, mat4…), or one of
 * u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64 unorm8 snorm8 unorm16 snorm16 hex8 hex16 hex32 with an
 * optional count ("f16x2"). "padN" skips N bytes. */
DsBufferLayout *ds_buffer_layout_parse(const char *text, GError **error);
void ds_buffer_layout_free(DsBufferLayout *self);

/* The last row may be cut short. */
gsize ds_buffer_layout_count_rows(const DsBufferLayout *self, GBytes *data);
/* False past the end of the data. */
gboolean ds_buffer_layout_read(const DsBufferLayout *self, GBytes *data, gsize row, guint field,
                               guint component, double *value);
/* A field's components on one line; empty past the end of the data. */
char *ds_buffer_layout_format(const DsBufferLayout *self, GBytes *data, gsize row, guint field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsBufferLayout, ds_buffer_layout_free)

G_END_DECLS
