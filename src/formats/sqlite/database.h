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

/// A connection, for one thread at a time.
class Database {
 public:
  /// SQLite could not do it. The message is the file's name and the cause.
  class Failure : public std::runtime_error {
   public:
    Failure(const std::filesystem::path& path, const std::string& own_cause, int own_code)
        : std::runtime_error(utf8(path) + ": " + own_cause), cause(own_cause), code(own_code) {}
    std::string cause;
    int code;
  };

  enum class Access : std::uint8_t { read, write, create };

  /// A value is bound as text unless it is one of these.
  struct Value {
    std::string_view bytes;
    bool blob = false;
  };
  using Visit = std::function<void(std::span<const std::string_view>)>;

  /// How long it waits for another's lock.
  static constexpr std::chrono::milliseconds patience{30000};

  /// With no path, it is a private one that lasts as long as this does.
  Database(const std::filesystem::path& path, Access access);
  /// A read-only copy in memory of a database file's bytes. `name` is for messages.
  static Database from_bytes(const std::filesystem::path& name, std::string_view bytes);
  /// Uses an open file, which need not have a name and must outlive the connection. Turn the journal off before
  /// writing.
  static Database from_descriptor(const std::filesystem::path& name, int descriptor);

  /// Several statements, with no values.
  void run_script(const std::string& sql);
  /// One statement, which is kept for the next time. Gives the number of rows that it changed.
  int run(const std::string& sql, std::initializer_list<Value> values = {}, const Visit& visit = {});
  /// The first column of the first row; empty if there is none.
  std::string value(const std::string& sql, std::initializer_list<Value> values = {});
  /// All of `work`, or nothing.
  void transaction(const std::function<void()>& work);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  /// `location`, `flags` and `vfs` are as SQLite takes them.
  Database(std::filesystem::path name, const std::string& location, int flags, const char* vfs);

  void check(int code) const;

  std::filesystem::path path_;
  std::vector<unsigned char> bytes_;  ///< The content of a database that was made from bytes.
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace stillpoint::engine
