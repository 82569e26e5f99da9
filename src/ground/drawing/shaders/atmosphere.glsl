// Samples the LUTs of atmosphere_luts.h and aerial_lut.h, whose mappings these must match.

BINDING(6) uniform sampler2D transmittance_lut;
BINDING(7) uniform sampler2D skylight_lut;
BINDING(8) uniform sampler3D radiance_lut;
BINDING(9) uniform sampler2D optical_depth_lut;

uniform vec3 sun;
uniform vec3 eye_up;
// With r as the eye's radius, this holds 1 - (floor / r)^2, 1 - (top / r)^2, r, and the slices' `far_bias`.
uniform vec4 atmosphere_shell;
uniform vec3 radius_ratios;      // The radii of the floor, the top and the sea, divided by r.
uniform vec3 atmosphere_angles;  // The angles of the horizon and of the limb, from straight down.
// The bottom's height above the sea, 1 / the thickness, and the eye's height above the sea.
uniform vec3 atmosphere_levels;

const float pi = 3.14159265;
const vec3 aerial_lut_size = vec3(32.0, 40.0, 128.0);

vec3 sample_light_lut(sampler2D table, vec2 size, float height, float sun_cosine) {
  vec2 at = vec2(0.5 + 0.5 * sign(sun_cosine) * sqrt(abs(sun_cosine)),
                 sqrt(clamp((height - atmosphere_levels.x) * atmosphere_levels.y, 0.0, 1.0)));
  return textureLod(table, (at * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

vec3 transmittance_at(float height, float sun_cosine) {
  return sample_light_lut(transmittance_lut, vec2(96.0, 32.0), height, sun_cosine);
}
vec3 skylight_at(float height, float sun_cosine) {
  return sample_light_lut(skylight_lut, vec2(32.0, 16.0), height, sun_cosine);
}

// Returns the square of half a ray's chord through a sphere, in units of r. `ratio` is the sphere's radius divided by
// r, and `shell` is 1 - ratio^2. One formula suffers cancellation near the sphere, and the other far from it.
float half_chord_squared(vec3 ray, float shell, float ratio) {
  float cos_zenith = dot(ray, eye_up);
  vec3 aside = cross(ray, eye_up);
  return shell < 0.5 ? cos_zenith * cos_zenith - shell : ratio * ratio - dot(aside, aside);
}

// Returns the texture coordinates of a direction's column and row.
vec2 aerial_lut_uv(vec3 ray) {
  float cos_zenith = dot(ray, eye_up);
  vec3 level = cross(eye_up, cross(ray, eye_up));
  float angle = atan(length(level), -cos_zenith) - atmosphere_angles.x;
  float from_horizon =
      sqrt(min(angle < 0.0 ? -angle / atmosphere_angles.x : angle / (atmosphere_angles.y - atmosphere_angles.x), 1.0));
  float half_rows = aerial_lut_size.z / 2.0;
  float row = half_rows + (angle < 0.0 ? -1.0 : 1.0) * (0.5 + from_horizon * (half_rows - 1.0));
  float azimuth = atan(abs(dot(cross(level, sun), eye_up)) + 1e-12, dot(level, sun)) / pi;
  return vec2(azimuth * (aerial_lut_size.y - 1.0) + 0.5, row) / aerial_lut_size.yz;
}

struct AerialPerspective {
  vec3 transmittance;  // The fraction of the light from behind that gets through.
  vec3 inscatter;
};

// Returns the atmosphere's effect along a ray up to `distance`, with its optical depth multiplied by `density_scale`.
AerialPerspective aerial_perspective(vec3 ray, float distance, float density_scale) {
  vec2 direction = aerial_lut_uv(ray);
  float closest = -dot(ray, eye_up);
  float top_chord = sqrt(max(half_chord_squared(ray, atmosphere_shell.y, radius_ratios.y), 0.0));
  float start = max(closest - top_chord, 0.0);
  float end = direction.y < 0.5
                  ? atmosphere_shell.x /
                        (closest + sqrt(max(half_chord_squared(ray, atmosphere_shell.x, radius_ratios.x), 0.0)))
                  : closest + top_chord;
  float fraction = end > start ? clamp((distance / atmosphere_shell.z - start) / (end - start), 0.0, 1.0) : 0.0;
  // From very far away, a float cannot resolve where in the atmosphere a ray ends, so the whole path is used.
  if (radius_ratios.y < 0.01) fraction = float(top_chord > 0.0);

  float bias = atmosphere_shell.w;
  float even = fraction / (bias + sqrt(bias * bias + (1.0 - 2.0 * bias) * fraction) + 1e-12);
  float slice = (even * (aerial_lut_size.x - 1.0) + 0.5) / aerial_lut_size.x;
  vec3 depth = fraction * textureLod(optical_depth_lut, vec2(slice, direction.y), 0.0).rgb + 1e-4;
  vec3 transmittance = exp(-depth * density_scale);
  vec3 inscatter = fraction * textureLod(radiance_lut, vec3(slice, direction), 0.0).rgb;
  return AerialPerspective(transmittance, inscatter * (1.0 - transmittance) / (1.0 - exp(-depth)));
}

// Returns the radiance of the sky in a direction above the horizon.
vec3 sky_radiance(vec3 ray) { return textureLod(radiance_lut, vec3(1.0, aerial_lut_uv(ray)), 0.0).rgb; }
