#include "graphics/scene/chase_camera.h"

#include "base/space/trigonometry.h"
#include "ground/query/ray_cast.h"

namespace stillpoint::engine {
namespace {

/// The eye is this many bounding radii from the vehicle, and looks down by this many degrees.
constexpr double distance_in_radii = 3.0;
constexpr double default_pitch = -14.0;
constexpr double steepest_pitch = 85.0;
/// The time constants, in seconds, with which the eye follows a turn and a jolt.
constexpr double turn_lag = 0.4;
constexpr double jolt_lag = 0.1;
/// Behind a vehicle that drives or flies forward, a swung camera comes back after this many seconds.
constexpr double return_seconds = 2.0;
constexpr double eye_clearance = 0.5;

}  // namespace

void ChaseCamera::adjust(const glm::dvec2& look, double zoom) {
  if (look != glm::dvec2(0.0)) idle_seconds_ = 0.0;
  look_ = {std::remainder(look_.x + look.x, 360.0),
           glm::clamp(look_.y + look.y, -steepest_pitch - default_pitch, steepest_pitch - default_pitch)};
  zoom_ = glm::clamp(zoom_ * std::pow(0.85, zoom), 0.4, 100.0);
}

void ChaseCamera::follow(const World& world, const Object& vehicle, const Motion& motion, double seconds,
                         WorldTransform& transform) {
  const glm::dvec3 point = motion.position - Position{};
  const Body* const body = vehicle.frame.spinning ? &world.bodies[vehicle.frame.body] : nullptr;
  const glm::dvec3 up =
      body != nullptr ? body->ground.shape().up(body->ground.shape().locate(point).site) : glm::normalize(point + 1e-9);
  const glm::dvec3 forward = motion.rotation * glm::dvec3(0.0, 1.0, 0.0);
  if (std::exchange(frame_, vehicle.frame) != vehicle.frame)
    std::tie(heading_, smooth_velocity_) = std::pair(forward, motion.velocity);
  const auto share = [&](double lag) { return 1.0 - std::exp(-seconds / lag); };
  // A nose that points straight up or down has no heading, and then the camera keeps its own.
  heading_ += forward * share(turn_lag);
  heading_ -= up * glm::dot(heading_, up);
  heading_ = glm::length(heading_) > 1e-6 ? glm::normalize(heading_) : axes_around(up)[0];
  smooth_velocity_ = glm::mix(smooth_velocity_, motion.velocity, share(jolt_lag));
  idle_seconds_ += seconds;
  const bool goes_forward =
      vehicle.vehicle && vehicle.vehicle->torque == 0.0 && glm::dot(motion.velocity, forward) > 2.0;
  if (idle_seconds_ > return_seconds && goes_forward) look_ *= 1.0 - share(1.0);

  const double radius = vehicle.bounding_radius();
  const glm::dmat3 axes =
      glm::dmat3(glm::cross(heading_, up), heading_, up) * local_from_eye({look_.x, default_pitch + look_.y});
  const glm::dvec3 jolt = (smooth_velocity_ - motion.velocity) * jolt_lag;
  const glm::dvec3 target = up * (0.4 * radius) + jolt * (0.3 * radius / std::max(glm::length(jolt), 0.3 * radius));
  double distance = distance_in_radii * radius * zoom_;
  if (body != nullptr) {
    const Ray ray{point + target, axes[2], distance + eye_clearance, 0.2};
    std::optional<GroundHit> hit;
    cast_rays(body->ground, {&ray, 1}, {&hit, 1});
    if (hit) distance = std::max(hit->distance - eye_clearance, std::min(distance, 1.5 * radius));
  }
  Position eye = motion.position + (target + axes[2] * distance);
  if (body != nullptr && body->ground.shape().contains(body->ground.shape().locate(eye).site)) {
    // It follows a vehicle under water only once that has gone well under.
    const double sunk = std::min(body->altitude(motion.position) + radius, 0.0);
    const Location location = body->ground.shape().locate(eye);
    const double clearance =
        std::min(body->altitude(eye) - 4.0 * sunk, location.height - body->ground.height(location.site));
    eye = eye + up * std::max(eye_clearance - clearance, 0.0);
  }
  const glm::dvec3 back = glm::normalize((eye - motion.position) - target);
  transform.center_on(vehicle.frame, eye, glm::mat3_cast(rotation_between(axes[2], back)) * axes);
}

}  // namespace stillpoint::engine
