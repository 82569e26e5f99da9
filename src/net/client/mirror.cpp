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

void Mirror::add_copy(const RemoteObject& remote, std::shared_ptr<const Model> model, bool predicted) {
  const Object& source = remote.object;
  Object object = source;
  object.stands = source.has_feet();
  object.network.yields = protocol::yields_to_players(source);
  object.motion = motion_of(remote, world_.time);
  if (!predicted) {
    object.mobility = std::min(source.mobility, Mobility::kinematic);
    object.mass = object.fuel = 0.0;
    object.motion = {object.motion.position, object.motion.rotation};
  }
  // The server moves each object by itself.
  object.parent = {};
  object.joints.clear();
  object.appearance.model = std::move(model);
  if (object.network.player && !object.appearance.color) object.appearance.color = glm::vec3(1.0F, 0.62F, 0.15F);
  if (const Object* const old = world_.objects.find(source.id)) {
    const Replica::Own& own = connection_.replica().own();
    if (own.drives && own.seat.carrier == source.id) object.control = old->control;
    if (predicted && old->has_mass()) std::tie(object.frame, object.motion) = std::tie(old->frame, old->motion);
    simulation_.remove(source.id);
  }
  simulation_.add(std::move(object));
}

void Mirror::sync_objects() {
  ++pass_;
  aboard_.clear();
  const ObjectId vehicle = prediction_.vehicle();
  for (const auto& [handle, remote] : connection_.replica().objects()) {
    const Object& source = remote.object;
    const Object* local = world_.objects.find(source.id);
    if (local != nullptr && !copies_.contains(source.id)) throw Error("a thing has the id of one of this client's");
    LocalCopy& copy = copies_[source.id];
    copy.pass = pass_;
    const bool predicted = source.id == vehicle && source.mobility == Mobility::dynamic;
    // An object that is already in the world only moves, unless it was sent again or its model has just loaded.
    const bool is_current = local != nullptr && copy.revision == remote.revision && copy.predicted == predicted;
    if (const std::shared_ptr<const Model> model = is_current && copy.has_model ? nullptr : model_of(source);
        !is_current || model) {
      add_copy(remote, model, predicted);
      copy = {remote.revision, model != nullptr, predicted, pass_};
      local = &world_.objects.at(source.id);
    }
    if (!predicted) move_copy(remote, *local);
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

void Mirror::sync(const protocol::Pose& eye, double seconds, const ObjectId& walker) {
  const Replica& replica = connection_.replica();
  const Clock::time_point now = Clock::now();
  const double clock_shift = sync_clock(seconds);
  stepped_seconds_ = simulation_.stepped_seconds(seconds);
  connection_.tiles().sync(world_);
  world_.rules.abilities = replica.own().abilities.value_or(world_.rules.abilities);
  try {
    if (std::exchange(edit_changes_, replica.edit_changes()) != replica.edit_changes())
      edits_.sync(world_, replica.edits());
    sync_around(walker, clock_shift);
    prediction_.correct();
  } catch (const Error& error) {
    connection_.end(fmt::format("the server broke the protocol: {}", error.what()));
  }
  if (now < models_due_) return;
  models_due_ = now + std::chrono::milliseconds(100);
  sync_models(eye);
}

}  // namespace stillpoint::engine::client
