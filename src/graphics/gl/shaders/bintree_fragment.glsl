// Writes a bintree's interpolated vertex values to the G-buffer.
in vec4 vertex_color;
in vec4 vertex_normal;
in vec4 vertex_weights;
in float vertex_height;
in vec2 vertex_water;
in vec3 from_camera;

uniform vec3 eye_up;

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 packed_normal;
layout(location = 2) out vec4 weights;
layout(location = 3) out vec4 heights;

void main() {
  color = vertex_color;
  packed_normal = vertex_normal;
  weights = vertex_weights;
  heights = height_texel(vertex_height, from_camera, eye_up, vertex_water.x, vec4(still_water.xyz, vertex_water.y));
}
