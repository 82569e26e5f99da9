#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/paths.h"

struct sqlite3;
struct sqlite3_stmt;

namespace stillpoint::engine {

/// A connection to an SQLite database, with a cache of prepared statements. Only one thread may use it at a time.
class Database {
 public:
  /// The exception for any error from SQLite. Its message is the file's name and the cause, and `code` is SQLite's
  /// result code.
  class Failure : public std::runtime_error {
   public:
    Failure(const std::filesystem::path& path, const std::string& own_cause, int own_code)
        : std::runtime_error(utf8(path) + ": " + own_cause), cause(own_cause), code(own_code) {}
    std::string cause;
    int code;
  };

  enum class Access : std::uint8_t { read, write, create };

  /// A statement's parameter. It is bound as text unless `blob` is set.
  struct Value {
    std::string_view bytes;
    bool blob = false;
  };
  /// Receives the columns of one row of a result. The views are valid only during the call.
  using Visit = std::function<void(std::span<const std::string_view>)>;

  /// How long a statement waits for another connection's lock.
  static constexpr std::chrono::milliseconds busy_timeout{30000};

  /// With an empty path and `Access::create`, the database is a private temporary one that lasts as long as this
  /// object.
  Database(const std::filesystem::path& path, Access access);
  /// Passes `location`, `flags` and `vfs` to `sqlite3_open_v2`. `name` is used in messages.
  Database(std::filesystem::path name, const std::string& location, int flags, const char* vfs);
  /// Opens a read-only copy of a database file's bytes in memory. `name` is used in messages.
  static Database from_bytes(const std::filesystem::path& name, std::string_view bytes);

  /// Runs several statements that have no parameters.
  void run_script(const std::string& sql);
  /// Runs one statement, which stays prepared for the next call. Returns the number of rows that it changed.
  int run(const std::string& sql, std::initializer_list<Value> values = {}, const Visit& visit = {});
  /// Runs a query for a single row, and returns that row's first column. The result is empty if there is no row.
  std::string value(const std::string& sql, std::initializer_list<Value> values = {});
  /// Runs `work` in a transaction, which is rolled back if `work` throws.
  void transaction(const std::function<void()>& work);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void check(int code) const;

  std::filesystem::path path_;
  std::vector<unsigned char> bytes_;  ///< The content of a database that was made from bytes.
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace stillpoint::engine
