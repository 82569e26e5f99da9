// Patterns finer than any patch, projected along whichever axis of the body's frame is nearest the normal.

layout(binding = 5) uniform sampler2DArray details;

// For each scale, the eye's place within its period, and periods a meter.
uniform vec4 detail_scales[4];

// The layers, as view/detail_textures.h has them.
const float grain = 0.0, gravel = 1.0, blades = 2.0, cracks = 3.0, tufts = 4.0, crowns = 5.0, waves = 6.0;

struct Projection {
  vec3 along;
  vec3 across;
  vec3 offset;      // From the eye.
  float footprint;  // Of a sample, in meters.
};

Projection project(vec3 normal, vec3 offset, float footprint) {
  vec3 size = abs(normal);
  bool x = size.x > max(size.y, size.z);
  bool z = !x && size.z > size.y;
  return Projection(x ? vec3(0, 1, 0) : vec3(1, 0, 0), z ? vec3(0, 1, 0) : vec3(0, 0, 1), offset, footprint);
}

// Brightness, warmth and two slopes, each from -1 to 1.
vec4 pattern(Projection on, float layer, vec4 scale) {
  vec3 point = scale.xyz + on.offset * scale.w;
  vec3 at = vec3(dot(point, on.along), dot(point, on.across), layer);
  return (textureLod(details, at, log2(on.footprint * scale.w * 512.0) - 0.5) * 255.0 - 128.0) / 127.0;
}

vec3 tilted(vec3 normal, Projection on, vec2 slope) {
  vec3 gradient = on.along * slope.x + on.across * slope.y;
  return normalize(normal - gradient + normal * dot(gradient, normal));
}

// `cover` is sand, grass, forest and snow. The commonest type gives the pattern, which fades where two are as common.
void add_detail(vec4 cover, float soil, vec3 offset, float footprint, inout vec3 albedo, inout vec3 normal) {
  float rock = 1.0 - soil - dot(cover, vec4(1.0));
  float fine = cover.x + cover.w;
  float green = cover.y + cover.z;
  float most = max(max(rock, soil), max(fine, green));
  // The near pattern, the middle one, and how strong each is.
  vec4 choice = most == green  ? vec4(blades, tufts, 1.0, 0.8)
                : most == fine ? vec4(grain, tufts, 0.75 - 0.45 * cover.w, 0.1)
                : most == soil ? vec4(gravel, gravel, 0.9, 0.5)
                               : vec4(cracks, cracks, 0.9, 0.9);
  // Stones and tufts that are only painted on would look flat from close by, and so would trees, edge-on too.
  float distance = length(offset);
  choice.w *= most == soil ? smoothstep(6.0, 30.0, distance) : 0.4 + 0.6 * smoothstep(3.0, 15.0, distance);
  float facing = abs(dot(normal, offset)) / distance;
  float trees = cover.z * smoothstep(150.0, 900.0, distance) * (0.3 + 0.45 * smoothstep(0.15, 0.7, facing));

  // Far away the near pattern is too fine to see, and its look-up serves the largest instead.
  Projection on = project(normal, offset, footprint);
  bool far = distance > 60.0;
  vec4 first =
      pattern(on, far ? (trees > 0.15 ? crowns : choice.y) : choice.x, far ? detail_scales[2] : detail_scales[0]);
  float strength =
      far ? (trees > 0.15 ? trees - 0.15 : (0.5 - 3.3 * trees) * choice.w * smoothstep(60.0, 200.0, distance))
          : choice.z * (1.0 - smoothstep(30.0, 60.0, distance));
  vec4 sum = (first * strength + pattern(on, choice.y, detail_scales[1]) * choice.w) * smoothstep(0.2, 0.65, most) *
             (1.0 - smoothstep(8.0, 30.0, footprint));
  albedo *= exp2(sum.x * 1.3 + sum.y * vec3(0.4, 0.08, 0.02));
  normal = tilted(normal, on, sum.zw);
}
