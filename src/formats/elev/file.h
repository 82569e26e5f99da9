#pragma once

#include "formats/sqlite/database.h"
#include "ground/elevation/stored_pyramid.h"

namespace stillpoint::engine::elevation {

/// SQLite's application id for a `.elev` file: "ELEV".
inline constexpr int file_mark = 0x454C4556;

/// A row's key: the cell's id, as SQLite's signed integers have it.
inline std::string key_of(const Cell& cell) { return std::to_string(static_cast<std::int64_t>(cell.id())); }

/// A `.elev` file. Tiles are read as they are needed, and about 100 MB of them are kept. Damage throws an `Error` that
/// names the file: when it is opened or, in a file over 32 MiB, when the tile is first needed.
class File : public StoredPyramid {
 public:
  explicit File(const std::filesystem::path& path);
  /// Reads a file that is in memory, and keeps a copy of it. `name` is for messages.
  File(const std::filesystem::path& name, std::string_view bytes);

  [[nodiscard]] const std::filesystem::path& path() const;
  /// As they are stored. Empty if there is no such tile.
  [[nodiscard]] std::string bytes_of(const Cell& cell) const;
  [[nodiscard]] std::string summary_bytes() const;

 private:
  struct Tables;
  explicit File(const std::shared_ptr<Tables>& tables);

  std::shared_ptr<Tables> tables_;
};

}  // namespace stillpoint::engine::elevation
