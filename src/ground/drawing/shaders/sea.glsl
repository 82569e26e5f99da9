// The sea has no mesh. Each ray intersects its surface analytically, and the floor below gives the depth and the
// shoreline.

// With r as the eye's radius, this holds 1 / r (0 on a plane), (r^2 - the sea's radius^2) / r, and whether there is a
// sea.
uniform vec3 sea_shell;
uniform vec3 sea_color;
uniform vec3 wave_phases;  // The phases of the ripples, the swell and the breakers, from 0 to 1.

// Returns the distance to the sea along a ray from above it, or a negative number for a miss.
float sea_distance(vec3 ray) {
  float down = -dot(ray, eye_up);
  float chord_squared = half_chord_squared(ray, sea_shell.x * sea_shell.y, radius_ratios.z);
  return down > 0.0 && chord_squared > 0.0 ? sea_shell.y / (down + sqrt(chord_squared)) : -1.0;
}

// Returns the sea's waves and breakers. `footprint` is a sample's width at `offset`.
WaterSurface sea_surface(vec3 offset, vec3 up, float footprint, float depth) {
  Projection plane = project(up, offset, footprint / sqrt(max(-dot(normalize(offset), up), 0.03)));
  bool distant = footprint > 0.35;
  // The swell runs one way and the ripples another. Each bends the other, so that the waves change as they go.
  vec4 swell = pattern(plane, waves, detail_scales[2] + vec4(plane.along * wave_phases.y, 0.0));
  vec3 drift = plane.across * (wave_phases.x + 0.05 * swell.z) + plane.along * (0.05 * swell.w);
  vec4 ripples = pattern(plane, waves, distant ? detail_scales[3] : detail_scales[1] + vec4(drift, 0.0));
  float ripple_weight =
      distant ? 0.04 * smoothstep(0.35, 2.0, footprint) : 0.2 * (1.0 - smoothstep(0.1, 0.35, footprint));
  // The waves fade out at distances from which their tiling would show.
  vec2 slope = ripples.zw * ripple_weight * (1.0 - smoothstep(15.0, 60.0, footprint)) +
               swell.zw * 0.11 * (1.0 - smoothstep(2.0, 8.0, footprint));
  vec3 normal = perturb_normal(up, plane, slope * (0.4 + 0.6 * smoothstep(0.0, 3.0, depth)));

  // Waves that are too small to see add roughness instead. It rises to the slopes of a light breeze, and from far away
  // to those of a whole ocean's weather.
  float variance =
      mix(0.003, 0.006, smoothstep(-6.0, 5.0, log2(plane.footprint))) + 0.005 * smoothstep(100.0, 4000.0, footprint);
  float breaker = smoothstep(0.55, 1.0,
                             sin(sqrt(depth) * 13.0 + 1.0 + 2.0 * pi * wave_phases.z + 4.0 * swell.x) +
                                 1.2 * ripples.x * float(!distant) - 0.7 * depth);
  return WaterSurface(normal, variance, depth, 0.0, 0.7 * breaker * (1.0 - smoothstep(1.0, 8.0, footprint)), 0.0);
}
