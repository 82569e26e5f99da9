// The host defines this. It takes a point's offset from the camera, in meters on the body's axes, and returns its clip
// coordinates. If w is 0, the offset is a direction, and the result must be at the greatest depth.
vec4 host_project(vec4 offset);

uniform vec3 eye_up;
uniform float z_scale;
uniform vec3 sea_shell;
uniform vec3 atmosphere_levels;

// Returns a point's height above the sea, in a form that avoids cancellation.
float height_at(vec3 offset) {
  vec3 point = offset * vec3(1.0, 1.0, z_scale);
  float rise = 2.0 * dot(point, eye_up) + dot(point, point) * sea_shell.x;
  return atmosphere_levels.z + rise / (1.0 + sqrt(max(1.0 + rise * sea_shell.x, 0.0)));
}
