// Shades the ground, and the water on it. Water has no mesh: it is nearly level where a ray meets it, so the depth at
// the ray's end says how far back its surface is.

uniform sampler2DArray patch_colors;
uniform sampler2DArray patch_normals;
uniform sampler2DArray patch_weights;
uniform sampler2DArray patch_depths;
uniform sampler2DArray patch_flows;

in vec4 point;
in vec2 in_patch;
flat in vec4 own_tile;
flat in vec4 coarser_tile;
flat in vec4 water_slots;
flat in float tile_morph;

const float tile_side = 97.0;
const float max_flow = 6.0;  // This is `max_texel_flow` in ground/mesh/patch.h.
const float deep_sea = -2.0;

// Samples one slot of an atlas, which has 8 by 8 of them in each layer. `at` runs from 0 to 1 across the slot.
vec4 atlas_texel(sampler2DArray atlas, float slot, vec2 at, float side) {
  int number = int(slot);
  vec2 corner = vec2(number & 7, number >> 3 & 7);
  return textureLod(atlas, vec3((corner + (at * (side - 1.0) + 0.5) / side) / 8.0, number >> 6), 0.0);
}

// `at` has the coordinates in both tiles. The coarser one serves as the start of the morph, and as the mipmap.
vec4 blended(sampler2DArray atlas, vec4 at, float weight, float side) {
  return mix(atlas_texel(atlas, coarser_tile.w, at.zw, side), atlas_texel(atlas, own_tile.w, at.xy, side), weight);
}

// Returns the water's depth, which is negative on dry ground.
float depth_in(float slot, vec2 at, float footprint) {
  if (slot >= 0.0) return atlas_texel(patch_depths, slot, at, tile_side).r;
  return slot == deep_sea ? max(-point.w, 1.0) : -1.0 - 2.0 * footprint;
}

vec4 flow_in(float slot, vec2 at) {
  return slot >= 0.0 ? atlas_texel(patch_flows, slot, at, tile_side) : vec4(vec3(128.0 / 255.0), 0.0);
}

void main() {
  // Multisampling can shade a point that is just outside its triangle.
  vec2 within = clamp(in_patch, 0.0, 1.0);
  vec4 at = vec4(own_tile.xy + within * own_tile.z, coarser_tile.xy + within * coarser_tile.z);
  vec2 across = dFdx(in_patch);
  vec2 down = dFdy(in_patch);
  float texels_per_pixel = sqrt(abs(across.x * down.y - across.y * down.x)) * own_tile.z * tile_side;
  float weight = min(tile_morph, 1.0 - smoothstep(0.8, 1.6, texels_per_pixel));

  Sight sight = sight_along(point.xyz);
  float solid = length(point.xyz);
  float height = point.w;
  float own_depth = depth_in(water_slots.x, at.xy, solid * pixel_angle);
  float depth = mix(depth_in(water_slots.z, at.zw, solid * pixel_angle), own_depth, weight);
  // A river that only the finer tile resolves fades into the coarser tile's line.
  vec4 flow = flow_in(water_slots.y, at.xy);
  if (own_depth > 0.0) flow.a = 1.0;
  flow = mix(flow_in(water_slots.w, at.zw), flow, weight);
  vec3 root = (flow.xyz * 255.0 - 128.0) / 127.0;
  vec3 current = root * abs(root) * max_flow;

  // Dry land is behind the sea too, where the ray has dipped under the surface and come out again.
  bool behind_sea = sight.to_sea > 0.0 && solid * sea_shell.x > -dot(sight.sphere_ray, eye_up);
  if (behind_sea) depth = 1e4;
  bool wet = depth > 0.0 && eye_water.x == 0.0;
  bool fresh = !behind_sea &&
               (!wet || sea_shell.z == 0.0 ||
                (water_slots.x != deep_sea && abs(height + depth) > 0.3 + 3.0 * solid * pixel_angle + 0.02 * depth));
  float cover = eye_water.x > 0.0 ? 0.0 : wet ? 1.0 : flow.a;
  float distance = solid;
  if (wet) {
    // Fast water slopes, so a level ray goes through less of it.
    vec3 level = normalize(eye_up + sight.sphere_ray * (solid * sea_shell.x));
    float descent = length(vec2(max(-dot(sight.sphere_ray, level), 0.0), 0.02 + 0.04 * dot(current, current)));
    distance = !fresh && sight.to_sea > 0.0 ? min(sight.to_sea, solid) : max(solid - depth / descent, 1e-3);
    height = fresh ? height + depth : 0.0;
  }

  Daylight light = light_at(sight, distance, height);
  float footprint = distance * pixel_angle;
  vec4 color = blended(patch_colors, at, weight, tile_side);
  vec4 tilt = blended(patch_normals, at, weight, tile_side);
  vec3 albedo = pow(color.rgb, vec3(2.2));
  vec3 normal = normalize(light.up + relief_factor(footprint, regolith) * (tilt.xyz * 255.0 - 128.0) / 127.0);
  if (has_details > 0.0 && footprint < 40.0) {
    add_ground_detail(blended(patch_weights, at, weight, 49.0), tilt.a, 1.0 - regolith, sight.ray * distance, light.up,
                      height, 0.7 * footprint, albedo, normal);
  }
  // The shore is wet, which darkens it.
  float dampness = water_slots.x >= 0.0 ? 1.0 - smoothstep(0.05, 0.35, -depth) : 0.0;
  vec3 radiance = ground_radiance(albedo * (1.0 - 0.3 * dampness), normal, color.a, regolith, -sight.ray, light);
  if (cover > 0.0) {
    WaterSurface surface;
    if (fresh) {
      surface =
          fresh_surface(ripple_phases.xyz + sight.ray * distance, light.up, current, wet ? depth : narrow_river_depth,
                        ripple_phases.w, footprint / sqrt(max(-dot(sight.ray, light.up), 0.03)));
    } else {
      surface = waves_at(sight, distance, light.up, depth);
    }
    radiance = mix(radiance, lit_water(surface, sight, height, albedo, light), cover);
  }
  radiance = through_forest_haze(radiance, light, canopy, distance);
  vec4 clear;
  // Far away, flat triangles sag below the sea's curve, and water at its true depth would cover the land in front of
  // it.
  float nearer = footprint < 20.0 ? distance / solid : 1.0;
  // All the pieces of the floor along one ray have the same surface. This makes the nearest one win the depth test.
  nearer *= 1.0 + 0.002 * (1.0 - nearer);
  write_radiance(seen_through(sight, radiance, distance, ground_haze, clear), nearer);
}
