/* drawscope-cli buffer */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-buffer-view.h"

static void
print_ranges(DsCli *cli, DsCapture *capture, GPtrArray *ranges)
{
  g_autoptr(DsTable) table =
      ds_table_new(_(">Range"), _("Role"), _("Buffer"), _(">Offset"), _(">Bytes"), _("Name"), NULL);
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < ranges->len; i++) {
    const DsBufferRange *range = ranges->pdata[i];
    const gint64 size = range->data ? (gint64)g_bytes_get_size(range->data) : DS_UNKNOWN;

    ds_table_add_count(table, i + 1);
    ds_table_add(table, "%s", range->role);
    ds_table_add(table, "%s",
                 range->buffer ? ds_capture_get_resource_title(capture, range->buffer)
                               : _("Client memory"));
    ds_table_add_count(table, range->offset);
    ds_table_add_count(table, size);
    ds_table_add(table, "%s %s", range->name, range->missing ?: "");

    ds_json_begin_object(json, NULL);
    ds_json_int(json, "range", i + 1);
    ds_json_string(json, "role", range->role);
    ds_json_string(json, "name", range->name);
    ds_json_count(json, "resource", range->buffer ? (gint64)range->buffer : DS_UNKNOWN);
    ds_json_int(json, "offset", range->offset);
    ds_json_count(json, "size", size);
    ds_json_string(json, "layout", range->layout);
    if (range->missing)
      ds_json_string(json, "missing", range->missing);
    json_builder_end_object(json);
  }
  ds_cli_print_list(cli, json, table);
}

typedef struct {
  DsBufferLayout *layout;
  GBytes *data;
  gint64 offset;
  guint first, end;
} Listing;

static void
print_json(const Listing *listing)
{
  g_autoptr(JsonBuilder) json = json_builder_new();
  GArray *fields = listing->layout->fields;
  double value;

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "stride", (gint64)listing->layout->stride);
  ds_json_begin_array(json, "fields");
  for (guint field = 0; field < fields->len; field++)
    ds_json_string(json, NULL, g_array_index(fields, DsBufferField, field).name);
  json_builder_end_array(json);

  ds_json_begin_array(json, "rows");
  for (guint row = listing->first; row < listing->end; row++) {
    ds_json_begin_array(json, NULL);
    for (guint field = 0; field < fields->len; field++) {
      ds_json_begin_array(json, NULL);
      for (guint c = 0;
           ds_buffer_layout_read(listing->layout, listing->data, row, field, c, &value); c++)
        ds_json_double(json, NULL, value);
      json_builder_end_array(json);
    }
    json_builder_end_array(json);
  }
  json_builder_end_array(json);
  ds_json_print(json_builder_end_object(json));
}

static void
print_table(const Listing *listing)
{
  g_autoptr(DsTable) table = ds_table_new(_(">Row"), _(">Offset"), NULL);
  GArray *fields = listing->layout->fields;

  for (guint field = 0; field < fields->len; field++)
    ds_table_add_column(table, g_array_index(fields, DsBufferField, field).name);
  for (guint row = listing->first; row < listing->end; row++) {
    ds_table_add_count(table, row);
    ds_table_add_count(table, (gint64)((guint64)listing->offset + row * listing->layout->stride));
    for (guint field = 0; field < fields->len; field++) {
      g_autofree char *text = ds_buffer_layout_format(listing->layout, listing->data, row, field);
      ds_table_add(table, "%s", text);
    }
  }
  ds_table_print(table);
}

static DsExit
print_contents(DsCli *cli, const DsBufferRange *range, GBytes *data, const char *layout_text,
               const char *rows, GError **error)
{
  g_autoptr(DsBufferLayout) layout = ds_buffer_layout_parse(layout_text ?: range->layout, error);
  Listing listing = {layout, data, range->offset, 0, 0};

  if (!layout || !ds_cli_parse_rows(rows, (guint)ds_buffer_layout_count_rows(layout, data),
                                    &listing.first, &listing.end, error))
    return DS_EXIT_ERROR;
  (cli->json ? print_json : print_table)(&listing);
  return DS_EXIT_SUCCESS;
}

DsExit
ds_cli_buffer(DsCli *cli, GError **error)
{
  g_autofree char *range_text = NULL, *layout = NULL, *rows = NULL, *output = NULL;
  gboolean after = FALSE;
  const GOptionEntry entries[] = {
      {"range", 0, 0, G_OPTION_ARG_STRING, &range_text,
       N_("Show the contents of this range, from 1"), "N"},
      {"layout", 0, 0, G_OPTION_ARG_STRING, &layout,
       N_("Such as “vec3 position, unorm8x4 color, pad4”"), N_("FIELDS")},
      DS_ROWS_OPTION(&rows),
      {"after", 0, 0, G_OPTION_ARG_NONE, &after, N_("As the event left it, not as it found it"),
       NULL},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write the range’s bytes to a file"),
       N_("OUT")},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(DsReading) reading = {0};
  guint64 number = 0;

  if (!ds_reading_open(&reading, cli, DS_READ_EVENT, entries, error))
    return DS_EXIT_ERROR;
  g_autoptr(GPtrArray) ranges =
      ds_buffer_ranges_of_event(reading.capture, reading.event->number, error);
  if (!ranges)
    return DS_EXIT_ERROR;
  if (!range_text && (layout || rows || after || output))
    return ds_cli_fail(error, _("--range is needed to choose one of the event’s buffer ranges"));
  if (!range_text) {
    print_ranges(cli, reading.capture, ranges);
    return DS_EXIT_SUCCESS;
  }
  if (ranges->len == 0)
    return ds_cli_fail(error, _("Event %u has no recorded buffer ranges"), reading.event->number);
  if (!ds_cli_parse_number("--range", range_text, 1, ranges->len, &number, error))
    return DS_EXIT_ERROR;

  const DsBufferRange *range = ranges->pdata[number - 1];
  GBytes *data = after && range->data_after ? range->data_after : range->data;
  if (!data)
    return ds_cli_fail(error, "%s", range->missing);
  if (output && !ds_cli_save_bytes(ds_capture_get_session(reading.capture), data, output, error))
    return DS_EXIT_ERROR;
  return output && !cli->json ? DS_EXIT_SUCCESS
                              : print_contents(cli, range, data, layout, rows, error);
}
