#pragma once

#include "formats/sqlite/database.h"
#include "ground/elevation/stored_pyramid.h"

namespace stillpoint::engine::elevation {

/// SQLite's application id for a `.elev` file: "ELEV".
inline constexpr int application_id = 0x454C4556;

/// Returns the primary key of a tile's row, which is the cell's id as a signed integer.
inline std::string row_key(const Cell& cell) { return std::to_string(static_cast<std::int64_t>(cell.id())); }

/// A `.elev` file, opened for reading. It is thread-safe. Tiles are read on demand, and about 100 MB of them are
/// cached. Damage throws an `Error` that names the file. A file of up to 32 MiB is verified when it is opened, and in a
/// larger file each tile is verified when it is first needed.
class File : public StoredPyramid {
 public:
  explicit File(const std::filesystem::path& path);
  /// Reads a file that is in memory, and keeps a copy of it. `name` is used in messages.
  File(const std::filesystem::path& name, std::string_view bytes);

  [[nodiscard]] const std::filesystem::path& path() const;
  /// Returns a tile's encoded bytes, or an empty string if there is no such tile.
  [[nodiscard]] std::string bytes_of(const Cell& cell) const;
  [[nodiscard]] std::string summary_bytes() const;

 private:
  struct Tables;
  explicit File(const std::shared_ptr<Tables>& tables);

  std::shared_ptr<Tables> tables_;
};

}  // namespace stillpoint::engine::elevation
