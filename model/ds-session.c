#include "config.h"

#include "model/ds-session.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-error.h"

G_DEFINE_INTERFACE(DsSession, ds_session, G_TYPE_OBJECT)

static void
ds_session_default_init(DsSessionInterface *iface)
{
  static const char *const numbered[] = {"run-changed", "run-ended",    "samples-added",
                                         "log-added",   "report-added", "capture-finished"};
  GType type = G_TYPE_FROM_INTERFACE(iface);

  for (gsize i = 0; i < G_N_ELEMENTS(numbered); i++)
    g_signal_new(numbered[i], type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_UINT);
  g_signal_new("capture-progress", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
               G_TYPE_UINT, G_TYPE_UINT, G_TYPE_UINT64);
  g_signal_new("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_ERROR);
}

GPtrArray *
ds_session_list_runs(DsSession *self, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->list_runs(self, error);
}

GPtrArray *
ds_session_list_captures(DsSession *self, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->list_captures(self, error);
}

DsCaptureInfo *
ds_session_get_capture(DsSession *self, guint capture, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->get_capture(self, capture, error);
}

GPtrArray *
ds_session_read_log(DsSession *self, guint run, gint64 after, guint limit, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_log(self, run, after, limit, error);
}

GPtrArray *
ds_session_read_reports(DsSession *self, guint run, const char *topic, gint64 after, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_reports(self, run, topic, after, error);
}

char *
ds_session_read_setting(DsSession *self, const char *key)
{
  return DS_SESSION_GET_IFACE(self)->read_setting(self, key);
}

gboolean
ds_session_write_setting(DsSession *self, const char *key, const char *value)
{
  return DS_SESSION_GET_IFACE(self)->write_setting(self, key, value);
}

GArray *
ds_session_read_samples(DsSession *self, const DsSeries *series, double from, double to,
                        GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_samples(self, series, from, to, error);
}

gboolean
ds_session_summarize(DsSession *self, const DsSeries *series, double from, double to,
                     DsSummary *buckets, guint n_buckets, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->summarize(self, series, from, to, buckets, n_buckets, error);
}

double
ds_session_find_frame(DsSession *self, guint run, guint surface, guint64 frame)
{
  return DS_SESSION_GET_IFACE(self)->find_frame(self, run, surface, frame);
}

gboolean
ds_session_visit_events(DsSession *self, guint capture, DsRecordFunc func, gpointer data,
                        GError **error)
{
  return DS_SESSION_GET_IFACE(self)->visit_events(self, capture, func, data, error);
}

static void
collect(DsValue *record, gpointer records)
{
  g_ptr_array_add(records, ds_value_ref(record));
}

GPtrArray *
ds_session_read_events(DsSession *self, guint capture, GError **error)
{
  g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)ds_value_unref);
  return ds_session_visit_events(self, capture, collect, records, error) ? g_steal_pointer(&records)
                                                                         : NULL;
}

DsValue *
ds_session_read_event(DsSession *self, guint capture, guint event, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_event(self, capture, event, error);
}

DsValue *
ds_session_read_state(DsSession *self, guint capture, guint event, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_state(self, capture, event, error);
}

GPtrArray *
ds_session_read_resources(DsSession *self, guint capture, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_resources(self, capture, error);
}

GPtrArray *
ds_session_read_planes(DsSession *self, guint capture, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_planes(self, capture, error);
}

GArray *
ds_session_read_tiles(DsSession *self, guint capture, guint plane, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_tiles(self, capture, plane, error);
}

GArray *
ds_session_read_newest_tiles(DsSession *self, guint capture, guint plane, guint event,
                             guint n_tiles, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_newest_tiles(self, capture, plane, event, n_tiles, error);
}

GPtrArray *
ds_session_read_calls(DsSession *self, guint capture, guint64 first, guint count, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_calls(self, capture, first, count, error);
}

GBytes *
ds_session_read_blob(DsSession *self, const DsHash *hash, GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_blob(self, hash, error);
}

GBytes *
ds_session_read_thumbnail(DsSession *self, guint capture, guint *width, guint *height,
                          GError **error)
{
  return DS_SESSION_GET_IFACE(self)->read_thumbnail(self, capture, width, height, error);
}

static guint
default_run(DsSession *self, GPtrArray *runs)
{
  g_autoptr(DsCaptureInfo) last = ds_session_get_capture(self, 0, NULL);
  if (last && last->run >= 1 && last->run <= runs->len)
    return last->run;

  const DsRunInfo *longest = runs->pdata[0];
  for (guint i = 1; i < runs->len; i++) {
    const DsRunInfo *run = runs->pdata[i];
    if (run->frames >= longest->frames)
      longest = run;
  }
  return longest->number;
}

DsRunInfo *
ds_session_get_run(DsSession *self, guint run, GError **error)
{
  g_autoptr(GPtrArray) runs = ds_session_list_runs(self, error);
  if (!runs)
    return NULL;
  if (runs->len == 0) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("The session has no runs"));
    return NULL;
  }
  if (run > runs->len) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("There is no run %u: the session has %u"),
                run, runs->len);
    return NULL;
  }
  return g_ptr_array_steal_index(runs, (run ? run : default_run(self, runs)) - 1);
}

void
ds_run_info_free(DsRunInfo *run)
{
  g_free(run->uuid);
  g_free(run->target);
  g_free(run->ending);
  g_clear_pointer(&run->process, ds_value_unref);
  g_clear_pointer(&run->contexts, g_ptr_array_unref);
  g_clear_pointer(&run->counters, ds_value_unref);
  g_clear_pointer(&run->surfaces, g_array_unref);
  g_clear_pointer(&run->notes, g_ptr_array_unref);
  g_clear_pointer(&run->build_info, g_ptr_array_unref);
  g_free(run);
}

void
ds_capture_info_free(DsCaptureInfo *capture)
{
  g_free(capture->uuid);
  g_free(capture->level);
  g_free(capture->reason);
  g_free(capture->last_call);
  g_strfreev(capture->notices);
  g_free(capture);
}

void
ds_log_line_free(DsLogLine *line)
{
  g_free(line->level);
  g_free(line->source);
  g_free(line->text);
  g_free(line);
}

int
ds_run_info_find_counter(const DsRunInfo *run, const char *id)
{
  for (guint i = 0; i < ds_value_get_n_children(run->counters); i++)
    if (g_strcmp0(ds_value_get_string(ds_value_get_child(run->counters, i), "id"), id) == 0)
      return (int)i;
  return -1;
}

double
ds_surface_info_get_rate(const DsSurfaceInfo *surface)
{
  return surface->timed_frames > 0 && surface->timed_seconds > 0
             ? (double)surface->timed_frames / surface->timed_seconds
             : NAN;
}

void
ds_summary_merge(DsSummary *summary, const DsSummary *other)
{
  if (summary->count == 0) {
    *summary = *other;
  } else if (other->count > 0) {
    summary->count += other->count;
    summary->min = MIN(summary->min, other->min);
    summary->max = MAX(summary->max, other->max);
    summary->sum += other->sum;
  }
}
