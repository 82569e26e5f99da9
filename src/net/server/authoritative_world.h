#pragma once

#include "net/server/budget/physics_budget.h"
#include "net/server/budget/update_rate.h"
#include "net/server/http_error.h"
#include "net/server/local_world.h"
#include "net/server/movement/trails.h"
#include "net/server/replication/ground_history.h"

namespace stillpoint::engine::server {

/// The server's copy of the world, which decides what every client sees, together with the parts that guard, replicate
/// and save it.
///
/// This class owns the parts and connects them. It observes every change of the world, whether a client, the physics or
/// the game made it, and passes the change to each part that tracks it. No part refers back to this class.
///
/// A command goes from `submit` to the `Storage`, which has the `CommandExecutor` apply it (on another server, in a
/// cluster) and completes it once the result is durable. Use the class only on the loop's thread, and within
/// `Settings::exclusively`.
class AuthoritativeWorld {
 public:
  /// Loads the saved world into `file_world`, which must be as its world file describes it. The arguments must outlive
  /// this object. Throws an `Error` if the saved world was made for another ground.
  AuthoritativeWorld(World& file_world, Simulation& own_simulation, net::Loop& loop, const Settings& server_settings);
  ~AuthoritativeWorld();
  AuthoritativeWorld(const AuthoritativeWorld&) = delete;
  AuthoritativeWorld& operator=(const AuthoritativeWorld&) = delete;

  // Each of these three either throws an `Error` and changes nothing, or calls `done` exactly once.
  void submit(Command command, const Completion& done);
  void add_model(const Account& account, const std::string& hash, const protocol::PackedModel& packed,
                 const Completion& done);
  void remove_model(const Account& account, const std::string& hash, const Completion& done);

  /// Has the game review a request that is no command, such as a journey, and then calls `apply` with the result.
  /// Throws an `Error` if it is refused.
  void decide(const Account& account, const ObjectId& player, Proposal proposal,
              const std::function<void(const Proposal&)>& apply);

  /// Returns the number of objects that are not players.
  [[nodiscard]] std::size_t object_count() const { return world.objects.all().size() - player_count_; }

  World& world;
  Simulation& simulation;
  const Settings& settings;
  Telemetry telemetry{settings};
  std::unique_ptr<Storage> storage;
  store::Tokens tokens{storage->store()};
  AssetStore assets{*storage, world.models};
  Interest interest;
  Elevations elevations{world};
  Assemblies assemblies{world.objects};
  Trails trails{world};
  GroundHistory ground_history{world};
  UpdateRate update_rate;
  Ownership ownership{world.rules};
  Permissions permissions{world, ownership};
  TimeBudgets time_budgets;
  PhysicsBudget physics{world, simulation, ownership, telemetry};
  const LocalWorld local{world,      simulation, settings,  telemetry,   *storage,     interest, assets,
                         elevations, assemblies, ownership, permissions, time_budgets, executor, persistence};
  CommandExecutor executor{local};
  WorldPersistence persistence{local};

 private:
  void on_object_changed(const Object& object, Objects::Change change);

  void report(std::uint64_t number, const Outcome& outcome) const;

  std::size_t player_count_ = 0;
  std::uint64_t last_command_ = 0;
};

}  // namespace stillpoint::engine::server
