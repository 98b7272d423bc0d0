#include "frame.glsl"

in vec3 v_position;
in vec2 v_uv;
flat in vec3 v_tint;

out vec4 color;

void main()
{
  vec3 ray = v_position - eye;
  vec3 horizon = sky_color(normalize(vec3(ray.x, 12.0, ray.z)));
  float valley = 1.0 - v_uv.y;
  float mist = haze * length(ray) * (0.04 + 0.36 * valley * valley * valley);
  color = vec4(mix(v_tint, horizon, mist), 1.0);
}
