// Writes what `light.glsl` reads. All soil and all snow at once, which no ground is, marks a model's sample.

layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D normal_map;
layout(binding = 2) uniform sampler2D metal_rough_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emissive_map;

uniform vec3 emission;
uniform vec3 finish;  // Roughness, how metallic it is, and the scale of the normal map.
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

// With tangents from the screen's derivatives (Schueler, "Normal Mapping Without Precomputed Tangents").
vec3 bumped(vec3 smooth_normal) {
  vec3 first = cross(dFdy(offset), smooth_normal);
  vec3 second = cross(smooth_normal, dFdx(offset));
  float side = sign(dot(dFdx(offset), first));
  vec3 along = (first * dFdx(uv.x) + second * dFdy(uv.x)) * side;
  vec3 down = (first * dFdx(uv.y) + second * dFdy(uv.y)) * side;
  vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
  vec3 tilt =
      along * inversesqrt(dot(along, along) + 1e-36) * bump.x - down * inversesqrt(dot(down, down) + 1e-36) * bump.y;
  return normalize(smooth_normal * max(bump.z, 0.05) + tilt * finish.z);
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
  vec3 glow = emission;
  vec3 state = vec3(1.0, finish.xy);
#if MAPPED
  outward = bumped(outward);
  glow *= texture(emissive_map, uv).rgb;
  state *= vec3(texture(occlusion_map, uv).r, texture(metal_rough_map, uv).gb);
#endif
  // One color serves for what it reflects and what it emits, which wins where it is the brighter.
  float emitted = max(glow.r, max(glow.g, glow.b));
  vec3 both = max(base.rgb * (1.0 - emitted), glow);
  albedo = vec4(pow(both, vec3(1.0 / 2.2)), state.x);
  facing = vec4(outward * (127.0 / 255.0) + 128.0 / 255.0, 1.0 - 0.4 * traits.x - 0.2 * traits.y);
  cover = vec4(state.yz, emitted / (max(both.r, max(both.g, both.b)) + 1e-6), 1.0);
  height = normal.w;
#endif
#if CLIPPED
  float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
  float least = cutoff < 0.0 ? fract(noise * 7.0) * 0.98 + 0.01 : cutoff;
  if (base.a < least || noise < dissolve.x || noise >= dissolve.y) discard;
#endif
}
