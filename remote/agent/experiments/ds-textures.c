/* The textures that a draw samples: tiny stand-ins for them, and plain filtering. */
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/experiments/ds-changes.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/track/ds-track.h"

#include <string.h>

#define N_FIXED_TARGETS 6 /* the first of ds_texture_targets */
#define N_FACES 6
#define LIGHT 0xf0
#define DARK 0x70

static int
count_fixed_units(void)
{
  if (!HAS(FIXED_FUNCTION))
    return 0;
  return HAS(MULTITEXTURE) ? DS_MIN(ds_get_int(GL_MAX_TEXTURE_UNITS), DS_MAX_SAMPLERS) : 1;
}

static size_t
add_sampled(DsSampled *sampled, int unit, const DsTextureTarget *target, bool gives_color)
{
  ds_select_unit(unit);
  *sampled = (DsSampled){unit, target, ds_bound_texture(target), gives_color};
  return 1;
}

/* An assembly program samples whatever it names, enabled or not. */
static size_t
find_fixed(DsSampled *sampled)
{
  bool assembly = HAS(ARB_FRAGMENT_PROGRAM) && GL.IsEnabled(GL_FRAGMENT_PROGRAM_ARB);
  size_t count = 0;
  for (int unit = 0, units = count_fixed_units(); unit < units; unit++) {
    ds_select_unit(unit);
    for (const DsTextureTarget *row = ds_texture_targets;
         row < ds_texture_targets + N_FIXED_TARGETS && count < DS_MAX_SAMPLERS; row++) {
      if (!GL.has[row->feature] ||
          !(assembly ? ds_bound_texture(row) != 0 : GL.IsEnabled(row->target)))
        continue;
      count += add_sampled(sampled + count, unit, row, true);
      if (!assembly)
        break;
    }
  }
  return count;
}

size_t
ds_textures_sampled(const DsDraw *draw, DsSampled sampled[DS_MAX_SAMPLERS])
{
  size_t count = 0;
  if (!draw->facts)
    return find_fixed(sampled);
  for (size_t i = 0; i < draw->facts->n_samplers; i++) {
    const DsSampler *sampler = &draw->facts->samplers[i];
    const DsTextureTarget *target = ds_texture_target(sampler->target);
    GLint unit = 0;
    GL.GetUniformiv(draw->program->name, sampler->location, &unit);
    if (target && (target->mipmapped || target->target == GL_TEXTURE_RECTANGLE))
      count += add_sampled(sampled + count, unit, target, sampler->gives_color);
  }
  return count;
}

void
ds_textures_disable_fixed(void)
{
  for (int unit = 0, units = count_fixed_units(); unit < units; unit++)
    for (size_t i = 0; i < N_FIXED_TARGETS; i++)
      if (GL.has[ds_texture_targets[i].feature])
        ds_change((DsStateKey){DS_CHANGE_CAPABILITY, ds_texture_targets[i].target, 0, unit},
                  (DsStateValues){{false}});
}

static void
unpack_plainly(void)
{
  static const GLenum names[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
                                 GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};
  if (HAS(PIXEL_BUFFERS))
    ds_change((DsStateKey){.kind = DS_CHANGE_BUFFER, .target = GL_PIXEL_UNPACK_BUFFER},
              (DsStateValues){{0}});
  /* Where one is unknown, asking for it fails and gives 0, so nothing is changed. */
  for (size_t i = 0; i < DS_COUNT_OF(names); i++)
    ds_change((DsStateKey){.kind = DS_CHANGE_UNPACKING, .name = names[i]}, (DsStateValues){{0}});
  ds_guard_failed();
}

static void
upload(GLenum target, int level)
{
  uint8_t texels[N_FACES * 4][4];
  int size = 2 >> level,
      height = target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY ? 1 : size;
  int depth = target == GL_TEXTURE_CUBE_MAP_ARRAY ? N_FACES : 1;
  for (size_t i = 0; i < DS_COUNT_OF(texels); i++) {
    memset(texels[i], level ? (LIGHT + DARK) / 2 : (i ^ i >> 1) & 1 ? DARK : LIGHT, 3);
    texels[i][3] = 0xff;
  }

  if (target == GL_TEXTURE_1D)
    GL.TexImage1D(target, level, GL_RGBA, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY || depth > 1)
    GL.TexImage3D(target, level, GL_RGBA, size, size, depth, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  else
    GL.TexImage2D(target, level, GL_RGBA, size, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);

  if (ds_guard_failed())
    return;

  /* A capture needs its size, but it is neither the program's creation nor its memory. */
  DsTally *tally = &ds_thread.context->tally;
  uint64_t created = tally->counts[DS_COUNTER_TEXTURES_CREATED];
  ds_track_texture_image(target, level, GL_RGBA, GL_UNSIGNED_BYTE, size, height, depth);
  tally->counts[DS_COUNTER_TEXTURES_CREATED] = created;
  DsObject *object = ds_track_bound_texture(target);
  if (object)
    ds_object_set_bytes(object, 0);
}

/* Fills the texture that is bound. It has mip levels, since a sampler object may ask for them. */
static void
fill_stand_in(const DsTextureTarget *row)
{
  size_t mark = ds_changes_mark();
  bool cube = row->target == GL_TEXTURE_CUBE_MAP;
  unpack_plainly();
  for (int level = 0; level <= row->mipmapped; level++)
    for (GLenum face = 0; face < (cube ? N_FACES : 1); face++)
      upload(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : row->target, level);
  GL.TexParameteri(row->target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  GL.TexParameteri(row->target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  ds_changes_undo(mark, false);
}

void
ds_stand_in_delete(GLuint *name)
{
  if (!*name)
    return;
  GL.DeleteTextures(1, name);
  ds_object_forget(DS_OBJECT_TEXTURE, *name);
  *name = 0;
}

void
ds_textures_shrink(const DsDraw *draw)
{
  DsSampled sampled[DS_MAX_SAMPLERS];
  DsOwnObjects *own = ds_own_objects();
  size_t count = own ? ds_textures_sampled(draw, sampled) : 0;
  for (const DsSampled *item = sampled; item < sampled + count; item++) {
    const DsTextureTarget *row = item->target;
    /* A texture that another context has deleted could not be bound again. */
    if (!item->gives_color || row->target == GL_TEXTURE_EXTERNAL_OES ||
        (item->texture && !GL.IsTexture(item->texture)))
      continue;
    GLuint *name = &own->stand_ins[row - ds_texture_targets];
    bool is_new = !*name;
    if (is_new)
      GL.GenTextures(1, name);
    ds_change((DsStateKey){DS_CHANGE_TEXTURE, 0, row->target, item->unit},
              (DsStateValues){{*name}});
    if (is_new)
      fill_stand_in(row);
  }
}

void
ds_textures_filter_plainly(const DsDraw *draw)
{
  DsSampled sampled[DS_MAX_SAMPLERS];
  size_t count = ds_textures_sampled(draw, sampled);
  for (const DsSampled *item = sampled; item < sampled + count; item++) {
    ds_select_unit(item->unit);
    GLuint sampler = HAS(SAMPLERS) ? (GLuint)ds_get_int(GL_SAMPLER_BINDING) : 0;
    DsStateKey key = {sampler ? DS_CHANGE_SAMPLER_PARAMETER : DS_CHANGE_TEXTURE_PARAMETER,
                      GL_TEXTURE_MIN_FILTER, sampler ? sampler : item->target->target, item->unit};
    bool mipmapped = ds_state_get(key).at[0] >= GL_NEAREST_MIPMAP_NEAREST;
    ds_change(key, (DsStateValues){{mipmapped ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST}});
    key.name = GL_TEXTURE_MAG_FILTER;
    ds_change(key, (DsStateValues){{GL_NEAREST}});
    key.name = GL_TEXTURE_MAX_ANISOTROPY;
    if (HAS(ANISOTROPY))
      ds_change(key, (DsStateValues){{1}});
  }
}
