uniform sampler2D u_albedo;
uniform float u_rounds;

in vec2 v_uv;

out vec4 color;

void main()
{
  vec2 value = v_uv;
#ifdef LONG_FRAGMENT
  for (float i = 0.0; i < u_rounds; i++)
    value = sin(value.yx * 0.9 + v_uv * 6.0);
#endif
#ifdef SCATTERED
  // Each read says where the next one is, so no cache can see it coming.
  for (int i = 0; i < 16; i++)
    value = texture(u_albedo, value + v_uv).xy;
#endif
#ifdef NEBULA
  float fade = max(1.0 - 2.0 * distance(v_uv, vec2(0.5)), 0.0);
  color = vec4(0.5 + 0.4 * value.x, 0.15, 0.7 + 0.3 * value.y, fade * fade);
#else
  color = vec4(value, 0.5, 0.0002);
#endif
}
