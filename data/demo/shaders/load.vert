layout(location = 0) in vec3 a_position;

// The centre on the screen, and the size.
uniform vec3 u_place;
uniform float u_rounds;

out vec2 v_uv;

void main()
{
  vec2 position = a_position.xy;
#ifdef LONG_VERTEX
  for (float i = 0.0; i < u_rounds; i++)
    position = sin(position.yx * 1.7 + a_position.z + float(gl_InstanceID));
#endif
  v_uv = a_position.xy * 0.5 + 0.5 + float(gl_InstanceID) * 0.137;
  gl_Position = vec4(u_place.xy + position * u_place.z, 0.0, 1.0);
}
