// Applies the textures of a world's own materials. cpu/material_textures.cpp does the same, and explains the method.
#ifdef TEXTURED
const int max_textured = 22;
// Each material has two layers: its colors and its normal map.
layout(binding = 10) uniform sampler2DArray material_images;
// Each layer has the shares of four materials.
layout(binding = 11) uniform sampler2DArray own_shares;
layout(binding = 12) uniform sampler2DArray coarser_shares;
uniform int own_materials;  // A bit for each material that the tile has.
uniform int coarser_materials;
uniform vec4 material_means[max_textured];   // The mean color. Alpha is 1 if the material is shuffled.
uniform vec4 material_phases[max_textured];  // The eye's place within its cell of the lattice, and cells per meter.
uniform uvec3 material_cells[max_textured];
uniform vec4 eye_up;     // The eye's position in radii, or the z axis on a plane, and the curvature.
uniform vec3 region_up;  // The vertical for textures that are not shuffled.

struct Taps {
  vec3 color;  // The weighted sum of the differences from the mean.
  vec3 bump;
  float squares;  // The sum of the squares of the weights.
};

vec2 lattice_offset(uvec3 vertex) {
  uint bits = vertex.x * 0x8DA6B343u ^ vertex.y * 0xD8163841u ^ vertex.z * 0xCB1AB31Fu;
  bits = (bits ^ bits >> 16) * 0x7FEB352Du;
  bits = (bits ^ bits >> 15) * 0x846CA68Bu;
  return vec2((bits ^ bits >> 16) & 0xFFFFu, bits >> 16) / 65536.0;
}

// Looks up a material on the planes that face along each of three axes.
void add_taps(int material, vec3 point, vec2 offset, mat3 axes, vec3 planes, float level, inout Taps taps) {
  for (int plane = 0; plane < 3; ++plane) {
    float weight = planes[plane];
    if (weight < 0.001) continue;
    vec3 right = plane == 0 ? axes[1] : axes[0];
    vec3 top = plane == 2 ? axes[1] : axes[2];
    vec2 at = offset + vec2(dot(point, right), -dot(point, top));
    taps.color +=
        weight * (textureLod(material_images, vec3(at, 2 * material), level).rgb - material_means[material].rgb);
    vec2 bump = textureLod(material_images, vec3(at, 2 * material + 1), level).rg * (255.0 / 127.0) - 128.0 / 127.0;
    taps.bump += weight * (right * bump.x + top * bump.y);
    taps.squares += weight * weight;
  }
}

Taps material_taps(int material, vec3 from_eye, vec3 up, vec3 normal, float footprint) {
  vec3 point = material_phases[material].xyz + from_eye * material_phases[material].w;
  float level = log2(footprint * material_phases[material].w * float(textureSize(material_images, 0).x));
  bool shuffled = material_means[material].a > 0.0;
  if (!shuffled) up = region_up;
  vec3 east = abs(up.x) + abs(up.y) > 0.0 ? normalize(vec3(-up.y, up.x, 0.0)) : vec3(1.0, 0.0, 0.0);
  mat3 axes = mat3(east, cross(up, east), up);
  vec3 planes = abs(normal * axes);
  planes = max(planes / max(planes.x, max(planes.y, planes.z)) - 0.75, 0.0) * 4.0;
  Taps taps = Taps(vec3(0.0), vec3(0.0), 0.0);
  if (!shuffled) {
    add_taps(material, point, vec2(0.0), axes, planes, level, taps);
    return taps;
  }
  vec3 within = fract(point);
  vec3 vertex = floor(point);
  float before = 1.0;
  for (int corner = 0; corner < 4; ++corner) {
    int axis = within.x >= max(within.y, within.z) ? 0 : within.y >= within.z ? 1 : 2;
    float share = before - max(within[axis], 0.0);
    add_taps(material, point - vertex, lattice_offset(material_cells[material] + uvec3(ivec3(vertex))), axes,
             planes * share * share, level, taps);
    before = within[axis];
    within[axis] = -1.0;
    vertex[axis] += 1.0;
  }
  return taps;
}

// `own`, `coarser` and `weight` are as for the tiles' other textures. `footprint` is a sample's width on the ground.
void add_material_textures(vec2 own, vec2 coarser, float weight, vec3 from_eye, float footprint, inout vec3 color,
                           inout vec3 tilt) {
  vec3 up = normalize(eye_up.xyz + from_eye * eye_up.w);
  vec3 normal = normalize(up + (tilt * 255.0 - 128.0) / 127.0);
  vec3 factor = vec3(1.0);
  vec3 bump = vec3(0.0);
  for (int left = own_materials | coarser_materials; left != 0; left &= left - 1) {
    int material = findLSB(left);
    if (footprint * material_phases[material].w > 1.0) continue;
    vec2 shares = vec2(0.0);
    if ((coarser_materials >> material & 1) != 0)
      shares.x = textureLod(coarser_shares, vec3(coarser, material / 4), 0.0)[material % 4];
    if ((own_materials >> material & 1) != 0)
      shares.y = textureLod(own_shares, vec3(own, material / 4), 0.0)[material % 4];
    float share = mix(shares.x, shares.y, weight);
    if (share < 0.004) continue;
    Taps taps = material_taps(material, from_eye, up, normal, footprint);
    share *= inversesqrt(taps.squares);
    factor += share * taps.color / max(material_means[material].rgb, 0.02);
    bump += share * taps.bump;
  }
  color *= max(factor, 0.0);
  tilt += (normalize(normal + bump - normal * dot(bump, normal)) - normal) * (127.0 / 255.0);
}
#endif
