/* Constants as text. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-constants.h"

#define MAX_LINE 160

static void
append_number(GString *text, const DsConstant *self, guint index)
{
  if (self->boolean)
    g_string_append(text, self->values[index] != 0 ? "true" : "false");
  else
    ds_number_append(text, self->values[index], self->scalar);
}

static void
append_column(GString *text, const DsConstant *self, guint column)
{
  for (guint row = 0; row < self->rows; row++) {
    g_string_append(text, row ? ", " : "");
    append_number(text, self, column * self->rows + row);
  }
}

static void
append_value(GString *text, const DsConstant *self, gboolean nested)
{
  const gboolean bracket = nested && (self->children->len > 0 || self->columns * self->rows > 1);

  g_string_append(text, bracket ? "(" : "");
  for (guint i = 0; i < self->children->len; i++) {
    g_string_append(text, i ? ", " : "");
    if (text->len > MAX_LINE) {
      g_string_append(text, "…");
      break;
    }
    append_value(text, self->children->pdata[i], TRUE);
  }
  for (guint column = 0; self->values && column < self->columns; column++) {
    g_string_append(text, self->columns == 1 ? "" : column ? ", (" : "(");
    append_column(text, self, column);
    g_string_append(text, self->columns == 1 ? "" : ")");
  }
  if (self->missing && self->children->len == 0)
    g_string_append(text, nested ? "?" : self->missing);
  g_string_append(text, bracket ? ")" : "");
}

char *
ds_constant_format_value(const DsConstant *self)
{
  GString *text = g_string_new(NULL);
  append_value(text, self, FALSE);
  return g_string_free(text, FALSE);
}

/* As GLSL would construct it: a matrix column by column. */
static void
append_declaration(GString *text, const DsConstant *self)
{
  const gboolean constructed = self->columns * self->rows > 1;

  g_string_append_printf(text, "%s %s", self->type, self->path);
  if (!self->values) {
    g_string_append_printf(text, "; // %s\n", self->missing ? self->missing : "");
    return;
  }
  g_string_append_printf(text, " = %s%s", constructed ? self->type : "", constructed ? "(" : "");
  for (guint column = 0; column < self->columns; column++) {
    g_string_append(text, column ? ",  " : "");
    append_column(text, self, column);
  }
  g_string_append(text, constructed ? ");" : ";");
  if (self->flags & DS_CONSTANT_NEVER_SET)
    g_string_append_printf(text, " // %s", _("never set"));
  g_string_append_c(text, '\n');
}

static void
append_declarations(GString *text, const DsConstant *self, const char *indent)
{
  const gboolean block = self->kind == DS_CONSTANT_BLOCK;

  if (self->kind >= DS_CONSTANT_VALUE) {
    append_declaration(g_string_append(text, indent), self);
    return;
  }
  if (block)
    g_string_append_printf(text, "uniform %s {\n", self->name);
  for (guint i = 0; i < self->children->len; i++)
    append_declarations(text, self->children->pdata[i], block ? "  " : indent);
  if (block)
    g_string_append(text, "};\n");
}

char *
ds_constant_to_text(const DsConstant *self)
{
  GString *text = g_string_new(NULL);
  append_declarations(text, self, "");
  return g_string_free(text, FALSE);
}
