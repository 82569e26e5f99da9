// The functions of move_check.h that relate a pose to the ground, and a path to what stands in its way.

#include "net/server/movement/move_check.h"
#include "world/query/casts.h"
#include "world/scene/free_fall.h"

namespace stillpoint::engine::server {
namespace {

constexpr double edge_of_space = 1.1e14;
/// A path is tested with a sphere of this radius, at this height above the feet. It is half as wide as a player, so
/// that the straight line between two honest moves clears a corner.
constexpr double probe_radius = 0.15;
constexpr double probe_height = 0.9;
/// A detour goes at most this many meters to a side.
constexpr double max_detour = 3.0;

}  // namespace

void settle_frame(const World& world, protocol::Pose& pose) {
  check_frame(pose.frame, world.bodies.size());
  if (glm::length(pose.motion.position - Position{}) > edge_of_space) throw Error("that place is out of reach");
  const Ephemeris ephemeris = world.ephemeris();
  for (int hop = 0; hop < 16; ++hop) {
    const Frame next = ephemeris.next_frame({pose.motion.position}, pose.frame, 0.0);
    if (next == pose.frame) return;
    pose = {next, ephemeris.convert(pose.motion, pose.frame, next)};
  }
}

double height_of(const World& world, const protocol::Pose& pose) {
  if (pose.frame.body == Frame::no_body) return glm::length(pose.motion.position - Position{});
  return world.bodies[pose.frame.body].ground.shape().locate(pose.motion.position).height;
}

glm::dvec3 up_at(const World& world, const protocol::Pose& pose) {
  if (!pose.frame.spinning || is_in_space(world.ephemeris(), pose.frame, pose.motion))
    return pose.motion.rotation * glm::dvec3(0.0, 0.0, 1.0);
  const Shape& shape = world.bodies[pose.frame.body].ground.shape();
  return shape.up(shape.locate(pose.motion.position).site);
}

std::vector<double> ground_heights(const World& world, std::span<const protocol::Pose> poses) {
  std::map<int, std::pair<std::vector<Site>, std::vector<std::size_t>>> groups;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    if (!poses[k].frame.spinning) continue;
    const Ground& ground = world.bodies[poses[k].frame.body].ground;
    const Location location = ground.shape().locate(poses[k].motion.position);
    if (location.height > ground.height_bounds().high + 10.0 || !ground.shape().contains(location.site)) continue;
    auto& [sites, indices] = groups[poses[k].frame.body];
    sites.push_back(location.site);
    indices.push_back(k);
  }
  std::vector<double> all(poses.size(), -HUGE_VAL);
  for (const auto& [body, group] : groups) {
    const std::vector<double> heights = world.bodies[body].ground.heights(group.first);
    for (std::size_t k = 0; k < heights.size(); ++k) all[group.second[k]] = heights[k];
  }
  return all;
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

protocol::Pose dropped_to_ground(const World& world, protocol::Pose pose) {
  const glm::dvec3 up = up_at(world, pose);
  pose.motion = {pose.motion.position, pose.motion.rotation};
  // The ray starts inside the player's own capsule, which it therefore passes through.
  std::array<Cast, 1> cast{
      {{.frame = pose.frame, .origin = pose.motion.position + up * 0.3, .direction = -up, .sea = true}}};
  std::array<CastHit, 1> hit;
  cast_at_objects(world.ephemeris(), world.objects, cast, hit);
  cast_at_ground(world.ephemeris(), cast, hit);
  if (hit[0].what != CastHit::What::nothing) pose.motion.position = hit[0].position;
  return lifted_to_ground(world, pose);
}

bool is_path_blocked(const MoveContext& context, Frame frame, const Motion& from, const Position& to,
                     const ObjectId& except) {
  const World& world = context.world;
  Surroundings& surroundings = context.surroundings;
  const glm::dvec3 way = (to - Position{}) - (from.position - Position{});
  const double length = glm::length(way);
  surroundings.cover(world, frame, from.position, to, 2.0 * probe_height);
  if (length < 1e-4 || surroundings.is_empty()) return false;

  const glm::dvec3 up = up_at(world, {frame, from});
  const glm::dvec3 start = up * probe_height;
  bool by_scatter = false;
  const auto is_clear = [&](const glm::dvec3& first, const glm::dvec3& last) {
    const double range = glm::distance(first, last);
    const glm::dvec3 direction = (last - first) / range;
    bool clear = true;
    surroundings.for_each_piece(
        world, from.position, first, last - first, probe_radius,
        [&](const Object& object) {
          return !(except && (object.id == except || object.parent.id == except)) &&
                 context.trails.is_settled(object.id);
        },
        [&](const Convex& piece, const ObjectId& id) {
          const std::optional<SweepHit> hit = piece.sweep(first, direction, range, probe_radius);
          // A player may leave what was built around it.
          if (!hit || glm::dot(hit->normal, direction) >= 0.0 || piece.gap(start).distance < 0.0) return;
          clear = false;
          by_scatter |= id.is_scatter();
        });
    return clear;
  };
  const auto has_way = [&] {
    if (is_clear(start, start + way)) return true;
    // Between two moves, an honest player may have slid around something, or jumped over it.
    const glm::dvec3 across = glm::cross(way, up);
    const glm::dvec3 side = glm::length(across) > 1e-6 ? glm::normalize(across) : axes_around(up)[0];
    const double reach = std::min(length / 2, max_detour);
    for (const double along : {0.5, 0.25, 0.75}) {
      for (const glm::dvec3& detour :
           {side * reach / 2.0, side * -reach / 2.0, side * reach, side * -reach, up * std::min(reach, 1.0),
            glm::cross(side, way / length) * reach,
            glm::cross(side, way / length) * -std::min(reach, probe_height - probe_radius)}) {
        const glm::dvec3 middle = start + way * along + detour;
        if (glm::dot(middle - start - way * along, up) <= 1.0 && is_clear(start, middle) &&
            is_clear(middle, start + way))
          return true;
      }
    }
    return false;
  };
  if (is_clear(start, start + way)) return false;
  surroundings.cover(world, frame, from.position, to, 2.0 * probe_height + std::min(length / 2, max_detour));
  if (has_way()) return false;
  if (!by_scatter) return true;
  // The scatter may have been cleared since it was found, or may have come back too recently for the client to know.
  const auto has_way_on = [&](const Ground& ground) {
    surroundings.find_scatter(ground);
    return has_way();
  };
  const bool is_open =
      has_way_on(world.bodies[frame.body].ground) || context.history.any_recent(frame.body, has_way_on);
  surroundings.forget();
  return !is_open;
}

}  // namespace stillpoint::engine::server
