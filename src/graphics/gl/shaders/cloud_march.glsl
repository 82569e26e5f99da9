// Ray-marches the cloud layer of `clouds.glsl` up to the G-buffer's depth. Each texel covers one pixel, or two by two.

layout(location = 0) out vec4 cloud;            // The radiance after aerial perspective, and the opacity.
layout(location = 1) out float cloud_distance;  // The mean distance, multiplied by the opacity.

// Returns the distance to the farthest surface in or next to this texel, so that no edge gets a fringe of clear sky.
float farthest_drawn(vec2 center, vec3 eye_ray) {
  float depth = 1.0;
  for (int k = 0; k < 9; ++k) {
    ivec2 at = ivec2(center + vec2(k % 3 - 1, k / 3 - 1) * float(samples) * 0.9);
    depth = min(depth, texelFetch(gbuffer_depth, clamp(at, ivec2(0), ivec2(viewport_samples) - 1), 0).r);
  }
  return depth > 0.0 ? near_distance / depth * length(eye_ray) : far_away;
}

// Returns the opacity, the scattered sunlight, the scattered skylight and the mean distance. The last three are
// premultiplied by the opacity.
vec4 march(vec3 ray, vec2 span, vec3 up, vec4 broad_start, vec3 resolvable, float fine) {
  float depth = cloud_layer.y;
  vec3 direction = cloud_from_body * ray;
  vec4 broad_end = broad_cloud(direction * span.y, resolvable);
  vec4 sums = vec4(0.0);
  if (max(broad_start.x, broad_end.x) < -2.0) return sums;
  vec3 toward_sun = cloud_from_body * sun;
  float sun_cosine = dot(up, sun);
  float lining = 0.07 / pow(1.49 - 1.4 * dot(ray, sun), 1.5);
  float cos_zenith = dot(ray, eye_up);
  float noise = noise_at(gl_FragCoord.xy);

  float steps = floor(clamp((span.y - span.x) / depth * mix(5.0, 9.0, fine), 7.0, 52.0));
  // When the eye is in or near the layer, the steps are densest near the eye.
  float bias = 1.0 - smoothstep(0.0, 6.0 * depth, span.x);
  for (float k = 0.0; k < steps && sums.x < 0.97; k += 1.0) {
    float even = (k + 0.2 + 0.6 * noise) / steps;
    float along = even * mix(1.0, even, bias);
    float stride = (span.y - span.x) / steps * mix(1.0, 2.0 * even, bias) / depth;
    float t = mix(span.x, span.y, along);
    float gain = 2.0 * t * cos_zenith + t * t / atmosphere_shell.z;
    float level = (cloud_layer.x + gain / (1.0 + sqrt(max(1.0 + gain / atmosphere_shell.z, 0.0)))) / depth;
    vec4 broad = mix(broad_start, broad_end, along);
    vec4 thickness = cloud_thickness(direction * t, vec4(min(broad.x, 1.3), broad.yzw), resolvable);
    // A cloud has a flat base, and needs more thickness to reach higher.
    float needed = 2.4 * level * level + 5.0 * max(0.12 - level, 0.0);
    if (thickness.x < needed - 0.4) continue;
    thickness += billow(direction * t, cloud_scales[4], thickness.yzw * 0.006) * (vec4(0.17, 1.1, 1.1, 1.1) * fine);
    float over = thickness.x - needed;
    // Longer steps get softer edges, which they can resolve.
    float density =
        smoothstep(0.0, 0.4 + 1.1 * stride, over) * (1.0 - smoothstep(0.75, 1.0, t / (span.x + 30.0 * depth)));
    float absorbed = (1.0 - sums.x) * (1.0 - exp(-density * 9.0 * stride / (1.0 + 1.5 * stride)));

    float upward = 4.8 * level - 5.0 * (1.0 - smoothstep(0.07, 0.17, level));
    float facing = (upward * sun_cosine - dot(thickness.yzw, toward_sun)) /
                   sqrt(upward * upward + dot(thickness.yzw, thickness.yzw) + 0.3);
    // Estimate the depth of cloud above this point.
    float overhead = max(sqrt(max(thickness.x, 0.0) / 2.4) - level, 0.0);
    float lit = (0.36 + 0.27 * facing) * exp(-1.7 * overhead * max(sun_cosine, 0.25)) * (0.7 + 0.45 * level) +
                lining * exp(-3.0 * over);
    sums += absorbed * vec4(1.0, lit, 0.75 + 0.5 * level, t);
  }
  return sums * (min(sums.x / 0.97, 1.0) / max(sums.x, 1e-6));
}

void main() {
  cloud = vec4(0.0);
  cloud_distance = 0.0;
  vec2 center = gl_FragCoord.xy * float(samples);
  vec3 eye_ray = view_ray(center);
  vec3 ray = normalize(body_from_eye * eye_ray * vec3(1.0, 1.0, z_scale));
  vec2 inner = intersect_sphere(ray, cloud_shell.x, cloud_shell.z) * atmosphere_shell.z;
  vec2 outer = intersect_sphere(ray, cloud_shell.y, cloud_shell.w) * atmosphere_shell.z;
  float depth = cloud_layer.y;
  vec2 span = cloud_layer.x < 0.0 ? vec2(inner.y, outer.y) : vec2(max(outer.x, 0.0), inner.x > 0.0 ? inner.x : outer.y);
  // From very far away, a float cannot distinguish the layer's top from its base or from the ground.
  if (cloud_shell.w < 0.02) {
    if (outer.y <= 0.0) return;
  } else {
    float to_sea = sea_shell.z > 0.0 ? sea_distance(ray) : -1.0;
    span.y =
        min(min(span.y, span.x + 30.0 * depth), min(farthest_drawn(center, eye_ray), to_sea > 0.0 ? to_sea : far_away));
    if (span.y <= span.x) return;
  }

  float footprint = span.x * ray_grid.z * float(samples);
  vec3 resolvable = resolved(footprint);
  vec3 up = normalize(eye_up + ray * (span.x / atmosphere_shell.z));
  vec3 point = cloud_from_body * ray * span.x;
  vec4 broad = broad_cloud(point, resolvable);
  // From far away, the layer is drawn as a flat sheet instead of being marched.
  float bulk = 1.0 - smoothstep(0.12, 0.25, footprint / depth);
  vec4 sums = vec4(0.0);
  if (bulk < 1.0)
    sums = (1.0 - bulk) * cloud_sheet(ray, span.x, up, cloud_thickness(point, broad, resolvable), resolvable);
  if (bulk > 0.0)
    sums += bulk * march(ray, span, up, broad, resolvable, 1.0 - smoothstep(0.02, 0.07, footprint / depth));
  if (sums.x < 1e-4) return;

  cloud = lit_cloud(ray, sums, dot(up, sun));
  cloud_distance = sums.w;
}
