// The floating origin on the GPU. The eye is subtracted from each vertex in 64-bit integers, so the offset has a
// float's full precision at any distance from the body's center, and a vertex that two patches share gets the same bits
// in both.

layout(location = 0) in uvec3 low;
layout(location = 1) in uvec3 high;
layout(location = 2) in vec4 to_parent;
layout(location = 3) in float own_height;

uniform uvec3 eye_low;
uniform uvec3 eye_high;
uniform mat4 projection;
uniform float sea_level;
uniform float morph;
uniform vec4 edge_morph;  // Bottom, right, top, left.

out vec3 place;  // The fractions across the patch, and the height above the sea.
invariant gl_Position;

const int steps = 32;

void main() {
  int i = gl_VertexID % (steps + 1);
  int j = gl_VertexID / (steps + 1);
  float own = j == 0       ? edge_morph.x
              : i == steps ? edge_morph.y
              : j == steps ? edge_morph.z
              : i == 0     ? edge_morph.w
                           : morph;

  // The low half is read as signed, so that a small negative offset is not the difference of two large floats.
  uvec3 fine = low - eye_low;
  ivec3 coarse = ivec3(high - eye_high - uvec3(lessThan(low, eye_low)) + (fine >> 31));
  precise vec3 offset = vec3(coarse) * 65536.0 + vec3(ivec3(fine)) / 65536.0 + to_parent.xyz * (1.0 - own);

  gl_Position = projection * vec4(offset, 1.0);
  place = vec3(vec2(i, j) / steps, own_height + to_parent.w * (1.0 - own) - sea_level);
}
