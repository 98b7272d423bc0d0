/* The figures around the image: the texel under the pointer, the overlay's legend and the range. */
#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-format.h"
#include "views/ds-image-panel-private.h"
#include "views/ds-inspector-util.h"

#define LEGEND_STEPS 6

gboolean
ds_image_panel_get_texel(DsImagePanel *self, guint *x, guint *y, DsPixel *pixel)
{
  int hovered_x, hovered_y;

  if (!self->picture)
    return FALSE;
  if (ds_image_canvas_get_hovered(self->canvas, &hovered_x, &hovered_y)) {
    *x = hovered_x;
    *y = hovered_y;
  } else if (!ds_selection_get_pixel(ds_panel_get_selection(DS_PANEL(self)), x, y)) {
    return FALSE;
  }
  return ds_image_get_pixel(self->picture->image, *x, *y, pixel);
}

/* What else is worth knowing: the bytes of an 8-bit colour, and the overlay's count. */
static void
append_details(GString *text, const DsPicture *picture, const DsPixel *pixel, guint x, guint y)
{
  const DsImage *image = picture->image;
  const DsOverlay *overlay = picture->overlay;

  if (image->ref.aspect == DS_ASPECT_COLOR && image->format.normalized &&
      image->format.scalar == DS_SCALAR_U8 && image->format.bits[0] == 8) {
    g_string_append(text, "  #");
    for (guint i = 0; i < pixel->n_channels; i++)
      g_string_append_printf(text, "%02X", (guint)lround(pixel->value[i] * 255));
  }
  if (overlay && overlay->kind == DS_OVERLAY_CHANGE_COUNT && x < overlay->width &&
      y < overlay->height) {
    guint count = overlay->values[(gsize)y * overlay->width + x];

    g_string_append(text, "  ");
    g_string_append_printf(text, ngettext("changed %u time", "changed %u times", count), count);
  }
}

void
ds_image_panel_show_texel(DsImagePanel *self)
{
  DsPixel pixel = {0};
  guint x, y;
  gboolean found = ds_image_panel_get_texel(self, &x, &y, &pixel);

  ds_swatch_show_pixel(self->swatch, &pixel);
  gtk_widget_set_visible(GTK_WIDGET(self->swatch), found);
  ds_widget_set_class(self->value, "monospace", found);
  ds_widget_set_class(self->value, "dim-label", !found);
  if (!found) {
    ds_label_show_text(self->position, NULL);
    ds_label_show_text(self->value, self->picture ? _("Click a pixel for its history") : " ");
    return;
  }

  const DsImage *image = self->picture->image;
  g_autofree char *position = g_strdup_printf("%u, %u", x, y);
  g_autofree char *channels = ds_format_pixel(&pixel, &image->format, image->ref.aspect, "  ");
  g_autoptr(GString) text = g_string_new(channels);
  g_autofree char *in_gl = g_strdup_printf(
      _("From the top left. As GL counts: %u, %u; texture coordinates %.5f, %.5f"), x,
      image->height - 1 - y, (x + 0.5) / image->width, 1 - (y + 0.5) / image->height);

  append_details(text, self->picture, &pixel, x, y);
  ds_label_show_text(self->position, position);
  ds_label_show_text(self->value, text->str);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->position), in_gl);
}

char *
ds_image_panel_describe_texel(int x, int y, gpointer panel)
{
  const DsPicture *picture = DS_IMAGE_PANEL(panel)->picture;
  DsPixel pixel;

  if (!picture || !ds_image_get_pixel(picture->image, x, y, &pixel))
    return g_strdup("");

  GString *text = g_string_new(NULL);
  for (guint i = 0; i < pixel.n_channels; i++) {
    g_autofree char *value = ds_format_channel(&pixel, &picture->image->format, i);

    g_string_append_printf(text, "%s%s", i ? "\n" : "", value);
  }
  return g_string_free(text, FALSE);
}

static void
append_key(GString *markup, const DsOverlay *overlay, guint value, const char *text)
{
  g_autofree char *escaped = g_markup_escape_text(text, -1);
  guint8 rgba[4];

  ds_overlay_get_color(overlay, value, rgba);
  g_string_append_printf(markup, "%s<span color='#%02x%02x%02x'>■</span> %s",
                         markup->len ? "   " : "", rgba[0], rgba[1], rgba[2], escaped);
}

static void
append_overlay_keys(GString *markup, const DsOverlay *overlay)
{
  g_autofree char *text = NULL;

  if (overlay->kind == DS_OVERLAY_CHANGED) {
    text = g_strdup_printf(ngettext("%'lu pixel changed", "%'lu pixels changed", overlay->n_pixels),
                           (gulong)overlay->n_pixels);
    append_key(markup, overlay, 1, text);
  } else if (overlay->kind == DS_OVERLAY_NON_FINITE) {
    static const char *const names[] = {[DS_NON_FINITE_NAN] = "NaN",
                                        [DS_NON_FINITE_POSITIVE] = "+Inf",
                                        [DS_NON_FINITE_NEGATIVE] = "−Inf"};

    for (guint value = DS_NON_FINITE_NAN; value < G_N_ELEMENTS(names); value++) {
      gulong count = overlay->n_non_finite[value];
      g_autofree char *key = g_strdup_printf(ngettext("%s: %'lu pixel", "%s: %'lu pixels", count),
                                             names[value], count);

      append_key(markup, overlay, value, key);
    }
  } else {
    guint steps = MIN(overlay->maximum, LEGEND_STEPS);

    for (guint i = 0; i < steps; i++) {
      guint value = 1 + (steps > 1 ? i * (overlay->maximum - 1) / (steps - 1) : 0);
      g_autofree char *times = g_strdup_printf("%u×", value);

      append_key(markup, overlay, value, times);
    }
  }
}

void
ds_image_panel_show_legend(DsImagePanel *self)
{
  static const char *const nothing_found[] = {
      [DS_OVERLAY_CHANGED] = N_("This event changed no pixel here"),
      [DS_OVERLAY_CHANGE_COUNT] = N_("Nothing has changed this image since it was cleared"),
      [DS_OVERLAY_NON_FINITE] = N_("No NaN or infinity"),
  };
  const DsOverlay *overlay = self->picture ? self->picture->overlay : NULL;

  if (!overlay) {
    ds_label_show_text(self->legend, self->picture ? self->picture->overlay_failure : NULL);
  } else if (overlay->n_pixels == 0) {
    ds_label_show_text(self->legend, _(nothing_found[overlay->kind]));
  } else {
    g_autoptr(GString) markup = g_string_new(NULL);

    append_overlay_keys(markup, overlay);
    gtk_label_set_markup(self->legend, markup->str);
    gtk_widget_set_visible(GTK_WIDGET(self->legend), TRUE);
  }
}

static void
show_limit(GtkEditable *entry, double value)
{
  g_autofree char *text = g_strdup_printf("%.7g", value);

  if (!g_str_equal(text, gtk_editable_get_text(entry)))
    gtk_editable_set_text(entry, text);
}

static char *
describe_statistics(const DsImageStatistics *statistics, DsAspect aspect, DsChannels channels)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < statistics->n_channels; i++)
    if (statistics->n_channels == 1 || channels & 1U << i)
      g_string_append_printf(text, "%s %.6g … %.6g    ", ds_format_channel_name(aspect, i),
                             statistics->minimum[i], statistics->maximum[i]);
  if (statistics->n_nan > 0 || statistics->n_infinite > 0)
    g_string_append_printf(text, _("%'lu NaN, %'lu infinite"), (gulong)statistics->n_nan,
                           (gulong)statistics->n_infinite);
  return g_strchomp(g_string_free(text, FALSE));
}

void
ds_image_panel_show_range(DsImagePanel *self)
{
  const DsPicture *picture = self->picture;

  if (!picture || !picture->statistics || !self->display) {
    ds_histogram_set(self->histogram, NULL, 0, 0, 1);
    ds_label_show_text(self->statistics, " ");
    return;
  }

  /* While a handle is dragged, the settings are ahead of the picture. */
  double black = self->display->auto_fit ? picture->black : self->display->black;
  double white = self->display->auto_fit ? picture->white : self->display->white;
  g_autofree char *text =
      describe_statistics(picture->statistics, picture->image->ref.aspect, self->display->channels);

  ds_histogram_set(self->histogram, picture->statistics, self->display->channels, black, white);
  show_limit(self->black_entry, black);
  show_limit(self->white_entry, white);
  ds_label_show_text(self->statistics, text);
}
