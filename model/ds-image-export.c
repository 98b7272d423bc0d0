#include "config.h"

#include "model/ds-image-export.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <png.h>

#include "model/ds-output-file.h"

typedef struct {
  guint width, height;
  guint channels; /* 1, 3 or 4 */
  guint depth;    /* 8, or 16 with the high byte first */
  const guint8 *pixels;
} PngSource;

static void
append_png_data(png_structp png, png_bytep data, size_t size)
{
  g_byte_array_append(png_get_io_ptr(png), data, (guint)size);
}

static void
flush_png(png_structp png)
{
}

static void
on_png_error(png_structp png, png_const_charp message)
{
  g_set_error(png_get_error_ptr(png), DS_ERROR, DS_ERROR_FAILED, _("Cannot encode the PNG: %s"),
              message);
  png_longjmp(png, 1);
}

static gboolean
write_png(png_structp png, png_infop info, const PngSource *source)
{
  static const int color_types[] = {
      [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGB_ALPHA};

  if (setjmp(png_jmpbuf(png)))
    return FALSE;
  png_set_compression_level(png, 3);
  png_set_IHDR(png, info, source->width, source->height, (int)source->depth,
               color_types[source->channels], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  for (gsize y = 0; y < source->height; y++)
    png_write_row(png, source->pixels + y * source->width * source->channels * source->depth / 8);
  png_write_end(png, info);
  return TRUE;
}

static GBytes *
encode_png(const PngSource *source, GError **error)
{
  g_autoptr(GByteArray) file = g_byte_array_new();
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_png_error, NULL);
  png_infop info = png ? png_create_info_struct(png) : NULL;
  gboolean written = FALSE;

  if (info) {
    png_set_write_fn(png, file, append_png_data, flush_png);
    written = write_png(png, info, source);
  } else {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_FAILED, _("Not enough memory to encode a PNG"));
  }
  png_destroy_write_struct(&png, &info);
  return written ? g_byte_array_free_to_bytes(g_steal_pointer(&file)) : NULL;
}

GBytes *
ds_bitmap_encode_png(const DsBitmap *bitmap, GError **error)
{
  return encode_png(
      &(PngSource){bitmap->width, bitmap->height, 4, 8, g_bytes_get_data(bitmap->pixels, NULL)},
      error);
}

static guint16
to_16_bits(const DsPixelFormat *format, double value)
{
  gboolean integer = !format->normalized && format->scalar < DS_SCALAR_F16;
  value = integer ? value : round(value * G_MAXUINT16);
  return value > 0 ? (guint16)MIN(value, G_MAXUINT16) : 0;
}

GBytes *
ds_image_encode_png(const DsImage *image, GError **error)
{
  const DsPixelFormat *format = &image->format;
  const gsize pixel_size = ds_pixel_format_size(format),
              count = (gsize)image->width * image->height;
  const guint channels = format->channels == 1                      ? 1
                         : format->channels == 4 && format->bits[3] ? 4
                                                                    : 3;
  const guint bytes = ds_scalar_size(format->scalar) == 1 ? 1 : 2;
  g_autofree guint8 *pixels = g_malloc0_n(count, channels * bytes);

  for (gsize i = 0; i < count; i++) {
    const guint8 *pixel = image->pixels + i * pixel_size;
    guint8 *out = pixels + i * channels * bytes;
    for (guint c = 0; c < MIN(channels, format->channels); c++) {
      if (bytes == 1) {
        out[c] = pixel[c];
      } else {
        guint16 value = GUINT16_TO_BE(to_16_bits(format, ds_pixel_format_read(format, pixel, c)));
        memcpy(out + 2 * c, &value, 2);
      }
    }
  }
  return encode_png(&(PngSource){image->width, image->height, channels, 8 * bytes, pixels}, error);
}

static void
put(GByteArray *file, const void *data, gsize size)
{
  g_byte_array_append(file, data, (guint)size);
}

static void
put_attribute(GByteArray *file, const char *name, const char *type, const void *data, guint32 size)
{
  put(file, name, strlen(name) + 1);
  put(file, type, strlen(type) + 1);
  put(file, &size, sizeof size);
  put(file, data, size);
}

/* `names` is in the file's order, which is alphabetical. */
static void
put_exr_header(GByteArray *file, const DsImage *image, const char *names, guint32 pixel_type)
{
  const guint32 magic_and_version[] = {20000630, 2};
  const gint32 window[] = {0, 0, (gint32)image->width - 1, (gint32)image->height - 1};
  const float one = 1, origin[2] = {0};
  const guint8 zero = 0;
  g_autoptr(GByteArray) channels = g_byte_array_new();

  for (const char *name = names; *name; name++) {
    const guint32 type_and_sampling[] = {pixel_type, 0, 1, 1};
    put(channels, (char[]){*name, '\0'}, 2);
    put(channels, type_and_sampling, sizeof type_and_sampling);
  }
  put(channels, &zero, 1);

  put(file, magic_and_version, sizeof magic_and_version);
  put_attribute(file, "channels", "chlist", channels->data, channels->len);
  put_attribute(file, "compression", "compression", &zero, 1);
  put_attribute(file, "dataWindow", "box2i", window, sizeof window);
  put_attribute(file, "displayWindow", "box2i", window, sizeof window);
  put_attribute(file, "lineOrder", "lineOrder", &zero, 1);
  put_attribute(file, "pixelAspectRatio", "float", &one, sizeof one);
  put_attribute(file, "screenWindowCenter", "v2f", origin, sizeof origin);
  put_attribute(file, "screenWindowWidth", "float", &one, sizeof one);
  put(file, &zero, 1);
}

GBytes *
ds_image_encode_exr(const DsImage *image, GError **error)
{
  static const char *const channel_names[] = {"", "Y", "GR", "BGR", "ABGR"};
  const DsPixelFormat *format = &image->format;
  const gboolean is_uint = format->scalar == DS_SCALAR_U32 && !format->normalized;
  const guint32 line_size = image->width * format->channels * 4;

  if ((guint64)(line_size + 16) * image->height > G_MAXINT) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_FAILED, _("The image is too large to export"));
    return NULL;
  }

  GByteArray *file = g_byte_array_new();
  put_exr_header(file, image, channel_names[format->channels], is_uint ? 0 : 2);
  guint64 offset = file->len + 8 * (guint64)image->height;
  for (guint y = 0; y < image->height; y++, offset += 8 + line_size)
    put(file, &offset, sizeof offset);

  g_autofree union {
    float real;
    guint32 integer;
  } *line = g_malloc(line_size);
  for (guint32 y = 0; y < image->height; y++) {
    for (guint x = 0; x < image->width; x++) {
      DsPixel pixel = {0};
      ds_image_get_pixel(image, x, y, &pixel);
      for (guint c = 0; c < format->channels; c++) {
        gsize at = (gsize)(format->channels - 1 - c) * image->width + x;
        if (is_uint)
          line[at].integer = (guint32)pixel.value[c];
        else
          line[at].real = (float)pixel.value[c];
      }
    }
    put(file, (guint32[]){y, line_size}, 8);
    put(file, line, line_size);
  }
  return g_byte_array_free_to_bytes(file);
}

/* Takes `contents`, which is NULL if encoding failed. */
static gboolean
save(GBytes *contents, GFile *file, GError **error)
{
  g_autoptr(GBytes) bytes = contents;
  return bytes && ds_output_file_save(file, bytes, error);
}

gboolean
ds_image_save(const DsImage *image, GFile *file, GError **error)
{
  g_autofree char *name = g_file_get_basename(file);
  const char *extension = name ? strrchr(name, '.') : NULL;
  gboolean exr = extension && g_ascii_strcasecmp(extension, ".exr") == 0;

  return save(exr ? ds_image_encode_exr(image, error) : ds_image_encode_png(image, error), file,
              error);
}

gboolean
ds_bitmap_save(const DsBitmap *bitmap, GFile *file, GError **error)
{
  return save(ds_bitmap_encode_png(bitmap, error), file, error);
}
