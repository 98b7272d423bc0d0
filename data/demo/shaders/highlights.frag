uniform sampler2D u_source;
uniform vec2 u_texel;
uniform float u_threshold;

in vec2 v_uv;

out vec4 color;

void main()
{
  vec3 average = 0.25 * (texture(u_source, v_uv + u_texel).rgb +
                         texture(u_source, v_uv - u_texel).rgb +
                         texture(u_source, v_uv + vec2(u_texel.x, -u_texel.y)).rgb +
                         texture(u_source, v_uv - vec2(u_texel.x, -u_texel.y)).rgb);
  float peak = max(average.r, max(average.g, average.b));
  color = vec4(average * smoothstep(0.5 * u_threshold, 2.0 * u_threshold, peak), 1.0);
}
