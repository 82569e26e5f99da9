// The part of `CommandExecutor` that docks and undocks vehicles.

#include "net/server/commands/command_executor.h"
#include "net/server/http_error.h"
#include "net/server/local_world.h"

namespace stillpoint::engine::server {
namespace {

constexpr std::string_view dock_joint_name = "dock";
constexpr double max_docking_gap = 1.0;
constexpr double max_docking_speed = 1.0;
/// A driver's consent to dock lasts this long.
constexpr std::chrono::seconds offer_duration{30};

/// Returns why two objects are in no state to dock, or an empty string.
std::string docking_obstacle(const Object& vehicle, const Object& other) {
  const glm::dvec3 offset = (other.motion.position - Position{}) - (vehicle.motion.position - Position{});
  if (vehicle.frame != other.frame || !overlap(vehicle, other, offset, max_docking_gap))
    return fmt::format("that is more than {} m from your vehicle: go closer", max_docking_gap);
  if (glm::distance(vehicle.motion.velocity, other.motion.velocity) > max_docking_speed)
    return fmt::format("you are moving past it at more than {} m/s: match its velocity", max_docking_speed);
  return {};
}

}  // namespace

Effect CommandExecutor::dock(const Command& command, const Action& action, Rollbacks& rollbacks) {
  const auto& request = std::get<wire::Request>(action.request);
  const Objects& objects = local_.world.objects;
  const Object& other = target(command, protocol::decode_id(request.has_dock() ? request.dock() : request.undock()));
  if (other.id == action.vehicle) throw Error("a vehicle cannot dock with itself");
  const ObjectId holder = std::min(action.vehicle, other.id);
  const ObjectId first = std::max(action.vehicle, other.id);
  const auto is_dock = [&](const Joint& joint) {
    return joint.first == first && joint.settings.name == dock_joint_name;
  };
  if (std::ranges::any_of(objects.at(holder).joints, is_dock) == request.has_dock())
    throw HttpError(409, request.has_dock() ? "the two are docked already" : "the two are not docked");

  Proposal proposal{request.has_dock() ? Request::Kind::dock : Request::Kind::undock, other.id};
  if (request.has_dock()) {
    const net::Clock::time_point now = net::Clock::now();
    std::erase_if(docking_offers_, [&](const auto& offer) { return now - offer.second > offer_duration; });
    docking_offers_[{action.vehicle, other.id}] = now;
    proposal.refusal = docking_obstacle(objects.at(action.vehicle), other);
    const bool consents = command.account.admin || docking_offers_.contains({other.id, action.vehicle}) ||
                          local_.ownership.owns(command.account, other.network.owner) ||
                          (other.network.owner.empty() && !other.network.driver);
    if (proposal.refusal.empty() && !consents)
      proposal.refusal = "that is not yours, so its driver must ask to dock too, within 30 s";
  }
  decide(command, proposal);

  Object changed = objects.at(holder);
  std::erase_if(changed.joints, is_dock);
  if (request.has_dock()) {
    const stillpoint::Joint settings{.kind = JointKind::fixed, .collide = false, .name = std::string(dock_joint_name)};
    changed.joints.push_back(make_joint(local_.world.ephemeris(), settings, objects.at(first), changed));
    changed.joints.back().number = local_.world.objects.take_number();
    for (const auto& pair : {std::pair(holder, first), {first, holder}}) docking_offers_.erase(pair);
  }
  change_object(holder, std::move(changed), rollbacks);
  return {holder};
}

}  // namespace stillpoint::engine::server
