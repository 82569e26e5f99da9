#include "world/physics/wheels.h"

#include "base/space/trigonometry.h"
#include "world/physics/broad_phase.h"

namespace stillpoint::engine::physics {
namespace {

/// The surface under a wheel is sampled again after it has moved this many meters.
constexpr double surface_sample_distance = 2.0;
/// The ground is sampled at these shares of the radius ahead of the hub, and then on both sides of it.
constexpr std::array<double, 5> profile{-0.8, -0.4, 0.0, 0.4, 0.8};
constexpr std::size_t samples_per_wheel = profile.size() + 2;
/// A suspension cannot bear on a surface whose normal has less than this cosine with its axis.
constexpr double min_alignment = 0.3;
constexpr double standard_gravity = 9.81;

/// A wheel as it hangs free. Its hub is relative to the vehicle's position.
struct Hanging {
  glm::dvec3 hub;
  glm::dvec3 forward;
  glm::dvec3 axis;  ///< The direction in which the suspension rises.
};

/// A surface that would press a wheel up by `compression`.
struct Footprint {
  double compression = -HUGE_VAL;
  glm::dvec3 normal{0.0};
  Obstacle obstacle;
};

/// Fits a plane to the ground under a wheel, and raises it until the wheel clears every sample. `heights` are relative
/// to the hub, and `level` has the axes right, forward and up.
Footprint ground_footprint(const Wheel& wheel, const Hanging& hanging, const glm::dmat3& level,
                           std::array<double, samples_per_wheel> heights) {
  const double middle = heights[profile.size() / 2];
  const double too_high = wheel.travel + wheel.radius / 2;
  if (middle > too_high) return {};
  // A wall or a drop beside the wheel is no part of the slope that it stands on.
  for (double& height : heights) height = height > too_high ? middle : std::max(height, middle - wheel.radius);
  glm::dvec2 slope((heights[profile.size() + 1] - heights[profile.size()]) / (2.0 * wheel.radius), 0.0);
  double mean = 0.0;
  double hub = -HUGE_VAL;
  for (std::size_t k = 0; k < profile.size(); ++k) {
    slope.y += heights[k] * profile[k] / (1.6 * wheel.radius);
    mean += heights[k] / profile.size();
    hub = std::max(hub, heights[k] + wheel.radius * std::sqrt(1.0 - profile[k] * profile[k]));
  }
  const glm::dvec3 own = glm::normalize(glm::dvec3(-slope, 1.0));
  const glm::dvec3 normal = level * own;
  const double alignment = glm::dot(normal, hanging.axis);
  if (alignment < min_alignment) return {};
  return {std::max(hub, mean + wheel.radius / own.z) * own.z / alignment, normal};
}

/// Lowers a sphere as large as the wheel from the bump stop onto the objects, rocks and plants around the vehicle.
void meet_obstacles(const RigidBody& vehicle, const Wheel& wheel, const Hanging& hanging, Footprint& footprint) {
  const double above = wheel.travel + wheel.radius / 2;
  const double range = above + speculative_margin;
  const glm::dvec3 from = hanging.hub + hanging.axis * above;
  const glm::dvec3 axle = glm::cross(hanging.forward, hanging.axis);
  for_each_nearby_piece(
      vehicle, from, hanging.axis * -range, wheel.radius, [&](const Convex& piece, const Obstacle& obstacle) {
        if (obstacle.owner != nullptr &&
            (obstacle.owner->depth > vehicle.depth || obstacle.owner->object->mobility > Mobility::dynamic))
          return;
        const std::optional<SweepHit> hit = piece.sweep(from, -hanging.axis, range, wheel.radius);
        if (!hit || hit->distance == 0.0 || above - hit->distance <= footprint.compression) return;
        if (glm::dot(hit->normal, hanging.axis) >= min_alignment && std::abs(glm::dot(hit->normal, axle)) < 0.7)
          footprint = {above - hit->distance, hit->normal, obstacle};
      });
}

/// Samples the ground under all wheels of a vehicle in one batch.
std::vector<Footprint> ground_footprints(const Ground& ground, RigidBody& vehicle, std::span<const Hanging> hangings) {
  const std::vector<Wheel>& wheels = vehicle.object->vehicle->wheels;
  const Shape& shape = ground.shape();
  const glm::dvec3& up = vehicle.zenith;
  std::vector<Site> sites;
  std::vector<std::pair<double, glm::dmat3>> hubs;
  for (std::size_t k = 0; k < wheels.size(); ++k) {
    const Location hub = shape.locate(vehicle.point() + hangings[k].hub);
    const glm::dvec3 right = glm::cross(hangings[k].forward, up);
    const glm::dmat3 level = glm::length(right) > 1e-6
                                 ? glm::dmat3(glm::normalize(right), glm::cross(up, glm::normalize(right)), up)
                                 : axes_around(up);
    hubs.emplace_back(hub.height, level);
    // A site is on the datum, so an offset at the wheel's height is scaled to it.
    const double radius = wheels[k].radius / (1.0 + hub.height * shape.curvature());
    for (const double ahead : profile) sites.push_back({hub.site.at + level[1] * (ahead * radius)});
    for (const double side : {-radius, radius}) sites.push_back({hub.site.at + level[0] * side});
  }
  const std::vector<double> heights = ground.heights(sites);

  std::vector<Footprint> footprints(wheels.size());
  std::vector<Site> unknown;
  std::vector<RigidBody::Tire*> tires;
  for (std::size_t k = 0; k < wheels.size(); ++k) {
    const Site& middle = sites[k * samples_per_wheel + profile.size() / 2];
    if (!shape.contains(middle)) continue;
    std::array<double, samples_per_wheel> own{};
    for (std::size_t n = 0; n < own.size(); ++n) own[n] = heights[k * samples_per_wheel + n] - hubs[k].first;
    footprints[k] = ground_footprint(wheels[k], hangings[k], hubs[k].second, own);
    RigidBody::Tire& tire = vehicle.tires[k];
    if (footprints[k].compression < -speculative_margin ||
        (tire.surface_point && glm::distance(*tire.surface_point, middle.at) < surface_sample_distance))
      continue;
    tire.surface_point = middle.at;
    unknown.push_back(middle);
    tires.push_back(&tire);
  }
  std::vector<Surface> surfaces(unknown.size());
  if (!unknown.empty()) ground.surfaces(unknown, surfaces);
  for (std::size_t k = 0; k < tires.size(); ++k) {
    const SurfaceMaterial& material = (*ground.definition().materials)[static_cast<int>(surfaces[k].type)];
    tires[k]->surface = {material.tire_grip, material.rolling_resistance};
  }
  return footprints;
}

WheelContact contact_of(RigidBody& vehicle, std::size_t index, const Hanging& hanging, const Footprint& footprint) {
  const Object& object = *vehicle.object;
  const Wheel& wheel = object.vehicle->wheels[index];
  RigidBody* const other = footprint.obstacle.owner;
  const glm::dvec3& normal = footprint.normal;
  const glm::dvec3 point =
      hanging.hub + hanging.axis * std::min(footprint.compression, wheel.travel) - normal * wheel.radius;
  WheelContact contact{&vehicle, other != nullptr ? other->root : nullptr, footprint.obstacle.id, index,
                       vehicle.arm_to(point)};
  if (other != nullptr) contact.other_arm = other->arm_to(point - vehicle.offset_to(*other));
  contact.normal = normal;
  contact.forward = glm::normalize(glm::cross(normal, glm::cross(hanging.forward, hanging.axis)));
  contact.compression = std::min(footprint.compression, wheel.travel);
  contact.clearance = (wheel.travel - footprint.compression) * glm::dot(normal, hanging.axis);

  const double mass = object.mass / static_cast<double>(object.wheels.size());
  contact.stiffness = wheel.stiffness > 0.0 ? wheel.stiffness : 3.0 * mass * standard_gravity / wheel.travel;
  contact.damping = 2.0 * wheel.damping * std::sqrt(contact.stiffness * mass);
  // A damper has a relief valve, without which a stone would throw a fast vehicle into the air.
  contact.max_damping_force = contact.stiffness * wheel.travel;

  glm::dvec2 surface = (footprint.obstacle.id ? RigidBody::Tire() : vehicle.tires[index]).surface;
  // An object with the default friction is as good as rock.
  if (other != nullptr) surface.x = std::min(other->object->material.friction / ContactMaterial().friction, 1.0);
  contact.friction = wheel.friction * surface.x;
  contact.resistance = surface.y + object.control.brake * wheel.brake * contact.friction;
  const glm::dvec3 under = other != nullptr ? other->root->velocity_at(contact.other_arm) : glm::dvec3(0.0);
  const double speed = std::abs(glm::dot(vehicle.velocity_at(contact.arm) - under, contact.forward));
  contact.drive = object.control.throttle *
                  std::min(wheel.drive / wheel.radius, wheel.power > 0.0 ? wheel.power / speed : HUGE_VAL);
  return contact;
}

}  // namespace

void find_wheel_contacts(const Ground* ground, RigidBody& vehicle, std::vector<WheelContact>& contacts) {
  Object& object = *vehicle.object;
  const std::vector<Wheel>& wheels = object.vehicle->wheels;
  const glm::dmat3 axes = glm::mat3_cast(object.motion.rotation);
  std::vector<Hanging> hangings;
  for (std::size_t k = 0; k < wheels.size(); ++k) {
    object.wheels[k] = {wheels[k].position, wheels[k].steer * object.control.steer, object.wheels[k].angle};
    const SinCos steer = sin_cos(object.wheels[k].steer);
    hangings.push_back({axes * vector_of(wheels[k].position), axes * glm::dvec3(steer.sin, steer.cos, 0.0), axes[2]});
  }
  std::vector<Footprint> footprints =
      ground != nullptr ? ground_footprints(*ground, vehicle, hangings) : std::vector<Footprint>(wheels.size());
  for (std::size_t k = 0; k < wheels.size(); ++k) {
    meet_obstacles(vehicle, wheels[k], hangings[k], footprints[k]);
    if (footprints[k].compression >= -speculative_margin) {
      contacts.push_back(contact_of(vehicle, k, hangings[k], footprints[k]));
    } else {
      vehicle.tires[k].impulses = {};
    }
  }
}

void finish_wheel(const WheelContact& contact, double seconds) {
  Object& object = *contact.first->object;
  const Wheel& wheel = object.vehicle->wheels[contact.wheel];
  const std::array<double, 4>& impulses = contact.first->tires[contact.wheel].impulses;
  glm::dvec3 velocity = contact.first->velocity_at(contact.arm);
  if (contact.second != nullptr) velocity -= contact.second->velocity_at(contact.other_arm);
  WheelState& state = object.wheels[contact.wheel];
  state.position.z += std::max(contact.compression, 0.0);
  const double turned = glm::dot(velocity, contact.forward) * seconds / wheel.radius / radians_per_degree;
  state.angle = std::fmod(std::fmod(state.angle + turned, 360.0) + 360.0, 360.0);
  state.load = (impulses[0] + impulses[1]) / seconds;
  state.slip = std::abs(glm::dot(velocity, glm::cross(contact.forward, contact.normal)));
}

}  // namespace stillpoint::engine::physics
