// The functions of `Site` for its frame and its ground.

#include "api/world/site_state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "ground/scatter/scatter_search.h"
#include "world/site/site_ground.h"

namespace stillpoint {
namespace {

constexpr double max_grid_points = 1 << 28;

std::shared_ptr<const SiteState> make_site(const World& world, const Coordinates& where, const SiteOptions& options) {
  const Ground ground = world.ground(options.body);
  const double height =
      engine::check_range("the height", options.height ? *options.height : ground.height(where), -1e13, 1e13);
  return std::make_shared<SiteState>(
      SiteState{WorldState::of(world), options.body, {GroundState::of(ground)->body.ground.shape(), where, height}});
}

/// Returns the ground's height at each of `count` places, which `place(k)` gives.
template <class Place>
std::vector<double> heights_at(const SiteState& site, std::size_t count, const Place& place) {
  const std::shared_ptr<const GroundState> state = site.ground();
  std::vector<double> heights(count);
  site.world->workers.for_each_part(count, [&](std::size_t start, std::size_t size) {
    std::vector<glm::dvec2> points(size);
    for (std::size_t k = 0; k < size; ++k) points[k] = place(start + k);
    site.frame.ground_heights(state->body.ground, points, std::span(heights).subspan(start, size));
    for (std::size_t k = 0; k < size && state->edit_check; ++k) {
      const glm::dvec3 point = site.frame.to_body(glm::dvec3(points[k], heights[start + k]));
      state->require_edits(std::array{state->body.ground.shape().locate(point).site});
    }
  });
  return heights;
}

}  // namespace

glm::dvec3 SiteState::point_in_body(const Vec3& point) const {
  return frame.to_body(engine::check_length("the point", to_engine(point), 1e13));
}

engine::SensorPose SiteState::pose_in_body(const Pose& pose, double seconds) const {
  const engine::SensorPose own = engine::pose_of_matrix(pose.matrix);
  if (pose.carrier == ObjectId{}) return frame.to_body(own);
  const engine::Object& carrier = world->world.objects.at(to_engine(pose.carrier));
  const engine::Motion motion = world->world.ephemeris().convert(carrier.motion, carrier.frame, body_frame());
  const glm::dquat rotation = engine::rotation_by(motion.spin * seconds) * motion.rotation;
  // The velocity is that of the center of mass, about which the carrier turns.
  const glm::dvec3 center = seconds == 0.0 ? glm::dvec3(0.0) : world->simulation.center_of(carrier.id);
  return {(motion.position - engine::Position{}) + motion.velocity * seconds + motion.rotation * center +
              rotation * (own.position - center),
          rotation * own.rotation};
}

Site::Site(const World& world, const Coordinates& where, const SiteOptions& options)
    : state_(make_site(world, where, options)) {}

Location Site::origin() const {
  Coordinates where = state_->frame.where;
  if (!state_->ground()->body.ground.shape().flat()) where.lon = std::remainder(where.lon, 360.0);
  return {where, state_->frame.height};
}

Motion Site::motion(const Pose& pose) const {
  const auto lock = state_->world->read();
  const engine::SensorPose placed = state_->pose_in_body(pose);
  return {{state_->body}, to_public(engine::Position{} + placed.position), to_public(placed.rotation)};
}

Pose Site::pose(const Motion& motion) const {
  const Motion own = WorldState::handle(state_->world).convert(motion, {state_->body});
  return {matrix_of(state_->frame.from_body(
      engine::SensorPose{to_engine(own.position) - engine::Position{}, to_engine(own.rotation)}))};
}

std::vector<Location> Site::locations(std::span<const Vec3> points) const {
  const engine::Shape shape = state_->ground()->body.ground.shape();
  std::vector<Location> locations;
  locations.reserve(points.size());
  for (const Vec3& point : points) {
    const engine::Location location = shape.locate(state_->point_in_body(point));
    locations.push_back({shape.coordinates(location.site), location.height});
  }
  return locations;
}

std::vector<Vec3> Site::points(std::span<const Location> locations) const {
  const engine::Shape shape = state_->ground()->body.ground.shape();
  std::vector<Vec3> points;
  points.reserve(locations.size());
  for (const auto& [where, height] : locations) {
    const glm::dvec3 point = shape.point({shape.site(where), engine::check_range("the height", height, -1e13, 1e13)});
    points.push_back(to_public(state_->frame.from_body(point)));
  }
  return points;
}

Vec3 Site::gravity(const Vec3& point) const {
  const glm::dvec3 at = state_->point_in_body(point);
  const auto lock = state_->world->read();
  return to_public(state_->world->world.ephemeris().acceleration(state_->body_frame(), at, glm::dvec3(0.0)) *
                   state_->frame.body_from_site);
}

double Site::height(double east, double north) const { return heights(std::array{EastNorth{east, north}}).front(); }

std::vector<double> Site::heights(std::span<const EastNorth> places) const {
  return heights_at(*state_, places.size(), [&](std::size_t k) { return glm::dvec2(places[k].east, places[k].north); });
}

std::vector<double> Site::heights(const SiteGrid& grid) const {
  engine::check_range("the spacing", grid.spacing, 1e-6, 1e9);
  const double columns = engine::check_range("the number of columns", grid.columns, 1.0, max_grid_points);
  const double rows = engine::check_range("the number of rows", grid.rows, 1.0, std::floor(max_grid_points / columns));
  return heights_at(*state_, static_cast<std::size_t>(columns * rows),
                    [&](std::size_t k) { return engine::grid_point(grid, k); });
}

std::vector<SiteInstance> Site::scatter(double radius, const EastNorth& center) const {
  engine::check_range("the radius", radius, 0.0, unlimited);
  const std::shared_ptr<const GroundState> state = state_->ground();
  const engine::Shape& shape = state->body.ground.shape();
  const engine::SiteFrame& frame = state_->frame;
  const glm::dvec2 middle(center.east, center.north);
  const auto [site, reach] =
      engine::SiteGround{state->body.ground, state->index, frame, state->workers}.disc_around(center, radius);
  const std::vector<engine::ScatterInstance> all = scatter_around(state->body.ground, site, reach);
  state->require_edits({&site, 1}, reach);
  std::vector<SiteInstance> found;
  for (const engine::ScatterInstance& instance : all) {
    const engine::SensorPose pose =
        frame.from_body(engine::SensorPose{shape.point({instance.site, instance.height}), instance.rotation(shape)});
    if (glm::distance(glm::dvec2(pose.position), middle) > radius) continue;
    found.push_back({scatter_id(state_->body, instance.rule, instance.slot),
                     instance.kind,
                     instance.variant,
                     to_public(pose.position),
                     to_public(pose.rotation),
                     to_public(instance.public_scale()),
                     {instance.color.r, instance.color.g, instance.color.b},
                     public_key(state->body.ground.definition(), instance.rule, instance.slot).first});
  }
  return found;
}

}  // namespace stillpoint
