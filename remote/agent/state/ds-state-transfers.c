/* The textures that uploads, copies and readbacks name, in all of GL's ways of naming one. */
#include "remote/agent/state/ds-state.h"

static DsImage *
named_texture(const DsCall *call)
{
  GLenum target = (GLenum)ds_call_int(call, "target", 0);
  const DsTextureTarget *row = ds_texture_target(target);
  const DsArg *texture = ds_call_arg(call, "texture");
  GLenum unit = (GLenum)ds_call_int(call, "texunit", 0);
  if (target && !row) /* a proxy */
    return NULL;
  if (texture || !row)
    return texture ? ds_image_of_texture(row ? row->target : 0, (GLuint)texture->i) : NULL;

  GLenum active = unit ? (GLenum)ds_get_int(GL_ACTIVE_TEXTURE) : 0;
  if (unit)
    GL.ActiveTexture(unit);
  GLuint name = ds_bound_texture(row);
  if (unit)
    GL.ActiveTexture(active);
  return ds_image_of_texture(row->target, name);
}

/* Adds the aspects of some layers of a level. `layers` may reach past the last. */
static void
add_level(DsOutputs *outputs, DsImage *image, int64_t level, int64_t layer, int64_t layers)
{
  if (!image || level < 0 || level >= DS_MAX_LEVELS || layer < 0 || layers < 1)
    return;
  const DsImageLevel *shape = ds_image_level(image, (int)level);
  DsView view = {image, DS_ASPECT_COLOR, (int)level, (int)layer,
                 (int)DS_MAX(DS_MIN(layers, shape->layers - layer), 1)};
  if (!shape->width) { /* the call may define it */
    DsOutput *output = ds_outputs_add(outputs, "texture", -1, view);
    if (output)
      output->written = false;
  }
  for (; view.aspect < DS_N_ASPECTS; view.aspect++)
    if (shape->format.aspects[view.aspect].channels && layer < shape->layers)
      ds_outputs_add(outputs, "texture", -1, view);
}

static void
add_named_level(DsOutputs *outputs, const DsCall *call)
{
  DsImage *image = named_texture(call);
  int face = ds_cube_face((GLenum)ds_call_int(call, "target", 0));
  bool rows_are_layers = image && image->target == GL_TEXTURE_1D_ARRAY;
  const DsArg *first = ds_call_arg(call, rows_are_layers ? "yoffset" : "zoffset");
  int64_t count = first ? ds_call_int(call, rows_are_layers ? "height" : "depth", 1) : INT32_MAX;
  add_level(outputs, image, ds_call_int(call, "level", 0),
            face >= 0 ? face
            : first   ? first->i
                      : 0,
            face >= 0 ? 1 : count);
}

static GLint
texture_int(const DsImage *image, GLenum name)
{
  GLint value = 0;
  if (image->missing || !ds_texture_target(image->target)->mipmapped)
    return 0;
  GLuint previous = ds_bind_texture(image->target, image->name);
  GL.GetTexParameteriv(image->target, name, &value);
  ds_bind_texture(image->target, previous);
  return value;
}

static int
base_level(const DsImage *image)
{
  return HAS(TEXTURE_LEVELS) ? texture_int(image, GL_TEXTURE_BASE_LEVEL) : 0;
}

static void
add_smaller_levels(DsOutputs *outputs, DsImage *image, int base)
{
  /* The first is added even while it is not defined, so that the texture is looked at again. */
  for (int level = base + 1; level < DS_MAX_LEVELS; level++)
    if (image->levels[level].width || level == base + 1)
      add_level(outputs, image, level, 0, INT32_MAX);
}

static void
add_copied_level(DsOutputs *outputs, const DsCall *call, bool source)
{
  GLuint name = (GLuint)ds_call_int(call, source ? "srcName" : "dstName", 0);
  bool renderbuffer = ds_call_int(call, source ? "srcTarget" : "dstTarget", 0) == GL_RENDERBUFFER;
  DsImage *image = renderbuffer ? ds_image_of_renderbuffer(name) : ds_image_of_texture(0, name);
  bool all = image && image->target == GL_TEXTURE_1D_ARRAY;
  add_level(outputs, image, ds_call_int(call, source ? "srcLevel" : "dstLevel", 0),
            all ? 0 : ds_call_int(call, source ? "srcZ" : "dstZ", 0),
            all ? INT32_MAX : ds_call_int(call, "srcDepth", ds_call_int(call, "depth", 1)));
}

void
ds_transfer_find_outputs(DsSnapshot *snapshot, const DsCall *call)
{
  DsOutputs *outputs = &snapshot->outputs;
  if (snapshot->role == DS_ROLE_COPY_IMAGE) {
    add_copied_level(outputs, call, false);
    return;
  }
  if (snapshot->role == DS_ROLE_MIPMAP) {
    DsImage *image = named_texture(call);
    if (image)
      add_smaller_levels(outputs, image, base_level(image));
    return;
  }

  add_named_level(outputs, call);
  DsImage *image = outputs->count ? outputs->items[0].view.image : NULL;
  for (size_t i = 0; snapshot->role == DS_ROLE_INVALIDATE_TEXTURE && i < outputs->count; i++) {
    outputs->items[i].written = false;
    outputs->items[i].undefined = true;
  }
  if (!image || snapshot->role == DS_ROLE_INVALIDATE_TEXTURE)
    return;

  if (HAS(FIXED_FUNCTION) && texture_int(image, GL_GENERATE_MIPMAP) &&
      outputs->items[0].view.level == base_level(image))
    add_smaller_levels(outputs, image, base_level(image));
  else if (ds_call_arg(call, "yoffset") && image->target != GL_TEXTURE_1D_ARRAY &&
           !ds_image_level(image, outputs->items[0].view.level)->format.compressed)
    snapshot->region =
        (DsRect){(int)ds_call_int(call, "xoffset", 0), (int)ds_call_int(call, "yoffset", 0),
                 (int)ds_call_int(call, "width", 0), (int)ds_call_int(call, "height", 0)};
}

void
ds_transfer_find_sources(DsSnapshot *snapshot, const DsCall *call)
{
  DsOutputs sources = {0};
  DsImage *image = snapshot->role == DS_ROLE_MIPMAP ? named_texture(call) : NULL;
  if (snapshot->role == DS_ROLE_COPY_IMAGE)
    add_copied_level(&sources, call, true);
  else if (snapshot->role == DS_ROLE_READ_TEXTURE)
    add_named_level(&sources, call);
  else if (image)
    add_level(&sources, image, base_level(image), 0, INT32_MAX);

  for (size_t i = 0; i < sources.count; i++)
    if (sources.items[i].written)
      ds_snapshot_add_source(snapshot, &sources.items[i]);
}
