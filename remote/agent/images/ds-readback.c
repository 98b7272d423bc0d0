/* Chooses the route, and takes those that need a framebuffer or a copy of the agent's. */
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/images/ds-helper.h"
#include "remote/agent/images/ds-readback-private.h"
#include "remote/agent/images/ds-sampling.h"

#define NO_HELPER N_("It can be read only from a second context, which could not be made.")

static const GLenum attachments[DS_N_ASPECTS] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT,
                                                 GL_STENCIL_ATTACHMENT};
static const GLbitfield blit_masks[DS_N_ASPECTS] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                                                    GL_STENCIL_BUFFER_BIT};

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
read_attached(DsRead *read)
{
  if (!HAS(FRAMEBUFFERS) || !ds_can_read_pixels(read) || !read->image->name)
    return false;
  Attached attached = attach(read->image, &read->key, false);
  bool done = attached.complete && ds_read_pixels(read);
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
blit(const DsRead *read)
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
copy_format(const DsRead *read)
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
sample(DsRead *read)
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
find_copy_obstacle(const DsRead *read)
{
  if (HAS(BLIT) && (ds_can_read_pixels(read) || HAS(TEXTURE_STORAGE)))
    return NULL;
  if (ds_can_read_pixels(read))
    return DS_READ_REFUSED;
  return read->key.aspect == DS_ASPECT_DEPTH
             ? N_("This GLES 2 driver can read depth only from a texture.")
             : N_("This GLES 2 driver cannot read stencil.");
}

/* Blits the framebuffer bound for reading to an image that can be read, which also resolves it. */
static const char *
read_through_copy(DsRead *read)
{
  DsImage copy = {.kind = DS_OBJECT_RENDERBUFFER,
                  .levels = {*ds_image_level(read->image, read->key.level)}};
  DsRead from_copy = *read;
  from_copy.image = &copy;
  from_copy.key.level = from_copy.key.layer = 0;
  if (read->key.sample >= 0 || !ds_can_read_pixels(read)) {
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

  const char *missing = !copied                     ? DS_READ_REFUSED
                        : copy.target               ? sample(&from_copy)
                        : read_attached(&from_copy) ? NULL
                                                    : DS_READ_REFUSED;
  (copy.target ? GL.DeleteTextures : GL.DeleteRenderbuffers)(1, &copy.name);
  read->note = from_copy.note;
  return missing;
}

static const char *
copy_attached(DsRead *read)
{
  /* Conditional rendering would skip the blit, and cannot be suspended. */
  bool elsewhere = ds_thread.context->conditional_render;
  if (find_copy_obstacle(read))
    return find_copy_obstacle(read);
  if (elsewhere && !ds_helper_enter())
    return NO_HELPER;
  Attached attached = attach(read->image, &read->key, false);
  const char *missing = attached.complete ? read_through_copy(read) : DS_READ_REFUSED;
  detach(&attached);
  if (elsewhere)
    ds_helper_leave();
  return missing;
}

static const char *
read_bound_window(DsRead *read)
{
  if (ds_can_read_pixels(read) && ds_read_pixels(read))
    return NULL;
  if (read->key.aspect == DS_ASPECT_COLOR || ds_thread.context->conditional_render)
    return DS_READ_REFUSED;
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
read_window(DsRead *read)
{
  DsContext *context = ds_thread.context;
  const DsImage *image = read->image;
  bool reads_elsewhere = context->read_surface != context->draw_surface;
  if (context->surface != image->surface || !image->surface->handle)
    return N_("Its surface is no longer current.");
  if (reads_elsewhere &&
      !context->system->make_current(context, context->handle, context->draw_surface,
                                     context->draw_surface))
    return DS_READ_REFUSED;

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

static const char *
read_texture(DsRead *read, bool often)
{
  const DsImage *image = read->image;
  if (image->target == GL_TEXTURE_BUFFER)
    return ds_read_buffer_texture(read);
  if (image->samples)
    return read->key.sample < 0 ? copy_attached(read) : sample(read);

  bool attachable = !read->format->compressed && read->format->layout == DS_LAYOUT_PLAIN &&
                    image->target != GL_TEXTURE_EXTERNAL_OES;
  if (attachable && (GL.es || often || read->key.aspect == DS_ASPECT_STENCIL) &&
      read_attached(read))
    return NULL;
  return GL.es ? sample(read) : ds_read_texture_image(read);
}

static const char *
read_plane(DsRead *read, bool often)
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
  DsRead read = {.image = image,
                 .key = *key,
                 .rect = rect,
                 .format = &level->format,
                 .pixel = &level->format.aspects[key->aspect],
                 .count = (size_t)rect.width * (size_t)rect.height};

  if (image->missing)
    return (DsReadback){.missing = image->missing};
  if (!read.count || !read.pixel->channels || key->layer < 0 || key->layer >= level->layers ||
      (image->target == GL_TEXTURE_CUBE_MAP && !(level->faces >> key->layer & 1)))
    return (DsReadback){.missing = N_("The program has not given it any storage.")};
  if (level->width > DS_IMAGE_MAX_SIDE || level->height > DS_IMAGE_MAX_SIDE ||
      (uint64_t)read.count * ds_pixel_format_size(read.pixel) > DS_MAX_LEVEL_BYTES)
    return (DsReadback){.missing = N_("It is larger than 1 GiB, or than 32768 pixels on a side.")};

  ds_buffer_reset(out);
  read.pixels = ds_buffer_grow(out, read.count * ds_pixel_format_size(read.pixel));
  const char *missing = read.pixels ? read_plane(&read, often) : DS_NO_MEMORY;
  return (DsReadback){missing, read.note, read.direct && !image->samples};
}

void
ds_readback_clear(void)
{
  ds_read_pixels_clear();
  ds_read_texture_clear();
}
