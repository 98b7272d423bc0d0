/* Summarizing a counter from its pyramid. The children of each node are decoded once and cached, so
 * zooming and panning read only what has just come into view. */
#include "db/ds-database-private.h"

#include <math.h>

#include "db/ds-numbers.h"

/* Beneath the stored levels come the parts of a chunk, and then its samples. */
#define LEVEL_PARTS (-1)
#define LEVEL_SAMPLES (-2)
#define PART_FRAMES (DS_CHUNK_FRAMES / DS_SUMMARY_FAN_OUT)

typedef struct {
  gint64 position; /* at its level; for a part or a sample, that of its chunk */
  double start, end;
  DsSummary summary;
} Node;

typedef struct {
  DsDatabase *database;
  const DsSeries *series;
  double last_time; /* a node that ends here may still grow */
  double from, to, width;
  DsSummary *buckets;
  guint n_buckets;
} Query;

static void
read_rows(const Query *query, int level, gint64 first, gint64 count, GArray *nodes)
{
  DsSql *sql = &query->database->sql;
  sqlite3_stmt *row = ds_sql_query(
      sql,
      "SELECT position, start_time, end_time, count, min, max, sum FROM counter_summary "
      "WHERE run = ?1 AND surface = ?2 AND counter = ?3 AND level = ?4 AND position >= ?5 AND "
      "position < ?5 + ?6 LIMIT ?6",
      SQL_INT(query->series->run), SQL_INT(query->series->surface), SQL_INT(query->series->counter),
      SQL_INT(level), SQL_INT(first), SQL_INT(count));

  while (ds_sql_next(sql, row)) {
    Node node = {sqlite3_column_int64(row, 0),
                 sqlite3_column_double(row, 1),
                 sqlite3_column_double(row, 2),
                 {(guint64)sqlite3_column_int64(row, 3), sqlite3_column_double(row, 4),
                  sqlite3_column_double(row, 5), sqlite3_column_double(row, 6)}};
    g_array_append_val(nodes, node);
  }
}

static DsHash
make_key(const DsSeries *series, gint64 counter, int level, gint64 position)
{
  const gint64 name[] = {series->run, series->surface, counter, level, position};
  return ds_hash(name, sizeof name);
}

/* The doubles at which a chunk's frames ended, which all counters share. */
static GBytes *
get_times(const Query *query, gint64 position)
{
  DsHash key = make_key(query->series, -1, LEVEL_SAMPLES, position);
  GBytes *bytes = ds_cache_get(&query->database->summaries, &key);
  DsSql *sql = &query->database->sql;
  double times[DS_CHUNK_FRAMES];

  if (bytes)
    return bytes;
  sqlite3_stmt *row =
      ds_sql_query(sql, "SELECT times FROM frame_chunk WHERE run = ? AND surface = ? AND chunk = ?",
                   SQL_INT(query->series->run), SQL_INT(query->series->surface), SQL_INT(position));
  int count = ds_sql_next(sql, row) ? ds_numbers_parse((const char *)sqlite3_column_text(row, 0),
                                                       times, DS_CHUNK_FRAMES)
                                    : 0;
  bytes = g_bytes_new(times, MAX(count, 0) * sizeof *times);
  if (count == DS_CHUNK_FRAMES)
    ds_cache_put(&query->database->summaries, &key, bytes);
  return bytes;
}

/* A node for each `group` frames of a chunk, but for those in which nothing was measured. */
static void
read_chunk(const Query *query, gint64 position, guint group, GArray *nodes)
{
  DsSql *sql = &query->database->sql;
  g_autoptr(GBytes) bytes = get_times(query, position);
  const double *times = g_bytes_get_data(bytes, NULL);
  guint count = (guint)(g_bytes_get_size(bytes) / sizeof *times);
  double values[DS_CHUNK_FRAMES];
  sqlite3_stmt *row = ds_sql_query(sql,
                                   "SELECT samples FROM counter_chunk WHERE run = ? AND surface = "
                                   "? AND counter = ? AND chunk = ?",
                                   SQL_INT(query->series->run), SQL_INT(query->series->surface),
                                   SQL_INT(query->series->counter), SQL_INT(position));

  if (!ds_sql_next(sql, row))
    return;
  if (ds_numbers_parse((const char *)sqlite3_column_text(row, 0), values, DS_CHUNK_FRAMES) !=
      (int)count) {
    ds_sql_damaged(sql, _("a chunk of counter samples is malformed"));
    return;
  }
  for (guint first = 0; first < count; first += group) {
    guint end = MIN(first + group, count);
    Node node = {position, times[first], times[end - 1], {0}};

    for (const double *value = values + first; value < values + end; value++)
      if (!isnan(*value))
        ds_summary_merge(&node.summary, &(DsSummary){1, *value, *value, *value});
    if (node.summary.count > 0)
      g_array_append_val(nodes, node);
  }
}

/* The nodes of `level` that make up the row at `position`. */
static GBytes *
get_children(const Query *query, int level, gint64 position, gboolean is_final)
{
  DsHash key = make_key(query->series, query->series->counter, level, position);
  GBytes *bytes = ds_cache_get(&query->database->summaries, &key);

  if (bytes)
    return bytes;
  GArray *nodes = g_array_sized_new(FALSE, FALSE, sizeof(Node), DS_SUMMARY_FAN_OUT);
  if (level >= 0)
    read_rows(query, level, position * DS_SUMMARY_FAN_OUT, DS_SUMMARY_FAN_OUT, nodes);
  else
    read_chunk(query, position, level == LEVEL_PARTS ? PART_FRAMES : 1, nodes);
  bytes = g_bytes_new(nodes->data, nodes->len * sizeof(Node));
  g_array_unref(nodes);
  if (is_final && !query->database->sql.error)
    ds_cache_put(&query->database->summaries, &key, bytes);
  return bytes;
}

static gboolean
is_outside(const Query *query, const Node *node)
{
  return !(node->end >= query->from && node->start <= query->to);
}

static gboolean
fits(const Query *query, const Node *node)
{
  return node->start >= query->from && node->end <= query->to &&
         node->end - node->start <= query->width;
}

static void
add_to_bucket(const Query *query, const Node *node)
{
  double time = (node->start + node->end) / 2;
  double bucket = query->width > 0 ? (time - query->from) / query->width : 0;

  ds_summary_merge(&query->buckets[(guint)CLAMP(bucket, 0, query->n_buckets - 1)], &node->summary);
}

/* Adds the parts or the samples of a chunk, unless one of them is too wide. */
static gboolean
add_chunk(const Query *query, int level, const Node *chunk)
{
  g_autoptr(GBytes) bytes =
      get_children(query, level, chunk->position, chunk->end < query->last_time);
  const Node *nodes = g_bytes_get_data(bytes, NULL);
  gsize count = g_bytes_get_size(bytes) / sizeof(Node);

  for (gsize i = 0; i < count; i++)
    if (!is_outside(query, &nodes[i]) && !fits(query, &nodes[i]))
      return FALSE;
  for (gsize i = 0; i < count; i++)
    if (!is_outside(query, &nodes[i]))
      add_to_bucket(query, &nodes[i]);
  return TRUE;
}

/* Takes each node that is no wider than a bucket, and looks beneath the others. */
static void
add_nodes(const Query *query, int level, const Node *nodes, gsize count)
{
  for (gsize i = 0; i < count; i++) {
    const Node *node = &nodes[i];

    if (is_outside(query, node))
      continue;
    if (fits(query, node)) {
      add_to_bucket(query, node);
    } else if (level > 0) {
      g_autoptr(GBytes) children =
          get_children(query, level - 1, node->position, node->end < query->last_time);
      add_nodes(query, level - 1, g_bytes_get_data(children, NULL),
                g_bytes_get_size(children) / sizeof(Node));
    } else if (node->end - node->start > 1.1 * DS_SUMMARY_FAN_OUT * query->width ||
               !add_chunk(query, LEVEL_PARTS, node)) {
      add_chunk(query, LEVEL_SAMPLES, node);
    }
  }
}

gboolean
ds_database_summarize(DsSession *session, const DsSeries *series, double from, double to,
                      DsSummary *buckets, guint n_buckets, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(Node));
  Query query = {self, series, 0, from, to, (to - from) / MAX(n_buckets, 1), buckets, n_buckets};

  for (guint i = 0; i < n_buckets; i++)
    buckets[i] = (DsSummary){0};
  if (n_buckets == 0 || !isfinite(to - from))
    return TRUE;

  ds_database_lock(self);
  ds_database_flush(self);
  read_rows(&query, DS_SUMMARY_LEVELS - 1, 0, G_MAXUINT16, roots);
  if (roots->len > 0)
    query.last_time = g_array_index(roots, Node, roots->len - 1).end;
  add_nodes(&query, DS_SUMMARY_LEVELS - 1, (const Node *)roots->data, roots->len);
  return ds_database_unlock(self, error);
}
