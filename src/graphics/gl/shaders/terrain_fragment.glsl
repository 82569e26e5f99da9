// Writes a patch to the G-buffer. Its tile is blended with a coarser tile, which serves both as the start of the morph
// and as the mipmap.

layout(binding = 0) uniform sampler2D own_color;
layout(binding = 1) uniform sampler2D own_normals;
layout(binding = 2) uniform sampler2D own_weights;
layout(binding = 3) uniform sampler2D own_shore;
layout(binding = 4) uniform sampler2D coarser_color;
layout(binding = 5) uniform sampler2D coarser_normals;
layout(binding = 6) uniform sampler2D coarser_weights;
layout(binding = 7) uniform sampler2D coarser_shore;
#ifdef INLAND_WATER
layout(binding = 8) uniform sampler2D own_flow;
layout(binding = 9) uniform sampler2D coarser_flow;
uniform vec3 patch_up;
uniform bool has_sea;
#endif
#if defined(INLAND_WATER) || defined(TEXTURED)
in vec3 from_camera;
#endif

uniform vec4 own_transform;
uniform vec4 coarser_transform;
uniform int shores;  // Bit 0 is set if the patch's own tile has water depths, and bit 1 if the coarser tile has.
uniform float tile_morph;
uniform float samples;
uniform bool wireframe;
uniform vec4 level_color;  // The debug tint, with its blend weight in alpha.

in vec3 patch_coords;

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 packed_normal;
layout(location = 2) out vec4 weights;
layout(location = 3) out vec4 heights;

// Returns how much of a sample lies on an edge of the mesh: a row, a column or a quad's diagonal.
float wire(vec2 quads, vec2 across, vec2 down) {
  float cut = mod(floor(quads.x) + floor(quads.y), 2.0) == 0.0 ? -1.0 : 1.0;
  vec3 lines = vec3(quads, quads.x + cut * quads.y);
  vec3 width = abs(vec3(across, across.x + cut * across.y)) + abs(vec3(down, down.x + cut * down.y));
  vec3 gaps = abs(fract(lines + 0.5) - 0.5) / width;
  // The lines are fainter where quads are only a few samples wide, or they would merge into black.
  float strength = mix(1.0, 0.35, smoothstep(0.05, 0.3, max(width.x, width.y)));
  return strength * (1.0 - smoothstep(0.15, 0.6, min(gaps.x, min(gaps.y, gaps.z)) / samples));
}

void main() {
  vec2 own = own_transform.xy + patch_coords.xy * own_transform.z;
  vec2 coarser = coarser_transform.xy + patch_coords.xy * coarser_transform.z;
  vec2 across = dFdx(patch_coords.xy);
  vec2 down = dFdy(patch_coords.xy);
  float texels_per_sample =
      sqrt(abs(across.x * down.y - across.y * down.x)) * own_transform.z * float(textureSize(own_color, 0).x);
  float weight = min(tile_morph, 1.0 - smoothstep(0.6, 1.4, texels_per_sample));

  color = mix(textureLod(coarser_color, coarser, 0.0), textureLod(own_color, own, 0.0), weight);
  packed_normal = mix(textureLod(coarser_normals, coarser, 0.0), textureLod(own_normals, own, 0.0), weight);
  weights = mix(textureLod(coarser_weights, coarser, 0.0), textureLod(own_weights, own, 0.0), weight);
#ifdef TEXTURED
  float footprint = sqrt(length(cross(dFdx(from_camera), dFdy(from_camera))));
  add_material_textures(own, coarser, weight, from_camera, footprint, color.rgb, packed_normal.xyz);
#endif
  vec2 depths = vec2(-patch_coords.z);
#ifdef INLAND_WATER
  depths = max(depths, -vec2(coarser_transform.w, own_transform.w) - 1.0);
  if (!has_sea) depths = min(depths, -1.0);
#endif
  if ((shores & 2) != 0) depths.x = textureLod(coarser_shore, coarser, 0.0).r;
  if ((shores & 1) != 0) depths.y = textureLod(own_shore, own, 0.0).r;
  float depth = mix(depths.x, depths.y, weight);
  color.rgb = mix(color.rgb, level_color.rgb, level_color.a);
  if (level_color.a > 0.0) depth = -abs(depth);
  if (wireframe) {
    float line = wire(patch_coords.xy * 32.0, across * 32.0, down * 32.0);
    color.rgb *= 1.0 - 0.85 * line;
    // The lines are lifted out of the sea, so that the mesh of the sea floor shows too.
    if (line > 0.3) depth = -abs(depth);
  }
#ifdef INLAND_WATER
  // A river that only the finer tile resolves fades into the coarser tile's line.
  vec4 flow = textureLod(own_flow, own, 0.0);
  if (depths.y > 0.0) flow.a = 1.0;
  flow = mix(textureLod(coarser_flow, coarser, 0.0), flow, weight);
  heights = height_texel(patch_coords.z, from_camera, patch_up, depth, flow);
#else
  heights = vec4(-depth);
#endif
}
