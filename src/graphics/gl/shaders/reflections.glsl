// Finds what water reflects, in a small picture of the same view that was drawn beforehand. Its alpha holds distances
// in kilometers.

#ifdef INLAND_WATER
layout(binding = 16) uniform sampler2D reflection_source;
// The factors from the eye's x and y at a depth of 1 to that picture's texture coordinates, and from its colors to
// radiance. They are zero if there is no picture.
uniform vec3 reflection_scales;

vec2 source_uv(vec3 point) { return point.xy / max(-point.z, 1e-6) * reflection_scales.xy + 0.5; }

// Returns the radiance that arrives at `offset` along `ray`. It is `sky` where the picture does not show that.
vec3 reflection_at(vec3 offset, vec3 ray, vec3 sky) {
  if (reflection_scales.z == 0.0) return sky;
  // The ray starts a few texels above the water, or it would soon find the water itself.
  vec2 size = vec2(textureSize(reflection_source, 0));
  vec3 start = (offset + eye_up * (2.5 * length(offset) / (reflection_scales.y * size.y))) * body_from_eye;
  vec3 way = ray * body_from_eye;
  float from = length(start);
  float before = 0.0;
  float after = 0.004 * from;
  bool found = false;
  // The steps grow until one is behind the picture's surface, and are then halved.
  for (int k = 0; k < 22; ++k) {
    float along = found ? 0.5 * (before + after) : after;
    vec3 point = start + way * along;
    float there = 1000.0 * texelFetch(reflection_source, ivec2(clamp(source_uv(point), 0.0, 0.999) * size), 0).a;
    bool behind = there < length(point) && there > from + 0.1 * along;
    before = behind ? before : along;
    after = behind ? along : found ? after : 1.7 * along;
    found = found || behind;
  }
  vec2 at = source_uv(start + way * after);
  vec4 seen = textureLod(reflection_source, at, 0.0);
  // Something in front of the water hides what it would reflect.
  float trust = (1.0 - smoothstep(0.5, 0.62, max(abs(at.x - 0.5), abs(at.y - 0.5)))) * float(1000.0 * seen.a > from);
  return mix(sky, seen.rgb * reflection_scales.z, trust);
}
#else
vec3 reflection_at(vec3 offset, vec3 ray, vec3 sky) { return sky; }
#endif
