#pragma once

#include <mutex>

#include "formats/sqlite/database.h"
#include "ground/elevation/summary.h"
#include "ground/elevation/tile.h"

namespace stillpoint::engine::elevation {

/// Fills an empty file, which is of no use until `finish`. Any thread may call it.
class FileWriter {
 public:
  FileWriter(const std::filesystem::path& path, double unit)
      : FileWriter(Database(path, Database::Access::create), unit) {}
  FileWriter(Database database, double unit);

  /// Of `Tile::encode`.
  void add(std::string_view bytes);
  /// Empty if there is no such tile.
  std::string bytes_of(const Cell& cell);
  /// Gives the summary its roots. `notes` are for people.
  void finish(Summary summary, const std::vector<std::string>& notes);

 private:
  std::mutex mutex_;
  Database database_;
  double unit_;
};

}  // namespace stillpoint::engine::elevation
