#include "world/physics/simulation.h"

#include <algorithm>
#include <utility>

#include "base/checks.h"
#include "base/errors.h"
#include "base/interrupts.h"
#include "base/scoped_flag.h"
#include "base/space/trigonometry.h"
#include "world/physics/character_controller.h"
#include "world/physics/links.h"
#include "world/physics/time_step.h"

namespace stillpoint::engine {

using physics::RigidBody;

namespace {

/// Wakes what is around a rigid body that was teleported, and around all that it carries.
void settle_after_teleport(physics::PhysicsState& state, RigidBody& rigid_body) {
  rigid_body.moved = glm::dvec3(0.0);
  rigid_body.turned = no_rotation;
  state.wake(rigid_body);
  state.wake_around(*rigid_body.object);
  if (!rigid_body.is_pushable()) state.rails.note_obstacle(*rigid_body.object);
  for (const physics::JointLink* link : rigid_body.joints) {
    for (RigidBody* end : {link->first, link->second}) state.wake(*end);
  }
  for (RigidBody* child : rigid_body.children) settle_after_teleport(state, *child);
}

}  // namespace

Simulation::Simulation(World& world, int rate)
    : state_(world), rate_(static_cast<int>(check_range("the step rate", rate, 10, 10000))), start_(world.time) {
  for (const auto& [id, object] : world.objects.all()) {
    physics::link(state_, object);
    if (object.mobility != Mobility::fixed) activate(state_.rigid_bodies.at(id));
    if (!object.is_pushable()) state_.rails.note_obstacle(object);
  }
}

void Simulation::activate(RigidBody& rigid_body) {
  state_.wake(rigid_body);
  rigid_body.sleep_time = 0.0;
  const Ephemeris ephemeris = state_.world.ephemeris();
  rigid_body.low = rigid_body.frame().spinning && ephemeris.is_low(rigid_body.motion(), rigid_body.frame(), 0.0);
  if (rigid_body.is(Mobility::walker)) {
    const glm::dvec3 up = physics::upright_of(ephemeris, rigid_body, nullptr);
    rigid_body.motion().rotation = rotation_between(rigid_body.up(), up) * rigid_body.motion().rotation;
  }
  physics::depenetrate_from_ground(state_, std::array{&rigid_body});
  rigid_body.moved = glm::dvec3(0.0);
  rigid_body.turned = no_rotation;
}

void Simulation::enter(const Object& object) {
  physics::link(state_, object);
  if (object.mobility != Mobility::fixed) {
    RigidBody& rigid_body = state_.rigid_bodies.at(object.id);
    object.network.is_simulated_elsewhere() ? state_.broad_phase.update(rigid_body, {}) : activate(rigid_body);
  }
  if (!loading_) state_.world.clear_scatter_under(object.id);
  if (object.is_pushable()) return;
  state_.wake_around(object);
  state_.rails.note_obstacle(object);
}

void Simulation::leave(const Object& object) {
  physics::unlink(state_, object);
  state_.wake_around(object);
  state_.rails.forget_obstacle(object.id);
  RigidBody* const rigid_body = state_.rigid_bodies.find(object.id);
  if (rigid_body == nullptr) return;
  state_.broad_phase.remove(*rigid_body);
  if (std::exchange(rigid_body->awake, false)) std::erase(state_.awake, rigid_body);
}

ObjectId Simulation::add(Object object) {
  check_object(object, state_.world.bodies.size());
  const Object& added = state_.world.objects.add(std::move(object));
  enter(added);
  return added.id;
}

void Simulation::remove(const ObjectId& id) {
  // `id` may refer to the object's own member, so it is copied.
  const ObjectId removed = id;
  leave(state_.world.objects.at(removed));
  state_.rigid_bodies.erase(removed);
  state_.world.objects.remove(removed);
  if (!loading_) state_.world.clear_scatter_under(removed);
}

void Simulation::destroy(const ObjectId& id) {
  RigidBody& rigid_body = state_.rigid_bodies.at(id);
  while (!rigid_body.joints.empty()) {
    const physics::JointLink& link = *rigid_body.joints.back();
    physics::remove_joint(state_, {link.second->id(), link.number});
  }
  while (!rigid_body.children.empty()) {
    RigidBody& child = *rigid_body.children.back();
    child.is_attached() ? destroy(child.id()) : physics::set_parent(state_, child, nullptr);
  }
  remove(id);
}

void Simulation::change(Object object, const glm::dvec3& shift) {
  check_object(object, state_.world.bodies.size());
  RigidBody& rigid_body = state_.rigid_bodies.at(object.id);
  const Object& stored = *rigid_body.object;
  const bool same_mobility = object.mobility == stored.mobility;
  leave(stored);
  if (shift != glm::dvec3(0.0)) physics::shift_links(state_, object, shift);
  const glm::dvec3 center = rigid_body.center_offset() + object.motion.rotation * shift;
  state_.world.objects.replace(std::move(object));
  rigid_body.measure();
  rigid_body.forget_surroundings();
  rigid_body.motion().velocity = rigid_body.velocity_at(rigid_body.center_offset() - center);
  if (!same_mobility) {
    rigid_body.ground_state = Footing::none;
    rigid_body.support = {};
    rigid_body.target.reset();
    rigid_body.submerged = 0.0;
  }
  enter(stored);
}

void Simulation::place(const ObjectId& id, Frame frame, Motion motion) {
  const RigidBody& moved = state_.rigid_bodies.at(id);
  check_frame(frame, state_.world.bodies.size());
  check_motion(motion, moved.object->mobility);
  std::vector<std::pair<ObjectId, Motion>> followers;
  for (const RigidBody* other : physics::dragged_by_teleport(moved, frame, motion)) {
    const Motion seen = state_.world.ephemeris().convert(other->motion(), other->frame(), moved.frame());
    Motion relative = relative_to(moved.motion(), moved.center, seen);
    relative.velocity = relative.spin = glm::dvec3(0.0);
    followers.emplace_back(other->id(), motion_on(motion, moved.center, relative));
  }
  place_alone(id, frame, motion);
  for (const auto& [other, place] : followers) place_alone(other, frame, place);
}

void Simulation::place_alone(const ObjectId& id, Frame frame, Motion motion) {
  RigidBody& rigid_body = state_.rigid_bodies.at(id);
  Object& object = *rigid_body.object;
  check_frame(frame, state_.world.bodies.size());
  check_motion(motion, object.mobility);
  if (rigid_body.parent != nullptr && !state_.world.ephemeris().share_space(frame, object.frame)) set_parent(id, {});
  if (rigid_body.parent != nullptr) {
    motion = state_.world.ephemeris().convert(motion, frame, object.frame);
    frame = object.frame;
    if (rigid_body.is_attached())
      check_length("the way to the parent", motion.position - rigid_body.parent->motion().position,
                   ParentLink::max_distance);
  }
  state_.wake(rigid_body);
  const bool same_place = frame == object.frame && motion.position == object.motion.position;
  const bool same_pose = same_place && glm::length(motion.rotation - object.motion.rotation) < 1e-12;
  if (!same_pose) state_.wake_around(object);
  if (!same_place || glm::dot(motion.velocity - object.motion.velocity, rigid_body.up()) > 0.01)
    rigid_body.ground_state = Footing::none;
  if (!same_place) {
    rigid_body.remainder = glm::dvec3(0.0);
    rigid_body.support_velocity = frame.spinning ? glm::dvec3(0.0) : motion.velocity;
    rigid_body.support = {};
    rigid_body.forget_surroundings();
    rigid_body.beyond_rim.reset();
  }
  rigid_body.target.reset();
  state_.set_motion(rigid_body, frame, motion);
  if (rigid_body.parent != nullptr) physics::record_place_on_parent(rigid_body);
  if (rigid_body.is_passenger()) physics::update_passenger(state_, rigid_body);
  const glm::dvec3 moved = rigid_body.moved;
  const glm::dquat turned = rigid_body.turned;
  activate(rigid_body);
  // A host that sets only the velocity in each frame must not lose the interpolation.
  if (same_pose) std::tie(rigid_body.moved, rigid_body.turned) = std::pair(moved, turned);
  physics::carry_children(state_, rigid_body, !same_pose);
  if (same_pose) return;
  settle_after_teleport(state_, rigid_body);
  if (!loading_) state_.world.clear_scatter_under(id);
}

RigidBody& Simulation::rigid_body_of_type(const ObjectId& id, std::initializer_list<Mobility> allowed,
                                          std::string_view needed) {
  RigidBody& rigid_body = state_.rigid_bodies.at(id);
  // What is simulated elsewhere counts both as its own type and as kinematic.
  const auto fits = [&](Mobility type) { return rigid_body.object->mobility == type || rigid_body.is(type); };
  if (std::ranges::none_of(allowed, fits)) {
    throw_error("object {} is {}: this is only for {}", text_of(id),
                mobility_names.at(static_cast<int>(rigid_body.object->mobility)), needed);
  }
  return rigid_body;
}

void Simulation::move_to(const ObjectId& id, const Position& position, const glm::dquat& rotation, double seconds) {
  RigidBody& rigid_body = rigid_body_of_type(id, {Mobility::kinematic}, "a kinematic object");
  if (rigid_body.is_attached())
    throw_error("object {} is attached: move it on its parent with `set_motion`", text_of(id));
  check_length("the way there", position - rigid_body.motion().position, 1e13);
  rigid_body.target = {position, check_rotation("the rotation", rotation), check_range("the time", seconds, 0.0, 1e9)};
  state_.wake(rigid_body);
}

void Simulation::check_room_on(const ObjectId& parent) { physics::check_room_on(state_.rigid_bodies.at(parent)); }

void Simulation::check_parent(const ObjectId& id, const ObjectId& parent) {
  physics::check_parent(state_, state_.rigid_bodies.at(id), state_.rigid_bodies.at(parent));
}

void Simulation::set_parent(const ObjectId& id, const ObjectId& parent) {
  RigidBody& rigid_body = state_.rigid_bodies.at(id);
  RigidBody* const carrier = parent ? &state_.rigid_bodies.at(parent) : nullptr;
  if (carrier != nullptr) check_parent(id, parent);
  if (carrier != nullptr && rigid_body.is(Mobility::fixed)) {
    Object movable = *rigid_body.object;
    movable.mobility = Mobility::kinematic;
    change(std::move(movable));
  }
  physics::set_parent(state_, rigid_body, carrier);
}

JointKey Simulation::add_joint(const ObjectId& first, const ObjectId& second, const stillpoint::Joint& settings) {
  Objects& objects = state_.world.objects;
  Object& owner = objects.at(second);
  Joint joint = make_joint(state_.world.ephemeris(), settings, objects.at(first), owner);
  do {
    joint.number = objects.take_number();
  } while (std::ranges::count(owner.joints, joint.number, &Joint::number) > 0);
  owner.joints.push_back(joint);
  physics::link(state_, owner);
  objects.notify_changed(owner);
  return {second, joint.number};
}

const physics::JointLink& Simulation::joint(const JointKey& key) const {
  const auto found = state_.joints.find(key);
  if (found == state_.joints.end())
    throw NotFound("there is no such joint: it was removed, has broken, or is of another world");
  return found->second;
}

void Simulation::remove_joint(const JointKey& key) {
  physics::remove_joint(state_, {joint(key).second->id(), key.second});
}

void Simulation::set_motor(const JointKey& key, double speed, double force, std::optional<double> target) {
  const physics::JointLink& link = joint(key);
  stillpoint::Joint settings = link.joint().settings;
  auto motor = std::tie(settings.motor_speed, settings.motor_force, settings.motor_target);
  if (motor == std::tie(speed, force, target)) return;
  motor = std::tie(speed, force, target);
  check_joint(settings);
  link.joint().settings = settings;
  for (RigidBody* end : {link.first, link.second}) {
    state_.wake(*end);
    end->sleep_time = 0.0;
  }
  state_.world.objects.notify_changed(*link.second->object);
}

glm::dvec3 Simulation::center_of(const ObjectId& id) const {
  const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
  return rigid_body == nullptr ? glm::dvec3(0.0) : rigid_body->center;
}

bool Simulation::is_on_rails(const ObjectId& id) const {
  const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
  return rigid_body != nullptr && rigid_body->coast != nullptr;
}

double Simulation::submerged(const ObjectId& id) const {
  const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
  return rigid_body == nullptr ? 0.0 : rigid_body->submerged;
}

bool Simulation::is_asleep(const ObjectId& id) const {
  const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
  return rigid_body == nullptr || (!rigid_body->awake && rigid_body->coast == nullptr);
}

Footing Simulation::ground_state(const ObjectId& id) const {
  const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
  if (rigid_body == nullptr) return Footing::none;
  return rigid_body->is(Mobility::walker) && rigid_body->submerged > 0.0 ? Footing::swimming : rigid_body->ground_state;
}

ObjectId Simulation::carrier_of(const ObjectId& id) const {
  const RigidBody* const own = state_.rigid_bodies.find(id);
  if (own == nullptr) return {};
  const RigidBody* const support =
      own->ground_state == Footing::standing ? state_.rigid_bodies.find(own->support) : nullptr;
  const RigidBody* const carrier = support != nullptr ? support : own->parent;
  return carrier != nullptr ? carrier->root->id() : ObjectId{};
}

const std::set<ObjectId>& Simulation::dependents_of(const ObjectId& id) const {
  static const std::set<ObjectId> none;
  const auto found = state_.dependents.find(id);
  return found == state_.dependents.end() ? none : found->second;
}

std::optional<RigidBody::KinematicTarget> Simulation::target_of(const ObjectId& id) const {
  const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
  return rigid_body == nullptr ? std::nullopt : rigid_body->target;
}

std::size_t Simulation::collider_tiles() const {
  std::size_t tiles = 0;
  for (const Collider& collider : state_.colliders) tiles += collider.size();
  return tiles;
}

void Simulation::load(const std::function<void()>& add_objects) {
  loading_ = true;
  add_objects();
  loading_ = false;
  physics::apply_ground_edits(state_);
  state_.world.clear_scatter_under_objects();
  for (std::size_t body = 0; body < state_.colliders.size(); ++body)
    state_.colliders[body] = Collider(state_.world.bodies[body].ground);
  for (auto& [id, rigid_body] : state_.rigid_bodies) rigid_body.forget_surroundings();
}

}  // namespace stillpoint::engine
