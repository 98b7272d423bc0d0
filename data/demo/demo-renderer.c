#include "data/demo/demo-renderer.h"

#include "data/demo/demo-post.h"
#include "data/demo/demo-scene.h"

/* The shaders' `Frame` block, in std140 layout. */
typedef struct {
  Mat4 view_projection, shadow_matrix;
  Vec3 eye;
  float time;
  Vec3 sun_direction;
  float shadow_bias;
  Vec3 sun_color;
  float haze;
  DemoLight lights[DEMO_N_LIGHTS];
} FrameBlock;

typedef struct {
  const char *name;
  DemoShape shape;
  DemoTexture texture;
  float gloss, metalness, glow;
  bool casts_shadow;
} Material;

static const Material materials[DEMO_N_BATCHES] = {
    [DEMO_BATCH_DAIS] = {"Dais", DEMO_SHAPE_COLUMN, DEMO_TEXTURE_MARBLE, 0.6f, 0.12f, 0, true},
    [DEMO_BATCH_TERRACE] = {"Terrace", DEMO_SHAPE_COLUMN, DEMO_TEXTURE_MARBLE, 0.6f, 0.12f, 0,
                            true},
    [DEMO_BATCH_CLIFFS] = {"Basalt columns", DEMO_SHAPE_COLUMN, DEMO_TEXTURE_STONE, 0.35f, 0.05f, 0,
                           true},
    [DEMO_BATCH_CRYSTALS] = {"Crystals", DEMO_SHAPE_CRYSTALS, DEMO_TEXTURE_CRYSTAL, 0.9f, 0.3f, 4,
                             true},
    [DEMO_BATCH_PEDESTAL] = {"Pedestal", DEMO_SHAPE_PEDESTAL, DEMO_TEXTURE_BRASS, 0.7f, 0.8f, 0,
                             true},
    [DEMO_BATCH_RINGS] = {"Rings", DEMO_SHAPE_RING, DEMO_TEXTURE_BRASS, 0.7f, 0.7f, 0.06f, true},
    [DEMO_BATCH_PLANETS] = {"Planets", DEMO_SHAPE_SPHERE, DEMO_TEXTURE_PLANET, 0.5f, 0, 0.22f,
                            true},
    [DEMO_BATCH_SUN] = {"Sun", DEMO_SHAPE_SPHERE, DEMO_TEXTURE_PLASMA, 0, 0, 3.8f, false},
    [DEMO_BATCH_LANTERNS] = {"Lanterns", DEMO_SHAPE_LANTERN, DEMO_TEXTURE_PAPER, 0, 0, 3.2f, false},
    [DEMO_BATCH_HALOS] = {.name = "Halos and fireflies", .shape = DEMO_SHAPE_QUAD},
};

static const DemoRaster opaque = {.depth_test = true, .depth_write = true, .cull = true};

struct DemoRenderer {
  DemoScene scene;
  DemoProgram shadow, lit, lit_instanced, mountains, sky, water, glass, halo;
  DemoMesh meshes[DEMO_N_BATCHES], ridge, lake, globe;
  GLuint instances[DEMO_N_BATCHES], textures[DEMO_N_TEXTURES], camera_block, mirror_block;
  DemoTarget shadow_map, reflection, hdr;
  DemoPost post;
  DemoFaults *faults;
  DemoLoad *load;
  bool globe_too_early;
};

static void
init_batch(DemoRenderer *self, DemoBatch batch)
{
  g_autofree char *label = g_strconcat(materials[batch].name, " instances", NULL);

  self->meshes[batch] = demo_mesh_new(materials[batch].shape, materials[batch].name);
  self->instances[batch] =
      demo_gl_new_buffer(GL_ARRAY_BUFFER, label, self->scene.counts[batch] * sizeof(DemoObject),
                         NULL, GL_DYNAMIC_DRAW);
  /* Four columns of the matrix, then the tint. */
  for (int i = 0; i < 5; i++) {
    glVertexAttribPointer(3 + i, i < 4 ? 4 : 3, GL_FLOAT, GL_FALSE, sizeof(DemoObject),
                          (void *)(i * sizeof(float[4])));
    glVertexAttribDivisor(3 + i, 1);
    glEnableVertexAttribArray(3 + i);
  }
}

DemoRenderer *
demo_renderer_new(DemoFaultSet faults, const DemoLoadOptions *load)
{
  DemoRenderer *self = g_new0(DemoRenderer, 1);

  demo_gl_init();
  demo_scene_arrange(&self->scene, 0);
  for (int i = 0; i < DEMO_N_TEXTURES; i++)
    self->textures[i] = demo_texture_new(i);
  for (int i = 0; i < DEMO_N_BATCHES; i++)
    init_batch(self, i);
  self->ridge = demo_mesh_new(DEMO_SHAPE_RIDGE, "Mountains");
  self->lake = demo_mesh_new(DEMO_SHAPE_QUAD, "Lake");
  self->globe = demo_mesh_new(DEMO_SHAPE_SPHERE, "Glass globe");
  self->camera_block =
      demo_gl_new_buffer(GL_UNIFORM_BUFFER, "Camera", sizeof(FrameBlock), NULL, GL_DYNAMIC_DRAW);
  self->mirror_block = demo_gl_new_buffer(GL_UNIFORM_BUFFER, "Mirrored camera", sizeof(FrameBlock),
                                          NULL, GL_DYNAMIC_DRAW);

  demo_program_init(&self->shadow, "Shadow caster", "object.vert", "shadow.frag",
                    "#define INSTANCED\n#define SHADOW\n");
  demo_program_init(&self->lit, "Lit", "object.vert", "lit.frag", "");
  demo_program_init(&self->lit_instanced, "Lit, instanced", "object.vert", "lit.frag",
                    "#define INSTANCED\n");
  demo_program_init(&self->mountains, "Mountains", "object.vert", "mountains.frag", "");
  demo_program_init(&self->sky, "Sky", "sky.vert", "sky.frag", "");
  demo_program_init(&self->water, "Water", "object.vert", "water.frag", "");
  demo_program_init(&self->glass, "Glass", "object.vert", "glass.frag", "");
  demo_program_init(&self->halo, "Halo", "halo.vert", "halo.frag", "");
  demo_post_init(&self->post);
  self->faults = demo_faults_new(faults);
  self->load = demo_load_new(load);
  self->globe_too_early = faults & DEMO_FAULT_MISSING_OBJECT;
  glClearColor(0.01f, 0.012f, 0.03f, 1);
  return self;
}

void
demo_renderer_free(DemoRenderer *self)
{
  g_free(self->faults);
  g_free(self->load);
  g_free(self);
}

static void
resize(DemoRenderer *self, int width, int height)
{
  int shadow_size = height > 360 ? 1024 : 256;

  demo_target_init(&self->shadow_map, "Shadow map", shadow_size, shadow_size / 2,
                   GL_DEPTH_COMPONENT16, false);
  demo_target_init(&self->reflection, "Reflection", width / 2, height / 2, demo_gl_hdr_format(),
                   true);
  demo_target_init(&self->hdr, "Scene", width, height, demo_gl_hdr_format(), true);
  demo_post_resize(&self->post, width, height);
}

static void
upload_scene(DemoRenderer *self)
{
  const DemoScene *scene = &self->scene;
  float aspect = (float)self->hdr.width / self->hdr.height;
  /* A narrow window sees more of the sky and the lake, not less of the island. */
  float angle = 2 * atanf(0.3f * fmaxf(1, 16.0f / 9 / aspect));
  FrameBlock block = {
      .view_projection = mat4_multiply(mat4_perspective(angle, aspect, 6, 900),
                                       mat4_look_at(scene->eye, scene->target)),
      .eye = scene->eye,
      .time = scene->time,
      .sun_direction = vec3_normalize((Vec3){-0.85f, 0.4f, -0.3f}),
      .shadow_bias = 40.0f / self->shadow_map.width,
      .sun_color = {3.2f, 1.4f, 0.7f},
      .haze = 0.004f,
  };
  Vec3 centre = {0, 2.5f, 0};

  block.shadow_matrix = mat4_multiply(mat4_orthographic(11, 8.5f, -16, 16),
                                      mat4_look_at(centre, vec3_sub(centre, block.sun_direction)));
  memcpy(block.lights, scene->lights, sizeof block.lights);
  for (int i = 0; i < DEMO_N_BATCHES; i++) {
    glBindBuffer(GL_ARRAY_BUFFER, self->instances[i]);
    glBufferSubData(GL_ARRAY_BUFFER, 0, scene->counts[i] * sizeof(DemoObject), scene->objects[i]);
  }
  demo_gl_bind_frame_block(self->camera_block);
  glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof block, &block);

  block.view_projection = mat4_multiply(block.view_projection, mat4_scaling((Vec3){1, -1, 1}));
  block.eye.y = -block.eye.y;
  demo_gl_bind_frame_block(self->mirror_block);
  glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof block, &block);
}

static void
draw_shadow_map(DemoRenderer *self)
{
  demo_gl_push_group("Shadow map");
  demo_target_bind(&self->shadow_map);
  demo_gl_set_raster(opaque);
  glClear(GL_DEPTH_BUFFER_BIT);
  demo_program_use(&self->shadow);
  for (int i = 0; i < DEMO_N_BATCHES; i++)
    if (materials[i].casts_shadow)
      demo_mesh_draw_instances(&self->meshes[i], self->scene.counts[i]);
  demo_gl_pop_group();
}

static void
use_material(DemoRenderer *self, DemoProgram *program, DemoBatch batch)
{
  demo_program_use(program);
  demo_gl_bind_texture(0, self->textures[materials[batch].texture]);
  demo_uniform_float("u_material.gloss", materials[batch].gloss);
  demo_uniform_float("u_material.metalness", materials[batch].metalness);
  demo_uniform_float("u_material.glow", materials[batch].glow);
}

static void
draw_instanced(DemoRenderer *self, DemoBatch batch)
{
  use_material(self, &self->lit_instanced, batch);
  demo_mesh_draw_instances(&self->meshes[batch], self->scene.counts[batch]);
}

static void
draw_all_at_once(DemoRenderer *self, DemoBatch batch)
{
  demo_gl_push_group(materials[batch].name);
  draw_instanced(self, batch);
  demo_gl_pop_group();
}

static void
draw_one_by_one(DemoRenderer *self, DemoBatch batch)
{
  demo_gl_push_group(materials[batch].name);
  use_material(self, &self->lit, batch);
  for (int i = 0; i < self->scene.counts[batch]; i++) {
    demo_uniform_mat4("u_model", self->scene.objects[batch][i].model);
    demo_uniform_vec3("u_tint", self->scene.objects[batch][i].tint);
    demo_mesh_draw(&self->meshes[batch]);
  }
  demo_gl_pop_group();
}

static void
draw_backdrop(DemoRenderer *self)
{
  static const struct {
    float distance, height, turn;
    Vec3 tint;
  } ranges[] = {
      {130, 13, 0.1f, {0.012f, 0.016f, 0.05f}},
      {210, 24, -0.42f, {0.035f, 0.03f, 0.1f}},
      {320, 38, 0.62f, {0.07f, 0.05f, 0.16f}},
  };

  demo_gl_push_group("Mountains and sky");
  demo_program_use(&self->mountains);
  for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
    Mat4 size = mat4_scaling((Vec3){ranges[i].distance, ranges[i].height, ranges[i].distance});

    demo_uniform_mat4("u_model", mat4_multiply(mat4_place((Vec3){0}, ranges[i].turn, 0, 1), size));
    demo_uniform_vec3("u_tint", ranges[i].tint);
    demo_mesh_draw(&self->ridge);
  }
  demo_gl_set_raster((DemoRaster){.depth_test = true});
  demo_program_use(&self->sky);
  demo_mesh_draw(&self->post.screen);
  demo_gl_pop_group();
}

static void
draw_reflection(DemoRenderer *self)
{
  DemoRaster mirrored = opaque;

  mirrored.clockwise = true;
  demo_gl_push_group("Reflection");
  demo_target_bind(&self->reflection);
  demo_gl_set_raster(mirrored);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  demo_gl_bind_texture(1, self->shadow_map.texture);
  demo_gl_bind_texture(2, self->textures[DEMO_TEXTURE_NOISE]);
  /* Seen from below, the island hides the dais and the pedestal. */
  for (int i = DEMO_BATCH_TERRACE; i <= DEMO_BATCH_LANTERNS; i++)
    if (i != DEMO_BATCH_PEDESTAL)
      draw_instanced(self, i);
  draw_backdrop(self);
  demo_gl_pop_group();
}

static void
draw_globe(DemoRenderer *self, bool depth_write)
{
  demo_gl_push_group("Glass globe");
  demo_gl_set_raster((DemoRaster){
      .depth_test = true, .depth_write = depth_write, .cull = true, .blend = DEMO_BLEND_ALPHA});
  demo_program_use(&self->glass);
  demo_uniform_mat4("u_model", self->scene.globe);
  demo_uniform_vec3("u_tint", (Vec3){1.6f, 0.9f, 0.5f});
  demo_mesh_draw(&self->globe);
  demo_gl_pop_group();
}

static void
draw_lake(DemoRenderer *self)
{
  demo_gl_push_group("Lake");
  demo_program_use(&self->water);
  demo_gl_bind_texture(3, self->reflection.texture);
  demo_uniform_mat4("u_model", mat4_place((Vec3){0}, 0, -DEMO_PI / 2, 400));
  demo_uniform_vec3("u_tint", (Vec3){0.002f, 0.014f, 0.03f});
  demo_uniform_vec2("u_texel", 1.0f / self->hdr.width, 1.0f / self->hdr.height);
  demo_mesh_draw(&self->lake);
  demo_gl_pop_group();
}

static void
draw_scene(DemoRenderer *self)
{
  demo_gl_push_group("Scene");
  demo_target_bind(&self->hdr);
  demo_gl_bind_frame_block(self->camera_block);
  demo_gl_set_raster(opaque);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  draw_all_at_once(self, DEMO_BATCH_DAIS);
  for (int i = DEMO_BATCH_TERRACE; i < DEMO_BATCH_SUN; i++)
    draw_one_by_one(self, i);
  draw_all_at_once(self, DEMO_BATCH_LANTERNS);
  draw_lake(self);
  draw_backdrop(self);

  /* Glass that is drawn first, and writes depth, hides what it should show. */
  if (self->globe_too_early)
    draw_globe(self, true);
  demo_gl_set_raster(opaque);
  draw_one_by_one(self, DEMO_BATCH_SUN);
  if (!self->globe_too_early)
    draw_globe(self, false);

  demo_gl_push_group(materials[DEMO_BATCH_HALOS].name);
  demo_gl_set_raster((DemoRaster){.depth_test = true, .blend = DEMO_BLEND_ADD});
  demo_program_use(&self->halo);
  demo_mesh_draw_instances(&self->meshes[DEMO_BATCH_HALOS], self->scene.counts[DEMO_BATCH_HALOS]);
  demo_gl_pop_group();
  demo_gl_pop_group();
}

void
demo_renderer_draw(DemoRenderer *self, int width, int height, float time)
{
  if (width != self->hdr.width || height != self->hdr.height)
    resize(self, width, height);
  demo_scene_arrange(&self->scene, time);
  upload_scene(self);
  draw_shadow_map(self);
  draw_reflection(self);
  draw_scene(self);
  if (self->load)
    demo_load_draw(self->load, &self->hdr);
  if (self->faults)
    demo_faults_draw(self->faults, &self->hdr);
  demo_post_draw(&self->post, &self->hdr);
}
