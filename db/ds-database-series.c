/* Reading a counter back sample by sample. */
#include "db/ds-database-private.h"

#include <math.h>

#include "db/ds-numbers.h"

/* A bound on what a file may claim, which keeps arithmetic on positions and frames in range. */
#define MAX_POSITION ((gint64)1 << 53)

#define PAGE_CHUNKS 128

typedef struct {
  guint count;
  double frames[DS_CHUNK_FRAMES], times[DS_CHUNK_FRAMES], values[DS_CHUNK_FRAMES];
} Chunk;

/* A chunk in which nothing was measured has no `samples`. */
static gboolean
parse_chunk(const char *frames, const char *times, const char *samples, Chunk *chunk)
{
  int count = ds_numbers_parse(times, chunk->times, DS_CHUNK_FRAMES);

  if (count < 0 || ds_numbers_parse(frames, chunk->frames, DS_CHUNK_FRAMES) != count ||
      (samples && ds_numbers_parse(samples, chunk->values, DS_CHUNK_FRAMES) != count))
    return FALSE;
  chunk->count = (guint)count;
  for (guint i = 0; i < chunk->count; i++) {
    if (!(chunk->frames[i] >= 0 && chunk->frames[i] <= (double)MAX_POSITION))
      return FALSE;
    if (!samples)
      chunk->values[i] = NAN;
  }
  return TRUE;
}

/* Copies the three texts of each of the next few chunks, and moves `position` past them. */
static void
read_page(DsSql *sql, const DsSeries *series, gint64 *position, double to, GPtrArray *texts)
{
  sqlite3_stmt *row = ds_sql_query(
      sql,
      "SELECT frames, times, samples, start_time, f.chunk FROM frame_chunk AS f "
      "LEFT JOIN counter_chunk AS c "
      "ON c.run = f.run AND c.surface = f.surface AND c.counter = ?3 AND c.chunk = f.chunk "
      "WHERE f.run = ?1 AND f.surface = ?2 AND f.chunk >= ?4 ORDER BY f.chunk LIMIT ?5",
      SQL_INT(series->run), SQL_INT(series->surface), SQL_INT(series->counter), SQL_INT(*position),
      SQL_INT(PAGE_CHUNKS));

  while (ds_sql_next(sql, row) && sqlite3_column_double(row, 3) <= to) {
    for (int column = 0; column < 3; column++)
      g_ptr_array_add(texts, g_strdup((const char *)sqlite3_column_text(row, column)));
    *position = MAX(MIN(sqlite3_column_int64(row, 4), MAX_POSITION), *position) + 1;
  }
}

/* Text is parsed outside the lock, so that a long read holds up neither graphs nor the recorder. */
GArray *
ds_database_read_samples(DsSession *session, const DsSeries *series, double from, double to,
                         GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(DsSample));
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  gboolean sound = TRUE;
  Chunk chunk;

  ds_database_lock(self);
  ds_database_flush(self);
  sqlite3_stmt *row =
      ds_sql_query(&self->sql,
                   "SELECT chunk FROM frame_chunk WHERE run = ? AND surface = ? AND end_time >= ? "
                   "ORDER BY end_time LIMIT 1",
                   SQL_INT(series->run), SQL_INT(series->surface), SQL_REAL(from));
  gint64 position = ds_sql_next(&self->sql, row) ? sqlite3_column_int64(row, 0) : MAX_POSITION;

  for (gboolean more = TRUE; more && sound && position < MAX_POSITION;) {
    g_ptr_array_set_size(texts, 0);
    read_page(&self->sql, series, &position, to, texts);
    if (!ds_database_unlock(self, error))
      return NULL;
    more = texts->len == 3 * PAGE_CHUNKS;
    for (guint i = 0; sound && i < texts->len; i += 3) {
      sound = parse_chunk(texts->pdata[i], texts->pdata[i + 1], texts->pdata[i + 2], &chunk);
      for (guint j = 0; sound && j < chunk.count; j++) {
        DsSample sample = {(guint64)chunk.frames[j], chunk.times[j], chunk.values[j]};
        if (sample.time >= from && sample.time <= to)
          g_array_append_val(samples, sample);
      }
    }
    ds_database_lock(self);
  }
  if (!sound)
    ds_sql_damaged(&self->sql, _("a chunk of counter samples is malformed"));
  return ds_database_unlock(self, error) ? g_steal_pointer(&samples) : NULL;
}

static double
find_in_chunk(DsSql *sql, guint run, guint surface, gint64 position, guint64 frame)
{
  Chunk chunk;
  sqlite3_stmt *row = ds_sql_query(
      sql, "SELECT frames, times FROM frame_chunk WHERE run = ? AND surface = ? AND chunk = ?",
      SQL_INT(run), SQL_INT(surface), SQL_INT(position));

  if (!ds_sql_next(sql, row) ||
      !parse_chunk((const char *)sqlite3_column_text(row, 0),
                   (const char *)sqlite3_column_text(row, 1), NULL, &chunk))
    return NAN;
  for (guint i = 0; i < chunk.count; i++)
    if (chunk.frames[i] >= (double)frame)
      return chunk.times[i];
  return NAN;
}

double
ds_database_find_frame(DsSession *session, guint run, guint surface, guint64 frame)
{
  DsDatabase *self = DS_DATABASE(session);
  double time = NAN;

  ds_database_lock(self);
  ds_database_flush(self);
  gint64 high =
      ds_sql_run(&self->sql, "SELECT max(chunk) FROM frame_chunk WHERE run = ? AND surface = ?",
                 SQL_INT(run), SQL_INT(surface));
  high = MIN(high, MAX_POSITION);
  for (gint64 low = 0; low <= high;) {
    gint64 middle = low + (high - low) / 2;
    double found = find_in_chunk(&self->sql, run, surface, middle, frame);
    if (isnan(found)) {
      low = middle + 1;
    } else {
      time = found;
      high = middle - 1;
    }
  }
  ds_database_unlock(self, NULL);
  return time;
}
