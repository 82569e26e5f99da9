#pragma once

#include <fmt/format.h>

#include "base/space/frame.h"
#include "base/space/shape.h"
#include "base/space/trigonometry.h"
#include "stillpoint/error.h"
#include "stillpoint/types.h"

// The public values as the engine has them, and back.
namespace stillpoint {

inline glm::dvec3 in(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
inline glm::dquat in(const Quat& rotation) { return {rotation.w, rotation.x, rotation.y, rotation.z}; }
inline engine::Position in(const Position& position) { return {position.x, position.y, position.z}; }
inline engine::Coordinates in(const Coordinates& where) { return {where.lat, where.lon}; }

inline Vec3 out(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }
inline Quat out(const glm::dquat& rotation) { return {rotation.x, rotation.y, rotation.z, rotation.w}; }
inline Position out(const engine::Position& position) { return {position.x, position.y, position.z}; }
inline Coordinates out(const engine::Coordinates& where) { return {where.lat, where.lon}; }

/// The choice of the same number, if that is no more than `last`'s.
template <class To, class From>
To choice(std::string_view what, From value, To last) {
  const auto number = static_cast<int>(value);
  if (number >= 0 && number <= static_cast<int>(last)) return static_cast<To>(number);
  throw Error(
      fmt::format("{} is {}: give one of its named values, from 0 to {}", what, number, static_cast<int>(last)));
}

template <class... Choices>
constexpr bool numbered(int number, Choices... choices) {
  return ((static_cast<int>(choices) == number) && ...);
}

inline void check_batch(std::size_t questions, std::size_t answers) {
  if (questions != answers)
    throw Error(fmt::format("a batch of {} has room for {} results: give as many", questions, answers));
}

}  // namespace stillpoint
