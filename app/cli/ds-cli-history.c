/* drawscope-cli history */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-pixel-history.h"

static void
print_json(GArray *changes)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < changes->len; i++) {
    const DsPixelChange *change = &g_array_index(changes, DsPixelChange, i);
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "event", change->event);
    if (change->before.n_channels)
      ds_json_numbers(json, "before", change->before.value, change->before.n_channels);
    else
      ds_json_null(json, "before");
    ds_json_numbers(json, "after", change->after.value, change->after.n_channels);
    if (change->first_event != change->event)
      ds_json_int(json, "first_event", change->first_event);
    json_builder_end_object(json);
  }
  ds_json_print(json_builder_end_array(json));
}

static void
print_table(const DsReading *reading, GArray *changes)
{
  g_autoptr(DsTable) table =
      ds_table_new(_(">Event"), _("Call"), _("Before"), _("After"), _("Group"), NULL);
  DsPixelFormat format = {0};

  ds_image_query(reading->capture, &reading->image, NULL, NULL, &format, NULL);
  for (guint i = 0; i < changes->len; i++) {
    const DsPixelChange *change = &g_array_index(changes, DsPixelChange, i);
    const DsEvent *event = ds_capture_get_event(reading->capture, change->event);
    g_autofree char *call = ds_event_describe(event);
    g_autofree char *groups = ds_event_get_group_path(event);
    g_autofree char *before = ds_pixel_to_string(&change->before, &format);
    g_autofree char *after = ds_pixel_to_string(&change->after, &format);

    if (change->first_event == change->event)
      ds_table_add_count(table, change->event);
    else
      ds_table_add(table, "%u-%u", change->first_event, change->event);
    ds_table_add(table, "%s", call);
    ds_table_add(table, "%s", *before ? before : "-");
    ds_table_add(table, "%s", after);
    ds_table_add(table, "%s", groups);
  }
  ds_table_print(table);
}

DsExit
ds_cli_history(DsCli *cli, GError **error)
{
  g_auto(DsReading) reading = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_IMAGE | DS_READ_PIXEL, NULL, error))
    return DS_EXIT_ERROR;
  /* A history would be short of whatever an unread event did. */
  g_autoptr(DsImage) latest = ds_cli_require_exact(
      ds_pixel_read(reading.capture, &reading.image, reading.x, reading.y, error), error);
  if (!latest)
    return DS_EXIT_ERROR;
  g_autoptr(GArray) changes =
      ds_pixel_history(reading.capture, &reading.image, reading.x, reading.y, error);
  if (!changes)
    return DS_EXIT_ERROR;

  if (cli->json)
    print_json(changes);
  else
    print_table(&reading, changes);
  return DS_EXIT_SUCCESS;
}
