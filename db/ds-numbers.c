#include "db/ds-numbers.h"

#include <math.h>

/* Nearly every counter is a count or whole millionths. For those, this writes what "%.15g" would in
 * a fraction of its time, which a recorder otherwise takes from the program that it measures. */
static gboolean
append_millionths(GString *text, double value)
{
  char digits[24], *end = digits + sizeof digits, *at = end;

  if (signbit(value) || value >= 1e9 || (value < 1e-4 && value != 0))
    return FALSE;
  guint64 units = (guint64)llround(value * 1e6);
  if ((double)units / 1e6 != value)
    return FALSE;

  for (int place = -6; place <= 0 || units > 0; place++, units /= 10) {
    if (place == 0 && at < end)
      *--at = '.';
    if (place >= 0 || at < end || units % 10 != 0)
      *--at = (char)('0' + units % 10);
  }
  g_string_append_len(text, at, end - at);
  return TRUE;
}

void
ds_numbers_append(GString *text, double value, gboolean single)
{
  static const char *const formats[2][2] = {{"%.15g", "%.17g"}, {"%.7g", "%.9g"}};
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (isnan(value)) {
    g_string_append(text, "null");
  } else if (isinf(value)) {
    g_string_append(text, value < 0 ? "-9e999" : "9e999");
  } else if (single || !append_millionths(text, value)) {
    double read =
        g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[!!single][0], value), NULL);
    if ((single ? (float)read : read) != value)
      g_ascii_formatd(digits, sizeof digits, formats[!!single][1], value);
    g_string_append(text, digits);
  }
}

char *
ds_numbers_format(const double *values, guint count)
{
  GString *text = g_string_new("[");
  for (guint i = 0; i < count; i++) {
    if (i > 0)
      g_string_append_c(text, ',');
    ds_numbers_append(text, values[i], FALSE);
  }
  return g_string_free(g_string_append_c(text, ']'), FALSE);
}

/* Up to 15 digits and their power of ten are both exact, so one division rounds as strtod() would,
 * in a fraction of its time. Graphs spend most of theirs here. */
static double
parse_number(const char *text, char **end)
{
  static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const char *at = text, *point = NULL;
  guint64 digits = 0;
  int count = 0;

  for (; count <= 15 && ((*at >= '0' && *at <= '9') || (*at == '.' && !point)); at++) {
    if (*at == '.') {
      point = at + 1;
    } else {
      digits = digits * 10 + (guint64)(*at - '0');
      count++;
    }
  }
  if (count == 0 || count > 15 || (*at != ',' && *at != ']'))
    return g_ascii_strtod(text, end);
  *end = (char *)at;
  return (double)digits / powers[point ? at - point : 0];
}

int
ds_numbers_parse(const char *text, double *values, guint capacity)
{
  if (!text || *text != '[')
    return -1;

  for (guint count = 0; count < capacity; count++) {
    char *end;
    text++;
    values[count] = parse_number(text, &end);
    if (end != text) {
      text = end;
    } else if (g_str_has_prefix(text, "null")) {
      values[count] = NAN;
      text += strlen("null");
    } else {
      return -1;
    }
    if (*text != ',')
      return *text == ']' ? (int)count + 1 : -1;
  }
  return -1;
}
