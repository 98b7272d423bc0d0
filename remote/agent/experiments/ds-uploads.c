/* Uploads skipped. Only one that repeats an earlier frame's is dropped, so that what the program
 * loads once is still there when the experiment ends. */
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/track/ds-track.h"
#include "remote/agent/util/ds-map.h"

#include <stdlib.h>

#define MAX_REGIONS 65536

static DsMap first_written; /* the frame, by a hash of the object and the region */

DsObject *
ds_call_texture(const DsCall *call)
{
  const DsArg *name = ds_call_arg(call, "texture");
  if (ds_call_arg(call, "texunit"))
    return NULL;
  return name ? ds_object_find(DS_OBJECT_TEXTURE, (GLuint)name->i)
              : ds_track_bound_texture((GLenum)ds_call_int(call, "target", 0));
}

GLuint
ds_call_buffer(const DsCall *call)
{
  GLenum target = (GLenum)ds_call_int(call, "writeTarget", ds_call_int(call, "target", 0));
  return target ? ds_bound_buffer(target)
                : (GLuint)ds_call_int(call, "writeBuffer", ds_call_int(call, "buffer", 0));
}

/* `fills` says that this call writes the region, if it is let through. */
static bool
was_filled_before(const int64_t *region, size_t count, bool fills)
{
  uint64_t key = 1;
  for (size_t i = 0; i < count; i++)
    key = ds_mix(key, (uint64_t)region[i]);
  key |= 1;
  if (first_written.count > MAX_REGIONS)
    ds_map_clear(&first_written, free);

  uint64_t *frame = fills ? ds_map_get_or_add(&first_written, key, sizeof *frame)
                          : ds_map_get(&first_written, key);
  if (frame && !*frame)
    *frame = ds_running.frame + 1;
  return frame && *frame <= ds_running.frame;
}

void
ds_uploads_skip_texture(DsHooked *hooked)
{
  static const char *const names[] = {"target",  "level", "xoffset", "yoffset",
                                      "zoffset", "width", "height",  "depth"};
  const DsCall *call = hooked->call;
  const DsObject *texture = ds_call_texture(call);
  int64_t level = ds_call_int(call, "level", -1), region[DS_COUNT_OF(names) + 1];
  if (!texture || level < 0 || level >= DS_MAX_LEVELS)
    return;

  /* One that changes the size or the format is no update. */
  const DsLevelSize *size = &texture->image.levels[level];
  if (!ds_call_arg(call, "xoffset") &&
      (ds_call_int(call, "internalformat", 0) != texture->image.format ||
       ds_call_int(call, "width", 0) != size->width ||
       ds_call_int(call, "height", 1) != size->height ||
       ds_call_int(call, "depth", 1) != size->depth))
    return;

  region[0] = (int64_t)texture->serial;
  for (size_t i = 0; i < DS_COUNT_OF(names); i++)
    region[i + 1] = ds_call_int(call, names[i], 0);
  hooked->skip = was_filled_before(region, DS_COUNT_OF(region), true);
}

/* Stale indices or commands could make the driver read outside the program's arrays. */
void
ds_uploads_skip_buffer(DsHooked *hooked, GLuint buffer)
{
  const DsCall *call = hooked->call;
  const DsObject *object = ds_object_find(DS_OBJECT_BUFFER, buffer);
  const DsArg *size = ds_call_arg(call, "size"), *offset = ds_call_arg(call, "offset");
  if (!object || !size || !ds_call_arg(call, "data") || ds_call_arg(call, "format") ||
      ds_call_int(call, "target", GL_ARRAY_BUFFER) != GL_ARRAY_BUFFER ||
      buffer == ds_bound_buffer(GL_ELEMENT_ARRAY_BUFFER) ||
      buffer == ds_bound_buffer(GL_DRAW_INDIRECT_BUFFER) ||
      (!offset && (uint64_t)size->i != object->bytes))
    return;
  const int64_t region[] = {(int64_t)object->serial, (int64_t)object->bytes,
                            offset ? offset->i : 0};
  hooked->skip =
      was_filled_before(region, DS_COUNT_OF(region), ds_call_pointer(call, "data") != NULL);
}
