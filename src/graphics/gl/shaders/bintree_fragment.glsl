// Writes a bintree's interpolated vertex values to the G-buffer.
in vec4 vertex_color;
in vec4 vertex_normal;
in vec4 vertex_weights;
in float vertex_height;

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 packed_normal;
layout(location = 2) out vec4 weights;
layout(location = 3) out float height;

void main() {
  color = vertex_color;
  packed_normal = vertex_normal;
  weights = vertex_weights;
  height = vertex_height;
}
