// The light that the ground and models send toward the eye.

uniform float regolith;

struct Daylight {
  vec3 up;
  vec3 sun;  // With no shadow.
  vec3 sky;
  float share;  // Of the sun, after shadows.
};

// Starlight.
const float night_light = 0.0008;

// Between two unit vectors, from 0 face on to 1 edge on. Rounding can put a cosine over 1, and `pow` is undefined for
// a negative base.
float grazing(vec3 normal, vec3 view) { return clamp(1.0 - dot(normal, view), 0.0, 1.0); }

// Zero where the sun is straight ahead, for which `normalize` is undefined.
vec3 halfway_to_sun(vec3 view) {
  vec3 sum = view + sun;
  return sum * inversesqrt(dot(sum, sum) + 1e-20);
}

vec3 ground_radiance(vec3 albedo, vec3 normal, float openness, vec3 view, Daylight light) {
  float lit = max(dot(normal, sun), 0.0);
  float seen = max(dot(normal, view), 0.0);
  // Lommel and Seeliger's law, with the surge of brightness where the sun is behind the eye.
  float dusty = 1.6 * lit / (lit + seen + 0.12) * (0.75 + 0.35 * dot(view, sun));
  float sun_rise = dot(light.up, sun);
  // Relief hides a low sun from slopes that face it, where the air does not.
  float direct = mix(lit, dusty, regolith) * smoothstep(-0.05, 0.03, sun_rise) * (0.5 + 0.5 * openness) * light.share;
  float skyward = 0.5 + 0.5 * dot(normal, light.up);
  // What the sunlit ground and clouds around it throw back keeps a shadow from going black.
  vec3 bounce = (albedo * 0.8 + 0.05) * light.sun * max(sun_rise, 0.0) * (1.12 - skyward + 0.45 * (1.0 - light.share));
  return albedo * (light.sun * direct + (light.sky * skyward * 1.6 + bounce) * openness + night_light);
}

// `finish` is roughness, how metallic it is, and the share that it emits.
vec3 model_radiance(vec3 albedo, vec3 normal, float openness, vec3 finish, bool foliage, vec3 view, Daylight light) {
  float facing = dot(normal, sun);
  vec3 sunlight = light.sun * light.share;
  vec3 below = light.sun * (0.02 + 0.14 * max(dot(light.up, sun), 0.0)) + 0.2 * light.sky;
  vec3 ambient =
      (mix(below, light.sky * 1.6 + 0.3 * below, 0.5 + 0.5 * dot(normal, light.up)) + night_light) * openness;
  if (foliage) {
    // Leaves scatter light on into the crown, and glow against the sun.
    float through = max(-dot(view, sun), 0.0);
    float direct = clamp(0.3 + 0.55 * facing, 0.08, 1.0) + 0.5 * through * through * through;
    return albedo * (light.sun * direct * mix(light.share, 1.0, 0.22) + ambient * 1.15);
  }
  // Trowbridge and Reitz's facets, with Schlick's Fresnel term and Hammon's form of Smith's shadowing.
  float lit = max(facing, 0.0);
  float seen = clamp(dot(normal, view), 0.02, 1.0);
  float rough = max(finish.x * finish.x, 0.02);
  vec3 halfway = halfway_to_sun(view);
  float aligned = max(dot(normal, halfway), 0.0);
  float lobe = rough / (aligned * aligned * (rough * rough - 1.0) + 1.0);
  vec3 mirror = mix(vec3(0.04 - 0.03 * finish.x * finish.x), albedo, finish.y);
  vec3 fresnel = mix(mirror, vec3(1.0), pow(grazing(halfway, view), 5.0));
  vec3 gloss = fresnel * (lobe * lobe * 0.5 / mix(2.0 * lit * seen, lit + seen, rough));
  float skyward = smoothstep(-0.05 - finish.x, 0.05 + finish.x, dot(reflect(-view, normal), light.up));
  vec3 around = (mix(below, light.sky * 1.8 + 0.3 * below, skyward) + night_light) * openness *
                mix(mirror, vec3(1.0), pow(1.0 - seen, 5.0) * (1.0 - finish.x));
  vec3 diffuse = albedo * (1.0 - finish.y);
  return mix((diffuse + gloss) * sunlight * lit + diffuse * ambient + around, albedo * 0.8, finish.z);
}
