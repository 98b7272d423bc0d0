/* Reading the values of options. */
#include "app/cli/ds-cli.h"

#include <math.h>

gboolean
ds_cli_parse_number(const char *option, const char *text, guint64 min, guint64 max, guint64 *number,
                    GError **error)
{
  if (!text || g_ascii_string_to_unsigned(text, 10, min, max, number, NULL))
    return TRUE;
  ds_cli_fail(error, _("%s takes a whole number from %llu to %llu, not “%s”"), option,
              (unsigned long long)min, (unsigned long long)max, text);
  return FALSE;
}

gboolean
ds_cli_parse_choice(const char *option, const char *text, const char *const *choices,
                    GError **error)
{
  if (!text || g_strv_contains(choices, text))
    return TRUE;
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  ds_cli_fail(error, _("%s takes one of %s; not “%s”"), option, list, text);
  return FALSE;
}

guint
ds_cli_find_choice(const char *text, const char *const *choices)
{
  for (guint i = 0; text && choices[i]; i++)
    if (g_str_equal(choices[i], text))
      return i;
  return 0;
}

gboolean
ds_cli_parse_amount(const char *option, const char *text, double *amount, gboolean *percent,
                    GError **error)
{
  char *end;

  if (!text)
    return TRUE;
  *amount = g_ascii_strtod(text, &end);
  if (end > text && *end == '/')
    *amount /= g_ascii_strtod(end + 1, &end);
  if (percent)
    *percent = *end == '%';
  if (end > text && !end[percent && *percent] && isfinite(*amount) && *amount >= 0)
    return TRUE;
  ds_cli_fail(error, _("%s takes a number that is not negative, not “%s”"), option, text);
  return FALSE;
}

gboolean
ds_cli_parse_pixel(const char *text, guint *x, guint *y, GError **error)
{
  guint64 column = 0, row = 0;

  if (!text)
    return TRUE;
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);
  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_unsigned(g_strstrip(parts[0]), 10, 0, G_MAXINT, &column, NULL) ||
      !g_ascii_string_to_unsigned(g_strstrip(parts[1]), 10, 0, G_MAXINT, &row, NULL)) {
    ds_cli_fail(error, _("--at takes two whole numbers, as in 10,20; not “%s”"), text);
    return FALSE;
  }
  *x = (guint)column;
  *y = (guint)row;
  return TRUE;
}

GStrv
ds_cli_split_lists(GStrv lists)
{
  if (!lists)
    return NULL;
  g_autofree char *joined = g_strjoinv(",", lists);
  return *joined ? g_strsplit(joined, ",", -1) : g_strdupv(lists);
}
