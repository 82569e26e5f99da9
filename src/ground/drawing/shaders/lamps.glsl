// The lights that objects carry. Like reflectance.glsl, this file is compiled both as GLSL and as C++.

// It is laid out as `Lamp` in graphics/scene/draw_list.h.
struct LampTerms {
  vec3 offset;  // From the eye.
  float range;
  vec3 axis;
  float cone_cosine;  // Of the angle between the axis and the edge of the beam.
  vec3 intensity;     // The irradiance at one meter, where full sunlight is 1.
};

// Returns the share of a lamp's intensity that it sends in a direction. The beam fades over its outer half.
float lamp_beam(LampTerms lamp, vec3 direction) {
  if (lamp.cone_cosine <= -1.0F) return 1.0F;
  return smoothstep(lamp.cone_cosine, mix(lamp.cone_cosine, 1.0F, 0.6F) + 1e-6F, dot(direction, lamp.axis));
}

// Returns the irradiance at `offset` from the eye. It follows the inverse-square law, with the window of Karis ("Real
// Shading in Unreal Engine 4") that takes it to zero at the lamp's range. Foliage is lit from either side.
vec3 lamp_irradiance(LampTerms lamp, vec3 offset, vec3 normal, bool foliage) {
  vec3 away = offset - lamp.offset;
  float squared = dot(away, away) + 0.01F;
  vec3 direction = away * inversesqrt(squared);
  float reach = squared / (lamp.range * lamp.range);
  float window = max(1.0F - reach * reach, 0.0F);
  float facing = foliage ? 0.5F : max(-dot(direction, normal), 0.0F);
  return lamp.intensity * (facing * lamp_beam(lamp, direction) * window * window / squared);
}

// Returns the glare of the lamp itself along a ray that ends after `distance`. It is at least a pixel wide, so a lamp
// shows from afar, and it shows through the last 30 cm before it, which may be its own housing.
vec3 lamp_glare(LampTerms lamp, vec3 ray, float distance, float pixel_angle) {
  float to_lamp = length(lamp.offset) + 1e-3F;
  if (distance < to_lamp - 0.3F || to_lamp < 0.3F) return vec3(0.0F);
  vec3 toward = lamp.offset / to_lamp;
  float radius = max(0.06F / to_lamp, 0.7F * pixel_angle);
  float falloff = radius * radius / (radius * radius + dot(ray - toward, ray - toward));
  float peak = 0.03F * (lamp_beam(lamp, -toward) + 0.01F) / (to_lamp * to_lamp * radius * radius);
  return lamp.intensity * (peak * falloff * falloff * falloff);
}
