// The part of the character controller that follows the ground. All walkers on one body are sampled in one batch, so
// that they fill the SIMD lanes.

#include <algorithm>

#include "base/space/trigonometry.h"
#include "ground/query/ray_cast.h"
#include "world/physics/character_controller.h"
#include "world/physics/integrator.h"

namespace stillpoint::engine::physics {
namespace {

/// The ground is sampled at the corners of a hexagon around the feet, and then at its center.
constexpr int ring_size = 6;
constexpr int sample_count = ring_size + 1;
constexpr double sin_60 = 0.8660254037844386;
constexpr std::array<glm::dvec2, ring_size> ring_directions{
    {{1.0, 0.0}, {0.5, sin_60}, {-0.5, sin_60}, {-1.0, 0.0}, {-0.5, -sin_60}, {0.5, -sin_60}}};

/// On gentle ground, a walker goes this share of the ring's radius to either side of a point without looking around.
/// The probes for the next such stretch are at the second share.
constexpr double gentle_share = 0.36;
constexpr double probe_share = 1.36;

/// One walker's attempted move in this step.
struct Move {
  explicit Move(RigidBody& rigid_body) : walker(&rigid_body), from(rigid_body.point()) {
    const WalkerSettings& walker_settings = rigid_body.object->walker_settings;
    const SinCos limit = sin_cos(walker_settings.max_slope);
    max_gradient = limit.sin / limit.cos;
    // At this radius, the steepest walkable slope rises by one step height.
    ring_radius = std::clamp(walker_settings.step_height / max_gradient, 0.1, 2.0);
    max_rise = std::max(walker_settings.step_height, ring_radius * max_gradient);
    height = rigid_body.location.height;
    const glm::dvec3& up = rigid_body.zenith;
    const glm::dvec3 forward = rigid_body.motion().rotation * glm::dvec3(0.0, 1.0, 0.0);
    const glm::dvec3 side = glm::cross(forward, up);
    const glm::dvec3 right = glm::dot(side, side) > 1e-12 ? glm::normalize(side) : axes_around(up)[0];
    axes = {glm::cross(up, right), -right, up};
  }

  RigidBody* walker;
  glm::dvec3 from;
  double height;
  glm::dmat3 axes{1.0};  ///< The columns are forward, left and up.
  double max_gradient;   ///< The steepest walkable slope, as rise over run.
  double ring_radius;
  double max_rise;  ///< The greatest rise within the ring that the walker can climb.
  Location to;
};

/// The ground heights at the end of a move, and the plane that fits them best.
struct GroundRing {
  GroundRing(const Move& move, const double* heights) : ground(heights[ring_size]), around(heights) {
    for (int k = 0; k < ring_size; ++k) {
      gradient += ring_directions[k] * ((heights[k] - ground) / (move.ring_radius * ring_size / 2));
      range.include(heights[k]);
    }
    steep = glm::length(gradient) > move.max_gradient;
  }

  double ground;
  const double* around;
  glm::dvec2 gradient{0.0};
  Range range = Range::none();
  bool steep;
};

/// Returns the horizontal direction into the obstacle that blocks a move by the horizontal `offset`, if there is one.
std::optional<glm::dvec2> find_obstacle(const Move& move, const GroundRing& ring, const glm::dvec2& offset) {
  const bool airborne = move.walker->ground_state == Footing::none || move.walker->support;
  const double base = airborne ? std::max(ring.ground, move.to.height) : ring.ground;
  if (ring.steep && ring.range.high > base + move.max_rise / 2 && glm::dot(ring.gradient, offset) > 0.0) {
    return glm::normalize(ring.gradient);
  }
  glm::dvec2 into(0.0);
  for (int k = 0; k < ring_size; ++k) {
    const double excess = ring.around[k] - base - move.max_rise;
    if (excess > 1e-3 && glm::dot(ring_directions[k], offset) > 0.1 * glm::length(offset))
      into += ring_directions[k] * excess;
  }
  if (into != glm::dvec2(0.0)) return glm::normalize(into);
  const double climb = ring.ground - std::max(move.height, move.to.height);
  if (climb > move.max_rise + move.max_gradient * glm::length(offset)) return glm::normalize(offset);
  return std::nullopt;
}

/// Snaps the end of a move to the ground if it is close enough, and sets the ground state. `run` is the horizontal
/// length of the move.
void snap_to_ground(const Move& move, const GroundRing& ring, double run) {
  RigidBody& walker = *move.walker;
  glm::dvec3& velocity = walker.motion().velocity;
  const glm::dvec3 up = move.axes[2];
  const double above = move.to.height - ring.ground;
  const bool on_ground = walker.ground_state != Footing::none && !walker.support;
  const bool slides = ring.steep && ring.range.high > ring.ground + move.max_rise / 2 &&
                      ring.range.low < ring.ground - move.max_rise / 2;
  walker.ground_state = Footing::none;
  if (above > (on_ground ? move.max_rise + move.max_gradient * run : 0.0)) return;
  walker.travel -= up * above;
  const glm::dvec3 normal = slides ? glm::normalize(move.axes * glm::dvec3(-ring.gradient, 1.0)) : up;
  // A jump continues if it meets rising ground.
  if (!on_ground && !walker.support && glm::dot(velocity, normal) > 0.0) return;
  walker.ground_state = slides ? Footing::sliding : Footing::standing;
  const double pressed = -glm::dot(velocity, normal);
  velocity += normal * pressed;
  // Friction is capped so that it cannot hold the walker on a slope that is too steep to stand on.
  const double friction = slides ? std::min(walker.object->material.friction, 0.9 * glm::length(ring.gradient)) : 0.0;
  velocity -= clamp_length(velocity, friction * std::max(pressed, 0.0));
}

/// Shortens moves that would pass through the ground. The ring detects nothing beyond its radius, so a longer move is
/// checked with a ray from knee height.
void clip_long_moves(const Ground& ground, std::span<const Move> moves) {
  std::vector<Ray> rays;
  std::vector<const Move*> owners;
  for (const Move& move : moves) {
    const double length = glm::length(move.walker->travel);
    if (length <= move.ring_radius) continue;
    rays.push_back({move.from + move.axes[2] * move.max_rise, move.walker->travel / length, length});
    owners.push_back(&move);
  }
  std::vector<std::optional<GroundHit>> hits(rays.size());
  cast_rays(ground, rays, hits);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (const auto& hit = hits[k])
      owners[k]->walker->travel = rays[k].direction * std::max(hit->distance - owners[k]->ring_radius / 2, 0.0);
  }
}

/// Moves the walkers that are on gentle ground, and returns the moves of the others. Most steps need only the height at
/// the feet. A walker that has left its `gentle_area` gets a new one ahead of it, if three probes there find no slope
/// or ledge that is near its limits.
std::vector<Move> follow_gentle_ground(const Ground& ground, std::span<RigidBody* const> walkers) {
  struct Stride {
    RigidBody* walker;
    double height;
    std::optional<terrain::Area> renewal;
  };
  const Shape& shape = ground.shape();
  std::vector<Move> moves;
  std::vector<Stride> strides;
  std::vector<Site> sites;
  for (RigidBody* walker : walkers) {
    const glm::dvec3 end = walker->point() + walker->travel;
    const terrain::Area& gentle = walker->gentle_area;
    const Location location = shape.locate(end);
    const double run = glm::length(walker->travel);
    if (walker->ground_state != Footing::standing || walker->support || gentle.radius <= run ||
        !shape.contains(location.site)) {
      moves.emplace_back(*walker);
      continue;
    }
    Stride& stride = strides.emplace_back(Stride{walker, location.height, {}});
    sites.push_back(location.site);
    if (glm::distance(gentle.center, end) < gentle.radius) continue;
    const glm::dvec3 ahead = run > 1e-9 ? walker->travel / run : axes_around(walker->zenith)[0];
    const glm::dvec3 aside = glm::cross(ahead, walker->zenith) * sin_60;
    stride.renewal = {end + ahead * (0.99 * gentle.radius), gentle.radius};
    for (const glm::dvec3& direction : {ahead, ahead / 2.0 + aside, ahead / 2.0 - aside})
      sites.push_back({location.site.at + direction * (gentle.radius * probe_share / gentle_share)});
  }
  const std::vector<double> heights = ground.heights(sites);
  for (const double* height = heights.data(); const auto& [walker, end_height, renewal] : strides) {
    const double feet = *height++;
    const double step = walker->object->walker_settings.step_height;
    bool is_gentle = std::abs(end_height - feet) <= step / 2;
    for (int probe = 0; renewal && probe < 3; ++probe) is_gentle &= std::abs(*height++ - feet) < 0.9 * step;
    if (!is_gentle) {
      moves.emplace_back(*walker);
      continue;
    }
    walker->gentle_area = renewal.value_or(walker->gentle_area);
    walker->travel -= walker->zenith * (end_height - feet);
    walker->motion().velocity -= walker->zenith * glm::dot(walker->motion().velocity, walker->zenith);
  }
  return moves;
}

}  // namespace

void follow_ground(const Ground& ground, std::span<RigidBody* const> walkers) {
  const Shape& shape = ground.shape();
  std::vector<Move> moves = follow_gentle_ground(ground, walkers);
  clip_long_moves(ground, moves);

  // A blocked move slides along the obstacle. If it is blocked again, the walker stays where it is.
  std::vector<Site> sites;
  std::vector<double> heights;
  for (int round = 0; !moves.empty(); ++round) {
    sites.clear();
    for (Move& move : moves) {
      move.to = shape.locate(move.from + move.walker->travel);
      for (const glm::dvec2& direction : ring_directions) {
        sites.push_back({move.to.site.at + move.axes * glm::dvec3(direction * move.ring_radius, 0.0)});
      }
      sites.push_back(move.to.site);
    }
    heights.resize(sites.size());
    ground.heights(sites, heights);

    std::size_t blocked = 0;
    for (std::size_t k = 0; k < moves.size(); ++k) {
      const Move& move = moves[k];
      RigidBody& walker = *move.walker;
      if (!shape.contains(move.to.site)) {
        walker.ground_state = Footing::none;
        continue;
      }
      const GroundRing ring(move, &heights[k * sample_count]);
      const glm::dvec2 offset(walker.travel * move.axes);
      const auto into = round < 2 && glm::length(offset) > 1e-9 ? find_obstacle(move, ring, offset) : std::nullopt;
      if (!into || (round == 1 && glm::dot(*into, offset) < 0.2 * glm::length(offset))) {
        snap_to_ground(move, ring, glm::length(offset));
        const bool gentle = !ring.steep && ring.range.high - ring.ground < 0.8 * move.max_rise;
        walker.gentle_area = {move.from + walker.travel, gentle ? gentle_share * move.ring_radius : 0.0};
        continue;
      }
      const glm::dvec3 direction = move.axes * glm::dvec3(round == 0 ? *into : glm::normalize(offset), 0.0);
      for (glm::dvec3* vector : {&walker.travel, &walker.motion().velocity}) {
        *vector -= direction * std::max(glm::dot(*vector, direction), 0.0);
      }
      moves[blocked++] = move;
    }
    moves.erase(moves.begin() + static_cast<std::ptrdiff_t>(blocked), moves.end());
  }
}

}  // namespace stillpoint::engine::physics
