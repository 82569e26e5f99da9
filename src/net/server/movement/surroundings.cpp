#include "net/server/movement/surroundings.h"

#include "ground/scatter/scatter_search.h"
#include "world/physics/time_step.h"

namespace stillpoint::engine::server {
namespace {

/// A search reaches this many meters ahead of the path, and this many to its sides.
constexpr double lookahead = 6.0;
constexpr double side_margin = 1.5;
constexpr WorldTime object_refresh = std::chrono::seconds(1);
/// The scatter along a longer move is not searched to its end.
constexpr double max_scatter_path = 200.0;

}  // namespace

void Surroundings::cover(const World& world, Frame frame, const Position& from, const Position& to, double radius) {
  const auto holds = [&](const glm::dvec3& point) {
    return glm::distance(nearest_on_segment(start_, way_, point), point) + radius <= radius_;
  };
  const bool covers = frame == frame_ && holds(from - Position{}) && holds(to - Position{});
  if (covers && std::chrono::abs(world.time - searched_) < object_refresh) return;
  if (!covers) {
    frame_ = frame;
    start_ = from - Position{};
    way_ = (to - Position{}) - start_;
    if (const double length = glm::length(way_); length > 1e-3) way_ *= 1.0 + lookahead / length;
    radius_ = radius + side_margin;
    scatter_.clear();
    if (frame.spinning && world.ephemeris().is_low({to}, frame, 0.0)) find_scatter(world.bodies[frame.body].ground);
  }
  searched_ = world.time;
  objects_.clear();
  const auto index = world.objects.indexes().find(frame);
  if (index == world.objects.indexes().end()) return;
  // Offsets are from the start of the capsule.
  index->second.search(
      Position{} + start_,
      [&](const glm::dvec3& low, const glm::dvec3& high, double reach) {
        const glm::dvec3 center = (low + high) / 2.0;
        return glm::distance(nearest_on_segment({}, way_, center), center) <=
               glm::distance(low, center) + reach + radius_;
      },
      [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
        if (glm::distance(nearest_on_segment({}, way_, offset), offset) > entry.reach + radius_) return;
        const Object& object = world.objects.at(entry.id);
        static const Object player{.network = {.player = true}};
        if (player.collides_with(object) && !object.filter.trigger && !protocol::yields_to_players(object))
          objects_.push_back(entry.id);
      });
}

void Surroundings::find_scatter(const Ground& ground) {
  scatter_.clear();
  if (ground.definition().scatter.empty()) return;
  const double length = glm::length(way_);
  std::array<Probe, 1> probe{
      {{{start_, length > 1e-3 ? way_ / length : Ray().direction, std::min(length, max_scatter_path)}, radius_}}};
  search_scatter(ground, probe, [&](std::size_t /*probe*/, const ScatterInstance& instance) {
    physics::add_scatter_colliders(ground.shape(), instance, scatter_);
  });
}

}  // namespace stillpoint::engine::server
