// What a ray meets beyond all bodies: the sun, the stars, and bodies that are under a pixel wide.

uniform mat3 stars_from_body;
uniform float starlight;  // Zero where the sky is too bright for any.
uniform vec4 sparks[8];   // Each one's direction and light.
uniform int spark_count;
uniform float sun_radius;

vec4 random_at(ivec3 cell) {
  uint bits = uint(cell.x) * 0x8da6b343u + uint(cell.y) * 0xd8163841u + uint(cell.z) * 0xcb1ab31fu;
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
  bits = (bits ^ (bits >> 12)) * 0x297a2d39u;
  bits ^= bits >> 15;
  return vec4(uvec4(bits, bits >> 6, bits >> 12, bits >> 18) & uvec4(63, 63, 63, 16383)) / vec4(64, 64, 64, 16384);
}

// A point of light, spread over about a pixel.
float spot(vec3 miss, float pixel_angle) { return 0.6 * exp(-1.9 * dot(miss, miss) / (pixel_angle * pixel_angle)); }

// Each cell of a grid has one star, which shows if it is near the sphere of directions. They crowd along a galaxy.
vec3 star_radiance(vec3 ray, float pixel_angle) {
  const float cells = 70.0;
  vec3 direction = stars_from_body * ray;
  vec3 cell = floor(direction * cells);
  vec4 luck = random_at(ivec3(cell));
  vec3 star = cell + 0.3 + 0.4 * luck.xyz;
  float off_plane = dot(direction, vec3(-0.87, 0.07, 0.49));
  float galaxy = exp(-off_plane * off_plane * 30.0);
  float light =
      min(0.0022 * (1.0 + 1.5 * galaxy) * pow(luck.w + 1e-4, -0.8), 1.6) * float(abs(length(star) - cells) < 0.22);
  vec3 color = mix(vec3(1.2, 0.95, 0.7), vec3(0.8, 0.95, 1.3), fract(luck.w * 97.0));
  // In a coarse picture a star keeps to its cell, and gives each pixel less.
  float width = min(pixel_angle, 0.22 / cells);
  light *= min(0.0016 / pixel_angle, 1.0);
  vec3 radiance = color * (light * spot(normalize(star) - direction, width));
  for (int k = 0; k < spark_count; ++k) radiance += sparks[k].w * 3.0 * spot(sparks[k].xyz - ray, pixel_angle);
  return radiance * starlight;
}

// However far the sun is, it shows as a small disc with a glare.
float sun_radiance(vec3 ray, float pixel_angle, float sample_angle) {
  float radius = max(sun_radius, 1.2 * pixel_angle);
  float angle = length(ray - sun);
  float glare = radius / max(angle, radius);
  return 40.0 * (1.0 - smoothstep(-sample_angle, sample_angle, angle - radius)) + 0.9 * glare * glare * glare;
}
