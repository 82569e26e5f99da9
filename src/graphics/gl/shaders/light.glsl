// Lights the G-buffer of one body. For the nearest body, it then adds the background, tone-maps each sample and
// averages the samples. For a distant body, it outputs the radiance and the fraction of the background that shows
// through.

layout(binding = 0) uniform sampler2D gbuffer_color;
layout(binding = 1) uniform sampler2D gbuffer_normal;
layout(binding = 2) uniform sampler2D gbuffer_weights;
layout(binding = 3) uniform sampler2D gbuffer_height;
layout(binding = 13) uniform sampler2D backdrop;
layout(binding = 14) uniform sampler2D clouds;
layout(binding = 15) uniform sampler2D cloud_distances;

uniform float cloud_samples;  // The number of samples along each side of a cloud texel.
uniform bool nearest_body;
uniform bool has_backdrop;
uniform float exposure;
uniform float regolith;

layout(location = 0) out vec4 pixel;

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

// Returns a sample's radiance, and the fraction of the starlight that shows through. `shade` caches the cloud shadow
// for a pixel, and is negative until it has been computed.
vec4 sample_radiance(ivec2 at, vec4 cloud, float cloud_start, inout float shade, out vec3 transmittance) {
  vec3 eye_ray = view_ray(vec2(at) + 0.5);
  vec3 ray = body_from_eye * normalize(eye_ray);
  vec3 sphere_ray = ray * vec3(1.0, 1.0, z_scale);
  float sphere_scale = length(sphere_ray);
  sphere_ray /= sphere_scale;

  float depth = texelFetch(gbuffer_depth, at, 0).r;
  bool solid = depth > 0.0;
  float distance = solid ? near_distance / depth * length(eye_ray) : far_away;
  float height = solid ? texelFetch(gbuffer_height, at, 0).r : -1e4;

  // Dry land is also behind the sea where the ray has dipped under the surface and come out again.
  bool submerged = sea_shell.z > 0.0 && sea_shell.y < 0.0;
  float to_sea = sea_distance(sphere_ray) / sphere_scale;
  // A plane's sea is endless, and is drawn up to the horizon of its atmosphere.
  float down = -dot(sphere_ray, eye_up);
  bool behind_sea = to_sea > 0.0 && (solid ? distance * sea_shell.x > down
                                           : sea_shell.x > 0.0 || down * down >= atmosphere_shell.x * 0.999);
  bool water = sea_shell.z > 0.0 && !submerged && (behind_sea || (solid && height < 0.0));
  if (water && to_sea > 0.0) distance = min(distance, to_sea);

  vec3 radiance = vec3(0.0);
  if (solid || water) {
    vec3 offset = ray * distance;
    vec3 up = normalize((eye_up + sphere_ray * (distance * sea_shell.x)) * vec3(1.0, 1.0, z_scale));
    float level = water ? 0.0 : height;
    Daylight light = daylight_at(sphere_ray * distance, up, level);
    vec4 color = texelFetch(gbuffer_color, at, 0);
    vec4 packed_normal = texelFetch(gbuffer_normal, at, 0);
    vec4 weights = texelFetch(gbuffer_weights, at, 0);
    bool model = weights.a + packed_normal.a > 1.5;
    bool stone = model && abs(packed_normal.a - 0.8) < 0.1;
    vec3 albedo = pow(color.rgb, vec3(2.2));
    float footprint = distance * ray_grid.z;
    float relief = relief_factor(footprint * float(samples), regolith);
    vec3 normal = (packed_normal.xyz * 255.0 - 128.0) / 127.0;
    normal = normalize(model ? normal : up + relief * normal);

    if (shade < 0.0)
      shade = cloud_layer.y > 0.0 ? cloud_shadow(sphere_ray * distance, up, level, footprint * float(samples)) : 1.0;
    // A cloud scatters some of the sunlight that it blocks down to the ground.
    light.sky += light.sun * (0.2 * (1.0 - shade) * max(dot(up, sun), 0.0));
    light.sky += night_vision_at(distance, dot(eye_up, sun));
    light.visibility = shade * sun_visibility(offset, water ? up : normal, model ? 0.0 : footprint * float(samples),
                                              vec2(noise_at(vec2(at)), noise_at(vec2(at.yx + 17))));
    if (solid && footprint < 40.0 && (stone || !model)) {
      add_detail(stone ? vec4(0.0) : weights, stone ? 0.0 : packed_normal.a, offset,
                 footprint / sqrt(max(abs(dot(normal, ray)), 0.08)), albedo, normal);
    }
    if (water) {
      radiance = sea_radiance(offset, footprint, behind_sea ? 1e4 : -height, albedo, light);
    } else if (model && !stone) {
      radiance = model_radiance(albedo, normal, color.a, weights.rgb, packed_normal.a < 0.7, -ray, light);
    } else {
      // The shore is wet, which darkens it.
      if (sea_shell.z > 0.0) albedo *= 0.7 + 0.3 * smoothstep(0.05, 0.35, height);
      radiance = ground_radiance(albedo, normal, color.a, regolith, -ray, light);
    }
  }
  transmittance = vec3(0.0);
  if (submerged) {
    vec3 light = exp(water_extinction * atmosphere_levels.z * 0.5) * (max(dot(eye_up, sun), 0.0) + 0.02);
    float path_length = min(distance, -atmosphere_levels.z / max(dot(ray, eye_up), 1e-6));
    vec3 beyond = path_length < distance ? vec3(0.3, 0.45, 0.6) : radiance;
    return vec4(mix(sea_color * 5.0, beyond, exp(-water_extinction * path_length)) * light * exposure, 0.0);
  }
  // A plane's sea must merge into the sky, so toward its horizon it gets the full aerial perspective.
  float into_sky = water && sea_shell.x == 0.0 ? smoothstep(0.3, 1.0, sqrt(atmosphere_shell.x) / max(down, 1e-6)) : 0.0;
  AerialPerspective aerial = aerial_perspective(sphere_ray, distance * (1.0 + into_sky),
                                                solid || water ? mix(ground_haze, 1.0, into_sky) : 1.0);
  // The cloud was marched up to the farthest nearby sample, and this sample may be in front of it.
  cloud *= smoothstep(0.85, 0.99, distance / cloud_start);
  float clear = 1.0 - cloud.a;
  if (!solid && !water) transmittance = aerial.transmittance * clear;
  radiance = (radiance * aerial.transmittance + aerial.inscatter) * clear + cloud.rgb;
  // A bright sky hides the stars.
  return vec4(radiance * exposure, transmittance.g * exp(-300.0 * aerial.inscatter.b));
}

void main() {
  ivec2 corner = ivec2(gl_FragCoord.xy) * samples;
  float pixel_angle = ray_grid.z * float(samples);
  vec3 eye_ray = view_ray(vec2(corner) + 0.5 * float(samples));
  vec3 ray = body_from_eye * normalize(eye_ray);
  vec2 extremes = vec2(1.0, 0.0);
  for (int k = 0; k < samples * samples; ++k) {
    float depth = texelFetch(gbuffer_depth, corner + ivec2(k % samples, k / samples), 0).r;
    extremes = vec2(min(extremes.x, depth), max(extremes.y, depth));
  }
  vec4 cloud = vec4(0.0);
  float cloud_start = 1.0;
  if (cloud_layer.y > 0.0) {
    // Division is inexact, and a whole quotient that rounded up would include a texel that was never drawn.
    vec2 drawn = ceil((viewport_samples - 0.5) / cloud_samples);
    vec2 at = clamp((vec2(corner) + 0.5 * float(samples)) / cloud_samples, vec2(0.5), drawn - 0.5);
    at /= vec2(textureSize(clouds, 0));
    cloud = textureLod(clouds, at, 0.0);
    cloud_start = textureLod(cloud_distances, at, 0.0).r / max(cloud.a, 1e-4) + 1e-3;
  }

  // One sample is enough away from the ground, the horizon, the sun and other bodies.
  float margin = 0.005 + 2.0 * pixel_angle;
  bool open_sky =
      extremes.y == 0.0 && dot(ray, eye_up) > margin - cos(atmosphere_angles.x) &&
      length(ray - sun) > sun_radius + margin &&
      !(has_backdrop && texelFetch(backdrop, corner, 0).a * texelFetch(backdrop, corner + samples - 1, 0).a < 1.0);
  int count = open_sky ? 1 : samples * samples;
  vec3 stars = starlight > 0.0 && extremes.x == 0.0 ? star_radiance(ray, pixel_angle) : vec3(0.0);
  vec3 sum = vec3(0.0);
  float shade = -1.0;
  for (int k = 0; k < count; ++k) {
    ivec2 at = corner + ivec2(k % samples, k / samples);
    vec3 transmittance;
    pixel = sample_radiance(at, cloud, cloud_start, shade, transmittance);
    vec4 behind = has_backdrop ? texelFetch(backdrop, at, 0) : vec4(0.0, 0.0, 0.0, 1.0);
    float sunlight = sun_radiance(body_from_eye * normalize(view_ray(vec2(at) + 0.5)), pixel_angle, ray_grid.z);
    sum +=
        sqrt(tone_map(pixel.rgb + transmittance * (behind.rgb + behind.a * sunlight) + stars * (pixel.a * behind.a)));
  }
  if (!nearest_body) return;
  // The samples are averaged in a roughly perceptual space. A linear average would leave bright edges jagged.
  vec3 linear = sum * sum / float(count * count);
  vec3 encoded = mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, lessThan(linear, vec3(0.0031308)));
  // Dithering by half a step prevents banding in a clear sky.
  pixel = vec4(encoded + (noise_at(gl_FragCoord.xy) - 0.5) * 0.98 / 255.0, 1.0);
}
