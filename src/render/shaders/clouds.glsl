// One layer of cloud, marched. Its thickness at a place is the weather of view/cloud_maps.h, plus billows at four
// scales: two broad ones that are read at a ray's ends, and two fine ones at each step.

layout(binding = 11) uniform samplerCube weather_map;
layout(binding = 12) uniform sampler3D puffs;

uniform mat3 cloud_from_body;  // Undoes the wind.
uniform vec4 cloud_scales[4];  // For each, the eye's place within its period, and periods a meter.
// With r the eye's radius: 1 - (base / r)^2, the same of the top, base / r, and top / r.
uniform vec4 cloud_shell;
// The eye's height above the base, the layer's depth (zero for no clouds), the base above the sea, and a bias for cover.
uniform vec4 cloud_layer;
uniform vec3 cloud_color;
uniform float weather_share;

struct Cloud {
  vec3 radiance;  // Of what it adds, as seen through the air.
  float clear;    // The share of what is behind it that shows.
  vec2 span;      // Along the ray.
};

// A deviation of 1 about 0, and its gradient.
vec4 billow(vec3 point, vec4 scale, vec3 warp) {
  return (textureLod(puffs, scale.xyz + point * scale.w + warp, 0.0) * 255.0 - 128.0) / 40.0;
}

// The share of a scale that a pixel this wide can show.
float resolved(float footprint, vec4 scale) { return 1.0 - smoothstep(0.012, 0.06, footprint * scale.w); }

// The broad thickness at an offset from the eye, and a warp that keeps finer scales from repeating.
vec4 broad_cloud(vec3 offset, float footprint) {
  vec3 point = cloud_from_body * offset;
  float weather = (textureLod(weather_map, cloud_from_body * eye_up + point / air_shell.z, 0.0).r * 255.0 - 128.0) / 40.0;
  vec4 first = billow(point, cloud_scales[0], vec3(0.03, 0.05, 0.02) * weather);
  vec4 second = billow(point, cloud_scales[1], first.yzw * 0.07);
  float shown = resolved(footprint, cloud_scales[1]);
  return vec4(cloud_layer.w + weather_share * (0.9 * weather + 0.3 * first.x) + 0.45 * second.x * shown,
              (first.yzw * 0.6 + second.yzw * 0.035) * shown);
}

// How far over the threshold of cloud a place is, `level` of the way up the layer.
float excess(float thickness, float level) { return thickness - 2.3 * level * level - 6.0 * max(0.12 - level, 0.0); }

// Where a ray enters and leaves a sphere, in the eye's radii. They are equal for a miss.
vec2 crossings(vec3 ray, float shell, float ratio) {
  float closest = -dot(ray, eye_up);
  float chord_squared = half_chord_squared(ray, shell, ratio);
  if (chord_squared <= 0.0) return vec2(-1.0);
  float far = closest + (closest < 0.0 ? -1.0 : 1.0) * sqrt(chord_squared);
  return vec2(min(far, shell / far), max(far, shell / far));
}

// The share of the sun that clouds leave to a place at a height above the sea.
float cloud_shade(vec3 offset, vec3 up, float height, float footprint) {
  float below = cloud_layer.z + 0.3 * cloud_layer.y - height;
  offset += sun * (max(below, 0.0) / max(dot(sun, up), 0.12));
  vec4 broad = broad_cloud(offset, footprint);
  float shown = resolved(footprint, cloud_scales[2]);
  float thickness = broad.x + 0.75 * shown * billow(cloud_from_body * offset, cloud_scales[2], broad.yzw).x;
  float cover = smoothstep(-0.8 + 0.85 * shown, 1.6 - 0.95 * shown, thickness);
  return 1.0 - 0.82 * cover * smoothstep(-0.5, 0.2, below / cloud_layer.y);
}

// `ray` is in the space where the body is a sphere, and `limit` is the distance to what it ends on.
Cloud march_clouds(vec3 ray, float limit, float pixel_angle, float noise) {
  vec2 inner = crossings(ray, cloud_shell.x, cloud_shell.z) * air_shell.z;
  vec2 outer = crossings(ray, cloud_shell.y, cloud_shell.w) * air_shell.z;
  float depth = cloud_layer.y;
  vec2 span = cloud_layer.x < 0.0 ? vec2(inner.y, outer.y) : vec2(max(outer.x, 0.0), inner.x > 0.0 ? inner.x : outer.y);
  // From very far, a float cannot tell the layer's top from its base.
  bool remote = cloud_shell.w < 0.1;
  if (remote && outer.y > 0.0) span.y = span.x + 2.0 * depth + 1e-6 * span.x;
  if (!remote) span.y = min(min(span.y, limit), span.x + 30.0 * depth);
  Cloud cloud = Cloud(vec3(0.0), 1.0, span);
  if (span.y <= span.x) return cloud;

  float footprint = span.x * pixel_angle;
  vec4 near = broad_cloud(ray * span.x, footprint);
  vec2 shown = vec2(resolved(footprint, cloud_scales[2]), resolved(footprint, cloud_scales[3]));
  vec4 far = shown.x > 0.0 ? broad_cloud(ray * span.y, footprint) : near;
  if (max(near.x, far.x) < -2.2) return cloud;

  vec3 up = normalize(eye_up + ray * (span.x / air_shell.z));
  float sun_rise = dot(up, sun);
  vec3 toward_sun = cloud_from_body * sun;
  float forward = dot(ray, sun);
  float lining = 0.25 / pow(1.36 - 1.2 * forward, 1.5);
  float rise = dot(ray, eye_up);
  // Its sum of billows that are too fine to show is a soft haze of the same cover.
  float softness = 2.2 - 1.75 * shown.x - 0.2 * shown.y;

  // The light of the sun and of the sky that comes this way, and its mean distance.
  vec3 sums = vec3(0.0);
  int steps = shown.x > 0.0 ? int(6.0 + 6.0 * shown.x + min((span.y - span.x) / depth, 8.0)) : 1;
  // From within the layer, steps crowd near the eye.
  float crowding = 1.0 - smoothstep(0.0, 2.0 * depth, span.x);
  for (int k = 0; k < steps && cloud.clear > 0.03; ++k) {
    float even = (float(k) + noise) / float(steps);
    float along = even * mix(1.0, even, crowding);
    float way = (span.y - span.x) / float(steps) * mix(1.0, 2.0 * even, crowding);
    float t = mix(span.x, span.y, along);
    float gain = 2.0 * t * rise + t * t / air_shell.z;
    float level = (cloud_layer.x + gain / (1.0 + sqrt(max(1.0 + gain / air_shell.z, 0.0)))) / depth;
    if (steps == 1) level = 0.3;
    vec4 broad = mix(near, far, along);
    vec3 point = cloud_from_body * (ray * t);
    vec4 puff = billow(point, cloud_scales[2], broad.yzw) * (0.75 * shown.x);
    if (shown.y > 0.0) puff += billow(point, cloud_scales[3], puff.yzw * 0.02) * vec4(0.17, 0.25, 0.25, 0.25) * shown.y;
    float thickness = min(broad.x, 1.5) + puff.x;
    float over = excess(thickness, level);
    float density = smoothstep(0.0, 1.0, over / softness + 0.35 * (1.0 - shown.x));
    float taken = steps == 1 ? density : 1.0 - exp(-density * mix(density * density * 2.5, 9.0, shown.x) * way / depth);
    // A shadow is the cloud that lies a little way toward the sun, as its gradient tells.
    float above = max(excess(thickness + 0.3 * dot(puff.yzw, toward_sun), level + 0.3 * max(sun_rise, 0.0) + 0.05), 0.0) * shown.x;
    float lit = (0.3 * exp(-0.45 * above) + (0.5 + lining) * exp(-2.6 * above)) * mix(0.3 + 0.9 * max(sun_rise, 0.0), 1.0, shown.x);
    sums += cloud.clear * taken * vec3(lit, 0.75 + 0.7 * level, t);
    cloud.clear *= 1.0 - taken;
  }
  float opacity = 1.0 - cloud.clear;
  if (opacity < 1e-3) return Cloud(vec3(0.0), 1.0, span);
  float height = cloud_layer.z + 0.5 * depth;
  vec3 light = (sunlight_at(height, sun_rise) * sums.x * 0.85 + skylight_at(height, sun_rise) * sums.y * 1.3) / opacity;
  cloud.clear = max(cloud.clear - 0.03, 0.0) / 0.97;
  Haze haze = air_between(ray, sums.z / opacity, cloud_layer.x < 0.0 ? 0.9 : 0.5);
  cloud.radiance = (light * cloud_color * haze.passes + haze.glow) * (1.0 - cloud.clear);
  return cloud;
}
