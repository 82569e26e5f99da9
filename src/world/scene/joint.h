#pragma once

#include "base/space/rotation.h"
#include "stillpoint/joint.h"
#include "world/scene/object_id.h"

namespace stillpoint::engine {

struct Ephemeris;
struct Object;

/// A joint, as its second object holds it. It is therefore saved, sent and removed with that object.
struct Joint {
  static constexpr std::size_t max_per_object = 64;

  std::uint64_t number = 0;
  ObjectId first;
  /// Its `second_anchor`, `rest` and `collide` are always set, and its two ids are not used.
  stillpoint::Joint settings;
  glm::dquat first_from_second = no_rotation;  ///< The second object's rotation on the first one's axes, at rest.
  double position = 0.0;                       ///< In meters or degrees, as of the last step.
};

/// Throws an `Error` if a setting is out of range, or is not for this kind of joint.
void check_joint(const stillpoint::Joint& settings);

/// Returns a checked joint between two objects as they stand, with no number.
Joint make_joint(const Ephemeris& ephemeris, const stillpoint::Joint& settings, const Object& first,
                 const Object& second);

}  // namespace stillpoint::engine
