// A bintree has no tiles, so its vertices carry the shading.

layout(location = 0) in uvec2 x;
layout(location = 1) in uvec2 y;
layout(location = 2) in uvec2 z;
layout(location = 3) in float own_height;
layout(location = 4) in vec4 own_color;
layout(location = 5) in vec4 own_normals;
layout(location = 6) in vec4 own_weights;
layout(location = 7) in int level;
layout(location = 8) in vec2 own_water;

uniform float sea_level;
uniform bool levels;
uniform bool lines;
uniform vec4 level_colors[50];

out vec4 vertex_color;
out vec4 vertex_normal;
out vec4 vertex_weights;
out float vertex_height;
out vec2 vertex_water;  // The depth, and the share that narrow rivers cover.
out vec3 from_camera;

void main() {
  from_camera = from_eye(uvec3(x.x, y.x, z.x), uvec3(x.y, y.y, z.y));
  gl_Position = projected(from_camera);
  vertex_water = levels || lines ? vec2(-1.0, 0.0) : own_water;
  vertex_color = own_color;
  vertex_normal = own_normals;
  vertex_weights = own_weights;
  vertex_height = levels || lines ? abs(own_height - sea_level) : own_height - sea_level;
  if (levels) vertex_color.rgb = mix(own_color.rgb, level_colors[level].rgb, level_colors[level].a);
  if (lines) {
    vertex_color.rgb *= 0.2;
    gl_Position.z *= 1.003;
  }
}
