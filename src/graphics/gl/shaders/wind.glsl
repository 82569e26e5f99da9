// Bends plants in the wind. The motion is a sum of waves that repeat in space and in time, so it is as steady far from
// the origin as at it.

uniform vec3 wind;         // The direction that it blows toward, times the batch's flexibility.
uniform vec4 wind_phases;  // The eye's position and the time, as fractions of their periods.
uniform float wind_period;

// `cycles` must be whole numbers: the cycles in a period along each axis, and in time.
float wind_wave(vec3 offset, vec4 cycles) {
  return sin(6.2831853 * dot(wind_phases + vec4(offset / wind_period, 0.0), cycles));
}

// Returns how far the point `local` of a plant's model moves, in multiples of the plant's scale. Its root is at `root`.
// Gusts travel across the ground and bend whole plants, and leaves also flutter by themselves.
vec3 wind_displacement(vec3 root, vec3 local, vec3 up, float foliage) {
  float gust = 0.5 + 0.3 * wind_wave(root, vec4(13, 9, -7, -11)) + 0.2 * wind_wave(root, vec4(-23, 41, 31, -19));
  float sway = wind_wave(root, vec4(331, -257, 409, 29));
  float flutter = wind_wave(root + 23.0 * local, vec4(97, 131, -113, 83));
  vec3 across = cross(up, wind);
  return (wind * (gust + 0.3 * gust * sway) + across * (0.15 * sway)) * (local.z * local.z) +
         (across + up * length(wind)) * (0.3 * foliage * gust * flutter * length(local.xy) * min(4.0 * local.z, 1.0));
}
