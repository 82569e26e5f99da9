// The background: the sun, the stars, and bodies that are drawn as points.

uniform mat3 stars_from_body;
uniform float starlight;       // Zero when the sky is too bright for stars.
uniform vec4 point_lights[8];  // Each light's direction and radiance.
uniform int point_light_count;
uniform float sun_radius;

vec4 random_at(ivec3 cell) {
  uint bits = uint(cell.x) * 0x8da6b343u + uint(cell.y) * 0xd8163841u + uint(cell.z) * 0xcb1ab31fu;
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
  bits = (bits ^ (bits >> 12)) * 0x297a2d39u;
  bits ^= bits >> 15;
  return vec4(uvec4(bits, bits >> 6, bits >> 12, bits >> 18) & uvec4(63, 63, 63, 16383)) / vec4(64, 64, 64, 16384);
}

// Spreads a point of light over about a pixel.
float point_spread(vec3 offset, float pixel_angle) {
  return 0.6 * exp(-1.9 * dot(offset, offset) / (pixel_angle * pixel_angle));
}

// Each cell of a 3D grid has one star, which shows if it is near the sphere of directions. Stars are brighter along the
// plane of a galaxy.
vec3 star_radiance(vec3 ray, float pixel_angle) {
  const float cells = 70.0;
  vec3 direction = stars_from_body * ray;
  vec3 cell = floor(direction * cells);
  vec4 random = random_at(ivec3(cell));
  vec3 star = cell + 0.3 + 0.4 * random.xyz;
  float off_plane = dot(direction, vec3(-0.87, 0.07, 0.49));
  float galaxy = exp(-off_plane * off_plane * 30.0);
  float light =
      min(0.0022 * (1.0 + 1.5 * galaxy) * pow(random.w + 1e-4, -0.8), 1.6) * float(abs(length(star) - cells) < 0.22);
  vec3 color = mix(vec3(1.2, 0.95, 0.7), vec3(0.8, 0.95, 1.3), fract(random.w * 97.0));
  // At a low resolution, a star stays within its cell and contributes less to each pixel.
  float width = min(pixel_angle, 0.22 / cells);
  light *= min(0.0016 / pixel_angle, 1.0);
  vec3 radiance = color * (light * point_spread(normalize(star) - direction, width));
  for (int k = 0; k < point_light_count; ++k)
    radiance += point_lights[k].w * 3.0 * point_spread(point_lights[k].xyz - ray, pixel_angle);
  return radiance * starlight;
}

// However far the sun is, it shows as a small disc with a glare.
float sun_radiance(vec3 ray, float pixel_angle, float sample_angle) {
  float radius = max(sun_radius, 1.2 * pixel_angle);
  float angle = length(ray - sun);
  float glare = radius / max(angle, radius);
  return 40.0 * (1.0 - smoothstep(-sample_angle, sample_angle, angle - radius)) + 0.9 * glare * glare * glare;
}
