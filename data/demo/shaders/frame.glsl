struct Light {
  vec3 position;
  float range;
  vec3 color;
  float intensity;
};

layout(std140) uniform Frame {
  mat4 view_projection;
  mat4 shadow_matrix;
  vec3 eye;
  float time;
  vec3 sun_direction;
  float shadow_bias;
  vec3 sun_color;
  float haze;
  Light lights[3];
};

// The cloudless evening sky.
vec3 sky_color(vec3 direction)
{
  float sunward = max(dot(direction, vec3(-0.5, 0.0, -0.866)), 0.0);
  sunward *= sunward;
  sunward *= sunward;
  float low = 1.0 / (1.0 + 9.0 * abs(direction.y));
  float glow = low * low * low * max(1.15 - 3.6 * abs(direction.y), 0.0);
  vec3 horizon = mix(vec3(0.75, 0.16, 0.22), vec3(3.0, 0.72, 0.07), sunward * sunward);
  return vec3(0.001, 0.01, 0.03) + vec3(0.015, 0.075, 0.24) * low + horizon * glow;
}
