#include "net/server/authoritative_world.h"

#include "net/server/persistence/sqlite_storage.h"

namespace stillpoint::engine::server {

AuthoritativeWorld::AuthoritativeWorld(World& file_world, Simulation& own_simulation, net::Loop& loop,
                                       const Settings& server_settings)
    : world(file_world),
      simulation(own_simulation),
      settings(server_settings),
      storage(settings.storage ? settings.storage(loop, telemetry)
                               : std::make_unique<SqliteStorage>(loop, settings, telemetry)) {
  world.objects.observer = [this](const Object& object, Objects::Change change) { on_object_changed(object, change); };
  world.edit_observer = [this](const World::BodyEdit& edit, bool added) {
    interest.on_edit_changed(world, edit, added);
    ownership.count(edit, added);
    ground_history.on_edit_changed(edit, added);
    persistence.on_edit_changed(edit, added);
  };
  simulation.load([this] { storage->open(local); });
}

AuthoritativeWorld::~AuthoritativeWorld() {
  world.objects.observer = nullptr;
  world.edit_observer = nullptr;
}

void AuthoritativeWorld::on_object_changed(const Object& object, Objects::Change change) {
  interest.on_object_changed(object, change);
  persistence.on_object_changed(object, change);
  if (!object.network.player) {
    assemblies.on_object_changed(object, change);
    trails.on_object_changed(object, change);
    physics.on_object_changed(object, change);
  }
  const bool added = change == Objects::Change::added;
  if (!added && change != Objects::Change::removed) return;
  if (object.network.player) {
    player_count_ += added ? 1 : -1;
  } else {
    assets.count_use(object.appearance, added ? 1 : -1);
    ownership.count(object, added);
  }
}

void AuthoritativeWorld::report(std::uint64_t number, const Outcome& outcome) const {
  if (settings.game.report) settings.game.report(number, outcome);
}

void AuthoritativeWorld::submit(Command command, const Completion& done) {
  permissions.check_size(command);
  const std::uint64_t number = command.number = ++last_command_;
  try {
    storage->submit(command, [this, number, done](const Outcome& outcome) {
      report(number, outcome);
      done(outcome);
    });
  } catch (const Error& error) {
    report(number, {status_of(error), error.what()});
    throw;
  }
}

void AuthoritativeWorld::decide(const Account& account, const ObjectId& player, Proposal proposal,
                                const std::function<void(const Proposal&)>& apply) {
  const Command command{.account = account, .player = player, .number = ++last_command_};
  try {
    executor.decide(command, proposal);
    apply(proposal);
  } catch (const Error& error) {
    report(command.number, {status_of(error), error.what()});
    throw;
  }
  report(command.number, {});
}

void AuthoritativeWorld::add_model(const Account& account, const std::string& hash, const protocol::PackedModel& packed,
                                   const Completion& done) {
  permissions.check_rate(account);
  if (assets.has_model(hash)) return storage->when_durable(store::Table::models, [] {}, done);
  permissions.check_model_quota(account, assets.bytes_of(account.name) + packed.bytes.size());
  assets.add_model(hash, packed, account.name);
  storage->when_durable(store::Table::models, [this, hash] { assets.remove_model(hash); }, done);
}

void AuthoritativeWorld::remove_model(const Account& account, const std::string& hash, const Completion& done) {
  permissions.check_rate(account);
  if (!assets.has_model(hash)) throw NotFound("there is no such model");
  permissions.check_owner(account, assets.models().at(hash).owner);
  storage->find_objects(
      {.account = account, .model = hash}, [this, hash, done](const Outcome& outcome, const ObjectPage& page) {
        if (!outcome.failure.empty()) return done(outcome);
        if (!assets.has_model(hash)) return done({404, "there is no such model"});
        if (page.uses_model)
          return done({409, "an object, the world file or the game uses that model: remove what uses it first"});
        assets.remove_model(hash);
        storage->when_durable(store::Table::models, [this, hash] { assets.reinstate_model(hash); }, done);
      });
}

}  // namespace stillpoint::engine::server
