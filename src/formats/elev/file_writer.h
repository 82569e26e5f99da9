#pragma once

#include <mutex>

#include "formats/sqlite/database.h"
#include "ground/elevation/summary.h"
#include "ground/elevation/tile.h"

namespace stillpoint::engine::elevation {

/// Writes a `.elev` file into an empty database. The file is unusable until `finish` has been called. `add` and
/// `bytes_of` are thread-safe. `unit` is the size in meters of the tiles' unit of height.
class FileWriter {
 public:
  FileWriter(const std::filesystem::path& path, double unit)
      : FileWriter(Database(path, Database::Access::create), unit) {}
  FileWriter(Database database, double unit);

  /// Adds a tile, given the result of `Tile::encode`.
  void add(std::string_view bytes);
  /// Returns the encoded bytes of a tile that has been added, or an empty string if there is no such tile.
  std::string bytes_of(const Cell& cell);
  /// Writes the summary with the digests of the root tiles, and commits. `notes` are stored for people to read.
  void finish(Summary summary, const std::vector<std::string>& notes);

 private:
  std::mutex mutex_;
  Database database_;
  double unit_;
};

}  // namespace stillpoint::engine::elevation
