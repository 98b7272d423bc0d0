in vec2 v_offset;
flat in vec3 v_tint;

out vec4 color;

void main()
{
  float falloff = max(1.0 - length(v_offset), 0.0);
  color = vec4(v_tint, falloff * falloff * falloff);
}
