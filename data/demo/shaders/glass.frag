#include "frame.glsl"

in vec3 v_position;
in vec3 v_normal;
flat in vec3 v_tint;

out vec4 color;

void main()
{
  vec3 normal = normalize(v_normal);
  vec3 view = normalize(v_position - eye);
  vec3 mirror = reflect(view, normal);
  float rim = pow(1.0 - min(abs(dot(normal, view)), 1.0), 2.5);
  float glint = pow(max(dot(mirror, sun_direction), 0.0), 60.0);
  color = vec4(v_tint + sky_color(mirror) + sun_color * glint, min(0.04 + 0.8 * rim + glint, 1.0));
}
