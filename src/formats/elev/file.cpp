#include "formats/elev/file.h"

#include <fstream>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/elev/compression.h"

namespace stillpoint::engine::elevation {
namespace {

namespace fs = std::filesystem;

/// A file of up to this many bytes is verified completely when it is opened.
constexpr std::uintmax_t max_eagerly_verified_bytes = std::uintmax_t{32} << 20;
constexpr std::size_t header_size = 100;

/// Returns what `call` returns, and reports a failure of SQLite as damage to a part of the file.
template <class Call>
auto reporting_damage(const fs::path& path, std::string_view part, const Call& call) {
  try {
    return call();
  } catch (const Database::Failure& failure) {
    throw damage_error(utf8(path), part, failure.cause);
  }
}

/// Checks a file's type, format and length against its SQLite header, which is at the beginning of `start`. The header
/// has the page size at byte 16, the page count at 28, the user version at 60 and the application id at 68.
void check_header(const fs::path& path, std::string_view start, std::uintmax_t size) {
  std::array<char, header_size> header{};
  const bool whole = start.copy(header.data(), header.size()) == header.size();
  const auto number = [&](int first, int count) {
    std::uint64_t value = 0;
    for (int k = 0; k < count; ++k) value = value << 8 | static_cast<unsigned char>(header.at(first + k));
    return value;
  };
  if (std::string_view(header.data(), 15) != "SQLite format 3" || (whole && number(68, 4) != application_id)) {
    throw_error(
        "'{0}' is no .elev file, or its start is damaged. If it is a raster, import it first: "
        "stillpoint import {0} -o FILE.elev",
        utf8(path));
  }
  if (number(60, 4) > Summary::newest_format) {
    throw_error("'{}' is of format {}, and this program reads up to format {}: update Stillpoint", utf8(path),
                number(60, 4), Summary::newest_format);
  }
  if (!whole || size < number(16, 2) * number(28, 4))
    throw_error("'{}' is damaged: it is cut short at {} bytes. Copy it again, or import it again", utf8(path), size);
}

Database open_tables(const fs::path& path, const std::function<Database()>& connect) {
  return reporting_damage(path, "its tables", [&] {
    Database database = connect();
    // A hostile file could replace a table with a view whose query never ends.
    if (database.value("SELECT count(*) FROM sqlite_schema WHERE name IN ('summary', 'tiles') AND sql LIKE "
                       "'CREATE TABLE%'") != "2")
      throw damage_error(utf8(path), "its tables", "one is missing");
    return database;
  });
}

Database open(const fs::path& path) {
  std::error_code ignored;
  std::ifstream stream;
  if (fs::is_regular_file(path, ignored)) stream.open(path, std::ios::binary);
  if (!stream.is_open()) {
    throw_error("cannot read '{}': {}. `stillpoint import` makes a .elev file", utf8(path),
                fs::exists(path, ignored) ? "it is no file that you may read" : "there is no such file");
  }
  std::string start(header_size, '\0');
  start.resize(stream.read(start.data(), header_size).gcount());
  check_header(path, start, fs::file_size(path));
  return open_tables(path, [&] { return Database(path, Database::Access::read); });
}

Database open(const fs::path& name, std::string_view bytes) {
  check_header(name, bytes, bytes.size());
  return open_tables(name, [&] { return Database::from_bytes(name, bytes); });
}

}  // namespace

/// Holds the connection and its lock. They are separate from `File` because the base class needs them before the
/// members of `File` exist.
struct File::Tables {
  explicit Tables(Database opened) : database(std::move(opened)) {}

  std::string summary() {
    const std::scoped_lock lock(mutex);
    return reporting_damage(database.path(), "its summary",
                            [&] { return database.value("SELECT data FROM summary LIMIT 1"); });
  }

  std::string tile(const Cell& cell) {
    const std::scoped_lock lock(mutex);
    try {
      return database.value(
          fmt::format("SELECT data FROM tiles WHERE cell = ? AND length(data) <= {}", Tile::max_bytes),
          {{row_key(cell)}});
    } catch (const Database::Failure& failure) {
      throw Error(failure.cause);
    }
  }

  std::mutex mutex;
  Database database;
};

File::File(const fs::path& path) : File(std::make_shared<Tables>(open(path))) {
  if (fs::file_size(path) <= max_eagerly_verified_bytes) verify();
}

File::File(const fs::path& name, std::string_view bytes) : File(std::make_shared<Tables>(open(name, bytes))) {
  if (bytes.size() <= max_eagerly_verified_bytes) verify();
}

File::File(const std::shared_ptr<Tables>& tables)
    : StoredPyramid(
          utf8(tables->database.path()), tables->summary(), [tables](const Cell& cell) { return tables->tile(cell); },
          zstd_decompress),
      tables_(tables) {
  if (const std::string format = tables->database.value("PRAGMA user_version");
      format != std::to_string(summary().format())) {
    throw_error(
        "'{}' is marked as format {}, and has a summary of format {}. If it is not damaged, a later "
        "version wrote it: update Stillpoint",
        utf8(path()), format, summary().format());
  }
}

const fs::path& File::path() const { return tables_->database.path(); }

std::string File::summary_bytes() const { return tables_->summary(); }

std::string File::bytes_of(const Cell& cell) const { return tables_->tile(cell); }

}  // namespace stillpoint::engine::elevation
