/* Differences, written for people. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/compare/ds-comparison-private.h"

#define MAX_NUMBERS 4

static const struct {
  const char *id, *title;
} kinds[DS_N_DIFFERENCE_KINDS] = {
    {"target", N_("Targets")},   {"shader", N_("Shaders")},     {"geometry", N_("Geometry")},
    {"texture", N_("Textures")}, {"constant", N_("Constants")}, {"state", N_("State")},
};

const char *
ds_difference_kind_get_id(DsDifferenceKind kind)
{
  return kinds[kind].id;
}

const char *
ds_difference_kind_get_title(DsDifferenceKind kind)
{
  return _(kinds[kind].title);
}

char *
ds_comparison_row_dup_name(const DsComparisonRow *row)
{
  const guint a = row->events[DS_SIDE_A], b = row->events[DS_SIDE_B];

  if (a == b)
    return g_strdup_printf(_("Event %u"), a);
  if (a && b)
    return g_strdup_printf(_("Event %u (%u in B)"), a, b);
  return a ? g_strdup_printf(_("Event %u of A"), a) : g_strdup_printf(_("Event %u of B"), b);
}

static char *
count_lines(const char *source)
{
  guint count = *source && !g_str_has_suffix(source, "\n");

  for (; *source; source++)
    count += *source == '\n';
  return g_strdup_printf(ngettext("%u line", "%u lines", count), count);
}

static guint
find_first_unequal(const DsOperand *a, const DsOperand *b)
{
  for (guint i = 0; i < MIN(a->n_numbers, b->n_numbers); i++)
    if (ds_numbers_differ(a->numbers[i], b->numbers[i], 0, FALSE))
      return i;
  return 0;
}

char *
ds_difference_format(const DsDifference *self, DsSide side)
{
  const DsOperand *operand = &self->sides[side];

  if (operand->text && self->kind == DS_DIFFERENCE_SHADER)
    return count_lines(operand->text);
  if (operand->text)
    return g_strdelimit(g_strdup(operand->text), "\n\r\t", ' ');
  if (!operand->numbers)
    return g_strdup(C_("input", "None"));

  const guint first = find_first_unequal(&self->sides[DS_SIDE_A], &self->sides[DS_SIDE_B]) /
                      MAX_NUMBERS * MAX_NUMBERS;
  const guint end = MIN(first + MAX_NUMBERS, operand->n_numbers);
  GString *text = g_string_new(NULL);

  if (first > 0)
    g_string_append_printf(text, "[%u] ", first);
  for (guint i = first; i < end; i++) {
    g_string_append(text, i > first ? ", " : "");
    if (operand->boolean)
      g_string_append(text, operand->numbers[i] != 0 ? "true" : "false");
    else
      ds_number_append(text, operand->numbers[i], operand->scalar);
  }
  if (end < operand->n_numbers)
    g_string_append(text, ", …");
  return g_string_free(text, FALSE);
}
