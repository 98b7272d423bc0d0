#include "views/ds-format.h"

char *
ds_format_count(gint64 count)
{
  static const char prefixes[] = "kMGTPE";
  double scaled = (double)count / 1000;
  const char *prefix = prefixes;

  if (count < 0)
    return g_strdup("–");
  if (count < 10000)
    return g_strdup_printf("%d", (int)count);
  for (; scaled >= 999.5; prefix++)
    scaled /= 1000;
  return g_strdup_printf("%.*f%c", scaled < 99.95 ? 1 : 0, scaled, *prefix);
}

const char *
ds_format_channel_name(DsAspect aspect, guint channel)
{
  static const char *const colors[] = {"R", "G", "B", "A"};

  if (aspect != DS_ASPECT_COLOR)
    return aspect == DS_ASPECT_DEPTH ? "D" : "S";
  return colors[MIN(channel, 3)];
}

char *
ds_format_channel(const DsPixel *pixel, const DsPixelFormat *format, guint channel)
{
  DsPixelFormat single = *format;

  single.channels = 1;
  single.bits[0] = format->bits[channel];
  return ds_pixel_to_string(&(DsPixel){1, {pixel->value[channel]}}, &single);
}

char *
ds_format_pixel(const DsPixel *pixel, const DsPixelFormat *format, DsAspect aspect,
                const char *separator)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < pixel->n_channels; i++) {
    g_autofree char *value = ds_format_channel(pixel, format, i);

    g_string_append_printf(text, "%s%s %s", i ? separator : "", ds_format_channel_name(aspect, i),
                           value);
  }
  return g_string_free(text, FALSE);
}

void
ds_swatch_show_pixel(DsSwatch *swatch, const DsPixel *pixel)
{
  double color[4] = {0, 0, 0, 1};

  for (guint i = 0; i < pixel->n_channels; i++)
    color[i] = pixel->value[i];
  if (pixel->n_channels == 1)
    color[1] = color[2] = color[0];
  ds_swatch_set_color(swatch, color, 4);
  gtk_widget_set_child_visible(GTK_WIDGET(swatch), pixel->n_channels > 0);
}
