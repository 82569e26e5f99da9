// From a sample of a window to its ray.

layout(binding = 4) uniform sampler2D depths;

uniform mat3 body_from_eye;
uniform vec3 rays;    // The eye's x and y, at a distance of 1, of the window's corner; and of one sample's step.
uniform int samples;  // Along each side of what is being drawn.
uniform vec2 window_samples;
uniform float near_distance;
uniform float stretch;  // Along z, which makes the body a sphere.

const float far_away = 1e30;

vec3 aim_at(vec2 at) { return vec3(rays.xy + at * rays.z, -1.0); }

// Jimenez's interleaved gradient.
float noise_at(vec2 at) { return fract(52.9829189 * fract(dot(at, vec2(0.06711056, 0.00583715)))); }
