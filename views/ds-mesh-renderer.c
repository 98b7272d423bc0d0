#include "config.h"

#include "views/ds-mesh-renderer.h"

#include <epoxy/gl.h>
#include <glib/gi18n.h>

enum {
  POSITION,
  NORMAL,
};

struct _DsMeshRenderer {
  GLuint program;
  GLuint vertex_array;
  GLuint buffers[DS_N_MESH_BATCHES];
  GLsizei counts[DS_N_MESH_BATCHES];
  GLint view, projection, color, shading, point_size;
};

static const char vertex_source[] = "INPUT vec3 position;\n"
                                    "INPUT vec3 normal;\n"
                                    "uniform mat4 view, projection;\n"
                                    "uniform vec4 color;\n"
                                    "uniform float shading, point_size;\n"
                                    "VARYING vec4 shade;\n"
                                    "void main() {\n"
                                    "  vec3 n = (view * vec4(normal, 0.0)).xyz;\n"
                                    "  float lit = abs(dot(n, vec3(-0.33, 0.5, 0.8)));\n"
                                    "  float gain = mix(1.0, 0.35 + 0.65 * lit, shading);\n"
                                    "  shade = vec4(color.rgb * gain, 1.0) * color.a;\n"
                                    "  gl_PointSize = point_size;\n"
                                    "  gl_Position = projection * view * vec4(position, 1.0);\n"
                                    "}\n";

static const char fragment_source[] = "VARYING vec4 shade;\n"
                                      "void main() { OUTPUT = shade; }\n";

static gboolean
is_modern(void)
{
  return epoxy_is_desktop_gl() && epoxy_gl_version() >= 32;
}

static void
attach_shader(GLuint program, GLenum stage, const char *body)
{
  const char *version = "#version 100\nprecision mediump float;\n";
  const char *words;

  if (epoxy_is_desktop_gl())
    version = is_modern() ? "#version 150\n" : "#version 110\n";
  else if (stage == GL_VERTEX_SHADER)
    version = "#version 100\n";

  if (stage == GL_VERTEX_SHADER)
    words = is_modern() ? "#define INPUT in\n#define VARYING out\n"
                        : "#define INPUT attribute\n#define VARYING varying\n";
  else
    words = is_modern() ? "#define VARYING in\nout vec4 OUTPUT;\n"
                        : "#define VARYING varying\n#define OUTPUT gl_FragColor\n";

  const char *parts[] = {version, words, body};
  GLuint shader = glCreateShader(stage);

  glShaderSource(shader, G_N_ELEMENTS(parts), parts, NULL);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

DsMeshRenderer *
ds_mesh_renderer_new(GError **error)
{
  GLuint program = glCreateProgram();
  GLint linked = GL_FALSE;

  attach_shader(program, GL_VERTEX_SHADER, vertex_source);
  attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
  glBindAttribLocation(program, POSITION, "position");
  glBindAttribLocation(program, NORMAL, "normal");
  glLinkProgram(program);
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked) {
    char log[512] = "";

    glGetProgramInfoLog(program, sizeof log, NULL, log);
    glDeleteProgram(program);
    g_set_error(error, GDK_GL_ERROR, GDK_GL_ERROR_LINK_FAILED,
                _("The driver refused the preview’s shaders: %s"), log);
    return NULL;
  }

  DsMeshRenderer *self = g_new0(DsMeshRenderer, 1);

  self->program = program;
  self->view = glGetUniformLocation(program, "view");
  self->projection = glGetUniformLocation(program, "projection");
  self->color = glGetUniformLocation(program, "color");
  self->shading = glGetUniformLocation(program, "shading");
  self->point_size = glGetUniformLocation(program, "point_size");
  glGenBuffers(DS_N_MESH_BATCHES, self->buffers);
  if (epoxy_gl_version() >= 30)
    glGenVertexArrays(1, &self->vertex_array);
  return self;
}

void
ds_mesh_renderer_free(DsMeshRenderer *self)
{
  if (self->vertex_array != 0)
    glDeleteVertexArrays(1, &self->vertex_array);
  glDeleteBuffers(DS_N_MESH_BATCHES, self->buffers);
  glDeleteProgram(self->program);
  g_free(self);
}

void
ds_mesh_renderer_upload(DsMeshRenderer *self, DsMeshBatch batch, GArray *vertices)
{
  guint count = vertices != NULL ? vertices->len : 0;

  self->counts[batch] = (GLsizei)count;
  glBindBuffer(GL_ARRAY_BUFFER, self->buffers[batch]);
  glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(DsMeshVertex)),
               count > 0 ? vertices->data : NULL, GL_STATIC_DRAW);
}

static void
draw_batch(DsMeshRenderer *self, DsMeshBatch batch, GLenum mode, const GdkRGBA *color,
           float shading)
{
  if (self->counts[batch] == 0)
    return;
  glUniform4f(self->color, color->red, color->green, color->blue, color->alpha);
  glUniform1f(self->shading, shading);
  glBindBuffer(GL_ARRAY_BUFFER, self->buffers[batch]);
  glVertexAttribPointer(POSITION, 3, GL_FLOAT, GL_FALSE, sizeof(DsMeshVertex), NULL);
  glVertexAttribPointer(NORMAL, 3, GL_FLOAT, GL_FALSE, sizeof(DsMeshVertex),
                        GSIZE_TO_POINTER(offsetof(DsMeshVertex, normal)));
  glDrawArrays(mode, 0, self->counts[batch]);
}

static void
set_matrix(GLint location, const graphene_matrix_t *matrix)
{
  float elements[16];

  graphene_matrix_to_float(matrix, elements);
  glUniformMatrix4fv(location, 1, GL_FALSE, elements);
}

void
ds_mesh_renderer_draw(DsMeshRenderer *self, const DsMeshScene *scene)
{
  static const GdkRGBA face = {0.62f, 0.76f, 0.95f, 1}, seam = {0.05f, 0.12f, 0.25f, 0.3f};
  static const GdkRGBA wires[] = {{0.11f, 0.37f, 0.71f, 0.8f}, {0.6f, 0.76f, 0.95f, 0.8f}};
  static const GdkRGBA picked = {1, 0.47f, 0, 1}, picked_face = {1, 0.47f, 0, 0.45f};
  gboolean solid = scene->solid && self->counts[DS_MESH_BATCH_FACES] > 0;
  const GdkRGBA *wire = &wires[scene->dark ? 1 : 0];

  /* The theme's background shows through. */
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

  glUseProgram(self->program);
  if (self->vertex_array != 0)
    glBindVertexArray(self->vertex_array);
  glEnableVertexAttribArray(POSITION);
  glEnableVertexAttribArray(NORMAL);
  set_matrix(self->view, &scene->view);
  set_matrix(self->projection, &scene->projection);
  if (epoxy_is_desktop_gl())
    glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);

  if (solid) {
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 1);
    draw_batch(self, DS_MESH_BATCH_FACES, GL_TRIANGLES, &face, 1);
    glDisable(GL_POLYGON_OFFSET_FILL);
  }
  draw_batch(self, DS_MESH_BATCH_EDGES, GL_LINES, solid ? &seam : wire, 0);
  glUniform1f(self->point_size, 3.0f * (float)scene->scale);
  draw_batch(self, DS_MESH_BATCH_POINTS, GL_POINTS, wire, 0);

  /* What was picked shows even from behind. */
  glDisable(GL_DEPTH_TEST);
  draw_batch(self, DS_MESH_BATCH_PICKED_FACES, GL_TRIANGLES, &picked_face, 0);
  draw_batch(self, DS_MESH_BATCH_PICKED_EDGES, GL_LINES, &picked, 0);
  glUniform1f(self->point_size, 9.0f * (float)scene->scale);
  draw_batch(self, DS_MESH_BATCH_PICKED_POINT, GL_POINTS, &picked, 0);
}
