#include "db/ds-numbers.h"

#include <math.h>

void
ds_numbers_append(GString *text, double value, gboolean single)
{
  static const char *const formats[2][2] = {{"%.15g", "%.17g"}, {"%.7g", "%.9g"}};
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (isnan(value)) {
    g_string_append(text, "null");
  } else if (isinf(value)) {
    g_string_append(text, value < 0 ? "-9e999" : "9e999");
  } else {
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

int
ds_numbers_parse(const char *text, double *values, guint capacity)
{
  if (!text || *text != '[')
    return -1;

  for (guint count = 0; count < capacity; count++) {
    char *end;
    text++;
    values[count] = g_ascii_strtod(text, &end);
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
