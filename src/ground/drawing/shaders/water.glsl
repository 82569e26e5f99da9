// How water looks in both renderers. Like reflectance.glsl, which it follows, it is compiled both as GLSL and as C++.

// From the air, rivers are paler, so that they show against a forest.
const vec3 remote_fresh_color = vec3(0.028F, 0.07F, 0.11F);
// The pattern of ripples repeats after this many meters, and is renewed after this many seconds.
const float ripple_period = 289.0F * 1.5F;
const float ripple_seconds = 1.6F;
// A river that is narrower than a sample is drawn with this depth.
const float narrow_river_depth = 4.0F;

struct WaterSurface {
  vec3 normal;
  float variance;  // That of the slopes of the waves that are too small to be in `normal`.
  float depth;
  float fresh;  // 1 for a river or a lake, and 0 for the sea.
  float foam;
  float remoteness;  // From 0 where ripples can be seen to 1 where they cannot.
};

// This is the permutation polynomial of McEwan and others, "Efficient Computational Noise in GLSL".
vec4 permuted(vec4 x) { return mod((x * 34.0F + 10.0F) * x, 289.0F); }

// Returns value noise from -0.5 to 0.5 in z, and its gradient in x and y.
vec3 ripple_noise(vec2 at) {
  vec2 cell = floor(at);
  vec2 within = at - cell;
  cell = mod(cell, 289.0F);
  vec4 corners =
      permuted(permuted(cell.y + vec4(0.0F, 0.0F, 1.0F, 1.0F)) + cell.x + vec4(0.0F, 1.0F, 0.0F, 1.0F)) / 289.0F - 0.5F;
  vec2 eased = within * within * (3.0F - 2.0F * within);
  float low = mix(corners.x, corners.y, eased.x);
  float high = mix(corners.z, corners.w, eased.x);
  vec2 rise = vec2(mix(corners.y - corners.x, corners.w - corners.z, eased.y), high - low);
  return vec3(rise * 6.0F * within * (1.0F - within), mix(low, high, eased.y));
}

// Returns three sizes of noise, without what a sample of this width cannot show. They are turned, to hide their grids.
vec3 ripples_at(vec2 at, float footprint) {
  vec3 middle = ripple_noise(vec2(4.0F * at.x + 3.0F * at.y, 4.0F * at.y - 3.0F * at.x) / 1.5F);
  vec3 fine = ripple_noise(vec2(5.0F * at.x - 12.0F * at.y, 5.0F * at.y + 12.0F * at.x) / 0.75F + vec2(middle));
  return ripple_noise(at / 1.5F) * (0.6F - 0.6F * smoothstep(0.5F, 2.5F, footprint)) +
         vec3(0.8F * middle.x - 0.6F * middle.y, 0.6F * middle.x + 0.8F * middle.y, middle.z) *
             (0.8F - 0.8F * smoothstep(0.1F, 0.5F, footprint)) +
         vec3(0.23F * fine.x + 0.55F * fine.y, 0.23F * fine.y - 0.55F * fine.x, 0.7F * fine.z) *
             (1.0F - smoothstep(0.02F, 0.1F, footprint));
}

// Returns the surface of a river or a lake at `point`, which may be any multiple of `ripple_period` from its true
// position. The current carries two copies of the ripples, and each is reset while the other shows (Vlachos, "Water
// Flow in Portal 2"). `phase` is the time in units of `ripple_seconds`.
WaterSurface fresh_surface(vec3 point, vec3 up, vec3 flow, float depth, float phase, float footprint) {
  vec3 size = abs(up);
  bool by_x = size.x > max(size.y, size.z);
  vec3 along = by_x ? vec3(0.0F, 1.0F, 0.0F) : vec3(1.0F, 0.0F, 0.0F);
  vec3 across = !by_x && size.z > size.y ? vec3(0.0F, 1.0F, 0.0F) : vec3(0.0F, 0.0F, 1.0F);
  vec2 at = vec2(dot(point, along), dot(point, across));
  vec2 drift = (vec2(dot(flow, along), dot(flow, across)) + 0.06F) * ripple_seconds;
  float age = fract(phase) - 0.5F;
  float weight = 2.0F * abs(age);
  vec3 ripples = mix(ripples_at(at - drift * age, footprint),
                     ripples_at(at + 7.3F - drift * (age < 0.0F ? age + 0.5F : age - 0.5F), footprint), weight) *
                 inversesqrt(1.0F - 2.0F * weight * (1.0F - weight));

  // Fast water is rougher, and its ripples lie across the current.
  float speed = length(flow);
  vec3 slope = (along * ripples.x + across * ripples.y) * (0.02F + 0.012F * speed * speed);
  slope += flow * (dot(slope, flow) / (speed * speed + 0.2F));
  // Water turns white where it is fast for its depth, which is where it is steep. It does so in patches that stand
  // still, as it does over ledges, and the current draws the foam out into streaks.
  float ledges = ripple_noise(at / 1.5F).z + ripple_noise((at + 0.8F * normalize(drift + 1e-4F)) / 1.5F).z;
  float rapids = smoothstep(1.6F, 4.2F, speed - 0.25F * depth);
  float froth = ripples.z + 0.7F * ledges * (1.0F - smoothstep(0.5F, 2.5F, footprint)) + 0.55F * rapids - 0.4F;
  float blur = smoothstep(0.2F, 2.0F, footprint);
  float foam = mix(0.9F * smoothstep(-0.15F, 0.9F, froth) * min(5.0F * rapids, 1.0F), 0.25F * rapids * rapids, blur);
  // A wide sample of a stream would be mostly its pale shallows.
  return WaterSurface(normalize(up - slope + up * dot(slope, up)), 0.0012F + (0.003F + 0.001F * speed) * blur,
                      depth * (1.0F + 3.0F * blur), 1.0F, foam, blur);
}

// Returns the direction that water reflects toward `view`. It stays above the horizon of `eye_up`.
vec3 mirrored_ray(WaterSurface water, vec3 view, vec3 eye_up) {
  vec3 mirrored = reflect(-view, water.normal);
  float lift = (1.0F - water.fresh) * sqrt(water.variance);
  return normalize(mirrored + eye_up * (max(mix(0.03F, 0.004F, water.fresh) - dot(mirrored, eye_up), 0.0F) + lift));
}

// From high up, the sky that water reflects is not the sky around the eye. `aloft` is the eye's height above the water,
// as a fraction of the atmosphere's.
vec3 reflected_sky(vec3 around_eye, float aloft, vec3 normal, vec3 view, Daylight light) {
  return mix(around_eye, light.sky * (1.0F + 3.0F * pow(grazing(normal, view), 4.0F)), smoothstep(0.01F, 0.08F, aloft));
}

// `reflection` is the radiance that arrives along `mirrored_ray`, and `sea_color` that of the deep sea.
vec3 water_radiance(WaterSurface water, vec3 floor_albedo, vec3 sea_color, vec3 reflection, vec3 view, Daylight light) {
  float toward = clamp(dot(view, water.normal), 0.5F * sqrt(water.variance) + 0.02F, 1.0F);
  float fresnel = 0.02F + 0.98F * pow(1.0F - toward, 5.0F) / (1.0F + 12.0F * water.variance);
  vec3 halfway = halfway_between(view, light.toward_sun);
  float aligned = max(dot(halfway, water.normal), 0.01F);
  float facets = exp((1.0F - 1.0F / (aligned * aligned)) / water.variance) / (water.variance * pow(aligned, 4.0F));
  float glint = facets * (0.02F + 0.98F * pow(grazing(halfway, view), 5.0F)) / (4.0F * toward);

  // Light goes down to the floor and up again. Sediment keeps shelves paler than the open ocean, long after their floor
  // is out of sight.
  float path_length = water.depth * (2.6F - 0.6F * max(dot(view, light.up), 0.0F));
  vec3 deep = mix(sea_color * mix(vec3(1.0F), vec3(4.0F, 10.0F, 4.0F), exp(-path_length / 330.0F)),
                  mix(fresh_color, remote_fresh_color, water.remoteness), water.fresh);
  vec3 albedo = mix(deep, floor_albedo * (0.7F - 0.2F * water.fresh),
                    exp(mix(sea_extinction, fresh_extinction, water.fresh) * -path_length));
  float sun_cosine = max(dot(light.toward_sun, light.up), 0.0F);
  vec3 arriving = light.sun * (mix(light.visibility, 1.0F, 0.25F) * sun_cosine) + light.sky;
  // Reflections fade out over the last 4 cm of depth, so that the shore has no hard edge.
  vec3 radiance =
      albedo * arriving * (1.0F - fresnel) +
      (reflection * fresnel + light.sun * (light.visibility * glint * smoothstep(0.0F, 0.03F, sun_cosine))) *
          smoothstep(0.0F, 0.04F, water.depth);
  return mix(radiance, 0.7F * arriving, water.foam);
}

// Returns what the underside of the surface shows at `point`. The sky is seen only within 49 degrees of the normal, and
// beyond that, the surface mirrors the water under it.
vec3 underside_radiance(vec3 point, vec3 ray, vec3 up, vec3 toward_sun, float phase, vec3 murk) {
  vec3 size = abs(up);
  vec2 at = size.x > max(size.y, size.z) ? vec2(point.y, point.z) : vec2(point.x, size.z > size.y ? point.y : point.z);
  float angle = 6.2831853F * phase;
  vec3 broad = ripple_noise(at / 1.5F + 0.15F * vec2(cos(angle), sin(angle)));
  vec3 fine = ripple_noise(vec2(4.0F * at.x + 3.0F * at.y, 4.0F * at.y - 3.0F * at.x) / 1.5F + 1.5F * vec2(broad) +
                           0.3F * vec2(sin(angle), cos(angle)));
  float rise = dot(ray, up);
  float tilt = (0.1F * (broad.x + broad.y) + 0.07F * (fine.x - fine.y)) * smoothstep(0.0F, 0.15F, rise);
  vec3 sun = normalize(0.75F * toward_sun + up * (1.0F - 0.75F * dot(toward_sun, up)) * 0.85F);
  vec3 sky = vec3(0.3F, 0.45F, 0.6F) + 2.0F * pow(max(dot(ray, sun) - 0.1F * abs(tilt), 0.0F), 60.0F);
  vec3 mirrored =
      murk * (1.6F + 5.0F * tilt) + vec3(0.1F, 0.14F, 0.15F) * smoothstep(0.0F, 0.7F, 0.5F * rise + 2.0F * tilt);
  return mix(mirrored, sky, smoothstep(0.62F, 0.72F, rise + tilt));
}

// Returns what an eye sees under water of a surface at `distance` along a ray. `eye_water` has the eye's depth, and 1
// if the water is fresh. `ripples` has the eye's position and the time, as for `fresh_surface`.
vec3 seen_under_water(vec3 radiance, float distance, vec3 ray, vec3 up, vec3 toward_sun, vec2 eye_water, vec4 ripples,
                      vec3 sea_color) {
  vec3 extinction = mix(sea_extinction, 0.35F * fresh_extinction, eye_water.y);
  vec3 murk = mix(sea_color * 5.0F, fresh_color * 2.0F, eye_water.y);
  float path_length = min(distance, eye_water.x / max(dot(ray, up), 1e-6F));
  if (path_length < distance)
    radiance = underside_radiance(vec3(ripples) + ray * min(path_length, 1e3F), ray, up, toward_sun, ripples.w, murk);
  return mix(murk, radiance, exp(extinction * -path_length)) * exp(extinction * (-0.5F * eye_water.x)) *
         (max(dot(toward_sun, up), 0.0F) + 0.02F);
}
