#include "elevation/file.h"

#include <fstream>

#include <fmt/format.h>

namespace stillpoint::engine::elevation {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t checked_at_once = std::uintmax_t{32} << 20;
constexpr std::size_t header_size = 100;

/// Gives what `call` gives. If that fails, it is damage to a part of the file.
template <class Call>
auto reading(const fs::path& path, std::string_view part, const Call& call) {
  const auto damage = [&](std::string_view cause) {
    return Error(
        fmt::format("'{}' is damaged in {}: {}. Copy it again, or import it again", path.string(), part, cause));
  };
  try {
    return call();
  } catch (const Database::Failure& failure) {
    throw damage(failure.cause);
  } catch (const Error& error) {
    throw damage(error.what());
  }
}

std::string name_of(const Cell& cell) {
  return fmt::format("the tile {}/{}/{}/{}", cell.face, cell.level, cell.i, cell.j);
}

/// SQLite's own header says what the file is, and how long. `start` has the file's first bytes.
void check_header(const fs::path& path, std::string_view start, std::uintmax_t size) {
  std::array<char, header_size> header{};
  const bool whole = start.copy(header.data(), header.size()) == header.size();
  const auto number = [&](int first, int count) {
    std::uint64_t value = 0;
    for (int k = 0; k < count; ++k) value = value << 8 | static_cast<unsigned char>(header.at(first + k));
    return value;
  };
  if (std::string_view(header.data(), 15) != "SQLite format 3" || (whole && number(68, 4) != file_mark)) {
    throw Error(
        fmt::format("'{0}' is no .elev file, or its start is damaged. If it is a raster, import it first: "
                    "stillpoint import {0} -o FILE.elev",
                    path.string()));
  }
  if (number(60, 4) > Summary::newest_format) {
    throw Error(fmt::format("'{}' is of format {}, and this program reads up to format {}: update Stillpoint",
                            path.string(), number(60, 4), Summary::newest_format));
  }
  if (!whole || size < number(16, 2) * number(28, 4)) {
    throw Error(fmt::format("'{}' is damaged: it is cut short at {} bytes. Copy it again, or import it again",
                            path.string(), size));
  }
}

Database open_tables(const fs::path& path, const std::function<Database()>& connect) {
  return reading(path, "its tables", [&] {
    Database database = connect();
    // A view in a table's place could run for ever.
    if (database.value("SELECT count(*) FROM sqlite_schema WHERE name IN ('summary', 'tiles') AND sql LIKE "
                       "'CREATE TABLE%'") != "2")
      throw Error("one is missing");
    return database;
  });
}

Database open(const fs::path& path) {
  std::error_code ignored;
  std::ifstream stream;
  if (fs::is_regular_file(path, ignored)) stream.open(path, std::ios::binary);
  if (!stream.is_open()) {
    throw Error(fmt::format("cannot read '{}': {}. `stillpoint import` makes a .elev file", path.string(),
                            fs::exists(path, ignored) ? "it is no file that you may read" : "there is no such file"));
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

std::string read_summary(Database& database) { return database.value("SELECT data FROM summary LIMIT 1"); }

}  // namespace

File::File(const fs::path& path) : File(open(path)) {
  if (fs::file_size(path) <= checked_at_once) verify();
}

File::File(const fs::path& name, std::string_view bytes) : File(open(name, bytes)) {
  if (bytes.size() <= checked_at_once) verify();
}

File::File(Database database)
    : Pyramid(reading(database.path(), "its summary", [&] { return Pyramid::Start(read_summary(database)); })),
      database_(std::move(database)) {
  if (const std::string format = database_.value("PRAGMA user_version"); format != std::to_string(summary().format())) {
    throw Error(
        fmt::format("'{}' is marked as format {}, and has a summary of format {}. If it is not damaged, a later "
                    "version wrote it: update Stillpoint",
                    path().string(), format, summary().format()));
  }
  for (int face = 0; face < 6; ++face) {
    if (const std::uint64_t digest = summary().roots[face]) roots_[face] = File::load(Cell{face}, digest);
  }
}

std::string File::summary_bytes() const {
  const std::scoped_lock lock(mutex_);
  return read_summary(database_);
}

std::string File::bytes_of(const Cell& cell) const {
  const std::scoped_lock lock(mutex_);
  return database_.value(fmt::format("SELECT data FROM tiles WHERE cell = ? AND length(data) <= {}", Tile::max_bytes),
                         {{key_of(cell)}});
}

void File::verify() const {
  std::vector<std::pair<Cell, std::uint64_t>> open;
  open.reserve(6);
  for (int face = 0; face < 6; ++face) open.emplace_back(Cell{face}, summary().roots[face]);
  while (!open.empty()) {
    const auto next = open.back();
    open.pop_back();
    if (next.second == 0) continue;
    const Cell& cell = next.first;
    const Tile::Head head =
        reading(path(), name_of(cell), [&] { return checked_head(bytes_of(cell), cell, next.second); });
    for (int quadrant = 0; quadrant < 4; ++quadrant) open.emplace_back(cell.child(quadrant), head.children[quadrant]);
  }
}

Pyramid::TilePointer File::held(const Cell& cell) const {
  const std::scoped_lock lock(mutex_);
  return tiles_.find(cell);
}

Pyramid::TilePointer File::load(const Cell& cell, std::uint64_t digest) const {
  TilePointer tile = reading(path(), name_of(cell), [&] { return checked_tile(bytes_of(cell), cell, digest); });
  const std::scoped_lock lock(mutex_);
  tiles_.add(cell, tile);
  return tile;
}

}  // namespace stillpoint::engine::elevation
