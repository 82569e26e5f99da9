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

// Returns the apparent albedo of the sea floor through `path_length` meters of water, counted down and up again.
vec3 through_water(vec3 floor_albedo, float path_length) {
  // Sediment keeps shelves paler than the open ocean, long after their floor is out of sight.
  vec3 water = sea_color * mix(vec3(1.0), vec3(4.0, 10.0, 4.0), exp(-path_length / 330.0));
  return mix(water, floor_albedo * 0.7, exp(-water_extinction * path_length));
}

// `footprint` is a sample's width at `offset`.
vec3 sea_radiance(vec3 offset, float footprint, float depth, vec3 floor_albedo, Daylight daylight) {
  vec3 up = daylight.up;
  vec3 sunlight = daylight.sun * daylight.visibility;
  vec3 skylight = daylight.sky;
  vec3 view = -normalize(offset);
  float facing = max(dot(view, up), 0.0);
  Projection plane = project(up, offset, footprint / sqrt(max(facing, 0.03)));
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
  float toward = clamp(dot(view, normal), 0.5 * sqrt(variance) + 0.02, 1.0);
  float fresnel = 0.02 + 0.98 * pow(1.0 - toward, 5.0) / (1.0 + 12.0 * variance);
  vec3 mirrored = reflect(-view, normal);
  mirrored = normalize(mirrored + eye_up * (max(0.03 - dot(mirrored, eye_up), 0.0) + sqrt(variance)));
  // From high up, the sky that the sea reflects is not the sky around the eye.
  vec3 sky = mix(sky_radiance(mirrored), skylight * (1.0 + 3.0 * pow(1.0 - toward, 4.0)),
                 smoothstep(0.01, 0.08, atmosphere_levels.z * atmosphere_levels.y));

  vec3 halfway = halfway_between(view, sun);
  float aligned = max(dot(halfway, normal), 0.01);
  float facets = exp((1.0 - 1.0 / (aligned * aligned)) / variance) / (variance * pow(aligned, 4.0));
  float glint = facets * (0.02 + 0.98 * pow(grazing(halfway, view), 5.0)) / (4.0 * toward);

  float sun_cosine = max(dot(sun, up), 0.0);
  vec3 light = mix(sunlight, daylight.sun, 0.25) * sun_cosine + skylight;
  vec3 radiance = through_water(floor_albedo, depth * (2.6 - 0.6 * facing)) * light * (1.0 - fresnel);
  // Reflections fade out over the last 4 cm of depth, so that the shore has no hard edge.
  radiance += (sky * fresnel + sunlight * glint * smoothstep(0.0, 0.03, sun_cosine)) * smoothstep(0.0, 0.04, depth);

  float breaker = smoothstep(0.55, 1.0,
                             sin(sqrt(depth) * 13.0 + 1.0 + 2.0 * pi * wave_phases.z + 4.0 * swell.x) +
                                 1.2 * ripples.x * float(!distant) - 0.7 * depth);
  return mix(radiance, 0.7 * light, 0.7 * breaker * (1.0 - smoothstep(1.0, 8.0, footprint)));
}
