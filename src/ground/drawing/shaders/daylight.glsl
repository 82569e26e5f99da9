// The light that arrives at a surface, and the uniforms that surfaces are shaded with.

uniform float exposure;
uniform float regolith;
uniform float canopy;
uniform vec2 eye_water;      // The eye's depth under water, and whether that is fresh water.
uniform vec4 ripple_phases;  // The eye's position within `ripple_period`, and the time in units of `ripple_seconds`.

// Above the atmosphere, sunlight either misses it or takes the same path through it as from a point on its top.
Daylight daylight_at(vec3 offset, vec3 up, float height) {
  float sun_cosine = dot(up, sun);
  float radii = max(length(eye_up + offset / atmosphere_shell.z) / radius_ratios.y, 1.0);
  float closest_approach = radii * length(cross(up, sun));
  if (radii > 1.0 && sea_shell.x > 0.0)
    sun_cosine = sun_cosine > 0.0 || closest_approach >= 1.0 ? max(sun_cosine, 0.05)
                                                             : -sqrt(1.0 - closest_approach * closest_approach);
  return Daylight(up, sun, transmittance_at(height, sun_cosine), skylight_at(height, sun_cosine), 1.0);
}
