#include "frame.glsl"

uniform sampler2D u_noise;
uniform sampler2D u_reflection;
uniform vec2 u_texel;

in vec3 v_position;
flat in vec3 v_tint;

out vec4 color;

void main()
{
  vec3 ray = v_position - eye;
  float nearness = inversesqrt(dot(ray, ray));

  // Two ripple fields in one lookup, faded into each other.
  vec2 fields = texture(u_noise, v_position.xz * vec2(0.055, 0.2) + time * vec2(0.004, 0.014)).rg;
  float phase = time * 1.1 + v_position.z * 1.5;
  float ripple = dot(fields - 0.5, vec2(sin(phase), cos(phase)));

  vec2 bend = ripple * (nearness * vec2(0.12, 0.1) + vec2(0.0, 0.022));
  vec3 mirrored = texture(u_reflection, gl_FragCoord.xy * u_texel + bend).rgb;
  float grazing = 1.0 + ray.y * nearness + 0.1 * ripple;
  float fresnel = 0.26 + 0.7 * grazing * grazing * grazing;
  color = vec4(v_tint + mirrored * fresnel, 1.0);
}
