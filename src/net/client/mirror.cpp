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

/// Returns null if the model is invalid. The object is then drawn as its collision shape.
std::shared_ptr<const Model> decode_model(const std::shared_ptr<const std::string>& packed) {
  try {
    return std::make_shared<Model>(protocol::unpack_model(*packed));
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

void EditMirror::sync(World& world, const Edits& edits) {
  std::erase_if(applied_, [&](auto& entry) {
    const auto same = edits.find(entry.first);
    // A new connection resends every edit, so edits that are different objects may still be equal.
    const bool stays = same != edits.end() && (same->second == entry.second ||
                                               same->second->SerializeAsString() == entry.second->SerializeAsString());
    if (!stays && world.edits.contains(entry.first)) world.undo(entry.first);
    return !stays;
  });
  for (const auto& [id, edit] : edits) {
    if (!applied_.contains(id)) world.restore(protocol::decode(*edit, world));
    applied_[id] = edit;
  }
}

Mirror::Mirror(Connection& connection, World& world, Simulation& simulation, bool decode_models)
    : connection_(connection), world_(world), simulation_(simulation), decode_models_(decode_models) {
  // Local edits get ids above all of the server's, so they are applied on top of its edits and never collide with them.
  world.last_edit = std::uint64_t{1} << 62;
}

std::shared_ptr<const Model> Mirror::model_of(const Object& object) const {
  const auto found = models_.find(object.appearance.path);
  if (found == models_.end() || !is_ready(found->second)) return nullptr;
  const std::shared_ptr<const Model>& model = found->second.get();
  return model && model->bounding_radius() * object.appearance.scale <= ColliderShape::max_size ? model : nullptr;
}

void Mirror::sync_objects(double seconds) {
  const Clock::time_point now = Clock::now();
  ++pass_;
  for (const auto& [handle, remote] : connection_.replica().objects()) {
    const Object& source = remote.object;
    const Object* const local = world_.objects.find(source.id);
    if (local != nullptr && !copies_.contains(source.id)) throw Error("a thing has the id of one of this client's");
    LocalCopy& copy = copies_[source.id];
    copy.pass = pass_;
    Motion shown = remote.interpolated(now);
    if (source.mobility == Mobility::fixed) shown.velocity = {};
    // An object that is already in the world only moves, unless it was sent again or its model has just loaded.
    const std::shared_ptr<const Model> model =
        copy.has_model && copy.revision == remote.revision ? nullptr : model_of(source);
    if (local != nullptr && copy.revision == remote.revision && !model) {
      const Motion& last = local->motion;
      if (local->frame != source.frame || last.position != shown.position || last.rotation != shown.rotation ||
          last.velocity != shown.velocity)
        simulation_.guide(source.id, source.frame, shown, seconds);
      continue;
    }
    if (local != nullptr) simulation_.remove(source.id);
    Object object = source;
    object.stands = source.has_feet();
    object.mobility = std::min(source.mobility, Mobility::kinematic);
    object.mass = object.fuel = 0.0;
    // The server moves each object by itself.
    object.parent = {};
    object.joints.clear();
    object.motion = {shown.position, shown.rotation};
    object.appearance.model = model;
    if (object.network.player && !object.appearance.color) object.appearance.color = glm::vec3(1.0F, 0.62F, 0.15F);
    simulation_.add(std::move(object));
    copy = {remote.revision, model != nullptr, pass_};
  }
  std::erase_if(copies_, [&](const auto& entry) {
    if (entry.second.pass != pass_ && world_.objects.find(entry.first) != nullptr) simulation_.remove(entry.first);
    return entry.second.pass != pass_;
  });
}

void Mirror::sync_models(const protocol::Pose& eye) {
  std::vector<std::pair<double, const std::string*>> uses;
  for (const auto& [handle, remote] : connection_.replica().objects()) {
    const Object& object = remote.object;
    const double distance = glm::distance(object.motion.position - Position{}, eye.motion.position - Position{});
    if (!object.appearance.path.empty())
      uses.emplace_back(object.frame == eye.frame ? distance : HUGE_VAL, &object.appearance.path);
  }
  std::ranges::sort(uses);
  std::vector<std::string> hashes;
  hashes.reserve(uses.size());
  for (const auto& [distance, hash] : uses) hashes.push_back(*hash);
  connection_.downloads().want(hashes);

  std::erase_if(
      models_, [&](const auto& entry) { return is_ready(entry.second) && !connection_.downloads().find(entry.first); });
  // Models are decoded one at a time.
  if (!decode_models_ || !std::ranges::all_of(models_, [](const auto& entry) { return is_ready(entry.second); }))
    return;
  for (const std::string& hash : hashes) {
    const std::shared_ptr<const std::string> packed = connection_.downloads().find(hash);
    if (!packed || models_.contains(hash)) continue;
    models_[hash] = std::async(std::launch::async, decode_model, packed);
    return;
  }
}

void Mirror::sync(const protocol::Pose& eye, double seconds) {
  const Replica& replica = connection_.replica();
  const Clock::time_point now = Clock::now();
  simulation_.set_time(replica.time(now) - world_time(seconds));
  connection_.tiles().sync(world_);
  try {
    if (std::exchange(edit_changes_, replica.edit_changes()) != replica.edit_changes())
      edits_.sync(world_, replica.edits());
    sync_objects(seconds);
  } catch (const Error& error) {
    connection_.end(fmt::format("the server broke the protocol: {}", error.what()));
  }
  if (now < models_due_) return;
  models_due_ = now + std::chrono::milliseconds(100);
  sync_models(eye);
}

}  // namespace stillpoint::engine::client
