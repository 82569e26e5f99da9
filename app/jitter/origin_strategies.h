#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>

#include "base/space/position.h"

// These are the ways in which engines convert a large world to a renderer's floats, each with the arithmetic that it
// really uses (sections 2 and 4 of Thorne's paper, and Basler's). They exist only to be measured.
namespace stillpoint::engine {

/// A reference position that is more precise than a `Position`.
struct ExactPosition {
  Position base;  ///< The base is in whole meters, which a double holds exactly.
  glm::dvec3 offset{0.0};

  [[nodiscard]] glm::dvec3 meters() const { return (base - Position{}) + offset; }
  [[nodiscard]] Position position() const { return base + offset; }
};

/// One way to store objects and transform them into eye space.
class OriginStrategy {
 public:
  virtual ~OriginStrategy() = default;

  /// Sets the viewpoint that the user chose last. It is called before any object is stored.
  virtual void choose_viewpoint(const ExactPosition& /*viewpoint*/) {}
  /// Replaces the stored objects.
  virtual void store(std::span<const ExactPosition> objects) = 0;
  /// Computes one frame, and writes each object's position in eye space to `seen`.
  virtual void draw(const ExactPosition& camera, const glm::mat3& eye_from_world, std::span<glm::vec3> seen) = 0;
};

inline constexpr std::array<std::string_view, 7> origin_strategy_names{"naive",  "shifted", "local",   "viewpoint",
                                                                       "double", "stepped", "floating"};
/// `index` is a position in `origin_strategy_names`.
std::unique_ptr<OriginStrategy> make_origin_strategy(std::size_t index);

}  // namespace stillpoint::engine
