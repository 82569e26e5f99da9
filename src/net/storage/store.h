#pragma once

#include <array>
#include <optional>

#include "formats/sqlite/database.h"

// A saved world. docs/server.md has its format.
namespace stillpoint::engine::store {

/// A row needs only those of earlier tables. A cluster's log has these numbers, so they never change.
enum class Table : std::uint8_t { facts, tokens, parts, models, edits, objects, places, seeds };
inline constexpr std::array<std::string_view, 8> table_names{"facts", "tokens",  "parts",  "models",
                                                             "edits", "objects", "places", "seeds"};

/// Rows by their tables and keys. One with no value is to be deleted. A token's key is its hash, and its value has a
/// line each for its name, its role, and when it was made and revoked.
using Rows = std::map<std::pair<Table, std::string>, std::optional<std::string>>;

/// Step N takes a saved world from version N to the next. Steps are only ever added.
std::span<const std::string_view> schema_steps();

class Store {
 public:
  /// Brings an older one up to date. Throws an `Error` for a file that is no saved world or is of a newer version, and
  /// leaves that as it was.
  Store(const std::filesystem::path& path, bool create, std::span<const std::string_view> steps = schema_steps());

  /// A private one, which lasts as long as this does.
  Store();

  /// All or none. When it returns, they outlast a loss of power.
  void write(const Rows& rows);
  std::optional<std::string> read(Table table, std::string_view key);
  void read_all(Table table, const std::function<void(std::string_view key, std::string_view value)>& visit);

  /// As it is at one moment, while others write. The copy appears whole or not at all.
  void back_up(const std::filesystem::path& copy);

  Database& database() { return database_; }

 private:
  void update(std::span<const std::string_view> steps);
  void write_token(const std::string& hash, std::string_view lines);

  Database database_;
};

/// Held by the one server of a saved world. The system frees it however the process ends.
class Claim {
 public:
  /// Throws an `Error` if another has it.
  explicit Claim(const std::filesystem::path& path);

 private:
  Database lock_;
};

}  // namespace stillpoint::engine::store
