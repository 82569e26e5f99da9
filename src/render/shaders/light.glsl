// Lights each sample of a pixel, maps it to the screen's range, and averages.

layout(binding = 0) uniform sampler2D colors;
layout(binding = 1) uniform sampler2D tilts;
layout(binding = 2) uniform sampler2D covers;
layout(binding = 3) uniform sampler2D heights;
layout(binding = 4) uniform sampler2D depths;

uniform mat3 body_from_eye;
uniform vec3 rays;  // The eye's x and y, at a distance of 1, of the window's corner; and of one sample's step.
uniform int samples;
uniform float near_distance;
uniform float stretch;  // Along z, which makes the body a sphere.
uniform float regolith;
uniform float exposure;

out vec4 pixel;

const float sun_radius = 0.0047;
// The eye sees through haze better than a picture of it does, and photographs from orbit are cleared of it too.
const float ground_haze = 0.45;
const float far_away = 1e30;

vec3 ground_radiance(vec3 albedo, vec3 normal, float openness, vec3 up, vec3 view, vec3 sunlight, vec3 skylight) {
  float lit = max(dot(normal, sun), 0.0);
  float seen = max(dot(normal, view), 0.0);
  // Lommel and Seeliger's law, with the surge of brightness where the sun is behind the eye.
  float dusty = 1.6 * lit / (lit + seen + 0.12) * (0.75 + 0.35 * dot(view, sun));
  float sun_rise = dot(up, sun);
  // Relief hides a low sun from slopes that face it, where the air does not.
  float direct = mix(lit, dusty, regolith) * smoothstep(-0.05, 0.03, sun_rise) * (0.5 + 0.5 * openness);
  float skyward = 0.5 + 0.5 * dot(normal, up);
  vec3 bounce = (albedo * 0.8 + 0.05) * sunlight * max(sun_rise, 0.0) * (1.12 - skyward);
  return albedo * (sunlight * direct + (skylight * skyward * 1.6 + bounce) * openness + 0.0008);
}

vec3 sample_radiance(ivec2 at) {
  vec3 aim = vec3(rays.xy + (vec2(at) + 0.5) * rays.z, -1.0);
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

  vec3 radiance = vec3(40.0 * (1.0 - smoothstep(sun_radius - rays.z, sun_radius + rays.z, length(ray - sun))));
  vec3 skylight = vec3(0.0);
  if (solid || water) {
    vec3 offset = ray * distance;
    vec3 up = normalize((eye_up + round_ray * (distance * sea_shell.x)) * vec3(1.0, 1.0, stretch));
    float level = water ? 0.0 : height;
    vec3 sunlight = sunlight_at(level, dot(up, sun));
    skylight = skylight_at(level, dot(up, sun));
    vec4 color = texelFetch(colors, at, 0);
    vec4 tilt = texelFetch(tilts, at, 0);
    vec3 albedo = pow(color.rgb, vec3(2.2));
    float footprint = distance * rays.z;
    // Slopes averaged over kilometers are too gentle to show the relief that the shadows of real ridges do.
    float relief = clamp(pow(footprint * float(samples) / 80.0, 0.35), 1.0, mix(4.0, 1.0, sqrt(regolith)));
    vec3 normal = normalize(up + relief * (tilt.xyz * 255.0 - 128.0) / 127.0);
    if (solid && footprint < 40.0) {
      add_detail(texelFetch(covers, at, 0), tilt.a, offset, footprint / sqrt(max(abs(dot(normal, ray)), 0.08)), albedo,
                 normal);
    }
    if (water) {
      radiance = sea_radiance(offset, up, footprint, behind_sea ? 1e4 : -height, albedo, sunlight, skylight);
    } else {
      // The shore is wet.
      if (sea_shell.z > 0.0) albedo *= 0.7 + 0.3 * smoothstep(0.05, 0.35, height);
      radiance = ground_radiance(albedo, normal, color.a, up, -ray, sunlight, skylight);
    }
  }
  if (submerged) {
    vec3 light = exp(water_extinction * air_levels.z * 0.5) * (max(dot(eye_up, sun), 0.0) + 0.02);
    float way = min(distance, -air_levels.z / max(dot(ray, eye_up), 1e-6));
    vec3 beyond = way < distance ? vec3(0.3, 0.45, 0.6) : radiance;
    return mix(sea_color * 5.0, beyond, exp(-water_extinction * way)) * light;
  }
  // A plane's sea runs into the sky, so toward its horizon it has all of the air.
  float into_sky = water && sea_shell.x == 0.0 ? smoothstep(0.3, 1.0, sqrt(air_shell.x) / max(down, 1e-6)) : 0.0;
  return through_air(radiance, round_ray, distance * (1.0 + into_sky),
                     solid || water ? mix(ground_haze, 1.0, into_sky) : 1.0);
}

// A film's curve: a toe, a straight middle and a long shoulder, on which bright colors pale toward white.
vec3 tone_map(vec3 radiance) {
  vec3 x = max(radiance * exposure * 2.7, 0.0);
  x = mix(x, vec3(dot(x, vec3(0.3, 0.5, 0.2))), 0.25 * smoothstep(1.0, 6.0, max(x.r, max(x.g, x.b))));
  x = x * (x + 0.02) / (x + 0.055);
  return x / sqrt(1.0 + x * (x + 0.45));
}

// Whether a pixel is clear of the ground, the horizon and the sun, so that one sample will do.
bool is_open_sky(ivec2 corner) {
  vec3 ray = body_from_eye * normalize(vec3(rays.xy + vec2(corner) * rays.z, -1.0));
  float margin = 0.005 + 2.0 * rays.z * float(samples);
  float depth = 0.0;
  for (int k = 0; k < samples * samples; ++k)
    depth += texelFetch(depths, corner + ivec2(k % samples, k / samples), 0).r;
  return depth == 0.0 && dot(ray, eye_up) > margin - cos(air_angles.x) && length(ray - sun) > sun_radius + margin;
}

void main() {
  ivec2 corner = ivec2(gl_FragCoord.xy) * samples;
  vec3 sum = vec3(0.0);
  int count = is_open_sky(corner) ? 1 : samples * samples;
  for (int k = 0; k < count; ++k) sum += sqrt(tone_map(sample_radiance(corner + ivec2(k % samples, k / samples))));
  // Averaged as brightness is seen, not as light adds up, which would leave bright edges jagged against the dark.
  vec3 linear = sum * sum / float(count * count);
  vec3 encoded = mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, lessThan(linear, vec3(0.0031308)));
  // Half a step of noise (Jimenez's interleaved gradient) keeps a clear sky from showing bands.
  float dither = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
  pixel = vec4(encoded + dither * 0.98 / 255.0, 1.0);
}
