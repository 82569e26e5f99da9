// Walkers against the ground. All of one body's are sampled together, so that they fill the vector lanes.

#include <algorithm>

#include "base/space/trigonometry.h"
#include "ground/query/ray_march.h"
#include "world/physics/flight.h"
#include "world/physics/walker.h"

namespace stillpoint::engine::physics {
namespace {

constexpr int ring = 6;
constexpr int samples = ring + 1;
constexpr double sine = 0.8660254037844386;
constexpr std::array<glm::dvec2, ring> ring_directions{
    {{1.0, 0.0}, {0.5, sine}, {-0.5, sine}, {-1.0, 0.0}, {-0.5, -sine}, {0.5, -sine}}};

/// One walker's step.
struct Stride {
  Stride(const Shape& shape, RigidBody& actor) : walker(&actor), from(actor.point()) {
    const WalkerSettings& walker_settings = actor.object->walker_settings;
    const SinCos limit = sin_cos(walker_settings.max_slope);
    steepest = limit.sin / limit.cos;
    // On the steepest slope that it may climb, the ground this far off is one step higher.
    reach = std::clamp(walker_settings.step_height / steepest, 0.1, 2.0);
    rise = std::max(walker_settings.step_height, reach * steepest);
    const Location start = shape.locate(from);
    height = start.height;
    const glm::dvec3 up = shape.up(start.site);
    const glm::dvec3 forward = actor.motion().rotation * glm::dvec3(0.0, 1.0, 0.0);
    const glm::dvec3 right = glm::normalize(glm::cross(forward, up));
    axes = {glm::cross(up, right), -right, up};
  }

  RigidBody* walker;
  glm::dvec3 from;
  double height;
  glm::dmat3 axes{1.0};  ///< Forward, left and up.
  double steepest;
  double reach;
  double rise;
  Location to;
};

/// The ground around the end of a stride.
struct Surroundings {
  Surroundings(const Stride& stride, const double* heights) : ground(heights[ring]), around(heights) {
    for (int k = 0; k < ring; ++k) {
      gradient += ring_directions[k] * ((heights[k] - ground) / (stride.reach * ring / 2));
      range.include(heights[k]);
    }
    steep = glm::length(gradient) > stride.steepest;
  }

  double ground;
  const double* around;
  glm::dvec2 gradient{0.0};
  Range range = Range::none();
  bool steep;
};

/// The level direction into whatever bars a stride, if anything does.
std::optional<glm::dvec2> obstacle(const Stride& stride, const Surroundings& near, const glm::dvec2& way) {
  const bool airborne = stride.walker->footing == Footing::none || stride.walker->support;
  const double base = airborne ? std::max(near.ground, stride.to.height) : near.ground;
  if (near.steep && near.range.high > base + stride.rise / 2 && glm::dot(near.gradient, way) > 0.0) {
    return glm::normalize(near.gradient);
  }
  glm::dvec2 into(0.0);
  for (int k = 0; k < ring; ++k) {
    const double excess = near.around[k] - base - stride.rise;
    if (excess > 1e-3 && glm::dot(ring_directions[k], way) > 0.1 * glm::length(way))
      into += ring_directions[k] * excess;
  }
  if (into != glm::dvec2(0.0)) return glm::normalize(into);
  const double climb = near.ground - std::max(stride.height, stride.to.height);
  if (climb > stride.rise + stride.steepest * glm::length(way)) return glm::normalize(way);
  return std::nullopt;
}

void set_down(const Stride& stride, const Surroundings& near, double run) {
  RigidBody& walker = *stride.walker;
  glm::dvec3& velocity = walker.motion().velocity;
  const glm::dvec3 up = stride.axes[2];
  const double above = stride.to.height - near.ground;
  const bool on_ground = walker.footing != Footing::none && !walker.support;
  const bool slides =
      near.steep && near.range.high > near.ground + stride.rise / 2 && near.range.low < near.ground - stride.rise / 2;
  walker.footing = Footing::none;
  if (above > (on_ground ? stride.rise + stride.steepest * run : 0.0)) return;
  walker.travel -= up * above;
  const glm::dvec3 normal = slides ? glm::normalize(stride.axes * glm::dvec3(-near.gradient, 1.0)) : up;
  // A jump that meets rising ground goes on.
  if (!on_ground && !walker.support && glm::dot(velocity, normal) > 0.0) return;
  walker.footing = slides ? Footing::sliding : Footing::standing;
  const double pressed = -glm::dot(velocity, normal);
  velocity += normal * pressed;
  // Never so much as to hold it on a slope that it may not stand on.
  const double friction = slides ? std::min(walker.object->material.friction, 0.9 * glm::length(near.gradient)) : 0.0;
  velocity -= no_longer_than(velocity, friction * std::max(pressed, 0.0));
}

/// The ring sees no farther than its reach, so a longer stride looks ahead with a ray from the knee.
void look_ahead(const Ground& ground, std::span<const Stride> strides) {
  std::vector<Ray> rays;
  std::vector<const Stride*> owners;
  for (const Stride& stride : strides) {
    const double length = glm::length(stride.walker->travel);
    if (length <= stride.reach) continue;
    rays.push_back({stride.from + stride.axes[2] * stride.rise, stride.walker->travel / length, length});
    owners.push_back(&stride);
  }
  std::vector<std::optional<GroundHit>> hits(rays.size());
  cast_rays(ground, rays, hits);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (const auto& hit = hits[k])
      owners[k]->walker->travel = rays[k].direction * std::max(hit->distance - owners[k]->reach / 2, 0.0);
  }
}

}  // namespace

void follow_ground(const Ground& ground, std::span<RigidBody* const> walkers) {
  const Shape& shape = ground.shape();
  std::vector<Stride> strides;
  for (RigidBody* walker : walkers) strides.emplace_back(shape, *walker);
  look_ahead(ground, strides);

  // A barred stride slides along the obstacle; barred again, it stays where it is.
  std::vector<Site> sites;
  std::vector<double> heights;
  for (int round = 0; !strides.empty(); ++round) {
    sites.clear();
    for (Stride& stride : strides) {
      stride.to = shape.locate(stride.from + stride.walker->travel);
      for (const glm::dvec2& direction : ring_directions) {
        sites.push_back({stride.to.site.at + stride.axes * glm::dvec3(direction * stride.reach, 0.0)});
      }
      sites.push_back(stride.to.site);
    }
    heights.resize(sites.size());
    ground.heights(sites, heights);

    std::size_t barred = 0;
    for (std::size_t k = 0; k < strides.size(); ++k) {
      const Stride& stride = strides[k];
      RigidBody& walker = *stride.walker;
      if (!shape.holds(stride.to.site)) {
        walker.footing = Footing::none;
        continue;
      }
      const Surroundings near(stride, &heights[k * samples]);
      const glm::dvec2 way(walker.travel * stride.axes);
      const auto into = round < 2 && glm::length(way) > 1e-9 ? obstacle(stride, near, way) : std::nullopt;
      if (!into || (round == 1 && glm::dot(*into, way) < 0.2 * glm::length(way))) {
        set_down(stride, near, glm::length(way));
        continue;
      }
      const glm::dvec3 direction = stride.axes * glm::dvec3(round == 0 ? *into : glm::normalize(way), 0.0);
      for (glm::dvec3* vector : {&walker.travel, &walker.motion().velocity}) {
        *vector -= direction * std::max(glm::dot(*vector, direction), 0.0);
      }
      strides[barred++] = stride;
    }
    strides.erase(strides.begin() + static_cast<std::ptrdiff_t>(barred), strides.end());
  }
}

}  // namespace stillpoint::engine::physics
