#include "formats/sqlite/database.h"

#include <sqlite3.h>

namespace stillpoint::engine {
namespace {

/// Resets a cached statement, which must not keep pointers to its caller's values.
void reset_statement(sqlite3_stmt* statement) {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

}  // namespace

// The path is made absolute so that SQLite cannot take it for a URI or for ":memory:".
Database::Database(const std::filesystem::path& path, Access access)
    : Database(path, path.empty() && access == Access::create ? "" : utf8(std::filesystem::absolute(path)),
               access == Access::read ? SQLITE_OPEN_READONLY
                                      : SQLITE_OPEN_READWRITE | (access == Access::create ? SQLITE_OPEN_CREATE : 0),
               nullptr) {}

Database::Database(std::filesystem::path name, const std::string& location, int flags, const char* vfs)
    : path_(std::move(name)), handle_(nullptr, sqlite3_close_v2) {
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(location.c_str(), &handle, flags, vfs);
  handle_.reset(handle);
  check(code);
  sqlite3_busy_timeout(handle, static_cast<int>(busy_timeout.count()));
}

Database Database::from_bytes(const std::filesystem::path& name, std::string_view bytes) {
  Database database(name, ":memory:", SQLITE_OPEN_READWRITE, nullptr);
  // SQLite cannot allocate 2 GiB or more at once, so this object owns the copy.
  database.bytes_.assign(bytes.begin(), bytes.end());
  const auto size = static_cast<sqlite3_int64>(bytes.size());
  database.check(sqlite3_deserialize(database.handle_.get(), "main", database.bytes_.data(), size, size,
                                     SQLITE_DESERIALIZE_READONLY));
  return database;
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return;
  throw Failure(path_, sqlite3_errmsg(handle_.get()), code);
}

void Database::run_script(const std::string& sql) {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int Database::run(const std::string& sql, std::initializer_list<Value> values, const Visit& visit) {
  auto cached = statements_.find(sql);
  if (cached == statements_.end()) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &prepared, nullptr));
    cached = statements_.try_emplace(sql, prepared, sqlite3_finalize).first;
  }
  sqlite3_stmt* const statement = cached->second.get();
  const std::unique_ptr<sqlite3_stmt, void (*)(sqlite3_stmt*)> in_use(statement, reset_statement);
  for (int index = 1; const auto& [bytes, blob] : values) {
    // A null pointer would bind NULL.
    const char* const data = bytes.empty() ? "" : bytes.data();
    check(blob ? sqlite3_bind_blob64(statement, index++, data, bytes.size(), SQLITE_STATIC)
               : sqlite3_bind_text64(statement, index++, data, bytes.size(), SQLITE_STATIC, SQLITE_UTF8));
  }
  std::vector<std::string_view> row(sqlite3_column_count(statement));
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    for (int column = 0; column < std::ssize(row); ++column) {
      const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
      // SQLite also returns a null pointer when it runs out of memory.
      if (bytes == nullptr && sqlite3_errcode(handle_.get()) == SQLITE_NOMEM) check(SQLITE_NOMEM);
      row[column] = {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
    }
    if (visit) visit(row);
  }
  check(code);
  return sqlite3_changes(handle_.get());
}

std::string Database::value(const std::string& sql, std::initializer_list<Value> values) {
  std::string first;
  run(sql, values, [&](std::span<const std::string_view> row) { first = row.front(); });
  return first;
}

void Database::transaction(const std::function<void()>& work) {
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    // After some failures, SQLite has rolled back already.
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

}  // namespace stillpoint::engine
