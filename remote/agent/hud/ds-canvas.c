#include "remote/agent/hud/ds-canvas.h"

#include "remote/agent/hud/ds-font.h"
#include "remote/agent/util/ds-util.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LARGE_TEXT 1.75F

void
ds_canvas_reset(DsCanvas *canvas, int width, int height, float scale)
{
  size_t size = (size_t)width * (size_t)height * 4;
  ds_buffer_reset(&canvas->pixels);
  bool ready = size && ds_buffer_grow(&canvas->pixels, size);
  if (ready)
    memset(canvas->pixels.data, 0, size);
  canvas->width = ready ? width : 0;
  canvas->height = ready ? height : 0;
  canvas->scale = scale;
  canvas->version++;
}

int
ds_canvas_pixels(const DsCanvas *canvas, int points)
{
  return (int)((float)points * canvas->scale + 0.5F);
}

static DsBox
to_pixels(const DsCanvas *canvas, DsBox box)
{
  int x = ds_canvas_pixels(canvas, box.x), y = ds_canvas_pixels(canvas, box.y);
  return (DsBox){x, y, ds_canvas_pixels(canvas, box.x + box.width) - x,
                 ds_canvas_pixels(canvas, box.y + box.height) - y};
}

/* Multiplies four bytes by `factor` / 256, two at a time. */
static uint32_t
fade(uint32_t pixel, uint32_t factor)
{
  return ((pixel & 0xff00ff) * factor >> 8 & 0xff00ff) |
         ((pixel >> 8 & 0xff00ff) * factor & 0xff00ff00);
}

static void
blend_row(DsCanvas *canvas, int x, int y, int count, uint32_t color, float coverage)
{
  if (y < 0 || y >= canvas->height || coverage <= 0)
    return;
  uint32_t alpha = (uint32_t)((float)(color & 0xff) * DS_MIN(coverage, 1));
  alpha += alpha >> 7;
  uint32_t source = fade(__builtin_bswap32(color | 0xff), alpha);
  uint32_t *row =
      (uint32_t *)canvas->pixels.data + (size_t)(canvas->height - 1 - y) * canvas->width;
  for (int at = DS_MAX(x, 0), end = DS_MIN(x + count, canvas->width); at < end; at++)
    row[at] = source + fade(row[at], 256 - alpha);
}

void
ds_canvas_fill(DsCanvas *canvas, DsBox box, int radius, uint32_t color)
{
  box = to_pixels(canvas, box);
  radius = DS_MIN(ds_canvas_pixels(canvas, radius), DS_MIN(box.width, box.height) / 2);

  for (int y = 0; y < box.height; y++) {
    float dy = (float)(radius - DS_MIN(y, box.height - 1 - y)) - 0.5F;
    int corner = dy > 0 ? radius : 0;
    blend_row(canvas, box.x + corner, box.y + y, box.width - 2 * corner, color, 1);
    for (int x = 0; x < corner; x++) {
      float dx = (float)(radius - x) - 0.5F;
      float coverage = (float)radius + 0.5F - __builtin_sqrtf(dx * dx + dy * dy);
      blend_row(canvas, box.x + x, box.y + y, 1, color, coverage);
      blend_row(canvas, box.x + box.width - 1 - x, box.y + y, 1, color, coverage);
    }
  }
}

static float
font_unit(const DsCanvas *canvas, unsigned style)
{
  return canvas->scale * (style & DS_TEXT_LARGE ? LARGE_TEXT : 1);
}

static int
measure(const char *text, float unit)
{
  int width = 0;
  for (; *text; text++)
    width += ds_font_glyph(*text, unit)->advance;
  return width;
}

int
ds_canvas_text_width(const DsCanvas *canvas, unsigned style, const char *text)
{
  return (int)((float)measure(text, font_unit(canvas, style)) / canvas->scale);
}

void
ds_canvas_text(DsCanvas *canvas, int x, int y, unsigned style, uint32_t color, const char *text)
{
  float unit = font_unit(canvas, style);
  int halves = (int)(style & (DS_TEXT_CENTER | DS_TEXT_RIGHT));
  x = ds_canvas_pixels(canvas, x) - measure(text, unit) * halves / 2;
  y = ds_canvas_pixels(canvas, y);

  for (; *text; text++) {
    const DsGlyph *glyph = ds_font_glyph(*text, unit);
    const uint8_t *coverage = glyph->coverage;
    for (int row = 0; row < glyph->height; row++)
      for (int column = 0; column < glyph->width; column++, coverage++)
        if (*coverage)
          blend_row(canvas, x + column - 1, y + row - 1, 1, color, (float)*coverage / 255);
    x += glyph->advance;
  }
}

void
ds_canvas_label(DsCanvas *canvas, int x, int y, int width, uint32_t color, const char *text)
{
  char shown[128];
  snprintf(shown, sizeof shown, "%s", text);
  for (size_t length = strlen(shown);
       length > 4 && ds_canvas_text_width(canvas, DS_TEXT_LEFT, shown) > width; length--)
    memcpy(shown + length - 4, "...", 4);
  ds_canvas_text(canvas, x, y, DS_TEXT_LEFT, color, shown);
}

/* Interpolates, so it is NaN beside a NaN. */
static float
value_at(const float *values, int count, float position)
{
  if (position < 0 || count == 0)
    return NAN;
  int before = DS_MIN((int)position, count - 1), after = DS_MIN(before + 1, count - 1);
  return values[before] + (values[after] - values[before]) * (position - (float)before);
}

void
ds_canvas_plot(DsCanvas *canvas, DsBox box, const float *values, int count, int slots, float top,
               uint32_t color, uint32_t fill)
{
  box = to_pixels(canvas, box);
  float half = canvas->scale * 0.7F, step = (float)(slots - 1) / (float)box.width;
  float bottom = (float)(box.y + box.height), range = (float)box.height - 2 * half;

  for (int x = 0; x < box.width; x++) {
    float position = (float)(count - slots) + (float)x * step;
    float left = value_at(values, count, position) / top;
    float right = value_at(values, count, position + step) / top;
    if (!isfinite(left) || !isfinite(right))
      continue;
    float most = DS_MAX(left, right), least = DS_MIN(left, right);
    float from = bottom - 2 * half - range * DS_MAX(0, DS_MIN(most, 1));
    float to = bottom - range * DS_MAX(0, DS_MIN(least, 1));
    for (int y = (int)to; fill && y < box.y + box.height; y++)
      blend_row(canvas, box.x + x, y, 1, fill, 1);
    for (int y = (int)from; (float)y < to; y++)
      blend_row(canvas, box.x + x, y, 1, color, DS_MIN((float)y + 1, to) - DS_MAX((float)y, from));
  }
}
