/* 16-bit colour targets. A texture is known to be a target only once it is attached, so it is made
 * again then, unless the program has put something in it. */
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/experiments/ds-changes.h"
#include "remote/agent/experiments/ds-render-targets.h"
#include "remote/agent/images/ds-image.h"
#include "remote/agent/track/ds-track.h"
#include "remote/agent/util/ds-map.h"

#include <string.h>

typedef struct {
  GLenum internal, format, type;
} Shallow;

typedef struct {
  bool is_empty, is_target;
} Texture;

static DsMap textures; /* by serial */

static bool
find_shallow(int64_t internal, int64_t type, Shallow *shallow)
{
  bool sized = !GL.es || HAS(GL3);
  if ((internal == GL_RGBA || internal == GL_RGB) && type && type != GL_UNSIGNED_BYTE && GL.es)
    return false;
  if (internal == GL_RGBA || internal == GL_RGBA8 || internal == GL_RGB10_A2)
    *shallow = (Shallow){GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4};
  else if (internal == GL_RGB || internal == GL_RGB8)
    *shallow =
        (Shallow){GL.es || GL.version >= 41 ? GL_RGB565 : GL_RGB5, GL_RGB, GL_UNSIGNED_SHORT_5_6_5};
  else
    return false;
  if (type && !sized)
    shallow->internal = shallow->format;
  return true;
}

static Texture *
know(const DsObject *object)
{
  return object ? ds_map_get_or_add(&textures, object->serial, sizeof(Texture)) : NULL;
}

static void
before_attach(const DsCall *call)
{
  Shallow shallow;
  DsObject *object = ds_object_find(DS_OBJECT_TEXTURE, (GLuint)ds_call_int(call, "texture", 0));
  Texture *texture = know(object);
  if (!texture || !texture->is_empty || object->image.target != GL_TEXTURE_2D ||
      object->image.levels[1].width ||
      !find_shallow(object->image.format, object->image.type, &shallow))
    return;
  *texture = (Texture){.is_target = true};

  size_t mark = ds_changes_mark();
  DsLevelSize size = object->image.levels[0];
  ds_guard_enter();
  if (HAS(PIXEL_BUFFERS))
    ds_change((DsStateKey){.kind = DS_CHANGE_BUFFER, .target = GL_PIXEL_UNPACK_BUFFER},
              (DsStateValues){{0}});
  ds_change((DsStateKey){DS_CHANGE_TEXTURE, 0, GL_TEXTURE_2D, DS_NO_UNIT},
            (DsStateValues){{object->name}});
  GL.TexImage2D(GL_TEXTURE_2D, 0, (GLint)shallow.internal, size.width, size.height, 0,
                shallow.format, shallow.type, NULL);
  if (!ds_guard_failed()) {
    object->image.format = shallow.internal;
    object->image.type = shallow.type;
    ds_track_texture_size(object);
  }
  ds_changes_undo(mark, false);
  ds_guard_leave();
  if (ds_is_capturing())
    ds_images_forget_shapes();
}

static void
before_upload(const DsHooked *hooked)
{
  Shallow shallow;
  const DsCall *call = hooked->call;
  Texture *texture = know(ds_call_texture(call));
  if (!texture)
    return;
  texture->is_empty = strcmp(call->function->name, "glTexImage2D") == 0 &&
                      !ds_call_pointer(call, "pixels") && !ds_bound_buffer(GL_PIXEL_UNPACK_BUFFER);
  if (!texture->is_empty || !texture->is_target ||
      !find_shallow(ds_call_int(call, "internalformat", 0), ds_call_int(call, "type", 0), &shallow))
    return;
  ds_hooked_arg(hooked, "internalformat")->i = shallow.internal;
  ds_hooked_arg(hooked, "format")->i = shallow.format;
  ds_hooked_arg(hooked, "type")->i = shallow.type;
}

/* Immutable storage cannot be made again, so any that has no mip levels is taken for a target. */
static void
before_storage(const DsHooked *hooked)
{
  Shallow shallow;
  const DsCall *call = hooked->call;
  DsArg *internal = ds_hooked_arg(hooked, "internalformat");
  if (!internal || !ds_call_arg(call, "height") || ds_call_arg(call, "depth") ||
      ds_call_arg(call, "memory") || ds_call_int(call, "levels", 1) != 1 ||
      !find_shallow(internal->i, 0, &shallow))
    return;
  internal->i = shallow.internal;
  if (GL.es && ds_call_int(call, "samples", 0) > 0)
    ds_experiment_falls_short(DS_EXPERIMENT_COLOR_16BIT,
                              N_("OpenGL ES cannot resolve a multisampled 16-bit target into a "
                                 "32-bit window."));
}

void
ds_shallow_before(DsHooked *hooked)
{
  if (!ds_can_inspect())
    return;
  ds_capture_lock();
  if (hooked->role == DS_ROLE_ATTACH)
    before_attach(hooked->call);
  else if (hooked->role == DS_ROLE_STORAGE)
    before_storage(hooked);
  else
    before_upload(hooked);
  ds_capture_unlock();
}

void
ds_shallow_check_window(void)
{
  static unsigned checked;
  const DsContext *context = ds_thread.context;
  if (!ds_can_inspect() || !context->surface->handle || context->surface->id == checked)
    return;
  checked = context->surface->id;

  ds_guard_enter();
  int red = ds_window_bits(false);
  ds_guard_leave();
  if (red >= 8)
    ds_experiment_falls_short(DS_EXPERIMENT_COLOR_16BIT,
                              N_("The window keeps its depth of colour, so only off-screen "
                                 "targets have 16 bits."));
}
