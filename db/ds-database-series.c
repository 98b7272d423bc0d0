/* Reading a counter back sample by sample. */
#include "db/ds-database-private.h"

#include <math.h>

#include "db/ds-numbers.h"

/* A bound on what a file may claim, which keeps arithmetic on positions and frames in range. */
#define MAX_POSITION ((gint64)1 << 53)

typedef struct {
  guint count;
  double frames[DS_CHUNK_FRAMES], times[DS_CHUNK_FRAMES], values[DS_CHUNK_FRAMES];
} Chunk;

/* Of the columns `times` and `samples`. A chunk in which nothing was measured has no samples. */
static gboolean
parse_chunk(DsSql *sql, sqlite3_stmt *row, Chunk *chunk)
{
  const char *samples = (const char *)sqlite3_column_text(row, 1);
  int count =
      ds_numbers_parse((const char *)sqlite3_column_text(row, 0), chunk->times, DS_CHUNK_FRAMES);

  if (count < 0 ||
      (samples && ds_numbers_parse(samples, chunk->values, DS_CHUNK_FRAMES) != count)) {
    ds_sql_damaged(sql, _("a chunk of counter samples is malformed"));
    return FALSE;
  }
  chunk->count = (guint)count;
  for (guint i = 0; !samples && i < chunk->count; i++)
    chunk->values[i] = NAN;
  return TRUE;
}

GArray *
ds_database_read_samples(DsSession *session, const DsSeries *series, double from, double to,
                         GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(DsSample));
  Chunk chunk;

  ds_database_lock(self);
  ds_database_flush(self);
  sqlite3_stmt *row = ds_sql_query(
      &self->sql,
      "SELECT times, samples, frames, start_time FROM frame_chunk AS f LEFT JOIN counter_chunk AS "
      "c "
      "ON c.run = f.run AND c.surface = f.surface AND c.counter = ?3 AND c.chunk = f.chunk "
      "WHERE f.run = ?1 AND f.surface = ?2 AND end_time >= ?4 ORDER BY end_time",
      SQL_INT(series->run), SQL_INT(series->surface), SQL_INT(series->counter), SQL_REAL(from));
  while (ds_sql_next(&self->sql, row) && sqlite3_column_double(row, 3) <= to &&
         parse_chunk(&self->sql, row, &chunk)) {
    int count =
        ds_numbers_parse((const char *)sqlite3_column_text(row, 2), chunk.frames, DS_CHUNK_FRAMES);
    for (guint i = 0; i < chunk.count; i++) {
      if (count != (int)chunk.count ||
          !(chunk.frames[i] >= 0 && chunk.frames[i] <= (double)MAX_POSITION)) {
        ds_sql_damaged(&self->sql, _("a chunk of counter samples is malformed"));
      } else if (chunk.times[i] >= from && chunk.times[i] <= to) {
        DsSample sample = {(guint64)chunk.frames[i], chunk.times[i], chunk.values[i]};
        g_array_append_val(samples, sample);
      }
    }
  }
  return ds_database_unlock(self, error) ? g_steal_pointer(&samples) : NULL;
}

static double
find_in_chunk(DsSql *sql, guint run, guint surface, gint64 position, guint64 frame)
{
  Chunk chunk;
  sqlite3_stmt *row = ds_sql_query(
      sql,
      "SELECT times, NULL, frames FROM frame_chunk WHERE run = ? AND surface = ? AND chunk = ?",
      SQL_INT(run), SQL_INT(surface), SQL_INT(position));

  if (!ds_sql_next(sql, row) || !parse_chunk(sql, row, &chunk))
    return NAN;
  int count =
      ds_numbers_parse((const char *)sqlite3_column_text(row, 2), chunk.frames, DS_CHUNK_FRAMES);
  for (int i = 0; i < MIN(count, (int)chunk.count); i++)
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
