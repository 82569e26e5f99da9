#pragma once

#include <array>
#include <optional>

#include "formats/sqlite/database.h"

// The SQLite file in which a world is saved. docs/saves.md describes the format.
namespace stillpoint::engine::store {

/// The tables of a saved world. A row refers only to rows of earlier tables. A cluster's log stores these numbers, so
/// they must never change.
enum class Table : std::uint8_t { facts, tokens, parts, models, edits, objects, places, seeds };
inline constexpr std::array<std::string_view, 8> table_names{"facts", "tokens",  "parts",  "models",
                                                             "edits", "objects", "places", "seeds"};

/// A set of changes, keyed by table and key. A row without a value is to be deleted. A token's key is its hash, and its
/// value has four lines: the name, the role, the time of creation and the time of revocation.
using Rows = std::map<std::pair<Table, std::string>, std::optional<std::string>>;

/// Every transaction that revokes a token also runs this statement. It changes a random marker, so that a running
/// server notices the revocation without reading every token.
inline constexpr const char* mark_revocation_sql =
    "INSERT OR REPLACE INTO facts VALUES ('revocation', hex(randomblob(16)))";

/// Returns the migrations. Step N takes a saved world from version N to N + 1. Released steps must never change.
std::span<const std::string_view> schema_steps();

/// A saved world, as a set of key-value tables. Several processes may open the same file.
class Store {
 public:
  /// Opens a saved world, and migrates it if it has an older schema. Throws `Error`, and leaves the file unchanged, if
  /// the file is not a saved world or has a newer schema.
  Store(const std::filesystem::path& path, bool create, std::span<const std::string_view> steps = schema_steps());

  /// Creates a temporary store that is deleted with this object.
  Store();

  /// Writes the rows in one transaction. When this returns, they will survive a power failure.
  void write(const Rows& rows);
  std::optional<std::string> read(Table table, std::string_view key);
  void read_all(Table table, const std::function<void(std::string_view key, std::string_view value)>& visit);

  /// Writes a consistent snapshot, even while other processes are writing. The copy appears complete or not at all.
  void back_up(const std::filesystem::path& copy);

  Database& database() { return database_; }

 private:
  void migrate(std::span<const std::string_view> steps);
  void write_token(const std::string& hash, std::string_view lines);

  Database database_;
};

/// Where the changes to a saved world go, and where what it already has can be read.
class RowWriter {
 public:
  virtual ~RowWriter() = default;

  /// Returns the store from which facts, tokens, models and seeds can be read.
  virtual Store& store() = 0;
  /// Queues a row to be written, or to be deleted if there is no value.
  virtual void put(Table table, std::string key, std::optional<std::string> value) = 0;
};

/// Ensures that only one server uses a saved world. It is a file lock, so the operating system releases it however the
/// process ends.
class ServerLock {
 public:
  /// Throws `Error` if another server holds the lock.
  explicit ServerLock(const std::filesystem::path& path);

 private:
  Database lock_;
};

}  // namespace stillpoint::engine::store
