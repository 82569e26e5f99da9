#pragma once

#include <cmath>
#include <sstream>
#include <string>

#include "base/random.h"
#include "ground/file/presets.h"
#include "ground/lod/eye.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::test {

inline World world_from(const std::string& text, Simd simd = available_simd().back()) {
  std::istringstream stream(text);
  return read_world(stream, "test.toml", simd);
}

/// Reads a body from its keys, which may be followed by other tables.
inline Body body_from(const std::string& keys, Simd simd = available_simd().back()) {
  return world_from("format = 1\n[[body]]\n" + keys, simd).bodies.front();
}

inline Body preset_body(std::string_view name, Simd simd = available_simd().back()) {
  return world_from(std::string(preset_text(name)), simd).bodies.front();
}

/// A body that uses every layer kind and every key that the presets leave out.
inline constexpr const char* every_kind = R"(
shape = "wgs84"
seed = -5
layer = [
  { kind = "hybrid", name = "a", wavelength = 900000, amplitude = 900, octaves = 23, bias = 0.6 },
  { kind = "heterogeneous", wavelength = 70000, amplitude = 500, octaves = 18, seed = 9, terrace = { step = 90 } },
  { kind = "ridged", wavelength = 9000, amplitude = 500, octaves = 12, drag = 0.05, damping = 0.2 },
  { kind = "craters", wavelength = 30000, octaves = 4, density = 1.5 },
  { kind = "erosion", wavelength = 900, octaves = 5, mask = { of = "height", from = 0, to = 900 } },
  { kind = "fbm", wavelength = 50, amplitude = 4, damping = 1, warp = { wavelength = 80 } },
  { kind = "dunes", wavelength = 300, mask = { of = { latitude = 1, distance = 1e-6 }, from = 60, to = 20 } },
  { kind = "stones", octaves = 4, mask = { of = "slope", from = 0.1, to = 0.9 } },
]
)";

/// Returns the body of a preset, or `every_kind` for the name "every kind".
inline Body sample_body(std::string_view name, Simd simd = available_simd().back()) {
  return name == "every kind" ? body_from(every_kind, simd) : preset_body(name, simd);
}
inline constexpr std::array<std::string_view, 6> sample_names{"earthlike", "moon",       "desert",
                                                              "flat",      "every kind", "terra"};

inline Coordinates random_coordinates(const Shape& shape, Random& random) {
  if (shape.flat()) return {random.between(-1, 1) * shape.radius(), random.between(-1, 1) * shape.radius()};
  return {random.between(-90, 90), random.between(-180, 180)};
}

inline Eye eye_at(const Body& body, const Coordinates& where, double altitude, const Attitude& attitude,
                  const Lens& lens = {60, 160, 90}) {
  return {body.place(where, altitude).position, body.ground.shape().body_from_local(where) * local_from_eye(attitude),
          lens};
}

/// Returns an eye between 2 m and 10,000 km up that looks roughly toward the ground.
inline Eye random_eye(const Body& body, Random& random) {
  const Coordinates where = random_coordinates(body.ground.shape(), random);
  const double altitude = 2.0 * std::pow(5e6, random.between(0, 1));
  return eye_at(body, where, altitude,
                {random.between(0, 360), random.between(-90, altitude > 1e5 ? -70 : 0), random.between(-30, 30)});
}

}  // namespace stillpoint::engine::test
