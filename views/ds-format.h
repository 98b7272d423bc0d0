/* Numbers and pixels, written for people. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-image.h"
#include "views/ds-swatch.h"

G_BEGIN_DECLS

/* In at most five characters, such as "847", "12.3k" or "1.2M"; a dash for DS_UNKNOWN. */
char *ds_format_count(gint64 count);

/* "R", "G", "B" or "A"; "D" for depth and "S" for stencil. */
const char *ds_format_channel_name(DsAspect aspect, guint channel);
/* One channel with all its digits. */
char *ds_format_channel(const DsPixel *pixel, const DsPixelFormat *format, guint channel);
/* Such as "R 0.502  G 0.251  B 0  A 1", with `separator` between the channels. */
char *ds_format_pixel(const DsPixel *pixel, const DsPixelFormat *format, DsAspect aspect,
                      const char *separator);

/* Shows one channel as grey, and hides the swatch for a pixel with none. */
void ds_swatch_show_pixel(DsSwatch *swatch, const DsPixel *pixel);

G_END_DECLS
