uniform sampler2D u_albedo;
uniform vec3 u_color;
uniform float u_opacity;

in vec2 v_uv;

out vec4 color;

void main()
{
#ifdef TEXTURED
  color = vec4(texture(u_albedo, v_uv).rgb, u_opacity);
#else
  color = vec4(u_color, u_opacity);
#endif
}
