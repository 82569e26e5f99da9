// The functions of `Site` for its sensors and the sun.

#include <algorithm>

#include "api/world/camera_state.h"
#include "api/world/site_state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "base/space/attitude.h"
#include "ground/query/ray_cast.h"
#include "world/query/horizon_search.h"
#include "world/query/lidar.h"
#include "world/query/pinhole.h"

namespace stillpoint {
namespace {

/// The least error of a horizon, in radians.
constexpr double finest_horizon = 1e-5;
/// A point on the ground must not hide the sky from itself, so its rays begin this much higher.
constexpr double lift = 1e-3;
constexpr int sun_strips = 8;
constexpr int sun_rounds = 8;

/// The world as one call of a sensor sees it. If the sensor can meet objects, this holds the world's read lock for as
/// long as it lives, so that all its rays see them at one moment.
class SensedWorld {
 public:
  SensedWorld(const SiteState& site, const Targets& targets) : site_(site), lock_(site.world->read()) {
    ground_ = site.ground();
    targets_ = {site.body,
                targets.sea,
                targets.scatter,
                targets.objects && !site.world->world.objects.indexes().empty(),
                to_engine(targets.ignore),
                targets.stone_ids};
  }

  /// Passes through the pose's carrier, if it has one.
  void ride(const Pose& pose) { targets_.carrier = to_engine(pose.carrier); }
  /// Call this once the poses and the time have been read.
  void unlock_unless_needed() {
    if (!targets_.objects) lock_.unlock();
  }
  [[nodiscard]] const engine::Shape& shape() const { return ground_->body.ground.shape(); }

  /// Casts rays, and shortens each to its hit. It is thread-safe.
  [[nodiscard]] std::vector<engine::SensorHit> sense(std::span<engine::Ray> rays) const {
    std::vector<engine::SensorHit> hits(rays.size());
    const engine::World& world = site_.world->world;
    if (targets_.objects) sense_objects(world.ephemeris(), world.objects, targets_, rays, hits);
    sense_ground(ground_->body.ground, targets_, rays, hits);
    bool complete = true;
    for (std::size_t k = 0; k < rays.size() && ground_->edit_check; ++k)
      complete &= ground_->edit_check->has_or_requests_along(site_.body, shape(), rays[k], 0.0);
    if (!complete) EditCheck::throw_pending();
    return hits;
  }

  /// Casts `count` rays that `make(k)` gives, and calls `adjust(k, ray, hit)` before it stores each hit.
  template <class Make, class Adjust>
  [[nodiscard]] Returns returns(std::size_t count, const Make& make, const Adjust& adjust) const {
    Returns all{std::vector<double>(count), std::vector<Vec3>(count), std::vector<What>(count),
                std::vector<std::uint64_t>(count), std::vector<ScatterKind>(count)};
    site_.world->workers.for_each_part(count, [&](std::size_t start, std::size_t size) {
      std::vector<engine::Ray> rays;
      rays.reserve(size);
      for (std::size_t k = start; k < start + size; ++k) rays.push_back(make(k));
      for (std::size_t k = start; engine::SensorHit & hit : sense(rays)) {
        adjust(k, rays[k - start], hit);
        all.distance[k] = hit.distance;
        all.normal[k] = to_public(hit.normal * site_.frame.body_from_site);
        all.what[k] = static_cast<What>(hit.what);
        all.kind[k] = hit.kind;
        all.id[k++] = hit.id;
      }
    });
    return all;
  }

  [[nodiscard]] engine::BlockTest block_test() const {
    return [this](std::span<engine::Ray> rays, std::span<std::uint8_t> blocked) {
      // These rays are long, so even a few are worth a thread.
      site_.world->workers.for_each_part(
          rays.size(),
          [&](std::size_t start, std::size_t size) {
            for (const engine::SensorHit& hit : sense(rays.subspan(start, size)))
              blocked[start++] = hit.distance < HUGE_VAL ? 1 : 0;
          },
          16);
    };
  }

 private:
  const SiteState& site_;
  std::shared_lock<std::shared_mutex> lock_;
  std::shared_ptr<const GroundState> ground_;
  engine::SensorTargets targets_;
};

glm::dvec3 checked_sun(const SiteState& site, const Vec3& sun) {
  return site.frame.body_from_site * engine::check_direction("the sun's direction", to_engine(sun));
}

template <class Vector>
std::vector<float> flattened(const std::vector<glm::vec3>& vectors, const Vector& convert) {
  std::vector<float> numbers(3 * vectors.size());
  for (std::size_t k = 0; k < vectors.size(); ++k) {
    const glm::vec3 vector = convert(vectors[k]);
    for (int axis = 0; axis < 3; ++axis) numbers[3 * k + axis] = vector[axis];
  }
  return numbers;
}

}  // namespace

Pose Pose::at(const Vec3& position, const Quat& rotation) {
  return {engine::matrix_of({to_engine(position), engine::check_rotation("the rotation", to_engine(rotation))})};
}

Pose Pose::of_camera(const Vec3& position, const Attitude& attitude) {
  engine::check_length("the attitude", {attitude.heading, attitude.pitch, attitude.roll}, 1e15);
  return at(position, to_public(glm::quat_cast(engine::local_from_object(attitude) * engine::object_from_camera)));
}

Pinhole Pinhole::with_fov(double fov, int width, int height) {
  return engine::pinhole_of(
      {engine::check_range("the field of view", fov, engine::min_fov, engine::max_fov), width, height});
}

std::vector<Vec3> Pinhole::project(const Pose& pose, std::span<const Vec3> points) const {
  const engine::PinholeModel model(*this);
  const engine::SensorPose placed = engine::pose_of_matrix(pose.matrix);
  std::vector<Vec3> pixels;
  pixels.reserve(points.size());
  for (const Vec3& point : points) {
    const glm::dvec3 own = glm::conjugate(placed.rotation) * (to_engine(point) - placed.position);
    pixels.push_back(to_public(glm::dvec3(model.project(own).value_or(glm::dvec2(NAN)), own.z)));
  }
  return pixels;
}

Lidar Lidar::spinning(int channels, int columns, double lowest, double highest) {
  return engine::spinning_lidar(channels, columns, lowest, highest);
}

Lidar Lidar::named(std::string_view name) { return engine::named_lidar(name); }

Lidar Lidar::altimeter() {
  return {.directions = {{0.0, 0.0, -1.0}}, .range = unlimited, .tolerance = 0.0, .spread = 0.0};
}

Returns Site::cast(std::span<const Vec3> origins, std::span<const Vec3> directions, const CastOptions& options) const {
  if (origins.size() != 1 && origins.size() != directions.size())
    engine::throw_error("there are {} origins for {} directions: give as many, or one", origins.size(),
                        directions.size());
  engine::check_range("the range", options.range, 0.0, unlimited);
  engine::check_tolerance(options.tolerance, options.spread);
  SensedWorld world(*state_, options.targets);
  world.unlock_unless_needed();
  const auto make = [&](std::size_t k) -> engine::Ray {
    try {
      return {state_->point_in_body(origins[origins.size() == 1 ? 0 : k]),
              state_->frame.body_from_site * engine::check_direction("the direction", to_engine(directions[k])),
              options.range, options.tolerance, options.spread};
    } catch (const Error& error) {
      engine::throw_error("ray {}: {}", k, error.what());
    }
  };
  return world.returns(directions.size(), make, [](auto&&...) {});
}

Returns Site::scan(const Lidar& lidar, const Pose& pose, const ScanOptions& options) const {
  const double period = engine::check_range("the period", lidar.period, 0.0, 3600.0);
  SensedWorld world(*state_, options.targets);
  const engine::LidarSweep sweep(lidar, state_->pose_in_body(pose),
                                 state_->pose_in_body(options.end.value_or(pose), period), options.seed);
  world.ride(pose);
  world.unlock_unless_needed();
  std::vector<Vec3> points(lidar.directions.size());
  Returns returns = world.returns(
      points.size(), [&](std::size_t beam) { return sweep.ray(beam); },
      [&](std::size_t beam, const engine::Ray& ray, engine::SensorHit& hit) {
        sweep.measure(beam, hit);
        points[beam] =
            to_public(hit.distance < HUGE_VAL ? state_->frame.from_body(ray.at(hit.distance)) : glm::dvec3(NAN));
      });
  returns.point = std::move(points);
  return returns;
}

Picture Site::render(const Pinhole& camera, const Pose& pose, const PictureOptions& options) const {
  const engine::Lens lens = engine::PinholeModel(camera).covering_lens();
  engine::check_range("the number of samples", options.samples, 1, engine::RenderOptions::max_samples);
  if (options.exposure) engine::check_range("the exposure", *options.exposure, 0.0, 1e12);
  WorldState& world = *state_->world;
  CameraState& state = CameraState::of(world);
  auto lock = world.read();
  const engine::SensorPose placed = state_->pose_in_body(pose);
  // An eye has y up and looks along -z.
  const glm::dmat3 axes = glm::mat3_cast(placed.rotation);
  engine::DrawList list = state.compose(
      state_->body_frame(), {engine::Position{} + placed.position, {axes[0], -axes[1], -axes[2]}, lens},
      options.sun ? std::optional(checked_sun(*state_, *options.sun)) : std::nullopt, to_engine(options.unseen));
  for (engine::PlacedModel& model : list.object_models) model.only_shadow = model.id == to_engine(pose.carrier);
  // The picture is in the frame of the nearest body, which may not be the site's.
  const glm::mat3 to_site = glm::transpose(state_->frame.body_from_site) * glm::dmat3(axes[0], -axes[1], -axes[2]) *
                            glm::transpose(list.eye.body_from_eye);
  lock.unlock();

  engine::CameraImage image = state.caster.render(
      *world.workers.executor(), list, {.samples = options.samples, .shadows = options.shadows},
      {options.color, options.radiance, true, true, true, options.sea, options.exposure, options.stone_ids}, {},
      camera);
  return {std::move(image.color.rgb),
          flattened(image.radiance, std::identity()),
          std::move(image.depth.meters),
          flattened(image.normals, [&](const glm::vec3& normal) { return to_site * normal; }),
          std::move(image.what),
          std::move(image.ids),
          std::move(image.kinds)};
}

Vec3 Site::sun() const {
  const auto lock = state_->world->read();
  return to_public(
      state_->world->world.ephemeris().sun(state_->body_frame(), engine::Position{} + state_->frame.origin) *
      state_->frame.body_from_site);
}

std::vector<double> Site::horizon(const Vec3& point, std::span<const double> azimuths,
                                  const HorizonOptions& options) const {
  const glm::dvec3 origin = state_->point_in_body({point.x, point.y, point.z + lift});
  engine::check_range("the spread", options.spread, 0.0, 1.0);
  for (const double azimuth : azimuths) engine::check_range("an azimuth", azimuth, -1e15, 1e15);
  SensedWorld world(*state_, options.targets);
  world.unlock_unless_needed();
  const auto ray_at = [&](std::size_t k, double x) -> engine::Ray {
    return {origin, state_->frame.body_from_site * engine::local_direction(azimuths[k], 180.0 * x - 90.0), HUGE_VAL,
            0.0, options.spread};
  };
  const int rounds = std::ilogb(engine::pi / std::max(options.spread, finest_horizon)) + 2;
  std::vector<double> elevations = engine::find_horizons(azimuths.size(), rounds, ray_at, world.block_test());
  for (double& elevation : elevations) elevation = 180.0 * elevation - 90.0;
  return elevations;
}

std::vector<double> Site::sunlight(std::span<const Vec3> points, const SunlightOptions& options) const {
  engine::check_range("the spread", options.spread, 0.0, 1.0);
  SensedWorld world(*state_, options.targets);
  const engine::Ephemeris ephemeris = state_->world->world.ephemeris();
  const engine::Position origin = engine::Position{} + state_->frame.origin;
  const glm::dvec3 sun = options.sun ? checked_sun(*state_, *options.sun) : ephemeris.sun(state_->body_frame(), origin);
  const double radius = ephemeris.sun_radius(state_->body_frame(), origin);
  world.unlock_unless_needed();
  std::vector<engine::Ray> rays;
  rays.reserve(points.size());
  for (const Vec3& point : points)
    rays.push_back({state_->point_in_body({point.x, point.y, point.z + lift}), sun, HUGE_VAL, 0.0, options.spread});
  return visible_shares(world.shape(), rays, radius, sun_strips, sun_rounds, world.block_test());
}

}  // namespace stillpoint
