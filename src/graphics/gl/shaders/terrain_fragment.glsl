// Blends a patch's tile with its parent's, which serves both as the start of the morph and as the mipmap.

layout(binding = 0) uniform sampler2D own_color;
layout(binding = 1) uniform sampler2D own_tilt;
layout(binding = 2) uniform sampler2D own_cover;
layout(binding = 3) uniform sampler2D own_shore;
layout(binding = 4) uniform sampler2D coarser_color;
layout(binding = 5) uniform sampler2D coarser_tilt;
layout(binding = 6) uniform sampler2D coarser_cover;
layout(binding = 7) uniform sampler2D coarser_shore;

uniform vec4 own_place;
uniform vec4 coarser_place;
uniform int shores;  // Bit 0: the own tile has shore heights. Bit 1: the coarser one has.
uniform float tile_morph;
uniform float samples;
uniform bool wireframe;
uniform vec4 level_color;  // And its share.

in vec3 place;

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 tilt;
layout(location = 2) out vec4 cover;
layout(location = 3) out float height;

// How much of a sample lies on an edge of the mesh: along its rows, its columns or a quad's cut.
float wire(vec2 quads, vec2 across, vec2 down) {
  float cut = mod(floor(quads.x) + floor(quads.y), 2.0) == 0.0 ? -1.0 : 1.0;
  vec3 lines = vec3(quads, quads.x + cut * quads.y);
  vec3 width = abs(vec3(across, across.x + cut * across.y)) + abs(vec3(down, down.x + cut * down.y));
  vec3 gaps = abs(fract(lines + 0.5) - 0.5) / width;
  // Fainter where quads are only a few samples wide, or they would merge into black.
  float strength = mix(1.0, 0.35, smoothstep(0.05, 0.3, max(width.x, width.y)));
  return strength * (1.0 - smoothstep(0.15, 0.6, min(gaps.x, min(gaps.y, gaps.z)) / samples));
}

void main() {
  vec2 own = own_place.xy + place.xy * own_place.z;
  vec2 coarser = coarser_place.xy + place.xy * coarser_place.z;
  vec2 across = dFdx(place.xy);
  vec2 down = dFdy(place.xy);
  float texels_a_sample =
      sqrt(abs(across.x * down.y - across.y * down.x)) * own_place.z * float(textureSize(own_color, 0).x);
  float share = min(tile_morph, 1.0 - smoothstep(0.6, 1.4, texels_a_sample));

  color = mix(textureLod(coarser_color, coarser, 0.0), textureLod(own_color, own, 0.0), share);
  tilt = mix(textureLod(coarser_tilt, coarser, 0.0), textureLod(own_tilt, own, 0.0), share);
  cover = mix(textureLod(coarser_cover, coarser, 0.0), textureLod(own_cover, own, 0.0), share);
  height = place.z;
  if (shores != 0) {
    height = mix((shores & 2) != 0 ? textureLod(coarser_shore, coarser, 0.0).r : place.z,
                 (shores & 1) != 0 ? textureLod(own_shore, own, 0.0).r : place.z, share);
  }
  color.rgb = mix(color.rgb, level_color.rgb, level_color.a);
  if (level_color.a > 0.0) height = abs(height);
  if (wireframe) {
    float line = wire(place.xy * 32.0, across * 32.0, down * 32.0);
    color.rgb *= 1.0 - 0.85 * line;
    // Lifted out of the sea, so that its floor's mesh shows too.
    if (line > 0.3) height = abs(height);
  }
}
