#include "net/server/persistence/world_persistence.h"

#include <sstream>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/scoped_flag.h"
#include "net/server/assets/client_world_file.h"
#include "net/server/local_world.h"
#include "net/storage/file_objects.h"
#include "net/storage/saved_world.h"

namespace stillpoint::engine::server {
namespace {

using protocol::parsed;
using store::Table;

}  // namespace

WorldPersistence::WorldPersistence(const LocalWorld& local)
    : local_(local), ground_hash_(protocol::hash_text(local.world.ground_hash())) {
  World& world = local.world;
  for (const auto& [id, object] : world.objects.all()) file_objects_.push_back(object);
  for (const Object& object : file_objects_) local.simulation.remove(object.id);
  world.last_edit = world.fixed_edits = store::reserved_file_edits;
  if (!world.viewpoints.empty()) local.simulation.set_time(world.viewpoints.front().time.value_or(world.time));
}

void WorldPersistence::check_ground() const {
  store::Store& store = local_.storage.store();
  const std::optional<std::string> saved = store.read(Table::facts, "ground_hash");
  if (!saved) return;
  if (*saved != ground_hash_ && !local_.settings.accept_new_ground) {
    throw_error(
        "{} was made for the ground of '{}' ({}), and that of '{}' is {}: serve the world as it was, give another {}, "
        "or go on with --accept-new-ground, which leaves the saved objects where they are",
        local_.storage.name(), store.read(Table::facts, "world_name").value_or(""), *saved, local_.settings.world_name,
        ground_hash_, local_.settings.storage ? "--cluster" : "--db");
  }
  store::check_body_order(store, local_.world, local_.storage.name());
  if (store.read(Table::facts, store::undone_edits_fact))
    throw_error(
        "{} was saved with some of its world file's edits undone, which a server cannot do: take them out of the file",
        local_.storage.name());
}

void WorldPersistence::restore(const wire::Thing& message, Role role) {
  const ScopedFlag restoring(restoring_);
  Object object = protocol::decode(message);
  object.network.copy = role == Role::copy;
  object.network.ghost = role != Role::simulated && object.mobility != Mobility::fixed;
  if (local_.assets.has_model(object.appearance.path))
    object.appearance.model = local_.assets.appearance_of(object.appearance.path, object.appearance.scale).model;
  local_.assets.load_triangles(object);
  const ObjectId id = object.id;
  local_.executor.replace_object(id, std::move(object));
}

void WorldPersistence::restore_row(Table table, const std::string& key, std::optional<std::string_view> value) {
  const auto number = [](std::string_view text) { return std::strtoll(std::string(text).c_str(), nullptr, 10); };
  if (table == Table::objects && value) return restore(parsed<wire::Thing>(*value), Role::simulated);
  if (table == Table::objects) return local_.executor.replace_object(protocol::decode_id(key), std::nullopt);
  if (table == Table::edits && value.has_value() != local_.world.edits.contains(number(key))) {
    if (value) return local_.world.restore(protocol::decode(parsed<wire::Edit>(*value), local_.world));
    local_.world.undo(number(key));
  }
  if (table == Table::models && !value) local_.assets.forget_model(key);
  if (!value) return;
  if (table == Table::models) local_.assets.restore_model(key, *value);
  if (table == Table::places) {
    protocol::Pose pose = protocol::decode(parsed<wire::Pose>(*value));
    check_frame(pose.frame, local_.world.bodies.size());
    saved_poses_[key] = pose;
  }
  if (table != Table::facts) return;
  if (key == "time") local_.simulation.set_time(world_time(seconds_of(WorldTime(number(*value)))));
  if (key.starts_with(store::team_prefix))
    local_.ownership.set_team(key.substr(store::team_prefix.size()), std::string(*value));
  if (key == "last_edit") local_.world.last_edit = std::max<std::uint64_t>(local_.world.last_edit, number(*value));
}

void WorldPersistence::restore(Table table, std::string_view key, std::optional<std::string_view> value) {
  const ScopedFlag restoring(restoring_);
  try {
    restore_row(table, std::string(key), value);
  } catch (const Error& error) {
    throw_error("{} cannot be loaded, at '{}': {}", local_.storage.name(), key, error.what());
  }
}

std::vector<SeedChange> WorldPersistence::reconcile_world_file() {
  std::istringstream text(local_.settings.world_text);
  world_file::Document document(text, local_.settings.world_name);
  const auto publish = [&](std::string_view key, const std::string& path) {
    if (key == "file") return local_.elevations.hashes().at(path);
    const Models& models = local_.world.models;
    return local_.assets.add_file(key == "model" ? protocol::pack_model(models.file_of(path), models.reader()).bytes
                                                 : models.reader()(models.file_of(path)));
  };
  client_file_hash_ = local_.assets.add_file(client_world_file(document, publish));
  local_.elevations.publish_summaries(local_.assets);
  const bool same_file = store::names_same_file(local_.storage.store().read(Table::facts, "world_name").value_or(""),
                                                local_.settings.world_name) &&
                         local_.storage.store().read(Table::facts, "ground_hash") == ground_hash_;
  store::put_world_facts(local_.storage, local_.world, local_.settings.world_name, ground_hash_);
  local_.storage.put(Table::facts, std::string(store::world_path_fact), local_.settings.world_path);
  // The text that `World::save` left is out of date once the file may have changed.
  if (local_.storage.store().read(Table::facts, store::world_text_fact))
    local_.storage.put(Table::facts, std::string(store::world_text_fact), std::nullopt);
  const auto report = [&](bool is_warning, std::string_view event, const std::string& name, const ObjectId& id,
                          std::string_view reason) {
    local_.telemetry.log(is_warning ? Telemetry::Level::warning : Telemetry::Level::info, event,
                         {{"name", name}, {"id", text_of(id)}, {"reason", reason}});
  };
  return store::compare_file_objects({local_.world, local_.storage, local_.assets, report}, same_file, document,
                                     std::exchange(file_objects_, {}));
}

Command WorldPersistence::command_for(const SeedChange& seed) {
  using Kind = SeedChange::Kind;
  wire::Request request;
  if (seed.kind == Kind::add) *request.mutable_add() = local_.assets.encode(seed.object);
  if (seed.kind == Kind::change) *request.mutable_change() = local_.assets.encode(seed.object);
  if (seed.kind == Kind::remove) request.set_remove(text_of(seed.object.id));
  return {.account = {.admin = true}, .actions = {{std::move(request)}}, .file_parts = seed.parts};
}

void WorldPersistence::on_object_changed(const Object& object, Objects::Change change) {
  restoring_ ? local_.storage.on_object_restored(object, change) : local_.storage.on_object_changed(object, change);
}

void WorldPersistence::on_edit_changed(const World::BodyEdit& edit, bool added) {
  if (restoring_) return;
  wire::Edit message;
  protocol::encode(edit, message);
  local_.storage.put(Table::edits, std::to_string(edit.edit->grading.sequence),
                     added ? std::optional(message.SerializeAsString()) : std::nullopt);
  local_.storage.put(Table::facts, "last_edit", std::to_string(local_.world.last_edit));
}

void WorldPersistence::save_team(const std::string& account, const std::string& team) {
  local_.ownership.set_team(account, team);
  local_.storage.put(Table::facts, std::string(store::team_prefix) + account, team);
}

void WorldPersistence::save_pose(const std::string& player, const protocol::Pose& pose) {
  wire::Pose message;
  protocol::encode(saved_poses_[player] = pose, message);
  local_.storage.put(Table::places, player, message.SerializeAsString());
}

}  // namespace stillpoint::engine::server
