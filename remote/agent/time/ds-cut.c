#include "remote/agent/time/ds-cut.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/ds-hooks.h"
#include "remote/agent/hud/ds-painter.h"
#include "remote/agent/time/ds-glimpse.h"

#include <errno.h>

#define BACKDROP 0x30

static atomic_uint wanted;
static atomic_bool missing, has_pictures;

/* Guarded by the capture lock. */
static struct {
  DsGlimpse glimpse;
  DsCanvas canvas;
  unsigned event, latest; /* where this frame is cut, and the last event of it so far */
  bool taken;
} cut;

static void
before_event(DsHooked *hooked)
{
  if (!cut.latest || hooked->event <= cut.latest) {
    cut.event = wanted;
    cut.taken = false;
  }
  cut.latest = hooked->event;
}

static void
after_event(DsHooked *hooked)
{
  if (hooked->event != cut.event)
    return;
  cut.taken = ds_glimpse_take(&cut.glimpse, false);
  has_pictures = true;
}

static void
at_present(DsSurface *surface, unsigned event)
{
  /* The present itself shows the whole frame. */
  if (cut.latest)
    missing = !cut.taken && cut.event && cut.event != event;
  cut.latest = 0;
}

static const DsDrawHook hook = {
    .events = DS_ALL_ROLES, .before = before_event, .after = after_event, .present = at_present};

void
ds_cut_set(unsigned event)
{
  unsigned before = atomic_exchange(&wanted, event);
  if (before != event)
    missing = false;
  if (!before != !event)
    ds_hook_set(DS_HOOK_CUT, event ? &hook : NULL);
}

bool
ds_cut_is_missing(void)
{
  return missing;
}

/* Depth is stretched over the range that was drawn, which is often a sliver near 1. */
static void
find_range(const DsGlimpse *glimpse, double *low, double *high)
{
  size_t size = ds_pixel_format_size(&glimpse->format);
  *low = 1;
  *high = 0;
  for (size_t at = 0; glimpse->is_depth && at < glimpse->pixels.length; at += size) {
    double depth = ds_pixel_format_read(&glimpse->format, glimpse->pixels.data + at, 0);
    *low = depth < *low ? depth : *low;
    *high = depth > *high && depth < 1 ? depth : *high;
  }
  if (*high <= *low) {
    *low = 0;
    *high = 1;
  }
}

static void
convert(const DsPixelFormat *format, const uint8_t *in, double low, double high, uint8_t *out)
{
  for (unsigned channel = 0; channel < 3; channel++) {
    unsigned from = format->channels == 1 ? 0 : channel;
    if (from >= format->channels) {
      out[channel] = 0;
    } else if (format->scalar == DS_SCALAR_U8) {
      out[channel] = in[from];
    } else {
      double value = (ds_pixel_format_read(format, in, from) - low) / (high - low);
      out[channel] = value >= 1 ? 255 : value > 0 ? (uint8_t)(value * 256) : 0;
    }
  }
}

/* In the middle of the window, as large as fits. */
static void
fill_canvas(const DsGlimpse *glimpse, DsCanvas *canvas)
{
  double low, high;
  double scale =
      DS_MIN((double)canvas->width / glimpse->width, (double)canvas->height / glimpse->height);
  int width = DS_MAX((int)(glimpse->width * scale + 0.5), 1);
  int height = DS_MAX((int)(glimpse->height * scale + 0.5), 1);
  int left = (canvas->width - width) / 2, bottom = (canvas->height - height) / 2;
  size_t size = ds_pixel_format_size(&glimpse->format);
  uint8_t *out = canvas->pixels.data;

  find_range(glimpse, &low, &high);
  for (int y = -bottom; y < canvas->height - bottom; y++) {
    for (int x = -left; x < canvas->width - left; x++, out += 4) {
      out[0] = out[1] = out[2] = BACKDROP;
      out[3] = 255;
      if (x < 0 || x >= width || y < 0 || y >= height)
        continue;
      int64_t row = (int64_t)y * glimpse->height / height;
      int64_t column = (int64_t)x * glimpse->width / width;
      convert(&glimpse->format,
              glimpse->pixels.data + (size_t)(row * glimpse->width + column) * size, low, high,
              out);
    }
  }
}

static void
cover(const DsSurface *surface)
{
  int width = 0, height = 0;
  if (!ds_painter_measure(surface, &width, &height))
    return;
  ds_canvas_reset(&cut.canvas, width, height, 1);
  if (!cut.canvas.width)
    return;
  fill_canvas(&cut.glimpse, &cut.canvas);
  ds_painter_cover(&cut.canvas, height);
}

void
ds_cut_before_present(const DsSurface *surface)
{
  if (!has_pictures)
    return;

  int saved = errno;
  ds_capture_lock();
  if (!wanted) {
    ds_buffer_clear(&cut.glimpse.pixels);
    ds_buffer_clear(&cut.canvas.pixels);
    has_pictures = false;
  } else if (cut.taken) {
    cover(surface);
  }
  cut.taken = false;
  ds_capture_unlock();
  errno = saved;
}
