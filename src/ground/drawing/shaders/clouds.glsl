// The density of the cloud layer. Its thickness at a point is the weather map of cloud_maps.h plus noise at five
// scales. The weather and the two broadest scales are sampled at a ray's ends, and the others at each step.

BINDING(11) uniform samplerCube weather_map;
BINDING(12) uniform sampler3D cloud_noise;

uniform mat3 cloud_from_body;  // Undoes the drift with the wind.
uniform vec4 cloud_scales[5];  // For each scale, the eye's phase within its period, and periods per meter.
// The eye's height above the base, the layer's depth (zero for no clouds), the base's height above the sea, and a bias
// that sets the coverage.
uniform vec4 cloud_layer;
uniform float weather_weight;
// With r as the eye's radius, this holds 1 - (base / r)^2, 1 - (top / r)^2, base / r and top / r.
uniform vec4 cloud_shell;
uniform vec3 cloud_color;

// The amplitudes of the second, third and fourth scales.
const vec3 billow_sizes = vec3(0.4, 0.45, 0.62);

// Returns noise with a mean of 0 and a standard deviation of 1, and its gradient.
vec4 billow(vec3 point, vec4 scale, vec3 warp) {
  return (textureLod(cloud_noise, scale.xyz + point * scale.w + warp, 0.0) * 255.0 - 128.0) / 40.0;
}

// Returns how well a pixel of this width resolves the second, third and fourth scales, each from 0 to 1.
vec3 resolved(float footprint) {
  return 1.0 - smoothstep(0.025, 0.13, footprint * vec3(cloud_scales[1].w, cloud_scales[2].w, cloud_scales[3].w));
}

// Returns the broad thickness at a point, and a warp that keeps the finer scales from repeating.
vec4 broad_cloud(vec3 point, vec3 resolvable) {
  float weather =
      (textureLod(weather_map, cloud_from_body * eye_up + point / atmosphere_shell.z, 0.0).r * 255.0 - 128.0) / 40.0;
  vec4 first = billow(point, cloud_scales[0], vec3(0.03, 0.05, 0.02) * weather);
  vec4 second = billow(point, cloud_scales[1], first.yzw * 0.035);
  return vec4(
      cloud_layer.w + weather_weight * (0.85 * weather + 0.3 * first.x) + billow_sizes.x * resolvable.x * second.x,
      first.yzw * 0.12 + second.yzw * 0.012);
}

// Returns the thickness with the third and fourth scales added, and its gradient per layer depth.
vec4 cloud_thickness(vec3 point, vec4 broad, vec3 resolvable) {
  vec4 third = billow(point, cloud_scales[2], broad.yzw) * (billow_sizes.y * resolvable.y);
  vec4 fourth = billow(point, cloud_scales[3], 2.0 * broad.yzw + 0.03 * third.yzw) * (billow_sizes.z * resolvable.z);
  return vec4(broad.x + third.x + fourth.x, 0.5 * third.yzw + 2.2 * fourth.yzw);
}

// Returns the fraction of the ground that is under cloud. Noise that is too fine to resolve softens the threshold.
float cloud_coverage(float thickness, vec3 resolvable) {
  float spread = 2.0 * length(billow_sizes * (1.0 - resolvable)) + 0.28;
  return smoothstep(0.35 - spread, 0.35 + spread, thickness);
}

// Returns the fraction of the sunlight that the clouds let through to a point at `height` above the sea.
float cloud_shadow(vec3 offset, vec3 up, float height, float footprint) {
  float below = cloud_layer.z + 0.3 * cloud_layer.y - height;
  vec3 point = cloud_from_body * (offset + sun * (max(below, 0.0) / max(dot(sun, up), 0.12)));
  vec3 resolvable = resolved(footprint);
  float coverage = cloud_coverage(cloud_thickness(point, broad_cloud(point, resolvable), resolvable).x, resolvable);
  // From far away, a cloud hides its own shadow, so the shadow is weaker.
  return 1.0 - (0.3 + 0.55 * resolvable.y) * coverage * smoothstep(-0.5, 0.2, below / cloud_layer.y);
}

// Returns where a ray enters and leaves a sphere, in multiples of the eye's radius. Both are negative for a miss.
vec2 intersect_sphere(vec3 ray, float shell, float ratio) {
  float closest = -dot(ray, eye_up);
  float chord_squared = half_chord_squared(ray, shell, ratio);
  if (chord_squared <= 0.0) return vec2(-1.0);
  float root = closest + (closest < 0.0 ? -1.0 : 1.0) * sqrt(chord_squared);
  return vec2(min(root, shell / root), max(root, shell / root));
}

// Treats the layer as a flat sheet, at `distance` along a ray. Returns the opacity, the scattered sunlight, the
// scattered skylight and the distance. The last three are premultiplied by the opacity.
vec4 cloud_sheet(vec3 ray, float distance, vec3 up, vec4 thickness, vec3 resolvable) {
  float slant = 1.0 - abs(dot(up, ray));
  float lit = (0.2 + 0.42 * max(dot(up, sun), 0.0)) * (0.82 + 0.18 * smoothstep(0.0, 2.2, thickness.x)) *
              (1.0 - clamp(0.16 * dot(thickness.yzw, cloud_from_body * sun), -0.3, 0.3));
  float coverage = cloud_coverage(thickness.x + 0.45 * slant * slant, resolvable);
  // Thin cloud is made fainter, because tone mapping would turn it white.
  return coverage * (0.35 + 0.65 * coverage) * vec4(1.0, lit, 1.0, distance);
}

// Turns such sums into the radiance that reaches the eye, and the opacity.
vec4 lit_cloud(vec3 ray, vec4 sums, float sun_cosine) {
  float height = cloud_layer.z + 0.5 * cloud_layer.y;
  vec3 light = transmittance_at(height, sun_cosine) * sums.y + skylight_at(height, sun_cosine) * (sums.z * 1.4);
  AerialPerspective aerial = aerial_perspective(ray, sums.w / sums.x, cloud_layer.x < 0.0 ? 1.0 : 0.6);
  return vec4(light * cloud_color * aerial.transmittance + aerial.inscatter * sums.x, sums.x);
}
