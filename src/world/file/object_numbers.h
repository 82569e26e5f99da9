#pragma once

#include <array>

#include "world/scene/object.h"

namespace stillpoint::engine::world_file {

/// Calls `X(key, member, low, high, walker_only)` for each number of an object that every format treats alike.
///
/// A row declares the key of a world file and of JSON, which is also the name of the field in `wire::Thing`. It is a
/// macro because protobuf's accessors can be reached only by that name. Other keys, such as `radius` or `at`, depend on
/// one another and have code of their own.
#define STILLPOINT_OBJECT_NUMBERS(X)                                              \
  X(friction, material.friction, 0.0, 10.0, false)                                \
  X(restitution, material.restitution, 0.0, 1.0, false)                           \
  X(rolling_resistance, material.rolling_resistance, 0.0, 10.0, false)            \
  X(max_slope, walker_settings.max_slope, 1.0, 89.0, true)                        \
  X(step_height, walker_settings.step_height, 0.0, ColliderShape::max_size, true) \
  X(acceleration, walker_settings.acceleration, 0.0, 1e9, true)

/// One row of `STILLPOINT_OBJECT_NUMBERS`, for the formats that look keys up by their text.
struct ObjectNumber {
  const char* key;
  double (*get)(const Object&);
  double& (*member)(Object&);
  double low;
  double high;
  bool walker_only;

  [[nodiscard]] bool applies_to(const Object& object) const {
    return !walker_only || object.mobility == Mobility::walker;
  }
};

#define STILLPOINT_ROW(key, member, ...)                                 \
  ObjectNumber{#key, [](const Object& object) { return object.member; }, \
               [](Object& object) -> double& { return object.member; }, __VA_ARGS__},
inline constexpr std::array object_numbers{STILLPOINT_OBJECT_NUMBERS(STILLPOINT_ROW)};
#undef STILLPOINT_ROW

}  // namespace stillpoint::engine::world_file
