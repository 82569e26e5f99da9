// One layer of cloud. Its thickness at a place is the weather of view/cloud_maps.h, plus billows at five scales. The
// broadest three are read at a ray's ends, and the others at each step.

layout(binding = 11) uniform samplerCube weather_map;
layout(binding = 12) uniform sampler3D puffs;

uniform mat3 cloud_from_body;  // Undoes the wind.
uniform vec4 cloud_scales[5];  // For each, the eye's place within its period, and periods a meter.
// The eye's height above the base, the layer's depth (zero for no clouds), the base above the sea, and a bias for
// cover.
uniform vec4 cloud_layer;
uniform float weather_share;

// Of the second scale to the fourth.
const vec3 billow_sizes = vec3(0.4, 0.45, 0.62);

// A deviation of 1 about 0, and its gradient.
vec4 billow(vec3 point, vec4 scale, vec3 warp) {
  return (textureLod(puffs, scale.xyz + point * scale.w + warp, 0.0) * 255.0 - 128.0) / 40.0;
}

// The shares of those three scales that a pixel this wide can show.
vec3 resolved(float footprint) {
  return 1.0 - smoothstep(0.025, 0.13, footprint * vec3(cloud_scales[1].w, cloud_scales[2].w, cloud_scales[3].w));
}

// The broad thickness at a point, and a warp that keeps finer scales from repeating.
vec4 broad_cloud(vec3 point, vec3 shown) {
  float weather =
      (textureLod(weather_map, cloud_from_body * eye_up + point / air_shell.z, 0.0).r * 255.0 - 128.0) / 40.0;
  vec4 first = billow(point, cloud_scales[0], vec3(0.03, 0.05, 0.02) * weather);
  vec4 second = billow(point, cloud_scales[1], first.yzw * 0.035);
  return vec4(cloud_layer.w + weather_share * (0.85 * weather + 0.3 * first.x) + billow_sizes.x * shown.x * second.x,
              first.yzw * 0.12 + second.yzw * 0.012);
}

// The thickness with the middle scales, and its gradient for each depth of the layer.
vec4 cloud_thickness(vec3 point, vec4 broad, vec3 shown) {
  vec4 third = billow(point, cloud_scales[2], broad.yzw) * (billow_sizes.y * shown.y);
  vec4 fourth = billow(point, cloud_scales[3], 2.0 * broad.yzw + 0.03 * third.yzw) * (billow_sizes.z * shown.z);
  return vec4(broad.x + third.x + fourth.x, 0.5 * third.yzw + 2.2 * fourth.yzw);
}

// The share of the ground that is under cloud. Billows that are too fine to show make it a veil.
float cloud_cover(float thickness, vec3 shown) {
  float spread = 2.0 * length(billow_sizes * (1.0 - shown)) + 0.28;
  return smoothstep(0.35 - spread, 0.35 + spread, thickness);
}

// The share of the sun that clouds leave to a place at a height above the sea.
float cloud_shade(vec3 offset, vec3 up, float height, float footprint) {
  float below = cloud_layer.z + 0.3 * cloud_layer.y - height;
  vec3 point = cloud_from_body * (offset + sun * (max(below, 0.0) / max(dot(sun, up), 0.12)));
  vec3 shown = resolved(footprint);
  float cover = cloud_cover(cloud_thickness(point, broad_cloud(point, shown), shown).x, shown);
  // From far, a cloud hides its own shadow.
  return 1.0 - (0.3 + 0.55 * shown.y) * cover * smoothstep(-0.5, 0.2, below / cloud_layer.y);
}
