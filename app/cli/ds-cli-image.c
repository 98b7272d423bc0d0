/* drawscope-cli image */
#include "app/cli/ds-cli-reading.h"

#include <math.h>

#include "db/review/ds-database-review.h"
#include "model/ds-image-export.h"
#include "model/ds-overlay.h"

typedef struct {
  char *output, *overlay, *channels, *range, *transfer;
  gboolean statistics;
} Options;

static void
options_clear(Options *options)
{
  g_free(options->output);
  g_free(options->overlay);
  g_free(options->channels);
  g_free(options->range);
  g_free(options->transfer);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const char *const overlays[] = {"changed", "change-count", "non-finite", NULL};
static const char *const transfers[] = {"stored", "decode", "encode", NULL};

static gboolean
parse_range(const char *text, DsDisplay *display)
{
  char *end;

  display->auto_fit = g_str_equal(text, "auto");
  if (display->auto_fit)
    return TRUE;
  display->black = g_ascii_strtod(text, &end);
  if (end == text || *end != ',')
    return FALSE;
  text = end + 1;
  display->white = g_ascii_strtod(text, &end);
  return end != text && !*end && isfinite(display->white - display->black) &&
         display->black != display->white;
}

static gboolean
parse_display(const Options *options, DsDisplay *display, GError **error)
{
  static const char letters[] = "rgba";

  if (options->channels) {
    if (!*options->channels || options->channels[strspn(options->channels, letters)]) {
      ds_cli_fail(error, _("--channels takes some of the letters rgba, not “%s”"),
                  options->channels);
      return FALSE;
    }
    display->channels = 0;
    for (const char *letter = options->channels; *letter; letter++)
      display->channels |= 1U << (strchr(letters, *letter) - letters);
  }
  if (options->range && !parse_range(options->range, display)) {
    ds_cli_fail(error, _("--range takes “auto” or two different numbers, as in 0,0.5; not “%s”"),
                options->range);
    return FALSE;
  }
  if (options->transfer)
    display->transfer = ds_cli_find_choice(options->transfer, transfers);
  return ds_cli_parse_choice("--srgb", options->transfer, transfers, error) &&
         ds_cli_parse_choice("--overlay", options->overlay, overlays, error);
}

static gboolean
save(const Options *options, const DsImage *image, const DsDisplay *display,
     const DsOverlay *overlay, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(options->output);

  if (!overlay && !options->channels && !options->range && !options->transfer)
    return ds_image_save(image, file, error);
  if (g_str_has_suffix(options->output, ".exr")) {
    ds_cli_fail(error, _("An .exr file holds the stored values; --overlay, --channels, --range and "
                         "--srgb need a PNG"));
    return FALSE;
  }
  g_autoptr(DsBitmap) plain = ds_display_convert(image, display);
  g_autoptr(DsBitmap) painted = overlay ? ds_overlay_paint(overlay, plain) : ds_bitmap_ref(plain);
  return ds_bitmap_save(painted, file, error);
}

static void
add_statistics(JsonBuilder *json, const DsImageStatistics *statistics)
{
  ds_json_numbers(json, "minimum", statistics->minimum, statistics->n_channels);
  ds_json_numbers(json, "maximum", statistics->maximum, statistics->n_channels);
  ds_json_numbers(json, "mean", statistics->mean, statistics->n_channels);
  ds_json_int(json, "nan_pixels", (gint64)statistics->n_nan);
  ds_json_int(json, "infinite_pixels", (gint64)statistics->n_infinite);
  ds_json_numbers(json, "histogram_range", (double[]){statistics->low, statistics->high}, 2);
  ds_json_begin_array(json, "histogram");
  for (guint channel = 0; channel < statistics->n_channels; channel++) {
    ds_json_begin_array(json, NULL);
    for (guint bin = 0; bin < DS_HISTOGRAM_BINS; bin++)
      ds_json_int(json, NULL, statistics->bins[channel][bin]);
    json_builder_end_array(json);
  }
  json_builder_end_array(json);
}

static void
print_json(const DsImage *image, const DsOverlay *overlay, const DsImageStatistics *statistics)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "resource", (gint64)image->ref.resource);
  ds_json_int(json, "width", image->width);
  ds_json_int(json, "height", image->height);
  ds_json_int(json, "channels", image->format.channels);
  ds_json_boolean(json, "srgb", image->format.srgb);
  ds_json_boolean(json, "undefined", image->undefined);
  ds_json_string(json, "note", image->note);
  if (overlay) {
    ds_json_int(json, "overlay_pixels", (gint64)overlay->n_pixels);
    ds_json_int(json, "overlay_maximum", overlay->maximum);
  }
  if (statistics)
    add_statistics(json, statistics);
  ds_json_print(json_builder_end_object(json));
}

static void
print_statistics(DsCapture *capture, const DsImage *image, const DsImageStatistics *statistics)
{
  g_autoptr(DsTable) table =
      ds_table_new(_("Channel"), _(">Minimum"), _(">Maximum"), _(">Mean"), NULL);

  ds_cli_print(_("%s: %u×%u, with %llu NaN and %llu infinite pixels"),
               ds_capture_get_resource_title(capture, image->ref.resource), image->width,
               image->height, (unsigned long long)statistics->n_nan,
               (unsigned long long)statistics->n_infinite);
  for (guint channel = 0; channel < statistics->n_channels; channel++) {
    if (image->ref.aspect == DS_ASPECT_COLOR)
      ds_table_add(table, "%c", "rgba"[channel]);
    else
      ds_table_add(table, "%s", ds_aspect_to_string(image->ref.aspect));
    ds_table_add(table, "%g", statistics->minimum[channel]);
    ds_table_add(table, "%g", statistics->maximum[channel]);
    ds_table_add(table, "%g", statistics->mean[channel]);
  }
  ds_table_print(table);
}

static void
report(DsCli *cli, DsCapture *capture, const DsImage *image, const DsOverlay *overlay,
       gboolean measure)
{
  DsImageStatistics statistics;

  if (measure)
    ds_image_get_statistics(image, 0, 0, &statistics);
  if (cli->json) {
    print_json(image, overlay, measure ? &statistics : NULL);
    return;
  }
  if (measure)
    print_statistics(capture, image, &statistics);
  if (overlay)
    ds_cli_print(_("Pixels marked by the overlay: %llu; greatest value: %u"),
                 (unsigned long long)overlay->n_pixels, overlay->maximum);
  if (image->note)
    ds_cli_warn(_("Note: %s"), image->note);
}

DsExit
ds_cli_image(DsCli *cli, GError **error)
{
  g_auto(Options) options = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
       N_("The file to write: PNG, or OpenEXR if it ends in .exr"), N_("OUT")},
      {"statistics", 0, 0, G_OPTION_ARG_NONE, &options.statistics,
       N_("Measure each channel’s range, mean and histogram"), NULL},
      {"overlay", 0, 0, G_OPTION_ARG_STRING, &options.overlay,
       N_("changed, change-count or non-finite"), N_("NAME")},
      {"channels", 0, 0, G_OPTION_ARG_STRING, &options.channels,
       N_("Show only these, such as “rgb” or “a”"), N_("LETTERS")},
      {"range", 0, 0, G_OPTION_ARG_STRING, &options.range,
       N_("The values to show as black and white, or “auto”"), N_("LOW,HIGH")},
      {"srgb", 0, 0, G_OPTION_ARG_STRING, &options.transfer, N_("stored, decode or encode"),
       N_("MODE")},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(DsReading) reading = {0};
  g_autoptr(DsOverlay) overlay = NULL;

  if (!ds_reading_open(&reading, cli, DS_READ_IMAGE, entries, error))
    return DS_EXIT_ERROR;
  if (!options.output && !options.statistics && !options.overlay)
    return ds_cli_fail(error, _("-o OUT.png is needed, or --statistics"));
  if (options.output &&
      !ds_database_check_output(DS_DATABASE(ds_capture_get_session(reading.capture)),
                                options.output, error))
    return DS_EXIT_ERROR;

  g_autoptr(DsImage) image =
      ds_cli_require_exact(ds_image_read(reading.capture, &reading.image, error), error);
  if (!image)
    return DS_EXIT_ERROR;
  DsDisplay display = ds_display_default(image->ref.aspect, &image->format);
  if (!parse_display(&options, &display, error))
    return DS_EXIT_ERROR;

  if (options.overlay) {
    g_autoptr(DsImageReader) reader = ds_image_reader_new(reading.capture);
    overlay = ds_overlay_new(reader, &reading.image, ds_cli_find_choice(options.overlay, overlays),
                             error);
    if (!overlay)
      return DS_EXIT_ERROR;
  }
  if (options.output && !save(&options, image, &display, overlay, error))
    return DS_EXIT_ERROR;
  report(cli, reading.capture, image, overlay, options.statistics);
  return DS_EXIT_SUCCESS;
}
