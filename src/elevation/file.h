#pragma once

#include <mutex>

#include "database/database.h"
#include "elevation/pyramid.h"
#include "elevation/recent.h"

namespace stillpoint::engine::elevation {

/// SQLite's application id for a `.elev` file: "ELEV".
inline constexpr int file_mark = 0x454C4556;

/// A row's key: the cell's id, as SQLite's signed integers have it.
inline std::string key_of(const Cell& cell) { return std::to_string(static_cast<std::int64_t>(cell.id())); }

/// A `.elev` file. Tiles are read as they are needed, and about 100 MB of them are kept. Damage throws an `Error` that
/// names the file: when it is opened or, in a file over 32 MiB, when the tile is first needed.
class File : public Pyramid {
 public:
  explicit File(const std::filesystem::path& path);
  /// Reads a file that is in memory, and keeps a copy of it. `name` is for messages.
  File(const std::filesystem::path& name, std::string_view bytes);

  [[nodiscard]] const std::filesystem::path& path() const { return database_.path(); }
  /// Checks every tile.
  void verify() const;
  /// As they are stored. Empty if there is no such tile.
  [[nodiscard]] std::string bytes_of(const Cell& cell) const;
  [[nodiscard]] std::string summary_bytes() const;

 private:
  explicit File(Database database);

  [[nodiscard]] TilePointer held(const Cell& cell) const override;
  [[nodiscard]] TilePointer load(const Cell& cell, std::uint64_t digest) const override;

  mutable std::mutex mutex_;
  mutable Database database_;
  mutable Recent<Cell, TilePointer> tiles_{800};
};

}  // namespace stillpoint::engine::elevation
