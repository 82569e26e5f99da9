#pragma once

#include "net/server/commands/command.h"
#include "net/server/replication/object_search.h"
#include "net/server/telemetry.h"
#include "net/storage/file_objects.h"

namespace stillpoint::engine::server {

using store::AssetStore;
using store::SeedChange;

struct LocalWorld;

/// Makes the world durable, and decides where its commands are executed. `SqliteStorage` implements it for a standalone
/// server, and `cluster::Node` for a cluster.
///
/// All calls, and all completions, are on the loop's thread.
class Storage : public store::RowWriter {
 public:
  /// Returns what to call the storage in error messages.
  [[nodiscard]] virtual std::string name() const = 0;
  /// Restores the saved world into `local`, and then reconciles it with the world file. `local` stays valid for
  /// all later calls.
  virtual void open(const LocalWorld& local) = 0;
  /// Is called before the first tick, with the URL at which clients can reach the server, if that is known.
  virtual void start(const std::string& /*url*/) {}

  /// Is called for each change that is to be saved.
  virtual void on_object_changed(const Object& object, Objects::Change change) = 0;
  /// Is called for each change that `WorldPersistence::restore` makes.
  virtual void on_object_restored(const Object& /*object*/, Objects::Change /*change*/) {}
  /// Has a command executed, and calls `done` once the result is durable or has failed. It may instead reject the
  /// command at once by throwing an `Error`.
  virtual void submit(const Command& command, const Completion& done) = 0;
  /// Calls `done` once the queued rows of a table are durable. If they cannot be saved, it calls `roll_back` first.
  virtual void when_durable(store::Table table, std::function<void()> roll_back, const Completion& done) = 0;
  /// Calls `then` once the world in memory has every change that any server has acknowledged, or as many as it can get.
  virtual void catch_up(const std::function<void()>& then) { then(); }

  using PageCompletion = std::function<void(const Outcome&, const ObjectPage&)>;
  /// Answers a query about all the world's objects, wherever they are.
  virtual void find_objects(const ObjectQuery& query, const PageCompletion& done) = 0;

  /// Returns whether the objects around a player are in memory. If not, they are on their way.
  [[nodiscard]] virtual bool has_surroundings(const Object& /*player*/) const { return true; }
  /// Returns why no player can join now, or an empty string.
  [[nodiscard]] virtual std::string join_obstacle() const { return {}; }
  /// Passes a driver's input on to the server that simulates a ghost. Call it in every tick for as long as it holds.
  virtual void forward_control(const Object& /*vehicle*/, const Control& /*control*/) {}

  virtual void begin_tick() {}
  virtual void after_physics() {}
  virtual void end_tick() = 0;
  /// Blocks until all changes are durable.
  virtual void flush() = 0;
  /// Is called after the last tick.
  virtual void leave() {}

  /// Returns why nothing can be saved now, or an empty string if all is well.
  [[nodiscard]] virtual std::string failure() const = 0;
  [[nodiscard]] virtual std::vector<Telemetry::Metric> metrics() const { return {}; }
  /// These two return the URLs of the world's other servers, and the names of the players on them.
  [[nodiscard]] virtual std::vector<std::string> other_servers() const { return {}; }
  [[nodiscard]] virtual std::vector<std::string> other_players() const { return {}; }

  /// The storage calls this with the name of a player who has joined another server, and so must leave this one.
  std::function<void(const std::string&)> on_player_displaced;
};

}  // namespace stillpoint::engine::server
