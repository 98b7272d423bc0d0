#include "data/demo/demo-post.h"

void
demo_post_init(DemoPost *post)
{
  static const float weights[] = {0.2f, 0.17f, 0.12f, 0.075f, 0.035f};

  post->screen = demo_mesh_new(DEMO_SHAPE_QUAD, "Screen");
  demo_program_init(&post->bright, "Highlights", "screen.vert", "highlights.frag", "");
  demo_uniform_float("u_threshold", 0.9f);
  demo_program_init(&post->blur, "Blur", "screen.vert", "blur.frag", "");
  glUniform1fv(glGetUniformLocation(post->blur.name, "u_weights"), G_N_ELEMENTS(weights), weights);
  demo_program_init(&post->tone_map, "Tone mapping", "screen.vert", "tone-map.frag", "");
  demo_uniform_float("u_exposure", 1.0f);
  demo_uniform_vec2("u_bloom_strength", 0.35f, 0.75f);
  demo_program_init(&post->antialias, "Antialiasing", "screen.vert", "antialias.frag", "");
}

void
demo_post_resize(DemoPost *post, int width, int height)
{
  GLenum format = demo_gl_hdr_format();

  demo_target_init(&post->highlights, "Highlights", width / 4, height / 4, format, false);
  demo_target_init(&post->across[0], "Near bloom, across", width / 4, height / 4, format, false);
  demo_target_init(&post->bloom[0], "Near bloom", width / 4, height / 4, format, false);
  demo_target_init(&post->across[1], "Far bloom, across", width / 12, height / 12, format, false);
  demo_target_init(&post->bloom[1], "Far bloom", width / 12, height / 12, format, false);
  demo_target_init(&post->toned, "Tone-mapped scene", width, height, GL_RGBA8, false);
  post->window = (DemoTarget){.width = width, .height = height};
}

static void
filter(DemoPost *post, const DemoTarget *from, const DemoTarget *to)
{
  demo_target_bind(to);
  demo_gl_bind_texture(0, from->texture);
  demo_mesh_draw(&post->screen);
}

void
demo_post_draw(DemoPost *post, const DemoTarget *scene)
{
  demo_gl_set_raster((DemoRaster){0});

  demo_gl_push_group("Bloom");
  demo_program_use(&post->bright);
  demo_uniform_vec2("u_texel", 1.0f / scene->width, 1.0f / scene->height);
  filter(post, scene, &post->highlights);
  demo_program_use(&post->blur);
  for (int level = 0; level < DEMO_BLOOM_LEVELS; level++) {
    demo_uniform_vec2("u_step", 1.4f / post->bloom[level].width, 0);
    filter(post, level == 0 ? &post->highlights : &post->bloom[level - 1], &post->across[level]);
    demo_uniform_vec2("u_step", 0, 1.4f / post->bloom[level].height);
    filter(post, &post->across[level], &post->bloom[level]);
  }
  demo_gl_pop_group();

  demo_gl_push_group("Tone mapping");
  demo_program_use(&post->tone_map);
  demo_gl_bind_texture(4, post->bloom[0].texture);
  demo_gl_bind_texture(5, post->bloom[1].texture);
  filter(post, scene, &post->toned);
  demo_gl_pop_group();

  demo_gl_push_group("Antialiasing");
  demo_program_use(&post->antialias);
  filter(post, &post->toned, &post->window);
  demo_gl_pop_group();
}
