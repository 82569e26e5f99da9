#include "net/server/move_validator.h"

namespace stillpoint::engine::server {
namespace {

/// A walker's feet are on the ground to a centimeter, and a host's own physics may be rougher.
constexpr double leeway = 0.25;
constexpr double edge_of_space = 1.1e14;

/// A position in the system's frame may be inside a planet.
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

/// How long a move takes at the limit, which may change evenly along the way.
double least_seconds(double meters, double first_limit, double last_limit) {
  const double ratio = last_limit / first_limit;
  return meters / first_limit * (std::abs(ratio - 1.0) < 1e-3 ? 1.0 : std::log(ratio) / (ratio - 1.0));
}

/// Above the datum of the body whose frame it is in, which stands in for the ground.
double height_of(const World& world, const protocol::Pose& pose) {
  if (pose.frame.body == Frame::no_body) return glm::length(pose.motion.position - Position{});
  return world.bodies[pose.frame.body].ground.shape().locate(pose.motion.position).height;
}

void judge_speed(const World& world, Claim& claim, net::Clock::time_point now) {
  Motion& motion = claim.to.motion;
  const double limit = world.rules.speed_limit_at(height_of(world, claim.to));
  motion.velocity *= std::min(limit / (glm::length(motion.velocity) + 1e-9), 1.0);
  if (claim.seconds == nullptr) return;
  const Ephemeris ephemeris = world.ephemeris();
  if (!ephemeris.share_space(claim.from.frame, claim.to.frame)) throw Error("out of reach");
  const double meters = glm::length(
      motion.position - ephemeris.convert({claim.from.motion.position}, claim.from.frame, claim.to.frame).position);
  if (!claim.seconds->take(least_seconds(meters, world.rules.speed_limit_at(height_of(world, claim.from)), limit), now))
    claim.fault = "past the speed limit";
}

}  // namespace

void judge(const World& world, std::span<Claim> claims) {
  struct Group {
    std::vector<Site> sites;
    std::vector<std::pair<Claim*, double>> heights;
  };
  std::map<int, Group> groups;
  const net::Clock::time_point now = net::Clock::now();
  for (Claim& claim : claims) {
    try {
      settle_frame(world, claim.to);
      judge_speed(world, claim, now);
    } catch (const Error&) {
      claim.fault = "out of reach";
    }
    if (!claim.fault.empty() || !claim.to.frame.spinning) continue;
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
      if (!(group.heights[k].second >= grounds[k] - leeway)) group.heights[k].first->fault = "underground";
    }
  }
}

protocol::Pose unburied(const World& world, protocol::Pose pose) {
  if (!pose.frame.spinning) return pose;
  const Ground& ground = world.bodies[pose.frame.body].ground;
  const Location location = ground.shape().locate(pose.motion.position);
  if (!ground.shape().contains(location.site)) return pose;
  if (const double height = ground.height(location.site); location.height < height - 0.01)
    pose.motion.position = ground.shape().position({location.site, height});
  return pose;
}

}  // namespace stillpoint::engine::server
