/* Values and numbers as text for people. */
#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-value-private.h"

#define MAX_SHOWN 64

void
ds_number_append(GString *text, double number, DsScalar scalar)
{
  static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g", "%.15g", "%.16g", "%.17g"};
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isfinite(number)) {
    g_string_append(text, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    return;
  }
  if (number == floor(number) && fabs(number) < (scalar < DS_SCALAR_F16 ? 1e20 : 1e9)) {
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.0f", number));
    return;
  }
  if (scalar == DS_SCALAR_F16) { /* five digits tell any two half floats apart */
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.5g", number));
    return;
  }
  gboolean single = scalar == DS_SCALAR_F32;
  for (guint i = single ? 0 : 4; i < G_N_ELEMENTS(formats); i++) {
    double read = g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[i], number), NULL);
    if (single ? (float)read == (float)number : read == number)
      break;
  }
  g_string_append(text, digits);
}

char *
ds_number_to_string(double number, DsScalar scalar)
{
  GString *text = g_string_new(NULL);
  ds_number_append(text, number, scalar);
  return g_string_free(text, FALSE);
}

static void
append_line(GString *text, const char *line)
{
  for (; *line; line++) {
    if (*line == '\n')
      g_string_append(text, "\\n");
    else
      g_string_append_c(text, g_ascii_iscntrl(*line) ? ' ' : *line);
  }
}

static void append_value(GString *text, DsValue *self, gboolean nested);

static void
append_items(GString *text, DsValue *self)
{
  g_string_append_c(text, self->kind == DS_NODE_GROUP ? '{' : '[');
  for (guint i = 0; i < MIN(self->count, MAX_SHOWN); i++) {
    g_string_append(text, i ? ", " : "");
    if (self->kind == DS_NODE_GROUP) {
      append_line(text, self->children[i].name);
      g_string_append(text, " = ");
    }
    if (self->kind == DS_NODE_ARRAY)
      ds_number_append(text, ds_value_get_number(self, i), self->scalar);
    else
      append_value(text, &self->children[i], TRUE);
  }
  g_string_append(text, self->count > MAX_SHOWN ? ", …" : "");
  g_string_append_c(text, self->kind == DS_NODE_GROUP ? '}' : ']');
}

static void
append_value(GString *text, DsValue *self, gboolean nested)
{
  switch (self->kind) {
  case DS_NODE_GROUP:
  case DS_NODE_LIST:
  case DS_NODE_ARRAY:
    append_items(text, self);
    break;
  case DS_NODE_BOOL:
    g_string_append(text, self->integer ? "true" : "false");
    break;
  case DS_NODE_FLOAT:
  case DS_NODE_DOUBLE:
    ds_number_append(text, self->real, ds_value_get_scalar(self));
    break;
  case DS_NODE_STRING:
    g_string_append(text, nested ? "\"" : "");
    append_line(text, self->text);
    g_string_append(text, nested ? "\"" : "");
    break;
  case DS_NODE_ENUM:
  case DS_NODE_POINTER:
    if (self->kind == DS_NODE_ENUM && *self->text)
      append_line(text, self->text);
    else
      g_string_append_printf(text, "%#" G_GINT64_MODIFIER "x", (guint64)self->integer);
    break;
  case DS_NODE_BLOB: {
    g_autofree char *size = g_format_size((guint64)self->integer);
    g_string_append(text, size);
    break;
  }
  case DS_NODE_LINK:
    g_string_append(text, "…");
    break;
  case DS_NODE_RESOURCE:
    g_string_append_printf(text, "#%" G_GINT64_FORMAT, self->integer);
    break;
  case DS_NODE_MISSING:
    g_string_append(text, _("Missing: "));
    append_line(text, self->text);
    break;
  default:
    g_string_append_printf(text, "%" G_GINT64_FORMAT, self->integer);
  }
}

char *
ds_value_to_string(DsValue *self)
{
  GString *text = g_string_new(NULL);
  if (self)
    append_value(text, self, FALSE);
  return g_string_free(text, FALSE);
}
