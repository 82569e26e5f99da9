in Ground {
  vec4 color;
  vec4 tilt;
  vec4 cover;
  float height;
}
ground;

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 tilt;
layout(location = 2) out vec4 cover;
layout(location = 3) out float height;

void main() {
  color = ground.color;
  tilt = ground.tilt;
  cover = ground.cover;
  height = ground.height;
}
