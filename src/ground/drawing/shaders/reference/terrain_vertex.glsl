// Places a vertex of a patch. patch_atlas.cpp packs the instances and the textures.

in vec4 vertex0;    // The vertex's column and row.
in vec4 instance0;  // The mesh's slot, a bit for each edge with a coarser neighbor, the morph, and the tile's morph.
in vec4 instance1;  // The morphs of the bottom, right, top and left edges.
in vec4 instance2;  // The patch's corner and width within its tile, and that tile's slot.
in vec4 instance3;  // The same for the coarser tile.
in vec4
    instance4;  // The slots of the tile's depths and flows, and those of the coarser tile's. A missing one is negative.

uniform highp usampler2DArray patch_vertices;
uniform vec3 eye_high;
uniform vec3 eye_low;
uniform float vertex_unit;

out vec4 point;     // The offset from the camera, and the height above the sea.
out vec2 in_patch;  // From 0 to 1.
flat out vec4 own_tile;
flat out vec4 coarser_tile;
flat out vec4 water_slots;
flat out float tile_morph;

const int steps = 32;

// The camera is subtracted in integers, so the offset has a float's full precision at any distance from the body's
// center, and a vertex that two patches share gets the same bits in both.
vec3 from_camera(ivec2 at) {
  int slot = int(instance0.x);
  uvec4 bits = texelFetch(patch_vertices, ivec3(ivec2(slot & 7, slot >> 3 & 7) * (steps + 1) + at, slot >> 6), 0);
  ivec3 high = ivec3(uvec3(bits.w) << uvec3(22, 12, 2) & 0xffc00000u) >> 14 | ivec3(bits.xyz >> 24);
  // The rest is moved to within half a step, so that a small offset is not the difference of two large floats.
  ivec3 low = ivec3(bits.xyz & 0xffffffu) - ivec3(eye_low);
  ivec3 carry = (low + 0x800000) >> 24;
  return (vec3(high - ivec3(eye_high) + carry) * 16777216.0 + vec3(low - (carry << 24))) * vertex_unit;
}

void main() {
  ivec2 at = ivec2(vertex0.xy);
  int edge = at.y == 0 ? 0 : at.x == steps ? 1 : at.y == steps ? 2 : at.x == 0 ? 3 : 4;
  float morph = edge < 4 ? instance1[edge & 3] : instance0.z;
  // Beside a coarser neighbor, every other vertex of the edge collapses onto the one before it.
  if ((int(instance0.y) >> edge & 1) != 0) at &= ~1;
  // A vertex that the parent lacks morphs from the middle of one of the parent's edges, whose diagonals alternate.
  ivec2 along = at & 1;
  if (along.x + along.y == 2 && ((at.x ^ at.y) & 2) != 0) along.x = -1;
  vec3 own = from_camera(at);
  vec3 offset = own + 0.5 * ((from_camera(at - along) - own) + (from_camera(at + along) - own)) * (1.0 - morph);

  point = vec4(offset, height_at(offset));
  in_patch = vec2(at) / float(steps);
  own_tile = instance2;
  coarser_tile = instance3;
  water_slots = instance4;
  tile_morph = instance0.w;
  gl_Position = host_project(vec4(offset, 1.0));
}
