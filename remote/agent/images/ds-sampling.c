#include "remote/agent/images/ds-sampling.h"

#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-store.h"

#include <stdio.h>
#include <stdlib.h>

#define BAND_ROWS 256

/* With GL 3 the shader writes each value's bits to an integer target. Without, it writes a colour
 * to RGBA8, or one channel at a time as the four bytes of a float. */
typedef enum {
  FLOATS,
  INTS,
  UINTS,
  BYTES,
  N_KINDS
} Kind;

enum {
  MODE_PLAIN = -1,
  MODE_ENCODE_SRGB = -2
};

/* `place` is the level's size, the layer and the sample; `how` the origin, the depth and the mode.
 */
static const char common_source[] =
    "precision highp float;\n"
    "uniform vec4 place, how;\n"
    "vec2 pixel() { return gl_FragCoord.xy + how.xy; }\n"
    "vec2 plane() { return pixel() / place.xy; }\n"
    "vec3 volume() { return vec3(plane(), (place.z + 0.5) / how.z); }\n"
    "vec3 direction() {\n"
    "  vec2 c = plane() * 2.0 - 1.0;\n"
    "  float face = mod(place.z + 0.5, 6.0);\n"
    "  return face < 1.0 ? vec3(1.0, -c.y, -c.x) : face < 2.0 ? vec3(-1.0, -c.y, c.x)\n"
    "       : face < 3.0 ? vec3(c.x, 1.0, c.y) : face < 4.0 ? vec3(c.x, -1.0, -c.y)\n"
    "       : face < 5.0 ? vec3(c.x, -c.y, 1.0) : vec3(-c.x, -c.y, -1.0);\n"
    "}\n"
    "vec4 encode(vec4 c) {\n"
    "  if (how.w > -1.5) return c;\n"
    "  vec3 curve = 1.055 * pow(max(c.rgb, 0.001), vec3(1.0 / 2.4)) - 0.055;\n"
    "  return vec4(mix(c.rgb * 12.92, curve, step(0.0031308, c.rgb)), c.a);\n"
    "}\n";

static const char *const main_sources[N_KINDS] = {
    [FLOATS] = "out highp uvec4 bits;\nvoid main() { bits = floatBitsToUint(encode(FETCH)); }\n",
    [INTS] = "out highp uvec4 bits;\nvoid main() { bits = uvec4(FETCH); }\n",
    [UINTS] = "out highp uvec4 bits;\nvoid main() { bits = FETCH; }\n",
    [BYTES] = "vec4 bytes(float value) {\n"
              "  float size = abs(value);\n"
              "  if (size < 1.2e-38) return vec4(0.0);\n"
              "  float e = floor(log2(size)), m = size * exp2(-e);\n"
              "  if (m < 1.0) { m *= 2.0; e -= 1.0; } else if (m >= 2.0) { m *= 0.5; e += 1.0; }\n"
              "  m = (m - 1.0) * 128.0;\n"
              "  e += 127.0;\n"
              "  return floor(vec4(fract(m * 256.0) * 256.0, fract(m) * 256.0,\n"
              "                    floor(m) + mod(e, 2.0) * 128.0,\n"
              "                    floor(e * 0.5) + (value < 0.0 ? 128.0 : 0.0))) / 255.0;\n"
              "}\n"
              "void main() {\n"
              "  vec4 c = FETCH;\n"
              "  float one = how.w < 0.5 ? c.r : how.w < 1.5 ? c.g : how.w < 2.5 ? c.b : c.a;\n"
              "  gl_FragColor = how.w < -0.5 ? encode(c) : bytes(one);\n"
              "}\n",
};

/* texelFetch() would decode sRGB whatever the texture's parameters say. */
static const struct {
  GLenum target;
  const char *fetch, *old_fetch;
} fetches[] = {
    {GL_TEXTURE_2D, "textureLod(t, plane(), 0.0)", "texture2D(t, plane())"},
    {GL_TEXTURE_CUBE_MAP, "textureLod(t, direction(), 0.0)", "textureCube(t, direction())"},
    {GL_TEXTURE_3D, "textureLod(t, volume(), 0.0)", "texture3D(t, volume())"},
    {GL_TEXTURE_2D_ARRAY, "textureLod(t, vec3(plane(), place.z), 0.0)", NULL},
    {GL_TEXTURE_CUBE_MAP_ARRAY,
     "textureLod(t, vec4(direction(), floor((place.z + 0.5) / 6.0)), 0.0)", NULL},
    {GL_TEXTURE_2D_MULTISAMPLE, "texelFetch(t, ivec2(pixel()), int(place.w))", NULL},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, "texelFetch(t, ivec3(pixel(), place.z), int(place.w))", NULL},
    {GL_TEXTURE_EXTERNAL_OES, NULL, "texture2D(t, plane())"},
};

_Static_assert(DS_COUNT_OF(fetches) * N_KINDS <= DS_N_HELPER_PROGRAMS, "one slot for each program");

static void
add_shader(GLuint program, GLenum type, const char *const *pieces, GLsizei count)
{
  GLuint shader = GL.CreateShader(type);
  GL.ShaderSource(shader, count, pieces, NULL);
  GL.CompileShader(shader);
  GL.AttachShader(program, shader);
  GL.DeleteShader(shader);
}

static GLuint
build_program(GLenum target, Kind kind, const char *fetch)
{
  static const char *const prefixes[N_KINDS] = {"", "i", "u", ""};
  static const char extensions[] =
      "#if __VERSION__ < 300\n"
      "#extension GL_OES_EGL_image_external : enable\n"
      "#extension GL_OES_texture_3D : enable\n"
      "#ifndef GL_FRAGMENT_PRECISION_HIGH\n#define highp mediump\n#endif\n"
      "#elif __VERSION__ == 310\n"
      "#extension GL_EXT_texture_cube_map_array : enable\n"
      "#extension GL_OES_texture_storage_multisample_2d_array : enable\n"
      "#endif\n";
  char version[32], declaration[256];
  GLint linked = 0;

  if (kind == BYTES)
    snprintf(version, sizeof version, "#version 100\n");
  else
    snprintf(version, sizeof version, "#version %d0%s\n", GL.es ? GL.version : 33,
             GL.es ? " es" : "");
  snprintf(declaration, sizeof declaration, "uniform highp %ssampler%s t;\n#define FETCH %s\n",
           prefixes[kind], ds_texture_target(target)->glsl, fetch);

  GLuint program = GL.CreateProgram();
  add_shader(program, GL_VERTEX_SHADER,
             (const char *[]){version, kind == BYTES ? "attribute" : "in",
                              " vec4 corner;\nvoid main() { gl_Position = corner; }\n"},
             3);
  add_shader(program, GL_FRAGMENT_SHADER,
             (const char *[]){version, GL.es ? extensions : "", common_source, declaration,
                              main_sources[kind]},
             5);
  GL.BindAttribLocation(program, 0, "corner");
  GL.LinkProgram(program);
  GL.GetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked)
    GL.DeleteProgram(program);
  return linked ? program : 0;
}

static GLuint
program_for(GLenum target, Kind kind)
{
  for (size_t i = 0; i < DS_COUNT_OF(fetches); i++) {
    const char *fetch = kind == BYTES ? fetches[i].old_fetch : fetches[i].fetch;
    GLuint *program = &ds_thread.context->helper_programs[i * N_KINDS + kind];
    if (fetches[i].target != target || !fetch || !ds_texture_target(target))
      continue;
    if (!*program)
      *program = build_program(target, kind, fetch);
    return *program;
  }
  return 0;
}

/* The texture's parameters, which are changed for the read and then put back. */
typedef struct {
  GLenum target;
  struct {
    GLenum name;
    GLint value;
  } saved[16];
  size_t count;
} Parameters;

static void
override(Parameters *parameters, bool applies, GLenum name, GLint value)
{
  GLint old = value;
  if (applies)
    GL.GetTexParameteriv(parameters->target, name, &old);
  if (old == value)
    return;
  parameters->saved[parameters->count].name = name;
  parameters->saved[parameters->count++].value = old;
  GL.TexParameteri(parameters->target, name, value);
}

static Parameters
expose(const DsImage *image, const DsPlaneKey *key, const DsPixelFormat *format)
{
  Parameters set = {.target = image->target};
  bool external = image->target == GL_TEXTURE_EXTERNAL_OES;
  bool filtered = !image->samples, has_levels = HAS(TEXTURE_LEVELS) && filtered && !external;

  /* Mesa clamps an immutable texture's limit as it is set, so a high one could not be put back. */
  GLint max_level = key->level;
  if (has_levels)
    GL.GetTexParameteriv(image->target, GL_TEXTURE_MAX_LEVEL, &max_level);

  /* GLES 2 has no base level: drawing at a level's own size is what selects it. */
  override(&set, filtered, GL_TEXTURE_MIN_FILTER,
           key->level && !has_levels ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
  override(&set, filtered, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  override(&set, filtered, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  override(&set, filtered, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  override(&set, filtered && HAS(ANISOTROPY), GL_TEXTURE_MAX_ANISOTROPY, 1);
  override(&set, has_levels, GL_TEXTURE_BASE_LEVEL, key->level);
  override(&set, max_level < key->level, GL_TEXTURE_MAX_LEVEL, key->level);
  override(&set, filtered && key->aspect != DS_ASPECT_COLOR && HAS(TEXTURE_COMPARE),
           GL_TEXTURE_COMPARE_MODE, GL_NONE);
  override(&set, key->aspect != DS_ASPECT_COLOR && HAS(STENCIL_TEXTURING),
           GL_DEPTH_STENCIL_TEXTURE_MODE,
           key->aspect == DS_ASPECT_DEPTH ? GL_DEPTH_COMPONENT : GL_STENCIL_INDEX);
  override(&set, filtered && format->srgb && HAS(SKIP_DECODE), GL_TEXTURE_SRGB_DECODE_EXT,
           GL_SKIP_DECODE_EXT);
  for (GLenum channel = 0; channel < 4; channel++)
    override(&set, HAS(TEXTURE_SWIZZLE) && !external, GL_TEXTURE_SWIZZLE_R + channel,
             (GLint)(GL_RED + channel));
  return set;
}

typedef struct {
  GLuint texture, framebuffer, buffer, vertex_array;
} Canvas;

static Canvas
open_canvas(Kind kind, int width, int height)
{
  static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
  Canvas canvas = {0};

  GL.GenTextures(1, &canvas.texture);
  GL.BindTexture(GL_TEXTURE_2D, canvas.texture);
  if (kind == BYTES)
    GL.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  else
    GL.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, width, height, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                  NULL);
  GL.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  GL.BindTexture(GL_TEXTURE_2D, 0);
  GL.GenFramebuffers(1, &canvas.framebuffer);
  GL.BindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
  GL.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, canvas.texture, 0);
  GL.Viewport(0, 0, width, height);

  if (!GL.es) {
    GL.GenVertexArrays(1, &canvas.vertex_array);
    GL.BindVertexArray(canvas.vertex_array);
  }
  GL.GenBuffers(1, &canvas.buffer);
  GL.BindBuffer(GL_ARRAY_BUFFER, canvas.buffer);
  GL.BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  GL.VertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  GL.EnableVertexAttribArray(0);
  return canvas;
}

static void
close_canvas(const Canvas *canvas)
{
  GL.DeleteBuffers(1, &canvas->buffer);
  if (canvas->vertex_array)
    GL.DeleteVertexArrays(1, &canvas->vertex_array);
  GL.DeleteFramebuffers(1, &canvas->framebuffer);
  GL.DeleteTextures(1, &canvas->texture);
}

typedef struct {
  GLuint program;
  Kind kind;
  const DsPixelFormat *format;
  int depth;
  int color_mode;
  uint32_t *values; /* four for each pixel of a band, then one more as scratch */
} Job;

static void
draw(const Job *job, DsRect band, int mode, void *out)
{
  GL.Uniform4f(GL.GetUniformLocation(job->program, "how"), (float)band.x, (float)band.y,
               (float)job->depth, (float)mode);
  GL.DrawArrays(GL_TRIANGLES, 0, 3);
  GL.ReadPixels(0, 0, band.width, band.height, job->kind == BYTES ? GL_RGBA : GL_RGBA_INTEGER,
                job->kind == BYTES ? GL_UNSIGNED_BYTE : GL_UNSIGNED_INT, out);
}

static void
sample_band(const Job *job, DsRect band, uint8_t *out)
{
  static const DsScalar scalars[N_KINDS] = {DS_SCALAR_F32, DS_SCALAR_I32, DS_SCALAR_U32,
                                            DS_SCALAR_U8};
  size_t count = (size_t)band.width * (size_t)band.height;

  if (job->kind != BYTES || job->format->scalar == DS_SCALAR_U8) {
    draw(job, band, job->color_mode, job->values);
    ds_format_convert(job->format, out, scalars[job->kind], 4, job->values, count);
    return;
  }
  uint32_t *one = job->values + 4 * count;
  for (int channel = 0; channel < job->format->channels; channel++) {
    draw(job, band, channel, one);
    for (size_t i = 0; i < count; i++)
      job->values[4 * i + (size_t)channel] = one[i];
  }
  ds_format_convert(job->format, out, DS_SCALAR_F32, 4, job->values, count);
}

static const char *
find_obstacle(const DsImage *image, const DsPlaneKey *key)
{
  const DsImageLevel *base = &image->levels[0];
  if (!image->name)
    return N_("A default texture cannot be reached from a second context.");
  if (key->aspect == DS_ASPECT_STENCIL && !HAS(STENCIL_TEXTURING))
    return N_("This GLES driver cannot read stencil.");
  if (image->target == GL_TEXTURE_CUBE_MAP && image->levels[key->level].faces != DS_ALL_FACES)
    return N_("GLES cannot read a cube map that lacks a face.");
  for (int level = 0; key->level && !HAS(TEXTURE_LEVELS) &&
                      (level == 0 || DS_MAX(base->width, base->height) >> level);
       level++)
    if (ds_image_level(image, level)->width != DS_MAX(base->width >> level, 1))
      return N_("GLES 2 can read a smaller level of this format only from a whole mipmap chain.");
  return NULL;
}

const char *
ds_sample_texture(const DsImage *image, const DsPlaneKey *key, DsRect rect,
                  const DsPixelFormat *format, uint8_t *out)
{
  const DsImageLevel *level = ds_image_level(image, key->level);
  const char *obstacle = find_obstacle(image, key);
  if (obstacle)
    return obstacle;

  Job job = {.format = format, .depth = level->layers};
  job.kind = !HAS(GL3) || image->target == GL_TEXTURE_EXTERNAL_OES ? BYTES
             : !ds_format_is_integer(format)                       ? FLOATS
             : format->scalar & 1                                  ? INTS
                                                                   : UINTS;
  job.color_mode =
      format->srgb && (!HAS(SKIP_DECODE) || image->samples) ? MODE_ENCODE_SRGB : MODE_PLAIN;
  job.program = program_for(image->target, job.kind);
  if (!job.program)
    return N_("The shader that reads this kind of texture did not compile.");
  int rows = DS_MIN(rect.height, BAND_ROWS);
  job.values = calloc((size_t)rect.width * (size_t)rows, 5 * sizeof *job.values);
  if (!job.values)
    return DS_NO_MEMORY;

  Canvas canvas = open_canvas(job.kind, rect.width, rows);
  GL.BindTexture(image->target, image->name);
  Parameters changed = expose(image, key, format);
  ds_guard_failed();
  GL.UseProgram(job.program);
  GL.Uniform4f(GL.GetUniformLocation(job.program, "place"), (float)level->width,
               (float)level->height, (float)key->layer, (float)key->sample);
  for (int y = 0; y < rect.height; y += rows)
    sample_band(&job, (DsRect){rect.x, rect.y + y, rect.width, DS_MIN(rows, rect.height - y)},
                out + (size_t)y * (size_t)rect.width * ds_pixel_format_size(format));
  bool failed = ds_guard_failed();

  for (size_t i = 0; i < changed.count; i++)
    GL.TexParameteri(image->target, changed.saved[i].name, changed.saved[i].value);
  GL.UseProgram(0);
  GL.BindTexture(image->target, 0);
  close_canvas(&canvas);
  free(job.values);
  return failed ? N_("The driver refused to sample it.") : NULL;
}
