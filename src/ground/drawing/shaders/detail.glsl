// Detail textures, which are projected along the axis of the body's frame that is closest to the normal.

BINDING(5) uniform sampler2DArray details;

// For each scale, the eye's phase within its period, and periods per meter.
uniform vec4 detail_scales[4];

// The layers of the texture array, in the order of `Detail` in detail_textures.h.
const float grain = 0.0, gravel = 1.0, blades = 2.0, cracks = 3.0, tufts = 4.0, crowns = 5.0, waves = 6.0, litter = 7.0,
            drifts = 8.0, beds = 9.0;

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
  vec4 choice = most == green  ? vec4(weights.z > weights.y ? litter : blades, tufts, 1.0, 0.8)
                : most == fine ? vec4(grain, drifts, 0.75 - 0.2 * weights.w, 0.15 + 0.4 * weights.w)
                : most == soil ? vec4(gravel, gravel, 0.9, 0.5)
                               : vec4(cracks, cracks, 0.9, 0.9);
  // Painted stones and tufts would look flat from close by. Painted trees would too.
  float distance = length(offset);
  choice.w *= most == soil   ? smoothstep(6.0, 30.0, distance)
              : most == fine ? 1.0
                             : 0.4 + 0.6 * smoothstep(3.0, 15.0, distance);
  float trees = weights.z * smoothstep(150.0, 900.0, distance);
  bool wooded = trees > 0.15;

  Projection plane = project(normal, offset, footprint);
  // Crowns stand up from the ground, so a grazing view does not blur them as it does a flat pattern.
  float facing = abs(dot(normal, offset)) / distance;
  if (wooded) plane.footprint *= sqrt(max(facing, 0.08));
  // Far away, the near texture is too fine to see, so its lookup is used for the largest scale instead. Likewise, a
  // forest's second lookup is used for whole stands of trees.
  bool distant = distance > 60.0;
  vec4 first =
      pattern(plane, distant ? (wooded ? crowns : choice.y) : choice.x, distant ? detail_scales[2] : detail_scales[0]);
  vec4 second = pattern(plane, wooded ? crowns : choice.y, wooded ? detail_scales[3] * 3.0 : detail_scales[1]);
  float crown_strength = 1.18 * (trees - 0.15);
  float open = 1.0 - trees / 0.15;
  vec2 strengths = wooded    ? crown_strength * vec2(0.95, 0.5 * smoothstep(1.0, 5.0, footprint))
                   : distant ? open * choice.w * vec2(0.5 * smoothstep(60.0, 200.0, distance), 1.0)
                             : vec2(choice.z * (1.0 - smoothstep(30.0, 60.0, distance)), choice.w);
  // Nothing covers rock and snow underfoot, where their mid-range texture is a blur. A finer copy takes its place.
  float close = (most == rock ? 0.9 : most == fine ? 0.6 * weights.w : 0.0) * (1.0 - smoothstep(4.0, 22.0, distance));
  if (close > 0.0) second = second * (1.0 - close) + pattern(plane, choice.y, detail_scales[1] * 4.0) * (2.0 * close);
  vec4 sum = (first * strengths.x + second * strengths.y) * smoothstep(0.2, 0.65, most) *
             (1.0 - smoothstep(wooded ? 20.0 : 8.0, wooded ? 40.0 : 30.0, footprint));

  // Crowns shade one another, which makes a forest darker from the side than from above.
  if (wooded)
    sum.xy = 0.75 * sum.xy - vec2(0.45 * strengths.x * (1.0 - facing) * (1.0 - smoothstep(10.0, 40.0, footprint)), 0.0);
  // A forest's color is that of its canopy. The floor that shows between nearby trees is lighter: litter, and moss.
  vec3 forest_floor = mix(albedo * vec3(1.6, 1.55, 1.0), dot(albedo, vec3(0.3, 0.6, 0.1)) * vec3(1.55, 1.2, 0.7),
                          smoothstep(-0.25, 0.2, second.y));
  albedo = mix(albedo, forest_floor, smoothstep(0.4, 0.9, weights.z) * (1.0 - smoothstep(40.0, 200.0, distance)));
  albedo *= exp2(sum.x * 1.3 + sum.y * vec3(0.4, 0.08, 0.02));
  normal = perturb_normal(normal, plane, sum.zw);
}

// Draws level beds on a cliff, at three scales. `height` is above the sea.
void add_beds(float strength, vec3 offset, vec3 up, float height, float footprint, inout vec3 albedo,
              inout vec3 normal) {
  if (strength == 0.0) return;
  // The texture runs along the axis of the body's frame that is closest to the cliff's contour lines.
  vec3 contour = abs(cross(up, normal));
  vec3 along = contour.x > max(contour.y, contour.z) ? vec3(1, 0, 0)
               : contour.y > contour.z               ? vec3(0, 1, 0)
                                                     : vec3(0, 0, 1);
  vec4 scale = detail_scales[2];
  vec2 at = vec2(dot(scale.xyz + offset * scale.w, along), height * scale.w);
  float level = log2(footprint * scale.w * 512.0) - 0.5;
  vec4 thick = textureLod(details, vec3(at, beds), level) * 2.0 - 1.0;
  vec4 thin = textureLod(details, vec3(at * 9.0, beds), level + 3.17) * 2.0 - 1.0;
  vec4 laminae = textureLod(details, vec3(at * 67.0, beds), level + 6.07) * 2.0 - 1.0;
  // A scale that is magnified would be a blur, so it gives way to the finer ones.
  vec4 sum =
      (0.8 * thick * vec4(1.0, 1.0, vec2(smoothstep(-3.0, 0.0, level))) +
       thin * mix(0.35, 0.8, smoothstep(-7.0, -4.0, level)) + laminae * 0.55 * (1.0 - smoothstep(-6.0, -3.0, level))) *
      strength;
  albedo *= exp2(sum.x * 1.1 + sum.y * vec3(0.3, 0.06, -0.12));
  normal = perturb_normal(normal, Projection(along, up, offset, footprint), sum.zw);
}

// Snow that is steep and blue is ice.
float ice_share(vec3 albedo, vec3 normal, vec3 up) {
  return (1.0 - smoothstep(0.72, 0.9, dot(normal, up))) * smoothstep(1.2, 1.7, albedo.b / (albedo.r + 1e-3));
}

// Applies all of the ground's detail. `bedding` is 0 on a body whose cliffs have no beds. `footprint` is a sample's
// width across the ray.
void add_ground_detail(vec4 weights, float soil, float bedding, vec3 offset, vec3 up, float height, float footprint,
                       inout vec3 albedo, inout vec3 normal) {
  float steepness = 1.0 - smoothstep(0.72, 0.9, dot(normal, up));
  vec3 plain = max(albedo, 1e-4);
  float ice = weights.w * ice_share(albedo, normal, up);
  // Ice has cracks and layers as rock does.
  weights.w -= 0.65 * ice;
  float rock = smoothstep(0.3, 1.0, 1.0 - soil - dot(weights, vec4(1.0)));
  float along_ground = footprint / sqrt(max(abs(dot(normal, normalize(offset))), 0.08));
  add_beds(bedding * steepness * rock, offset, up, height, footprint, albedo, normal);
  add_detail(weights, soil, offset, along_ground, albedo, normal);
  // Ice absorbs red light, so its cracks are blue rather than dark.
  albedo = mix(albedo, plain * pow(vec3(clamp(albedo.g / plain.g, 0.01, 1.1)), vec3(1.5, 0.9, 0.45)), ice);
}
