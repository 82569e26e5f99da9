// The lighting model of both renderers. The OpenGL renderer compiles this file as GLSL, and the ray caster includes it
// as C++ with glm, so it may use only what the two have in common. Every literal needs its suffix.

struct Daylight {
  vec3 up;
  vec3 toward_sun;
  vec3 sun;  // The sunlight before shadows.
  vec3 sky;
  float visibility;  // The fraction of the sunlight that is not shadowed.
};

// The ambient light from the stars.
const float night_light = 0.0008F;
// This faint light stands in for dark adaptation, and shows the nearby land when the eye is on the night side.
const vec3 night_vision = vec3(0.011F, 0.017F, 0.036F);
// The ground is seen through only this fraction of the atmosphere. A human eye sees through haze better than a picture
// suggests, and photographs from orbit are dehazed too.
const float ground_haze = 0.45F;

// Returns the night vision at a distance from an eye that has the sun at this cosine from its zenith.
vec3 night_vision_at(float distance, float sun_cosine) {
  return night_vision * ((1.0F - smoothstep(-0.1F, 0.02F, sun_cosine)) / (1.0F + distance / 100000.0F));
}

// Adds the sunlight that leaves let through and scatter down into a forest, at a distance from an eye that has the
// share `canopy` of forest around it. It is brighter than in nature, because an eye under trees adapts to their shade.
Daylight under_canopy(Daylight light, float canopy, float distance) {
  float strength =
      canopy * smoothstep(0.0F, 0.5F, dot(light.up, light.toward_sun)) / (1.0F + distance * distance / 40000.0F);
  light.sky += light.sun * vec3(0.07F, 0.08F, 0.06F) * strength;
  light.visibility = mix(light.visibility, 1.0F, 0.14F * strength);
  light.sun *= 1.0F + 0.35F * strength;
  return light;
}

// Adds the haze that hangs in a forest, which sets its nearer trunks apart from the farther ones.
vec3 through_forest_haze(vec3 radiance, Daylight light, float canopy, float distance) {
  vec3 haze = light.sky * 0.5F + light.sun * vec3(0.1F, 0.115F, 0.07F) * max(dot(light.up, light.toward_sun), 0.0F);
  return mix(radiance, haze,
             canopy * 0.36F * distance * distance / (distance * distance + 12000.0F) / (1.0F + distance / 1500.0F));
}

// Slopes averaged over kilometers are too gentle to show the relief of real ridges, so they are steepened by this
// factor.
float relief_factor(float pixel_width, float regolith) {
  return max(min(pow(pixel_width / 80.0F, 0.35F), mix(4.0F, 1.0F, sqrt(regolith))), 1.0F);
}

// Returns 0 for a surface seen face on and 1 edge on. The clamp is needed because rounding can put a cosine over 1, and
// `pow` is undefined for a negative base.
float grazing(vec3 normal, vec3 view) { return clamp(1.0F - dot(normal, view), 0.0F, 1.0F); }

// Returns the half vector. It is zero when the sun is straight ahead, where `normalize` would be undefined.
vec3 halfway_between(vec3 view, vec3 sun) {
  vec3 sum = view + sun;
  return sum * inversesqrt(dot(sum, sum) + 1e-20F);
}

// Returns how bright white ground is in full sunlight, where 1 is a matte surface that faces the sun.
float ground_reflectance(vec3 normal, vec3 view, vec3 sun, float regolith) {
  float n_dot_l = max(dot(normal, sun), 0.0F);
  float n_dot_v = max(dot(normal, view), 0.0F);
  // The Lommel-Seeliger law for dust, with the opposition surge where the sun is behind the eye.
  float lommel_seeliger = 1.6F * n_dot_l / (n_dot_l + n_dot_v + 0.12F) * (0.75F + 0.35F * dot(view, sun));
  return mix(n_dot_l, lommel_seeliger, regolith);
}

vec3 ground_radiance(vec3 albedo, vec3 normal, float occlusion, float regolith, vec3 view, Daylight light) {
  float sun_cosine = dot(light.up, light.toward_sun);
  // Surrounding relief hides a low sun even from slopes that face it, and even with no atmosphere to dim it.
  float direct = ground_reflectance(normal, view, light.toward_sun, regolith) * smoothstep(-0.05F, 0.03F, sun_cosine) *
                 (0.5F + 0.5F * occlusion) * light.visibility;
  float skyward = 0.5F + 0.5F * dot(normal, light.up);
  // Light bounced from the sunlit ground and the clouds keeps shadows from going black.
  vec3 bounce = (albedo * 0.8F + 0.05F) * light.sun * max(sun_cosine, 0.0F) *
                (1.12F - skyward + 0.45F * (1.0F - light.visibility));
  return albedo * (light.sun * direct + (light.sky * skyward * 1.6F + bounce) * occlusion + night_light);
}

vec3 head_on_reflectance(vec3 albedo, vec3 material) {
  return mix(vec3(0.04F - 0.03F * material.x * material.x), albedo, material.y);
}

// The GGX (Trowbridge-Reitz) distribution, with Schlick's Fresnel term and Hammon's form of Smith's shadowing.
vec3 specular_reflectance(vec3 f0, float roughness, vec3 normal, vec3 view, vec3 sun) {
  float n_dot_l = max(dot(normal, sun), 0.0F);
  float n_dot_v = clamp(dot(normal, view), 0.02F, 1.0F);
  float rough = max(roughness * roughness, 0.02F);
  vec3 halfway = halfway_between(view, sun);
  float n_dot_h = max(dot(normal, halfway), 0.0F);
  float lobe = rough / (n_dot_h * n_dot_h * (rough * rough - 1.0F) + 1.0F);
  vec3 fresnel = mix(f0, vec3(1.0F), pow(grazing(halfway, view), 5.0F));
  return fresnel * (lobe * lobe * 0.5F / mix(2.0F * n_dot_l * n_dot_v, n_dot_l + n_dot_v, rough));
}

// `material` holds the roughness, the metalness, and the fraction of the color that is emitted.
vec3 model_radiance(vec3 albedo, vec3 normal, float occlusion, vec3 material, bool foliage, vec3 view, Daylight light) {
  vec3 sun = light.toward_sun;
  float facing = dot(normal, sun);
  vec3 sunlight = light.sun * light.visibility;
  vec3 below = light.sun * (0.02F + 0.14F * max(dot(light.up, sun), 0.0F)) + 0.2F * light.sky;
  vec3 ambient =
      (mix(below, light.sky * 1.6F + 0.3F * below, 0.5F + 0.5F * dot(normal, light.up)) + night_light) * occlusion;
  if (foliage) {
    // Leaves scatter light into the crown, and glow when they are backlit.
    float through = max(-dot(view, sun), 0.0F);
    float direct = clamp(0.3F + 0.55F * facing, 0.08F, 1.0F) + 0.5F * through * through * through;
    return albedo * (light.sun * direct * mix(light.visibility, occlusion, 0.22F) * (0.75F + 0.25F * occlusion) +
                     ambient * 1.15F);
  }
  float n_dot_l = max(facing, 0.0F);
  float n_dot_v = clamp(dot(normal, view), 0.02F, 1.0F);
  vec3 f0 = head_on_reflectance(albedo, material);
  vec3 specular = specular_reflectance(f0, material.x, normal, view, sun);
  float skyward = smoothstep(-0.05F - material.x, 0.05F + material.x, dot(reflect(-view, normal), light.up));
  vec3 reflection = (mix(below, light.sky * 1.8F + 0.3F * below, skyward) + night_light) * occlusion *
                    mix(f0, vec3(1.0F), pow(1.0F - n_dot_v, 5.0F) * (1.0F - material.x));
  vec3 diffuse = albedo * (1.0F - material.y);
  return mix((diffuse + specular) * sunlight * n_dot_l + diffuse * ambient + reflection, albedo * 0.8F, material.z);
}

// A filmic curve with a toe, a linear middle and a long shoulder, on which bright colors desaturate toward white.
vec3 tone_map(vec3 radiance) {
  vec3 x = max(radiance * 2.7F, 0.0F);
  x = mix(x, vec3(dot(x, vec3(0.3F, 0.5F, 0.2F))), 0.25F * smoothstep(1.0F, 6.0F, max(x.r, max(x.g, x.b))));
  x = x * (x + 0.02F) / (x + 0.055F);
  return x / sqrt(1.0F + x * (x + 0.45F));
}
