#pragma once

#include <array>
#include <functional>

#include "net/protocol/riding.h"

namespace stillpoint::engine::client {

/// The recent poses of one remote object, by the server's time. All objects are shown as they were at one instant, so
/// that they keep their places relative to each other however fast they move.
class Timeline {
 public:
  /// Returns the motion of a carrier at a time, if the client has that object.
  using Carriers = std::function<std::optional<Motion>(const ObjectId&, WorldTime)>;

  /// Adds a pose. If `exact` is set, its velocities are the server's. Otherwise they follow from the previous pose.
  void add(WorldTime time, const Motion& motion, bool exact);
  /// Adds a place on a carrier, which replaces a pose of the same time.
  void add(WorldTime time, const protocol::Ride& ride);
  void clear() { count_ = 0; }

  /// Returns the motion to show at a time. `latest` is the time of the server's last update.
  [[nodiscard]] std::optional<Motion> at(WorldTime time, WorldTime latest, const Ephemeris& ephemeris, Frame frame,
                                         const Carriers& carriers) const;
  /// Returns where the object is on its carrier at a time, or no ride.
  [[nodiscard]] protocol::Ride ride_at(WorldTime time) const;

 private:
  static constexpr std::size_t capacity = 12;

  struct Sample {
    WorldTime time{};
    Position position;  ///< This and the rotation are on the axes of the carrier, if there is one.
    glm::dquat rotation = no_rotation;
    ObjectId carrier;
  };
  /// The two samples around a time, which are the same beyond either end, and the share of the way between them.
  struct Span {
    const Sample& first;
    const Sample& second;
    double share;
  };

  /// The newest has the index 0.
  [[nodiscard]] const Sample& sample(std::size_t age) const {
    return samples_[(next_ + capacity - 1 - age) % capacity];
  }
  void append(const Sample& added);
  [[nodiscard]] Span span_at(WorldTime time) const;

  std::size_t next_ = 0;
  std::size_t count_ = 0;
  glm::dvec3 velocity_{0.0};  ///< At the newest sample or, unless `exact_`, the mean since the one before.
  bool exact_ = false;
  double jump_speed_ = 0.0;  ///< The speed of a move that was taken for a teleport, in case the next one is as long.
  WorldTime last_gap_{};
  WorldTime period_ = world_time(protocol::tick_seconds);  ///< The usual time between samples.
  WorldTime lag_{};  ///< How much later than the others a far object is shown, because its samples are so far apart.
  std::array<Sample, capacity> samples_;
};

}  // namespace stillpoint::engine::client
