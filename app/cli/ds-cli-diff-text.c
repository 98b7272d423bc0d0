/* The result of `drawscope-cli diff` for people. */
#include "app/cli/ds-cli-diff.h"
#include "model/compare/ds-line-diff.h"

#define CONTEXT_LINES 2
#define MAX_DIFFERENCES 4
#define MAX_UNGROUPED 20

/* Names from a session may hold line ends, which would pass for lines of the result. */
G_GNUC_PRINTF(1, 2)
static void
print_one_line(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *escaped = ds_cli_escape(text, FALSE);
  ds_cli_print("%s", escaped);
}

static char *
describe(const DsDifference *difference)
{
  g_autofree char *a = ds_difference_format(difference, DS_SIDE_A);
  g_autofree char *b = ds_difference_format(difference, DS_SIDE_B);

  if (difference->detail)
    return g_strdup_printf("%s → %s (%s)", a, b, difference->detail);
  return g_strdup_printf("%s → %s", a, b);
}

/* Each edit of a shader is printed once, however many draws have it. */
static void
print_source(const DsDifference *difference, GHashTable *printed)
{
  if (difference->kind != DS_DIFFERENCE_SHADER || !g_hash_table_add(printed, (gpointer)difference))
    return;

  g_autoptr(GArray) lines = ds_line_diff(difference->sides[DS_SIDE_A].text,
                                         difference->sides[DS_SIDE_B].text, CONTEXT_LINES);
  for (guint i = 0; i < lines->len; i++) {
    const DsDiffLine *line = &g_array_index(lines, DsDiffLine, i);
    if (line->mark == '@')
      ds_cli_print("%s", "            …");
    else
      ds_cli_print("        %5u %c %s", line->numbers[DS_SIDE_B] ?: line->numbers[DS_SIDE_A],
                   line->mark, line->text);
  }
}

static void
print_common(DsComparison *comparison, GHashTable *printed)
{
  if (ds_comparison_get_n_common(comparison) > 0)
    ds_cli_print("\n%s", _("Common differences:"));
  for (guint i = 0; i < ds_comparison_get_n_common(comparison); i++) {
    const DsCommonDifference *common = ds_comparison_get_common(comparison, i);
    g_autofree char *text = describe(common->example);

    if (common->varies)
      print_one_line(_("  %s, in %u draws, such as %s"), common->example->path, common->n_draws,
                     text);
    else
      print_one_line(_("  %s, in %u draws: %s"), common->example->path, common->n_draws, text);
    print_source(common->example, printed);
  }
}

static void
print_row(DsComparison *comparison, const DsComparisonRow *row, gboolean all, GHashTable *printed)
{
  const DsEvent *event = ds_comparison_get_any_event(comparison, row);
  const guint count = all ? row->n_differences : row->n_particular;
  const guint shown = all || count <= MAX_DIFFERENCES + 1 ? count : MAX_DIFFERENCES;
  g_autofree char *call = ds_event_describe(event);
  g_autofree char *group = ds_event_get_group_path(event);
  char numbers[2][16] = {"-", "-"};

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    if (row->events[side])
      g_snprintf(numbers[side], sizeof numbers[side], "%u", row->events[side]);
  print_one_line("%5s %5s  %-8s %s  %s", numbers[DS_SIDE_A], numbers[DS_SIDE_B],
                 ds_match_get_title(row->match), call, *group ? group : event->pass->name);
  for (guint i = 0; i < shown; i++) {
    g_autofree char *text = describe(row->differences[i]);
    print_one_line("               %s: %s", row->differences[i]->path, text);
    print_source(row->differences[i], printed);
  }
  if (shown < count)
    ds_cli_print(_("               and %u more, which --all lists"), count - shown);
}

static gboolean
is_listed(const DsComparisonRow *row, gboolean all)
{
  if (row->match == DS_MATCH_CHANGED)
    return all || row->n_particular > 0;
  return row->match != DS_MATCH_SAME && (row->match != DS_MATCH_MOVED || row->stands[DS_SIDE_A]);
}

/* The same for changed events that differ in the same inputs. */
static char *
get_signature(const DsComparisonRow *row)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < row->n_particular; i++) {
    g_string_append_printf(text, "%s\n", row->differences[i]->path);
    if (row->differences[i]->kind == DS_DIFFERENCE_SHADER)
      g_string_append_printf(text, "%p\n", (gconstpointer)row->differences[i]);
  }
  return g_string_free(text, FALSE);
}

/* Maps each signature to the numbers in A of its events. Empty if the list is short as it is. */
static GHashTable *
group_rows(DsComparison *comparison, gboolean all)
{
  const DsComparisonCounts *counts = ds_comparison_get_counts(comparison);
  GHashTable *groups =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);

  if (all || counts->events[DS_MATCH_CHANGED] - counts->only_common <= MAX_UNGROUPED)
    return groups;
  for (guint i = 0; i < ds_comparison_get_n_rows(comparison); i++) {
    const DsComparisonRow *row = ds_comparison_get_row(comparison, i);

    if (row->match != DS_MATCH_CHANGED)
      continue;
    g_autofree char *signature = get_signature(row);
    if (!g_hash_table_contains(groups, signature))
      g_hash_table_insert(groups, g_strdup(signature), g_array_new(FALSE, FALSE, sizeof(guint)));
    g_array_append_val(g_hash_table_lookup(groups, signature), row->events[DS_SIDE_A]);
  }
  return groups;
}

static void
print_events(DsComparison *comparison, gboolean all)
{
  g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) groups = group_rows(comparison, all);
  gboolean any = FALSE;

  print_common(comparison, printed);
  for (guint i = 0; i < ds_comparison_get_n_rows(comparison); i++) {
    const DsComparisonRow *row = ds_comparison_get_row(comparison, i);
    g_autofree char *signature = get_signature(row);
    GArray *group = row->match == DS_MATCH_CHANGED ? g_hash_table_lookup(groups, signature) : NULL;

    if (!is_listed(row, all) || (group && g_array_index(group, guint, 0) != row->events[DS_SIDE_A]))
      continue;
    if (!any)
      ds_cli_print("\n%5s %5s", "A", "B");
    any = TRUE;
    print_row(comparison, row, all, printed);
    if (group && group->len > 1) {
      g_autofree char *events = ds_cli_format_runs(group);
      ds_cli_print(_("               The same inputs differ in %u events of A: %s"), group->len,
                   events);
    }
  }
}

static void
print_summary(const DsDiff *self)
{
  const guint incomplete = ds_comparison_get_counts(self->comparison)->incomplete;
  g_autofree char *summary = ds_comparison_summarize(self->comparison);
  g_autofree char *image = self->image ? ds_image_difference_describe(self->image) : NULL;

  ds_cli_print(_("Events: %s"), summary);
  if (incomplete > 0)
    ds_cli_print(g_dngettext(GETTEXT_PACKAGE, "  %u pair has inputs that were not recorded",
                             "  %u pairs have inputs that were not recorded", incomplete),
                 incomplete);
  if (image || self->image_failure)
    print_one_line(_("Final image: %s"), image ?: self->image_failure);
  if (self->first)
    print_one_line("%s. %s", self->first->headline, self->first->explanation);
}

static void
add_both(DsTable *table, const DsCounterChange *change, DsFigure figure)
{
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    ds_table_take(table, ds_series_format(change->figures[side][figure], change->counter.unit));
}

static void
print_counters(const DsRunComparison *runs, gboolean all)
{
  static const char *const chief[] = {"frame_time", "draw_calls", "primitives", NULL};
  g_autoptr(DsTable) table = ds_table_new(_("Counter"), _(">Median in A"), _(">Median in B"),
                                          _(">Change"), _(">Of p95"), _(">Of p99"), NULL);

  for (guint i = 0; i < runs->counters->len; i++) {
    const DsCounterChange *change = &g_array_index(runs->counters, DsCounterChange, i);

    if (!all && !g_strv_contains(chief, change->counter.id))
      continue;
    ds_table_add(table, "%s", change->counter.id);
    add_both(table, change, DS_FIGURE_MEDIAN);
    for (DsFigure figure = DS_FIGURE_MEDIAN; figure <= DS_FIGURE_P99; figure++)
      ds_table_take(table, ds_counter_change_format(change, figure));
  }
  ds_table_print(table);
}

static void
print_budgets(GPtrArray *budgets)
{
  g_autoptr(DsTable) table =
      ds_table_new(_("Budget"), ">A", ">B", _(">Change"), _(">Limit"), _("Result"), NULL);

  for (guint i = 0; i < budgets->len; i++) {
    const DsBudget *budget = budgets->pdata[i];

    ds_table_add(table, "%s:%s", budget->id, ds_figure_get_id(budget->figure));
    add_both(table, budget->change, budget->figure);
    ds_table_take(table, ds_counter_change_format(budget->change, budget->figure));
    ds_table_take(table, ds_series_format(budget->limit, budget->change->counter.unit));
    ds_table_add(table, "%s", budget->exceeded ? _("exceeded") : _("met"));
  }
  ds_table_print(table);
}

void
ds_diff_print(const DsDiff *self, gboolean all)
{
  g_autoptr(GString) failed = g_string_new(NULL);

  if (self->comparison) {
    print_summary(self);
    print_events(self->comparison, all);
    ds_cli_print("%s", "");
  }
  if (self->runs && self->runs->counters->len > 0 &&
      !(self->comparison && ds_run_comparison_is_one_run(self->runs))) {
    print_counters(self->runs, all);
    ds_cli_print("%s", "");
  }
  if (self->budgets->len > 0) {
    print_budgets(self->budgets);
    ds_cli_print("%s", "");
  }

  for (guint i = 0; i < self->failed->len; i++)
    g_string_append_printf(failed, "%s%s", i ? ", " : "", (const char *)self->failed->pdata[i]);
  if (failed->len > 0)
    ds_cli_print(_("Different: %s"), failed->str);
  else
    ds_cli_print("%s", _("No difference beyond what is allowed"));
}
