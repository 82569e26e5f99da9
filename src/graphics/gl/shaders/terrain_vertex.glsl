// Morphs a patch's vertex. A vertex on an edge uses that edge's morph factor, and any other uses the patch's.

layout(location = 0) in uvec3 low;
layout(location = 1) in uvec3 high;
layout(location = 2) in vec4 to_parent;
layout(location = 3) in float own_height;

uniform float sea_level;
uniform float morph;
uniform vec4 edge_morph;  // Bottom, right, top, left.

out vec3 patch_coords;  // The position across the patch from 0 to 1, and the height above the sea.
#if defined(INLAND_WATER) || defined(TEXTURED)
out vec3 from_camera;
#endif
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

  precise vec3 offset = from_eye(low, high) + to_parent.xyz * (1.0 - own);
  gl_Position = projected(offset);
#if defined(INLAND_WATER) || defined(TEXTURED)
  from_camera = offset;
#endif
  patch_coords = vec3(vec2(i, j) / steps, own_height + to_parent.w * (1.0 - own) - sea_level);
}
