#include "data/demo/demo-mesh.h"

typedef struct {
  Vec3 position, normal;
  float u, v;
} Vertex;

typedef struct {
  GArray *vertices, *indices;
} Builder;

/* A point on an outline that is swept around the Y axis. `slope` tilts its normal upwards. */
typedef struct {
  float radius, y, slope;
} Outline;

static void
add_vertex(Builder *builder, Vec3 position, Vec3 normal, float u, float v)
{
  Vertex vertex = {position, normal, u, v};

  g_array_append_val(builder->vertices, vertex);
}

/* Joins the vertices added last, which run in rows from the bottom left, into triangles. */
static void
join_grid(Builder *builder, int columns, int rows)
{
  int first = builder->vertices->len - columns * rows;

  for (int row = 0; row + 1 < rows; row++) {
    for (int column = 0; column + 1 < columns; column++) {
      GLushort below = first + row * columns + column, above = below + columns;
      GLushort quad[] = {below, below + 1, above + 1, below, above + 1, above};

      g_array_append_vals(builder->indices, quad, G_N_ELEMENTS(quad));
    }
  }
}

static Vec3
around_y(float angle, float radius, float y)
{
  return (Vec3){sinf(angle) * radius, y, cosf(angle) * radius};
}

static void
sweep(Builder *builder, const Outline *outline, int points, int sides)
{
  for (int row = 0; row < points; row++) {
    for (int side = 0; side <= sides; side++) {
      float angle = DEMO_TAU * side / sides;

      add_vertex(builder, around_y(angle, outline[row].radius, outline[row].y),
                 around_y(angle, cosf(outline[row].slope), sinf(outline[row].slope)),
                 (float)side / sides, (float)row / (points - 1));
    }
  }
  join_grid(builder, sides + 1, points);
}

static void
build_grid(Builder *builder, int cells)
{
  for (int row = 0; row <= cells; row++) {
    for (int column = 0; column <= cells; column++) {
      float u = (float)column / cells, v = (float)row / cells;

      add_vertex(builder, (Vec3){2 * u - 1, 2 * v - 1, 0}, (Vec3){0, 0, 1}, u, v);
    }
  }
  join_grid(builder, cells + 1, cells + 1);
}

static void
build_card(Builder *builder)
{
  build_grid(builder, 8);
}

static void
build_quad(Builder *builder)
{
  build_grid(builder, 1);
}

static void
build_column(Builder *builder)
{
  static const Outline outline[] = {{1, -14, 0},
                                    {1, -0.12f, 0},
                                    {0.9f, 0, DEMO_PI / 2},
                                    {0.9f, 0, DEMO_PI / 2},
                                    {0, 0, DEMO_PI / 2}};
  enum {
    CORNERS = 13,
    FIRST_CAP_ROW = 3
  };

  for (size_t row = 0; row < G_N_ELEMENTS(outline); row++) {
    for (int corner = 0; corner < CORNERS; corner++) {
      int face = corner / 2;
      float facing = DEMO_TAU * (face + 0.5f) / 6;
      float angle = facing + (corner % 2 ? 0.46f : -0.46f);
      Vec3 position = around_y(angle, outline[row].radius, outline[row].y);
      Vec3 normal = around_y(facing, cosf(outline[row].slope), sinf(outline[row].slope));

      if (row >= FIRST_CAP_ROW)
        add_vertex(builder, position, normal, position.x / 6, position.z / 6);
      else
        add_vertex(builder, position, normal, angle / DEMO_TAU, position.y / 6);
    }
  }
  join_grid(builder, CORNERS, G_N_ELEMENTS(outline));
}

static void
add_facet(Builder *builder, Mat4 place, Vec3 a, Vec3 b, Vec3 c)
{
  Vec3 placed[] = {mat4_apply(place, a), mat4_apply(place, b), mat4_apply(place, c)};
  Vec3 normal =
      vec3_normalize(vec3_cross(vec3_sub(placed[1], placed[0]), vec3_sub(placed[2], placed[0])));
  float heights[] = {a.y, b.y, c.y};

  for (int i = 0; i < 3; i++) {
    GLushort index = builder->vertices->len;

    add_vertex(builder, placed[i], normal, 0.5f + 0.49f * normal.x, 0.02f + 0.96f * heights[i]);
    g_array_append_val(builder->indices, index);
  }
}

static void
build_crystals(Builder *builder)
{
  for (int shard = 0; shard < 6; shard++) {
    float turn = DEMO_TAU * shard / 5;
    Mat4 place = shard == 0 ? mat4_place((Vec3){0}, 0, 0.08f, 1)
                            : mat4_place(around_y(turn, 0.08f, 0), turn,
                                         0.35f + 0.35f * demo_random(shard, 1),
                                         0.4f + 0.3f * demo_random(shard, 2));

    for (int side = 0; side < 6; side++) {
      float from = DEMO_TAU * side / 6, to = DEMO_TAU * (side + 1) / 6;
      Vec3 foot = around_y(from, 0.09f, 0), left = around_y(from, 0.14f, 0.74f),
           right = around_y(to, 0.14f, 0.74f);

      add_facet(builder, place, foot, around_y(to, 0.09f, 0), right);
      add_facet(builder, place, foot, right, left);
      add_facet(builder, place, left, right, (Vec3){0, 1, 0});
    }
  }
}

static void
build_lantern(Builder *builder)
{
  static const Outline outline[] = {{0.5f, 0, -0.4f}, {0.72f, 0.6f, -0.25f},
                                    {0.84f, 1.3f, 0}, {0.72f, 1.75f, 0.6f},
                                    {0.4f, 2, 1.1f},  {0, 2.08f, DEMO_PI / 2}};

  sweep(builder, outline, G_N_ELEMENTS(outline), 10);
}

static void
build_pedestal(Builder *builder)
{
  static const Outline outline[] = {
      {1.7f, 0, 0},         {1.7f, 0.16f, 0.2f},   {1.64f, 0.22f, 1.5f}, {1.25f, 0.22f, 1.5f},
      {1.25f, 0.22f, 0},    {1.25f, 0.38f, 0.2f},  {1.19f, 0.44f, 1.5f}, {0.8f, 0.46f, 1.3f},
      {0.45f, 0.62f, 0.8f}, {0.26f, 0.95f, 0.3f},  {0.2f, 1.25f, -0.1f}, {0.36f, 1.42f, -0.4f},
      {0.36f, 1.5f, 0.7f},  {0, 1.6f, DEMO_PI / 2}};

  sweep(builder, outline, G_N_ELEMENTS(outline), 36);
}

static void
build_ridge(Builder *builder)
{
  enum {
    PEAKS = 480
  };

  for (int row = 0; row < 2; row++) {
    for (int i = 0; i < PEAKS; i++) {
      float u = (float)i / (PEAKS - 1), angle = DEMO_PI * (1.6f - 1.2f * u);
      float height = 1 - 2.6f * fabsf(demo_noise(u, 0.37f, 26, 4) - 0.5f);

      height *= 0.2f + 0.8f * demo_smoothstep(0.2f, 0.9f, demo_noise(u, 0.71f, 11, 3));
      add_vertex(builder, around_y(angle, 1, row * height), around_y(angle, -1, 0), u,
                 row * height);
    }
  }
  join_grid(builder, PEAKS, 2);
}

static void
build_ring(Builder *builder)
{
  static const Outline outline[] = {{0.985f, -0.042f, -1.2f}, {1, -0.034f, -0.25f},
                                    {1, 0.034f, 0.25f},       {0.985f, 0.042f, 1.2f},
                                    {0.965f, 0.034f, 2.8f},   {0.965f, -0.034f, 3.5f},
                                    {0.985f, -0.042f, -1.2f}};

  sweep(builder, outline, G_N_ELEMENTS(outline), 64);
}

static void
build_sphere(Builder *builder)
{
  Outline outline[17];

  for (size_t i = 0; i < G_N_ELEMENTS(outline); i++) {
    float latitude = DEMO_PI * ((float)i / 16 - 0.5f);

    outline[i] = (Outline){cosf(latitude), sinf(latitude), latitude};
  }
  sweep(builder, outline, G_N_ELEMENTS(outline), 32);
}

DemoMesh
demo_mesh_new(DemoShape shape, const char *label)
{
  static void (*const build[])(Builder *) = {
      [DEMO_SHAPE_CARD] = build_card,         [DEMO_SHAPE_COLUMN] = build_column,
      [DEMO_SHAPE_CRYSTALS] = build_crystals, [DEMO_SHAPE_LANTERN] = build_lantern,
      [DEMO_SHAPE_PEDESTAL] = build_pedestal, [DEMO_SHAPE_QUAD] = build_quad,
      [DEMO_SHAPE_RIDGE] = build_ridge,       [DEMO_SHAPE_RING] = build_ring,
      [DEMO_SHAPE_SPHERE] = build_sphere,
  };
  g_autoptr(GArray) vertices = g_array_new(FALSE, FALSE, sizeof(Vertex));
  g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(GLushort));
  g_autofree char *vertex_label = g_strconcat(label, " vertices", NULL);
  g_autofree char *index_label = g_strconcat(label, " indices", NULL);
  DemoMesh mesh;

  build[shape](&(Builder){vertices, indices});
  mesh.indices = indices->len;
  glGenVertexArrays(1, &mesh.vertex_array);
  demo_gl_bind_vertex_array(mesh.vertex_array);
  demo_gl_label(GL_VERTEX_ARRAY_KHR, mesh.vertex_array, label);
  demo_gl_new_buffer(GL_ARRAY_BUFFER, vertex_label, vertices->len * sizeof(Vertex), vertices->data,
                     GL_STATIC_DRAW);
  demo_gl_new_buffer(GL_ELEMENT_ARRAY_BUFFER, index_label, indices->len * sizeof(GLushort),
                     indices->data, GL_STATIC_DRAW);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                        (void *)offsetof(Vertex, position));
  glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), (void *)offsetof(Vertex, normal));
  glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), (void *)offsetof(Vertex, u));
  for (int attribute = 0; attribute < 3; attribute++)
    glEnableVertexAttribArray(attribute);
  return mesh;
}

void
demo_mesh_draw(const DemoMesh *mesh)
{
  demo_gl_bind_vertex_array(mesh->vertex_array);
  glDrawElements(GL_TRIANGLES, mesh->indices, GL_UNSIGNED_SHORT, NULL);
}

void
demo_mesh_draw_instances(const DemoMesh *mesh, int count)
{
  demo_gl_bind_vertex_array(mesh->vertex_array);
  glDrawElementsInstanced(GL_TRIANGLES, mesh->indices, GL_UNSIGNED_SHORT, NULL, count);
}
