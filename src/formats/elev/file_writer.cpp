#include "formats/elev/file_writer.h"

#include <fmt/format.h>

#include "formats/elev/compression.h"
#include "formats/elev/file.h"
#include "ground/elevation/packing.h"

namespace stillpoint::engine::elevation {

FileWriter::FileWriter(Database database, double unit) : database_(std::move(database)), unit_(unit) {
  database_.run_script(fmt::format(R"(
    PRAGMA journal_mode = OFF;
    PRAGMA application_id = {};
    BEGIN;
    CREATE TABLE summary (data BLOB NOT NULL);
    CREATE TABLE notes (text TEXT NOT NULL);
    CREATE TABLE tiles (cell INTEGER PRIMARY KEY, low REAL NOT NULL, high REAL NOT NULL, data BLOB NOT NULL);)",
                                   application_id));
}

void FileWriter::add(std::string_view bytes) {
  const Tile::Head head = Tile::decode_head(bytes);
  const auto meters = [this](std::int32_t units) { return fmt::format("{}", units * unit_); };
  const std::scoped_lock lock(mutex_);
  database_.run("INSERT INTO tiles VALUES (?, ?, ?, ?)",
                {{row_key(head.cell)}, {meters(head.extremes.low)}, {meters(head.extremes.high)}, {bytes, true}});
}

std::string FileWriter::bytes_of(const Cell& cell) {
  const std::scoped_lock lock(mutex_);
  return database_.value("SELECT data FROM tiles WHERE cell = ?", {{row_key(cell)}});
}

void FileWriter::finish(Summary summary, const std::vector<std::string>& notes) {
  for (int face = 0; face < 6; ++face) {
    const std::string root = bytes_of(Cell{face});
    summary.roots[face] = root.empty() ? 0 : digest_of(root);
  }
  database_.run("INSERT INTO summary VALUES (?)", {{summary.encode(zstd_compress), true}});
  for (const std::string& note : notes) database_.run("INSERT INTO notes VALUES (?)", {{note}});
  database_.run_script(fmt::format("PRAGMA user_version = {}; COMMIT", summary.format()));
}

}  // namespace stillpoint::engine::elevation
