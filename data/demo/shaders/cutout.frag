uniform sampler2D u_albedo;
uniform float u_opacity;

in vec2 v_uv;

out vec4 color;

void main()
{
  color = texture(u_albedo, v_uv) * vec4(1.0, 1.0, 1.0, u_opacity);
  if (color.a < 0.5)
    discard;
}
