// Places a vertex of a rock or a plant.

in vec4 vertex0;  // The position, and the layer of `foliage`, which is -1 for stone.
in vec4 vertex1;  // The normal, and u.
in vec4 vertex2;  // The linear color, and v.
in vec4
    instance0;  // The offset from the camera, and the share of the pixels to draw, which is negative for the others.
in vec4 instance1;  // The rotation, as a quaternion.
in vec4 instance2;  // The scale, and an sRGB tint as three bytes in one whole number.

out vec4 point;  // The offset from the camera, and the height above the sea.
out vec3 model_normal;
out vec3 model_color;
out vec2 model_uv;
flat out vec2 layer_and_share;

vec3 rotated(vec3 v) { return v + 2.0 * cross(instance1.xyz, cross(instance1.xyz, v) + instance1.w * v); }

void main() {
  vec3 offset = instance0.xyz + rotated(vertex0.xyz * instance2.xyz);
  vec3 tint = vec3(uvec3(uint(instance2.w)) >> uvec3(0, 8, 16) & 255u) / 255.0;
  point = vec4(offset, height_at(offset));
  model_normal = rotated(normalize(vertex1.xyz / instance2.xyz));
  model_color = vertex2.rgb * (vertex0.w > cactus_layer ? vec3(1.0) : pow(tint, vec3(2.2)));
  model_uv = vec2(vertex1.w, vertex2.w);
  layer_and_share = vec2(vertex0.w, instance0.w);
  gl_Position = host_project(vec4(offset, 1.0));
}
