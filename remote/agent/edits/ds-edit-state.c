/* Overrides one blend, depth or cull setting for one draw. Blending is set for every draw buffer.
 */
#include "remote/agent/edits/ds-edit.h"

static const GLenum queries[DS_N_SETTINGS] = {
    [DS_SETTING_BLEND] = GL_BLEND,
    [DS_SETTING_SRC_RGB] = GL_BLEND_SRC_RGB,
    [DS_SETTING_DST_RGB] = GL_BLEND_DST_RGB,
    [DS_SETTING_SRC_ALPHA] = GL_BLEND_SRC_ALPHA,
    [DS_SETTING_DST_ALPHA] = GL_BLEND_DST_ALPHA,
    [DS_SETTING_EQUATION_RGB] = GL_BLEND_EQUATION_RGB,
    [DS_SETTING_EQUATION_ALPHA] = GL_BLEND_EQUATION_ALPHA,
    [DS_SETTING_DEPTH_TEST] = GL_DEPTH_TEST,
    [DS_SETTING_DEPTH_FUNC] = GL_DEPTH_FUNC,
    [DS_SETTING_DEPTH_WRITE] = GL_DEPTH_WRITEMASK,
    [DS_SETTING_CULL_FACE] = GL_CULL_FACE,
    [DS_SETTING_CULL_MODE] = GL_CULL_FACE_MODE,
    [DS_SETTING_FRONT_FACE] = GL_FRONT_FACE,
};

static bool
is_factor(DsSetting setting)
{
  return setting >= DS_SETTING_SRC_RGB && setting <= DS_SETTING_DST_ALPHA;
}

static bool
is_equation(DsSetting setting)
{
  return setting == DS_SETTING_EQUATION_RGB || setting == DS_SETTING_EQUATION_ALPHA;
}

static bool
is_indexed(DsSetting setting)
{
  return setting == DS_SETTING_BLEND
             ? HAS(INDEXED_MASKS)
             : (is_factor(setting) || is_equation(setting)) && HAS(INDEXED_BLEND);
}

static GLuint
count_buffers(DsSetting setting)
{
  GLint count = is_indexed(setting) ? ds_get_int(GL_MAX_DRAW_BUFFERS) : 1;
  return (GLuint)DS_MIN(count, DS_MAX_BLENDED_BUFFERS);
}

static GLuint
get(DsSetting setting, GLuint buffer)
{
  GLint value = 0;
  if (setting == DS_SETTING_BLEND && is_indexed(setting))
    return GL.IsEnabledi(GL_BLEND, buffer);
  if (is_factor(setting) && !HAS(GL_1_4))
    return (GLuint)ds_get_int(setting == DS_SETTING_SRC_RGB ? GL_BLEND_SRC : GL_BLEND_DST);
  if (!is_indexed(setting))
    return (GLuint)ds_get_int(queries[setting]);
  GL.GetIntegeri_v(queries[setting], buffer, &value);
  return (GLuint)value;
}

static void
set_factor(DsSetting setting, GLuint buffer, GLenum value)
{
  GLenum factors[4];
  for (DsSetting each = DS_SETTING_SRC_RGB; each <= DS_SETTING_DST_ALPHA; each++)
    factors[each - DS_SETTING_SRC_RGB] = each == setting ? value : get(each, buffer);
  if (is_indexed(setting))
    GL.BlendFuncSeparatei(buffer, factors[0], factors[1], factors[2], factors[3]);
  else if (HAS(GL_1_4))
    GL.BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
  else
    GL.BlendFunc(factors[0], factors[1]);
}

static bool
is_advanced(GLenum equation)
{
  return equation >= GL_MULTIPLY_KHR && equation <= GL_HSL_LUMINOSITY_KHR;
}

/* An advanced equation is of colour and alpha at once. */
static void
set_equation(DsSetting setting, GLuint buffer, GLenum value)
{
  bool of_rgb = setting == DS_SETTING_EQUATION_RGB;
  GLenum other = get(of_rgb ? DS_SETTING_EQUATION_ALPHA : DS_SETTING_EQUATION_RGB, buffer);
  bool both = is_advanced(value) || is_advanced(other);
  if (is_indexed(setting) && both)
    GL.BlendEquationi(buffer, value);
  else if (is_indexed(setting))
    GL.BlendEquationSeparatei(buffer, of_rgb ? value : other, of_rgb ? other : value);
  else if (both)
    GL.BlendEquation(value);
  else
    GL.BlendEquationSeparate(of_rgb ? value : other, of_rgb ? other : value);
}

static void
set(DsSetting setting, GLuint buffer, GLuint value)
{
  if (is_factor(setting))
    set_factor(setting, buffer, value);
  else if (is_equation(setting))
    set_equation(setting, buffer, value);
  else if (setting == DS_SETTING_DEPTH_FUNC)
    GL.DepthFunc(value);
  else if (setting == DS_SETTING_DEPTH_WRITE)
    GL.DepthMask((GLboolean)value);
  else if (setting == DS_SETTING_CULL_MODE)
    GL.CullFace(value);
  else if (setting == DS_SETTING_FRONT_FACE)
    GL.FrontFace(value);
  else if (is_indexed(setting))
    (value ? GL.Enablei : GL.Disablei)(GL_BLEND, buffer);
  else
    (value ? GL.Enable : GL.Disable)(queries[setting]);
}

/* The driver is the judge of which values it takes. */
const char *
ds_edit_check_state(const DsEdit *edit)
{
  DsSetting setting = edit->setting;
  bool has_it = is_equation(setting) ? HAS(SHADERS)
                                     : HAS(GL_1_4) || (setting != DS_SETTING_SRC_ALPHA &&
                                                       setting != DS_SETTING_DST_ALPHA);
  if (has_it) {
    GLuint saved = get(setting, 0);
    set(setting, 0, edit->choice->value);
    has_it = get(setting, 0) == edit->choice->value;
    set(setting, 0, saved);
  }
  return has_it ? NULL : N_("This context does not support that setting.");
}

void
ds_edit_set_state(DsEdit *edit)
{
  for (GLuint i = 0, count = count_buffers(edit->setting); i < count; i++) {
    edit->saved[i] = get(edit->setting, i);
    set(edit->setting, i, edit->choice->value);
  }
}

/* What a display list has set meanwhile is the program's, and stays. */
void
ds_edit_restore_state(const DsEdit *edit)
{
  for (GLuint i = 0, count = count_buffers(edit->setting); i < count; i++)
    if (get(edit->setting, i) == edit->choice->value)
      set(edit->setting, i, edit->saved[i]);
}
