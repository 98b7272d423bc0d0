#include "remote/agent/experiments/ds-changes.h"

#include "remote/agent/gl/ds-targets.h"

#define MAX_CHANGES 192

typedef struct {
  DsStateKey key;
  DsStateValues before, after;
} Change;

static Change changes[MAX_CHANGES];
static size_t n_changes;
static GLenum program_unit, selected_unit; /* 0 while no unit has been selected */

void
ds_select_unit(int unit)
{
  if (unit == DS_NO_UNIT || !HAS(MULTITEXTURE))
    return;
  if (!program_unit)
    program_unit = selected_unit = (GLenum)ds_get_int(GL_ACTIVE_TEXTURE);
  if (selected_unit != GL_TEXTURE0 + (GLenum)unit)
    GL.ActiveTexture(selected_unit = GL_TEXTURE0 + (GLenum)unit);
}

void
ds_changes_settle(void)
{
  if (selected_unit != program_unit)
    GL.ActiveTexture(program_unit);
  program_unit = selected_unit = 0;
}

static bool
has_viewports(void)
{
  return HAS(VIEWPORT_ARRAY) && !GL.es;
}

static DsStateValues
from_floats(const GLfloat values[4])
{
  return (DsStateValues){{values[0], values[1], values[2], values[3]}};
}

static DsStateValues
get_floats(GLenum name)
{
  GLfloat values[4] = {0};
  GL.GetFloatv(name, values);
  return from_floats(values);
}

static DsStateValues
get_ints(GLenum name)
{
  GLint values[4] = {0};
  GL.GetIntegerv(name, values);
  return (DsStateValues){{values[0], values[1], values[2], values[3]}};
}

static DsStateValues
get_blend_function(void)
{
  bool separate = HAS(GL_1_4);
  return (DsStateValues){{ds_get_int(separate ? GL_BLEND_SRC_RGB : GL_BLEND_SRC),
                          ds_get_int(separate ? GL_BLEND_DST_RGB : GL_BLEND_DST),
                          ds_get_int(separate ? GL_BLEND_SRC_ALPHA : GL_BLEND_SRC),
                          ds_get_int(separate ? GL_BLEND_DST_ALPHA : GL_BLEND_DST)}};
}

DsStateValues
ds_state_get(DsStateKey key)
{
  GLfloat floats[4] = {0};
  DsStateValues values = {{0}};
  switch (key.kind) {
  case DS_CHANGE_CAPABILITY:
    ds_select_unit(key.unit);
    return (DsStateValues){{GL.IsEnabled(key.name)}};
  case DS_CHANGE_INDEXED_CAPABILITY:
    return (DsStateValues){{GL.IsEnabledi(key.name, key.target)}};
  case DS_CHANGE_SCISSOR:
    return get_ints(GL_SCISSOR_BOX);
  case DS_CHANGE_VIEWPORT:
    return get_floats(GL_VIEWPORT);
  case DS_CHANGE_POLYGON_MODE:
    values = get_ints(GL_POLYGON_MODE);
    values.at[1] = values.at[values.at[1] != 0];
    return values;
  case DS_CHANGE_COLOR_MASK:
    return get_ints(GL_COLOR_WRITEMASK);
  case DS_CHANGE_BLEND_FUNCTION:
    return get_blend_function();
  case DS_CHANGE_BLEND_EQUATION:
    return (DsStateValues){
        {ds_get_int(GL_BLEND_EQUATION_RGB),
         ds_get_int(HAS(SHADERS) ? GL_BLEND_EQUATION_ALPHA : GL_BLEND_EQUATION_RGB)}};
  case DS_CHANGE_CLEAR_COLOR:
    return get_floats(GL_COLOR_CLEAR_VALUE);
  case DS_CHANGE_FOG_COLOR:
    return get_floats(GL_FOG_COLOR);
  case DS_CHANGE_FOG:
    return get_floats(key.name);
  case DS_CHANGE_UNPACKING:
    return get_ints(key.name);
  case DS_CHANGE_FRAMEBUFFER:
    return (DsStateValues){{ds_bound_framebuffer(true)}};
  case DS_CHANGE_BUFFER:
    return (DsStateValues){{ds_bound_buffer(key.target)}};
  case DS_CHANGE_TEXTURE:
    ds_select_unit(key.unit);
    return (DsStateValues){{ds_bound_texture(ds_texture_target(key.target))}};
  case DS_CHANGE_TEXTURE_PARAMETER:
    ds_select_unit(key.unit);
    GL.GetTexParameterfv(key.target, key.name, floats);
    break;
  case DS_CHANGE_SAMPLER_PARAMETER:
    GL.GetSamplerParameterfv(key.target, key.name, floats);
    break;
  }
  return from_floats(floats);
}

static void
put_polygon_mode(const GLuint *modes)
{
  GL.PolygonMode(GL_FRONT_AND_BACK, modes[0]);
  if (modes[1] != modes[0])
    GL.PolygonMode(GL_BACK, modes[1]);
}

static void
put_blend_function(const GLuint *factors)
{
  if (HAS(INDEXED_BLEND))
    GL.BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
  else if (HAS(GL_1_4))
    GL.BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
  else
    GL.BlendFunc(factors[0], factors[1]);
}

/* The advanced equations can be given only for colour and alpha together. */
static void
put_blend_equation(const GLuint *modes)
{
  if (HAS(INDEXED_BLEND) && modes[0] == modes[1])
    GL.BlendEquationi(0, modes[0]);
  else if (HAS(INDEXED_BLEND))
    GL.BlendEquationSeparatei(0, modes[0], modes[1]);
  else if (modes[0] == modes[1])
    GL.BlendEquation(modes[0]);
  else
    GL.BlendEquationSeparate(modes[0], modes[1]);
}

static void
put_box(DsChangeKind kind, const GLfloat *exact, const GLint *box)
{
  if (kind == DS_CHANGE_VIEWPORT && has_viewports())
    GL.ViewportIndexedf(0, exact[0], exact[1], exact[2], exact[3]);
  else if (kind == DS_CHANGE_VIEWPORT)
    GL.Viewport(box[0], box[1], box[2], box[3]);
  else if (has_viewports())
    GL.ScissorIndexed(0, box[0], box[1], box[2], box[3]);
  else
    GL.Scissor(box[0], box[1], box[2], box[3]);
}

static void
put(DsStateKey key, DsStateValues values)
{
  GLfloat f[4];
  GLuint u[4];
  for (size_t i = 0; i < 4; i++) {
    f[i] = (GLfloat)values.at[i];
    u[i] = values.at[i] > -0x1p32 && values.at[i] < 0x1p32 ? (GLuint)(int64_t)values.at[i] : 0;
  }

  switch (key.kind) {
  case DS_CHANGE_CAPABILITY:
    ds_select_unit(key.unit);
    (u[0] ? GL.Enable : GL.Disable)(key.name);
    break;
  case DS_CHANGE_INDEXED_CAPABILITY:
    (u[0] ? GL.Enablei : GL.Disablei)(key.name, key.target);
    break;
  case DS_CHANGE_SCISSOR:
  case DS_CHANGE_VIEWPORT:
    put_box(key.kind, f, (const GLint *)u);
    break;
  case DS_CHANGE_POLYGON_MODE:
    put_polygon_mode(u);
    break;
  case DS_CHANGE_COLOR_MASK:
    if (HAS(INDEXED_MASKS))
      GL.ColorMaski(0, u[0] != 0, u[1] != 0, u[2] != 0, u[3] != 0);
    else
      GL.ColorMask(u[0] != 0, u[1] != 0, u[2] != 0, u[3] != 0);
    break;
  case DS_CHANGE_BLEND_FUNCTION:
    put_blend_function(u);
    break;
  case DS_CHANGE_BLEND_EQUATION:
    put_blend_equation(u);
    break;
  case DS_CHANGE_CLEAR_COLOR:
    GL.ClearColor(f[0], f[1], f[2], f[3]);
    break;
  case DS_CHANGE_FOG_COLOR:
    GL.Fogfv(GL_FOG_COLOR, f);
    break;
  case DS_CHANGE_FOG:
    GL.Fogfv(key.name, f);
    break;
  case DS_CHANGE_UNPACKING:
    GL.PixelStorei(key.name, (GLint)u[0]);
    break;
  case DS_CHANGE_FRAMEBUFFER:
    GL.BindFramebuffer(ds_framebuffer_target(true), u[0]);
    break;
  case DS_CHANGE_BUFFER:
    GL.BindBuffer(key.target, u[0]);
    break;
  case DS_CHANGE_TEXTURE:
    ds_select_unit(key.unit);
    GL.BindTexture(key.target, u[0]);
    break;
  case DS_CHANGE_TEXTURE_PARAMETER:
    ds_select_unit(key.unit);
    GL.TexParameterf(key.target, key.name, f[0]);
    break;
  case DS_CHANGE_SAMPLER_PARAMETER:
    GL.SamplerParameterf(key.target, key.name, f[0]);
    break;
  }
}

static bool
are_equal(DsStateValues a, DsStateValues b)
{
  for (size_t i = 0; i < 4; i++)
    if (a.at[i] != b.at[i])
      return false;
  return true;
}

void
ds_change(DsStateKey key, DsStateValues values)
{
  DsStateValues before = ds_state_get(key);
  if (n_changes == MAX_CHANGES || are_equal(before, values))
    return;
  changes[n_changes++] = (Change){key, before, values};
  put(key, values);
}

void
ds_change_capability(GLenum capability, bool enabled)
{
  ds_change((DsStateKey){DS_CHANGE_CAPABILITY, capability, 0, DS_NO_UNIT},
            (DsStateValues){{enabled}});
}

static void
change_indexed(GLenum capability, GLuint index, bool enabled)
{
  ds_change((DsStateKey){DS_CHANGE_INDEXED_CAPABILITY, capability, index, DS_NO_UNIT},
            (DsStateValues){{enabled}});
}

void
ds_change_scissor_test(bool enabled)
{
  if (has_viewports())
    change_indexed(GL_SCISSOR_TEST, 0, enabled);
  else
    ds_change_capability(GL_SCISSOR_TEST, enabled);
}

void
ds_change_blending(bool enabled)
{
  GLint count = !HAS(INDEXED_MASKS) ? 0 : enabled ? 1 : ds_get_int(GL_MAX_DRAW_BUFFERS);
  for (GLint i = 0; i < count; i++)
    change_indexed(GL_BLEND, (GLuint)i, enabled);
  if (!count)
    ds_change_capability(GL_BLEND, enabled);
}

size_t
ds_changes_mark(void)
{
  return n_changes;
}

void
ds_changes_undo(size_t mark, bool after_list)
{
  while (n_changes > mark) {
    const Change *change = &changes[--n_changes];
    if (!after_list || are_equal(ds_state_get(change->key), change->after))
      put(change->key, change->before);
  }
  ds_changes_settle();
}
