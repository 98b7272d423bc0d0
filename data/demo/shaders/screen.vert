layout(location = 0) in vec3 a_position;

out vec2 v_uv;

void main()
{
  v_uv = a_position.xy * 0.5 + 0.5;
  gl_Position = vec4(a_position, 1.0);
}
