/* drawscope-cli log */
#include "app/cli/ds-cli.h"

#include "model/ds-log-filter.h"

static void
print_json(GPtrArray *lines)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < lines->len; i++) {
    const DsLogLine *line = lines->pdata[i];
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "run", line->run);
    ds_json_double(json, "time", line->time);
    ds_json_int(json, "frame", (gint64)line->frame);
    ds_json_string(json, "level", line->level);
    ds_json_string(json, "source", line->source);
    ds_json_string(json, "text", line->text);
    ds_json_int(json, "repeats", (gint64)line->repeats);
    ds_json_int(json, "dropped", (gint64)line->dropped);
    json_builder_end_object(json);
  }
  ds_json_print(json_builder_end_array(json));
}

void
ds_cli_print_log(GPtrArray *lines)
{
  g_autoptr(DsTable) table = ds_table_new(_(">Run"), _(">Time (s)"), _(">Frame"), _("Level"),
                                          _("Source"), _("Message"), NULL);

  for (guint i = 0; i < lines->len; i++) {
    const DsLogLine *line = lines->pdata[i];
    ds_table_add(table, "%u", line->run);
    ds_table_add(table, "%.3f", line->time);
    ds_table_add(table, "%" G_GUINT64_FORMAT, line->frame);
    ds_table_add(table, "%s", line->level);
    ds_table_add(table, "%s", line->source);
    ds_table_add(table, line->repeats > 1 ? "%s (×%" G_GUINT64_FORMAT ")" : "%s", line->text,
                 line->repeats);
  }
  ds_table_print(table);
}

/* The result borrows from `lines`. */
static GPtrArray *
choose_lines(GPtrArray *lines, const DsLogFilter *filter, gboolean fold)
{
  GPtrArray *chosen = g_ptr_array_new();
  for (guint i = 0; i < lines->len; i++)
    if (ds_log_filter_matches(filter, lines->pdata[i]) &&
        !(fold && chosen->len && ds_log_line_fold(chosen->pdata[chosen->len - 1], lines->pdata[i])))
      g_ptr_array_add(chosen, lines->pdata[i]);
  return chosen;
}

DsExit
ds_cli_log(DsCli *cli, GError **error)
{
  static const char *const levels[] = {"info", "warning", "error", NULL};
  static const char *const sources[] = {"agent",  "gl",     "debug",  "host",
                                        "stdout", "stderr", "logcat", NULL};
  g_autofree char *run_text = NULL, *search = NULL, *pattern = NULL, *level = NULL, *source = NULL;
  guint64 number = 0;
  const GOptionEntry entries[] = {
      {"run", 0, 0, G_OPTION_ARG_STRING, (void *)&run_text, N_("Only the lines of this run"), "N"},
      {"search", 0, 0, G_OPTION_ARG_STRING, (void *)&search, N_("Only lines with this text"),
       N_("TEXT")},
      {"pattern", 0, 0, G_OPTION_ARG_STRING, (void *)&pattern,
       N_("Only lines that match this regular expression"), N_("PATTERN")},
      {"level", 0, 0, G_OPTION_ARG_STRING, (void *)&level,
       N_("The least severity: info, warning or error"), N_("LEVEL")},
      {"source", 0, 0, G_OPTION_ARG_STRING, (void *)&source,
       N_("Only lines from agent, gl, debug, host, stdout, stderr or logcat"), N_("SOURCE")},
      G_OPTION_ENTRY_NULL,
  };

  g_autoptr(DsDatabase) database = ds_cli_open(cli, entries, error);
  if (!database || !ds_cli_parse_number("--run", run_text, 1, G_MAXINT, &number, error))
    return DS_EXIT_ERROR;
  if (search && pattern)
    return ds_cli_fail(error, _("%s and %s cannot be given together"), "--search", "--pattern");
  const char *const only[] = {source, NULL};
  g_auto(DsLogFilter) filter = {.least = ds_severity_of(level), .sources = source ? only : NULL};
  if (!ds_cli_parse_choice("--level", level, levels, error) ||
      !ds_cli_parse_choice("--source", source, sources, error) ||
      !ds_log_filter_set_text(&filter, pattern ? pattern : search, pattern != NULL, error))
    return DS_EXIT_ERROR;

  DsSession *session = DS_SESSION(database);
  g_autoptr(DsRunInfo) run = ds_session_get_run(session, (guint)number, error);
  g_autoptr(GPtrArray) all =
      run ? ds_session_read_log(session, (guint)number, 0, G_MAXUINT, error) : NULL;
  if (!all)
    return DS_EXIT_ERROR;
  g_autoptr(GPtrArray) lines = choose_lines(all, &filter, !cli->json);

  if (cli->json)
    print_json(lines);
  else if (lines->len > 0)
    ds_cli_print_log(lines);
  else
    ds_cli_print("%s", all->len ? _("No line matches") : _("The log is empty"));
  return DS_EXIT_SUCCESS;
}
