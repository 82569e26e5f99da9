#pragma once

#include "formats/exports/job.h"
#include "formats/exports/journal.h"

namespace stillpoint::engine::tiles {

/// The output folder of a tile export. Each file appears atomically, and the index file that a client opens appears
/// last. Until then, a journal holds a record for each finished tile, so that an interrupted export can resume.
class TileFolder {
 public:
  /// Resumes the job if it was interrupted. Otherwise, a folder that is not empty throws an `Error`, unless the job has
  /// `force`, in which case an earlier export is removed from it. It also throws if the disk has no space for the
  /// remaining tiles.
  TileFolder(const Job& job, double tiles, double bytes_per_tile, std::size_t record_bytes);

  /// Calls `make(index, thread)` in parallel for each unfinished tile. `make` writes the tile and returns its journal
  /// record.
  void make_tiles(std::size_t count, const std::function<std::string(std::size_t, int)>& make);
  Journal& journal() { return journal_; }

  /// Writes one file atomically. Concurrent callers must pass different values of `thread`.
  void write(const std::string& name, std::string_view bytes, int thread = 0) const;
  /// Writes the index file and deletes the journal.
  void finish(const std::string& name, std::string_view bytes);

 private:
  const Job& job_;
  bool folder_existed_;
  Journal journal_;
};

struct TileReport {
  std::size_t tiles = 0;
  std::size_t resumed = 0;  ///< The number of tiles that an interrupted export had already made.
  double spacing = 0.0;     ///< The distance between samples at the finest level, in meters.
  double error = 0.0;       ///< The error at the finest level, in meters. It doubles with each coarser level.
};

/// Exports quantized-mesh tiles, with `layer.json` as the index.
TileReport export_terrain(const Job& job, int max_level);
/// Exports 3D Tiles 1.1, with `tileset.json` as the index. The tiles are the cells of the body's cube.
TileReport export_tileset(const Job& job, int max_level);

}  // namespace stillpoint::engine::tiles
