#include "world/physics/links.h"

#include <set>

#include "base/checks.h"
#include "base/errors.h"

namespace stillpoint::engine::physics {
namespace {

/// A passenger leaves its parent when it is this many meters outside the parent's bounding box, or this many if the
/// parent has no interior, so that it can jump on a deck.
constexpr double interior_margin = 0.5;
constexpr double deck_margin = 3.0;
/// Parents can be nested this deeply.
constexpr int max_generations = 32;

/// Returns how far a rigid body's position is outside another's bounding box.
double distance_outside(const RigidBody& carrier, const RigidBody& rigid_body) {
  const Aabb<glm::dvec3> bounds = carrier.object->shape.bounds();
  const glm::dvec3 own = glm::conjugate(carrier.motion().rotation) * carrier.offset_to(rigid_body);
  return glm::distance(own, glm::clamp(own, bounds.low, bounds.high));
}

/// `child` is null for an object that is about to be added.
bool can_carry(const RigidBody& parent, const RigidBody* child) {
  int generations = 0;
  for (const RigidBody* above = &parent; above != nullptr; above = above->parent) {
    if (above == child || ++generations > max_generations) return false;
  }
  return true;
}

void update_roots(RigidBody& rigid_body) {
  const RigidBody* const parent = rigid_body.parent;
  const bool attached = parent != nullptr && !rigid_body.is_pushable();
  rigid_body.root = attached ? parent->root : &rigid_body;
  rigid_body.depth = parent == nullptr ? 0 : parent->depth + (attached ? 0 : 1);
  rigid_body.proxy.stale = true;
  if (attached) rigid_body.target.reset();
  for (RigidBody* child : rigid_body.children) update_roots(*child);
}

void point_to_parent(RigidBody& child, RigidBody* parent) {
  if (child.parent != nullptr) std::erase(child.parent->children, &child);
  child.parent = parent;
  if (parent != nullptr)
    parent->children.insert(std::ranges::upper_bound(parent->children, child.id(), {}, &RigidBody::id), &child);
  update_roots(child);
}

void place_on_parent(PhysicsState& state, RigidBody& child) {
  const RigidBody& parent = *child.parent;
  const ParentLink& place = child.object->parent;
  const Motion& carrier = parent.motion();
  const glm::dvec3 offset = carrier.rotation * place.position;
  const glm::dquat rotation = glm::normalize(carrier.rotation * place.rotation);
  if (child.frame() == parent.frame()) child.moved += child.offset_to(parent) + offset;
  child.turned = rotation * glm::conjugate(child.motion().rotation) * child.turned;
  child.remainder = parent.remainder;
  const glm::dvec3 velocity = clamp_length(parent.root->velocity_at(parent.arm_to(offset)), Object::max_speed);
  state.set_motion(child, parent.frame(),
                   {moved_by(carrier.position, offset, child.remainder), rotation, velocity,
                    child.is(Mobility::walker) ? glm::dvec3(0.0) : carrier.spin});
  child.support_velocity = velocity;
}

/// Makes the links that an object's own ids ask for, as far as their other ends exist.
void link_own(PhysicsState& state, const Object& object) {
  const Objects& objects = state.world.objects;
  RigidBody& own = state.rigid_bodies.at(object.id);
  if (object.parent.id && own.parent == nullptr && !object.network.is_simulated_elsewhere() &&
      objects.find(object.parent.id) != nullptr) {
    RigidBody& parent = state.rigid_bodies.at(object.parent.id);
    if (can_carry(parent, &own)) {
      state.wake(*parent.root);
      point_to_parent(own, &parent);
      // A passenger that was saved at another moment than its parent is put back aboard.
      const bool is_in_place =
          own.frame() == parent.frame() &&
          glm::distance(parent.offset_to(own), parent.motion().rotation * object.parent.position) < 1e-3;
      if (own.is_attached() || !is_in_place) place_on_parent(state, own);
      carry_children(state, own, !is_in_place);
      state.wake(own);
    }
  }
  for (const Joint& joint : object.joints) {
    if (joint.first == object.id || objects.find(joint.first) == nullptr) continue;
    const auto [entry, is_new] = state.joints.try_emplace(
        {object.id, joint.number}, JointLink{&state.rigid_bodies.at(joint.first), &own, joint.number});
    if (!is_new) continue;
    for (RigidBody* end : {entry->second.first, &own}) {
      state.wake(*end);
      end->joints.push_back(&entry->second);
    }
  }
}

/// Calls `visit(end, link)` for each joint of a rigid body and of what is attached to it.
template <class Visit>
void for_each_joint(const RigidBody& rigid_body, const Visit& visit) {
  for (const JointLink* link : rigid_body.joints) visit(rigid_body, *link);
  for (const RigidBody* child : rigid_body.children) {
    if (child->is_attached()) for_each_joint(*child, visit);
  }
}

void drop_link(PhysicsState& state, JointLink& joint) {
  for (RigidBody* end : {joint.first, joint.second}) {
    state.wake(*end);
    std::erase(end->joints, &joint);
  }
  state.joints.erase({joint.second->id(), joint.number});
}

void note_references(PhysicsState& state, const Object& object, bool present) {
  const auto note = [&](const ObjectId& target) {
    if (present) {
      state.dependents[target].insert(object.id);
    } else if (const auto found = state.dependents.find(target); found != state.dependents.end()) {
      found->second.erase(object.id);
      if (found->second.empty()) state.dependents.erase(found);
    }
  };
  if (object.parent.id) note(object.parent.id);
  for (const Joint& joint : object.joints) note(joint.first);
}

}  // namespace

void link(PhysicsState& state, const Object& object) {
  note_references(state, object, true);
  if (object.parent.id || !object.joints.empty()) link_own(state, object);
  const auto found = state.dependents.find(object.id);
  if (found == state.dependents.end()) return;
  for (const ObjectId& id : found->second) link_own(state, state.world.objects.at(id));
}

void unlink(PhysicsState& state, const Object& object) {
  note_references(state, object, false);
  RigidBody* const own = state.rigid_bodies.find(object.id);
  if (own == nullptr) return;
  if (own->coast != nullptr || own->parent != nullptr) state.wake(*own);
  while (!own->joints.empty()) drop_link(state, *own->joints.back());
  while (!own->children.empty()) {
    RigidBody& child = *own->children.back();
    state.wake(child);
    if (child.is_attached()) child.motion().velocity = child.motion().spin = glm::dvec3(0.0);
    point_to_parent(child, nullptr);
  }
  point_to_parent(*own, nullptr);
}

void shift_links(PhysicsState& state, Object& object, const glm::dvec3& shift) {
  const auto move = [&](Vec3& anchor) { anchor = vec3_of(vector_of(anchor) + shift); };
  for (Joint& joint : object.joints) move(joint.settings.second_anchor);
  const auto found = state.dependents.find(object.id);
  if (found == state.dependents.end()) return;
  for (const ObjectId& id : found->second) {
    Object& other = state.world.objects.at(id);
    if (other.parent.id == object.id) other.parent.position += shift;
    for (Joint& joint : other.joints) {
      if (joint.first == object.id) move(joint.settings.anchor);
    }
    state.world.objects.notify_changed(other);
  }
}

void check_room_on(const RigidBody& parent) {
  if (!can_carry(parent, nullptr)) throw_error("the parent is nested more than {} deep", max_generations);
}

void check_parent(const PhysicsState& state, const RigidBody& child, const RigidBody& parent) {
  if (!can_carry(parent, &child))
    throw_error("the parent is the object itself, is carried by it, or is nested more than {} deep", max_generations);
  const Ephemeris ephemeris = state.world.ephemeris();
  if (!ephemeris.share_space(child.frame(), parent.frame()))
    throw Error("the object and its parent are on bodies that cannot meet");
  check_length("the way to the parent",
               ephemeris.convert(child.motion(), child.frame(), parent.frame()).position - parent.motion().position,
               ParentLink::max_distance);
}

void set_parent(PhysicsState& state, RigidBody& child, RigidBody* parent) {
  Object& object = *child.object;
  state.wake(child);
  if (parent != nullptr) state.wake(*parent->root);
  if (parent != nullptr && parent->frame() != child.frame())
    state.set_motion(child, parent->frame(),
                     state.world.ephemeris().convert(child.motion(), child.frame(), parent->frame()));
  note_references(state, object, false);
  object.parent = {parent != nullptr ? parent->id() : ObjectId{}};
  note_references(state, object, true);
  point_to_parent(child, parent);
  if (parent != nullptr) record_place_on_parent(child);
  state.world.objects.notify_changed(object);
}

void remove_joint(PhysicsState& state, const JointKey& key) {
  Object& owner = state.world.objects.at(key.first);
  if (const auto found = state.joints.find(key); found != state.joints.end()) drop_link(state, found->second);
  note_references(state, owner, false);
  std::erase_if(owner.joints, [&](const Joint& joint) { return joint.number == key.second; });
  note_references(state, owner, true);
  state.world.objects.notify_changed(owner);
}

std::vector<const RigidBody*> dragged_by_teleport(const RigidBody& rigid_body, Frame frame, const Motion& motion) {
  const Motion& old = rigid_body.motion();
  bool is_torn = false;
  for_each_joint(rigid_body, [&](const RigidBody& end, const JointLink& link) {
    const stillpoint::Joint& settings = link.joint().settings;
    const glm::dvec3 arm =
        rigid_body.offset_to(end) +
        end.motion().rotation * vector_of(link.first == &end ? settings.anchor : settings.second_anchor);
    const double moved = glm::length((motion.position - old.position) + motion.rotation * (arm * old.rotation) - arm);
    const bool stretches = settings.kind == JointKind::spring || settings.kind == JointKind::slider;
    is_torn |= frame != rigid_body.frame() || moved > 0.05 + (stretches ? 2.0 * rigid_body.reach : 0.0);
  });
  if (!is_torn) return {};
  std::vector<const RigidBody*> group{&rigid_body};
  std::set<const RigidBody*> seen{rigid_body.root};
  // The list grows during the loop.
  for (std::size_t next = 0; next < group.size(); ++next) {
    for_each_joint(*group[next], [&](const RigidBody& end, const JointLink& link) {
      const RigidBody* const other = (link.first == &end ? link.second : link.first)->root;
      if (seen.insert(other).second) group.push_back(other);
    });
    if (next > 0 && !group[next]->is_pushable()) return {};
  }
  return {group.begin() + 1, group.end()};
}

void record_place_on_parent(const RigidBody& child) {
  const glm::dquat own = glm::conjugate(child.parent->motion().rotation);
  child.object->parent.position = own * child.parent->offset_to(child);
  child.object->parent.rotation = own * child.motion().rotation;
}

void carry_children(PhysicsState& state, const RigidBody& parent, bool with_passengers) {
  for (RigidBody* child : parent.children) {
    if (!with_passengers && !child->is_attached()) continue;
    place_on_parent(state, *child);
    if (with_passengers) child->forget_surroundings();
    carry_children(state, *child, with_passengers);
  }
}

void try_boarding(PhysicsState& state, RigidBody& rigid_body, RigidBody& touched) {
  if (!rigid_body.is_pushable()) return;
  RigidBody* carrier = &touched;
  while (carrier != nullptr && !carrier->object->interior) carrier = carrier->parent;
  if (carrier == nullptr || carrier == rigid_body.parent || carrier->reach <= rigid_body.reach) return;
  // A passenger moves only into something that is smaller than its parent, such as a car in a ferry.
  if (rigid_body.parent != nullptr && carrier->reach >= rigid_body.parent->reach) return;
  const auto joins_carrier = [&](const JointLink* joint) {
    return joint->first == carrier || joint->second == carrier;
  };
  if (distance_outside(*carrier, rigid_body) < 0.05 && can_carry(*carrier, &rigid_body) &&
      std::ranges::none_of(rigid_body.joints, joins_carrier))
    set_parent(state, rigid_body, carrier);
}

void update_passenger(PhysicsState& state, RigidBody& passenger) {
  const RigidBody& parent = *passenger.parent;
  if (distance_outside(parent, passenger) >
      (parent.object->interior ? interior_margin : deck_margin + passenger.reach)) {
    set_parent(state, passenger, parent.is_sheltered() ? parent.parent : nullptr);
  } else {
    record_place_on_parent(passenger);
  }
}

}  // namespace stillpoint::engine::physics
