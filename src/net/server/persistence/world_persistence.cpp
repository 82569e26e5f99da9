#include "net/server/persistence/world_persistence.h"

#include <sstream>

#include <fmt/format.h>

#include "net/server/assets/client_world_file.h"
#include "net/server/persistence/file_objects.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::server {
namespace {

using store::Table;

/// The numbers up to this are for the pads and roads of the world file. No file has so many, so a saved edit keeps its
/// number however the file changes.
constexpr std::uint64_t reserved_file_edits = 10'000'000;

std::string body_key(std::size_t index) { return fmt::format("body/{}", index); }

/// Sets a flag for as long as it lives.
class ScopedFlag {
 public:
  explicit ScopedFlag(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
  ~ScopedFlag() { flag_ = before_; }
  ScopedFlag(const ScopedFlag&) = delete;
  ScopedFlag& operator=(const ScopedFlag&) = delete;

 private:
  bool& flag_;
  bool before_;
};

template <class Message>
Message parsed(std::string_view bytes) {
  Message message;
  protocol::parse(bytes, message);
  return message;
}

}  // namespace

WorldPersistence::WorldPersistence(World& world, Simulation& simulation, const Settings& settings, Telemetry& telemetry,
                                   Storage& storage, AssetStore& assets, const Elevations& elevations)
    : world_(world),
      simulation_(simulation),
      settings_(settings),
      telemetry_(telemetry),
      storage_(storage),
      assets_(assets),
      elevations_(elevations),
      ground_hash_(protocol::hash_text(world.ground_hash())) {
  for (const auto& [id, object] : world.objects.all()) file_objects_.push_back(object);
  for (const Object& object : file_objects_) simulation.remove(object.id);
  world.last_edit = world.fixed_edits = reserved_file_edits;
  if (!world.viewpoints.empty()) simulation.set_time(world.viewpoints.front().time.value_or(world.time));
}

void WorldPersistence::check_ground() const {
  store::Store& store = storage_.store();
  const std::optional<std::string> saved = store.read(Table::facts, "ground_hash");
  if (!saved) return;
  if (*saved != ground_hash_ && !settings_.accept_new_ground) {
    throw Error(fmt::format(
        "{} was made for the ground of '{}' ({}), and that of '{}' is {}: serve the world as it was, give another {}, "
        "or go on with --accept-new-ground, which leaves the saved objects where they are",
        storage_.name(), store.read(Table::facts, "world_name").value_or(""), *saved, settings_.world_name,
        ground_hash_, settings_.storage ? "--cluster" : "--db"));
  }
  for (std::size_t body = 0; const auto name = store.read(Table::facts, body_key(body)); ++body) {
    const auto found = std::ranges::find(world_.bodies, *name, &Body::name);
    if (body >= world_.bodies.size() || (found != world_.bodies.end() && &*found != &world_.bodies[body]))
      throw Error(fmt::format("{} has '{}' as body {}: keep the bodies in their order, and add new ones after them",
                              storage_.name(), *name, body + 1));
  }
}

void WorldPersistence::remove_if_present(const ObjectId& id) {
  if (world_.objects.find(id) != nullptr) simulation_.remove(id);
}

void WorldPersistence::restore(const wire::Thing& message, bool ghost) {
  const ScopedFlag restoring(restoring_);
  Object object = protocol::decode(message);
  object.network.ghost = ghost && object.mobility != Mobility::fixed;
  if (assets_.has_model(object.appearance.path))
    object.appearance.model = assets_.appearance_of(object.appearance.path, object.appearance.scale).model;
  remove_if_present(object.id);
  simulation_.add(std::move(object));
}

void WorldPersistence::restore_row(Table table, const std::string& key, std::optional<std::string_view> value) {
  const auto number = [](std::string_view text) { return std::strtoll(std::string(text).c_str(), nullptr, 10); };
  if (table == Table::objects)
    return value ? restore(parsed<wire::Thing>(*value), false) : remove_if_present(protocol::decode_id(key));
  if (table == Table::edits && value.has_value() != world_.edits.contains(number(key))) {
    if (value) return world_.restore(protocol::decode(parsed<wire::Edit>(*value), world_));
    world_.undo(number(key));
  }
  if (table == Table::models && !value) assets_.forget_model(key);
  if (!value) return;
  if (table == Table::models) assets_.restore_model(key, *value);
  if (table == Table::places) {
    protocol::Pose pose = protocol::decode(parsed<wire::Pose>(*value));
    check_frame(pose.frame, world_.bodies.size());
    saved_poses_[key] = pose;
  }
  if (table != Table::facts) return;
  if (key == "time") simulation_.set_time(world_time(seconds_of(WorldTime(number(*value)))));
  if (key == "last_edit") world_.last_edit = std::max<std::uint64_t>(world_.last_edit, number(*value));
}

void WorldPersistence::restore(Table table, std::string_view key, std::optional<std::string_view> value) {
  const ScopedFlag restoring(restoring_);
  try {
    restore_row(table, std::string(key), value);
  } catch (const Error& error) {
    throw Error(fmt::format("{} cannot be loaded, at '{}': {}", storage_.name(), key, error.what()));
  }
}

std::vector<Storage::SeedChange> WorldPersistence::reconcile_world_file() {
  std::istringstream text(settings_.world_text);
  world_file::Document document(text, settings_.world_name);
  client_file_hash_ = assets_.add_file(client_world_file(document, elevations_.hashes()));
  elevations_.publish_summaries(assets_);
  const bool same_file = storage_.store().read(Table::facts, "world_name") == settings_.world_name &&
                         storage_.store().read(Table::facts, "ground_hash") == ground_hash_;
  storage_.put(Table::facts, "world_name", settings_.world_name);
  storage_.put(Table::facts, "ground_hash", ground_hash_);
  for (std::size_t body = 0; body < world_.bodies.size(); ++body)
    storage_.put(Table::facts, body_key(body), world_.bodies[body].name);
  return compare_file_objects({world_, storage_, assets_, telemetry_, same_file}, document,
                              std::exchange(file_objects_, {}));
}

Command WorldPersistence::command_for(const Storage::SeedChange& seed) {
  using Kind = Storage::SeedChange::Kind;
  wire::Request request;
  if (seed.kind == Kind::add) *request.mutable_add() = assets_.encode(seed.object);
  if (seed.kind == Kind::change) *request.mutable_change() = assets_.encode(seed.object);
  if (seed.kind == Kind::remove) request.set_remove(text_of(seed.object.id));
  return {.account = {.admin = true}, .action = std::move(request), .file_parts = seed.parts};
}

void WorldPersistence::on_object_changed(const Object& object, Objects::Change change) {
  if (!restoring_) storage_.on_object_changed(object, change);
}

void WorldPersistence::on_edit_changed(const World::BodyEdit& edit, bool added) {
  if (restoring_) return;
  wire::Edit message;
  protocol::encode(edit, message);
  storage_.put(Table::edits, std::to_string(edit.edit->grading.sequence),
               added ? std::optional(message.SerializeAsString()) : std::nullopt);
  storage_.put(Table::facts, "last_edit", std::to_string(world_.last_edit));
}

void WorldPersistence::save_pose(const std::string& player, const protocol::Pose& pose) {
  wire::Pose message;
  protocol::encode(saved_poses_[player] = pose, message);
  storage_.put(Table::places, player, message.SerializeAsString());
}

}  // namespace stillpoint::engine::server
