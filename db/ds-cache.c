#include "db/ds-cache.h"

#define ENTRY_OVERHEAD 128

static guint
hash_hash(gconstpointer key)
{
  const guint8 *bytes = ((const DsHash *)key)->bytes;
  return (guint)bytes[0] << 24 | (guint)bytes[1] << 16 | (guint)bytes[2] << 8 | bytes[3];
}

static gboolean
hash_equal(gconstpointer a, gconstpointer b)
{
  return memcmp(a, b, sizeof(DsHash)) == 0;
}

GHashTable *
ds_hash_table_new(GDestroyNotify free_value)
{
  return g_hash_table_new_full(hash_hash, hash_equal, g_free, free_value);
}

void
ds_cache_init(DsCache *self, gsize generation_size)
{
  *self = (DsCache){.recent = ds_hash_table_new((GDestroyNotify)g_bytes_unref),
                    .older = ds_hash_table_new((GDestroyNotify)g_bytes_unref),
                    .generation_size = generation_size};
}

void
ds_cache_clear(DsCache *self)
{
  g_clear_pointer(&self->recent, g_hash_table_unref);
  g_clear_pointer(&self->older, g_hash_table_unref);
}

static void
start_generation(DsCache *self)
{
  GHashTable *emptied = self->older;
  g_hash_table_remove_all(emptied);
  self->older = self->recent;
  self->recent = emptied;
  self->recent_size = 0;
  self->recent_since = g_get_monotonic_time();
}

void
ds_cache_expire(DsCache *self, gint64 age)
{
  if (g_get_monotonic_time() - self->recent_since >= age)
    start_generation(self);
}

void
ds_cache_put(DsCache *self, const DsHash *hash, GBytes *bytes)
{
  gsize size = g_bytes_get_size(bytes) + ENTRY_OVERHEAD;
  if (size > self->generation_size)
    return;
  if (self->recent_size + size > self->generation_size)
    start_generation(self);
  self->recent_size += size;
  g_hash_table_insert(self->recent, g_memdup2(hash, sizeof *hash), g_bytes_ref(bytes));
}

GBytes *
ds_cache_get(DsCache *self, const DsHash *hash)
{
  GBytes *bytes = g_hash_table_lookup(self->recent, hash);
  if (bytes)
    return g_bytes_ref(bytes);
  bytes = g_hash_table_lookup(self->older, hash);
  if (bytes)
    ds_cache_put(self, hash, g_bytes_ref(bytes));
  return bytes;
}
