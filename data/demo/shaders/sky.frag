#include "frame.glsl"

uniform sampler2D u_noise;

in vec3 v_ray;

out vec4 color;

float stars(vec3 direction)
{
  vec2 grid = direction.xy * 70.0;
  vec2 cell = floor(grid);
  vec3 seed = fract(cell.xyx * vec3(0.1731, 0.2437, 0.3119));
  seed = fract((seed + dot(seed, seed.yzx + 19.3)) * (seed.zxy + 7.7) * 3.1);
  float spark = max(1.0 - 11.0 * distance(grid - cell, 0.2 + 0.6 * seed.xy), 0.0);
  return spark * max(seed.z - 0.7, 0.0) * 5.0;
}

void main()
{
  vec3 direction = normalize(v_ray);
  float height = abs(direction.y);
  vec3 sky = sky_color(direction);

  vec2 overhead = direction.xz / (height + 0.1) * vec2(0.16, 0.3);
  float cover = smoothstep(0.42, 0.75, texture(u_noise, overhead + vec2(time * 0.003, 0.15)).b);
  vec3 cloud = sky.r * vec3(1.9, 0.62, 0.35) + vec3(0.06, 0.035, 0.09);

  // The mirrored camera, below the lake, would only smear them.
  if (eye.y > 0.0)
    sky += stars(direction) * smoothstep(0.08, 0.2, height);
  color = vec4(mix(sky, cloud, cover), 1.0);
}
