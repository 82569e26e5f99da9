// The functions of `World` for joints.

#include "api/world/state.h"
#include "base/errors.h"

namespace stillpoint {
namespace {

engine::JointKey key_of(const JointId& id) { return {to_engine(id.object), id.number}; }
JointId id_of(const engine::JointKey& key) { return {to_public(key.first), key.second}; }

}  // namespace

JointId World::add_joint(const Joint& joint) {
  const auto lock = state_->write();
  return id_of(state_->simulation.add_joint(to_engine(joint.first), to_engine(joint.second), joint));
}

void World::remove_joint(JointId id) {
  const auto lock = state_->write();
  state_->simulation.remove_joint(key_of(id));
}

std::vector<JointId> World::joints() const {
  const auto lock = state_->read();
  std::vector<JointId> ids;
  for (const auto& [key, link] : state_->simulation.joints()) ids.push_back(id_of(key));
  return ids;
}

JointId World::find_joint(std::string_view name) const {
  const auto lock = state_->read();
  for (const auto& [key, link] : state_->simulation.joints()) {
    if (link.joint().settings.name == name) return id_of(key);
  }
  engine::throw_error<NotFound>("the world has no joint named '{}'", name);
}

Joint World::joint(JointId id) const {
  const auto lock = state_->read();
  const engine::Joint& stored = state_->simulation.joint(key_of(id)).joint();
  Joint joint = stored.settings;
  joint.first = to_public(stored.first);
  joint.second = id.object;
  return joint;
}

JointState World::joint_state(JointId id) const {
  const auto lock = state_->read();
  const engine::physics::JointLink& link = state_->simulation.joint(key_of(id));
  return {link.joint().position, link.force, link.torque};
}

void World::set_motor(JointId id, double speed, double force, std::optional<double> target) {
  const auto lock = state_->write();
  state_->simulation.set_motor(key_of(id), speed, force, target);
}

std::vector<JointId> World::broken_joints() const {
  const auto lock = state_->read();
  std::vector<JointId> ids;
  for (const engine::JointKey& key : state_->simulation.broken_joints()) ids.push_back(id_of(key));
  return ids;
}

}  // namespace stillpoint
