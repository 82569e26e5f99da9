#pragma once

#include "base/errors.h"
#include "base/space/frame.h"
#include "base/space/shape.h"
#include "base/space/trigonometry.h"
#include "stillpoint/types.h"

// Converts the public value types to the engine's types, and back.
namespace stillpoint {

inline glm::dvec3 to_engine(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
inline glm::dquat to_engine(const Quat& rotation) { return {rotation.w, rotation.x, rotation.y, rotation.z}; }
inline engine::Position to_engine(const Position& position) { return {position.x, position.y, position.z}; }

inline Vec3 to_public(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }
inline Quat to_public(const glm::dquat& rotation) { return {rotation.x, rotation.y, rotation.z, rotation.w}; }
inline Position to_public(const engine::Position& position) { return {position.x, position.y, position.z}; }

/// Converts between enums that share their numbering. Throws `Error`, which names `what`, if the number is beyond
/// `last`.
template <class To, class From>
To checked_enum(std::string_view what, From value, To last) {
  const auto number = static_cast<int>(value);
  if (number >= 0 && number <= static_cast<int>(last)) return static_cast<To>(number);
  engine::throw_error("{} is {}: give one of its named values, from 0 to {}", what, number, static_cast<int>(last));
}

/// Returns whether all the enum values have this number.
template <class... Enums>
constexpr bool all_have_number(int number, Enums... values) {
  return ((static_cast<int>(values) == number) && ...);
}

inline void check_batch(std::size_t inputs, std::size_t outputs) {
  if (inputs != outputs) engine::throw_error("a batch of {} has room for {} results: give as many", inputs, outputs);
}

}  // namespace stillpoint
