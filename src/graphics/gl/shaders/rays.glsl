// Maps the samples of a viewport to rays.

layout(binding = 4) uniform sampler2D gbuffer_depth;

uniform mat3 body_from_eye;
uniform vec3 ray_grid;  // The viewport's corner in the eye's x and y at a depth of 1, and the step between samples.
uniform int samples;    // The number of samples along each side of an output pixel.
uniform vec2 viewport_samples;
uniform float near_distance;
uniform float z_scale;  // The scale along z that makes the body a sphere.

const float far_away = 1e30;

vec3 view_ray(vec2 at) { return vec3(ray_grid.xy + at * ray_grid.z, -1.0); }

// Jimenez's interleaved gradient noise, from 0 to 1.
float noise_at(vec2 at) { return fract(52.9829189 * fract(dot(at, vec2(0.06711056, 0.00583715)))); }
