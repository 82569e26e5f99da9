// Writes what `light.glsl` reads. All soil and all snow at once, which no ground is, marks a model's sample.

layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D normal_map;
layout(binding = 2) uniform sampler2D metal_rough_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emissive_map;

uniform vec4 emission;  // And whether the material is unlit.
uniform vec4 finish;    // Roughness, how metallic it is, the scale of the normal map, and the strength of occlusion.
uniform float cutoff;
uniform vec3 traits;

in vec2 uv;
in vec4 color;
#if CLIPPED
flat in vec2 dissolve;
#endif
#if !SHADOW
in vec4 normal;

layout(location = 0) out vec4 albedo;  // And how open it is to the sky.
layout(location = 1) out vec4 facing;  // And 1; 0.8 for stone, and 0.6 for foliage.
layout(location = 2) out vec4 cover;   // Roughness, how metallic it is, the share that is emitted, and 1.
layout(location = 3) out float height;
#endif

#if MAPPED
in vec3 offset;
in vec2 normal_uv;
in vec2 metal_rough_uv;
in vec2 occlusion_uv;
in vec2 emissive_uv;

// With tangents from the screen's derivatives (Schueler, "Normal Mapping Without Precomputed Tangents").
vec3 bumped(vec3 smooth_normal) {
  vec3 first = cross(dFdy(offset), smooth_normal);
  vec3 second = cross(smooth_normal, dFdx(offset));
  float side = sign(dot(dFdx(offset), first));
  vec3 along = (first * dFdx(normal_uv.x) + second * dFdy(normal_uv.x)) * side;
  vec3 down = (first * dFdx(normal_uv.y) + second * dFdy(normal_uv.y)) * side;
  vec3 bump = texture(normal_map, normal_uv).xyz * 2.0 - 1.0;
  vec3 tilt =
      along * inversesqrt(dot(along, along) + 1e-36) * bump.x - down * inversesqrt(dot(down, down) + 1e-36) * bump.y;
  return normalize(smooth_normal * max(bump.z, 0.05) + tilt * finish.z);
}
#endif

float dither_at(vec2 place) { return fract(52.9829189 * fract(dot(place, vec2(0.06711056, 0.00583715)))); }

#if CUT_OUT
uniform float pixel_samples;  // Along each side.
flat in int instance;

// From near, the image's own alpha decides. From afar, the mipmaps' alpha is the share that is solid, and that share of
// the pixels is kept. As in multisampling, that is decided once for a pixel, at its center.
bool is_solid() {
  mat2 uv_from_screen = mat2(dFdx(uv), dFdy(uv));
  vec2 size = vec2(textureSize(color_map, 0));
  float level = log2(max(length(uv_from_screen[0] * size), length(uv_from_screen[1] * size)) * pixel_samples + 1e-6);
  if (level < 1.5) return color.a * textureLod(color_map, uv, 0.0).a >= cutoff;
  vec2 center = floor(gl_FragCoord.xy / pixel_samples) + 0.5;
  float share = textureLod(color_map, uv + uv_from_screen * (center * pixel_samples - gl_FragCoord.xy), level).a;
  // Each triangle keeps other pixels, or leaves behind leaves would never fill a crown.
  float shift = 0.618034 * float((gl_PrimitiveID + 89 * instance) & 1023);
  return color.a >= cutoff && share > fract(dither_at(center) + shift) * 0.996 + 0.002;
}
#endif

void main() {
  vec4 base = color;
#if TEXTURED
  base *= texture(color_map, uv);
#endif
#if !SHADOW
  vec3 outward = normal.xyz * inversesqrt(dot(normal.xyz, normal.xyz) + 1e-12);
  if (!gl_FrontFacing && traits.x == 0.0) outward = -outward;
  vec3 glow = emission.rgb;
  vec3 state = vec3(1.0, finish.xy);
#if MAPPED
  outward = bumped(outward);
  glow *= texture(emissive_map, emissive_uv).rgb;
  state *=
      vec3(mix(1.0, texture(occlusion_map, occlusion_uv).r, finish.w), texture(metal_rough_map, metal_rough_uv).gb);
#endif
  glow /= max(max(glow.r, 1.0), max(glow.g, glow.b));
  // One color serves for what it reflects and what it emits, which wins where it is the brighter.
  float emitted = max(glow.r, max(glow.g, glow.b));
  vec3 both = max(base.rgb * (1.0 - emitted), glow);
  albedo = vec4(pow(both, vec3(1.0 / 2.2)), state.x);
  facing = vec4(outward * (127.0 / 255.0) + 128.0 / 255.0, 1.0 - 0.4 * traits.x - 0.2 * traits.y);
  cover = vec4(state.yz, max(emitted / (max(both.r, max(both.g, both.b)) + 1e-6), emission.a), 1.0);
  height = normal.w;
#endif
#if CLIPPED
  float noise = dither_at(gl_FragCoord.xy);
#if FOR_DEPTH
  // Interpolation rounds, which would speckle a surface whose alpha is exactly the threshold.
  bool solid = 1.0001 * color.a * textureLod(color_map, uv, 0.0).a >= (cutoff < 0.0 ? 0.5 : cutoff);
#elif CUT_OUT
  bool solid = is_solid();
#else
  bool solid = base.a >= (cutoff < 0.0 ? fract(noise * 7.0) * 0.98 + 0.01 : cutoff);
#endif
  if (!solid || noise < dissolve.x || noise >= dissolve.y) discard;
#endif
}
