// Forward shading, with the lighting model of the built-in renderer. Clouds are a flat sheet, and water reflects only
// the sky.

// The host defines these. The first returns the fraction of the sunlight that its shadow maps let through to the
// fragment. The second writes a linear color from 0 to 1. The surface that has the color is at `nearer` times the
// fragment's distance, which is less than 1 for water.
float host_shadow();
void host_write(vec3 color, float nearer);

uniform float z_scale;
uniform float pixel_angle;
uniform float has_details;
uniform float has_clouds;

const float far_away = 1e30;

// Jimenez's interleaved gradient noise, from 0 to 1.
float dither() { return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); }

// A fragment's ray, on the body's axes and in the space where the body is a sphere.
struct Sight {
  vec3 ray;
  vec3 sphere_ray;
  float to_sea;  // The distance to the sea's surface, which is negative if the ray misses it.
};

Sight sight_along(vec3 offset) {
  vec3 ray = normalize(offset);
  vec3 scaled = ray * vec3(1.0, 1.0, z_scale);
  vec3 sphere_ray = normalize(scaled);
  return Sight(ray, sphere_ray, sea_shell.z > 0.0 ? sea_distance(sphere_ray) / length(scaled) : -1.0);
}

// Returns the light at `distance` along the ray, where the height above the sea is `height`.
Daylight light_at(Sight sight, float distance, float height) {
  vec3 offset = sight.sphere_ray * distance;
  vec3 up = normalize((eye_up + offset * sea_shell.x) * vec3(1.0, 1.0, z_scale));
  Daylight light = daylight_at(offset, up, height);
  float shade = has_clouds > 0.0 ? cloud_shadow(offset, up, height, distance * pixel_angle) : 1.0;
  // A cloud scatters some of the sunlight that it blocks down to the ground.
  light.sky += light.sun * (0.2 * (1.0 - shade) * max(dot(up, sun), 0.0)) + night_vision_at(distance, dot(eye_up, sun));
  light.visibility = shade * host_shadow();
  return under_canopy(light, canopy, distance);
}

vec3 lit_water(WaterSurface surface, Sight sight, float height, vec3 floor_albedo, Daylight light) {
  vec3 sky = reflected_sky(sky_radiance(mirrored_ray(surface, -sight.ray, eye_up)),
                           (atmosphere_levels.z - height) * atmosphere_levels.y, surface.normal, -sight.ray, light);
  return water_radiance(surface, floor_albedo, sea_color, sky, -sight.ray, light);
}

WaterSurface waves_at(Sight sight, float distance, vec3 up, float depth) {
  if (has_details == 0.0) return WaterSurface(up, 0.011, depth, 0.0, 0.0, 0.0);
  return sea_surface(sight.ray * distance, up, distance * pixel_angle, depth);
}

// Returns the radiance and the opacity of the clouds in front of `limit`.
vec4 clouds_before(vec3 ray, float limit) {
  if (has_clouds == 0.0) return vec4(0.0);
  vec2 crossings = intersect_sphere(ray, cloud_shell.x, cloud_shell.z) * atmosphere_shell.z;
  float distance = cloud_layer.x < 0.0 ? crossings.y : crossings.x;
  // From very far away, a float cannot tell the layer from the ground.
  if (cloud_shell.w < 0.02) limit = far_away;
  if (distance <= 0.0 || distance >= limit) return vec4(0.0);
  vec3 up = normalize(eye_up + ray * (distance / atmosphere_shell.z));
  float footprint = distance * pixel_angle / sqrt(max(abs(dot(up, ray)), 0.02));
  vec3 resolvable = resolved(footprint);
  vec3 at = cloud_from_body * ray * distance;
  vec4 broad = broad_cloud(at, resolvable);
  vec4 thickness = cloud_thickness(at, broad, resolvable);
  float fine = 1.0 - smoothstep(0.02, 0.07, footprint / cloud_layer.y);
  thickness += billow(at, cloud_scales[4], thickness.yzw * 0.006) * (vec4(0.13, 0.4, 0.4, 0.4) * fine);
  vec4 sums = cloud_sheet(ray, distance, up, thickness, resolvable);
  // From below, a cloud is darker where it is thick.
  if (cloud_layer.x < 0.0) sums.y *= 1.15 - 0.75 * smoothstep(0.3, 1.8, thickness.x);
  // The sheet fades out near the eye, and where it meets the ground, because neither has a sharp edge in a real cloud.
  sums *=
      smoothstep(0.0, 0.5 * cloud_layer.y, abs(cloud_layer.x)) * smoothstep(0.0, 0.5 * cloud_layer.y, limit - distance);
  return sums.x < 1e-4 ? vec4(0.0) : lit_cloud(ray, sums, dot(up, sun));
}

// Adds what lies between the eye and a surface, which is at `distance`, or `far_away` for the sky. `haze` is the share
// of the atmosphere to apply. The result is exposed, and `clear` is the fraction of the background that shows through.
vec3 seen_through(Sight sight, vec3 radiance, float distance, float haze, out vec4 clear) {
  clear = vec4(0.0);
  if (eye_water.x > 0.0)
    return seen_under_water(radiance, distance, sight.ray, eye_up, sun, eye_water, ripple_phases, sea_color) * exposure;
  AerialPerspective aerial = aerial_perspective(sight.sphere_ray, distance, haze);
  vec4 cloud = clouds_before(sight.sphere_ray, distance);
  // A bright sky hides the stars, so their fraction is in alpha.
  clear = vec4(aerial.transmittance, aerial.transmittance.g * exp(-300.0 * aerial.inscatter.b)) * (1.0 - cloud.a);
  return ((radiance * aerial.transmittance + aerial.inscatter) * (1.0 - cloud.a) + cloud.rgb) * exposure;
}

// Dithering by about half a step of an 8-bit sRGB picture prevents banding in a clear sky.
void write_radiance(vec3 radiance, float nearer) {
  vec3 root = sqrt(tone_map(radiance)) + (dither() - 0.5) / 255.0;
  host_write(root * root, nearer);
}
