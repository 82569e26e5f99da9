#include "net/storage/store.h"

#include <thread>

#include <fmt/format.h>
#include <sqlite3.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::store {
namespace {

/// SQLite stores this in the file's header. It spells "STPT".
constexpr int application_id = 0x53545054;

constexpr std::array<std::string_view, 1> migrations{R"(
  CREATE TABLE facts (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
  CREATE TABLE objects (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
  CREATE TABLE edits (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
  CREATE TABLE places (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
  CREATE TABLE seeds (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
  CREATE TABLE models (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
  CREATE TABLE parts (key TEXT PRIMARY KEY, value BLOB NOT NULL);
  CREATE TABLE tokens (hash TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, made TEXT NOT NULL, revoked TEXT);
  CREATE UNIQUE INDEX live_tokens ON tokens (name) WHERE revoked IS NULL;
)"};

std::string sql_for(Table table, std::string_view before, std::string_view after = "") {
  return fmt::format("{} {} {}", before, table_names.at(static_cast<int>(table)), after);
}

constexpr std::string_view token_rows =
    "SELECT hash, name || char(10) || role || char(10) || made || char(10) || ifnull(revoked, '') FROM tokens";

/// Follows symbolic links. Unlike `weakly_canonical`, this also follows a link to a file that does not exist yet.
std::filesystem::path resolve_links(std::filesystem::path path) {
  std::error_code ignored;
  for (int links = 0; links < 40 && std::filesystem::is_symlink(path, ignored); ++links)
    path = path.parent_path() / std::filesystem::read_symlink(path, ignored);
  return path;
}

/// Opens a saved world or, if `suffix` is given, the file beside it that has that suffix.
Database open(const std::filesystem::path& path, bool create, std::string_view suffix = "") {
  std::error_code ignored;
  if (path.empty()) throw Error("the saved world has no name: give a file");
  if (!create && !std::filesystem::exists(path, ignored))
    throw_file_error(std::errc::no_such_file_or_directory,
                     "there is no saved world '{}': give a file that a server or a world was saved to", utf8(path));
  try {
    // Links are resolved so that every path to a saved world has the same lock file.
    return {suffix.empty() ? path : resolve_links(path) += suffix,
            create ? Database::Access::create : Database::Access::write};
  } catch (const Database::Failure&) {
    const bool has_folder = std::filesystem::is_directory(std::filesystem::absolute(path).parent_path(), ignored);
    throw_file_error(has_folder ? std::errc::permission_denied : std::errc::no_such_file_or_directory,
                     "cannot open '{}': give a file in a folder that exists and can be written", utf8(path));
  }
}

/// Returns the schema version, which is 0 for an empty file. Throws `Error` if the file is not a saved world, or is
/// newer than `newest`.
std::size_t version_of(Database& database, std::size_t newest) {
  const std::string name = utf8(database.path());
  try {
    // The tables are checked first, because a process that is creating the file commits them together with the id.
    if (database.value("SELECT count(*) FROM sqlite_master") != "0" &&
        database.value("PRAGMA application_id") != std::to_string(application_id)) {
      throw_error("'{}' is another program's database: give a saved world, or a new name", name);
    }
    const std::size_t version = std::stoul(database.value("PRAGMA user_version"));
    if (version <= newest) return version;
    throw_error("'{}' is a saved world of version {}, and this program reads up to {}: update Stillpoint", name,
                version, newest);
  } catch (const Database::Failure& failure) {
    if (failure.code != SQLITE_NOTADB && failure.code != SQLITE_CORRUPT) throw;
    throw_error("'{}' is no saved world, or is damaged: give another file, or restore a backup", name);
  }
}

/// Retries by hand, because this upgrades a read lock to a write lock, and SQLite's busy timeout does not cover that.
void use_write_ahead_log(Database& database) {
  for (const auto limit = std::chrono::steady_clock::now() + Database::busy_timeout;;) {
    try {
      return database.run_script("PRAGMA journal_mode = WAL");
    } catch (const Database::Failure& failure) {
      if (failure.code != SQLITE_BUSY || std::chrono::steady_clock::now() > limit) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
}

}  // namespace

std::span<const std::string_view> schema_steps() { return migrations; }

Store::Store(const std::filesystem::path& path, bool create, std::span<const std::string_view> steps)
    : database_(open(path, create)) {
  migrate(steps);
}

Store::Store() : database_({}, Database::Access::create) { migrate(schema_steps()); }

void Store::migrate(std::span<const std::string_view> steps) {
  const std::size_t found = version_of(database_, steps.size());
  use_write_ahead_log(database_);
  database_.run_script("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864");
  if (found == steps.size()) return;
  database_.transaction([&] {
    // The version is read again, because another process may have migrated the file in the meantime.
    for (const std::string_view step : steps.subspan(version_of(database_, steps.size())))
      database_.run_script(std::string(step));
    database_.run_script(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, steps.size()));
  });
}

/// A token is never deleted, and only its time of revocation can change.
void Store::write_token(const std::string& hash, std::string_view lines) {
  std::array<std::string_view, 4> fields;
  for (std::string_view& field : fields) {
    field = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(field.size() + 1, lines.size()));
  }
  const auto& [name, role, made, revoked] = fields;
  database_.run("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, nullif(?, ''))",
                {{hash}, {name}, {role}, {made}, {revoked}});
  if (revoked.empty()) return;
  database_.run("UPDATE tokens SET revoked = ? WHERE hash = ?", {{revoked}, {hash}});
  database_.run(mark_revocation_sql);
}

void Store::write(const Rows& rows) {
  database_.transaction([&] {
    for (const auto& [name, value] : rows) {
      const auto& [table, key] = name;
      if (table == Table::tokens) {
        if (value) write_token(key, *value);
      } else if (value) {
        database_.run(sql_for(table, "INSERT OR REPLACE INTO", "VALUES (?, ?)"), {{key}, {*value, true}});
      } else {
        database_.run(sql_for(table, "DELETE FROM", "WHERE key = ?"), {{key}});
      }
    }
  });
}

std::optional<std::string> Store::read(Table table, std::string_view key) {
  std::optional<std::string> value;
  database_.run(sql_for(table, "SELECT value FROM", "WHERE key = ?"), {{key}}, [&](auto row) { value = row[0]; });
  return value;
}

void Store::read_all(Table table, const std::function<void(std::string_view, std::string_view)>& visit) {
  database_.run(table == Table::tokens ? std::string(token_rows) : sql_for(table, "SELECT key, value FROM"), {},
                [&](auto row) { visit(row[0], row[1]); });
}

void Store::back_up(const std::filesystem::path& copy) {
  std::error_code ignored;
  if (std::filesystem::is_other(copy, ignored) || std::filesystem::equivalent(copy, database_.path(), ignored) ||
      std::filesystem::exists(utf8(copy) + "-wal", ignored)) {
    throw_error("'{}' is in use, or is no file: give the backup a new name", utf8(copy));
  }
  OutputFile file(copy);
  database_.run("VACUUM INTO ?", {{utf8(std::filesystem::absolute(file.partial_path()))}});
  file.commit();
}

ServerLock::ServerLock(const std::filesystem::path& path) : lock_(open(path, true, "-lock")) {
  try {
    lock_.run_script("PRAGMA busy_timeout = 0; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (const Database::Failure& failure) {
    if (failure.code != SQLITE_BUSY) throw;
    throw_error("another server is using '{}': stop that one, or give this one another database", utf8(path));
  }
}

}  // namespace stillpoint::engine::store
