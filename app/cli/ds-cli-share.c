/* drawscope-cli merge and extract */
#include "app/cli/ds-cli.h"
#include "db/review/ds-database-review.h"

static void
print_totals(const DsCopyTotals *totals)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "runs", totals->runs);
  ds_json_int(json, "captures", totals->captures);
  ds_json_int(json, "notes", totals->notes);
  ds_json_print(json_builder_end_object(json));
}

DsExit
ds_cli_merge(DsCli *cli, GError **error)
{
  DsCopyTotals totals;

  if (!ds_cli_parse(cli, NULL, 2, 2, error))
    return DS_EXIT_ERROR;

  g_autoptr(DsDatabase) into = ds_cli_open_path(cli->arguments[0], error);
  g_autoptr(DsDatabase) from = into ? ds_cli_open_path(cli->arguments[1], error) : NULL;
  if (!from || !ds_database_merge(into, from, &totals, NULL, error))
    return DS_EXIT_ERROR;

  g_autofree char *added = ds_copy_totals_describe(&totals);
  if (cli->json)
    print_totals(&totals);
  else if (totals.runs + totals.captures + totals.notes == 0)
    ds_cli_print(_("“%s” already has all that “%s” has"), cli->arguments[0], cli->arguments[1]);
  else
    ds_cli_print(_("Added %s"), added);
  return DS_EXIT_SUCCESS;
}

static gboolean
parse_withheld(GStrv lists, DsWithhold *withhold, GError **error)
{
  static const char *const names[] = {"shaders", "textures", "geometry", "counters", "log", NULL};
  static const DsWithhold bits[] = {DS_WITHHOLD_SHADERS, DS_WITHHOLD_TEXTURES | DS_WITHHOLD_TARGETS,
                                    DS_WITHHOLD_GEOMETRY, DS_WITHHOLD_COUNTERS, DS_WITHHOLD_LOG};
  g_auto(GStrv) words = ds_cli_split_lists(lists);

  for (gsize i = 0; words && words[i]; i++) {
    if (!ds_cli_parse_choice("--without", words[i], names, error))
      return FALSE;
    *withhold |= bits[ds_cli_find_choice(words[i], names)];
  }
  return TRUE;
}

static GArray *
parse_captures(GStrv lists, GError **error)
{
  g_autoptr(GArray) captures = g_array_new(FALSE, TRUE, sizeof(guint));
  g_auto(GStrv) words = ds_cli_split_lists(lists);

  /* With none given, there is one 0, which stands for the last. */
  g_array_set_size(captures, words ? g_strv_length(words) : 1);
  for (gsize i = 0; words && words[i]; i++) {
    guint64 number = 0;
    if (!ds_cli_parse_number("--capture", words[i], 1, G_MAXUINT, &number, error))
      return NULL;
    g_array_index(captures, guint, i) = (guint)number;
  }
  return g_steal_pointer(&captures);
}

DsExit
ds_cli_extract(DsCli *cli, GError **error)
{
  g_auto(GStrv) chosen = NULL;
  g_auto(GStrv) without = NULL;
  g_autofree char *output = NULL;
  gboolean keep_targets = FALSE, force = FALSE;
  /* clang-format off */
  const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The session to write"), N_("OUT")},
    {"capture", 0, 0, G_OPTION_ARG_STRING_ARRAY, &chosen, N_("The captures (default: the last)"), "K[,K…]"},
    {"without", 0, 0, G_OPTION_ARG_STRING_ARRAY, &without, N_("Leave out shaders, textures, geometry, counters or log"), N_("WHAT[,WHAT…]")},
    {"keep-render-targets", 0, 0, G_OPTION_ARG_NONE, &keep_targets, N_("Without textures, keep those that the frame only renders to"), NULL},
    {"force", 0, 0, G_OPTION_ARG_NONE, &force, N_("Replace OUT if it exists"), NULL},
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_autoptr(DsDatabase) database = ds_cli_open(cli, entries, error);
  g_autoptr(GArray) captures = database ? parse_captures(chosen, error) : NULL;
  DsWithhold withhold = 0;
  DsCopyTotals totals;

  if (!captures || !parse_withheld(without, &withhold, error))
    return DS_EXIT_ERROR;
  if (!output)
    return ds_cli_fail(error, _("-o OUT is needed"));
  if (keep_targets && !(withhold & DS_WITHHOLD_TEXTURES))
    return ds_cli_fail(error, _("--keep-render-targets needs --without textures"));
  if (!force && g_file_test(output, G_FILE_TEST_EXISTS))
    return ds_cli_fail(error, _("“%s” exists; --force replaces it"), output);
  if (!ds_database_extract(database, (guint *)captures->data, captures->len,
                           withhold & ~(keep_targets ? DS_WITHHOLD_TARGETS : 0), output, &totals,
                           NULL, error))
    return DS_EXIT_ERROR;

  g_autofree char *written = ds_copy_totals_describe(&totals);
  if (cli->json)
    print_totals(&totals);
  else
    ds_cli_print(_("Wrote %s to “%s”"), written, output);
  return DS_EXIT_SUCCESS;
}
