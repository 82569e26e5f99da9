#pragma once

#include "net/protocol/codec.h"
#include "net/server/records.h"
#include "net/storage/tokens.h"

namespace stillpoint::engine::server {

using store::Account;
class AuthoritativeWorld;

/// A request to change an object or the ground, in a form that another server can carry out.
struct Order {
  Account account;
  wire::Request request;
  std::string patch;             ///< JSON, for the object that `request.change` names.
  std::uint32_t file_parts = 0;  ///< If not zero, the change is that of a `Storage::Seed` with these `parts`.
};

struct Outcome {
  int status = 200;     ///< As in HTTP.
  std::string failure;  ///< Empty once it is durable.
  ObjectId object;
  std::uint64_t edit = 0;
  std::optional<Object> changed;
};
using Done = std::function<void(const Outcome&)>;

/// Where a realm is kept, and who carries out its orders: a file and this server, or a cluster.
class Storage {
 public:
  /// A difference between the world file's objects and the saved ones. It is saved together with its row of the seeds.
  struct Seed {
    enum class Kind : std::uint8_t { add, change, remove };

    Kind kind = Kind::add;
    std::string key;
    std::string record;       ///< The row's value is the object's id and then this. A removal deletes the row.
    Object object;            ///< As the file has it, with the id of the saved object if there is one.
    std::uint32_t parts = 0;  ///< For a change, a bit for each group of keys that differs.
  };

  virtual ~Storage() = default;

  /// For messages.
  [[nodiscard]] virtual std::string name() const = 0;
  /// To read facts, tokens, files and seeds from.
  virtual store::Store& store() = 0;
  /// Brings what is saved into the realm, and has that `describe` itself.
  virtual void open(AuthoritativeWorld& authority) = 0;
  /// Before the first tick.
  virtual void start(const std::string& /*url*/) {}

  virtual void note(const Object& object, Objects::Change change) = 0;
  virtual void put(store::Table table, std::string key, std::optional<std::string> value) = 0;
  /// One that is refused throws an `Error`, or ends with a failure.
  virtual void submit(const Order& order, const Done& done) = 0;
  /// Until what has been put of that table is durable. If it cannot be made so, it is taken back.
  virtual void await(store::Table table, std::function<void()> take_back, const Done& done) = 0;
  /// Calls `then` once the realm has all that any server has acknowledged so far, or as much as it can get.
  virtual void catch_up(const std::function<void()>& then) { then(); }

  virtual void begin_tick() {}
  virtual void end_tick() = 0;
  /// Waits until all is durable.
  virtual void flush() = 0;
  /// After the last tick.
  virtual void leave() {}

  /// Why nothing can be saved now; empty if it can.
  [[nodiscard]] virtual std::string failure() const = 0;
  [[nodiscard]] virtual std::vector<Records::Metric> metrics() const { return {}; }
  /// The URLs of the world's other servers, and the names of the players on them.
  [[nodiscard]] virtual std::vector<std::string> other_servers() const { return {}; }
  [[nodiscard]] virtual std::vector<std::string> other_players() const { return {}; }
};

}  // namespace stillpoint::engine::server
