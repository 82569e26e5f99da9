// Buoyancy and drag.

#include "base/space/trigonometry.h"
#include "world/physics/forces.h"
#include "world/physics/physics_state.h"

namespace stillpoint::engine::physics {
namespace {

constexpr double sea_density = 1025.0;
constexpr double fresh_density = 1000.0;
/// The water is sampled again after a rigid body has moved this many meters, on dry ground and in water.
constexpr double dry_sample_distance = 0.5;
constexpr double wet_sample_distance = 0.1;
/// The damping ratio of a floating object's bobbing and rocking, which stands for the waves that it makes.
constexpr double wave_damping = 0.25;
/// The rate, per second, at which water stops a slow object. Quadratic drag alone would never quite do so.
constexpr double viscous_rate = 0.05;

/// The part of a shape that is under water.
struct Displacement {
  double volume = 0.0;
  glm::dvec3 moment{0.0};   ///< The volume times its centroid.
  double waterplane = 0.0;  ///< The area in which the shape cuts the surface.

  void add_sphere(const Convex& sphere, const glm::dvec3& up, double depth) {
    const double radius = sphere.radius;
    const double height = std::min(depth + radius, 2.0 * radius);
    const double cap = pi * height * height * (radius - height / 3);
    const double disc = pi * height * (2.0 * radius - height);
    volume += cap;
    moment += sphere.center * cap - up * (disc * disc / (4.0 * pi));
    waterplane += disc;
  }

  /// Sums the tetrahedra between a point on the surface and the parts of the faces that are under it. The waterplane
  /// closes the solid, and adds no volume because that point lies in it.
  void add_polyhedron(const Convex& piece, const glm::dvec3& up, double depth) {
    const auto [solid, scale] = piece.polyhedron();
    const double fill = piece.volume() / (solid->volume * scale.x * scale.y * scale.z);
    const glm::dvec3 own_up = up * piece.axes;
    for (const Polyhedron::Face& face : solid->faces) {
      std::array<glm::dvec3, Polyhedron::max_vertices + 1> wet;  // NOLINT(*-member-init): only `count` are read.
      std::size_t count = 0;
      for (std::size_t k = 0; k < face.corners.size(); ++k) {
        const glm::dvec3 from = solid->vertices[face.corners[k]] * scale - own_up * depth;
        const glm::dvec3 to = solid->vertices[face.corners[(k + 1) % face.corners.size()]] * scale - own_up * depth;
        const double above = glm::dot(from, own_up);
        const double next_above = glm::dot(to, own_up);
        if (above < 0.0 && count < wet.size()) wet[count++] = from;
        if ((above < 0.0) != (next_above < 0.0) && count < wet.size())
          wet[count++] = glm::mix(from, to, above / (above - next_above));
      }
      for (std::size_t k = 2; k < count; ++k) {
        const glm::dvec3 front = glm::cross(wet[k - 1] - wet[0], wet[k] - wet[0]) * fill;
        const double share = glm::dot(front, wet[0]) / 6.0;
        volume += share;
        moment += (piece.center + up * depth + piece.axes * (wet[0] + wet[k - 1] + wet[k]) / 4.0) * share;
        waterplane -= glm::dot(front, own_up) / 2;
      }
    }
  }

  /// `depth` is that of the piece's center.
  void add(const Convex& piece, const glm::dvec3& up, double depth) {
    if (depth <= -piece.outer_radius()) return;
    if (depth >= piece.outer_radius()) {
      volume += piece.volume();
      moment += piece.center * piece.volume();
    } else if (piece.is_sphere()) {
      add_sphere(piece, up, depth);
    } else {
      add_polyhedron(piece, up, depth);
    }
  }
};

double drag_coefficient(const Object& object) {
  if (object.drag) return *object.drag;
  // A walker's capsule is twice as wide as the person that it stands for.
  if (object.mobility == Mobility::walker) return 0.45;
  return object.shape.form == Form::sphere ? 0.47 : object.shape.form == Form::box ? 1.05 : 0.8;
}

/// Returns the area of an object's outline along a unit direction. Parts that hide each other count twice, up to the
/// outline of the box around them all.
double frontal_area(const Object& object, const glm::dvec3& direction) {
  const glm::dvec3 own = glm::conjugate(object.motion.rotation) * direction;
  if (!object.shape.geometry) return object.shape.convex().projected_area(own);
  double area = 0.0;
  for (const Convex& piece : object.shape.geometry->pieces) area += piece.projected_area(own);
  return std::min(area, Convex::of(RoundedBox{object.shape.bounds().size() / 2.0}).projected_area(own));
}

/// Returns the vector v for which v (1 + linear + quadratic |v|) is `unresisted`.
glm::dvec3 resisted(const glm::dvec3& unresisted, double linear, double quadratic) {
  const double half = (1.0 + linear) / 2;
  return unresisted / (half + std::sqrt(half * half + quadratic * glm::length(unresisted)));
}

/// Applies the drag of a fluid that covers `share` of the rigid body. `flat_area` is its waterplane.
void apply_drag(RigidBody& rigid_body, double density, const glm::dvec3& flow, double share,
                const glm::dvec3& flat_area, double linear, double seconds) {
  Motion& motion = rigid_body.motion();
  const double coefficient = drag_coefficient(*rigid_body.object);
  if (coefficient == 0.0) return;
  const double factor = 0.5 * density * coefficient * rigid_body.inverse_mass * seconds;
  const glm::dvec3 relative = motion.velocity - flow;
  if (const double speed = glm::length(relative); speed > 0.0) {
    const double area = std::max(share * frontal_area(*rigid_body.object, relative / speed),
                                 std::abs(glm::dot(flat_area, relative)) / speed);
    motion.velocity = flow + resisted(relative, linear, factor * area);
  }
  if (!rigid_body.is(Mobility::dynamic)) return;
  // A turning sphere pushes nothing aside, so only the friction of its skin slows it.
  const double swept = rigid_body.volume * share * (rigid_body.object->shape.form == Form::sphere ? 0.02 : 1.0);
  motion.spin = resisted(motion.spin, 10.0 * linear, factor * swept);
}

void apply_buoyancy(const Ephemeris& ephemeris, RigidBody& rigid_body, const Fluids& fluids, double seconds) {
  Displacement displaced;
  rigid_body.object->for_each_convex({}, {}, {}, HUGE_VAL, [&](const Convex& piece) {
    displaced.add(piece, fluids.up, fluids.depth_at(piece.center));
  });
  if (!(displaced.volume > 0.0)) return;
  rigid_body.submerged = std::min(displaced.volume / rigid_body.volume, 1.0);
  const double gravity =
      std::max(-glm::dot(ephemeris.acceleration(rigid_body.frame(), rigid_body.point(), {}), fluids.up), 0.0);
  const double weight = fluids.water_density * gravity;
  rigid_body.apply_impulse(fluids.up * (weight * displaced.volume * seconds),
                           displaced.moment / displaced.volume - rigid_body.center_offset());

  // The waterplane makes a spring, whose phase advances by this much in a step.
  const double phase = std::sqrt(weight * std::max(displaced.waterplane, 0.0) * rigid_body.inverse_mass) * seconds;
  const double kept = 1.0 / (1.0 + phase * (2.0 * phase + 2.0 * wave_damping));
  Motion& motion = rigid_body.motion();
  motion.velocity -= fluids.up * (glm::dot(motion.velocity, fluids.up) * (1.0 - kept));
  motion.spin = glm::mix(fluids.up * glm::dot(motion.spin, fluids.up), motion.spin, kept);
  const double linear =
      viscous_rate * seconds * std::min(fluids.water_density * displaced.volume * rigid_body.inverse_mass, 1.0);
  apply_drag(rigid_body, fluids.water_density, fluids.current, rigid_body.submerged, fluids.up * displaced.waterplane,
             linear, seconds);
}

}  // namespace

Fluids::Fluids(const Ephemeris& ephemeris, const RigidBody& rigid_body) {
  if (!rigid_body.frame().spinning || rigid_body.is_sheltered()) return;
  const Water& water = rigid_body.water;
  air_density = engine::air_density(ephemeris.bodies[rigid_body.frame().body], rigid_body.location.height);
  water_density = water.kind == WaterKind::sea ? sea_density : fresh_density;
  // Over dry ground, the level is that of the water nearby, which a large object may reach into.
  if (rigid_body.low) depth = water.level - rigid_body.location.height;
  up = rigid_body.zenith;
  current = water.flow;
}

void sample_water(std::span<const Body> bodies, std::span<RigidBody* const> rigid_bodies) {
  const auto needs_sample = [&](RigidBody& rigid_body) {
    if (!rigid_body.is_pushable() || !rigid_body.low) return false;
    const double limit = rigid_body.submerged > 0.0 ? wet_sample_distance : dry_sample_distance;
    return !rigid_body.water_point || glm::distance(*rigid_body.water_point, rigid_body.point()) > limit;
  };
  for (const auto& [body, group] : group_by_body(rigid_bodies, needs_sample)) {
    const Ground& ground = bodies[body].ground;
    std::vector<Site> sites;
    for (const RigidBody* rigid_body : group) sites.push_back(rigid_body->location.site);
    std::vector<Water> waters(sites.size());
    const bool varies = ground.has_inland_water();
    if (varies) ground.waters(sites, waters);
    for (std::size_t k = 0; k < group.size(); ++k) {
      if (!varies) waters[k] = {.level = ground.sea_at(sites[k]), .kind = WaterKind::sea};
      group[k]->water = ground.shape().contains(sites[k]) ? waters[k] : Water();
      group[k]->water_point = group[k]->point();
    }
  }
}

void apply_fluids(const Ephemeris& ephemeris, RigidBody& rigid_body, const Fluids& fluids, double seconds) {
  rigid_body.submerged = 0.0;
  if (fluids.depth > -rigid_body.reach && rigid_body.is(Mobility::dynamic))
    apply_buoyancy(ephemeris, rigid_body, fluids, seconds);
  if (fluids.air_density == 0.0) return;
  const glm::dvec3 before = rigid_body.motion().velocity;
  apply_drag(rigid_body, fluids.air_density, {}, 1.0 - rigid_body.submerged, {}, 0.0, seconds);
  const glm::dvec3 change = rigid_body.motion().velocity - before;
  rigid_body.acceleration += change / seconds;
  rigid_body.flight_correction -= change * (seconds / 2);
}

}  // namespace stillpoint::engine::physics
