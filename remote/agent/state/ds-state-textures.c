/* The textures that an event samples and the images that it loads and stores. */
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/state/ds-reflection.h"

#include <stdio.h>
#include <string.h>

typedef enum {
  ENUM,
  INT,
  FLOAT,
  COLOR
} Type;
enum {
  MIN_FILTER,
  MAG_FILTER,
  WRAP_S,
  WRAP_T,
  COMPARE_MODE,
  BASE_LEVEL,
  MAX_LEVEL
};

static const struct {
  const char *name;
  GLenum query;
  Type type;
  DsFeature feature;
  bool in_sampler;
} parameters[] = {
    [MIN_FILTER] = {"min_filter", GL_TEXTURE_MIN_FILTER, ENUM, DS_HAS_ALWAYS, true},
    [MAG_FILTER] = {"mag_filter", GL_TEXTURE_MAG_FILTER, ENUM, DS_HAS_ALWAYS, true},
    [WRAP_S] = {"wrap_s", GL_TEXTURE_WRAP_S, ENUM, DS_HAS_ALWAYS, true},
    [WRAP_T] = {"wrap_t", GL_TEXTURE_WRAP_T, ENUM, DS_HAS_ALWAYS, true},
    [COMPARE_MODE] = {"compare_mode", GL_TEXTURE_COMPARE_MODE, ENUM, DS_HAS_TEXTURE_COMPARE, true},
    [BASE_LEVEL] = {"base_level", GL_TEXTURE_BASE_LEVEL, INT, DS_HAS_TEXTURE_LEVELS, false},
    [MAX_LEVEL] = {"max_level", GL_TEXTURE_MAX_LEVEL, INT, DS_HAS_TEXTURE_LEVELS, false},
    {"wrap_r", GL_TEXTURE_WRAP_R, ENUM, DS_HAS_TEXTURE_3D, true},
    {"compare_func", GL_TEXTURE_COMPARE_FUNC, ENUM, DS_HAS_TEXTURE_COMPARE, true},
    {"min_lod", GL_TEXTURE_MIN_LOD, FLOAT, DS_HAS_TEXTURE_LEVELS, true},
    {"max_lod", GL_TEXTURE_MAX_LOD, FLOAT, DS_HAS_TEXTURE_LEVELS, true},
    {"lod_bias", GL_TEXTURE_LOD_BIAS, FLOAT, DS_HAS_DESKTOP, true},
    {"max_anisotropy", GL_TEXTURE_MAX_ANISOTROPY, FLOAT, DS_HAS_ANISOTROPY, true},
    {"border_color", GL_TEXTURE_BORDER_COLOR, COLOR, DS_HAS_TEXTURE_BORDER, true},
    {"swizzle_r", GL_TEXTURE_SWIZZLE_R, ENUM, DS_HAS_TEXTURE_SWIZZLE, false},
    {"swizzle_g", GL_TEXTURE_SWIZZLE_G, ENUM, DS_HAS_TEXTURE_SWIZZLE, false},
    {"swizzle_b", GL_TEXTURE_SWIZZLE_B, ENUM, DS_HAS_TEXTURE_SWIZZLE, false},
    {"swizzle_a", GL_TEXTURE_SWIZZLE_A, ENUM, DS_HAS_TEXTURE_SWIZZLE, false},
};

/* Writes the active unit's, and returns the first few in `values`. */
static void
write_parameters(DsBuffer *out, GLenum target, GLuint sampler, int values[MAX_LEVEL + 1])
{
  DsShared group = ds_store_group(out, "parameters");
  for (size_t i = 0; i < DS_COUNT_OF(parameters); i++) {
    GLfloat value[4] = {0};
    if (!GL.has[parameters[i].feature])
      continue;
    if (sampler && parameters[i].in_sampler)
      GL.GetSamplerParameterfv(sampler, parameters[i].query, value);
    else
      GL.GetTexParameterfv(target, parameters[i].query, value);

    int whole = value[0] > 0 && value[0] < 0x1p24F ? (int)value[0] : value[0] > 0 ? 1 << 24 : 0;
    bool swizzle = ds_starts_with(parameters[i].name, "swizzle");
    if (i <= MAX_LEVEL)
      values[i] = whole;
    if (parameters[i].type == ENUM)
      ds_write_enum(out, parameters[i].name, swizzle ? DS_GROUP_BlendingFactor : DS_GROUP_Any,
                    (GLenum)whole);
    else if (parameters[i].type == INT)
      ds_tree_int(out, parameters[i].name, whole);
    else if (parameters[i].type == FLOAT)
      ds_tree_float(out, parameters[i].name, value[0]);
    else
      ds_tree_array(out, parameters[i].name, DS_SCALAR_F32, value, 4);
  }
  ds_store_end(out, group);
}

static const char *
check_chain(const DsImage *image, int base, int last)
{
  const DsImageLevel *level = ds_image_level(image, base);
  bool volume = image->target == GL_TEXTURE_3D;
  for (int i = base + 1;
       i <= last && (level->width > 1 || level->height > 1 || (volume && level->layers > 1)); i++) {
    const DsImageLevel *next = ds_image_level(image, i);
    if (!next->width || next->faces != DS_ALL_FACES)
      return N_("Its minifying filter needs mipmaps, and a level is missing.");
    if (next->width != DS_MAX(level->width / 2, 1) ||
        next->height != DS_MAX(level->height / 2, 1) ||
        next->layers != (volume ? DS_MAX(level->layers / 2, 1) : level->layers) ||
        next->format.internal != level->format.internal)
      return N_("Its minifying filter needs mipmaps, and a level has the wrong size or format.");
    level = next;
  }
  return NULL;
}

static bool
is_immutable(GLenum target)
{
  GLint immutable = 0;
  if (HAS(TEXTURE_STORAGE))
    GL.GetTexParameteriv(target, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
  return immutable;
}

/* Why sampling it gives black, or NULL. */
static const char *
find_incompleteness(const DsImage *image, const int values[MAX_LEVEL + 1])
{
  bool immutable = is_immutable(image->target);
  const DsImageLevel *base = ds_image_level(image, immutable ? 0 : values[BASE_LEVEL]);
  const DsPixelFormat *color = &base->format.aspects[DS_ASPECT_COLOR];
  bool mipmaps = values[MIN_FILTER] != GL_NEAREST && values[MIN_FILTER] != GL_LINEAR;
  bool blends =
      values[MAG_FILTER] != GL_NEAREST ||
      (values[MIN_FILTER] != GL_NEAREST && values[MIN_FILTER] != GL_NEAREST_MIPMAP_NEAREST);

  if (!base->width)
    return N_("Its base level has no image.");
  if (base->faces != DS_ALL_FACES)
    return N_("A face of the cube map is missing or has another size.");
  if (!HAS(TEXTURE_NPOT) &&
      (base->width & (base->width - 1) || base->height & (base->height - 1)) &&
      (mipmaps || values[WRAP_S] != GL_CLAMP_TO_EDGE || values[WRAP_T] != GL_CLAMP_TO_EDGE))
    return N_("Its size is no power of two, so this GLES allows it neither mipmaps nor repeating.");
  if (blends && color->channels &&
      (ds_format_is_integer(color) || (color->scalar == DS_SCALAR_F32 && !HAS(FLOAT_LINEAR))))
    return N_("Its format cannot be filtered, and a filter is not nearest.");
  if (blends && GL.es && HAS(GL3) && base->format.aspects[DS_ASPECT_DEPTH].channels &&
      !values[COMPARE_MODE] && base->format.internal != GL_DEPTH_COMPONENT &&
      base->format.internal != GL_DEPTH_STENCIL)
    return N_("GLES filters depth only when it is compared, and a filter is not nearest.");
  return mipmaps && !immutable ? check_chain(image, values[BASE_LEVEL], values[MAX_LEVEL]) : NULL;
}

static void
write_buffer_texture(DsSnapshot *snapshot, const DsImage *image, bool written)
{
  if (!image->buffer)
    return;
  DsRange range = ds_range_store(image->buffer, image->buffer_offset, image->buffer_size, NULL);
  ds_range_write(&snapshot->state, &range);
  ds_snapshot_add_buffer(snapshot, &range, "texture", written);
  if (written)
    ds_ranges_note_write(image->buffer);
}

/* The unit is the active one. `uniform` is NULL outside GLSL. */
static void
write_texture(DsSnapshot *snapshot, int unit, const DsTextureTarget *row, const char *uniform,
              unsigned stages, bool fixed)
{
  DsBuffer *out = &snapshot->state;
  GLuint name = ds_bound_texture(row),
         sampler = HAS(SAMPLERS) ? (GLuint)ds_get_int(GL_SAMPLER_BINDING) : 0;
  DsImage *image = ds_image_of_texture(row->target, name);
  int values[MAX_LEVEL + 1] = {[MAX_LEVEL] = DS_MAX_LEVELS};
  const char *incomplete = NULL;

  DsShared group = ds_store_group(out, NULL);
  ds_tree_int(out, "unit", unit);
  ds_write_enum(out, "target", DS_GROUP_Any, row->target);
  if (uniform)
    ds_tree_string(out, "uniform", uniform);
  ds_write_stage_names(out, stages);
  if (!image || (!name && !image->levels[0].width)) {
    incomplete = N_("No texture is bound.");
  } else {
    ds_tree_resource(out, "texture", image->serial);
    ds_snapshot_add_texture(snapshot, image, unit, uniform);
    ds_store_write_object(out, "sampler", DS_OBJECT_SAMPLER, sampler);
    write_buffer_texture(snapshot, image, false);
    if (row->target != GL_TEXTURE_BUFFER && !image->samples) {
      write_parameters(out, row->target, sampler, values);
      incomplete = image->missing ? NULL : find_incompleteness(image, values);
    }
  }
  ds_tree_bool(out, "complete", !incomplete);
  if (incomplete)
    ds_tree_string(out, "incomplete_reason", incomplete);
  if (fixed)
    ds_fixed_write_environment(out);
  ds_store_end(out, group);
}

/* The unit of one element of a sampler or image uniform, and that element's name. */
static GLint
get_unit(const DsReflection *reflection, const DsVariable *uniform, int index, char *name,
         size_t size)
{
  GLint unit[2] = {-1};
  if (uniform->locations[index] >= 0)
    GL.GetUniformiv(reflection->name, uniform->locations[index], unit);
  snprintf(name, size, uniform->count > 1 ? "%s[%d]" : "%s", uniform->name, index);
  return unit[0];
}

static bool
is_opaque(const DsVariable *uniform, const char *base)
{
  return uniform->locations && ds_texture_target(uniform->type.target) &&
         strcmp(uniform->type.base, base) == 0;
}

static void
write_samplers(DsSnapshot *snapshot, const DsReflection *reflection)
{
  char name[DS_MAX_NAME + 16];
  for (int u = 0; u < reflection->n_uniforms; u++) {
    const DsVariable *uniform = &reflection->uniforms[u];
    for (int i = 0; is_opaque(uniform, "sampler") && i < uniform->count; i++) {
      GLint unit = get_unit(reflection, uniform, i, name, sizeof name);
      if (unit < 0 || unit >= ds_get_int(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS))
        continue;
      GL.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
      write_texture(snapshot, unit, ds_texture_target(uniform->type.target), name, uniform->stages,
                    false);
    }
  }
}

/* An ARB program samples as in "TEX r, coordinates, texture[1], CUBE;". */
static void
write_assembly_textures(DsSnapshot *snapshot, const char *source)
{
  static const struct {
    const char *word;
    GLenum target;
  } targets[] = {{"ARRAY1D", GL_TEXTURE_1D_ARRAY},
                 {"ARRAY2D", GL_TEXTURE_2D_ARRAY},
                 {"1D", GL_TEXTURE_1D},
                 {"2D", GL_TEXTURE_2D},
                 {"3D", GL_TEXTURE_3D},
                 {"CUBE", GL_TEXTURE_CUBE_MAP},
                 {"RECT", GL_TEXTURE_RECTANGLE}};
  uint64_t seen = 0;

  for (const char *at = source; (at = strstr(at, "texture"));) {
    at += strlen("texture");
    at += strspn(at, "[ \t");
    int unit = ds_parse_digits(&at);
    at += strspn(at, "], \t");
    at += ds_starts_with(at, "SHADOW") ? strlen("SHADOW") : 0;
    for (size_t i = 0; unit < 64 && !(seen >> unit & 1) && i < DS_COUNT_OF(targets); i++) {
      const DsTextureTarget *row = ds_texture_target(targets[i].target);
      if (!row || !ds_starts_with(at, targets[i].word))
        continue;
      seen |= 1ULL << unit;
      GL.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
      write_texture(snapshot, unit, row, NULL, 1U << DS_STAGE_FRAGMENT, false);
    }
  }
}

static void
write_fixed_textures(DsSnapshot *snapshot)
{
  int units = HAS(MULTITEXTURE) ? DS_MIN(ds_get_int(GL_MAX_TEXTURE_UNITS), 32) : 1;
  for (int unit = 0; unit < units; unit++) {
    if (HAS(MULTITEXTURE))
      GL.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    for (const DsTextureTarget *row = ds_texture_targets; row->target != GL_TEXTURE_1D_ARRAY;
         row++) {
      if (GL.has[row->feature] && GL.IsEnabled(row->target)) {
        write_texture(snapshot, unit, row, NULL, 1U << DS_STAGE_FRAGMENT, true);
        break;
      }
    }
  }
}

void
ds_textures_write(DsSnapshot *snapshot, const DsPrograms *programs)
{
  GLenum active = HAS(MULTITEXTURE) ? (GLenum)ds_get_int(GL_ACTIVE_TEXTURE) : 0;
  DsShared list = ds_store_list(&snapshot->state, "textures");
  for (size_t i = 0; i < programs->n_distinct; i++)
    write_samplers(snapshot, programs->distinct[i]);
  if (programs->assembly[DS_STAGE_FRAGMENT])
    write_assembly_textures(snapshot, programs->assembly[DS_STAGE_FRAGMENT]);
  else if (HAS(FIXED_FUNCTION) && !programs->stages[DS_STAGE_FRAGMENT] &&
           snapshot->role != DS_ROLE_DISPATCH)
    write_fixed_textures(snapshot);
  ds_store_end(&snapshot->state, list);
  if (active)
    GL.ActiveTexture(active);
}

static GLint
image_int(GLenum name, GLint unit)
{
  GLint value = 0;
  GL.GetIntegeri_v(name, (GLuint)unit, &value);
  return value;
}

static void
add_image_use(DsSnapshot *snapshot, DsView view, GLint unit, GLint access)
{
  DsOutput source = {.view = view};
  snprintf(source.name, sizeof source.name, "image%d", unit);
  for (size_t i = 0; i < snapshot->outputs.count; i++)
    if (strcmp(snapshot->outputs.items[i].name, source.name) == 0)
      return;
  if (access != GL_WRITE_ONLY)
    ds_snapshot_add_source(snapshot, &source);
  if (access != GL_READ_ONLY)
    ds_outputs_add(&snapshot->outputs, "image", unit, view);
  snapshot->has_stores |= access != GL_READ_ONLY;
}

static void
write_image(DsSnapshot *snapshot, GLint unit, const char *uniform, unsigned stages)
{
  DsBuffer *out = &snapshot->state;
  GLint access = image_int(GL_IMAGE_BINDING_ACCESS, unit),
        layered = image_int(GL_IMAGE_BINDING_LAYERED, unit);
  DsView view = {ds_image_of_texture(0, (GLuint)image_int(GL_IMAGE_BINDING_NAME, unit)),
                 DS_ASPECT_COLOR, image_int(GL_IMAGE_BINDING_LEVEL, unit),
                 image_int(GL_IMAGE_BINDING_LAYER, unit), 1};

  size_t group = ds_tree_group(out, NULL);
  ds_tree_int(out, "unit", unit);
  ds_tree_string(out, "uniform", uniform);
  ds_write_stage_names(out, stages);
  ds_tree_int(out, "level", view.level);
  ds_tree_int(out, "layer", view.layer);
  ds_tree_bool(out, "layered", layered);
  ds_write_enum(out, "access", DS_GROUP_Any, (GLenum)access);
  ds_write_enum(out, "format", DS_GROUP_InternalFormat,
                (GLenum)image_int(GL_IMAGE_BINDING_FORMAT, unit));
  if (view.image) {
    int layers = ds_image_level(view.image, view.level)->layers;
    view.layer = layered || layers <= 1 ? 0 : view.layer;
    view.layers = layered ? DS_MAX(layers, 1) : 1;
    ds_tree_resource(out, "texture", view.image->serial);
    write_buffer_texture(snapshot, view.image, access != GL_READ_ONLY);
    add_image_use(snapshot, view, unit, access);
  }
  ds_tree_end(out, group);
}

void
ds_images_write(DsSnapshot *snapshot, const DsPrograms *programs)
{
  DsBuffer *out = &snapshot->state;
  char name[DS_MAX_NAME + 16];
  size_t start = out->length, list = ds_tree_list(out, "images");
  for (size_t p = 0; p < programs->n_distinct; p++) {
    const DsReflection *reflection = programs->distinct[p];
    for (int u = 0; u < reflection->n_uniforms; u++) {
      const DsVariable *uniform = &reflection->uniforms[u];
      for (int i = 0; is_opaque(uniform, "image") && i < uniform->count; i++) {
        GLint unit = get_unit(reflection, uniform, i, name, sizeof name);
        if (unit >= 0 && unit < ds_get_int(GL_MAX_IMAGE_UNITS))
          write_image(snapshot, unit, name, uniform->stages);
      }
    }
  }
  ds_tree_end(out, list);
  if (out->length == list)
    out->length = start;
}
