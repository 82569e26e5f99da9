#pragma once

#include "formats/exports/job.h"
#include "formats/exports/journal.h"

namespace stillpoint::engine::tiles {

/// The folder of a tile export. Each file appears whole, and the one that a client opens appears last. Until then, a
/// journal has a record for each tile that is done.
class TileFolder {
 public:
  /// Goes on with the job if it was interrupted. Otherwise it throws an `Error` for a folder that is not empty or, with
  /// `force`, removes an earlier export from it. It throws too if the disk has no room for the tiles that are to come.
  TileFolder(const Job& job, double tiles, double bytes_a_tile, std::size_t record_bytes);

  /// Calls `make(index, thread)` for each tile that is not done, which writes it and gives its record.
  void make_tiles(std::size_t count, const std::function<std::string(std::size_t, int)>& make);
  Journal& journal() { return journal_; }

  /// Any thread may call it, each with a number of its own.
  void write(const std::string& name, std::string_view bytes, int thread = 0) const;
  void finish(const std::string& name, std::string_view bytes);

 private:
  const Job& job_;
  bool was_there_;
  Journal journal_;
};

struct TileReport {
  std::size_t tiles = 0;
  std::size_t resumed = 0;  ///< Those that an interrupted export had made.
  double spacing = 0.0;     ///< Of the finest level's samples.
  double error = 0.0;       ///< Of the finest level. It doubles with each coarser one.
};

/// As quantized-mesh, with `layer.json`.
TileReport export_terrain(const Job& job, int max_level);
/// As 3D Tiles 1.1, with `tileset.json`. Its tiles are the cube's cells.
TileReport export_tileset(const Job& job, int max_level);

}  // namespace stillpoint::engine::tiles
