// Screen-space ambient occlusion, after McGuire and others, "The Alchemy Screen-Space Ambient Obscurance Algorithm".
// Its radius is fixed in the picture, so it shades between blades of grass nearby and between crowns farther away.

uniform float occlusion_radius;  // In samples. At 0 there is no occlusion.

// Returns the fraction of the ambient light that reaches a sample. `point` and `normal` are on the eye's axes.
float ambient_visibility(ivec2 at, vec3 point, vec3 normal) {
  // Farther away, the terrain's own occlusion takes over.
  float strength = 1.0 - smoothstep(150.0, 900.0, -point.z);
  if (occlusion_radius == 0.0 || strength == 0.0) return 1.0;
  const int taps = 6;
  const mat2 golden_turn = mat2(-0.737369, 0.67549, -0.67549, -0.737369);
  float angle = 6.283185 * noise_at(vec2(at));
  float shift = noise_at(vec2(at.yx + 31));
  vec2 way = vec2(cos(angle), sin(angle));
  // What is much farther from the point than the radius only passes in front of it.
  float reach = 3.0 * occlusion_radius * ray_grid.z * -point.z + 0.25;
  float sum = 0.0;
  for (int k = 0; k < taps; ++k) {
    float along = (float(k) + shift) / float(taps);
    way = golden_turn * way;
    ivec2 tap = ivec2(clamp(vec2(at) + 0.5 + way * mix(1.5, occlusion_radius, along * sqrt(along)), vec2(0.0),
                            viewport_samples - 1.0));
    vec3 toward = view_ray(vec2(tap) + 0.5) * (near_distance / max(texelFetch(gbuffer_depth, tap, 0).r, 1e-9)) - point;
    float squared = dot(toward, toward) + 1e-8;
    // The bias keeps a mesh from shading itself where its normal map tilts.
    sum += max(dot(toward, normal) * inversesqrt(squared) - 0.18, 0.0) / (1.0 + squared / (reach * reach));
  }
  return 1.0 / (1.0 + strength * sum * (7.0 / float(taps)));
}
