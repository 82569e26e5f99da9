#include "world/physics/walker.h"

#include <algorithm>
#include <utility>

#include "base/space/trigonometry.h"
#include "world/physics/flight.h"

namespace stillpoint::engine::physics {
namespace {

/// The share of its acceleration that a walker has in the air.
constexpr double air_control = 0.2;

glm::dvec3 own_up(const RigidBody& actor) { return actor.motion().rotation * glm::dvec3(0.0, 0.0, 1.0); }

/// Whether a walker's sole can rest on another object, which it touches at `point`, given from its feet.
bool is_foothold(const RigidBody& walker, const Object& other, const glm::dvec3& point, const glm::dvec3& normal) {
  const Object& own = *walker.object;
  const glm::dvec3 up = own_up(walker);
  const double least_level = sin_cos(own.walker_settings.max_slope).cos;
  if (other.mobility > Mobility::dynamic) return false;
  if (glm::dot(normal, up) >= least_level) return true;
  if (other.yields() && other.mass < own.mass) return false;

  // An edge will do, if just beyond it there is a top that is low enough and level enough.
  const glm::dvec3 inward = glm::normalize(up * glm::dot(normal, up) - normal + 1e-12);
  const double above = own.walker_settings.step_height + 0.005 - glm::dot(point, up);
  const glm::dvec3 start = (own.motion.position - other.motion.position) + point + inward * 0.01 + up * above;
  if (above <= 0.0) return false;
  const std::optional<SweepHit> top =
      first_touch(-up, above + skin, [&](double down) { return other.gap(start - up * down); });
  return top && top->distance > 0.0 && glm::dot(top->normal, up) >= least_level;
}

}  // namespace

void steer_walker(const Ephemeris& ephemeris, RigidBody& walker, const Object* support, double seconds) {
  Object& object = *walker.object;
  Motion& motion = object.motion;
  const glm::dvec3 up = up_of(ephemeris, walker);
  const bool standing = walker.footing == Footing::standing;
  double turn = -object.control.turn;
  if (standing) walker.carried = glm::dvec3(0.0);
  if (standing && support != nullptr) {
    const glm::dvec3 arm = motion.position - support->motion.position;
    // Along the chord, or a turning platform would fling it slowly outward.
    walker.carried = support->motion.velocity + (rotation_by(support->motion.spin * seconds) * arm - arm) / seconds;
    turn += glm::dot(support->motion.spin, up);
  }
  // Carried along upright, with no north in it, so that a pole is like any other place.
  motion.rotation =
      glm::normalize(rotation_by(up * (turn * seconds)) * rotation_between(own_up(walker), up) * motion.rotation);
  motion.spin = glm::dvec3(0.0);

  const glm::dvec3 wish = walker.carried + motion.rotation * glm::dvec3(glm::dvec2(object.control.velocity), 0.0);
  const glm::dvec3 lack = wish - motion.velocity;
  const double grip = standing ? 1.0 : walker.footing == Footing::none && object.frame.spinning ? air_control : 0.0;
  motion.velocity +=
      no_longer_than(lack - up * glm::dot(lack, up), object.walker_settings.acceleration * grip * seconds);
  const double jump = std::exchange(object.control.jump, 0.0);
  if (standing) motion.velocity += up * (glm::dot(lack, up) + jump);
  if (standing && jump > 0.0) walker.footing = Footing::none;
  if (walker.footing != Footing::standing) fly(ephemeris, walker, seconds);
}

void steer_flyer(const Ephemeris& ephemeris, RigidBody& flyer, double seconds) {
  Motion& motion = flyer.motion();
  const Control& control = flyer.object->control;
  motion.rotation = glm::normalize(rotation_by(up_of(ephemeris, flyer) * (-control.turn * seconds)) * motion.rotation);
  motion.velocity = motion.rotation * control.velocity;
  motion.spin = glm::dvec3(0.0);
  if (!flyer.object->frame.spinning) return;
  // Level flight stays level: it turns with the body's curve, and moves along the chord.
  const Shape& shape = ephemeris.bodies[flyer.object->frame.body].ground.shape();
  glm::dvec3 turn(0.0);
  for (int round = 0; round < 2; ++round) {
    const Site there = shape.locate(flyer.point() + rotation_by(turn / 2.0) * motion.velocity * seconds).site;
    turn = turn_of(rotation_between(up_of(ephemeris, flyer), shape.up(there)));
  }
  motion.spin = no_longer_than(turn / seconds, Object::max_spin);
  motion.velocity = rotation_by(turn / 2.0) * motion.velocity;
}

void fit_contacts(const RigidBody& walker, const RigidBody& other, bool walker_is_first,
                  std::vector<Contact>& contacts) {
  if (!walker.is(Mobility::walker) || walker.footing != Footing::standing) return;
  const glm::dvec3 up = own_up(walker);
  std::vector<Contact> walls;
  for (Contact contact : contacts) {
    const glm::dvec3 normal = walker_is_first ? contact.normal : -contact.normal;
    const double upward = glm::dot(normal, up);
    // Where the two will touch, as seen from the feet now.
    const glm::dvec3 on_walker =
        -normal * walker.solid.radius + up * (upward > 0.0 ? walker.solid.radius : walker.object->shape.height);
    const glm::dvec3 point =
        contact.ahead
            ? on_walker - normal * contact.gap
            : walker.object->lift() + (walker_is_first ? contact.arm : contact.other_arm) - normal * contact.gap;
    if (upward > 0.0 && is_foothold(walker, *other.object, point, normal)) continue;
    const double level = std::sqrt(std::max(1.0 - upward * upward, 0.0));
    if (level > 0.2) {
      contact.normal = (contact.normal - up * glm::dot(contact.normal, up)) / level;
      contact.gap /= level;
    } else if (!other.object->yields()) {
      continue;
    }
    walls.push_back(contact);
  }
  contacts = std::move(walls);
}

double step_onto_objects(const Objects& objects, RigidBody& walker, bool was_standing) {
  const Object& own = *walker.object;
  const glm::dvec3 up = own_up(walker);
  const double step = std::max(own.walker_settings.step_height, skin);
  const double radius = walker.solid.radius;
  // On the ground, only what is higher counts.
  const double drop = walker.footing != Footing::none ? 0.0 : was_standing ? step : 0.002;
  double rise = -drop;
  walker.support = {};
  const auto try_on = [&](const Object& other) {
    const glm::dvec3 sole = (own.motion.position - other.motion.position) + walker.remainder + up * (radius + step);
    const std::optional<SweepHit> touch = first_touch(-up, step - rise, [&](double down) {
      const SurfaceDistance gap = other.gap(sole - up * down);
      return SurfaceDistance{gap.distance - radius, gap.normal};
    });
    if (!touch || touch->distance == 0.0) return;
    const glm::dvec3 point = up * (radius + step - touch->distance) - touch->normal * radius;
    if (!is_foothold(walker, other, point, touch->normal)) return;
    if (!was_standing && glm::dot(own.motion.velocity - other.motion.velocity, touch->normal) > 0.2) return;
    rise = step - touch->distance;
    walker.support = other.id;
  };
  objects.for_each_reaching(own.frame, own.motion.position, step + 2.0 * radius, [&](const ObjectId& id) {
    if (id != own.id && own.meets(objects.at(id))) try_on(objects.at(id));
  });
  for (const std::shared_ptr<Prop>& prop : walker.props) try_on(prop->object);
  if (!walker.support) return 0.0;
  walker.footing = Footing::standing;
  return rise;
}

}  // namespace stillpoint::engine::physics
