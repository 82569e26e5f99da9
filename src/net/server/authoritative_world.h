#pragma once

#include "net/protocol/codec.h"
#include "net/server/elevations.h"
#include "net/server/interest.h"
#include "net/server/library.h"
#include "net/server/refusal.h"
#include "net/storage/tokens.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine::server {

/// The world that the server decides: who may change what of it, and how it is saved. It notices every change of the
/// world, whoever makes it. It must not outlive what it is given.
class AuthoritativeWorld {
 public:
  static constexpr std::size_t max_names = 16;
  static constexpr std::uint64_t max_player_model_bytes = std::uint64_t{64} << 20;
  /// What has only moved is saved this often.
  static constexpr std::uint64_t ticks_between_saves = 100;

  /// Of a world as its file has it, which becomes the saved one. Throws if that was made for another ground.
  AuthoritativeWorld(World& own_world, Simulation& own_simulation, net::Loop& loop, const Settings& own_settings);
  ~AuthoritativeWorld();
  AuthoritativeWorld(const AuthoritativeWorld&) = delete;
  AuthoritativeWorld& operator=(const AuthoritativeWorld&) = delete;

  /// A request that throws an `Error` has changed nothing. Any other ends in `done`.
  void submit(const Order& order, const Done& done);
  void add_model(const Account& account, const std::string& hash, const protocol::PackedModel& packed,
                 const Done& done);
  void remove_model(const Account& account, const std::string& hash, const Done& done);

  /// Where each player last was, by name.
  [[nodiscard]] const std::map<std::string, protocol::Pose>& places() const { return places_; }
  void keep_place(const std::string& name, const protocol::Pose& pose);
  /// The players aside.
  [[nodiscard]] std::size_t object_count() const { return world.objects.all().size() - players_; }
  /// What an account owns.
  [[nodiscard]] std::set<ObjectId> objects_of(const std::string& owner) const;
  [[nodiscard]] std::set<std::uint64_t> edits_of(const std::string& owner) const;

  // For its keeper.
  struct Change {
    Outcome outcome;
    std::function<void()> take_back;
  };
  /// In memory. Throws an `Error` if it is refused.
  Change carry_out(const Order& order);
  /// Throws unless there is such an object, and the account may change it.
  const Object& owned_by(const Account& account, const ObjectId& id) const;  // NOLINT(modernize-use-nodiscard)
  /// Throws unless the saved facts are of this ground.
  void check_ground() const;
  /// Takes in a row that is saved already. The keeper does not hear of what that changes.
  void restore(store::Table table, std::string_view key, std::optional<std::string_view> value);
  void restore(const wire::Thing& thing, bool ghost);
  /// Puts the world file's facts, and returns how its objects differ from the saved ones.
  std::vector<Storage::Seed> describe();
  Order order_for(const Storage::Seed& seed);
  wire::Thing saved_form(const Object& object);
  /// Hears that the player of that name has joined another server.
  std::function<void(const std::string&)> on_displaced;

  World& world;
  Simulation& simulation;
  const Settings& settings;
  Records records;
  std::unique_ptr<Storage> storage;
  store::Tokens tokens;
  Library library;
  Interest interest;
  Elevations elevations;
  std::string ground_hash;  ///< Of the world file alone.
  std::string world_file;   ///< The hash of the version that clients get.

 private:
  struct Holdings {
    std::set<ObjectId> objects;
    std::size_t moving = 0;
    std::set<std::uint64_t> edits;
    RateLimiter pace{20.0, 200.0};
  };

  void check_pace(const Account& account);
  void check_quota(const Account& account, const Object& object, const Object* old);
  [[nodiscard]] Object amended(Object object, const wire::Thing& thing) const;
  /// The object that a request to add one describes.
  [[nodiscard]] Object new_object(const wire::Thing& thing) const;
  Change add(const Account& account, Object object);
  Change change(const Account& account, const Object& old, Object object);
  Change flatten(const Account& account, std::size_t body, Flatten flatten);
  Change undo(const Account& account, std::uint64_t edit);
  /// Whatever has that id becomes `object`, or goes.
  void reset(const ObjectId& id, const std::optional<Object>& object);

  void restore_row(store::Table table, const std::string& key, std::optional<std::string_view> value);
  void note(const Object& object, Objects::Change change);
  void note(const World::BodyEdit& edit, bool added);

  std::map<std::string, Holdings> holdings_;
  std::map<std::string, protocol::Pose> places_;
  std::vector<Object> seeds_;
  std::size_t players_ = 0;
  bool restoring_ = false;
};

}  // namespace stillpoint::engine::server
