#include "data/demo/demo-load.h"

#include <glib/gi18n.h>

#include "data/demo/demo-mesh.h"

#define NOISE_SIZE 4096

struct DemoLoad {
  DemoLoadOptions options;
  DemoProgram program, nebula;
  DemoMesh quad, sphere;
  GLuint noise;
  double area; /* of the scene, in units of 320x180: its own cost grows with that */
  gint64 next_frame;
};

/* For work whose cost is by the pixel already. */
static int
scaled(const DemoLoad *self, double amount)
{
  return (int)CLAMP(amount * self->options.factor, 1, G_MAXINT32);
}

static int
scaled_by_area(const DemoLoad *self, double amount)
{
  return scaled(self, amount * (1 + self->area) / 2);
}

static void
cover(DemoLoad *self, int layers)
{
  demo_uniform_vec3("u_place", (Vec3){0, 0, 1});
  demo_mesh_draw_instances(&self->quad, layers);
}

static void
load_cpu(DemoLoad *self)
{
  volatile float phase = 0.3f;

  for (int i = scaled_by_area(self, 2e7); i > 0; i--)
    phase = 3.9f * phase * (1 - phase);
}

static void
load_driver(DemoLoad *self)
{
  int count = scaled_by_area(self, 30000);

  for (int i = 0; i < count; i++) {
    demo_uniform_vec3("u_place", (Vec3){2.0f * i / count - 1, -0.99f, 1e-5f});
    demo_mesh_draw(&self->quad);
  }
}

static void
load_vertex(DemoLoad *self)
{
  demo_uniform_vec3("u_place", (Vec3){0, 0, 0.002f});
  demo_uniform_float("u_rounds", 200);
  demo_mesh_draw_instances(&self->sphere, scaled_by_area(self, 120));
}

static void
load_fragment(DemoLoad *self)
{
  demo_uniform_float("u_rounds", 250);
  cover(self, scaled(self, 2));
}

static void
load_texture(DemoLoad *self)
{
  demo_gl_bind_texture(0, self->noise);
  cover(self, scaled(self, 2));
}

static void
load_framebuffer(DemoLoad *self)
{
  cover(self, scaled(self, 150));
}

static void
load_present(DemoLoad *self)
{
  gint64 now = g_get_monotonic_time();

  if (now < self->next_frame)
    g_usleep(self->next_frame - now);
  self->next_frame =
      MAX(now, self->next_frame) + scaled_by_area(self, 120 * G_TIME_SPAN_MILLISECOND);
}

static const struct {
  const char *name, *description;
  void (*run)(DemoLoad *self);
  const char *defines; /* of load.vert and load.frag; NULL if it draws nothing */
} bottlenecks[] = {
    {NULL, NULL, NULL, NULL},
    {"cpu", N_("A long computation in the program’s own code"), load_cpu, NULL},
    {"driver", N_("Thousands of draws of two triangles each"), load_driver, ""},
    {"vertex", N_("Tiny meshes with a long vertex shader"), load_vertex, "#define LONG_VERTEX\n"},
    {"fragment", N_("A long fragment shader over the whole screen"), load_fragment,
     "#define LONG_FRAGMENT\n"},
    {"texture", N_("Scattered reads of a huge texture with no mipmaps"), load_texture,
     "#define SCATTERED\n"},
    {"framebuffer", N_("Many blended layers with a trivial shader"), load_framebuffer, ""},
    {"present", N_("A low cap on the frame rate"), load_present, NULL},
};

bool
demo_load_parse(const char *name, DemoLoadOptions *options, GError **error)
{
  for (size_t i = 1; i < G_N_ELEMENTS(bottlenecks); i++) {
    if (g_str_equal(bottlenecks[i].name, name)) {
      options->bottleneck = (int)i;
      return true;
    }
  }
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              _("There is no bottleneck named “%s”; --help lists them"), name);
  return false;
}

char *
demo_load_describe(void)
{
  GString *text = g_string_new(_("Bottlenecks:"));

  for (size_t i = 1; i < G_N_ELEMENTS(bottlenecks); i++)
    g_string_append_printf(text, "\n  %-20s %s", bottlenecks[i].name,
                           _(bottlenecks[i].description));
  return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

static GLuint
new_noise(void)
{
  GLint most = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);

  int size = MIN(NOISE_SIZE, most);
  size_t count = (size_t)size * size;
  g_autofree uint32_t *pixels = g_new(uint32_t, count);
  GLuint texture = demo_gl_new_texture("Huge noise, no mipmaps", GL_NEAREST, GL_REPEAT);
  uint64_t state = 1;

  for (size_t i = 0; i < count; i++) {
    state = state * 6364136223846793005u + 1;
    pixels[i] = (uint32_t)(state >> 32);
  }
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  return texture;
}

DemoLoad *
demo_load_new(const DemoLoadOptions *options)
{
  const char *defines = bottlenecks[options->bottleneck].defines;
  DemoLoad *self;

  if (!options->bottleneck && !options->expensive_draw)
    return NULL;
  self = g_new0(DemoLoad, 1);
  self->options = *options;
  self->quad = demo_mesh_new(DEMO_SHAPE_QUAD, "Load quad");
  self->sphere = demo_mesh_new(DEMO_SHAPE_SPHERE, "Load sphere");
  if (defines)
    demo_program_init(&self->program, "Load", "load.vert", "load.frag", defines);
  if (bottlenecks[options->bottleneck].run == load_texture)
    self->noise = new_noise();
  if (options->expensive_draw)
    demo_program_init(&self->nebula, "Nebula", "load.vert", "load.frag",
                      "#define LONG_FRAGMENT\n#define NEBULA\n");
  return self;
}

/* Neither its two triangles nor its few pixels give it away. */
static void
draw_nebula(DemoLoad *self)
{
  demo_gl_push_group("Expensive draw");
  demo_program_use(&self->nebula);
  demo_uniform_vec3("u_place", (Vec3){0.68f, 0.7f, 0.22f});
  demo_uniform_float("u_rounds", (float)scaled(self, 1500));
  demo_mesh_draw(&self->quad);
  demo_gl_pop_group();
}

void
demo_load_draw(DemoLoad *self, const DemoTarget *scene)
{
  self->area = (double)scene->width * scene->height / (320 * 180);
  demo_gl_set_raster((DemoRaster){.blend = DEMO_BLEND_ADD});
  if (self->options.expensive_draw)
    draw_nebula(self);
  if (!self->options.bottleneck)
    return;
  demo_gl_push_group("Bottleneck");
  if (self->program.name)
    demo_program_use(&self->program);
  bottlenecks[self->options.bottleneck].run(self);
  demo_gl_pop_group();
}
