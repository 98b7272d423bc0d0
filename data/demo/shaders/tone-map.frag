uniform sampler2D u_source;
uniform sampler2D u_bloom_near;
uniform sampler2D u_bloom_far;
uniform vec2 u_bloom_strength;
uniform float u_exposure;

in vec2 v_uv;

out vec4 color;

void main()
{
  vec3 light = texelFetch(u_source, ivec2(gl_FragCoord.xy), 0).rgb +
               texture(u_bloom_near, v_uv).rgb * u_bloom_strength.x +
               texture(u_bloom_far, v_uv).rgb * u_bloom_strength.y;
  vec2 from_centre = v_uv - 0.5;
  light *= u_exposure * (1.0 - 0.9 * dot(from_centre, from_centre));

  // A toe that deepens the shadows, a shoulder that rolls off to white, then display gamma.
  light *= (light + 0.015) / (light + 0.09);
  light = light * (1.0 + 0.6 * light) / (0.8 + light * (0.75 + 0.6 * light));
  color = vec4(sqrt(light), 1.0);
}
