/* The command line, errors and lines of text. */
#include "app/cli/ds-cli.h"

#include <stdio.h>

#define MAX_RUNS_SHOWN 12

DsExit
ds_cli_fail(GError **error, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(DS_ERROR, DS_ERROR_INVALID, format, arguments));
  va_end(arguments);
  return DS_EXIT_ERROR;
}

gboolean
ds_cli_parse(DsCli *cli, const GOptionEntry *entries, guint min_arguments, guint max_arguments,
             GError **error)
{
  const GOptionEntry common[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &cli->json, N_("Print one JSON value"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(cli->usage);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *command = g_strconcat("drawscope-cli ", cli->name, NULL);

  g_set_prgname(command);
  g_option_context_set_summary(context, cli->summary);
  g_option_context_set_strict_posix(context, max_arguments == DS_CLI_PROGRAM);
  if (entries)
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  g_option_context_add_main_entries(context, common, GETTEXT_PACKAGE);

  /* GOption keeps or drops a "--" depending on what follows it, so it never sees one. */
  char **rest = cli->arguments;
  g_strv_builder_add(builder, command);
  for (; *rest && !g_str_equal(*rest, "--"); rest++)
    g_strv_builder_add(builder, *rest);
  g_auto(GStrv) options = g_strv_builder_end(builder);
  if (!g_option_context_parse_strv(context, &options, error))
    return FALSE;

  gboolean belongs_to_program = max_arguments == DS_CLI_PROGRAM && options[1];
  g_strv_builder_addv(builder, (const char **)options + 1);
  g_strv_builder_addv(builder, (const char **)rest + (*rest && !belongs_to_program));
  g_strfreev(cli->arguments);
  cli->arguments = g_strv_builder_end(builder);
  cli->n_arguments = g_strv_length(cli->arguments);

  if (cli->n_arguments < min_arguments)
    ds_cli_fail(error, _("An argument is missing; usage: %s %s"), command, cli->usage);
  else if (cli->n_arguments > max_arguments)
    ds_cli_fail(error, _("Unexpected argument “%s”; usage: %s %s"), cli->arguments[max_arguments],
                command, cli->usage);
  else
    return TRUE;
  return FALSE;
}

DsDatabase *
ds_cli_open_path(const char *path, GError **error)
{
  DsDatabase *database = ds_database_open(path, error);

  if (database && ds_database_get_warning(database))
    ds_cli_warn("%s", ds_database_get_warning(database));
  return database;
}

DsDatabase *
ds_cli_open_side(const char *text, guint *capture, GError **error)
{
  const char *colon = strrchr(text, ':');
  guint64 number = 0;

  *capture = 0;
  if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")] ||
      g_file_test(text, G_FILE_TEST_EXISTS))
    return ds_cli_open_path(text, error);
  if (!ds_cli_parse_number("FILE:K", colon + 1, 1, G_MAXINT, &number, error))
    return NULL;

  g_autofree char *path = g_strndup(text, (gsize)(colon - text));
  *capture = (guint)number;
  return ds_cli_open_path(path, error);
}

DsDatabase *
ds_cli_open(DsCli *cli, const GOptionEntry *entries, GError **error)
{
  return ds_cli_parse(cli, entries, 1, 1, error) ? ds_cli_open_path(cli->arguments[0], error)
                                                 : NULL;
}

char *
ds_cli_escape(const char *text, gboolean multiline)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *escaped = g_string_new(NULL);

  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    if (!g_unichar_iscntrl(character) || (multiline && (character == '\n' || character == '\t')))
      g_string_append_unichar(escaped, character);
    else if (character == '\n')
      g_string_append(escaped, "\\n");
    else
      g_string_append_printf(escaped, "\\x%02x", character);
  }
  return g_string_free(escaped, FALSE);
}

char *
ds_cli_format_runs(GArray *numbers)
{
  GString *text = g_string_new(NULL);
  const guint *values = (const guint *)numbers->data;
  guint first = 0;

  for (guint runs = 0; first < numbers->len && runs < MAX_RUNS_SHOWN; runs++) {
    guint last = first;
    while (last + 1 < numbers->len && values[last + 1] == values[last] + 1)
      last++;
    g_string_append_printf(text, "%s%u", runs ? ", " : "", values[first]);
    if (last > first)
      g_string_append_printf(text, "-%u", values[last]);
    first = last + 1;
  }
  if (first < numbers->len)
    g_string_append_printf(text, _(" and %u more"), numbers->len - first);
  return g_string_free(text, FALSE);
}

G_GNUC_PRINTF(3, 0)
static void
print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  g_autofree char *escaped = ds_cli_escape(text, stream == stdout);
  (void)fprintf(stream, "%s%s\n", prefix, escaped);
}

void
ds_cli_print(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  print_line(stdout, "", format, arguments);
  va_end(arguments);
}

void
ds_cli_warn(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  print_line(stderr, "drawscope-cli: ", format, arguments);
  va_end(arguments);
}

void
ds_json_print(JsonBuilder *json)
{
  g_autoptr(JsonNode) root = json_builder_get_root(json);
  g_autofree char *text = ds_json_to_text(root, isatty(STDOUT_FILENO));
  puts(text);
}
