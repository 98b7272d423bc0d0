#include "data/demo/demo-faults.h"

#include <glib/gi18n.h>

#include "data/demo/demo-mesh.h"
#include "data/demo/demo-texture.h"

/* Each fault draws a card in a slot of its own along the foot of the screen, with every test off
 * but the one at fault. The faulty draw is the last in its debug group. */
struct DemoFaults {
  DemoFaultSet set;
  DemoProgram plain, textured, cutout;
  DemoMesh card, quad;
  DemoTarget unused;
  GLuint mipmapped, incomplete, unmipmapped;
  const DemoTarget *scene;
  Vec3 slot;
};

#define CARD_SIZE 0.04f

static const Vec3 red = {0.9f, 0.08f, 0.1f};

static void
prepare(DemoFaults *self, DemoProgram *program, Vec3 offset, float size, float opacity)
{
  Mat4 aspect = mat4_scaling((Vec3){1, 16.0f / 9, 1});

  demo_program_use(program);
  demo_uniform_mat4("u_transform",
                    mat4_multiply(mat4_place(vec3_add(self->slot, offset), 0, 0, size), aspect));
  demo_uniform_vec3("u_color", red);
  demo_uniform_float("u_opacity", opacity);
}

static void
draw_card(DemoFaults *self)
{
  prepare(self, &self->plain, (Vec3){0}, CARD_SIZE, 1);
  demo_mesh_draw(&self->card);
}

static void
draw_textured(DemoFaults *self, DemoProgram *program, GLuint texture, float opacity)
{
  prepare(self, program, (Vec3){0}, CARD_SIZE, opacity);
  demo_gl_bind_texture(0, texture);
  demo_mesh_draw(&self->card);
}

static void
plant_no_vertices(DemoFaults *self)
{
  prepare(self, &self->plain, (Vec3){0}, CARD_SIZE, 1);
  demo_mesh_draw(&(DemoMesh){self->card.vertex_array, 0});
}

static void
plant_clipped(DemoFaults *self)
{
  prepare(self, &self->plain, (Vec3){5, 0, 0}, CARD_SIZE, 1);
  demo_mesh_draw(&self->card);
}

static void
plant_culled(DemoFaults *self)
{
  demo_gl_set_raster((DemoRaster){.cull = true, .clockwise = true});
  draw_card(self);
}

static void
plant_scissored(DemoFaults *self)
{
  glEnable(GL_SCISSOR_TEST);
  draw_card(self);
  glDisable(GL_SCISSOR_TEST);
}

static void
plant_depth_failed(DemoFaults *self)
{
  demo_gl_set_raster((DemoRaster){.depth_test = true, .depth_write = true});
  prepare(self, &self->plain, (Vec3){0, 0, 0.9999f}, CARD_SIZE, 1);
  demo_mesh_draw(&self->card);
}

static void
plant_stencil_failed(DemoFaults *self)
{
  glEnable(GL_STENCIL_TEST);
  glStencilFunc(GL_EQUAL, 1, 0xff);
  draw_card(self);
  glStencilFunc(GL_ALWAYS, 0, 0xff);
  glDisable(GL_STENCIL_TEST);
}

static void
plant_discarded(DemoFaults *self)
{
  draw_textured(self, &self->cutout, self->mipmapped, 0.25f);
}

static void
plant_masked(DemoFaults *self)
{
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  draw_card(self);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static void
plant_blended_away(DemoFaults *self)
{
  demo_gl_set_raster((DemoRaster){.blend = DEMO_BLEND_ALPHA});
  prepare(self, &self->plain, (Vec3){0}, CARD_SIZE, 0);
  demo_mesh_draw(&self->card);
}

static void
plant_overwritten(DemoFaults *self)
{
  draw_card(self);
  demo_gl_pop_group();
  demo_gl_push_group("Cover");
  prepare(self, &self->textured, (Vec3){0}, CARD_SIZE * 1.15f, 1);
  demo_gl_bind_texture(0, self->mipmapped);
  demo_mesh_draw(&self->card);
}

static void
plant_target_unused(DemoFaults *self)
{
  demo_target_bind(&self->unused);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_card(self);
  demo_target_bind(self->scene);
}

static void
plant_redundant_state(DemoFaults *self)
{
  prepare(self, &self->plain, (Vec3){0}, CARD_SIZE, 1);
  for (int i = 0; i < 40; i++) {
    glUseProgram(self->plain.name);
    glDisable(GL_BLEND);
    glDepthMask(GL_FALSE);
  }
  demo_mesh_draw(&self->card);
}

static void
plant_tiny_batches(DemoFaults *self)
{
  for (int row = 0; row < 2; row++) {
    for (int column = 0; column < 60; column++) {
      Vec3 position = {-0.885f + 0.03f * column, 0.93f - 0.05f * row, 0};

      prepare(self, &self->plain, vec3_sub(position, self->slot), 0.01f, 1);
      demo_mesh_draw(&self->quad);
    }
  }
}

static void
plant_no_change(DemoFaults *self)
{
  draw_card(self);
  prepare(self, &self->plain, (Vec3){0}, CARD_SIZE / 2, 1);
  demo_mesh_draw(&self->card);
}

static void
plant_duplicate_draw(DemoFaults *self)
{
  draw_card(self);
  draw_card(self);
}

static void
plant_incomplete_texture(DemoFaults *self)
{
  draw_textured(self, &self->textured, self->incomplete, 1);
}

static void
plant_no_mipmaps(DemoFaults *self)
{
  draw_textured(self, &self->textured, self->unmipmapped, 1);
}

static void
plant_readback(DemoFaults *self)
{
  float pixel[4];

  glReadPixels(self->scene->width / 2, self->scene->height / 2, 1, 1, GL_RGBA,
               demo_gl_hdr_format() == GL_RGBA16F ? GL_FLOAT : GL_UNSIGNED_BYTE, pixel);
  draw_card(self);
}

static void
plant_compile(DemoFaults *self)
{
  DemoProgram program;

  demo_program_init(&program, "Card, built every frame", "card.vert", "card.frag", "");
  prepare(self, &program, (Vec3){0}, CARD_SIZE, 1);
  demo_mesh_draw(&self->card);
  demo_program_use(&self->plain);
  glDeleteProgram(program.name);
}

static void
plant_gl_error(DemoFaults *self)
{
  /* A habit from fixed-function GL. */
  glEnable(GL_TEXTURE_2D);
  draw_card(self);
}

static const struct {
  const char *name;
  void (*plant)(DemoFaults *self);
  const char *description;
} faults[] = {
    {"missing-object", NULL, N_("The orrery’s sun vanishes")},
    {"no-vertices", plant_no_vertices, N_("A draw of zero indices")},
    {"clipped", plant_clipped, N_("A draw outside the view")},
    {"culled", plant_culled, N_("A draw with the wrong winding")},
    {"scissored", plant_scissored, N_("A draw with an empty scissor box")},
    {"depth-failed", plant_depth_failed, N_("A draw behind the lake")},
    {"stencil-failed", plant_stencil_failed, N_("A draw that needs a stencil value nothing wrote")},
    {"discarded", plant_discarded, N_("A draw whose shader discards every fragment")},
    {"masked", plant_masked, N_("A draw with all writes masked")},
    {"blended-away", plant_blended_away, N_("A blended draw with no opacity")},
    {"overwritten", plant_overwritten, N_("A draw that the next one covers")},
    {"target-unused", plant_target_unused, N_("A draw to a texture that nothing reads")},
    {"redundant-state", plant_redundant_state, N_("State set again to the value it has")},
    {"tiny-batches", plant_tiny_batches, N_("A run of draws of two triangles each")},
    {"no-change", plant_no_change, N_("A draw that writes the colors already there")},
    {"duplicate-draw", plant_duplicate_draw, N_("The same draw twice")},
    {"incomplete-texture", plant_incomplete_texture,
     N_("A mipmap filter on a texture with one level")},
    {"no-mipmaps", plant_no_mipmaps, N_("A large texture drawn small, without mipmaps")},
    {"readback", plant_readback, N_("Pixels read in the middle of the frame")},
    {"compile", plant_compile, N_("A program built in the middle of the frame")},
    {"gl-error", plant_gl_error, N_("A call that raises GL_INVALID_ENUM")},
};

bool
demo_faults_parse(const char *names, DemoFaultSet *set, GError **error)
{
  g_auto(GStrv) list = g_strsplit(names, ",", -1);

  for (char **name = list; *name; name++) {
    size_t i = 0;

    while (i < G_N_ELEMENTS(faults) && !g_str_equal(faults[i].name, *name))
      i++;
    if (i == G_N_ELEMENTS(faults)) {
      g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                  _("There is no fault named “%s”; --help lists them"), *name);
      return false;
    }
    *set |= 1u << i;
  }
  return true;
}

char *
demo_faults_describe(void)
{
  GString *text = g_string_new(_("Faults:"));

  for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
    g_string_append_printf(text, "\n  %-20s %s", faults[i].name, _(faults[i].description));
  return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

static GLuint
new_single_level_texture(const char *label, GLenum min_filter, int size)
{
  g_autofree uint32_t *pixels = g_new(uint32_t, size * size);
  GLuint texture = demo_gl_new_texture(label, min_filter, GL_REPEAT);

  for (int i = 0; i < size * size; i++)
    pixels[i] = GUINT32_TO_BE((i % size / 4 + i / size / 4) % 2 ? 0xffffffff : 0x202020ff);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  return texture;
}

DemoFaults *
demo_faults_new(DemoFaultSet set)
{
  DemoFaults *self;

  if (!(set & ~DEMO_FAULT_MISSING_OBJECT))
    return NULL;
  self = g_new0(DemoFaults, 1);
  self->set = set;
  self->card = demo_mesh_new(DEMO_SHAPE_CARD, "Card");
  self->quad = demo_mesh_new(DEMO_SHAPE_QUAD, "Quad");
  self->mipmapped = demo_texture_new(DEMO_TEXTURE_MARBLE);
  self->incomplete = new_single_level_texture("Checks, incomplete", GL_LINEAR_MIPMAP_LINEAR, 16);
  self->unmipmapped = new_single_level_texture("Checks, no mipmaps", GL_LINEAR, 1024);
  demo_target_init(&self->unused, "Forgotten target", 256, 144, GL_RGBA8, false);
  demo_program_init(&self->plain, "Card", "card.vert", "card.frag", "");
  demo_program_init(&self->textured, "Textured card", "card.vert", "card.frag",
                    "#define TEXTURED\n");
  demo_program_init(&self->cutout, "Cut-out card", "card.vert", "cutout.frag", "");
  glScissor(0, 0, 0, 0);
  return self;
}

void
demo_faults_draw(DemoFaults *self, const DemoTarget *scene)
{
  self->scene = scene;
  demo_gl_push_group("Fault");
  for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
    if (!(self->set & 1u << i) || !faults[i].plant)
      continue;
    self->slot = (Vec3){-1 + 0.095f * i, -0.88f, 0};
    demo_gl_push_group(faults[i].name);
    demo_gl_set_raster((DemoRaster){0});
    faults[i].plant(self);
    demo_gl_pop_group();
  }
  demo_gl_pop_group();
}
