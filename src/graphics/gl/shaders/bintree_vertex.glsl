// A bintree has no tiles: its vertices carry the colors.

layout(location = 0) in uvec2 x;
layout(location = 1) in uvec2 y;
layout(location = 2) in uvec2 z;
layout(location = 3) in float own_height;
layout(location = 4) in vec4 own_color;
layout(location = 5) in vec4 own_tilt;
layout(location = 6) in vec4 own_cover;
layout(location = 7) in int grade;

uniform float sea_level;
uniform bool levels;
uniform bool lines;
uniform vec4 level_colors[50];

out Ground {
  vec4 color;
  vec4 tilt;
  vec4 cover;
  float height;
}
ground;

void main() {
  gl_Position = projected(from_eye(uvec3(x.x, y.x, z.x), uvec3(x.y, y.y, z.y)));
  ground.color = own_color;
  ground.tilt = own_tilt;
  ground.cover = own_cover;
  ground.height = levels || lines ? abs(own_height - sea_level) : own_height - sea_level;
  if (levels) ground.color.rgb = mix(own_color.rgb, level_colors[grade].rgb, level_colors[grade].a);
  if (lines) {
    ground.color.rgb *= 0.2;
    gl_Position.z *= 1.003;
  }
}
