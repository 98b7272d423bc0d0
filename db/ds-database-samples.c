/* Gathers each surface's counter samples into chunks, under a pyramid of summaries: a row of level
 * 0 stands for one chunk, and each level above for DS_SUMMARY_FAN_OUT rows of the one below. */
#include "db/ds-database-private.h"

#include <math.h>

#include "db/ds-numbers.h"

#define MAX_SURFACES 1024 /* each keeps a chunk of every counter in memory until its run ends */
#define MAX_SECONDS 1e9

typedef struct {
  double values[DS_CHUNK_FRAMES];
  DsSummary levels[DS_SUMMARY_LEVELS]; /* of the row that each level is filling */
} Column;

typedef struct {
  guint id;
  gboolean changed;
  guint64 count;
  double first_time, last_time;
  double frames[DS_CHUNK_FRAMES], times[DS_CHUNK_FRAMES];
  double start_times[DS_SUMMARY_LEVELS];
  GArray *columns;
} Surface;

static void
surface_free(gpointer data)
{
  Surface *surface = data;
  g_array_unref(surface->columns);
  g_free(surface);
}

GHashTable *
ds_open_surfaces_new(void)
{
  return g_hash_table_new_full(NULL, NULL, NULL, surface_free);
}

static guint64
frames_per_row(guint level)
{
  guint64 frames = DS_CHUNK_FRAMES;
  while (level-- > 0)
    frames *= DS_SUMMARY_FAN_OUT;
  return frames;
}

static void
write_chunk(DsSql *sql, guint run, const Surface *surface)
{
  guint64 chunk = (surface->count - 1) / DS_CHUNK_FRAMES;
  guint count = (guint)(surface->count - chunk * DS_CHUNK_FRAMES);
  g_autofree char *frames = ds_numbers_format(surface->frames, count);
  g_autofree char *times = ds_numbers_format(surface->times, count);

  ds_sql_run(sql, "INSERT OR REPLACE INTO frame_chunk VALUES (?, ?, ?, ?, ?, ?, ?)", SQL_INT(run),
             SQL_INT(surface->id), SQL_INT(chunk), SQL_REAL(surface->times[0]),
             SQL_REAL(surface->last_time), SQL_TEXT(frames), SQL_TEXT(times));
  for (guint i = 0; i < surface->columns->len; i++) {
    const Column *column = &g_array_index(surface->columns, Column, i);
    if (column->levels[0].count == 0)
      continue;
    g_autofree char *values = ds_numbers_format(column->values, count);
    ds_sql_run(sql, "INSERT OR REPLACE INTO counter_chunk VALUES (?, ?, ?, ?, ?)", SQL_INT(run),
               SQL_INT(surface->id), SQL_INT(i), SQL_INT(chunk), SQL_TEXT(values));
  }
}

/* Writes the rows that hold the last sample, at one level. */
static void
write_level(DsSql *sql, guint run, const Surface *surface, guint level)
{
  if (level == 0)
    write_chunk(sql, run, surface);
  for (guint i = 0; i < surface->columns->len; i++) {
    const DsSummary *summary = &g_array_index(surface->columns, Column, i).levels[level];
    if (summary->count > 0)
      ds_sql_run(sql,
                 "INSERT OR REPLACE INTO counter_summary VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL_INT(run), SQL_INT(surface->id), SQL_INT(i), SQL_INT(level),
                 SQL_INT((surface->count - 1) / frames_per_row(level)),
                 SQL_REAL(surface->start_times[level]), SQL_REAL(surface->last_time),
                 SQL_INT(summary->count), SQL_REAL(summary->min), SQL_REAL(summary->max),
                 SQL_REAL(summary->sum));
  }
}

void
ds_database_flush_samples(DsDatabase *self, DsOpenRun *run)
{
  GHashTableIter iter;
  gpointer value;

  for (g_hash_table_iter_init(&iter, run->surfaces); g_hash_table_iter_next(&iter, NULL, &value);) {
    Surface *surface = value;
    if (!surface->changed)
      continue;
    surface->changed = FALSE;
    for (guint level = 0; level < DS_SUMMARY_LEVELS; level++)
      if (surface->count % frames_per_row(level) != 0)
        write_level(&self->sql, run->number, surface, level);
    ds_sql_run(&self->sql, "INSERT OR REPLACE INTO surface VALUES (?, ?, ?, ?, ?)",
               SQL_INT(run->number), SQL_INT(surface->id), SQL_INT(surface->count),
               SQL_REAL(surface->first_time), SQL_REAL(surface->last_time));
  }
  if (run->has_new_frames)
    ds_sql_run(&self->sql, "UPDATE run SET frames = ?, seconds = ? WHERE run = ?",
               SQL_INT(run->frame), SQL_REAL(run->time), SQL_INT(run->number));
  run->has_new_frames = FALSE;
}

static Surface *
find_surface(DsOpenRun *run, guint id)
{
  Surface *surface = g_hash_table_lookup(run->surfaces, GUINT_TO_POINTER(id));
  if (!surface && g_hash_table_size(run->surfaces) < MAX_SURFACES) {
    surface = g_new0(Surface, 1);
    surface->id = id;
    surface->columns = g_array_new(FALSE, TRUE, sizeof(Column));
    g_hash_table_insert(run->surfaces, GUINT_TO_POINTER(id), surface);
  }
  return surface;
}

static void
add_values(Surface *surface, guint slot, const DsNode *values)
{
  while (surface->columns->len < MIN(values->integer, DS_MAX_COUNTERS)) {
    Column column = {0};
    for (guint i = 0; i < DS_CHUNK_FRAMES; i++)
      column.values[i] = NAN;
    g_array_append_val(surface->columns, column);
  }

  for (guint i = 0; i < surface->columns->len; i++) {
    Column *column = &g_array_index(surface->columns, Column, i);
    double value = i < values->integer ? ds_scalar_read(values->scalar, values->data, i) : NAN;
    DsSummary one = {1, value, value, value};
    column->values[slot] = value;
    for (guint level = 0; level < DS_SUMMARY_LEVELS && !isnan(value); level++)
      ds_summary_merge(&column->levels[level], &one);
  }
}

static void
add_sample(DsSql *sql, guint run, Surface *surface, gint64 frame, double time, const DsNode *values)
{
  /* Queries rely on time never going back. */
  surface->last_time = MAX(time, surface->last_time);
  if (surface->count == 0)
    surface->first_time = surface->last_time;
  for (guint level = 0; level < DS_SUMMARY_LEVELS && surface->count % frames_per_row(level) == 0;
       level++) {
    surface->start_times[level] = surface->last_time;
    for (guint i = 0; i < surface->columns->len; i++)
      g_array_index(surface->columns, Column, i).levels[level] = (DsSummary){0};
  }

  guint slot = (guint)(surface->count++ % DS_CHUNK_FRAMES);
  surface->frames[slot] = (double)frame;
  surface->times[slot] = surface->last_time;
  surface->changed = TRUE;
  add_values(surface, slot, values);
  for (guint level = 0; level < DS_SUMMARY_LEVELS && surface->count % frames_per_row(level) == 0;
       level++)
    write_level(sql, run, surface, level);
}

gboolean
ds_database_add_frame(DsDatabase *self, DsOpenRun *run, const DsNode *record)
{
  gint64 frame = ds_node_get_int(record, "frame", 0);
  DsNode time, values;

  if (frame < 1 || !ds_node_find(record, "time", &time) || !(fabs(time.real) < MAX_SECONDS))
    return FALSE;
  if (!ds_node_find(record, "values", &values) || values.type != DS_NODE_ARRAY)
    values = (DsNode){0};

  /* Whole microseconds keep the text short. */
  double seconds = round(time.real * 1e6) / 1e6;
  Surface *surface = find_surface(run, (guint)ds_node_get_int(record, "surface", 0));
  if (surface) {
    add_sample(&self->sql, run->number, surface, frame, seconds, &values);
  } else if (!run->has_too_many_surfaces) {
    run->has_too_many_surfaces = TRUE;
    ds_database_warn(
        self, run,
        _("The run has more than 1,024 surfaces; the counters of later ones are not stored"));
  }

  run->frame = MAX(run->frame, (guint64)frame);
  run->time = MAX(run->time, seconds);
  run->has_new_frames = TRUE;
  ds_notifier_post(self->notifier, "samples-added", run->number);
  return TRUE;
}
