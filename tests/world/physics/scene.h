#pragma once

#include <gmock/gmock.h>

#include "support/worlds.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::test {

/// A world and its simulation. Objects are placed on the world's last body.
struct Scene {
  explicit Scene(World opened) : world(std::move(opened)), simulation(world) {}
  explicit Scene(const std::string& keys) : Scene(world_from("format = 1\n[[body]]\n" + keys)) {}

  [[nodiscard]] const Body& body() const { return world.bodies.back(); }
  [[nodiscard]] const Shape& shape() const { return body().ground.shape(); }

  /// Adds an object `altitude` meters above the ground. Its velocity is given as east, north and up.
  ObjectId add(const Coordinates& where, double altitude, Object object, const Attitude& attitude = {}) {
    const Site site = shape().site(where);
    const glm::dmat3 axes = shape().body_from_local(where);
    object.frame = {static_cast<int>(world.bodies.size()) - 1, true};
    object.motion = {shape().position({site, body().ground.height(site) + altitude}),
                     glm::quat_cast(axes * local_from_object(attitude)), axes * object.motion.velocity,
                     object.motion.spin};
    return simulation.add(object);
  }

  [[nodiscard]] const Object& at(const ObjectId& id) const { return world.objects.at(id); }
  [[nodiscard]] glm::dvec3 point(const ObjectId& id) const { return at(id).motion.position - Position{}; }
  [[nodiscard]] double above_ground(const glm::dvec3& point) const {
    const Location location = shape().locate(point);
    return location.height - body().ground.height(location.site);
  }
  [[nodiscard]] double above_ground(const ObjectId& id) const { return above_ground(point(id)); }

  /// Returns the least distance from the object to the exact ground, by brute force. It is negative if they overlap.
  [[nodiscard]] double clearance(const ObjectId& id) const {
    const Object& object = at(id);
    const Site middle = shape().locate(point(id)).site;
    const glm::dmat3 axes = axes_around(shape().up(middle));
    constexpr int half = 60;
    std::vector<Site> sites;
    for (int j = -half; j <= half; ++j) {
      for (int i = -half; i <= half; ++i)
        sites.push_back({middle.at + axes * glm::dvec3(i, j, 0) * (object.bounding_radius() / half)});
    }
    std::vector<double> heights(sites.size());
    body().ground.heights(sites, heights);
    double least = HUGE_VAL;
    for (std::size_t k = 0; k < sites.size(); ++k) {
      least = std::min(least, object.signed_distance(shape().point({sites[k], heights[k]}) - point(id)).distance);
    }
    return least;
  }

  /// Returns a random place that is not under water.
  [[nodiscard]] Coordinates random_land(Random& random) const {
    const Coordinates where = random_coordinates(shape(), random);
    return body().ground.water(shape().site(where)).depth() > -5 ? random_land(random) : where;
  }

  /// Calls `check()` after each step.
  template <class Check>
  void run(double seconds, const Check& check) {
    for (int step = 0; step < seconds * 60 - 0.5 && !testing::Test::HasFatalFailure(); ++step) {
      simulation.step();
      check();
    }
  }

  World world;
  Simulation simulation;
};

inline Object ball(double radius, const glm::dvec3& velocity = {}, double mass = 1.0) {
  return {.motion = {.velocity = velocity}, .shape = {.radius = radius}, .mobility = Mobility::dynamic, .mass = mass};
}

inline Object box(const glm::dvec3& size, Mobility mobility, const glm::dvec3& velocity = {}, double mass = 10.0) {
  return {.motion = {.velocity = velocity},
          .shape = {.form = Form::box, .size = size},
          .mobility = mobility,
          .mass = mobility == Mobility::dynamic ? mass : 0.0};
}

inline Object walker(double speed) {
  return {.shape = {.radius = 0.3}, .mobility = Mobility::walker, .control = {{0.0, speed, 0.0}}};
}

/// A wall of ground 100 m high and as wide at its foot, running north and south through 0, 0.
inline constexpr const char* ridge =
    "layer = [{ kind = 'flatten', path = [[-0.2, 0], [0.2, 0]], width = 1, falloff = 50, height = 100 }]\n";

}  // namespace stillpoint::engine::test
