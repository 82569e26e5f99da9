// Samples the cascaded shadow maps of gl/shadow_maps.h.

layout(binding = 10) uniform sampler2DArrayShadow shadow_maps;

uniform mat3 light_from_body;
uniform vec4 cascades[7];  // Each cascade's center, and the reciprocal of its half width.
uniform int cascade_count;
uniform float shadow_texel;  // The width of a texel, as a fraction of a cascade's half width.

// Returns the fraction of the sunlight that reaches a point. `lift` is how far the drawn surface may be from the shadow
// caster's mesh. `noise`, from 0 to 1, softens the edges and blends each cascade into the next.
float sun_visibility(vec3 offset, vec3 normal, float lift, vec2 noise) {
  vec3 point = light_from_body * offset;
  vec4 chosen = vec4(0.0);
  float layer = -1.0;
  for (int k = cascade_count - 1; k >= 0; --k) {
    vec3 at = abs(point - cascades[k].xyz) * cascades[k].w;
    if (max(at.x, max(at.y, at.z)) < 0.97 - 0.12 * noise.x) {
      chosen = cascades[k];
      layer = float(k);
    }
  }
  if (layer < 0.0) return 1.0;
  vec3 away = light_from_body * normal + vec3(0.0, 0.0, 0.7);
  vec3 at = (point - chosen.xyz) * chosen.w + away * (1.2 * shadow_texel + lift * chosen.w);
  at.xy += (noise - 0.5) * shadow_texel * 1.2;
  return textureGrad(shadow_maps, vec4(at.xy * 0.5 + 0.5, layer, at.z * 0.5 + 0.5), vec2(0.0), vec2(0.0));
}
