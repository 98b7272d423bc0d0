/* Which passes feed which. */
#pragma once

#include "model/ds-capture.h"

G_BEGIN_DECLS

typedef enum {
  DS_FEED_SAMPLED,   /* as a texture or an image */
  DS_FEED_COPIED,    /* by a blit, copy or readback */
  DS_FEED_CONTINUED, /* the later pass draws on top of it, or tests against it */
  DS_FEED_BUFFER,
} DsFeedKind;

typedef struct {
  guint from, to; /* passes; `from` is the earlier */
  guint64 resource;
  DsFeedKind kind;
  guint event; /* the first of `to` that uses it */
} DsFeed;

/* Returns DsFeeds in order of `to`, one for each pair of passes and resource. Does not block. */
GArray *ds_pass_graph_new(DsCapture *capture);

/* "sampled", "copied", "continued" or "buffer". */
const char *ds_feed_kind_to_string(DsFeedKind kind);

G_END_DECLS
