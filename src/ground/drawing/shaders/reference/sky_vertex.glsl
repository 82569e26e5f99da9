// The sky is a box around the camera, infinitely far away.

in vec4 vertex0;

out vec3 direction;

void main() {
  direction = vertex0.xyz;
  gl_Position = host_project(vec4(direction, 0.0));
}
