// Shades a rock or a plant. With SHADOW_PASS defined, it only cuts the holes in the leaves, and writes white.

uniform sampler2DArray foliage;

in vec4 point;
in vec3 model_normal;
in vec3 model_color;
in vec2 model_uv;
flat in vec2 layer_and_share;

const float leaf_cutoff = 0.4;

void main() {
  float layer = layer_and_share.x;
  float share = layer_and_share.y;
  vec4 texel = texture(foliage, vec3(model_uv, max(layer, 0.0)));
  bool is_stone = layer < 0.0;
  if ((!is_stone && texel.a < leaf_cutoff) || (share < 0.0 ? dither() < -share : dither() >= share)) discard;
#ifdef SHADOW_PASS
  host_write(vec3(1.0), 1.0);
#else
  Sight sight = sight_along(point.xyz);
  float distance = length(point.xyz);
  Daylight light = light_at(sight, distance, point.w);
  vec3 normal = model_normal * inversesqrt(dot(model_normal, model_normal) + 1e-12);
  vec3 albedo = min(is_stone ? model_color : model_color * texel.rgb, 1.0);
  vec3 radiance;
  if (is_stone) {
    float footprint = 0.7 * distance * pixel_angle / sqrt(max(abs(dot(normal, sight.ray)), 0.08));
    if (has_details > 0.0) add_detail(vec4(0.0), 0.0, point.xyz, footprint, albedo, normal);
    radiance = ground_radiance(albedo, normal, 1.0, regolith, -sight.ray, light);
  } else {
    radiance = model_radiance(albedo, normal, 1.0, vec3(1.0, 0.0, 0.0), layer < cactus_layer, -sight.ray, light);
  }
  radiance = through_forest_haze(radiance, light, canopy, distance);
  vec4 clear;
  write_radiance(seen_through(sight, radiance, distance, ground_haze, clear), 1.0);
#endif
}
