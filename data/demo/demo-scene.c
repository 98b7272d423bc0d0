#include "data/demo/demo-scene.h"

#define COLUMN_RADIUS 0.56f
#define DAIS_RADIUS 2.2f
#define TERRACE_RADIUS 4.3f
#define TERRACE_HEIGHT 0.62f

static const Vec3 orrery_centre = {0, 5.15f, 0};
static const Vec3 white = {1, 1, 1};
static const Vec3 teal = {0.08f, 0.85f, 1};
static const Vec3 orchid = {0.85f, 0.2f, 1};
static const Vec3 amber = {1, 0.5f, 0.16f};

static void
add(DemoScene *scene, DemoBatch batch, Mat4 model, Vec3 tint)
{
  g_assert(scene->counts[batch] < DEMO_MAX_OBJECTS);
  scene->objects[batch][scene->counts[batch]++] = (DemoObject){model, tint};
}

static void
add_halo(DemoScene *scene, Vec3 position, float radius, Vec3 color, float strength)
{
  add(scene, DEMO_BATCH_HALOS, mat4_place(position, 0, 0, radius), vec3_scale(color, strength));
}

/* The cliffs rise away from the camera, so that no column hides another entirely. */
static float
cliff_height(float x, float z, float jitter)
{
  float wing = demo_smoothstep(1.5f, 7, fabsf(x)) * demo_smoothstep(11.5f, 7, fabsf(x));
  float rise = demo_smoothstep(3.5f, -5.5f, z);

  return 0.16f + 0.14f * jitter +
         rise * (0.9f + wing * (x < 0 ? 3.2f : 4.4f) * (0.82f + 0.3f * jitter));
}

static void
add_crystals(DemoScene *scene, Vec3 foot, float size)
{
  Vec3 color = foot.x < 0 ? teal : orchid;

  add(scene, DEMO_BATCH_CRYSTALS, mat4_place(foot, foot.x * 5, 0, size), color);
  add_halo(scene, vec3_add(foot, (Vec3){0, size / 2, 0.4f}), size, color,
           0.18f + 0.07f * sinf(scene->time * 1.3f + foot.x));
}

static void
arrange_island(DemoScene *scene)
{
  static const struct {
    int row, column;
    float size;
  } crystals[] = {{2, -7, 2.3f}, {3, -6, 1.3f}, {0, -9, 1.4f}, {-2, -6, 1.2f}, {5, -4, 0.9f},
                  {2, 7, 2.0f},  {3, 7, 1.2f},  {-1, 5, 1.3f}, {0, 9, 1.1f},   {4, 5, 0.9f}};
  const float pitch = COLUMN_RADIUS * 1.76f;

  for (int row = 8; row >= -6; row--) {
    for (int column = -12; column <= 12; column++) {
      Vec3 top = {(column + (row & 1) * 0.5f) * pitch, 0, row * pitch * 0.866f};
      float jitter = demo_random(row, column),
            shade = 0.75f + 0.35f * demo_random(column, row + 40);
      float from_centre = hypotf(top.x, top.z);
      float shore = hypotf(top.x / 10.4f, (top.z + 0.6f) / (top.z > 0 ? 5.4f : 4.8f));
      bool terrace = from_centre < TERRACE_RADIUS && top.z > -2.2f;
      bool islet = shore < 1.4f && top.z > 0 && demo_random(row + 7, column) < 0.17f;
      DemoBatch batch = terrace ? DEMO_BATCH_TERRACE : DEMO_BATCH_CLIFFS;
      float crystal_size = 0;

      for (size_t i = 0; i < G_N_ELEMENTS(crystals); i++)
        if (crystals[i].row == row && crystals[i].column == column)
          crystal_size = crystals[i].size;
      if (shore > 0.9f + 0.16f * jitter && !islet && !terrace && crystal_size == 0)
        continue;

      if (from_centre < DAIS_RADIUS)
        batch = DEMO_BATCH_DAIS;
      top.y =
          terrace
              ? TERRACE_HEIGHT - 0.2f * demo_smoothstep(3, 3.2f, from_centre) * (top.z > 0) +
                    0.03f * jitter
              : cliff_height(top.x, top.z, jitter) + 0.04f * sinf(scene->time * 0.8f - from_centre);
      add(scene, batch, mat4_place(top, DEMO_TAU / 6 * (int)(jitter * 6), 0, COLUMN_RADIUS),
          vec3_scale(terrace ? white : (Vec3){0.5f, 0.55f, 0.68f}, shade));
      if (crystal_size > 0)
        add_crystals(scene, top, crystal_size);
    }
  }
}

static void
arrange_orrery(DemoScene *scene)
{
  static const struct {
    float radius, turn, tilt, speed, planet_size, phase;
    Vec3 color;
  } orbits[] = {
      {3.05f, 0.45f, DEMO_PI / 2, 0.1f, 0, 0, {0, 0, 0}},
      {2.85f, 0.9f, 0.5f, -0.16f, 0.4f, 0.9f, {0.15f, 0.6f, 1}},
      {2.45f, -0.95f, 0.95f, 0.22f, 0.3f, 5.2f, {1, 0.3f, 0.16f}},
      {2.05f, 2.1f, 1.1f, -0.3f, 0.22f, 3.4f, {0.3f, 1, 0.6f}},
      {4.3f, -1.2f, 0.26f, 0.05f, 0.55f, 5.9f, {1, 0.75f, 0.55f}},
  };
  float time = scene->time;

  add(scene, DEMO_BATCH_PEDESTAL, mat4_place((Vec3){0, TERRACE_HEIGHT, 0}, 0, 0, 1), white);
  for (size_t i = 0; i < G_N_ELEMENTS(orbits); i++) {
    Mat4 ring = mat4_place(orrery_centre, orbits[i].turn + orbits[i].speed * time, orbits[i].tilt,
                           orbits[i].radius);
    float angle = orbits[i].phase + time * 1.2f / orbits[i].radius;

    add(scene, DEMO_BATCH_RINGS,
        mat4_multiply(ring, mat4_scaling((Vec3){1, 2.2f / orbits[i].radius, 1})), white);
    if (orbits[i].planet_size > 0)
      add(scene, DEMO_BATCH_PLANETS,
          mat4_place(mat4_apply(ring, (Vec3){sinf(angle), 0, cosf(angle)}), time, 0.4f,
                     orbits[i].planet_size),
          orbits[i].color);
  }
  add(scene, DEMO_BATCH_SUN, mat4_place(orrery_centre, time * 0.3f, 0.3f, 1.05f), white);
  scene->globe = mat4_place(orrery_centre, 0, 0, 1.5f);
}

static void
arrange_lanterns(DemoScene *scene)
{
  for (int i = 0; i < 44; i++) {
    bool afloat = i < 12;
    float side = i % 2 ? 1 : -1, sway = sinf(scene->time * 0.5f + i);
    float climb = fmodf(demo_random(i, 3) + scene->time * 0.012f, 1);
    float size = afloat ? 0.19f : 0.24f * demo_smoothstep(1, 0.9f, climb);
    Vec3 position = {side * (6 + 24 * demo_random(i, 4)) + 0.3f * sway, 16 * climb,
                     -7 - 30 * demo_random(i, 5)};

    if (afloat)
      position = (Vec3){side * (1.5f + 0.9f * i) + 0.15f * sway, 0,
                        10.2f - 0.42f * i - 2 * demo_random(i, 6)};
    add(scene, DEMO_BATCH_LANTERNS, mat4_place(position, i, 0.07f * sway, size + 0.001f),
        vec3_scale(white, 0.85f + 0.15f * sinf(scene->time * 5 + i * 3)));
    position.y += size;
    add_halo(scene, position, size * 4.5f, amber, 0.4f);
  }
}

static void
arrange_fireflies(DemoScene *scene)
{
  for (int i = 0; i < 90; i++) {
    float angle = DEMO_TAU * demo_random(i, 7) + scene->time * (0.05f + 0.1f * demo_random(i, 8));
    float radius = 2.5f + 7 * demo_random(i, 9);
    Vec3 position = {sinf(angle) * radius,
                     1.2f + 5 * powf(demo_random(i, 10), 2) + 0.3f * sinf(scene->time + i),
                     cosf(angle) * radius * 0.6f};

    add_halo(scene, position, 0.06f + 0.07f * demo_random(i, 11), (Vec3){1, 0.7f, 0.3f},
             3.5f + 3 * sinf(scene->time * 2 + i));
  }
}

void
demo_scene_arrange(DemoScene *scene, float time)
{
  float bearing = 0.16f * sinf(time * 0.17f);

  memset(scene->counts, 0, sizeof scene->counts);
  scene->time = time;
  scene->eye = (Vec3){24 * sinf(bearing), 5.6f, 24 * cosf(bearing)};
  scene->target = (Vec3){0, 2.7f, 0};
  scene->lights[0] = (DemoLight){orrery_centre, 13, {1, 0.55f, 0.2f}, 2.4f};
  scene->lights[1] = (DemoLight){{-6.6f, 1.9f, 2.6f}, 5, teal, 2.4f};
  scene->lights[2] = (DemoLight){{6.8f, 1.9f, 2.6f}, 5, orchid, 2.4f};
  arrange_island(scene);
  arrange_orrery(scene);
  arrange_lanterns(scene);
  arrange_fireflies(scene);
}
