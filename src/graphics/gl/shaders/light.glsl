// Lights each sample of one body. For the nearest body it then adds what lies behind, maps each sample to the screen's
// range, and averages. For another, it gives radiance and the share of what is behind that shows, to be blended.

layout(binding = 0) uniform sampler2D colors;
layout(binding = 1) uniform sampler2D tilts;
layout(binding = 2) uniform sampler2D covers;
layout(binding = 3) uniform sampler2D heights;
layout(binding = 13) uniform sampler2D backdrop;
layout(binding = 14) uniform sampler2D clouds;
layout(binding = 15) uniform sampler2D cloud_distances;

uniform float cloud_samples;  // Along each side of a texel of those.
uniform bool nearest_body;
uniform bool has_backdrop;
uniform float exposure;

layout(location = 0) out vec4 pixel;

// The eye sees through haze better than a picture of it does, and photographs from orbit are cleared of it too.
const float ground_haze = 0.45;
// An eye that is in the night gets used to it, and makes out the land around it.
const vec3 night_sight = vec3(0.011, 0.017, 0.036);

// Above the air, the sun's way through it is that from its top, or misses it.
Daylight daylight_at(vec3 offset, vec3 up, float height) {
  float sun_rise = dot(up, sun);
  float radii = max(length(eye_up + offset / air_shell.z) / radius_ratios.y, 1.0);
  float miss = radii * length(cross(up, sun));
  if (radii > 1.0 && sea_shell.x > 0.0)
    sun_rise = sun_rise > 0.0 || miss >= 1.0 ? max(sun_rise, 0.05) : -sqrt(1.0 - miss * miss);
  return Daylight(up, sunlight_at(height, sun_rise), skylight_at(height, sun_rise), 1.0);
}

// Radiance, and the share of what lies beyond the body that shows. `shade` is that of clouds, once it is known.
vec4 sample_radiance(ivec2 at, vec4 cloud, float cloud_start, inout float shade, out vec3 passes) {
  vec3 aim = aim_at(vec2(at) + 0.5);
  vec3 ray = body_from_eye * normalize(aim);
  vec3 round_ray = ray * vec3(1.0, 1.0, stretch);
  float round_scale = length(round_ray);
  round_ray /= round_scale;

  float depth = texelFetch(depths, at, 0).r;
  bool solid = depth > 0.0;
  float distance = solid ? near_distance / depth * length(aim) : far_away;
  float height = solid ? texelFetch(heights, at, 0).r : -1e4;

  // Dry land is behind the sea too where the ray has dipped under the surface and come out again.
  bool submerged = sea_shell.z > 0.0 && sea_shell.y < 0.0;
  float to_sea = sea_distance(round_ray) / round_scale;
  // A plane's sea, which has no end, is drawn as far as the horizon of its air.
  float down = -dot(round_ray, eye_up);
  bool behind_sea =
      to_sea > 0.0 && (solid ? distance * sea_shell.x > down : sea_shell.x > 0.0 || down * down >= air_shell.x * 0.999);
  bool water = sea_shell.z > 0.0 && !submerged && (behind_sea || (solid && height < 0.0));
  if (water && to_sea > 0.0) distance = min(distance, to_sea);

  vec3 radiance = vec3(0.0);
  if (solid || water) {
    vec3 offset = ray * distance;
    vec3 up = normalize((eye_up + round_ray * (distance * sea_shell.x)) * vec3(1.0, 1.0, stretch));
    float level = water ? 0.0 : height;
    Daylight light = daylight_at(round_ray * distance, up, level);
    vec4 color = texelFetch(colors, at, 0);
    vec4 tilt = texelFetch(tilts, at, 0);
    vec4 cover = texelFetch(covers, at, 0);
    bool model = cover.a + tilt.a > 1.5;
    bool stone = model && abs(tilt.a - 0.8) < 0.1;
    vec3 albedo = pow(color.rgb, vec3(2.2));
    float footprint = distance * rays.z;
    // Slopes averaged over kilometers are too gentle to show the relief that the shadows of real ridges do.
    float relief = max(min(pow(footprint * float(samples) / 80.0, 0.35), mix(4.0, 1.0, sqrt(regolith))), 1.0);
    vec3 normal = (tilt.xyz * 255.0 - 128.0) / 127.0;
    normal = normalize(model ? normal : up + relief * normal);

    if (shade < 0.0)
      shade = cloud_layer.y > 0.0 ? cloud_shade(round_ray * distance, up, level, footprint * float(samples)) : 1.0;
    // A cloud passes on some of what it takes.
    light.sky += light.sun * (0.2 * (1.0 - shade) * max(dot(up, sun), 0.0));
    light.sky += night_sight * ((1.0 - smoothstep(-0.1, 0.02, dot(eye_up, sun))) / (1.0 + distance / 1e5));
    light.share = shade * sun_share(offset, water ? up : normal, model ? 0.0 : footprint * float(samples),
                                    vec2(noise_at(vec2(at)), noise_at(vec2(at.yx + 17))));
    if (solid && footprint < 40.0 && (stone || !model)) {
      add_detail(stone ? vec4(0.0) : cover, stone ? 0.0 : tilt.a, offset,
                 footprint / sqrt(max(abs(dot(normal, ray)), 0.08)), albedo, normal);
    }
    if (water) {
      radiance = sea_radiance(offset, footprint, behind_sea ? 1e4 : -height, albedo, light);
    } else if (model && !stone) {
      radiance = model_radiance(albedo, normal, color.a, cover.rgb, tilt.a < 0.7, -ray, light);
    } else {
      // The shore is wet.
      if (sea_shell.z > 0.0) albedo *= 0.7 + 0.3 * smoothstep(0.05, 0.35, height);
      radiance = ground_radiance(albedo, normal, color.a, -ray, light);
    }
  }
  passes = vec3(0.0);
  if (submerged) {
    vec3 light = exp(water_extinction * air_levels.z * 0.5) * (max(dot(eye_up, sun), 0.0) + 0.02);
    float way = min(distance, -air_levels.z / max(dot(ray, eye_up), 1e-6));
    vec3 beyond = way < distance ? vec3(0.3, 0.45, 0.6) : radiance;
    return vec4(mix(sea_color * 5.0, beyond, exp(-water_extinction * way)) * light * exposure, 0.0);
  }
  // A plane's sea runs into the sky, so toward its horizon it has all of the air.
  float into_sky = water && sea_shell.x == 0.0 ? smoothstep(0.3, 1.0, sqrt(air_shell.x) / max(down, 1e-6)) : 0.0;
  Haze haze =
      air_between(round_ray, distance * (1.0 + into_sky), solid || water ? mix(ground_haze, 1.0, into_sky) : 1.0);
  // The cloud is that of the farthest sample around, and this one may stand in front of it.
  cloud *= smoothstep(0.85, 0.99, distance / cloud_start);
  float clear = 1.0 - cloud.a;
  if (!solid && !water) passes = haze.passes * clear;
  radiance = (radiance * haze.passes + haze.glow) * clear + cloud.rgb;
  // The glow of the air drowns the stars.
  return vec4(radiance * exposure, passes.g * exp(-300.0 * haze.glow.b));
}

// A film's curve: a toe, a straight middle and a long shoulder, on which bright colors pale toward white.
vec3 tone_map(vec3 radiance) {
  vec3 x = max(radiance * 2.7, 0.0);
  x = mix(x, vec3(dot(x, vec3(0.3, 0.5, 0.2))), 0.25 * smoothstep(1.0, 6.0, max(x.r, max(x.g, x.b))));
  x = x * (x + 0.02) / (x + 0.055);
  return x / sqrt(1.0 + x * (x + 0.45));
}

void main() {
  ivec2 corner = ivec2(gl_FragCoord.xy) * samples;
  float pixel_angle = rays.z * float(samples);
  vec3 aim = aim_at(vec2(corner) + 0.5 * float(samples));
  vec3 ray = body_from_eye * normalize(aim);
  vec2 extremes = vec2(1.0, 0.0);
  for (int k = 0; k < samples * samples; ++k) {
    float depth = texelFetch(depths, corner + ivec2(k % samples, k / samples), 0).r;
    extremes = vec2(min(extremes.x, depth), max(extremes.y, depth));
  }
  vec4 cloud = vec4(0.0);
  float cloud_start = 1.0;
  if (cloud_layer.y > 0.0) {
    // Division is not exact, and a whole quotient that came out high would count a texel that was never drawn.
    vec2 drawn = ceil((window_samples - 0.5) / cloud_samples);
    vec2 at = clamp((vec2(corner) + 0.5 * float(samples)) / cloud_samples, vec2(0.5), drawn - 0.5);
    at /= vec2(textureSize(clouds, 0));
    cloud = textureLod(clouds, at, 0.0);
    cloud_start = textureLod(cloud_distances, at, 0.0).r / max(cloud.a, 1e-4) + 1e-3;
  }

  // Clear of the ground, the horizon, the sun and other bodies, one sample will do.
  float margin = 0.005 + 2.0 * pixel_angle;
  bool open_sky =
      extremes.y == 0.0 && dot(ray, eye_up) > margin - cos(air_angles.x) && length(ray - sun) > sun_radius + margin &&
      !(has_backdrop && texelFetch(backdrop, corner, 0).a * texelFetch(backdrop, corner + samples - 1, 0).a < 1.0);
  int count = open_sky ? 1 : samples * samples;
  vec3 stars = starlight > 0.0 && extremes.x == 0.0 ? star_radiance(ray, pixel_angle) : vec3(0.0);
  vec3 sum = vec3(0.0);
  float shade = -1.0;
  for (int k = 0; k < count; ++k) {
    ivec2 at = corner + ivec2(k % samples, k / samples);
    vec3 passes;
    pixel = sample_radiance(at, cloud, cloud_start, shade, passes);
    vec4 behind = has_backdrop ? texelFetch(backdrop, at, 0) : vec4(0.0, 0.0, 0.0, 1.0);
    float sunlight = sun_radiance(body_from_eye * normalize(aim_at(vec2(at) + 0.5)), pixel_angle, rays.z);
    sum += sqrt(tone_map(pixel.rgb + passes * (behind.rgb + behind.a * sunlight) + stars * (pixel.a * behind.a)));
  }
  if (!nearest_body) return;
  // Averaged as brightness is seen, not as light adds up, which would leave bright edges jagged against the dark.
  vec3 linear = sum * sum / float(count * count);
  vec3 encoded = mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, lessThan(linear, vec3(0.0031308)));
  // Half a step of noise keeps a clear sky from showing bands.
  pixel = vec4(encoded + (noise_at(gl_FragCoord.xy) - 0.5) * 0.98 / 255.0, 1.0);
}
