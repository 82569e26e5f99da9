#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <unordered_map>

#include "ground/elevation/pyramid.h"

namespace stillpoint::engine::elevation {

/// The set of tiles that queries have found missing. It is thread-safe.
class TileRequests {
 public:
  /// Chooses whether every exact query requests its missing tiles, or only urgent queries do.
  void request_all(bool all);
  void add(const Cell& cell, bool urgent);
  /// Returns the requested cells, and empties the set.
  std::set<Cell> take();

 private:
  std::mutex mutex_;
  std::set<Cell> cells_;
  bool all_ = false;
};

/// The part of a pyramid that has arrived from a server. Its owner adds tiles to one instance, and hands out immutable
/// copies for queries.
class StreamedPyramid : public Pyramid {
 public:
  /// Throws an `Error` if the summary is invalid. The root tiles must be added before any query.
  StreamedPyramid(std::string_view summary, const Decompress& decompress)
      : Pyramid(Summary::decode(summary, decompress), digest_of(summary), decompress) {}

  /// Returns the first missing tile on the path from the root to `cell`. Returns nothing if the path is complete, or
  /// has no data.
  [[nodiscard]] std::optional<Cell> next_toward(const Cell& cell) const;
  /// Adds a tile that `next_toward` returned. Throws an `Error` if `bytes` are not that tile.
  void add(const Cell& cell, std::string_view bytes);
  /// Drops the tiles that `kept` rejects, except for the roots, and returns whether it dropped any. `kept` must accept
  /// the parent of each tile that it accepts.
  bool keep_only(const std::function<bool(const Cell&)>& kept);

  [[nodiscard]] std::size_t size() const { return tiles_.size(); }
  /// All copies share one set of requests.
  [[nodiscard]] TileRequests& requests() const { return *requests_; }

  void report_missing(const Cell& cell, bool urgent) const override { requests_->add(cell, urgent); }
  [[nodiscard]] std::vector<Cell> differences(const Pyramid& other) const override;

 private:
  [[nodiscard]] TilePointer cached(const Cell& cell) const override;

  std::unordered_map<Cell, TilePointer, CellHash> tiles_;
  std::shared_ptr<TileRequests> requests_ = std::make_shared<TileRequests>();
};

}  // namespace stillpoint::engine::elevation
