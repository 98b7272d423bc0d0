#include "config.h"

#include "db/ds-format.h"

#include <glib/gi18n-lib.h>

#include "db/ds-schema.h"
#include "model/ds-error.h"

#define APPLICATION_ID 0x44726177 /* "Draw" */

int
ds_format_get_newest(void)
{
  int version = 0;

  while (ds_schema_get_step(version))
    version++;
  return version;
}

static int
read_version(DsSql *sql)
{
  return (int)ds_sql_run(sql, "PRAGMA user_version");
}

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

  for (int from = 0; ds_schema_get_step(from); from++) {
    for (const char *at = ds_schema_get_step(from); (at = strstr(at, opening));) {
      at += strlen(opening);
      g_autofree char *table = g_strndup(at, strcspn(at, " "));
      refuse_expressions(sql, table);
    }
  }
}

int
ds_format_identify(DsSql *sql)
{
  gint64 application = ds_sql_run(sql, "PRAGMA application_id");
  int version = read_version(sql);

  if (application != APPLICATION_ID || version < 1)
    ds_sql_check(sql, SQLITE_NOTADB);
  else if (version > ds_format_get_newest() && !sql->error)
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_TOO_NEW,
                _("“%s” is from a newer version of Drawscope: its format is %d, and this version "
                  "reads up to %d"),
                sql->name, version, ds_format_get_newest());
  check_tables(sql);
  return version;
}

void
ds_format_upgrade(DsSql *sql)
{
  if (read_version(sql) >= ds_format_get_newest() || sql->error)
    return;

  /* Another program may have done it before this one had the lock. */
  ds_sql_script(sql, "BEGIN IMMEDIATE");
  int version = read_version(sql);
  for (; version >= 0 && ds_schema_get_step(version); version++)
    ds_sql_script(sql, ds_schema_get_step(version));

  g_autofree char *stamp = g_strdup_printf(
      "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", APPLICATION_ID, version);
  ds_sql_script(sql, stamp);
  if (sql->error)
    sqlite3_exec(sql->db, "ROLLBACK", NULL, NULL, NULL);
}
