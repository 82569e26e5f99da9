#pragma once

#include <future>
#include <map>

#include "base/thread_pool.h"
#include "graphics/scene/draw_list.h"
#include "ground/ground.h"
#include "ground/lod/frustum.h"

namespace stillpoint::engine {

/// The rocks and plants around one eye on one body, made on other threads a plot at a time.
///
/// Each is drawn out to a range that goes with one over the root of its rank, so a forest thins with distance and
/// boulders outlast stones. A plot is a cell's worth of one tier of ranks: the next tier has a quarter as many, twice
/// the range, and cells twice as wide.
class ScatterPlots {
 public:
  ScatterPlots(Ground ground, Executor& executor);

  /// Adds batches to a list that has its eye, and says whether all that it needs has come. A moving picture never
  /// waits: a late plot grows in, within `seconds` since the last frame.
  bool update(const Ground& ground, const Frustum& frustum, double seconds, DrawList& list);

 private:
  /// Sorted by range, the longest first.
  struct Crop {
    Position anchor;
    float radius = 0.0F;
    float largest = 0.0F;
    std::vector<Instance> instances;
    std::vector<std::uint8_t> variants;
  };
  struct Plot {
    Position center;  ///< At the height of the ground under the eye, as a guess.
    double radius = 0.0;
    std::shared_ptr<const Crop> crop;
    std::future<std::shared_ptr<const Crop>> coming;
    bool stale = true;
    bool wanted = true;
    float growth = 0.0F;
  };
  struct Field {
    std::vector<std::shared_ptr<const Model>> models;
    int tiers = 0;
    int level = 0;       ///< Of the first tier's cells.
    double range = 0.0;  ///< Of the highest rank, in a picture of the usual size.
    std::optional<Position> surveyed_from;
    double surveyed_range = 0.0;
    std::map<Cell, Plot> plots;
  };

  static Crop grow(const Ground& ground, int rule, const Cell& cell, int tier, int tiers);
  void follow(const Ground& ground);
  /// Finds which plots are in range.
  void survey(Field& field, const Position& eye) const;
  bool order(const Frustum& frustum, double seconds, const DrawList& list);
  /// Leaves out what would float above the `lagging` patches, or sink into them.
  void draw(Field& field, const Frustum& frustum, float growth_step, std::span<const DrawnPatch* const> lagging,
            DrawList& list) const;

  Ground ground_;
  Executor& executor_;
  std::vector<Field> fields_;  ///< One for each rule.
  double zoom_ = 0.0;          ///< The factor on all ranges.
};

}  // namespace stillpoint::engine
