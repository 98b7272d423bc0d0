/* A bounded cache of bytes by hash. It is not thread-safe. */
#pragma once

#include <glib.h>

#include "model/codec/ds-blob.h"

G_BEGIN_DECLS

/* Its keys are DsHash, copied by the caller. */
GHashTable *ds_hash_table_new(GDestroyNotify free_value);

/* It holds two generations of `generation_size` bytes; what is used again joins the recent one. */
typedef struct {
  GHashTable *recent, *older;
  gsize recent_size, generation_size;
  gint64 recent_since; /* monotonic */
} DsCache;

void ds_cache_init(DsCache *self, gsize generation_size);
void ds_cache_clear(DsCache *self);
void ds_cache_put(DsCache *self, const DsHash *hash, GBytes *bytes);

/* Starts a new generation if the recent one is `age` microseconds old. */
void ds_cache_expire(DsCache *self, gint64 age);

/* A new reference, or NULL. */
GBytes *ds_cache_get(DsCache *self, const DsHash *hash);

G_END_DECLS
