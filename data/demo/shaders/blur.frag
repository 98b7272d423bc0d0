uniform sampler2D u_source;
uniform vec2 u_step;
uniform float u_weights[5];

in vec2 v_uv;

out vec4 color;

void main()
{
  vec3 sum = texture(u_source, v_uv).rgb * u_weights[0];
  for (int i = 1; i < 5; i++) {
    vec2 offset = u_step * float(i);
    sum += (texture(u_source, v_uv + offset).rgb + texture(u_source, v_uv - offset).rgb) * u_weights[i];
  }
  color = vec4(sum, 1.0);
}
