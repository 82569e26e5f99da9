#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <unordered_map>

#include "ground/elevation/pyramid.h"

namespace stillpoint::engine::elevation {

/// The tiles that queries have lacked. Any thread adds to them.
class TileRequests {
 public:
  /// With `all`, every exact answer that lacks a tile wishes for it; otherwise only an urgent one does.
  void hear_all(bool all);
  void add(const Cell& cell, bool urgent);
  std::set<Cell> take();

 private:
  std::mutex mutex_;
  std::set<Cell> cells_;
  bool all_ = false;
};

/// The part of a pyramid that has come from elsewhere. Whoever streams it changes one, and hands out copies.
class Stream : public Pyramid {
 public:
  /// Throws an `Error` for bytes that are no summary. It is asked nothing until it has its roots.
  Stream(std::string_view summary, Decompress decompress) : Pyramid(Start(summary, std::move(decompress))) {}
  Stream(const Stream&) = default;

  /// The first tile on the way down to a cell that it lacks, if there is data there.
  [[nodiscard]] std::optional<Cell> next_toward(const Cell& cell) const;
  /// Of a tile that `next_toward` gave. Throws an `Error` if they are not its bytes.
  void add(const Cell& cell, std::string_view bytes);
  /// Drops the others, but for the roots. The parent of each that is kept must be kept. Gives whether it dropped any.
  bool keep_only(const std::function<bool(const Cell&)>& kept);

  [[nodiscard]] std::size_t size() const { return tiles_.size(); }
  /// Shared with its copies.
  [[nodiscard]] TileRequests& requests() const { return *requests_; }

  void miss(const Cell& cell, bool urgent) const override { requests_->add(cell, urgent); }
  [[nodiscard]] std::vector<Cell> differences(const Pyramid& other) const override;

 private:
  [[nodiscard]] TilePointer held(const Cell& cell) const override;

  std::unordered_map<Cell, TilePointer, CellHash> tiles_;
  std::shared_ptr<TileRequests> requests_ = std::make_shared<TileRequests>();
};

}  // namespace stillpoint::engine::elevation
