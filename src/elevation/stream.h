#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <unordered_map>

#include "elevation/pyramid.h"

namespace stillpoint::engine::elevation {

/// The tiles that queries have lacked. Any thread adds to them.
class Wishes {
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
  explicit Stream(std::string_view summary) : Pyramid(Start(summary)) {}
  Stream(const Stream&) = default;

  /// The first tile on the way down to a cell that it lacks, if there is data there.
  [[nodiscard]] std::optional<Cell> next_toward(const Cell& cell) const;
  /// Of a tile that `next_toward` gave. Throws an `Error` if they are not its bytes.
  void add(const Cell& cell, std::string_view bytes);
  /// Drops the others, but for the roots. The parent of each that is kept must be kept. Gives whether it dropped any.
  bool keep_only(const std::function<bool(const Cell&)>& kept);

  [[nodiscard]] std::size_t size() const { return tiles_.size(); }
  /// Shared with its copies.
  [[nodiscard]] Wishes& wishes() const { return *wishes_; }

  void miss(const Cell& cell, bool urgent) const override { wishes_->add(cell, urgent); }
  [[nodiscard]] std::vector<Cell> differences(const Pyramid& other) const override;

 private:
  [[nodiscard]] TilePointer held(const Cell& cell) const override;

  std::unordered_map<Cell, TilePointer, CellHash> tiles_;
  std::shared_ptr<Wishes> wishes_ = std::make_shared<Wishes>();
};

}  // namespace stillpoint::engine::elevation
