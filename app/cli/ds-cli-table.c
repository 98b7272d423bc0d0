/* Tables of aligned columns. */
#include "app/cli/ds-cli.h"

#include <stdio.h>

struct _DsTable {
  GPtrArray *cells; /* the headings, then row by row */
  GArray *right_aligned;
};

DsTable *
ds_table_new(const char *heading, ...)
{
  DsTable *table = g_new(DsTable, 1);
  va_list headings;

  table->cells = g_ptr_array_new_with_free_func(g_free);
  table->right_aligned = g_array_new(FALSE, FALSE, sizeof(gboolean));
  va_start(headings, heading);
  for (; heading; heading = va_arg(headings, const char *))
    ds_table_add_column(table, heading);
  va_end(headings);
  return table;
}

void
ds_table_add_column(DsTable *table, const char *heading)
{
  gboolean right = *heading == '>';
  g_array_append_val(table->right_aligned, right);
  ds_table_add(table, "%s", heading + right);
}

void
ds_table_add(DsTable *table, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  ds_table_take(table, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

void
ds_table_take(DsTable *table, char *text)
{
  g_ptr_array_add(table->cells, ds_cli_escape(text, FALSE));
  g_free(text);
}

void
ds_table_add_count(DsTable *table, gint64 count)
{
  if (count < 0)
    ds_table_add(table, "-");
  else
    ds_table_add(table, "%" G_GINT64_FORMAT, count);
}

static int
width_of(const char *text)
{
  int width = 0;
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = g_utf8_get_char(text);
    width += g_unichar_iswide(character) ? 2 : !g_unichar_iszerowidth(character);
  }
  return width;
}

void
ds_table_print(DsTable *table)
{
  guint columns = table->right_aligned->len;
  g_autofree int *widths = g_new0(int, columns);
  g_autoptr(GString) line = g_string_new(NULL);

  for (guint i = 0; i < table->cells->len; i++)
    widths[i % columns] = MAX(widths[i % columns], width_of(table->cells->pdata[i]));
  for (guint i = 0; i < table->cells->len; i++) {
    const char *cell = table->cells->pdata[i];
    int padding = widths[i % columns] - width_of(cell);
    int before = g_array_index(table->right_aligned, gboolean, i % columns) ? padding : 0;
    g_string_append_printf(line, "%*s%s%*s", before, "", cell, padding - before + 2, "");
    if ((i + 1) % columns == 0 || i + 1 == table->cells->len) {
      puts(g_strchomp(line->str));
      g_string_truncate(line, 0);
    }
  }
}

DsExit
ds_cli_print_list(const DsCli *cli, JsonBuilder *json, DsTable *table)
{
  if (cli->json)
    ds_json_print(json_builder_end_array(json));
  else
    ds_table_print(table);
  return DS_EXIT_SUCCESS;
}

void
ds_table_free(DsTable *table)
{
  g_ptr_array_unref(table->cells);
  g_array_unref(table->right_aligned);
  g_free(table);
}
