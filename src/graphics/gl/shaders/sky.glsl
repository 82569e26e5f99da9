// Reads the tables of view/light_tables.h and view/air_tables.h, whose mappings these are.

layout(binding = 6) uniform sampler2D sunlight_table;
layout(binding = 7) uniform sampler2D skylight_table;
layout(binding = 8) uniform sampler3D radiance_table;
layout(binding = 9) uniform sampler2D optical_depth_table;

uniform vec3 sun;
uniform vec3 eye_up;
// With r the eye's radius: 1 - (floor / r)^2, the same of the top, r, and the crowding of the slices.
uniform vec4 air_shell;
uniform vec3 radius_ratios;  // Of the floor, the top and the sea, over r.
uniform vec3 air_angles;     // Of the horizon and of the limb, from straight down.
uniform vec3 air_levels;     // The air's bottom above the sea, one over its thickness, and the eye above the sea.

const float pi = 3.14159265;
const vec3 air_table_size = vec3(32.0, 40.0, 128.0);

vec3 light_from(sampler2D table, vec2 size, float height, float sun_rise) {
  vec2 at = vec2(0.5 + 0.5 * sign(sun_rise) * sqrt(abs(sun_rise)),
                 sqrt(clamp((height - air_levels.x) * air_levels.y, 0.0, 1.0)));
  return textureLod(table, (at * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

vec3 sunlight_at(float height, float sun_rise) {
  return light_from(sunlight_table, vec2(96.0, 32.0), height, sun_rise);
}
vec3 skylight_at(float height, float sun_rise) {
  return light_from(skylight_table, vec2(32.0, 16.0), height, sun_rise);
}

// The square of half a ray's chord through a sphere, over r. `ratio` is the sphere's radius over r, and `shell` is
// 1 - ratio^2. One form cancels near the sphere, and the other far from it.
float half_chord_squared(vec3 ray, float shell, float ratio) {
  float rise = dot(ray, eye_up);
  vec3 aside = cross(ray, eye_up);
  return shell < 0.5 ? rise * rise - shell : ratio * ratio - dot(aside, aside);
}

// The texture coordinates of a direction's column and row.
vec2 air_direction(vec3 ray) {
  float rise = dot(ray, eye_up);
  vec3 level = cross(eye_up, cross(ray, eye_up));
  float angle = atan(length(level), -rise) - air_angles.x;
  float away = sqrt(min(angle < 0.0 ? -angle / air_angles.x : angle / (air_angles.y - air_angles.x), 1.0));
  float half_rows = air_table_size.z / 2.0;
  float row = half_rows + (angle < 0.0 ? -1.0 : 1.0) * (0.5 + away * (half_rows - 1.0));
  float turn = atan(abs(dot(cross(level, sun), eye_up)) + 1e-12, dot(level, sun)) / pi;
  return vec2(turn * (air_table_size.y - 1.0) + 0.5, row) / air_table_size.yz;
}

struct Haze {
  vec3 passes;  // The share of the light from behind it.
  vec3 glow;
};

// A `share` of the air that is there, up to `distance` along a ray.
Haze air_between(vec3 ray, float distance, float share) {
  vec2 direction = air_direction(ray);
  float closest = -dot(ray, eye_up);
  float top_chord = sqrt(max(half_chord_squared(ray, air_shell.y, radius_ratios.y), 0.0));
  float start = max(closest - top_chord, 0.0);
  float end = direction.y < 0.5
                  ? air_shell.x / (closest + sqrt(max(half_chord_squared(ray, air_shell.x, radius_ratios.x), 0.0)))
                  : closest + top_chord;
  float fraction = end > start ? clamp((distance / air_shell.z - start) / (end - start), 0.0, 1.0) : 0.0;
  // From very far, a float cannot tell where in the air a ray ends: it goes all the way.
  if (radius_ratios.y < 0.01) fraction = float(top_chord > 0.0);

  float crowding = air_shell.w;
  float even = fraction / (crowding + sqrt(crowding * crowding + (1.0 - 2.0 * crowding) * fraction) + 1e-12);
  float slice = (even * (air_table_size.x - 1.0) + 0.5) / air_table_size.x;
  vec3 depth = fraction * textureLod(optical_depth_table, vec2(slice, direction.y), 0.0).rgb + 1e-4;
  vec3 passes = exp(-depth * share);
  vec3 glow = fraction * textureLod(radiance_table, vec3(slice, direction), 0.0).rgb;
  return Haze(passes, glow * (1.0 - passes) / (1.0 - exp(-depth)));
}

// The whole sky in a direction above the horizon.
vec3 sky_radiance(vec3 ray) { return textureLod(radiance_table, vec3(1.0, air_direction(ray)), 0.0).rgb; }
