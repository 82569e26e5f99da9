#include "net/client/mirror.h"

#include <fmt/format.h>

#include "net/protocol/model_files.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::client {
namespace {

template <class Future>
bool is_ready(const Future& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Null for one that is invalid, which then shows as its solid.
std::shared_ptr<const Model> decoded(const std::shared_ptr<const std::string>& packed) {
  try {
    return std::make_shared<Model>(protocol::unpack_model(*packed));
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

void EditMirror::follow(World& world, const Edits& edits) {
  std::erase_if(made_, [&](auto& entry) {
    const auto same = edits.find(entry.first);
    // A new connection sends them all again.
    const bool stays = same != edits.end() && (same->second == entry.second ||
                                               same->second->SerializeAsString() == entry.second->SerializeAsString());
    if (!stays && world.edits.contains(entry.first)) world.undo(entry.first);
    return !stays;
  });
  for (const auto& [id, edit] : edits) {
    if (!made_.contains(id)) world.restore(protocol::decode(*edit, world));
    made_[id] = edit;
  }
}

Mirror::Mirror(Connection& connection, World& world, Simulation& simulation, bool decodes)
    : connection_(connection), world_(world), simulation_(simulation), decodes_(decodes) {
  // What a host flattens for itself goes over the server's edits, and takes none of their numbers.
  world.last_edit = std::uint64_t{1} << 62;
}

std::shared_ptr<const Model> Mirror::model_of(const Object& object) const {
  const auto found = models_.find(object.look.path);
  if (found == models_.end() || !is_ready(found->second) || !found->second.get()) return nullptr;
  return found->second.get()->reach() * object.look.scale <= ColliderShape::max_size ? found->second.get() : nullptr;
}

void Mirror::follow_things(double seconds) {
  const Clock::time_point now = Clock::now();
  ++round_;
  for (const auto& [handle, remote] : connection_.replica().things()) {
    const Object& told = remote.object;
    const Object* const own = world_.objects.find(told.id);
    if (own != nullptr && !copies_.contains(told.id)) throw Error("a thing has the id of one of this client's");
    Copy& copy = copies_[told.id];
    copy.round = round_;
    Motion shown = remote.shown(now);
    if (told.mobility == Mobility::fixed) shown.velocity = {};
    const std::shared_ptr<const Model> model =
        copy.has_model && copy.revision == remote.revision ? nullptr : model_of(told);
    if (own != nullptr && copy.revision == remote.revision && !model) {
      const Motion& last = own->motion;
      if (own->frame != told.frame || last.position != shown.position || last.rotation != shown.rotation ||
          last.velocity != shown.velocity)
        simulation_.guide(told.id, told.frame, shown, seconds);
      continue;
    }
    if (own != nullptr) simulation_.remove(told.id);
    Object object = told;
    object.stands = told.has_feet();
    object.mobility = std::min(told.mobility, Mobility::kinematic);
    object.mass = 0.0;
    object.motion = {shown.position, shown.rotation};
    object.look.model = model;
    if (object.network.player && !object.look.color) object.look.color = glm::vec3(1.0F, 0.62F, 0.15F);
    simulation_.add(std::move(object));
    copy = {remote.revision, model != nullptr, round_};
  }
  std::erase_if(copies_, [&](const auto& entry) {
    if (entry.second.round != round_ && world_.objects.find(entry.first) != nullptr) simulation_.remove(entry.first);
    return entry.second.round != round_;
  });
}

void Mirror::follow_models(const protocol::Pose& eye) {
  std::vector<std::pair<double, const std::string*>> uses;
  for (const auto& [handle, remote] : connection_.replica().things()) {
    const Object& object = remote.object;
    const double distance = glm::distance(object.motion.position - Position{}, eye.motion.position - Position{});
    if (!object.look.path.empty())
      uses.emplace_back(object.frame == eye.frame ? distance : HUGE_VAL, &object.look.path);
  }
  std::ranges::sort(uses);
  std::vector<std::string> hashes;
  hashes.reserve(uses.size());
  for (const auto& [distance, hash] : uses) hashes.push_back(*hash);
  connection_.downloads().want(hashes);

  std::erase_if(
      models_, [&](const auto& entry) { return is_ready(entry.second) && !connection_.downloads().find(entry.first); });
  if (!decodes_ || !std::ranges::all_of(models_, [](const auto& entry) { return is_ready(entry.second); })) return;
  for (const std::string& hash : hashes) {
    const std::shared_ptr<const std::string> packed = connection_.downloads().find(hash);
    if (!packed || models_.contains(hash)) continue;
    models_[hash] = std::async(std::launch::async, decoded, packed);
    return;
  }
}

void Mirror::follow(const protocol::Pose& eye, double seconds) {
  const Replica& replica = connection_.replica();
  const Clock::time_point now = Clock::now();
  simulation_.set_time(replica.time(now) - world_time(seconds));
  connection_.tiles().follow(world_);
  try {
    if (std::exchange(edit_changes_, replica.edit_changes()) != replica.edit_changes())
      edits_.follow(world_, replica.edits());
    follow_things(seconds);
  } catch (const Error& error) {
    connection_.end(fmt::format("the server broke the protocol: {}", error.what()));
  }
  if (now < models_due_) return;
  models_due_ = now + std::chrono::milliseconds(100);
  follow_models(eye);
}

}  // namespace stillpoint::engine::client
