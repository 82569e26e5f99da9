#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>

#include "base/space/position.h"

// The ways in which engines bring a large world to a renderer's floats, each in the arithmetic that it really has
// (sections 2 and 4 of Thorne's paper, and Basler's). They are here to be measured.
namespace stillpoint::engine {

/// A true place, which need not be one that a `Position` can hold.
struct TruePlace {
  Position base;  ///< Of whole meters, which a double holds exactly.
  glm::dvec3 offset{0.0};

  [[nodiscard]] glm::dvec3 meters() const { return (base - Position{}) + offset; }
  [[nodiscard]] Position position() const { return base + offset; }
};

class OriginStrategy {
 public:
  virtual ~OriginStrategy() = default;

  /// The last that the user chose from the world's list, before any object is stored.
  virtual void choose_viewpoint(const TruePlace& /*viewpoint*/) {}
  /// Stores the objects, in place of any others.
  virtual void store(std::span<const TruePlace> objects) = 0;
  /// One frame: where each object is on the eye's axes.
  virtual void draw(const TruePlace& camera, const glm::mat3& eye_from_world, std::span<glm::vec3> seen) = 0;
};

inline constexpr std::array<std::string_view, 7> origin_strategy_names{"naive",  "shifted", "local",   "viewpoint",
                                                                       "double", "stepped", "floating"};
/// By its place among those.
std::unique_ptr<OriginStrategy> make_origin_strategy(std::size_t index);

}  // namespace stillpoint::engine
