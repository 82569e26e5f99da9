const float max_flow = 6.0;  // This is `max_texel_flow` in ground/mesh/patch.h.

// The G-buffer's height target. Its red is the height above the sea. For a body with inland water it has three more
// channels, which only the ground writes, so they still describe the water where a model stands in it:
//
// - Green is the distance from the eye to the water, or minus the share that narrow rivers cover of dry ground.
// - Blue is the current, as three bytes of `PatchTile::water_flows` in one whole number.
// - Alpha is the depth, which is negative on dry ground.
//
// Water has no mesh. It is nearly level where a ray meets it, so the depth at the ray's end says how far back that is.
vec4 height_texel(float height, vec3 offset, vec3 up, float depth, vec4 flow) {
  float distance = length(offset);
  // Fast water slopes, so a level ray goes through less of it. gbuffer_water.cpp has the same formula.
  vec3 root = (flow.xyz * 255.0 - 128.0) / 127.0;
  vec3 current = root * root * max_flow;
  float descent = length(vec2(max(-dot(offset, up) / distance, 0.0), 0.02 + 0.04 * dot(current, current)));
  return vec4(height, depth > 0.0 ? max(distance - depth / descent, 1e-3) : -min(flow.a, 0.999),
              dot(round(flow.xyz * 255.0), vec3(1.0, 256.0, 65536.0)), depth);
}

const vec4 still_water = vec4(vec3(128.0 / 255.0), 0.0);
