uniform sampler2D u_source;

in vec2 v_uv;

out vec4 color;

float brightness(vec2 uv)
{
  return dot(texture(u_source, uv).rgb, vec3(0.35, 0.5, 0.15));
}

// Blurs along edges, never across them.
void main()
{
  vec2 texel = 1.0 / vec2(textureSize(u_source, 0));
  float rising = brightness(v_uv + 0.5 * texel) - brightness(v_uv - 0.5 * texel);
  float falling = brightness(v_uv + vec2(0.5, -0.5) * texel) - brightness(v_uv + vec2(-0.5, 0.5) * texel);
  vec2 along = vec2(falling - rising, falling + rising);
  vec2 offset = clamp(along / (min(abs(along.x), abs(along.y)) + 0.04) * 0.35, -1.2, 1.2) * texel;
  color = 0.5 * (texture(u_source, v_uv + offset) + texture(u_source, v_uv - offset));
}
