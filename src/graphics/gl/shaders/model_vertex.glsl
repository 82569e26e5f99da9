// Transforms instanced models. Instances are relative to the eye, so their coordinates are small anywhere in the world.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec2 own_uv;
layout(location = 3) in vec4 own_color;
layout(location = 4) in vec4 center;  // The offset from the anchor, and `Instance::range`.
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec3 scale;
layout(location = 7) in vec4 tint;
layout(location = 8) in vec2 own_dissolve;
layout(location = 9) in vec2 second_uv;

uniform vec4 anchor;  // The batch's anchor relative to the eye, and its range.
uniform float growth;
uniform float max_spread;
uniform float upright;  // If it is 1, the model's z axis points up, and only its base follows the instance's rotation.
uniform vec4 eye_up;    // w is the reciprocal of the eye's distance from the body's center.
uniform float eye_height;
uniform vec4 base_color;
uniform vec4 material_flags;  // Whether the material is foliage, stone, tinted, and bark.
// Each texture has two entries: the columns of its 2 by 2 matrix, and then its offset and whether it uses `second_uv`.
uniform vec4 uv_transforms[10];

out vec2 uv;
out vec4 color;
#if !SHADOW
out vec4 normal;  // w is the height above the sea.
#endif
#if MAPPED
out vec3 offset;
out vec2 normal_uv;
out vec2 metal_rough_uv;
out vec2 occlusion_uv;
out vec2 emissive_uv;
#endif
#if CLIPPED
flat out vec2 dissolve;
#endif
#if CUT_OUT
flat out int instance;
#endif

vec2 map_uv(int slot) {
  vec4 columns = uv_transforms[2 * slot];
  vec4 rest = uv_transforms[2 * slot + 1];
  return mat2(columns.xy, columns.zw) * (rest.z > 0.0 ? second_uv : own_uv) + rest.xy;
}

vec3 rotated(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

void main() {
  vec3 origin = anchor.xyz + center.xyz;
  float visible_scale = growth * clamp(5.0 - 5.0 * length(origin) / (anchor.w * center.w), 0.0, 1.0);
  // Beyond the batch's range, the number of instances on an area falls with the square of the distance.
  float spread = clamp(length(origin) / anchor.w, 1.0, max_spread);
  vec3 local = position * scale * vec3(spread, spread, 1.0);
  vec3 from_root = mix(rotated(local), rotated(vec3(local.xy, 0.0)) + eye_up.xyz * local.z, upright);
#if SWAYS
  from_root += wind_displacement(origin, position, eye_up.xyz, material_flags.x) * scale.z;
#endif
  vec3 point = origin + from_root * visible_scale;
  gl_Position = projected(point);
  uv = map_uv(0);
  color = own_color * base_color * vec4(mix(vec3(1.0), pow(tint.rgb, vec3(2.2)), material_flags.z), 1.0);
#if !SHADOW
  // Compute the height relative to the eye in a form that avoids cancellation.
  float rise = 2.0 * dot(point, eye_up.xyz) + dot(point, point) * eye_up.w;
  normal =
      vec4(rotated(normalize(own_normal / scale)), eye_height + rise / (1.0 + sqrt(max(1.0 + rise * eye_up.w, 0.0))));
#endif
#if MAPPED
  offset = point;
  normal_uv = map_uv(1);
  metal_rough_uv = map_uv(2);
  occlusion_uv = map_uv(3);
  emissive_uv = map_uv(4);
#endif
#if CLIPPED
  dissolve = own_dissolve;
#endif
#if CUT_OUT
  instance = gl_InstanceID;
#endif
}
