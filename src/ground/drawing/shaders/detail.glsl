// Detail textures, which are projected along the axis of the body's frame that is closest to the normal.

BINDING(5) uniform sampler2DArray details;

// For each scale, the eye's phase within its period, and periods per meter.
uniform vec4 detail_scales[4];

// The layers of the texture array, in the order of `Detail` in detail_textures.h.
const float grain = 0.0, gravel = 1.0, blades = 2.0, cracks = 3.0, tufts = 4.0, crowns = 5.0, waves = 6.0;

struct Projection {
  vec3 along;
  vec3 across;
  vec3 offset;      // The surface point, relative to the eye.
  float footprint;  // The width of a sample, in meters.
};

Projection project(vec3 normal, vec3 offset, float footprint) {
  vec3 size = abs(normal);
  bool x = size.x > max(size.y, size.z);
  bool z = !x && size.z > size.y;
  return Projection(x ? vec3(0, 1, 0) : vec3(1, 0, 0), z ? vec3(0, 1, 0) : vec3(0, 0, 1), offset, footprint);
}

// Returns brightness, warmth and two slopes, each from -1 to 1.
vec4 pattern(Projection plane, float layer, vec4 scale) {
  vec3 point = scale.xyz + plane.offset * scale.w;
  vec3 at = vec3(dot(point, plane.along), dot(point, plane.across), layer);
  return (textureLod(details, at, log2(plane.footprint * scale.w * 512.0) - 0.5) * 255.0 - 128.0) / 127.0;
}

vec3 perturb_normal(vec3 normal, Projection plane, vec2 slope) {
  vec3 gradient = plane.along * slope.x + plane.across * slope.y;
  return normalize(normal - gradient + normal * dot(gradient, normal));
}

// Applies the detail texture of the dominant surface type, which fades out where no type dominates. `weights` holds
// sand, grass, forest and snow.
void add_detail(vec4 weights, float soil, vec3 offset, float footprint, inout vec3 albedo, inout vec3 normal) {
  float rock = 1.0 - soil - dot(weights, vec4(1.0));
  float fine = weights.x + weights.w;
  float green = weights.y + weights.z;
  float most = max(max(rock, soil), max(fine, green));
  // `choice` holds the near texture, the mid-range texture, and the strength of each.
  vec4 choice = most == green  ? vec4(blades, tufts, 1.0, 0.8)
                : most == fine ? vec4(grain, tufts, 0.75 - 0.45 * weights.w, 0.1)
                : most == soil ? vec4(gravel, gravel, 0.9, 0.5)
                               : vec4(cracks, cracks, 0.9, 0.9);
  // Painted stones and tufts would look flat from close by. Painted trees would too, and also at grazing angles.
  float distance = length(offset);
  choice.w *= most == soil ? smoothstep(6.0, 30.0, distance) : 0.4 + 0.6 * smoothstep(3.0, 15.0, distance);
  float facing = abs(dot(normal, offset)) / distance;
  float trees = weights.z * smoothstep(150.0, 900.0, distance) * (0.3 + 0.45 * smoothstep(0.15, 0.7, facing));

  // Far away, the near texture is too fine to see, so its lookup is used for the largest scale instead.
  Projection plane = project(normal, offset, footprint);
  bool distant = distance > 60.0;
  vec4 first = pattern(plane, distant ? (trees > 0.15 ? crowns : choice.y) : choice.x,
                       distant ? detail_scales[2] : detail_scales[0]);
  float strength =
      distant ? (trees > 0.15 ? trees - 0.15 : (0.5 - 3.3 * trees) * choice.w * smoothstep(60.0, 200.0, distance))
              : choice.z * (1.0 - smoothstep(30.0, 60.0, distance));
  vec4 sum = (first * strength + pattern(plane, choice.y, detail_scales[1]) * choice.w) * smoothstep(0.2, 0.65, most) *
             (1.0 - smoothstep(8.0, 30.0, footprint));
  albedo *= exp2(sum.x * 1.3 + sum.y * vec3(0.4, 0.08, 0.02));
  normal = perturb_normal(normal, plane, sum.zw);
}
