#include "remote/agent/images/ds-readback.h"

#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-ranges.h"
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/images/ds-helper.h"
#include "remote/agent/images/ds-sampling.h"

#include <string.h>

#define MAX_LEVEL_BYTES ((uint64_t)1 << 30)
#define REFUSED N_("The driver refused to read it.")
#define NO_HELPER N_("It can be read only from a second context, which could not be made.")

static const GLenum attachments[DS_N_ASPECTS] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT,
                                                 GL_STENCIL_ATTACHMENT};
static const GLbitfield blit_masks[DS_N_ASPECTS] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                                                    GL_STENCIL_BUFFER_BIT};
static const GLenum types[DS_N_SCALARS] = {
    [DS_SCALAR_U8] = GL_UNSIGNED_BYTE,   [DS_SCALAR_I8] = GL_BYTE,
    [DS_SCALAR_U16] = GL_UNSIGNED_SHORT, [DS_SCALAR_I16] = GL_SHORT,
    [DS_SCALAR_U32] = GL_UNSIGNED_INT,   [DS_SCALAR_I32] = GL_INT,
    [DS_SCALAR_F16] = GL_HALF_FLOAT,     [DS_SCALAR_F32] = GL_FLOAT,
};

/* One read in progress. `pixels` has room for the whole rectangle. */
typedef struct {
  const DsImage *image;
  DsPlaneKey key;
  DsRect rect;
  const DsFormat *format;
  const DsPixelFormat *pixel;
  size_t count;
  uint8_t *pixels;
  const char *note;
  bool direct;
} Read;

static DsBuffer scratch;
static struct {
  uint64_t serial;
  DsAspect aspect;
  int level;
  DsBuffer pixels;
} whole_level;

void
ds_readback_forget(void)
{
  whole_level.serial = 0;
}

void
ds_readback_clear(void)
{
  ds_readback_forget();
  ds_buffer_clear(&scratch);
  ds_buffer_clear(&whole_level.pixels);
}

static GLenum
transfer_format(const Read *read, unsigned channels)
{
  static const GLenum colors[2][5] = {{0, GL_RED, GL_RG, 0, GL_RGBA},
                                      {0, GL_RED_INTEGER, GL_RG_INTEGER, 0, GL_RGBA_INTEGER}};
  if (read->key.aspect != DS_ASPECT_COLOR)
    return read->key.aspect == DS_ASPECT_DEPTH ? GL_DEPTH_COMPONENT : GL_STENCIL_INDEX;
  return colors[ds_format_is_integer(read->pixel)][channels];
}

static void
unpack_rgb10_a2(const uint32_t *in, uint16_t *out, size_t count)
{
  for (size_t i = 0; i < count; i++, out += 4) {
    for (unsigned channel = 0; channel < 3; channel++)
      out[channel] = (uint16_t)(((in[i] >> (10 * channel) & 1023) * 65535 + 511) / 1023);
    out[3] = (uint16_t)((in[i] >> 30) * (65535 / 3));
  }
}

/* Mesa's GLES 2 gives stencil only together with depth. */
static bool
read_packed_stencil(const Read *read)
{
  ds_buffer_reset(&scratch);
  uint32_t *packed = ds_buffer_grow(&scratch, read->count * sizeof *packed);
  if (!packed)
    return false;
  GL.ReadPixels(read->rect.x, read->rect.y, read->rect.width, read->rect.height, GL_DEPTH_STENCIL,
                GL_UNSIGNED_INT_24_8, packed);
  if (ds_guard_failed())
    return false;
  for (size_t i = 0; i < read->count; i++)
    read->pixels[i] = (uint8_t)packed[i];
  return true;
}

/* From the framebuffer bound for reading. GLES gives colour only as RGBA, in one type per kind. */
static bool
read_converted(const Read *read)
{
  const DsPixelFormat *pixel = read->pixel;
  DsScalar scalar = pixel->scalar;
  unsigned channels = pixel->channels;
  bool packed = GL.es && pixel->normalized && pixel->bits[0] == 10;

  if (GL.es && read->key.aspect == DS_ASPECT_COLOR) {
    channels = 4;
    if (ds_format_is_integer(pixel))
      scalar = DS_SCALAR_U32 + (scalar & 1);
    else if (scalar == DS_SCALAR_F16 &&
             ds_get_int(GL_IMPLEMENTATION_COLOR_READ_TYPE) != GL_HALF_FLOAT)
      scalar = DS_SCALAR_F32;
    else if (scalar == DS_SCALAR_F16 && ds_get_int(GL_IMPLEMENTATION_COLOR_READ_FORMAT) != GL_RGBA)
      scalar = DS_SCALAR_F32;
  }
  bool direct = !packed && scalar == pixel->scalar && channels == pixel->channels;
  ds_buffer_reset(&scratch);
  void *into = direct ? read->pixels
                      : ds_buffer_grow(&scratch, read->count * channels * ds_scalar_size(scalar));
  if (!into)
    return false;

  ds_guard_plain_reads();
  ds_guard_failed();
  GL.ReadPixels(read->rect.x, read->rect.y, read->rect.width, read->rect.height,
                transfer_format(read, channels),
                packed ? GL_UNSIGNED_INT_2_10_10_10_REV : types[scalar], into);
  if (ds_guard_failed())
    return GL.es && read->key.aspect == DS_ASPECT_STENCIL && read_packed_stencil(read);
  if (packed)
    unpack_rgb10_a2(into, (uint16_t *)read->pixels, read->count);
  else if (!direct)
    ds_format_convert(pixel, read->pixels, scalar, channels, into, read->count);
  return true;
}

/* Drivers widen these floats one at a time, though each is a half that lacks its last bits. */
static bool
read_small_floats(const Read *read)
{
  if (GL.es || read->format->internal != GL_R11F_G11F_B10F || read->pixel->bits[0] != 11)
    return false;
  uint32_t *packed = (uint32_t *)read->pixels + read->count;
  ds_guard_plain_reads();
  ds_guard_failed();
  GL.ReadPixels(read->rect.x, read->rect.y, read->rect.width, read->rect.height, GL_RGB,
                GL_UNSIGNED_INT_10F_11F_11F_REV, packed);
  if (ds_guard_failed())
    return false;
  for (size_t i = 0; i < read->count; i++) {
    uint64_t bits = packed[i];
    bits = (bits & 0x7ff) << 4 | (bits >> 11 & 0x7ff) << 20 | bits >> 22 << 37 | 0x3c00ULL << 48;
    memcpy(read->pixels + i * sizeof bits, &bits, sizeof bits);
  }
  return true;
}

static bool
read_pixels(Read *read)
{
  read->direct = read_small_floats(read) || read_converted(read);
  return read->direct;
}

/* GLES has no way to stop glReadPixels from clamping signed normalised values at 0. */
static bool
can_read_pixels(const Read *read)
{
  if (read->key.aspect != DS_ASPECT_COLOR)
    return read->key.aspect == DS_ASPECT_DEPTH ? HAS(READ_DEPTH) : HAS(READ_STENCIL);
  DsScalar scalar = read->pixel->scalar;
  return !(GL.es && read->pixel->normalized && (scalar == DS_SCALAR_I8 || scalar == DS_SCALAR_I16));
}

static void
attach_at(GLenum target, GLenum point, const DsImage *image, const DsPlaneKey *key)
{
  switch (image->target) {
  case 0:
    GL.FramebufferRenderbuffer(target, point, GL_RENDERBUFFER, image->name);
    break;
  case GL_TEXTURE_1D:
    GL.FramebufferTexture1D(target, point, GL_TEXTURE_1D, image->name, key->level);
    break;
  case GL_TEXTURE_CUBE_MAP:
    GL.FramebufferTexture2D(target, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)key->layer,
                            image->name, key->level);
    break;
  case GL_TEXTURE_2D:
  case GL_TEXTURE_RECTANGLE:
  case GL_TEXTURE_2D_MULTISAMPLE:
    GL.FramebufferTexture2D(target, point, image->target, image->name, key->level);
    break;
  default:
    if (HAS(TEXTURE_ARRAY))
      GL.FramebufferTextureLayer(target, point, image->name, key->level, key->layer);
    else
      GL.FramebufferTexture3D(target, point, image->target, image->name, key->level, key->layer);
  }
}

/* A framebuffer of the agent's, which lasts for one read so that the program never meets its name.
 */
typedef struct {
  GLuint name, previous;
  bool for_drawing, complete;
} Attached;

static Attached
attach(const DsImage *image, const DsPlaneKey *key, bool for_drawing)
{
  const DsFormat *format = &ds_image_level(image, key->level)->format;
  GLenum target = ds_framebuffer_target(for_drawing);
  Attached attached = {.for_drawing = for_drawing};

  GL.GenFramebuffers(1, &attached.name);
  attached.previous = ds_bind_framebuffer(for_drawing, attached.name);
  for (DsAspect aspect = 0; aspect < DS_N_ASPECTS; aspect++)
    if (format->aspects[aspect].channels)
      attach_at(target, attachments[aspect], image, key);

  /* Before GL 4.1, naming a colour buffer that is not there makes a framebuffer incomplete. */
  if (key->aspect != DS_ASPECT_COLOR && !GL.es && GL.version < 41) {
    GLuint other = ds_bind_framebuffer(!for_drawing, attached.name);
    GL.DrawBuffer(GL_NONE);
    GL.ReadBuffer(GL_NONE);
    ds_bind_framebuffer(!for_drawing, other);
  }
  attached.complete = GL.CheckFramebufferStatus(target) == GL_FRAMEBUFFER_COMPLETE;
  return attached;
}

static void
detach(const Attached *attached)
{
  ds_bind_framebuffer(attached->for_drawing, attached->previous);
  GL.DeleteFramebuffers(1, &attached->name);
}

static bool
read_attached(Read *read)
{
  if (!HAS(FRAMEBUFFERS) || !can_read_pixels(read) || !read->image->name)
    return false;
  Attached attached = attach(read->image, &read->key, false);
  bool done = attached.complete && read_pixels(read);
  detach(&attached);
  return done;
}

/* A blit obeys only the first scissor, and glEnable and glDisable change them all. */
static void
set_first_scissor(bool enabled)
{
  if (HAS(VIEWPORT_ARRAY) && HAS(INDEXED_MASKS))
    (enabled ? GL.Enablei : GL.Disablei)(GL_SCISSOR_TEST, 0);
  else
    (enabled ? GL.Enable : GL.Disable)(GL_SCISSOR_TEST);
}

static bool
blit(const Read *read)
{
  int x = read->rect.x, y = read->rect.y, right = x + read->rect.width, top = y + read->rect.height;
  bool discard = ds_suspend_capability(DS_HAS_FEEDBACK, GL_RASTERIZER_DISCARD);
  bool scissor = GL.IsEnabled(GL_SCISSOR_TEST);

  ds_guard_plain_reads();
  set_first_scissor(false);
  ds_guard_failed();
  GL.BlitFramebuffer(x, y, right, top, x, y, right, top, blit_masks[read->key.aspect], GL_NEAREST);
  bool done = !ds_guard_failed();
  set_first_scissor(scissor);
  ds_restore_capability(GL_RASTERIZER_DISCARD, discard);
  return done;
}

/* A sized format that a blit accepts as equal to the image's. */
static GLenum
copy_format(const Read *read)
{
  const DsPixelFormat *depth = &read->format->aspects[DS_ASPECT_DEPTH];
  if (read->image->kind)
    return read->format->internal;
  if (read->format->aspects[DS_ASPECT_STENCIL].channels)
    return depth->channels ? GL_DEPTH24_STENCIL8 : GL_STENCIL_INDEX8;
  return depth->bits[0] > 16 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT16;
}

static void
make_copy(DsImage *copy, GLenum format)
{
  const DsImageLevel *level = &copy->levels[0];
  if (!copy->target) {
    GLuint previous = (GLuint)ds_get_int(GL_RENDERBUFFER_BINDING);
    GL.GenRenderbuffers(1, &copy->name);
    GL.BindRenderbuffer(GL_RENDERBUFFER, copy->name);
    GL.RenderbufferStorage(GL_RENDERBUFFER, format, level->width, level->height);
    GL.BindRenderbuffer(GL_RENDERBUFFER, previous);
    return;
  }
  GL.GenTextures(1, &copy->name);
  GLuint previous = ds_bind_texture(copy->target, copy->name);
  if (copy->samples)
    GL.TexImage2DMultisample(copy->target, copy->samples, format, level->width, level->height,
                             GL_TRUE);
  else
    GL.TexStorage2D(copy->target, 1, format, level->width, level->height);
  ds_bind_texture(copy->target, previous);
}

static const char *
sample(Read *read)
{
  if (!ds_helper_enter())
    return NO_HELPER;
  const char *missing =
      ds_sample_texture(read->image, &read->key, read->rect, read->pixel, read->pixels);
  ds_helper_leave();
  if (read->key.aspect == DS_ASPECT_DEPTH && read->pixel->normalized)
    read->note = "approximate";
  return missing;
}

static const char *
find_copy_obstacle(const Read *read)
{
  if (HAS(BLIT) && (can_read_pixels(read) || HAS(TEXTURE_STORAGE)))
    return NULL;
  if (can_read_pixels(read))
    return REFUSED;
  return read->key.aspect == DS_ASPECT_DEPTH
             ? N_("This GLES 2 driver can read depth only from a texture.")
             : N_("This GLES 2 driver cannot read stencil.");
}

/* Blits the framebuffer bound for reading to an image that can be read, which also resolves it. */
static const char *
read_through_copy(Read *read)
{
  DsImage copy = {.kind = DS_OBJECT_RENDERBUFFER,
                  .levels = {*ds_image_level(read->image, read->key.level)}};
  Read from_copy = *read;
  from_copy.image = &copy;
  from_copy.key.level = from_copy.key.layer = 0;
  if (read->key.sample >= 0 || !can_read_pixels(read)) {
    copy.kind = DS_OBJECT_TEXTURE;
    copy.samples = read->key.sample >= 0 ? read->image->samples : 0;
    copy.target = copy.samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
  }
  if (!read->image->kind)
    copy.levels[0].format.aspects[DS_ASPECT_COLOR].channels = 0;

  make_copy(&copy, copy_format(read));
  Attached attached = attach(&copy, &from_copy.key, true);
  bool copied = attached.complete && blit(read);
  detach(&attached);

  const char *missing = !copied                     ? REFUSED
                        : copy.target               ? sample(&from_copy)
                        : read_attached(&from_copy) ? NULL
                                                    : REFUSED;
  (copy.target ? GL.DeleteTextures : GL.DeleteRenderbuffers)(1, &copy.name);
  read->note = from_copy.note;
  return missing;
}

static const char *
copy_attached(Read *read)
{
  /* Conditional rendering would skip the blit, and cannot be suspended. */
  bool elsewhere = ds_thread.context->conditional_render;
  if (find_copy_obstacle(read))
    return find_copy_obstacle(read);
  if (elsewhere && !ds_helper_enter())
    return NO_HELPER;
  Attached attached = attach(read->image, &read->key, false);
  const char *missing = attached.complete ? read_through_copy(read) : REFUSED;
  detach(&attached);
  if (elsewhere)
    ds_helper_leave();
  return missing;
}

static const char *
read_bound_window(Read *read)
{
  if (can_read_pixels(read) && read_pixels(read))
    return NULL;
  if (read->key.aspect == DS_ASPECT_COLOR || ds_thread.context->conditional_render)
    return REFUSED;
  return find_copy_obstacle(read) ? find_copy_obstacle(read) : read_through_copy(read);
}

/* Mesa gives a front buffer its storage only once something uses the window, and until then reads
 * nothing from it, with no error. Leaves the back buffer chosen for reading. */
static void
touch_back_buffer(void)
{
  uint8_t unused[4];
  ds_guard_plain_reads();
  GL.ReadBuffer(GL_BACK);
  GL.ReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, unused);
}

static const char *
read_window(Read *read)
{
  DsContext *context = ds_thread.context;
  const DsImage *image = read->image;
  bool reads_elsewhere = context->read_surface != context->draw_surface;
  if (context->surface != image->surface || !image->surface->handle)
    return N_("Its surface is no longer current.");
  if (reads_elsewhere &&
      !context->system->make_current(context, context->handle, context->draw_surface,
                                     context->draw_surface))
    return REFUSED;

  GLuint previous = ds_bind_framebuffer(false, 0);
  GLenum wanted = GL.es || (image->double_buffered && !image->is_front) ? GL_BACK : GL_FRONT;
  GLenum chosen = HAS(READ_BUFFER) && read->key.aspect == DS_ASPECT_COLOR
                      ? (GLenum)ds_get_int(GL_READ_BUFFER)
                      : wanted;
  bool separate_front = image->is_front && image->double_buffered;
  if (separate_front)
    touch_back_buffer();
  if (chosen != wanted || separate_front)
    GL.ReadBuffer(wanted);
  const char *missing = read_bound_window(read);
  if (chosen != wanted)
    GL.ReadBuffer(chosen);
  ds_bind_framebuffer(false, previous);

  if (reads_elsewhere)
    context->system->make_current(context, context->handle, context->draw_surface,
                                  context->read_surface);
  return missing;
}

/* glGetTexImage gives luminance and intensity in red alone. */
static void
spread_red(const Read *read)
{
  size_t size = ds_scalar_size(read->pixel->scalar);
  size_t channels = read->format->layout == DS_LAYOUT_INTENSITY ? 4 : 3;
  for (uint8_t *pixel = read->pixels; pixel < read->pixels + read->count * 4 * size;
       pixel += 4 * size)
    for (size_t channel = 1; channel < channels; channel++)
      memcpy(pixel + channel * size, pixel, size);
}

static bool
get_level(const Read *read, void *into)
{
  const DsImage *image = read->image;
  GLuint previous = ds_bind_texture(image->target, image->name);
  ds_guard_plain_reads();
  ds_guard_failed();
  GL.GetTexImage(image->target == GL_TEXTURE_CUBE_MAP
                     ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)read->key.layer
                     : image->target,
                 read->key.level, transfer_format(read, read->pixel->channels),
                 types[read->pixel->scalar], into);
  bool failed = ds_guard_failed();
  ds_bind_texture(image->target, previous);
  return !failed;
}

/* For a part of what glGetTexImage gives, which is `layers` layers. */
static const char *
get_part_of_level(const Read *read, int layers)
{
  const DsImage *image = read->image;
  const DsImageLevel *level = ds_image_level(image, read->key.level);
  size_t size = ds_pixel_format_size(read->pixel);
  uint64_t layer_size = (uint64_t)level->width * (uint64_t)level->height * size;
  uint64_t total = layer_size * (uint64_t)layers;

  if (layers == 1 || whole_level.serial != image->serial ||
      whole_level.aspect != read->key.aspect || whole_level.level != read->key.level) {
    ds_readback_forget();
    ds_buffer_reset(&whole_level.pixels);
    if (total > MAX_LEVEL_BYTES || !ds_buffer_grow(&whole_level.pixels, (size_t)total))
      return N_("It is too large to read at once.");
    if (!get_level(read, whole_level.pixels.data))
      return REFUSED;
    whole_level.serial = image->serial;
    whole_level.aspect = read->key.aspect;
    whole_level.level = read->key.level;
  }

  const uint8_t *layer =
      whole_level.pixels.data + (layers == 1 ? 0 : (size_t)read->key.layer * layer_size);
  size_t row_size = (size_t)read->rect.width * size;
  for (size_t y = 0; y < (size_t)read->rect.height; y++)
    memcpy(read->pixels + y * row_size,
           layer +
               ((y + (size_t)read->rect.y) * (size_t)level->width + (size_t)read->rect.x) * size,
           row_size);
  return NULL;
}

static const char *
get_texture_image(const Read *read)
{
  const DsImageLevel *level = ds_image_level(read->image, read->key.level);
  int layers = read->image->target == GL_TEXTURE_CUBE_MAP ? 1 : level->layers;
  bool whole = layers == 1 && read->count == (size_t)level->width * (size_t)level->height;
  const char *missing = !whole                          ? get_part_of_level(read, layers)
                        : get_level(read, read->pixels) ? NULL
                                                        : REFUSED;
  if (!missing &&
      (read->format->layout == DS_LAYOUT_LUMINANCE || read->format->layout == DS_LAYOUT_INTENSITY))
    spread_red(read);
  return missing;
}

static const char *
read_buffer_texture(Read *read)
{
  size_t texel_size = ds_format_bits(read->format) / 8;
  if (read->format->layout != DS_LAYOUT_PLAIN)
    return N_("Its format is a legacy one; see its buffer instead.");
  const char *missing = ds_range_read(
      read->image->buffer, read->image->buffer_offset + (size_t)read->rect.x * texel_size,
      read->count * texel_size, &scratch);
  if (missing)
    return missing;
  memset(read->pixels, 0, read->count * ds_pixel_format_size(read->pixel));
  ds_format_convert(read->pixel, read->pixels, read->pixel->scalar,
                    (unsigned)(texel_size / ds_scalar_size(read->pixel->scalar)), scratch.data,
                    scratch.length / texel_size);
  if (read->image->levels[0].width == DS_IMAGE_MAX_SIDE)
    read->note = N_("Only the first 32768 texels are shown; its buffer has them all.");
  return NULL;
}

static const char *
read_texture(Read *read, bool often)
{
  const DsImage *image = read->image;
  if (image->target == GL_TEXTURE_BUFFER)
    return read_buffer_texture(read);
  if (image->samples)
    return read->key.sample < 0 ? copy_attached(read) : sample(read);

  bool attachable = !read->format->compressed && read->format->layout == DS_LAYOUT_PLAIN &&
                    image->target != GL_TEXTURE_EXTERNAL_OES;
  if (attachable && (GL.es || often || read->key.aspect == DS_ASPECT_STENCIL) &&
      read_attached(read))
    return NULL;
  return GL.es ? sample(read) : get_texture_image(read);
}

static const char *
read_plane(Read *read, bool often)
{
  const DsImage *image = read->image;
  if (!image->kind)
    return read_window(read);
  if (image->name && !(image->target ? GL.IsTexture : GL.IsRenderbuffer)(image->name))
    return N_("The program deleted it before it could be read.");
  if (image->target)
    return read_texture(read, often);
  if (read->key.sample >= 0 && (GL.es || !HAS(TEXTURE_MULTISAMPLE)))
    return N_("This version of GL gives a renderbuffer's samples only resolved.");
  return (!image->samples || image->implicit_resolve) && read_attached(read) ? NULL
                                                                             : copy_attached(read);
}

DsReadback
ds_readback(const DsImage *image, const DsPlaneKey *key, DsRect rect, bool often, DsBuffer *out)
{
  const DsImageLevel *level = ds_image_level(image, key->level);
  Read read = {image,
               *key,
               rect,
               &level->format,
               &level->format.aspects[key->aspect],
               (size_t)rect.width * (size_t)rect.height,
               NULL,
               NULL,
               false};

  if (image->missing)
    return (DsReadback){.missing = image->missing};
  if (!read.count || !read.pixel->channels || key->layer < 0 || key->layer >= level->layers ||
      (image->target == GL_TEXTURE_CUBE_MAP && !(level->faces >> key->layer & 1)))
    return (DsReadback){.missing = N_("The program has not given it any storage.")};
  if (level->width > DS_IMAGE_MAX_SIDE || level->height > DS_IMAGE_MAX_SIDE ||
      (uint64_t)read.count * ds_pixel_format_size(read.pixel) > MAX_LEVEL_BYTES)
    return (DsReadback){.missing = N_("It is larger than 1 GiB, or than 32768 pixels on a side.")};

  ds_buffer_reset(out);
  read.pixels = ds_buffer_grow(out, read.count * ds_pixel_format_size(read.pixel));
  const char *missing = read.pixels ? read_plane(&read, often) : DS_NO_MEMORY;
  return (DsReadback){missing, read.note, read.direct && !image->samples};
}
