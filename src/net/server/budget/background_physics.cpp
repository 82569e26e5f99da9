#include "net/server/budget/background_physics.h"

#include "net/protocol/codec.h"
#include "net/server/budget/time_budgets.h"

namespace stillpoint::engine::server {
namespace {

/// The members meet at most this many other objects.
constexpr std::size_t max_obstacles = 2000;
/// Sleeping members look for changes around them at this interval.
constexpr int ticks_between_looks = 5;
/// Steps that take less processor time than this in a tick are cheap.
constexpr double cheap_seconds = 0.0007;

}  // namespace

bool BackgroundPhysics::Copy::is_at(const Object& object) const {
  const Motion& now = object.motion;
  return std::tie(frame, motion.position, motion.rotation, motion.velocity, motion.spin) ==
         std::tie(object.frame, now.position, now.rotation, now.velocity, now.spin);
}

BackgroundPhysics::BackgroundPhysics(World& world, Simulation& simulation)
    : world_(world), simulation_(simulation), own_world_{.bodies = world.bodies}, own_simulation_(own_world_) {}

void BackgroundPhysics::add(const ObjectId& id) {
  cheap_ticks_ = 0;
  awake_ = true;
  for (std::vector<ObjectId> pending{id}; !pending.empty();) {
    const Object* const object = world_.objects.find(pending.back());
    pending.pop_back();
    if (object == nullptr || !object->has_mass() || object->network.deferred) continue;
    members_.insert(object->id);
    simulation_.set_deferred(object->id, true);
    pending.push_back(object->parent.id);
    for (const Joint& joint : object->joints) pending.push_back(joint.first);
    for (const ObjectId& other : simulation_.dependents_of(object->id)) pending.push_back(other);
  }
}

void BackgroundPhysics::release() {
  for (const ObjectId& id : std::exchange(members_, {})) {
    if (world_.objects.find(id) != nullptr) simulation_.set_deferred(id, false);
  }
}

void BackgroundPhysics::on_object_changed(const ObjectId& id) {
  if (const auto copy = copies_.find(id); copy != copies_.end()) awake_ = copy->second.stale = true;
}

std::set<ObjectId> BackgroundPhysics::surroundings() const {
  std::set<ObjectId> ids = members_;
  for (const ObjectId& id : members_) {
    const Object& member = world_.objects.at(id);
    for (const Joint& joint : member.joints) ids.insert(joint.first);
    ids.merge(std::set(simulation_.dependents_of(id)));
    const double way = std::min(2.0 * protocol::tick_seconds * glm::length(member.motion.velocity), 1000.0);
    world_.objects.indexes()
        .at(member.frame)
        .for_each_overlapping(member.motion.position, member.bounding_radius() + way + 1.0,
                              [&](const ObjectIndex::Entry& entry, const glm::dvec3& /*offset*/) {
                                ids.insert(entry.id);
                                return ids.size() < members_.size() + max_obstacles;
                              });
  }
  std::erase_if(ids, [&](const ObjectId& id) { return world_.objects.find(id) == nullptr; });
  return ids;
}

BackgroundPhysics::Changes BackgroundPhysics::collect_changes() {
  std::erase_if(members_, [&](const ObjectId& id) {
    const Object* const object = world_.objects.find(id);
    if (object != nullptr) simulation_.set_deferred(id, object->has_mass());
    return object == nullptr || !object->has_mass();
  });
  Changes changes{.time = world_.time};
  for (std::size_t k = 0; k < world_.bodies.size() && edit_changes_ != world_.edit_changes; ++k)
    changes.grounds.push_back(world_.bodies[k].ground);
  edit_changes_ = world_.edit_changes;

  const std::set<ObjectId> ids = surroundings();
  const auto is_simulated = [&](const Object& object) { return members_.contains(object.id) && !object.network.ghost; };
  std::erase_if(copies_, [&](const auto& entry) {
    const auto& [id, copy] = entry;
    const bool stays = ids.contains(id) && !copy.stale && copy.simulated == is_simulated(world_.objects.at(id)) &&
                       (!copy.simulated || copy.is_at(world_.objects.at(id)));
    if (!stays) changes.removed.push_back(id);
    return !stays;
  });
  for (const ObjectId& id : ids) {
    const Object& object = world_.objects.at(id);
    const bool is_attached = !object.has_mass() && members_.contains(object.parent.id);
    const auto [entry, is_new] =
        copies_.try_emplace(id, Copy{object.frame, object.motion, is_simulated(object), object.control, object.thrust});
    Copy& copy = entry->second;
    if (is_new) {
      Object& added = changes.added.emplace_back(object);
      added.network.deferred = false;
      added.network.ghost = !copy.simulated && !is_attached;
      // A fixed object would clear the scatter again.
      added.mobility = std::max(added.mobility, Mobility::kinematic);
    } else if (!is_attached && !copy.is_at(object)) {
      changes.moved.emplace_back(id, copy.frame = object.frame, copy.motion = object.motion);
    }
    if (!copy.simulated) continue;
    const auto impulse = simulation_.take_deferred_impulse(id);
    const Thrust& thrust = object.thrust;
    if (copy.control != object.control || impulse != std::pair(glm::dvec3(0.0), glm::dvec3(0.0)) ||
        std::tie(copy.thrust.force, copy.thrust.torque, copy.thrust.own_axes) !=
            std::tie(thrust.force, thrust.torque, thrust.own_axes))
      changes.inputs.emplace_back(id, copy.control = object.control, copy.thrust = thrust, impulse);
    world_.objects.at(id).control.jump = copy.control.jump = 0.0;
  }
  return changes;
}

BackgroundPhysics::Result BackgroundPhysics::take_steps(Changes changes) {
  yield_to_ticks(Priority::lowest);
  const double start = thread_seconds();
  Simulation& simulation = own_simulation_;
  for (std::size_t k = 0; k < changes.grounds.size(); ++k) own_world_.bodies[k].ground = changes.grounds[k];
  simulation.set_time(changes.time);
  for (const ObjectId& id : changes.removed) simulation.remove(id);
  for (Object& object : changes.added) simulation.add(std::move(object));
  for (const auto& [id, frame, motion] : changes.moved) simulation.guide(id, frame, motion, protocol::tick_seconds);
  for (const auto& [id, control, thrust, impulse] : changes.inputs) {
    const Object& object = own_world_.objects.at(id);
    if (object.vehicle || object.mobility != Mobility::dynamic) simulation.set_control(id, control);
    if (object.mobility == Mobility::dynamic) simulation.set_thrust(id, thrust);
    if (object.mobility != Mobility::flyer) simulation.apply_impulse(id, impulse.first, {}, impulse.second);
  }
  Result result;
  // Slow members take one step at a time, so that they still move and still hear of changes.
  for (int step = 0; step < std::lround(protocol::tick_seconds * Simulation::default_rate) && result.on_time; ++step) {
    simulation.step();
    result.events.insert(result.events.end(), simulation.events().begin(), simulation.events().end());
    result.seconds = thread_seconds() - start;
    result.on_time = result.seconds < protocol::tick_seconds;
  }
  return result;
}

void BackgroundPhysics::apply_results() {
  bool any_awake = false;
  for (auto& [id, copy] : copies_) {
    if (!copy.simulated) continue;
    any_awake |= !own_simulation_.is_asleep(id);
    // Whatever was done to the object in the meantime prevails.
    if (copy.stale || !copy.is_at(world_.objects.at(id)) || world_.objects.at(id).network.ghost) {
      any_awake = true;
      continue;
    }
    const Object& result = own_world_.objects.at(id);
    Object& object = world_.objects.at(id);
    if (!copy.is_at(result)) simulation_.place(id, result.frame, result.motion);
    if (result.parent.id != object.parent.id || result.joints.size() != object.joints.size()) {
      Object relinked = object;
      std::tie(relinked.parent, relinked.joints) = std::tie(result.parent, result.joints);
      simulation_.change(std::move(relinked));
    }
    std::tie(object.parent, object.joints, object.mass, object.fuel, object.wheels) =
        std::tie(result.parent, result.joints, result.mass, result.fuel, result.wheels);
    std::tie(copy.frame, copy.motion) = std::tie(object.frame, object.motion);
  }
  awake_ = any_awake;
}

void BackgroundPhysics::finish(std::vector<ContactEvent>& events) {
  if (steps_.valid() && steps_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    ticks_on_time_ = 0;
    return;
  }
  const Result result = steps_.valid() ? steps_.get() : Result();
  if (idle_ticks_ == 0) apply_results();
  events.insert(events.end(), result.events.begin(), result.events.end());
  ticks_on_time_ = result.on_time ? std::min(ticks_on_time_ + 1, 20) : 0;
  cheap_ticks_ = result.seconds < cheap_seconds ? std::min(cheap_ticks_ + 1, 1000) : 0;
  idle_ticks_ = idle_ticks_ % ticks_between_looks + 1;
}

void BackgroundPhysics::start() {
  if (!is_idle() || (!awake_ && idle_ticks_ < ticks_between_looks)) return;
  Changes changes = collect_changes();
  if (!awake_ && changes.grounds.empty() && changes.removed.empty() && changes.added.empty() && changes.moved.empty() &&
      changes.inputs.empty())
    return;
  idle_ticks_ = 0;
  steps_ = std::async(std::launch::async, &BackgroundPhysics::take_steps, this, std::move(changes));
}

}  // namespace stillpoint::engine::server
