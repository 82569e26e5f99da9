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
uniform bool for_reflections;  // Whether the output's alpha is the distance in kilometers.
uniform vec4 lamps[3 * 32];
uniform int lamp_count;

layout(location = 0) out vec4 pixel;

LampTerms lamp_at(int index) {
  return LampTerms(lamps[3 * index].xyz, lamps[3 * index].w, lamps[3 * index + 1].xyz, lamps[3 * index + 1].w,
                   lamps[3 * index + 2].rgb);
}

// The water in front of a sample's solid surface.
struct SampleWater {
  float distance;
  float depth;
  float cover;  // The share of the sample that shows water.
  float shore;  // The height of dry ground above the water beside it.
  bool fresh;
  vec3 flow;
};

// `texel` is the sample of `gbuffer_height`, as inland_water.glsl describes it. `to_sea` is the distance to the sea,
// and `behind_sea` says that the ray dips under it whatever the ground at its end.
SampleWater find_water(vec4 texel, bool solid, float distance, float to_sea, bool behind_sea, float footprint) {
  bool under_sea = sea_shell.z > 0.0 && (behind_sea || (solid && texel.r < 0.0));
  SampleWater water =
      SampleWater(under_sea && to_sea > 0.0 ? min(distance, to_sea) : distance, behind_sea ? 1e4 : -texel.r,
                  float(under_sea), sea_shell.z > 0.0 ? texel.r : 1e4, false, vec3(0.0));
#ifdef INLAND_WATER
  if (solid && !behind_sea) {
    bool wet = texel.g > 0.0 && (texel.g <= distance || (under_sea && to_sea > 0.0));
    water.depth = max(texel.a, 0.0);
    water.shore = -texel.a;
    water.fresh = !wet || sea_shell.z == 0.0 || abs(texel.r + texel.a) > 0.3 + 3.0 * footprint;
    water.cover = wet ? 1.0 : max(-texel.g, 0.0);
    water.distance = !wet ? distance : water.fresh || to_sea <= 0.0 ? min(texel.g, distance) : min(to_sea, distance);
    vec3 root = (vec3(uvec3(uint(texel.b)) >> uvec3(0, 8, 16) & 255u) - 128.0) / 127.0;
    water.flow = root * abs(root) * max_flow;
  }
#endif
  if (eye_water.x > 0.0) water = SampleWater(distance, 0.0, 0.0, water.shore, false, vec3(0.0));
  return water;
}

// `footprint` is a sample's width at `offset`, and `height` the water's height above the sea.
vec3 water_radiance_at(SampleWater water, vec3 offset, float footprint, float height, vec3 floor_albedo,
                       Daylight light) {
  vec3 view = -normalize(offset);
  WaterSurface surface = sea_surface(offset, light.up, footprint, water.depth);
#ifdef INLAND_WATER
  if (water.fresh) {
    surface = fresh_surface(ripple_phases.xyz + offset, light.up, water.flow,
                            water.cover < 1.0 ? narrow_river_depth : water.depth, ripple_phases.w,
                            footprint / sqrt(max(dot(view, light.up), 0.03)));
  }
#endif
  vec3 mirrored = mirrored_ray(surface, view, eye_up);
  vec3 sky = reflected_sky(sky_radiance(mirrored), (atmosphere_levels.z - height) * atmosphere_levels.y, surface.normal,
                           view, light);
  return water_radiance(surface, floor_albedo, sea_color, reflection_at(offset, mirrored, sky), view, light);
}

// Returns the sun's highlight and the sky's reflection on ice.
vec3 ice_gloss(vec3 normal, vec3 view, Daylight light) {
  float sunlit = light.visibility * max(dot(normal, light.toward_sun), 0.0);
  return specular_reflectance(vec3(0.025), 0.3, normal, view, light.toward_sun) * light.sun * sunlit +
         light.sky * 2.0 * pow(grazing(normal, view), 4.0);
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
  vec4 heights = texelFetch(gbuffer_height, at, 0);
  float height = solid ? heights.r : -1e4;

  // Dry land is also behind the sea where the ray has dipped under the surface and come out again.
  float to_sea = sea_shell.z > 0.0 ? sea_distance(sphere_ray) / sphere_scale : -1.0;
  // A plane's sea is endless, and is drawn up to the horizon of its atmosphere.
  float down = -dot(sphere_ray, eye_up);
  bool behind_sea = to_sea > 0.0 && (solid ? distance * sea_shell.x > down
                                           : sea_shell.x > 0.0 || down * down >= atmosphere_shell.x * 0.999);
  vec4 weights = texelFetch(gbuffer_weights, at, 0);
  vec4 packed_normal = texelFetch(gbuffer_normal, at, 0);
  bool model = weights.a + packed_normal.a > 1.5;
  SampleWater found = find_water(heights, solid, distance, to_sea, behind_sea, distance * ray_grid.z * float(samples));
#ifdef INLAND_WATER
  // The water is that of the ground behind a model, which may stand in it or in front of it.
  if (model && !behind_sea) {
    found.depth = (distance - found.distance) * max(down, 0.02);
    found.cover = floor(found.cover);
    found.shore = 1e4;
    if (height < 0.0 && to_sea > 0.0) found.fresh = false;
  }
#endif
  bool water = found.cover == 1.0;
  float level = water && !found.fresh ? 0.0 : height;
  distance = found.distance;

  vec3 radiance = vec3(0.0);
  if (solid || water) {
    vec3 offset = ray * distance;
    vec3 up = normalize((eye_up + sphere_ray * (distance * sea_shell.x)) * vec3(1.0, 1.0, z_scale));
    Daylight light = daylight_at(sphere_ray * distance, up, level);
    vec4 color = texelFetch(gbuffer_color, at, 0);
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
    light = under_canopy(light, canopy, distance);
    if (!water) {
      float open = ambient_visibility(at, eye_ray * (near_distance / depth), normal * body_from_eye);
      // What hides the sky reflects light in its place, so the hollows in snow stay bright.
      color.a *= open / (1.0 - 0.9 * albedo.g * (1.0 - open));
    }
    if (solid && footprint < 40.0 && (stone || !model)) {
      add_ground_detail(stone ? vec4(0.0) : weights, stone ? 0.0 : packed_normal.a, stone ? 0.0 : 1.0 - regolith,
                        offset, up, height, footprint, albedo, normal);
    }
    // Light passes through snow into its small hollows, and comes out blue.
    float near_snow = model ? 0.0 : weights.a * (1.0 - smoothstep(150.0, 900.0, distance));
    albedo *= mix(vec3(1.0), vec3(0.2, 0.45, 0.7), near_snow * (1.0 - color.a));
    color.a = mix(color.a, 1.0, 0.8 * near_snow);
    bool foliage = model && packed_normal.a < 0.7;
    if (!water && model && !stone) {
      radiance = model_radiance(albedo, normal, color.a, weights.rgb, foliage, -ray, light);
    } else if (!water) {
      // The shore is wet, which darkens it.
      radiance = ground_radiance(albedo * (0.7 + 0.3 * smoothstep(0.05, 0.35, found.shore)), normal, color.a, regolith,
                                 -ray, light);
    }
    if (near_snow > 0.0) radiance += ice_gloss(normal, -ray, light) * (near_snow * ice_share(albedo, normal, up));
    for (int k = 0; k < lamp_count; ++k) radiance += albedo * lamp_irradiance(lamp_at(k), offset, normal, foliage);
    if (found.cover > 0.0)
      radiance = mix(radiance, water_radiance_at(found, offset, footprint, level, albedo, light), found.cover);
    radiance = through_forest_haze(radiance, light, canopy, distance);
  }
  transmittance = vec3(0.0);
  if (eye_water.x > 0.0) {
    return vec4(seen_under_water(radiance, distance, ray, eye_up, sun, eye_water, ripple_phases, sea_color) * exposure,
                0.0);
  }
  // A plane's sea must merge into the sky, so toward its horizon it gets the full aerial perspective.
  float into_sky = water && !found.fresh && sea_shell.x == 0.0
                       ? smoothstep(0.3, 1.0, sqrt(atmosphere_shell.x) / max(down, 1e-6))
                       : 0.0;
  AerialPerspective aerial = aerial_perspective(sphere_ray, distance * (1.0 + into_sky),
                                                solid || water ? mix(ground_haze, 1.0, into_sky) : 1.0);
  // The cloud was marched up to the farthest nearby sample, and this sample may be in front of it.
  cloud *= smoothstep(0.85, 0.99, distance / cloud_start);
  float clear = 1.0 - cloud.a;
  if (!solid && !water) transmittance = aerial.transmittance * clear;
  radiance = (radiance * aerial.transmittance + aerial.inscatter) * clear + cloud.rgb;
  for (int k = 0; k < lamp_count; ++k) radiance += lamp_glare(lamp_at(k), ray, distance, ray_grid.z * float(samples));
  if (for_reflections) return vec4(radiance * exposure, min(distance / 1000.0, 6e4));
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
