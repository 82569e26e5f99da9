#pragma once

#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "stillpoint/world.h"

// The physics tests of the public API share these.
namespace stillpoint {

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(const Vec3& a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline std::ostream& operator<<(std::ostream& stream, const Vec3& a) {
  return stream << fmt::format("({}, {}, {})", a.x, a.y, a.z);
}

namespace test {

using testing::HasSubstr;

inline constexpr double pi = std::numbers::pi;
inline constexpr double g = 9.81;
inline constexpr double step = 1.0 / 60;

inline double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double length(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline Motion at(const Vec3& point, const Vec3& velocity = {}) {
  return {.position = Position{} + point, .velocity = velocity};
}

// NOLINTNEXTLINE(readability-identifier-naming): it is named like gMock's own matchers.
MATCHER_P2(IsNear, expected, tolerance,
           fmt::format("is within {} of ({}, {}, {})", tolerance, expected.x, expected.y, expected.z)) {
  return length(arg - expected) <= tolerance;
}

/// Returns the message of the `Error` that a call throws.
std::string refusal_of(const auto& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// A world that is made from the text of a file, after its first `[[body]]`.
struct Lab {
  explicit Lab(const std::string& text) : world(World::from_memory("format = 1\n[[body]]\n" + text)) {}
  explicit Lab(const World& opened) : world(opened) {}

  [[nodiscard]] ObjectId operator[](std::string_view name) const { return world.find_object(name); }
  [[nodiscard]] Motion motion(ObjectId id) const { return world.state(id).motion; }
  [[nodiscard]] Vec3 point(ObjectId id) const { return motion(id).position - Position{}; }
  [[nodiscard]] Vec3 velocity(ObjectId id) const { return motion(id).velocity; }
  [[nodiscard]] Vec3 up(ObjectId id) const { return motion(id).rotation * Vec3{0, 0, 1}; }
  /// Returns an object's position on another's axes.
  [[nodiscard]] Vec3 point_on(ObjectId other, ObjectId id) const {
    return world.relative_to(other, motion(id)).position - Position{};
  }

  /// Calls `check()` after each step.
  void run(double seconds, const auto& check) {
    for (int k = 0; k < seconds * 60 - 0.5 && !testing::Test::HasFatalFailure(); ++k) {
      world.advance(step);
      check();
    }
  }

  World world;
};

/// A level plane of rock, with no air and no water.
inline const std::string plane = "size = 100000\nsurface = [{ color = '#808080', type = 'rock' }]\n";
inline const std::string earth = "radius = 6371000\natmosphere = true\n";

}  // namespace test
}  // namespace stillpoint
