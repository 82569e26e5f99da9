// The floating origin on the GPU. The eye is subtracted from each vertex in 64-bit integers, so the offset has a
// float's full precision at any distance from the body's center, and a vertex that two patches share gets the same bits
// in both.

uniform uvec3 eye_low;
uniform uvec3 eye_high;
uniform mat4 projection;
// The eye relative to a non-floating origin, as a float and its rounding error. Both are zero unless the viewer is
// demonstrating such an origin.
uniform vec3 eye_float;
uniform vec3 eye_remainder;

vec3 from_eye(uvec3 low, uvec3 high) {
  // The low half is read as signed, so that a small negative offset is not the difference of two large floats.
  uvec3 fine = low - eye_low;
  ivec3 coarse = ivec3(high - eye_high - uvec3(lessThan(low, eye_low)) + (fine >> 31));
  precise vec3 offset = vec3(coarse) * 65536.0 + vec3(ivec3(fine)) / 65536.0;
  return offset;
}

// Projects an eye-relative point, after rounding it as an engine with that non-floating origin would.
vec4 projected(vec3 offset) {
  precise vec3 rounded = ((offset + eye_remainder) + eye_float) - eye_float;
  return projection * vec4(rounded, 1.0);
}
