#include "frame.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;

#ifdef INSTANCED
layout(location = 3) in mat4 a_model;
layout(location = 7) in vec3 a_tint;
#else
uniform mat4 u_model;
uniform vec3 u_tint;
#endif

out vec3 v_position;
out vec3 v_normal;
out vec2 v_uv;
out vec3 v_shadow;
flat out vec3 v_tint;

void main()
{
#ifdef INSTANCED
  mat4 model = a_model;
  v_tint = a_tint;
#else
  mat4 model = u_model;
  v_tint = u_tint;
#endif
  v_position = (model * vec4(a_position, 1.0)).xyz;
  v_normal = normalize(mat3(model) * a_normal);

  // Everything ends at the waterline, so the reflection needs no clip plane.
  float submerged = max(-v_position.y, 0.0);
  v_position.y += submerged;
  v_uv = a_uv + vec2(0.0, 0.3 * submerged);
  v_shadow = (shadow_matrix * vec4(v_position + v_normal * shadow_bias, 1.0)).xyz * 0.5 + 0.5;

#ifdef SHADOW
  gl_Position = shadow_matrix * vec4(v_position, 1.0);
#else
  gl_Position = view_projection * vec4(v_position, 1.0);
#endif
}
