#include "remote/agent/hud/ds-painter.h"

#include "remote/agent/link/ds-log.h"

#include <errno.h>
#include <stdlib.h>

/* Enough presents to have refreshed every buffer of a swap chain. */
#define DAMAGED_PRESENTS 4

// clang-format off
#define MORE_FUNCTIONS(F) \
  F(BlendFunc) F(CopyTexImage2D) F(CopyTexSubImage2D) F(EnableClientState) F(Flush) F(Scissor) \
  F(TexCoordPointer) F(TexSubImage2D) F(VertexPointer)
// clang-format on

struct DsPainter {
  void *handle;
  bool ready, failed;
  DsGl gl;
#define FUNCTION_FIELD(name) DsProc_##name name;
  MORE_FUNCTIONS(FUNCTION_FIELD)

  GLuint picture, covered;
  int texture_width, texture_height; /* powers of two, for the oldest contexts */
  const DsCanvas *canvas;            /* the one in `picture`, at this version */
  unsigned version;
};

static _Thread_local struct {
  DsBox covered; /* in GL's coordinates; empty if nothing is */
  unsigned damaged;
} present __attribute__((tls_model("initial-exec")));

static const float corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
static const float texture_corners[] = {0, 0, 1, 0, 0, 1, 1, 1};

static const char vertex_source[] = "IN vec2 corner;\n"
                                    "OUT vec2 at;\n"
                                    "void main() {\n"
                                    "  at = corner * 0.5 + 0.5;\n"
                                    "  gl_Position = vec4(corner, 0.0, 1.0);\n"
                                    "}\n";
static const char fragment_source[] = "uniform sampler2D image;\n"
                                      "void main() { COLOR = SAMPLE(image, at); }\n";
static const char old_vertex[] = "#define IN attribute\n#define OUT varying\n";
static const char new_vertex[] = "#define IN in\n#define OUT out\n";
static const char old_fragment[] = "#if defined GL_ES && defined GL_FRAGMENT_PRECISION_HIGH\n"
                                   "precision highp float;\n"
                                   "#elif defined GL_ES\n"
                                   "precision mediump float;\n"
                                   "#endif\n"
                                   "#define COLOR gl_FragColor\n#define SAMPLE texture2D\n"
                                   "varying vec2 at;\n";
static const char new_fragment[] = "#define SAMPLE texture\nin vec2 at;\nout vec4 COLOR;\n";

static void
add_shader(const DsGl *gl, GLuint program, GLenum stage, const char *prelude, const char *body)
{
  const char *version = gl->es              ? "#version 100\n"
                        : gl->version >= 32 ? "#version 150\n"
                        : gl->version == 31 ? "#version 140\n"
                                            : "#version 130\n";
  GLuint shader = gl->CreateShader(stage);
  gl->ShaderSource(shader, 3, (const char *[]){version, prelude, body}, NULL);
  gl->CompileShader(shader);
  gl->AttachShader(program, shader);
}

static bool
set_up_shaders(const DsGl *gl)
{
  GLuint program = gl->CreateProgram(), array = 0, buffer = 0;
  GLint linked = 0;
  add_shader(gl, program, GL_VERTEX_SHADER, gl->es ? old_vertex : new_vertex, vertex_source);
  add_shader(gl, program, GL_FRAGMENT_SHADER, gl->es ? old_fragment : new_fragment,
             fragment_source);
  gl->BindAttribLocation(program, 0, "corner");
  gl->LinkProgram(program);
  gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked)
    return false;

  gl->UseProgram(program);
  if (!gl->es) {
    gl->GenVertexArrays(1, &array);
    gl->BindVertexArray(array);
  }
  gl->GenBuffers(1, &buffer);
  gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
  gl->BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  gl->VertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  gl->EnableVertexAttribArray(0);
  return true;
}

static GLuint
new_texture(const DsGl *gl)
{
  GLuint texture = 0;
  gl->GenTextures(1, &texture);
  gl->BindTexture(GL_TEXTURE_2D, texture);
  gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

static bool
set_up(DsPainter *painter, const DsWindowSystem *system)
{
  const DsGl *gl = &painter->gl;
  char *extensions = ds_gl_examine(&painter->gl, system->resolve);
  if (!extensions)
    return false;
  free(extensions);

  if (gl->has[DS_HAS_FIXED_FUNCTION]) {
    gl->Enable(GL_TEXTURE_2D);
    painter->EnableClientState(GL_VERTEX_ARRAY);
    painter->EnableClientState(GL_TEXTURE_COORD_ARRAY);
    painter->VertexPointer(2, GL_FLOAT, 0, corners);
    painter->TexCoordPointer(2, GL_FLOAT, 0, texture_corners);
  } else if (!set_up_shaders(gl)) {
    return false;
  }
  gl->Disable(GL_DITHER);
  gl->Enable(GL_SCISSOR_TEST);
  painter->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  painter->picture = new_texture(gl);
  painter->covered = new_texture(gl);
  painter->ready = true;
  return true;
}

static void
give_up(DsPainter *painter, const char *reason)
{
  painter->failed = true;
  ds_log(DS_LOG_ERROR, "The heads-up display cannot be drawn for context %u: %s.",
         ds_thread.context->id, reason);
}

static DsPainter *
create(const DsContext *owner)
{
  DsPainter *painter = calloc(1, sizeof *painter);
  if (!painter)
    return NULL;
#define RESOLVE(name) painter->name = (DsProc_##name)owner->system->resolve("gl" #name);
  MORE_FUNCTIONS(RESOLVE)

  /* With no handle there is nothing to share with, and with this version GLES 1 stays GLES 1. */
  const DsContext model = {.display = owner->display,
                           .config = owner->config,
                           .creation = owner->creation,
                           .gl = {.es = owner->gl.es, .version = 20}};
  painter->handle = owner->is_protected ? NULL : owner->system->create_helper(&model);
  if (!painter->handle)
    give_up(painter, owner->is_protected ? "it is protected" : "no second context could be made");
  return painter;
}

/* A flush orders the work of two contexts on one window. A finish would also keep the CPU and the
 * GPU from overlapping, and so change the very times that the display shows. */
static bool
enter(DsPainter *painter)
{
  const DsContext *owner = ds_thread.context;
  /* A destroyed context or surface could not be made current again. */
  if (!painter || painter->failed || owner->is_destroyed ||
      owner->surface->handle != owner->draw_surface)
    return false;
  painter->Flush();
  if (owner->system->make_current(owner, painter->handle, owner->draw_surface, owner->draw_surface))
    return true;
  owner->system->make_current(owner, owner->handle, owner->draw_surface, owner->read_surface);
  give_up(painter, "a second context cannot draw to its surface");
  return false;
}

static void
leave(const DsPainter *painter)
{
  const DsContext *owner = ds_thread.context;
  painter->Flush();
  owner->system->make_current(owner, owner->handle, owner->draw_surface, owner->read_surface);
}

static int
power_of_two(int least)
{
  int size = 64;
  while (size < least)
    size *= 2;
  return size;
}

static GLenum
desktop_format(const DsGl *gl)
{
  GLint bits = 0, type = 0, buffer = 0;
  if (gl->version >= 30) {
    gl->GetIntegerv(GL_DOUBLEBUFFER, &buffer);
    GLenum attachment = buffer ? GL_BACK_LEFT : GL_FRONT_LEFT;
    gl->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment,
                                            GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, &bits);
    gl->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment,
                                            GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &type);
  }
  return type == GL_FLOAT ? GL_RGBA16F : bits > 8 ? GL_RGBA16 : GL_RGBA8;
}

/* GLES copies only into a format that matches the window's, so each is tried. */
static bool
allocate(DsPainter *painter, int width, int height)
{
  const DsGl *gl = &painter->gl;
  const GLenum formats[] = {gl->es ? GL_RGBA : desktop_format(gl),
                            GL_RGB,
                            GL_SRGB8_ALPHA8,
                            GL_SRGB8,
                            GL_RGB10_A2,
                            GL_RGBA16F};
  gl->GetError();
  gl->BindTexture(GL_TEXTURE_2D, painter->covered);
  for (size_t i = 0; i < DS_COUNT_OF(formats); i++) {
    painter->CopyTexImage2D(GL_TEXTURE_2D, 0, formats[i], 0, 0, width, height, 0);
    if (gl->GetError() != GL_NO_ERROR)
      continue;
    bool encodes = formats[i] == GL_SRGB8_ALPHA8 || formats[i] == GL_SRGB8;
    gl->BindTexture(GL_TEXTURE_2D, painter->picture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, encodes ? GL_SRGB8_ALPHA8 : GL_RGBA, width, height, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, NULL);
    painter->texture_width = width;
    painter->texture_height = height;
    painter->canvas = NULL;
    return gl->GetError() == GL_NO_ERROR;
  }
  return false;
}

/* Copies the corner of the bound texture to `box`. */
static void
paint(const DsPainter *painter, DsBox box)
{
  painter->gl.Viewport(box.x, box.y, painter->texture_width, painter->texture_height);
  painter->Scissor(box.x, box.y, box.width, box.height);
  painter->gl.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static bool
draw(DsPainter *painter, const DsCanvas *canvas, int surface_height)
{
  const DsGl *gl = &painter->gl;
  int width = DS_MAX(power_of_two(canvas->width), painter->texture_width);
  int height = DS_MAX(power_of_two(canvas->height), painter->texture_height);
  if ((width != painter->texture_width || height != painter->texture_height) &&
      !allocate(painter, width, height))
    return false;

  DsBox box = {0, surface_height - canvas->height, canvas->width, canvas->height};
  if (!present.covered.width) {
    gl->BindTexture(GL_TEXTURE_2D, painter->covered);
    painter->CopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, box.x, box.y, box.width, box.height);
    present.covered = box;
  }
  gl->BindTexture(GL_TEXTURE_2D, painter->picture);
  if (painter->canvas != canvas || painter->version != canvas->version)
    painter->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, canvas->width, canvas->height, GL_RGBA,
                           GL_UNSIGNED_BYTE, canvas->pixels.data);
  painter->canvas = canvas;
  painter->version = canvas->version;

  gl->Enable(GL_BLEND);
  paint(painter, box);
  present.damaged = DAMAGED_PRESENTS;
  return true;
}

bool
ds_painter_measure(const DsSurface *surface, int *width, int *height)
{
  const DsContext *context = ds_thread.context;
  return ds_can_query() && context->surface == surface && surface->handle &&
         context->system->surface_size(surface, width, height) && *width > 0 && *height > 0;
}

bool
ds_painter_cover(const DsCanvas *canvas, int surface_height)
{
  DsContext *owner = ds_thread.context;
  if (!owner->painter && !owner->is_destroyed)
    owner->painter = create(owner);
  DsPainter *painter = owner->painter;
  if (!enter(painter))
    return false;

  if (!painter->ready && !set_up(painter, owner->system))
    give_up(painter, "its shaders could not be built");
  else if (!draw(painter, canvas, surface_height))
    give_up(painter, "the pixels under it could not be saved");
  leave(painter);
  return !painter->failed;
}

bool
ds_painter_damages_window(void)
{
  return present.damaged > 0;
}

static void
uncover(DsPainter *painter)
{
  if (!enter(painter))
    return;
  painter->gl.BindTexture(GL_TEXTURE_2D, painter->covered);
  painter->gl.Disable(GL_BLEND);
  paint(painter, present.covered);
  leave(painter);
}

/* After a failure, another call of the window system would clear the error that it owes. */
void
ds_painter_after_present(bool succeeded)
{
  if (!present.damaged)
    return;
  int saved = errno;
  if (present.covered.width && succeeded)
    uncover(ds_thread.context->painter);
  present.covered = (DsBox){0};
  present.damaged--;
  errno = saved;
}

void
ds_painter_release(DsContext *context)
{
  DsPainter *painter = context->painter;
  if (!painter || !painter->handle)
    return;
  painter->failed = true;
  context->system->destroy_helper(context, painter->handle);
  painter->handle = NULL;
}
