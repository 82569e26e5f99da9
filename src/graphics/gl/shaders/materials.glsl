// The reflectance models of the ground and of models. cpu/lighting.cpp has simpler counterparts.

uniform float regolith;

struct Daylight {
  vec3 up;
  vec3 sun;  // The sunlight before shadows.
  vec3 sky;
  float visibility;  // The fraction of the sunlight that is not shadowed.
};

// The ambient light from the stars.
const float night_light = 0.0008;

// Returns 0 for a surface seen face on and 1 edge on. The clamp is needed because rounding can put a cosine over 1, and
// `pow` is undefined for a negative base.
float grazing(vec3 normal, vec3 view) { return clamp(1.0 - dot(normal, view), 0.0, 1.0); }

// Returns the half vector. It is zero when the sun is straight ahead, where `normalize` would be undefined.
vec3 halfway_to_sun(vec3 view) {
  vec3 sum = view + sun;
  return sum * inversesqrt(dot(sum, sum) + 1e-20);
}

vec3 ground_radiance(vec3 albedo, vec3 normal, float occlusion, vec3 view, Daylight light) {
  float n_dot_l = max(dot(normal, sun), 0.0);
  float n_dot_v = max(dot(normal, view), 0.0);
  // The Lommel-Seeliger law for dust, with the opposition surge where the sun is behind the eye.
  float lommel_seeliger = 1.6 * n_dot_l / (n_dot_l + n_dot_v + 0.12) * (0.75 + 0.35 * dot(view, sun));
  float sun_cosine = dot(light.up, sun);
  // Surrounding relief hides a low sun even from slopes that face it, and even with no atmosphere to dim it.
  float direct = mix(n_dot_l, lommel_seeliger, regolith) * smoothstep(-0.05, 0.03, sun_cosine) *
                 (0.5 + 0.5 * occlusion) * light.visibility;
  float skyward = 0.5 + 0.5 * dot(normal, light.up);
  // Light bounced from the sunlit ground and the clouds keeps shadows from going black.
  vec3 bounce =
      (albedo * 0.8 + 0.05) * light.sun * max(sun_cosine, 0.0) * (1.12 - skyward + 0.45 * (1.0 - light.visibility));
  return albedo * (light.sun * direct + (light.sky * skyward * 1.6 + bounce) * occlusion + night_light);
}

// `material` holds the roughness, the metalness, and the fraction of the color that is emitted.
vec3 model_radiance(vec3 albedo, vec3 normal, float occlusion, vec3 material, bool foliage, vec3 view, Daylight light) {
  float facing = dot(normal, sun);
  vec3 sunlight = light.sun * light.visibility;
  vec3 below = light.sun * (0.02 + 0.14 * max(dot(light.up, sun), 0.0)) + 0.2 * light.sky;
  vec3 ambient =
      (mix(below, light.sky * 1.6 + 0.3 * below, 0.5 + 0.5 * dot(normal, light.up)) + night_light) * occlusion;
  if (foliage) {
    // Leaves scatter light into the crown, and glow when they are backlit.
    float through = max(-dot(view, sun), 0.0);
    float direct = clamp(0.3 + 0.55 * facing, 0.08, 1.0) + 0.5 * through * through * through;
    return albedo * (light.sun * direct * mix(light.visibility, 1.0, 0.22) + ambient * 1.15);
  }
  // The GGX (Trowbridge-Reitz) distribution, with Schlick's Fresnel term and Hammon's form of Smith's shadowing.
  float n_dot_l = max(facing, 0.0);
  float n_dot_v = clamp(dot(normal, view), 0.02, 1.0);
  float rough = max(material.x * material.x, 0.02);
  vec3 halfway = halfway_to_sun(view);
  float n_dot_h = max(dot(normal, halfway), 0.0);
  float lobe = rough / (n_dot_h * n_dot_h * (rough * rough - 1.0) + 1.0);
  vec3 f0 = mix(vec3(0.04 - 0.03 * material.x * material.x), albedo, material.y);
  vec3 fresnel = mix(f0, vec3(1.0), pow(grazing(halfway, view), 5.0));
  vec3 specular = fresnel * (lobe * lobe * 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, rough));
  float skyward = smoothstep(-0.05 - material.x, 0.05 + material.x, dot(reflect(-view, normal), light.up));
  vec3 reflection = (mix(below, light.sky * 1.8 + 0.3 * below, skyward) + night_light) * occlusion *
                    mix(f0, vec3(1.0), pow(1.0 - n_dot_v, 5.0) * (1.0 - material.x));
  vec3 diffuse = albedo * (1.0 - material.y);
  return mix((diffuse + specular) * sunlight * n_dot_l + diffuse * ambient + reflection, albedo * 0.8, material.z);
}
