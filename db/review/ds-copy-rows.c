/* Copying the rows of runs, captures and notes, which get the numbers of their new session. */
#include "db/review/ds-copy.h"

#define RANK_SIZE 5

typedef enum {
  OF_RUN,
  OF_CAPTURE,
  BY_HAND,
} Owner;

typedef struct {
  const char *name;
  Owner owner;
  DsWithhold left_out_with;
  gboolean new_ids;   /* its `id` means nothing but order */
  DsZone zone;        /* of its trees */
  const char *trees;  /* the columns that hold one, each between commas */
  const char *hashes; /* those that name a blob */
  const char *plain;  /* any other BLOB columns */
} Table;

/* Every table of the schema; a test checks that. Planes come before their tiles. */
static const Table tables[] = {
    {"run", BY_HAND, .trees = ",process,counters,"},
    {"capture", BY_HAND, .trees = ",begin_record,end_record,", .hashes = ",thumbnail,"},
    {"report", BY_HAND, .new_ids = TRUE, .zone = DS_ZONE_REPORT, .trees = ",record,"},
    {"note", .owner = BY_HAND},
    {"setting", .owner = BY_HAND},
    {"uniform", .owner = BY_HAND},
    {"blob", BY_HAND, .plain = ",hash,data,"},
    {"context", OF_RUN, .trees = ",record,"},
    {"build_info", .owner = OF_RUN},
    {"log", OF_RUN, DS_WITHHOLD_LOG, .new_ids = TRUE},
    {"counter", .owner = OF_RUN},
    {"surface", OF_RUN, .left_out_with = DS_WITHHOLD_COUNTERS},
    {"frame_chunk", OF_RUN, .left_out_with = DS_WITHHOLD_COUNTERS},
    {"counter_chunk", OF_RUN, .left_out_with = DS_WITHHOLD_COUNTERS},
    {"counter_summary", OF_RUN, .left_out_with = DS_WITHHOLD_COUNTERS},
    {"event", OF_CAPTURE, .zone = DS_ZONE_STATE, .trees = ",record,state,"},
    {"resource", OF_CAPTURE, .trees = ",record,"},
    {"plane", OF_CAPTURE, .trees = ",record,"},
    {"tile_row", OF_CAPTURE, .hashes = ",pack,", .plain = ",tiles,"},
    {"call_chunk", OF_CAPTURE, .zone = DS_ZONE_CALLS, .trees = ",record,"},
};

/* A run or a capture on its way. */
typedef struct {
  gint64 source; /* the run's number or the capture's id, in `from` */
  gint64 run, capture_id, number;
  GHashTable *images;   /* see DsCopy.chosen; NULL if no image is withheld */
  GHashTable *planes;   /* the ids of those that keep their tiles */
  GHashTable *uniforms; /* ids in `from` → ids in `to` */
} Unit;

static const Table *
find_table(const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    if (g_str_equal(tables[i].name, name))
      return &tables[i];
  return NULL;
}

static gboolean
is_listed(const char *list, const char *column)
{
  for (const char *at = list; at && *column && (at = strstr(at, column)); at++)
    if (at > list && at[-1] == ',' && at[strlen(column)] == ',')
      return TRUE;
  return FALSE;
}

gboolean
ds_database_can_copy(const char *name, const char *column)
{
  const Table *table = find_table(name);
  return table && (!column || is_listed(table->trees, column) || is_listed(table->hashes, column) ||
                   is_listed(table->plain, column));
}

static gboolean
is_going(DsCopy *copy)
{
  if (!copy->to->error)
    g_cancellable_set_error_if_cancelled(copy->cancellable, &copy->to->error);
  return !copy->to->error && !copy->from->error;
}

/* Interned, since the address of a statement's text is the key of its cache. */
static sqlite3_stmt *
prepare(DsSql *sql, const char *format, const Table *table, const DsSqlValue *values)
{
  g_autoptr(GString) text = g_string_new(format);

  g_string_replace(text, "TABLE", table->name, 0);
  g_string_replace(text, "OWNER", table->owner == OF_RUN ? "run" : "capture_id", 0);
  return ds_sql_bind(sql, g_intern_string(text->str), values);
}

static const char *
write_insertion(const Table *table, sqlite3_stmt *row)
{
  g_autoptr(GString) text = g_string_new(NULL);
  const int count = row ? sqlite3_column_count(row) : 0;

  g_string_printf(text, "INSERT OR REPLACE INTO %s (", table->name);
  for (int i = 0; i < count; i++) {
    g_autoptr(GString) name = g_string_new(sqlite3_column_name(row, i));
    g_string_replace(name, "\"", "\"\"", 0);
    g_string_append_printf(text, "%s\"%s\"", i ? ", " : "", name->str);
  }
  g_string_append(text, ") VALUES (");
  for (int i = 0; i < count; i++)
    g_string_append(text, i ? ", ?" : "?");
  return g_intern_string(g_string_append_c(text, ')')->str);
}

static gint64
copy_uniform(DsCopy *copy, Unit *unit, guint id)
{
  gpointer known;

  if (g_hash_table_lookup_extended(unit->uniforms, GUINT_TO_POINTER(id), NULL, &known))
    return GPOINTER_TO_UINT(known);

  sqlite3_stmt *row = ds_sql_query(
      copy->from, "SELECT block, name, type, value FROM uniform WHERE id = ?", SQL_INT(id));
  gint64 new_id = 0;
  if (ds_sql_next(copy->from, row))
    new_id =
        ds_sql_run(copy->to, "INSERT INTO uniform VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                   SQL_TEXT(sqlite3_column_text(row, 0)), SQL_TEXT(sqlite3_column_text(row, 1)),
                   SQL_TEXT(sqlite3_column_text(row, 2)), SQL_TEXT(sqlite3_column_text(row, 3)));
  g_hash_table_insert(unit->uniforms, GUINT_TO_POINTER(id), GUINT_TO_POINTER((guint)new_id));
  return new_id;
}

static char *
copy_uniforms(DsCopy *copy, Unit *unit, const char *ids)
{
  GString *text = g_string_new("[");

  for (char *at = (char *)ids; at && (*at == '[' || *at == ',');) {
    guint id = (guint)g_ascii_strtoull(at + 1, &at, 10);
    g_string_append_printf(text, "%s%" G_GINT64_FORMAT, text->len > 1 ? "," : "",
                           copy_uniform(copy, unit, id));
  }
  return g_string_free(g_string_append_c(text, ']'), FALSE);
}

/* Whether a PLANE record is of an image that is withheld. If not, its tiles are let through. */
static gboolean
withholds_plane(Unit *unit, const void *data, gsize size, DsNode *plane)
{
  DsTreeReader reader = ds_tree_reader(data, size);

  if (!unit->images || !ds_tree_next(&reader, plane))
    return FALSE;

  gint64 serial = ds_node_get_int(plane, "resource", 0);
  if (!g_hash_table_contains(unit->images, &serial))
    return TRUE;
  g_hash_table_add(unit->planes, GUINT_TO_POINTER((guint)ds_node_get_int(plane, "plane", 0)));
  return FALSE;
}

static void
bind_tree(DsCopy *copy, const Table *table, Unit *unit, sqlite3_stmt *row, int i,
          sqlite3_stmt *insertion)
{
  const void *data = sqlite3_column_blob(row, i);
  gsize size = (gsize)sqlite3_column_bytes(row, i);
  DsBuffer tree = {0};
  DsNode plane;

  if (g_str_equal(table->name, "plane") && withholds_plane(unit, data, size, &plane))
    ds_copy_withheld_plane(&plane, &tree);
  else
    ds_copy_tree(copy, table->zone, data, size, &tree);
  ds_sql_check(copy->to, tree.failed ? SQLITE_NOMEM
                                     : sqlite3_bind_blob64(insertion, i + 1,
                                                           tree.length ? (void *)tree.data : "",
                                                           tree.length, SQLITE_TRANSIENT));
  ds_buffer_clear(&tree);
}

/* A report's `fields` repeat its record, so they must lack what that does. */
static void
bind_fields(DsCopy *copy, sqlite3_stmt *row, int i, sqlite3_stmt *insertion)
{
  const void *record = sqlite3_column_blob(row, i - 1);
  DsBuffer tree = {0};

  ds_copy_tree(copy, DS_ZONE_REPORT, record, (gsize)sqlite3_column_bytes(row, i - 1), &tree);
  sqlite3_bind_text(insertion, i + 1, ds_record_to_json(SQL_BLOB(tree.data, tree.length)), -1,
                    g_free);
  ds_buffer_clear(&tree);
}

static void
bind_column(DsCopy *copy, const Table *table, Unit *unit, sqlite3_stmt *row, int i,
            sqlite3_stmt *insertion)
{
  g_autofree char *name = g_ascii_strdown(sqlite3_column_name(row, i), -1);
  const gboolean is_capture = g_str_equal(table->name, "capture");
  DsHash hash;

  if (sqlite3_column_type(row, i) == SQLITE_NULL || (table->new_ids && g_str_equal(name, "id")) ||
      (unit->images && g_str_has_prefix(name, "thumbnail") &&
       !g_hash_table_contains(unit->images, &(gint64){DS_THUMBNAIL_SERIAL}))) {
    sqlite3_bind_null(insertion, i + 1);
  } else if (g_str_equal(name, "run")) {
    sqlite3_bind_int64(insertion, i + 1, unit->run);
  } else if (g_str_equal(name, is_capture ? "id" : "capture_id")) {
    sqlite3_bind_int64(insertion, i + 1, unit->capture_id);
  } else if (is_capture && g_str_equal(name, "number")) {
    sqlite3_bind_int64(insertion, i + 1, unit->number);
  } else if (g_str_equal(name, "withheld")) {
    DsWithhold of_run = DS_WITHHOLD_COUNTERS | DS_WITHHOLD_LOG;
    sqlite3_bind_int64(insertion, i + 1,
                       sqlite3_column_int(row, i) | (copy->withhold & ~(is_capture ? of_run : 0)));
  } else if (unit->uniforms && g_str_equal(name, "uniforms")) {
    sqlite3_bind_text(insertion, i + 1,
                      copy_uniforms(copy, unit, (const char *)sqlite3_column_text(row, i)), -1,
                      g_free);
  } else if (copy->withhold && table->zone == DS_ZONE_REPORT && g_str_equal(name, "fields")) {
    bind_fields(copy, row, i, insertion);
  } else if (is_listed(table->trees, name)) {
    bind_tree(copy, table, unit, row, i, insertion);
  } else {
    ds_sql_check(copy->to, sqlite3_bind_value(insertion, i + 1, sqlite3_column_value(row, i)));
    if (is_listed(table->hashes, name) && ds_sql_get_hash(row, i, &hash))
      ds_copy_blob(copy, &hash);
  }
}

static void
copy_row(DsCopy *copy, const Table *table, Unit *unit, sqlite3_stmt *row, const char *text)
{
  sqlite3_stmt *insertion = ds_sql_bind(copy->to, text, SQL_VALUES());

  for (int i = 0; insertion && i < sqlite3_column_count(row); i++)
    bind_column(copy, table, unit, row, i, insertion);
  ds_sql_complete(copy->to, insertion);
}

static void
copy_rows(DsCopy *copy, const Table *table, Unit *unit, const char *query)
{
  sqlite3_stmt *row = prepare(copy->from, query, table, SQL_VALUES(SQL_INT(unit->source)));
  const char *text = write_insertion(table, row);
  const gboolean filtered = unit->images && g_str_equal(table->name, "tile_row");

  while (is_going(copy) && ds_sql_next(copy->from, row))
    if (!filtered ||
        g_hash_table_contains(unit->planes, GUINT_TO_POINTER((guint)sqlite3_column_int(row, 1))))
      copy_row(copy, table, unit, row, text);
}

/* `target` is the run's number or the capture's id in `to`, whose rows give way. */
static void
copy_owned_rows(DsCopy *copy, Owner owner, Unit *unit, gint64 target)
{
  for (const Table *table = tables; table < tables + G_N_ELEMENTS(tables); table++) {
    if (table->owner != owner || copy->withhold & table->left_out_with)
      continue;
    ds_sql_complete(copy->to, prepare(copy->to, "DELETE FROM TABLE WHERE OWNER = ?", table,
                                      SQL_VALUES(SQL_INT(target))));
    copy_rows(copy, table, unit,
              table->new_ids ? "SELECT * FROM TABLE WHERE OWNER = ? ORDER BY id"
                             : "SELECT * FROM TABLE WHERE OWNER = ?");
  }
}

/* Two files may hold one run or capture in different degrees: a copy was saved while it was still
 * being recorded, or is an extract. These rank them, so that the same one wins in either order. */
#define LESS_WITHHELD                                                                              \
  "-(withheld + 64 * ((withheld & 1) + (withheld >> 1 & 1) + (withheld >> 2 & 1) + "               \
  "(withheld >> 3 & 1) + (withheld >> 4 & 1) + (withheld >> 5 & 1)))"
static const char run_rank[] =
    "SELECT " LESS_WITHHELD ", (SELECT total(frames) FROM surface WHERE run = r.run), "
    "(SELECT count(*) FROM log WHERE run = r.run), "
    "(SELECT count(*) FROM report WHERE run = r.run AND capture_id IS NULL), "
    "(ending NOT NULL) + (process NOT NULL) + (counters NOT NULL) + "
    "(SELECT count(*) FROM context WHERE run = r.run) + "
    "(SELECT count(*) FROM build_info WHERE run = r.run) FROM run AS r WHERE uuid = ?";
static const char capture_rank[] =
    "SELECT " LESS_WITHHELD ", events, calls, "
    "(end_record NOT NULL) + (reason NOT NULL) + (thumbnail NOT NULL), "
    "(SELECT count(*) FROM report WHERE capture_id = c.id) + "
    "(SELECT count(*) FROM tile_row WHERE capture_id = c.id) FROM capture AS c WHERE uuid = ?";

static gboolean
is_fuller_in_source(DsCopy *copy, const char *rank, const char *uuid)
{
  sqlite3_stmt *ours = ds_sql_bind(copy->to, rank, SQL_VALUES(SQL_TEXT(uuid)));
  if (!ds_sql_next(copy->to, ours))
    return TRUE;

  sqlite3_stmt *theirs = ds_sql_bind(copy->from, rank, SQL_VALUES(SQL_TEXT(uuid)));
  gint64 lead = 0;
  if (ds_sql_next(copy->from, theirs))
    for (int i = 0; i < RANK_SIZE && lead == 0; i++)
      lead = (gint64)sqlite3_column_int(theirs, i) - sqlite3_column_int(ours, i);
  sqlite3_reset(ours);
  return lead > 0;
}

static void
copy_run(DsCopy *copy, gint64 source, const char *uuid, GArray *copied)
{
  if (!is_fuller_in_source(copy, run_rank, uuid))
    return;

  Unit unit = {
      .source = source,
      .run = ds_sql_run(copy->to,
                        "SELECT coalesce((SELECT run FROM run WHERE uuid = ?), max(run) + 1, 1) "
                        "FROM run",
                        SQL_TEXT(uuid)),
  };
  copy_rows(copy, find_table("run"), &unit, "SELECT * FROM run WHERE run = ?");
  copy_owned_rows(copy, OF_RUN, &unit, unit.run);
  ds_sql_run(copy->to, "DELETE FROM report WHERE run = ? AND capture_id IS NULL",
             SQL_INT(unit.run));
  g_array_append_val(copied, unit);
  copy->totals.runs++;
}

/* The row holds the capture's id, number and UUID, and its run's UUID. */
static void
copy_capture(DsCopy *copy, sqlite3_stmt *row, GHashTable *images, GArray *copied)
{
  g_autofree char *uuid = ds_sql_dup_text(row, 2);

  if (!is_fuller_in_source(copy, capture_rank, uuid))
    return;

  g_autoptr(GHashTable) planes = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) uniforms = g_hash_table_new(NULL, NULL);
  Unit unit = {
      .source = sqlite3_column_int64(row, 0),
      .run = ds_sql_run(copy->to, "SELECT run FROM run WHERE uuid = ?",
                        SQL_TEXT(sqlite3_column_text(row, 3))),
      .capture_id = ds_sql_run(copy->to,
                               "SELECT coalesce((SELECT id FROM capture WHERE uuid = ?), "
                               "max(id) + 1, 1) FROM capture",
                               SQL_TEXT(uuid)),
      .number = ds_sql_run(copy->to,
                           "SELECT coalesce((SELECT number FROM capture WHERE uuid = ?), "
                           "max(number) + 1, 1) FROM capture",
                           SQL_TEXT(uuid)),
  };
  g_array_append_val(copied, unit);
  unit.images = copy->withhold & DS_WITHHOLD_TEXTURES ? images : NULL;
  unit.planes = planes;
  unit.uniforms = uniforms;
  copy_rows(copy, find_table("capture"), &unit, "SELECT * FROM capture WHERE id = ?");
  copy_owned_rows(copy, OF_CAPTURE, &unit, unit.capture_id);
  ds_sql_run(copy->to, "DELETE FROM report WHERE capture_id = ?", SQL_INT(unit.capture_id));
  copy->totals.captures++;
}

/* In one pass, which keeps the order between those of a run and those of its captures. */
static void
copy_reports(DsCopy *copy, GArray *runs, GArray *captures)
{
  const Table *table = find_table("report");
  sqlite3_stmt *owner =
      ds_sql_query(copy->from, "SELECT id, run, capture_id FROM report ORDER BY id");

  while (is_going(copy) && ds_sql_next(copy->from, owner)) {
    const gboolean of_run = sqlite3_column_type(owner, 2) == SQLITE_NULL;
    GArray *units = of_run ? runs : captures;

    for (guint i = 0; i < units->len; i++) {
      Unit unit = g_array_index(units, Unit, i);

      if (unit.source != sqlite3_column_int64(owner, of_run ? 1 : 2))
        continue;
      unit.source = sqlite3_column_int64(owner, 0);
      copy_rows(copy, table, &unit, "SELECT * FROM report WHERE id = ?");
    }
  }
}

/* The row holds a note's id, and the UUIDs of its run and capture. */
static gboolean
wants_note(DsCopy *copy, sqlite3_stmt *row)
{
  return ds_sql_run(copy->to,
                    "SELECT NOT EXISTS (SELECT 1 FROM note WHERE id = ?1) AND (?4 OR "
                    "(?2 IS NULL OR ?2 IN (SELECT uuid FROM run)) AND "
                    "(?3 IS NULL OR ?3 IN (SELECT uuid FROM capture)))",
                    SQL_TEXT(sqlite3_column_text(row, 0)), SQL_TEXT(sqlite3_column_text(row, 1)),
                    SQL_TEXT(sqlite3_column_text(row, 2)), SQL_INT(!copy->chosen)) != 0;
}

void
ds_copy_notes(DsCopy *copy)
{
  sqlite3_stmt *row =
      ds_sql_query(copy->from, "SELECT id, run_uuid, capture_uuid, rowid FROM note ORDER BY rowid");

  while (is_going(copy) && ds_sql_next(copy->from, row)) {
    if (!wants_note(copy, row))
      continue;
    copy_rows(copy, find_table("note"), &(Unit){.source = sqlite3_column_int64(row, 3)},
              "SELECT * FROM note WHERE rowid = ?");
    copy->totals.notes++;
  }
}

static gboolean
wants_run(DsCopy *copy, gint64 run)
{
  sqlite3_stmt *row =
      ds_sql_query(copy->from, "SELECT number FROM capture WHERE run = ?", SQL_INT(run));
  gboolean wanted = !copy->chosen;

  while (!wanted && ds_sql_next(copy->from, row))
    wanted = g_hash_table_contains(copy->chosen, GINT_TO_POINTER(sqlite3_column_int(row, 0)));
  return wanted;
}

void
ds_copy_session(DsCopy *copy)
{
  g_autoptr(GHashTable) links = ds_hash_table_new(g_free);
  g_autoptr(GHashTable) blobs = ds_hash_table_new(NULL);
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Unit));
  g_autoptr(GArray) captures = g_array_new(FALSE, FALSE, sizeof(Unit));

  copy->links = links;
  copy->blobs = blobs;
  sqlite3_stmt *row = ds_sql_query(copy->from, "SELECT run, uuid FROM run ORDER BY run");
  while (is_going(copy) && ds_sql_next(copy->from, row))
    if (wants_run(copy, sqlite3_column_int64(row, 0)))
      copy_run(copy, sqlite3_column_int64(row, 0), (const char *)sqlite3_column_text(row, 1), runs);

  row = ds_sql_query(copy->from, "SELECT id, number, capture.uuid, run.uuid FROM capture JOIN run "
                                 "USING (run) WHERE number NOT NULL ORDER BY number");
  while (is_going(copy) && ds_sql_next(copy->from, row)) {
    GHashTable *images =
        copy->chosen
            ? g_hash_table_lookup(copy->chosen, GINT_TO_POINTER(sqlite3_column_int(row, 1)))
            : NULL;
    if (images || !copy->chosen)
      copy_capture(copy, row, images, captures);
  }
  copy_reports(copy, runs, captures);
  ds_copy_notes(copy);

  row = ds_sql_query(copy->from, "SELECT key, value FROM setting");
  while (ds_sql_next(copy->from, row))
    ds_sql_run(copy->to, "INSERT OR IGNORE INTO setting VALUES (?, ?)",
               SQL_TEXT(sqlite3_column_text(row, 0)), SQL_TEXT(sqlite3_column_text(row, 1)));
  copy->links = copy->blobs = NULL;
}
