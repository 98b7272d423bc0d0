#include "frame.glsl"

struct Material {
  float gloss;
  float metalness;
  float glow;
};

uniform Material u_material;
uniform sampler2D u_albedo;
uniform highp sampler2DShadow u_shadow_map;

in vec3 v_position;
in vec3 v_normal;
in vec2 v_uv;
in vec3 v_shadow;
flat in vec3 v_tint;

out vec4 color;

// A cheap stand-in for pow(cosine, sharpness).
float highlight(float cosine, float sharpness)
{
  float c = max(cosine, 0.0);
  c = c / (sharpness - sharpness * c + c);
  return c * c;
}

void main()
{
  vec3 albedo = texture(u_albedo, v_uv).rgb * v_tint;
  vec3 normal = normalize(v_normal);
  vec3 view = normalize(v_position - eye);
  vec3 mirror = reflect(view, normal);
  float sharpness = 2.0 + 14.0 * u_material.gloss;

  vec3 sunlight = sun_color * texture(u_shadow_map, v_shadow - vec3(0.0, 0.0, 0.001));
  vec3 diffuse = mix(vec3(0.03, 0.035, 0.1), vec3(0.11, 0.17, 0.38), 0.5 + 0.5 * normal.y);
  diffuse += sunlight * max(dot(normal, sun_direction), 0.0);
  vec3 specular = sky_color(mirror) + sunlight * 3.0 * highlight(dot(mirror, sun_direction), sharpness);

  for (int i = 0; i < 3; i++) {
    vec3 to_light = lights[i].position - v_position;
    float distance = length(to_light);
    float reach = max(1.0 - distance / lights[i].range, 0.0);
    vec3 light = lights[i].color * (lights[i].intensity * reach * reach);
    to_light /= distance;
    diffuse += light * max(dot(normal, to_light) * 0.85 + 0.15, 0.0);
    specular += light * 2.0 * highlight(dot(mirror, to_light), sharpness);
  }

  float grazing = 1.0 - abs(dot(normal, view));
  float fresnel = u_material.gloss * (0.04 + 0.6 * grazing * grazing * grazing);
  float wet = 0.4 + 0.6 * min(v_position.y * 2.5, 1.0);
  vec3 lit = albedo * diffuse * (1.0 - 0.6 * u_material.metalness) * wet +
             specular * (albedo * u_material.metalness + fresnel);
  color = vec4(lit + albedo * u_material.glow, 1.0);
}
