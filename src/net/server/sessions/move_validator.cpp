#include "net/server/sessions/move_validator.h"

#include "stillpoint/error.h"

namespace stillpoint::engine::server {
namespace {

/// A player may be this many meters below the ground. A walker's feet are right to a centimeter, but a host's own
/// physics may be less exact.
constexpr double ground_tolerance = 0.25;
constexpr double edge_of_space = 1.1e14;

/// Converts a pose to the frame that it belongs in. Without this, a position in the system's frame could be inside a
/// planet and escape the check against the ground.
void settle_frame(const World& world, protocol::Pose& pose) {
  check_frame(pose.frame, world.bodies.size());
  if (glm::length(pose.motion.position - Position{}) > edge_of_space) throw Error("out of reach");
  const Ephemeris ephemeris = world.ephemeris();
  for (int hop = 0; hop < 16; ++hop) {
    const Frame next = ephemeris.next_frame({pose.motion.position}, pose.frame, 0.0);
    if (next == pose.frame) return;
    pose = {next, ephemeris.convert(pose.motion, pose.frame, next)};
  }
}

/// Returns how long a move takes at the speed limit, if the limit changes linearly along the way.
double travel_seconds(double meters, double first_limit, double last_limit) {
  const double ratio = last_limit / first_limit;
  return meters / first_limit * (std::abs(ratio - 1.0) < 1e-3 ? 1.0 : std::log(ratio) / (ratio - 1.0));
}

/// Returns the height above the datum of the frame's body, which is a cheap substitute for the height above the ground.
double height_of(const World& world, const protocol::Pose& pose) {
  if (pose.frame.body == Frame::no_body) return glm::length(pose.motion.position - Position{});
  return world.bodies[pose.frame.body].ground.shape().locate(pose.motion.position).height;
}

void validate_speed(const World& world, MoveClaim& claim, net::Clock::time_point now) {
  Motion& motion = claim.to.motion;
  const double limit = world.rules.speed_limit_at(height_of(world, claim.to));
  motion.velocity *= std::min(limit / (glm::length(motion.velocity) + 1e-9), 1.0);
  if (claim.seconds == nullptr) return;
  const Ephemeris ephemeris = world.ephemeris();
  if (!ephemeris.share_space(claim.from.frame, claim.to.frame)) throw Error("out of reach");
  const double meters = glm::length(
      motion.position - ephemeris.convert({claim.from.motion.position}, claim.from.frame, claim.to.frame).position);
  if (!claim.seconds->take(travel_seconds(meters, world.rules.speed_limit_at(height_of(world, claim.from)), limit),
                           now))
    claim.violation = "past the speed limit";
}

}  // namespace

void validate_moves(const World& world, std::span<MoveClaim> claims) {
  struct Group {
    std::vector<Site> sites;
    std::vector<std::pair<MoveClaim*, double>> heights;
  };
  std::map<int, Group> groups;
  const net::Clock::time_point now = net::Clock::now();
  for (MoveClaim& claim : claims) {
    try {
      settle_frame(world, claim.to);
      validate_speed(world, claim, now);
    } catch (const Error&) {
      claim.violation = "out of reach";
    }
    if (!claim.violation.empty() || !claim.to.frame.spinning) continue;
    const Ground& ground = world.bodies[claim.to.frame.body].ground;
    const Location location = ground.shape().locate(claim.to.motion.position);
    if (location.height > ground.height_bounds().high || !ground.shape().contains(location.site)) continue;
    Group& group = groups[claim.to.frame.body];
    group.sites.push_back(location.site);
    group.heights.emplace_back(&claim, location.height);
  }
  for (const auto& [body, group] : groups) {
    std::vector<double> grounds(group.sites.size());
    world.bodies[body].ground.heights(group.sites, grounds);
    for (std::size_t k = 0; k < grounds.size(); ++k) {
      if (!(group.heights[k].second >= grounds[k] - ground_tolerance))
        group.heights[k].first->violation = "underground";
    }
  }
}

protocol::Pose lifted_to_ground(const World& world, protocol::Pose pose) {
  if (!pose.frame.spinning) return pose;
  const Ground& ground = world.bodies[pose.frame.body].ground;
  const Location location = ground.shape().locate(pose.motion.position);
  if (!ground.shape().contains(location.site)) return pose;
  if (const double height = ground.height(location.site); location.height < height - 0.01)
    pose.motion.position = ground.shape().position({location.site, height});
  return pose;
}

}  // namespace stillpoint::engine::server
