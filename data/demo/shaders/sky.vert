#include "frame.glsl"

layout(location = 0) in vec3 a_position;

out vec3 v_ray;

void main()
{
  vec4 far = inverse(view_projection) * vec4(a_position.xy, 1.0, 1.0);
  v_ray = far.xyz / far.w - eye;
  gl_Position = vec4(a_position.xy, 0.99999, 1.0);
}
