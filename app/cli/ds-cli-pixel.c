/* drawscope-cli pixel */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-pixel-history.h"

DsExit
ds_cli_pixel(DsCli *cli, GError **error)
{
  g_auto(DsReading) reading = {0};
  DsPixel pixel = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_IMAGE | DS_READ_PIXEL, NULL, error))
    return DS_EXIT_ERROR;
  g_autoptr(DsImage) image = ds_cli_require_exact(
      ds_pixel_read(reading.capture, &reading.image, reading.x, reading.y, error), error);
  if (!image)
    return DS_EXIT_ERROR;
  ds_image_get_pixel(image, 0, 0, &pixel);
  const DsPixel linear = ds_pixel_to_linear(&pixel);

  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    ds_json_begin_object(json, NULL);
    ds_json_numbers(json, "value", pixel.value, pixel.n_channels);
    if (image->format.srgb)
      ds_json_numbers(json, "decoded", linear.value, linear.n_channels);
    ds_json_boolean(json, "undefined", image->undefined);
    ds_json_string(json, "note", image->note);
    ds_json_print(json_builder_end_object(json));
    return DS_EXIT_SUCCESS;
  }

  g_autofree char *text = ds_pixel_to_string(&pixel, &image->format);
  g_autofree char *decoded = ds_pixel_to_string(&linear, &image->format);
  ds_cli_print("%s", text);
  if (image->format.srgb)
    ds_cli_print(_("Decoded from sRGB: %s"), decoded);
  if (image->note)
    ds_cli_print(_("Note: %s"), image->note);
  return DS_EXIT_SUCCESS;
}
