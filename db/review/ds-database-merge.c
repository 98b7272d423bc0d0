/* Merging and extracting, which are one copy into different places. */
#include "db/review/ds-copy.h"

#include "db/ds-format.h"
#include "model/ds-capture.h"

typedef struct {
  DsCopy copy;
  DsDatabase *from;
  void (*run)(DsCopy *copy);
} Job;

/* A DsChangeFunc. The read transaction keeps the source still, and ends before the commit, which
 * would wait for it if both are one file. */
static void
copy_into(DsSql *to, gpointer data)
{
  Job *job = data;
  g_autoptr(GError) error = NULL;

  ds_database_lock(job->from);
  ds_database_commit(job->from);
  job->copy.from = &job->from->sql;
  job->copy.to = to;
  ds_sql_script(job->copy.from, "BEGIN");
  if (!job->copy.from->error) {
    job->run(&job->copy);
    ds_sql_finish(job->copy.from, &error);
    ds_sql_script(job->copy.from, "COMMIT");
  }
  ds_database_unlock(job->from, error ? NULL : &error);
  if (error) {
    g_clear_error(&to->error);
    to->error = g_steal_pointer(&error);
  }
}

gboolean
ds_database_merge(DsDatabase *self, DsDatabase *from, DsCopyTotals *totals,
                  GCancellable *cancellable, GError **error)
{
  Job job = {{.cancellable = cancellable}, from, ds_copy_session};
  Job again = job;
  g_autofree char *copy = ds_database_dup_saved_copy(self);

  g_return_val_if_fail(self != from, FALSE);
  if (!ds_database_change(self, TRUE, copy_into, &job, error) ||
      (copy && !ds_change_file(copy, TRUE, copy_into, &again, error)))
    return FALSE;
  if (totals)
    *totals = job.copy.totals;
  return TRUE;
}

gboolean
ds_database_take_notes(DsDatabase *self, const char *path, GError **error)
{
  g_autoptr(DsDatabase) from = ds_database_open(path, NULL);
  Job job = {.from = from, .run = ds_copy_notes};

  return !from || ds_database_change(self, FALSE, copy_into, &job, error);
}

static void
copy_notes_into(DsSql *to, gpointer from)
{
  ds_copy_notes(&(DsCopy){.from = from, .to = to});
}

/* The file is written only if it must be, since it may be read-only. */
void
ds_database_give_notes(DsDatabase *self, const char *path)
{
  g_autoptr(DsDatabase) other = ds_database_open(path, NULL);
  sqlite3_stmt *row = ds_sql_query(&self->sql, "SELECT id FROM note");
  gboolean lacks_one = FALSE;
  GError *error = NULL;

  while (other && !lacks_one && ds_sql_next(&self->sql, row))
    lacks_one = !ds_sql_run(&other->sql, "SELECT 1 FROM note WHERE id = ?",
                            SQL_TEXT(sqlite3_column_text(row, 0)));
  g_clear_object(&other);
  if (lacks_one && !ds_change_file(path, FALSE, copy_notes_into, &self->sql, &error)) {
    g_clear_error(&self->sql.error);
    self->sql.error = error;
  }
}

static gboolean
is_only_rendered(DsCapture *capture, const DsResource *resource)
{
  gboolean rendered = FALSE;

  for (guint i = 0; i < resource->n_uses; i++) {
    const DsEvent *event = ds_capture_get_event(capture, resource->uses[i].event);

    if (!resource->uses[i].written || event->kind == DS_EVENT_MIPMAP)
      continue;
    if (event->kind == DS_EVENT_UPLOAD || event->kind == DS_EVENT_COPY)
      return FALSE;
    rendered = TRUE;
  }
  return rendered;
}

/* The serials of the images that may keep their pixels when textures are withheld. */
static GHashTable *
list_results(DsCapture *capture, DsWithhold withhold)
{
  GHashTable *serials = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);

  for (guint i = 0; i < ds_capture_get_n_resources(capture); i++) {
    const DsResource *resource = ds_capture_get_resource(capture, i);

    if (resource->kind == DS_RESOURCE_WINDOW || resource->kind == DS_RESOURCE_RENDERBUFFER ||
        (!(withhold & DS_WITHHOLD_TARGETS) && is_only_rendered(capture, resource)))
      g_hash_table_add(serials, g_memdup2(&resource->serial, sizeof resource->serial));
  }

  DsImageRef final;
  if (ds_capture_get_final_image(capture, &final) &&
      g_hash_table_contains(serials, &final.resource))
    g_hash_table_add(serials, g_memdup2(&(gint64){DS_THUMBNAIL_SERIAL}, sizeof(gint64)));
  return serials;
}

/* A DsFillFunc. The file is new, so no page of it has ever held what is withheld. */
static gboolean
fill_extract(DsSql *file, gpointer data, GError **error)
{
  ds_format_upgrade(file);
  ds_sql_script(file, "BEGIN");
  copy_into(file, data);
  if (!ds_sql_finish(file, error))
    return FALSE;
  ds_sql_script(file, "COMMIT");
  return ds_sql_finish(file, error);
}

gboolean
ds_database_check_output(DsDatabase *self, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);

  if (!ds_database_is_home(self, path))
    return TRUE;
  g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
              _("“%s” is the session itself, and would be overwritten"), name);
  return FALSE;
}

gboolean
ds_database_extract(DsDatabase *self, const guint *captures, guint n_captures, DsWithhold withhold,
                    const char *path, DsCopyTotals *totals, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr(GHashTable) chosen =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
  Job job = {{.cancellable = cancellable, .chosen = chosen}, self, ds_copy_session};

  if (!ds_database_check_output(self, path, error))
    return FALSE;
  job.copy.withhold = withhold | (withhold & DS_WITHHOLD_SHADERS ? DS_WITHHOLD_LOG : 0) |
                      (withhold & DS_WITHHOLD_TARGETS ? DS_WITHHOLD_TEXTURES : 0);
  for (guint i = 0; i < n_captures; i++) {
    g_autoptr(DsCapture) capture = ds_capture_load(DS_SESSION(self), captures[i], error);
    if (!capture)
      return FALSE;
    g_hash_table_insert(chosen, GUINT_TO_POINTER(ds_capture_get_number(capture)),
                        list_results(capture, withhold));
  }
  if (!ds_replace_file(path, fill_extract, &job, error))
    return FALSE;
  if (totals)
    *totals = job.copy.totals;
  return TRUE;
}

char *
ds_copy_totals_describe(const DsCopyTotals *totals)
{
  g_autofree char *runs =
      g_strdup_printf(ngettext("%u run", "%u runs", totals->runs), totals->runs);
  g_autofree char *captures =
      g_strdup_printf(ngettext("%u capture", "%u captures", totals->captures), totals->captures);
  g_autofree char *notes = g_strdup_printf(
      ngettext("%u change to notes", "%u changes to notes", totals->notes), totals->notes);

  /* Translators: a count of runs, one of captures and one of changes to notes. */
  return g_strdup_printf(_("%s, %s and %s"), runs, captures, notes);
}
