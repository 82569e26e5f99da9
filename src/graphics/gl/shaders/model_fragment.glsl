// Writes a model's samples to the G-buffer. `light.glsl` recognizes them because the channels for soil and snow add up
// to more than 1.5, which is impossible for the ground.

layout(binding = 0) uniform sampler2D color_map;
layout(binding = 1) uniform sampler2D normal_map;
layout(binding = 2) uniform sampler2D metal_rough_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emissive_map;

uniform vec4 emission;          // The emissive color, and whether the material is unlit.
uniform vec4 material_factors;  // Roughness, metalness, the scale of the normal map, and the strength of occlusion.
uniform float cutoff;
uniform vec4 material_flags;

in vec2 uv;
in vec4 color;
#if CLIPPED
flat in vec2 dissolve;
#endif
#if !SHADOW
in vec4 normal;

layout(location = 0) out vec4 albedo;         // Alpha holds the ambient occlusion.
layout(location = 1) out vec4 packed_normal;  // Alpha is 0.8 for stone, 0.6 for foliage, and otherwise 1.
layout(location = 2) out vec4 material;       // Roughness, metalness, the emitted fraction, and 1.
layout(location = 3) out float height;
#endif

#if MAPPED
in vec3 offset;
in vec2 normal_uv;
in vec2 metal_rough_uv;
in vec2 occlusion_uv;
in vec2 emissive_uv;

// Derives the tangents from screen-space derivatives (Schueler, "Normal Mapping Without Precomputed Tangents").
vec3 apply_normal_map(vec3 smooth_normal) {
  vec3 first = cross(dFdy(offset), smooth_normal);
  vec3 second = cross(smooth_normal, dFdx(offset));
  float side = sign(dot(dFdx(offset), first));
  vec3 along = (first * dFdx(normal_uv.x) + second * dFdy(normal_uv.x)) * side;
  vec3 down = (first * dFdx(normal_uv.y) + second * dFdy(normal_uv.y)) * side;
  vec3 bump = texture(normal_map, normal_uv).xyz * 2.0 - 1.0;
  vec3 tangential =
      along * inversesqrt(dot(along, along) + 1e-36) * bump.x - down * inversesqrt(dot(down, down) + 1e-36) * bump.y;
  return normalize(smooth_normal * max(bump.z, 0.05) + tangential * material_factors.z);
}
#endif

float dither_at(vec2 place) { return fract(52.9829189 * fract(dot(place, vec2(0.06711056, 0.00583715)))); }

#if CUT_OUT
uniform float pixel_samples;  // The number of samples along each side of a pixel.
flat in int instance;

// The alpha test of a cut-out. Up close, the image's own alpha decides. Farther away, a mipmap's alpha is the fraction
// that is solid, and that fraction of the pixels is kept. As in multisampling, the test is made once, at a pixel's
// center.
bool is_solid() {
  mat2 uv_from_screen = mat2(dFdx(uv), dFdy(uv));
  vec2 size = vec2(textureSize(color_map, 0));
  float level = log2(max(length(uv_from_screen[0] * size), length(uv_from_screen[1] * size)) * pixel_samples + 1e-6);
  if (level < 1.5) return color.a * textureLod(color_map, uv, 0.0).a >= cutoff;
  vec2 center = floor(gl_FragCoord.xy / pixel_samples) + 0.5;
  float coverage = textureLod(color_map, uv + uv_from_screen * (center * pixel_samples - gl_FragCoord.xy), level).a;
  // Each triangle offsets the noise to keep different pixels. Otherwise, overlapping leaves would never fill a crown.
  float shift = 0.618034 * float((gl_PrimitiveID + 89 * instance) & 1023);
  return color.a >= cutoff && coverage > fract(dither_at(center) + shift) * 0.996 + 0.002;
}
#endif

void main() {
  vec4 base = color;
#if TEXTURED
  base *= texture(color_map, uv);
#endif
#if TEXTURED && !CUT_OUT && !SHADOW
  if (material_flags.w > 0.0) {
    // Bark gets a finer copy of its texture. The last mipmap is the mean color, so the copy fades out with distance.
    float fine = texture(color_map, uv * vec2(5.0, 9.0)).g / max(textureLod(color_map, uv, 16.0).g, 0.01);
    base.rgb *= mix(1.0, fine, 0.5);
  }
#endif
#if !SHADOW
  vec3 outward = normal.xyz * inversesqrt(dot(normal.xyz, normal.xyz) + 1e-12);
  if (!gl_FrontFacing && material_flags.x == 0.0) outward = -outward;
  vec3 emissive = emission.rgb;
  vec3 factors = vec3(1.0, material_factors.xy);
#if MAPPED
  outward = apply_normal_map(outward);
  emissive *= texture(emissive_map, emissive_uv).rgb;
  factors *= vec3(mix(1.0, texture(occlusion_map, occlusion_uv).r, material_factors.w),
                  texture(metal_rough_map, metal_rough_uv).gb);
#endif
  emissive /= max(max(emissive.r, 1.0), max(emissive.g, emissive.b));
  // The G-buffer has one color for both reflection and emission, and the brighter of the two wins.
  float emitted = max(emissive.r, max(emissive.g, emissive.b));
  vec3 both = max(base.rgb * (1.0 - emitted), emissive);
  albedo = vec4(pow(both, vec3(1.0 / 2.2)), factors.x);
  packed_normal =
      vec4(outward * (127.0 / 255.0) + 128.0 / 255.0, 1.0 - 0.4 * material_flags.x - 0.2 * material_flags.y);
  material = vec4(factors.yz, max(emitted / (max(both.r, max(both.g, both.b)) + 1e-6), emission.a), 1.0);
  height = normal.w;
#endif
#if CLIPPED
  float noise = dither_at(gl_FragCoord.xy);
#if FOR_DEPTH
  // Interpolation rounds, which without this factor would speckle a surface whose alpha is exactly the threshold.
  bool solid = 1.0001 * color.a * textureLod(color_map, uv, 0.0).a >= (cutoff < 0.0 ? 0.5 : cutoff);
#elif CUT_OUT
  bool solid = is_solid();
#else
  bool solid = base.a >= (cutoff < 0.0 ? fract(noise * 7.0) * 0.98 + 0.01 : cutoff);
#endif
  if (!solid || noise < dissolve.x || noise >= dissolve.y) discard;
#endif
}
