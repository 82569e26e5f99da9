#include "net/server/authoritative_world.h"

#include "net/server/persistence/sqlite_storage.h"

namespace stillpoint::engine::server {

AuthoritativeWorld::AuthoritativeWorld(World& file_world, Simulation& physics, net::Loop& loop,
                                       const Settings& server_settings)
    : world(file_world),
      simulation(physics),
      settings(server_settings),
      storage(settings.storage ? settings.storage(loop, telemetry)
                               : std::make_unique<SqliteStorage>(loop, settings, telemetry)) {
  world.objects.observer = [this](const Object& object, Objects::Change change) { on_object_changed(object, change); };
  world.edit_observer = [this](const World::BodyEdit& edit, bool added) {
    interest.on_edit_changed(world, edit, added);
    permissions.count(edit, added);
    persistence.on_edit_changed(edit, added);
  };
  storage->open(local);
}

AuthoritativeWorld::~AuthoritativeWorld() {
  world.objects.observer = nullptr;
  world.edit_observer = nullptr;
}

void AuthoritativeWorld::on_object_changed(const Object& object, Objects::Change change) {
  interest.on_object_changed(object, change);
  persistence.on_object_changed(object, change);
  const bool added = change == Objects::Change::added;
  if (!added && change != Objects::Change::removed) return;
  if (object.network.player) {
    player_count_ += added ? 1 : -1;
  } else {
    assets.count_use(object.appearance, added ? 1 : -1);
    permissions.count(object, added);
  }
}

void AuthoritativeWorld::submit(const Command& command, const Completion& done) {
  permissions.check_rate(command.account);
  storage->submit(command, done);
}

void AuthoritativeWorld::add_model(const Account& account, const std::string& hash, const protocol::PackedModel& packed,
                                   const Completion& done) {
  permissions.check_rate(account);
  if (assets.has_model(hash)) return storage->when_durable(store::Table::models, [] {}, done);
  Permissions::check_model_quota(account, assets.bytes_of(account.name) + packed.bytes.size());
  assets.add_model(hash, packed, account.name);
  storage->when_durable(store::Table::models, [this, hash] { assets.remove_model(hash); }, done);
}

void AuthoritativeWorld::remove_model(const Account& account, const std::string& hash, const Completion& done) {
  permissions.check_rate(account);
  if (!assets.has_model(hash)) throw NotFound("there is no such model");
  Permissions::check_owner(account, assets.models().at(hash).owner);
  if (assets.is_in_use(hash))
    throw HttpError(409, "an object, the world file or the game uses that model: remove what uses it first");
  assets.remove_model(hash);
  storage->when_durable(store::Table::models, [this, hash] { assets.reinstate_model(hash); }, done);
}

}  // namespace stillpoint::engine::server
