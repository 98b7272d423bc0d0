#include "data/demo/demo-math.h"

Vec3
vec3_add(Vec3 a, Vec3 b)
{
  return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

Vec3
vec3_sub(Vec3 a, Vec3 b)
{
  return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

Vec3
vec3_scale(Vec3 v, float factor)
{
  return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

Vec3
vec3_mix(Vec3 a, Vec3 b, float t)
{
  return vec3_add(a, vec3_scale(vec3_sub(b, a), t));
}

Vec3
vec3_cross(Vec3 a, Vec3 b)
{
  return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vec3
vec3_normalize(Vec3 v)
{
  return vec3_scale(v, 1 / sqrtf(vec3_dot(v, v)));
}

float
vec3_dot(Vec3 a, Vec3 b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

Mat4
mat4_multiply(Mat4 a, Mat4 b)
{
  Mat4 product = {0};

  for (int column = 0; column < 4; column++)
    for (int row = 0; row < 4; row++)
      for (int i = 0; i < 4; i++)
        product.m[column * 4 + row] += a.m[i * 4 + row] * b.m[column * 4 + i];
  return product;
}

Mat4
mat4_scaling(Vec3 factors)
{
  return (Mat4){{[0] = factors.x, [5] = factors.y, [10] = factors.z, [15] = 1}};
}

static Mat4
from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin)
{
  return (Mat4){
      {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
}

Mat4
mat4_place(Vec3 position, float turn, float tilt, float scale)
{
  Vec3 x = {cosf(turn), 0, -sinf(turn)};
  Vec3 y = {sinf(turn) * sinf(tilt), cosf(tilt), cosf(turn) * sinf(tilt)};

  return from_columns(vec3_scale(x, scale), vec3_scale(y, scale),
                      vec3_scale(vec3_cross(x, y), scale), position);
}

Mat4
mat4_look_at(Vec3 eye, Vec3 target)
{
  Vec3 back = vec3_normalize(vec3_sub(eye, target));
  Vec3 right = vec3_normalize(vec3_cross((Vec3){0, 1, 0}, back));
  Vec3 up = vec3_cross(back, right);

  return from_columns((Vec3){right.x, up.x, back.x}, (Vec3){right.y, up.y, back.y},
                      (Vec3){right.z, up.z, back.z},
                      (Vec3){-vec3_dot(right, eye), -vec3_dot(up, eye), -vec3_dot(back, eye)});
}

Mat4
mat4_perspective(float vertical_angle, float aspect, float near, float far)
{
  float focal = 1 / tanf(vertical_angle / 2);

  return (Mat4){{[0] = focal / aspect,
                 [5] = focal,
                 [10] = (far + near) / (near - far),
                 [11] = -1,
                 [14] = 2 * far * near / (near - far)}};
}

Mat4
mat4_orthographic(float half_width, float half_height, float near, float far)
{
  Mat4 matrix = mat4_scaling((Vec3){1 / half_width, 1 / half_height, 2 / (near - far)});

  matrix.m[14] = (far + near) / (near - far);
  return matrix;
}

Vec3
mat4_apply(Mat4 matrix, Vec3 point)
{
  const float *m = matrix.m;

  return (Vec3){m[0] * point.x + m[4] * point.y + m[8] * point.z + m[12],
                m[1] * point.x + m[5] * point.y + m[9] * point.z + m[13],
                m[2] * point.x + m[6] * point.y + m[10] * point.z + m[14]};
}

float
demo_smoothstep(float from, float to, float value)
{
  float t = (value - from) / (to - from);

  t = t < 0 ? 0 : t > 1 ? 1 : t;
  return t * t * (3 - 2 * t);
}

float
demo_random(int a, int b)
{
  uint32_t bits = (uint32_t)a * 0x9e3779b1u + (uint32_t)b * 0x85ebca77u + 0x2545f491u;

  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  bits = (bits ^ bits >> 12) * 0x297a2d39u;
  return (float)((bits ^ bits >> 15) >> 8) / (1 << 24);
}

static float
value_noise(float x, float y, int cells)
{
  float u = (x - floorf(x)) * cells, v = (y - floorf(y)) * cells;
  int left = (int)u, top = (int)v;
  float across = demo_smoothstep(0, 1, u - left), down = demo_smoothstep(0, 1, v - top);
  float rows[2];

  for (int i = 0; i < 2; i++) {
    int row = (top + i) % cells + cells;

    rows[i] = demo_random(left % cells, row) * (1 - across) +
              demo_random((left + 1) % cells, row) * across;
  }
  return rows[0] * (1 - down) + rows[1] * down;
}

float
demo_noise(float x, float y, int cells, int octaves)
{
  float sum = 0, total = 0, weight = 1;

  for (int octave = 0; octave < octaves; octave++) {
    sum += weight * value_noise(x, y, cells << octave);
    total += weight;
    weight /= 2;
  }
  return sum / total;
}
