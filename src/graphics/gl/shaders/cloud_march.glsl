// Marches the layer of `clouds.glsl`, for a pixel or for two by two, up to what is drawn there.

// With r the eye's radius: 1 - (base / r)^2, the same of the top, base / r, and top / r.
uniform vec4 cloud_shell;
uniform vec3 cloud_color;

layout(location = 0) out vec4 cloud;            // Its radiance as seen through the air, and its opacity.
layout(location = 1) out float cloud_distance;  // Its mean, times its opacity.

// Where a ray enters and leaves a sphere, in the eye's radii. Both are negative for a miss.
vec2 crossings(vec3 ray, float shell, float ratio) {
  float closest = -dot(ray, eye_up);
  float chord_squared = half_chord_squared(ray, shell, ratio);
  if (chord_squared <= 0.0) return vec2(-1.0);
  float far = closest + (closest < 0.0 ? -1.0 : 1.0) * sqrt(chord_squared);
  return vec2(min(far, shell / far), max(far, shell / far));
}

// The distance to the farthest thing in or beside this texel, so that no edge has a fringe of clear sky.
float farthest_drawn(vec2 center, vec3 aim) {
  float depth = 1.0;
  for (int k = 0; k < 9; ++k) {
    ivec2 at = ivec2(center + vec2(k % 3 - 1, k / 3 - 1) * float(samples) * 0.9);
    depth = min(depth, texelFetch(depths, clamp(at, ivec2(0), ivec2(window_samples) - 1), 0).r);
  }
  return depth > 0.0 ? near_distance / depth * length(aim) : far_away;
}

// The opacity, and times that the shares of the sun and the sky that come this way, and the mean distance.
vec4 march(vec3 ray, vec2 span, vec3 up, vec4 near, vec3 shown, float fine) {
  float depth = cloud_layer.y;
  vec3 way = cloud_from_body * ray;
  vec4 far = broad_cloud(way * span.y, shown);
  vec4 sums = vec4(0.0);
  if (max(near.x, far.x) < -2.0) return sums;
  vec3 toward_sun = cloud_from_body * sun;
  float sun_rise = dot(up, sun);
  float lining = 0.07 / pow(1.49 - 1.4 * dot(ray, sun), 1.5);
  float rise = dot(ray, eye_up);
  float noise = noise_at(gl_FragCoord.xy);

  float steps = floor(clamp((span.y - span.x) / depth * mix(5.0, 9.0, fine), 7.0, 52.0));
  // From within the layer, steps crowd near the eye.
  float crowding = 1.0 - smoothstep(0.0, 6.0 * depth, span.x);
  for (float k = 0.0; k < steps && sums.x < 0.97; k += 1.0) {
    float even = (k + 0.2 + 0.6 * noise) / steps;
    float along = even * mix(1.0, even, crowding);
    float stride = (span.y - span.x) / steps * mix(1.0, 2.0 * even, crowding) / depth;
    float t = mix(span.x, span.y, along);
    float gain = 2.0 * t * rise + t * t / air_shell.z;
    float level = (cloud_layer.x + gain / (1.0 + sqrt(max(1.0 + gain / air_shell.z, 0.0)))) / depth;
    vec4 broad = mix(near, far, along);
    vec4 puff = cloud_thickness(way * t, vec4(min(broad.x, 1.3), broad.yzw), shown);
    // A cloud is flat below, and the thicker the higher it reaches.
    float needed = 2.4 * level * level + 5.0 * max(0.12 - level, 0.0);
    if (puff.x < needed - 0.4) continue;
    puff += billow(way * t, cloud_scales[4], puff.yzw * 0.006) * (vec4(0.17, 1.1, 1.1, 1.1) * fine);
    float over = puff.x - needed;
    // Longer steps take softer edges, which they can follow.
    float density =
        smoothstep(0.0, 0.4 + 1.1 * stride, over) * (1.0 - smoothstep(0.75, 1.0, t / (span.x + 30.0 * depth)));
    float taken = (1.0 - sums.x) * (1.0 - exp(-density * 9.0 * stride / (1.0 + 1.5 * stride)));

    float upward = 4.8 * level - 5.0 * (1.0 - smoothstep(0.07, 0.17, level));
    float facing =
        (upward * sun_rise - dot(puff.yzw, toward_sun)) / sqrt(upward * upward + dot(puff.yzw, puff.yzw) + 0.3);
    // How much cloud is overhead.
    float cover = max(sqrt(max(puff.x, 0.0) / 2.4) - level, 0.0);
    float lit = (0.36 + 0.27 * facing) * exp(-1.7 * cover * max(sun_rise, 0.25)) * (0.7 + 0.45 * level) +
                lining * exp(-3.0 * over);
    sums += taken * vec4(1.0, lit, 0.75 + 0.5 * level, t);
  }
  return sums * (min(sums.x / 0.97, 1.0) / max(sums.x, 1e-6));
}

void main() {
  cloud = vec4(0.0);
  cloud_distance = 0.0;
  vec2 center = gl_FragCoord.xy * float(samples);
  vec3 aim = aim_at(center);
  vec3 ray = normalize(body_from_eye * aim * vec3(1.0, 1.0, stretch));
  vec2 inner = crossings(ray, cloud_shell.x, cloud_shell.z) * air_shell.z;
  vec2 outer = crossings(ray, cloud_shell.y, cloud_shell.w) * air_shell.z;
  float depth = cloud_layer.y;
  vec2 span = cloud_layer.x < 0.0 ? vec2(inner.y, outer.y) : vec2(max(outer.x, 0.0), inner.x > 0.0 ? inner.x : outer.y);
  // From very far, a float cannot tell the layer's top from its base, or from the ground.
  if (cloud_shell.w < 0.02) {
    if (outer.y <= 0.0) return;
  } else {
    float to_sea = sea_shell.z > 0.0 ? sea_distance(ray) : -1.0;
    span.y =
        min(min(span.y, span.x + 30.0 * depth), min(farthest_drawn(center, aim), to_sea > 0.0 ? to_sea : far_away));
    if (span.y <= span.x) return;
  }

  float footprint = span.x * rays.z * float(samples);
  vec3 shown = resolved(footprint);
  vec3 up = normalize(eye_up + ray * (span.x / air_shell.z));
  float sun_rise = dot(up, sun);
  vec3 point = cloud_from_body * ray * span.x;
  vec4 broad = broad_cloud(point, shown);
  // From far, it is a sheet.
  float bulk = 1.0 - smoothstep(0.12, 0.25, footprint / depth);
  vec4 sums = vec4(0.0);
  if (bulk < 1.0) {
    vec4 puff = cloud_thickness(point, broad, shown);
    float slant = 1.0 - abs(dot(up, ray));
    float lit = (0.2 + 0.42 * max(sun_rise, 0.0)) * (0.82 + 0.18 * smoothstep(0.0, 2.2, puff.x)) *
                (1.0 - clamp(0.16 * dot(puff.yzw, cloud_from_body * sun), -0.3, 0.3));
    float cover = cloud_cover(puff.x + 0.45 * slant * slant, shown);
    // The picture's curve would turn a thin veil white.
    sums = (1.0 - bulk) * cover * (0.35 + 0.65 * cover) * vec4(1.0, lit, 1.0, span.x);
  }
  if (bulk > 0.0) sums += bulk * march(ray, span, up, broad, shown, 1.0 - smoothstep(0.02, 0.07, footprint / depth));
  if (sums.x < 1e-4) return;

  float height = cloud_layer.z + 0.5 * depth;
  vec3 light = sunlight_at(height, sun_rise) * sums.y + skylight_at(height, sun_rise) * (sums.z * 1.4);
  Haze haze = air_between(ray, sums.w / sums.x, cloud_layer.x < 0.0 ? 1.0 : 0.6);
  cloud = vec4(light * cloud_color * haze.passes + haze.glow * sums.x, sums.x);
  cloud_distance = sums.w;
}
