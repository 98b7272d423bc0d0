/* The demo's vectors, column-major matrices and repeatable noise. */
#pragma once

#include <math.h>
#include <stdint.h>

#define DEMO_PI 3.14159265f
#define DEMO_TAU (2 * DEMO_PI)

typedef struct {
  float x, y, z;
} Vec3;

typedef struct {
  float m[16];
} Mat4;

Vec3 vec3_add(Vec3 a, Vec3 b);
Vec3 vec3_sub(Vec3 a, Vec3 b);
Vec3 vec3_scale(Vec3 v, float factor);
Vec3 vec3_mix(Vec3 a, Vec3 b, float t);
Vec3 vec3_cross(Vec3 a, Vec3 b);
Vec3 vec3_normalize(Vec3 v);
float vec3_dot(Vec3 a, Vec3 b);

Mat4 mat4_multiply(Mat4 a, Mat4 b);
Mat4 mat4_scaling(Vec3 factors);
/* Scales, tilts about X, turns about Y and then moves. Angles are in radians. */
Mat4 mat4_place(Vec3 position, float turn, float tilt, float scale);
Mat4 mat4_look_at(Vec3 eye, Vec3 target);
Mat4 mat4_perspective(float vertical_angle, float aspect, float near, float far);
Mat4 mat4_orthographic(float half_width, float half_height, float near, float far);
Vec3 mat4_apply(Mat4 matrix, Vec3 point);

float demo_smoothstep(float from, float to, float value);
/* A value in [0, 1) that depends only on its arguments. */
float demo_random(int a, int b);
/* Fractal noise in [0, 1] that repeats when x or y grows by 1. */
float demo_noise(float x, float y, int cells, int octaves);
