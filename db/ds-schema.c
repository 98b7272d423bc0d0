#include "config.h"

#include "db/ds-schema.h"

#include <glib/gi18n-lib.h>

#include "db/ds-database.h"
#include "model/ds-error.h"

#define APPLICATION_ID 0x44726177 /* "Draw" */

/* Step i leads from format i to format i + 1. A step never changes once it has been released, and a
 * new file goes through them all. docs/file-format.md explains each column. */
static const char *const steps[] = {
    /* clang-format off */
    "CREATE TABLE run (\n"
    "  run INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, target TEXT NOT NULL,\n"
    "  started INTEGER NOT NULL, ending TEXT, frames INTEGER NOT NULL DEFAULT 0,\n"
    "  seconds REAL NOT NULL DEFAULT 0, name TEXT, pid INTEGER, process BLOB, counters BLOB,\n"
    "  withheld INTEGER NOT NULL DEFAULT 0);\n"
    "CREATE TABLE context (\n"
    "  run INTEGER, context INTEGER, renderer TEXT, version TEXT, record BLOB NOT NULL,\n"
    "  PRIMARY KEY (run, context));\n"
    "CREATE TABLE build_info (run INTEGER, key TEXT, value TEXT, PRIMARY KEY (run, key));\n"
    "CREATE TABLE log (\n"
    "  id INTEGER PRIMARY KEY, run INTEGER NOT NULL, time REAL NOT NULL, frame INTEGER NOT NULL,\n"
    "  level TEXT NOT NULL, source TEXT NOT NULL, text TEXT NOT NULL,\n"
    "  repeats INTEGER NOT NULL DEFAULT 1, dropped INTEGER NOT NULL DEFAULT 0);\n"
    "CREATE TABLE report (\n"
    "  id INTEGER PRIMARY KEY, run INTEGER NOT NULL, capture_id INTEGER, topic TEXT NOT NULL,\n"
    "  time REAL NOT NULL, frame INTEGER NOT NULL, record BLOB NOT NULL, fields TEXT);\n"
    "CREATE INDEX report_by_topic ON report (topic);\n"
    "CREATE TABLE setting (key TEXT PRIMARY KEY, value TEXT NOT NULL);\n"
    "CREATE TABLE note (\n"
    "  id TEXT NOT NULL PRIMARY KEY, created INTEGER NOT NULL, kind TEXT NOT NULL, author TEXT,\n"
    "  text TEXT NOT NULL, parent TEXT, run_uuid TEXT, frame INTEGER, capture_uuid TEXT,\n"
    "  event INTEGER, anchor TEXT);\n"
    "CREATE INDEX note_by_run ON note (run_uuid);\n"
    "CREATE INDEX note_by_parent ON note (parent);\n"
    "CREATE TRIGGER note_is_never_changed BEFORE UPDATE ON note\n"
    "  BEGIN SELECT RAISE(ABORT, 'notes are append-only'); END;\n"
    "CREATE TRIGGER note_is_never_deleted BEFORE DELETE ON note\n"
    "  BEGIN SELECT RAISE(ABORT, 'notes are append-only'); END;\n"

    "CREATE TABLE surface (\n"
    "  run INTEGER, surface INTEGER, frames INTEGER NOT NULL, first_time REAL NOT NULL,\n"
    "  last_time REAL NOT NULL, PRIMARY KEY (run, surface)) WITHOUT ROWID;\n"
    "CREATE TABLE counter (\n"
    "  run INTEGER, counter INTEGER, id TEXT, unit TEXT, source TEXT,\n"
    "  PRIMARY KEY (run, counter)) WITHOUT ROWID;\n"
    "CREATE TABLE frame_chunk (\n"
    "  run INTEGER, surface INTEGER, chunk INTEGER, start_time REAL NOT NULL,\n"
    "  end_time REAL NOT NULL, frames TEXT NOT NULL, times TEXT NOT NULL,\n"
    "  PRIMARY KEY (run, surface, chunk));\n"
    "CREATE INDEX frame_chunk_by_time ON frame_chunk (run, surface, end_time);\n"
    "CREATE TABLE counter_chunk (\n"
    "  run INTEGER, surface INTEGER, counter INTEGER, chunk INTEGER, samples TEXT NOT NULL,\n"
    "  PRIMARY KEY (run, surface, counter, chunk));\n"
    "CREATE TABLE counter_summary (\n"
    "  run INTEGER, surface INTEGER, counter INTEGER, level INTEGER, position INTEGER,\n"
    "  start_time REAL NOT NULL, end_time REAL NOT NULL, count INTEGER NOT NULL, min REAL,\n"
    "  max REAL, sum REAL, PRIMARY KEY (run, surface, counter, level, position)) WITHOUT ROWID;\n"

    "CREATE TABLE blob (\n"
    "  hash BLOB NOT NULL UNIQUE, encoding INTEGER NOT NULL, size INTEGER NOT NULL,\n"
    "  data BLOB NOT NULL);\n"
    "CREATE TABLE capture (\n"
    "  id INTEGER PRIMARY KEY, number INTEGER UNIQUE, uuid TEXT NOT NULL UNIQUE,\n"
    "  run INTEGER NOT NULL, frame INTEGER NOT NULL, surface INTEGER NOT NULL DEFAULT 0,\n"
    "  time REAL NOT NULL, level TEXT, complete INTEGER NOT NULL DEFAULT 0, reason TEXT,\n"
    "  last_call TEXT, events INTEGER NOT NULL DEFAULT 0, calls INTEGER NOT NULL DEFAULT 0,\n"
    "  bytes INTEGER NOT NULL DEFAULT 0, begin_record BLOB NOT NULL, end_record BLOB,\n"
    "  thumbnail BLOB, thumbnail_width INTEGER, thumbnail_height INTEGER,\n"
    "  withheld INTEGER NOT NULL DEFAULT 0);\n"
    "CREATE TABLE event (\n"
    "  capture_id INTEGER, event INTEGER, kind TEXT, call TEXT, debug_group TEXT,\n"
    "  program INTEGER, framebuffer INTEGER, topology TEXT, vertices INTEGER, instances INTEGER,\n"
    "  primitives INTEGER, pixels_changed INTEGER, uniforms TEXT, record BLOB NOT NULL,\n"
    "  state BLOB, PRIMARY KEY (capture_id, event));\n"
    "CREATE TABLE uniform (id INTEGER PRIMARY KEY, block TEXT, name TEXT, type TEXT, value TEXT);\n"
    "CREATE TABLE resource (\n"
    "  capture_id INTEGER, serial INTEGER, version INTEGER, record BLOB NOT NULL,\n"
    "  PRIMARY KEY (capture_id, serial, version));\n"
    "CREATE TABLE plane (\n"
    "  capture_id INTEGER, plane INTEGER, record BLOB NOT NULL, PRIMARY KEY (capture_id, plane));\n"
    "CREATE TABLE tile_row (\n"
    "  capture_id INTEGER, plane INTEGER, event INTEGER, after INTEGER, sequence INTEGER,\n"
    "  tiles BLOB NOT NULL, pack BLOB NOT NULL,\n"
    "  PRIMARY KEY (capture_id, plane, event, after, sequence)) WITHOUT ROWID;\n"
    "CREATE TABLE call_chunk (\n"
    "  capture_id INTEGER, first INTEGER, count INTEGER NOT NULL, record BLOB NOT NULL,\n"
    "  PRIMARY KEY (capture_id, first));\n"

    "CREATE VIEW runs AS\n"
    "  SELECT run, uuid, target, name, pid, datetime(started / 1000000, 'unixepoch') AS started,\n"
    "    frames, seconds, ending FROM run;\n"
    "CREATE VIEW captures AS\n"
    "  SELECT number AS capture, uuid, run, frame, surface, level, complete, reason, events, calls\n"
    "  FROM capture WHERE number NOT NULL;\n"
    "CREATE VIEW events AS\n"
    "  SELECT number AS capture, event, kind, call, debug_group, program, framebuffer, topology,\n"
    "    vertices, instances, primitives, pixels_changed\n"
    "  FROM capture JOIN event ON capture_id = capture.id;\n"
    "CREATE VIEW draws AS\n"
    "  SELECT capture, event, call, debug_group, program, framebuffer, topology, vertices,\n"
    "    instances, primitives, pixels_changed FROM events WHERE kind = 'draw';\n"
    "CREATE VIEW uniforms AS\n"
    "  SELECT number AS capture, event, u.block, u.name, u.type, u.value\n"
    "  FROM capture JOIN event ON capture_id = capture.id, json_each(event.uniforms) AS used\n"
    "    JOIN uniform AS u ON u.id = used.value;\n"
    "CREATE VIEW notes AS\n"
    "  SELECT n.id, n.parent, n.author, datetime(n.created / 1000000, 'unixepoch') AS created,\n"
    "    ifnull((SELECT text FROM note WHERE parent = n.id AND kind = 'edit'\n"
    "      ORDER BY created DESC, id DESC), n.text) AS text,\n"
    "    (SELECT kind FROM note WHERE parent = top.id AND kind IN ('resolve', 'reopen')\n"
    "      ORDER BY created DESC, id DESC) IS 'resolve' AS resolved,\n"
    "    ifnull(substr(top.anchor, 4, instr(top.anchor || '&', '&') - 4), 'frame') AS place,\n"
    "    (SELECT run FROM run WHERE uuid = top.run_uuid) AS run,\n"
    "    (SELECT number FROM capture WHERE uuid = top.capture_uuid) AS capture, top.event\n"
    "  FROM note AS n JOIN note AS top ON top.id = ifnull(n.parent, n.id)\n"
    "  WHERE n.kind IN ('note', 'reply', 'program') ORDER BY n.created, n.id;\n"
    "CREATE VIEW cost_samples AS\n"
    "  SELECT number AS capture, cost.key + 1 AS event, report.frame AS frame,\n"
    "    json_extract(fields, '$.method') AS method, cost.value AS cost_ms\n"
    "  FROM report JOIN capture ON capture.run = report.run\n"
    "      AND capture.frame = json_extract(fields, '$.captured_frame'),\n"
    "    json_each(fields, '$.costs') AS cost\n"
    "  WHERE topic = 'profile' AND json_extract(fields, '$.measured') = 'draws'\n"
    "    AND number NOT NULL AND cost.type IN ('real', 'integer');\n"
    "CREATE VIEW costs AS\n"
    "  SELECT capture, event, method, count(*) AS frames,\n"
    "    avg(cost_ms) FILTER (WHERE 2 * place BETWEEN total AND total + 2) AS cost_ms,\n"
    "    min(cost_ms) AS min_ms, max(cost_ms) AS max_ms\n"
    "  FROM (SELECT *, row_number() OVER (same ORDER BY cost_ms) AS place,\n"
    "      count(*) OVER same AS total\n"
    "    FROM cost_samples WINDOW same AS (PARTITION BY capture, event, method))\n"
    "  GROUP BY capture, event, method;\n"
    "CREATE VIEW diagnoses AS\n"
    "  SELECT run, frame, time, json_extract(fields, '$.bottleneck') AS bottleneck,\n"
    "    json_extract(fields, '$.rounds') AS rounds, json_extract(fields, '$.frame_ms') AS frame_ms\n"
    "  FROM report WHERE topic = 'diagnosis';\n"
    "CREATE VIEW counters AS\n"
    "  SELECT run, surface, json_extract(frames, '$[' || sample.key || ']') AS frame,\n"
    "    json_extract(times, '$[' || sample.key || ']') AS time, counter.id AS counter, unit,\n"
    "    sample.value AS value\n"
    "  FROM counter JOIN counter_chunk USING (run, counter)\n"
    "    JOIN frame_chunk USING (run, surface, chunk), json_each(samples) AS sample\n"
    "  WHERE sample.value NOT NULL;\n",
    /* clang-format on */
};

G_STATIC_ASSERT(G_N_ELEMENTS(steps) == DS_FORMAT_VERSION);

/* Triggers, views and checks can be switched off. Generated columns, defaults and the expressions
 * of an index cannot, and a further unique index would make one row replace another. */
static void
refuse_expressions(DsSql *sql, const char *table)
{
  if (!ds_sql_run(sql,
                  "SELECT 1 FROM pragma_table_xinfo(?1) "
                  "WHERE hidden OR dflt_value NOT IN ('0', '1') "
                  "UNION ALL SELECT 1 FROM pragma_index_list(?1) AS list, "
                  "pragma_index_info(list.name) "
                  "WHERE partial OR cid = -2 OR (\"unique\" AND origin = 'c')",
                  SQL_TEXT(table)))
    return;

  g_autofree char *what = g_strdup_printf(
      _("the table “%s” has been given a computed column, a default or a special index"), table);
  ds_sql_damaged(sql, what);
}

/* Tables that users have added are never touched, so they may hold anything. */
static void
check_tables(DsSql *sql)
{
  static const char opening[] = "CREATE TABLE ";

  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
    for (const char *at = steps[i]; (at = strstr(at, opening));) {
      at += strlen(opening);
      g_autofree char *table = g_strndup(at, strcspn(at, " "));
      refuse_expressions(sql, table);
    }
  }
}

int
ds_schema_identify(DsSql *sql)
{
  gint64 application = ds_sql_run(sql, "PRAGMA application_id");
  int version = (int)ds_sql_run(sql, "PRAGMA user_version");

  if (application != APPLICATION_ID || version < 1)
    ds_sql_check(sql, SQLITE_NOTADB);
  else if (version > DS_FORMAT_VERSION && !sql->error)
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_TOO_NEW,
                _("“%s” is from a newer version of Drawscope: its format is %d, and this version "
                  "reads up to %d"),
                sql->name, version, DS_FORMAT_VERSION);
  check_tables(sql);
  return version;
}

void
ds_schema_upgrade(DsSql *sql, int from)
{
  if (from >= DS_FORMAT_VERSION || sql->error)
    return;

  g_autofree char *stamp =
      g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                      APPLICATION_ID, DS_FORMAT_VERSION);
  ds_sql_script(sql, "BEGIN IMMEDIATE");
  for (int version = from; version < DS_FORMAT_VERSION; version++)
    ds_sql_script(sql, steps[version]);
  ds_sql_script(sql, stamp);
}
