#include "model/ds-log-filter.h"

DsLogSeverity
ds_severity_of(const char *level)
{
  if (g_strcmp0(level, "error") == 0)
    return DS_LOG_ERROR;
  return g_strcmp0(level, "warning") == 0 ? DS_LOG_WARNING : DS_LOG_INFO;
}

gboolean
ds_log_filter_set_text(DsLogFilter *self, const char *text, gboolean is_pattern, GError **error)
{
  GRegex *regex = NULL;

  if (text && *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *pattern = is_pattern ? g_strdup(valid) : g_regex_escape_string(valid, -1);
    regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, error);
    if (!regex)
      return FALSE;
  }
  ds_log_filter_clear(self);
  self->text = regex;
  return TRUE;
}

gboolean
ds_log_filter_matches(const DsLogFilter *self, const DsLogLine *line)
{
  return ds_severity_of(line->level) >= self->least &&
         (!self->sources || g_strv_contains(self->sources, line->source)) &&
         (!self->text || g_regex_match(self->text, line->text, 0, NULL));
}

void
ds_log_filter_clear(DsLogFilter *self)
{
  g_clear_pointer(&self->text, g_regex_unref);
}

gboolean
ds_log_line_fold(DsLogLine *line, const DsLogLine *next)
{
  if (line->run != next->run || line->dropped || next->dropped ||
      !g_str_equal(line->text, next->text) || !g_str_equal(line->source, next->source) ||
      !g_str_equal(line->level, next->level))
    return FALSE;
  line->repeats += next->repeats;
  line->time = next->time;
  line->frame = next->frame;
  return TRUE;
}
