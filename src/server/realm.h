#pragma once

#include <set>

#include "physics/simulation.h"
#include "protocol/codec.h"
#include "server/elevations.h"
#include "server/interest.h"
#include "server/library.h"
#include "server/refusal.h"
#include "store/tokens.h"

namespace stillpoint::engine::server {

using store::Account;

/// The world that the server decides: who may change what of it, and keeping it saved. It notices every change of the
/// world, whoever makes it. It must not outlive what it is given.
class Realm {
 public:
  static constexpr std::size_t max_names = 16;
  static constexpr std::uint64_t max_player_model_bytes = std::uint64_t{64} << 20;

  /// Of a world as its file has it, which becomes the saved one. Throws if that was made for another ground.
  Realm(World& own_world, Simulation& own_simulation, net::Loop& loop, const Settings& own_settings);
  ~Realm();
  Realm(const Realm&) = delete;
  Realm& operator=(const Realm&) = delete;

  /// A request that is refused throws an `Error`, and changes nothing. Any other ends in this.
  struct Outcome {
    std::string failure;  ///< Empty once it is durable.
    ObjectId object;
    std::uint64_t edit = 0;
  };
  using Done = std::function<void(const Outcome&)>;

  void add(const Account& account, Object object, const Done& done);
  /// Of an object as it is to be, with its id.
  void change(const Account& account, Object object, const Done& done);
  void remove(const Account& account, const ObjectId& id, const Done& done);
  void flatten(const Account& account, std::size_t body, Flatten flatten, const Done& done);
  void undo(const Account& account, std::uint64_t edit, const Done& done);
  void add_model(const Account& account, const std::string& hash, const protocol::PackedModel& packed,
                 const Done& done);

  /// Where each player last was, by name.
  [[nodiscard]] const std::map<std::string, protocol::Pose>& places() const { return places_; }
  void keep_place(const std::string& name, const protocol::Pose& pose);
  /// Saves what has changed. With `all`, that is also the clock, the places, and what has only moved.
  void save(bool all);

  World& world;
  Simulation& simulation;
  const Settings& settings;
  Records records;
  store::Claim claim;
  store::Store store;  ///< For reading. The ledger has a connection of its own.
  store::Tokens tokens;
  Ledger ledger;
  Library library;
  Interest interest;
  Elevations elevations;
  std::string ground_hash;  ///< Of the world file alone.
  std::string world_file;   ///< Its hash.

 private:
  struct Holdings {
    std::size_t objects = 0;
    std::size_t moving = 0;
    std::size_t edits = 0;
    Allowance pace{20.0, 200.0};
  };

  void check_pace(const Account& account);
  void check_quota(const Account& account, const Object& object, const Object* old);
  const Object& owned_by(const Account& account, const ObjectId& id) const;
  void await(const Outcome& outcome, std::function<void()> take_back, const Done& done);
  /// Whatever has that id becomes `object`, or goes.
  void reset(const ObjectId& id, const std::optional<Object>& object);

  void check_ground();
  void load();
  void seed(std::vector<Object> objects);
  void note(const Object& object, Objects::Change change);
  void note(const World::BodyEdit& edit, bool added);
  void collect(store::Rows& rows);

  std::map<std::string, Holdings> holdings_;
  std::map<std::string, protocol::Pose> places_;
  bool loading_ = true;
  std::uint64_t saved_edits_ = 0;
  std::set<ObjectId> changed_;
  std::set<ObjectId> moved_;
};

}  // namespace stillpoint::engine::server
