#pragma once

#include <deque>
#include <unordered_map>

#include "net/protocol/riding.h"

namespace stillpoint::engine::server {

/// The recent paths of the objects that have just moved or appeared. A client sees such objects late, so its moves are
/// judged against wherever they have been.
class Trails {
 public:
  explicit Trails(const World& world) : world_(world) {}

  void on_object_changed(const Object& object, Objects::Change change);
  /// Call it after each tick's physics.
  void record();

  /// Returns whether an object has been where it is for so long that every client has it there.
  [[nodiscard]] bool is_settled(const ObjectId& id) const;

  /// An object that a player may be standing on, be inside of, or have been shoved by.
  struct Touch {
    ObjectId object;
    double speed = 0.0;  ///< The greatest speed that it can have given the player, and the upward part of that.
    double lift = 0.0;
  };
  [[nodiscard]] std::optional<Touch> touch(const protocol::Pose& feet, const glm::dvec3& up) const;

  /// Returns whether a player who has this place on a carrier was at about this pose at some recent time.
  [[nodiscard]] bool confirms(const protocol::Ride& ride, const protocol::Pose& pose) const;
  /// Returns the place on a moving object that a pose had at a recent time, if it was on one.
  [[nodiscard]] protocol::Ride ride_at(const protocol::Pose& pose, WorldTime time) const;

 private:
  struct Sample {
    WorldTime time;
    Motion motion;
  };
  struct Trail {
    Frame frame;
    std::deque<Sample> samples;  ///< Oldest first.
    double length = 0.0;         ///< The sum of the distances between them.
    double radius = 0.0;
  };

  /// Calls `visit(object, trail)` for each object that can carry a player, and may have been near a pose.
  template <class Visit>
  void for_each_near(const protocol::Pose& pose, const Visit& visit) const;

  const World& world_;
  bool started_ = false;
  std::vector<ObjectId> moved_;
  /// The object that was last removed. One that is only described anew comes back at once, and has not moved.
  std::tuple<ObjectId, Position, glm::dquat, double> removed_;
  std::unordered_map<ObjectId, Trail, ObjectIdHash> trails_;
};

}  // namespace stillpoint::engine::server
