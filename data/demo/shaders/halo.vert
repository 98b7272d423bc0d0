#include "frame.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 3) in mat4 a_model;
layout(location = 7) in vec3 a_tint;

out vec2 v_offset;
flat out vec3 v_tint;

void main()
{
  vec3 centre = a_model[3].xyz;
  vec3 facing = normalize(eye - centre);
  vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), facing));
  mat3 billboard = mat3(right, cross(facing, right), facing);

  v_offset = a_position.xy;
  v_tint = a_tint;
  // Brought forward by its radius, so that it does not cut into what it surrounds.
  gl_Position = view_projection * vec4(centre + billboard * vec3(v_offset, 1.0) * a_model[0].x, 1.0);
}
