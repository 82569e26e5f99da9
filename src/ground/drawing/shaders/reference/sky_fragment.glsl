// Shades the sky, the sun and the stars, and the strip of sea between the horizon and the outline of its floor.

in vec3 direction;

void main() {
  Sight sight = sight_along(direction);
  float down = -dot(sight.sphere_ray, eye_up);
  vec4 clear;
  // A plane's sea is endless, and is drawn up to the horizon of its atmosphere, where it merges into the sky.
  bool on_plane = sea_shell.x == 0.0;
  if (sight.to_sea > 0.0 && eye_water.x == 0.0 && (!on_plane || down * down >= atmosphere_shell.x * 0.999)) {
    Daylight light = light_at(sight, sight.to_sea, 0.0);
    vec3 radiance = lit_water(waves_at(sight, sight.to_sea, light.up, 1e4), sight, 0.0, vec3(0.0), light);
    float into_sky = on_plane ? smoothstep(0.3, 1.0, sqrt(atmosphere_shell.x) / max(down, 1e-6)) : 0.0;
    radiance = seen_through(sight, radiance, sight.to_sea * (1.0 + into_sky), mix(ground_haze, 1.0, into_sky), clear);
    write_radiance(radiance, 1.0);
  } else {
    vec3 radiance = seen_through(sight, vec3(0.0), far_away, 1.0, clear);
    radiance += clear.rgb * sun_radiance(sight.ray, pixel_angle, pixel_angle);
    if (starlight > 0.0) radiance += clear.a * star_radiance(sight.ray, pixel_angle);
    write_radiance(radiance, 1.0);
  }
}
