/* A weaker device: what the program is told of its GL, and what it is refused. */
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/link/ds-log.h"
#include "remote/agent/track/ds-track.h"
#include "remote/agent/util/ds-map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEBIBYTE (UINT64_C(1) << 20)
#define BEYOND_ANY_DRIVER (1 << 24)

/* Set before the program starts; 0 or empty for no limit. */
static struct {
  int version; /* 33 for 3.3 */
  char hidden[DS_EXPERIMENT_ARGUMENT_SIZE];
  int texture_size;
  uint64_t budget;
} device;

/* What one context shows. The program may keep pointers to it, so it is never freed. */
typedef struct {
  char version[256], shading_version[256];
  DsBuffer names;   /* of the extensions that are left, as one string */
  DsBuffer indices; /* the driver's GLuint for each of them */
} Face;

static DsMap faces; /* by the context's id, under the contexts' lock */

static Face *
current_face(void)
{
  ds_contexts_lock();
  Face *face = ds_map_get_or_add(&faces, ds_thread.context->id, sizeof *face);
  ds_contexts_unlock();
  return face;
}

static bool
is_hidden(const char *name, size_t length)
{
  for (const char *at = device.hidden; *at; at += *at == '+') {
    size_t size = strcspn(at, "+*");
    size_t skipped = !ds_starts_with(at, "GL_") && ds_starts_with(name, "GL_") ? strlen("GL_") : 0;
    bool is_prefix = at[size] == '*';
    if ((is_prefix ? size <= length - skipped : size == length - skipped) &&
        memcmp(at, name + skipped, size) == 0)
      return true;
    at += size + is_prefix;
  }
  return false;
}

static const char *
visible_names(Face *face, const char *all)
{
  if (face->names.length)
    return (const char *)face->names.data;
  for (size_t length; *(all += strspn(all, " ")); all += length) {
    length = strcspn(all, " ");
    if (!is_hidden(all, length))
      ds_buffer_append(&face->names, all, length + (all[length] == ' '));
  }
  ds_buffer_append(&face->names, "", 1);
  return (const char *)face->names.data;
}

static size_t
count_visible(Face *face)
{
  GLint count = face->indices.length ? 0 : ds_get_int(GL_NUM_EXTENSIONS);
  for (GLuint i = 0; (GLint)i < count; i++) {
    const char *name = (const char *)GL.GetStringi(GL_EXTENSIONS, i);
    if (name && !is_hidden(name, strlen(name)))
      ds_buffer_append(&face->indices, &i, sizeof i);
  }
  return face->indices.length / sizeof(GLuint);
}

static bool
is_lowered(void)
{
  return device.version && device.version < GL.version;
}

static int
shading_version(void)
{
  static const int desktop[][2] = {{32, 150}, {31, 140}, {30, 130}, {21, 120}, {0, 110}};
  if (GL.es)
    return device.version >= 30 ? device.version * 10 : 100;
  size_t row = 0;
  while (device.version < desktop[row][0])
    row++;
  return device.version >= 33 ? device.version * 10 : desktop[row][1];
}

/* Keeps the words on either side of the number. */
static const char *
renumber(char out[256], const char *text, int major, int minor, int minor_digits)
{
  int before = (int)strcspn(text, "0123456789");
  if (!*out)
    snprintf(out, 256, "%.*s%d.%0*d%s", before, text, major, minor_digits, minor,
             text + before + strspn(text + before, "0123456789."));
  return out;
}

static void
change_string(DsCall *call)
{
  const char *text = call->result.p;
  Face *face = text ? current_face() : NULL;
  int64_t name = call->args[0].i;
  if (face && name == GL_VERSION && is_lowered())
    call->result.p = renumber(face->version, text, device.version / 10, device.version % 10, 1);
  else if (face && name == GL_SHADING_LANGUAGE_VERSION && is_lowered())
    call->result.p =
        renumber(face->shading_version, text, shading_version() / 100, shading_version() % 100, 2);
  else if (face && name == GL_EXTENSIONS && *device.hidden)
    call->result.p = visible_names(face, text);
}

static void
choose_extension(DsArg *index)
{
  Face *face = current_face();
  GLuint real = UINT32_MAX;
  if (!face)
    return;
  if ((size_t)index->i < count_visible(face))
    memcpy(&real, face->indices.data + (size_t)index->i * sizeof real, sizeof real);
  index->i = real;
}

static uint64_t
used_bytes(void)
{
  return ds_objects_bytes(DS_OBJECT_TEXTURE) + ds_objects_bytes(DS_OBJECT_RENDERBUFFER) +
         ds_objects_bytes(DS_OBJECT_BUFFER);
}

/* The most that the device says for a query, or -1 where the driver's answer stands. */
static int64_t
limit_of(GLenum name)
{
  Face *face;
  switch (name) {
  case GL_MAJOR_VERSION:
    return is_lowered() && HAS(GL3) ? device.version / 10 : -1;
  case GL_MINOR_VERSION:
    return is_lowered() && HAS(GL3) ? device.version % 10 : -1;
  case GL_NUM_EXTENSIONS:
    return *device.hidden && HAS(GL3) && (face = current_face()) ? (int64_t)count_visible(face)
                                                                 : -1;
  case GL_MAX_TEXTURE_SIZE:
  case GL_MAX_3D_TEXTURE_SIZE:
  case GL_MAX_CUBE_MAP_TEXTURE_SIZE:
  case GL_MAX_RECTANGLE_TEXTURE_SIZE:
  case GL_MAX_RENDERBUFFER_SIZE:
    return device.texture_size ? device.texture_size : -1;
  case GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX:
  case GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX:
    return device.budget ? (int64_t)(device.budget / 1024) : -1;
  case GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX:
  case GL_VBO_FREE_MEMORY_ATI:
  case GL_TEXTURE_FREE_MEMORY_ATI:
  case GL_RENDERBUFFER_FREE_MEMORY_ATI:
    return device.budget ? (int64_t)((device.budget - DS_MIN(used_bytes(), device.budget)) / 1024)
                         : -1;
  default:
    return -1;
  }
}

static void
change_number(const DsCall *call)
{
  GLenum name = (GLenum)call->args[0].i;
  DsScalar scalar = call->function->params[1].scalar;
  void *out = (void *)call->args[1].p;
  int64_t limit = out ? limit_of(name) : -1;
  if (limit < 0 || (name != GL_MINOR_VERSION && ds_scalar_read(scalar, out, 0) <= (double)limit))
    return;
  if (scalar == DS_SCALAR_I32)
    *(GLint *)out = (GLint)limit;
  else if (scalar == DS_SCALAR_I64)
    *(GLint64 *)out = limit;
  else if (scalar == DS_SCALAR_F32)
    *(GLfloat *)out = (GLfloat)limit;
  else if (scalar == DS_SCALAR_F64)
    *(GLdouble *)out = (GLdouble)limit;
}

static bool
is_proxy(GLenum target)
{
  return target && target != GL_RENDERBUFFER && !ds_texture_target(target);
}

/* The driver is asked for a size that it refuses too, so the program gets GL's own answer. */
static void
limit_size(const DsHooked *hooked, GLenum target)
{
  const DsCall *call = hooked->call;
  int64_t level = ds_call_int(call, "level", 0), size = ds_call_int(call, "width", 0);
  if (target != GL_TEXTURE_1D_ARRAY)
    size = DS_MAX(size, ds_call_int(call, "height", 0));
  if (target == GL_TEXTURE_3D)
    size = DS_MAX(size, ds_call_int(call, "depth", 0));
  if (level < 0 || level >= DS_MAX_LEVELS || size <= DS_MAX(device.texture_size >> level, 1))
    return;
  ds_hooked_arg(hooked, "width")->i = is_proxy(target) ? BEYOND_ANY_DRIVER : -1;
  if (!is_proxy(target))
    ds_experiment_falls_short(DS_EXPERIMENT_MAX_TEXTURE_SIZE,
                              N_("The program asked for a larger image, and was refused."));
}

static uint64_t
image_bytes(const DsCall *call, int64_t width, int64_t height, int64_t depth)
{
  GLenum format =
      (GLenum)ds_call_int(call, "internalformat", ds_call_int(call, "internalFormat", 0));
  return ds_image_bytes(format, (GLenum)ds_call_int(call, "type", 0), (int)width, (int)height) *
         (uint64_t)DS_MAX(depth, 0) * (uint64_t)DS_MAX(ds_call_int(call, "samples", 1), 1);
}

/* By how much a call would make the program's storage grow. */
static int64_t
image_growth(const DsCall *call, GLenum target)
{
  int64_t width = ds_call_int(call, "width", 0), height = ds_call_int(call, "height", 1);
  int64_t depth = ds_call_int(call, "depth", 1), level = ds_call_int(call, "level", -1), bytes = 0;
  int64_t levels = DS_MIN(ds_call_int(call, "levels", 1), DS_MAX_LEVELS);
  for (int64_t i = 0; i < levels && width > 0; i++)
    bytes += (int64_t)image_bytes(call, DS_MAX(width >> i, 1), DS_MAX(height >> i, 1),
                                  target == GL_TEXTURE_3D ? DS_MAX(depth >> i, 1) : depth);
  if (strstr(call->function->name, "Renderbuffer")) {
    int64_t name = ds_call_int(call, "renderbuffer", ds_get_int(GL_RENDERBUFFER_BINDING));
    const DsObject *old = ds_object_find(DS_OBJECT_RENDERBUFFER, (GLuint)name);
    return bytes - (old ? (int64_t)old->bytes : 0);
  }

  const DsObject *old = ds_call_texture(call);
  if (level < 0 || level >= DS_MAX_LEVELS)
    return bytes * (target == GL_TEXTURE_CUBE_MAP ? 6 : 1) - (old ? (int64_t)old->bytes : 0);
  const DsLevelSize *size = old ? &old->image.levels[level] : NULL;
  if (size && size->faces >> DS_MAX(ds_cube_face(target), 0) & 1)
    bytes -=
        (int64_t)ds_image_bytes(old->image.format, old->image.type, size->width, size->height) *
        size->depth;
  return bytes;
}

static void
keep_to_budget(DsHooked *hooked, int64_t growth)
{
  DsContext *context = ds_thread.context;
  if (growth <= 0 || used_bytes() + (uint64_t)growth <= device.budget)
    return;
  hooked->skip = true;
  ds_guard_take_error();
  if (!context->held_error)
    context->held_error = GL_OUT_OF_MEMORY;
  ds_log(DS_LOG_WARNING,
         "%s would pass the video-memory budget, so it failed with GL_OUT_OF_MEMORY.",
         hooked->call->function->name);
  ds_experiment_falls_short(DS_EXPERIMENT_MEMORY_BUDGET,
                            N_("The program asked for more memory, and was refused."));
}

static void
before_image(DsHooked *hooked)
{
  const DsCall *call = hooked->call;
  GLenum target = (GLenum)ds_call_int(call, "target", 0);
  if (DS_IS_ON(COLOR_16BIT))
    ds_shallow_before(hooked);
  if (!ds_call_arg(call, "width") || ds_call_arg(call, "xoffset"))
    return;
  if (device.texture_size)
    limit_size(hooked, target);
  if (device.budget && !is_proxy(target) && ds_can_inspect())
    keep_to_budget(hooked, image_growth(call, target));
}

static void
before(DsHooked *hooked)
{
  const DsCall *call = hooked->call;
  if (!ds_can_query())
    return;
  if (hooked->role == DS_ROLE_GET_STRING) {
    if (call->function->n_params == 2 && call->args[0].i == GL_EXTENSIONS && *device.hidden &&
        HAS(GL3))
      choose_extension(&hooked->args[1]);
  } else if (hooked->role == DS_ROLE_BUFFER_WRITE) {
    if (!device.budget || !(ds_call_arg(call, "usage") || ds_call_arg(call, "flags")))
      return;
    const DsObject *old = ds_object_find(DS_OBJECT_BUFFER, ds_call_buffer(call));
    keep_to_budget(hooked, ds_call_int(call, "size", 0) - (old ? (int64_t)old->bytes : 0));
  } else if (hooked->role != DS_ROLE_GET_NUMBER) {
    before_image(hooked);
  }
}

static void
after(DsHooked *hooked)
{
  if (hooked->role == DS_ROLE_GET_STRING && hooked->call->function->n_params == 1 && ds_can_query())
    change_string(hooked->call);
  else if (hooked->role == DS_ROLE_GET_NUMBER && ds_can_query())
    change_number(hooked->call);
}

#define IMAGE_EVENTS (DS_ROLE_BIT(TEXTURE_IMAGE) | DS_ROLE_BIT(COPY_TEXTURE))

static const DsDrawHook hook = {
    .events = IMAGE_EVENTS,
    .others = IMAGE_EVENTS | DS_ROLE_BIT(STORAGE) | DS_ROLE_BIT(ATTACH) |
              DS_ROLE_BIT(BUFFER_WRITE) | DS_ROLE_BIT(GET_STRING) | DS_ROLE_BIT(GET_NUMBER),
    .before = before,
    .after = after,
};

void
ds_device_choose(const DsExperimentChoice *choice)
{
  const char *argument = choice->argument;
  if (choice->experiment == DS_EXPERIMENT_GL_VERSION)
    device.version = (argument[0] - '0') * 10 + argument[2] - '0';
  else if (choice->experiment == DS_EXPERIMENT_HIDE_EXTENSIONS)
    memcpy(device.hidden, argument, sizeof device.hidden);
  else if (choice->experiment == DS_EXPERIMENT_MAX_TEXTURE_SIZE)
    device.texture_size = (int)ds_experiment_number(argument);
  else if (choice->experiment == DS_EXPERIMENT_MEMORY_BUDGET)
    device.budget = (uint64_t)ds_experiment_number(argument) * MEBIBYTE;
  ds_hook_set_now(DS_HOOK_DEVICE, &hook);
}

const int32_t *
ds_experiments_context_attributes(const int32_t *attributes, bool egl,
                                  int32_t room[DS_MAX_WINDOW_ATTRIBUTES])
{
  const int32_t major = egl ? 0x3098 : 0x2091, minor = egl ? 0x30FB : 0x2092,
                end = egl ? 0x3038 : 0;
  int64_t asked = 0;
  for (const int32_t *pair = attributes; device.version && pair && pair[0] != end; pair += 2)
    asked += pair[0] == major ? 10 * (int64_t)pair[1] : pair[0] == minor ? pair[1] : 0;
  if (!attributes || asked <= device.version)
    return attributes;

  size_t count = 0;
  for (; attributes[count] != end && count + 2 < DS_MAX_WINDOW_ATTRIBUTES; count += 2) {
    room[count] = attributes[count];
    room[count + 1] = attributes[count] == major ? 9 : attributes[count + 1];
  }
  room[count] = end;
  return room;
}
