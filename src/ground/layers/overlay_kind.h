#pragma once

#include <functional>

#include "ground/edits/edit_index.h"
#include "ground/layers/block.h"
#include "ground/layers/bounds.h"

namespace stillpoint::engine::terrain {

/// What is known about an area before an overlay is applied to it.
struct OverlayInput {
  Area area;
  double radius = 0.0;        ///< No point of the area is farther than this from a sample, in meters.
  double spacing = 0.0;       ///< The `Pass::spacing` of the samples.
  Range heights;              ///< Holds all heights of the earlier layers in the area.
  ErrorBound height;          ///< The bound on the height of the earlier layers.
  double slope = 0.0;         ///< The error of the slope of the earlier layers.
  ErrorBound octaves;         ///< The bound on the sum of the overlay's own octaves.
  double octave_slope = 0.0;  ///< The error of the slope of those octaves.
};

/// The bounds on the height, the overlay's mark and the slope, after the overlay is applied.
struct OverlayBounds {
  ErrorBound height;
  double mark = 0.0;
  double slope = 0.0;
};

/// A kind that rewrites the height of the earlier layers, instead of adding a sum of octaves to it, as `elevation`
/// does. It has none of the shared keys but `kind`, `name` and `seed`, and so it has no masks or curve, and it supplies
/// its own bounds. It may still have octaves, which are summed between `find_coverage` and `apply`. Tiles take it to be
/// as smooth as an octave of half the layer's wavelength.
///
/// In each function, `index` is the layer's index in the program and in the block.
class OverlayKind : public LayerKind {
 public:
  using OpenData = std::function<std::shared_ptr<const elevation::Pyramid>(const std::string&)>;

  /// Completes the layer once the kind's keys are read: opens its data, and chooses its wavelength and octaves. Reports
  /// a mistake through `table`, which throws an `Error` with the line.
  virtual void prepare(const world_file::Table& table, const Shape& shape, const OpenData& open,
                       Layer& layer) const = 0;

  /// Sets `block.coverage`, and returns false if the layer leaves all of the block's sites unchanged.
  virtual bool find_coverage(const Program& program, int index, double spacing, Block& block) const = 0;

  /// Updates the block's `height`, `landform_height` and `slope`, and sets the layer's `output` and `output_mark`.
  virtual void apply(const Program& program, int index, const Pass& pass, Block& block) const = 0;

  /// Returns the heights that the layer can pull the ground toward, given the range of the sum of its octaves.
  [[nodiscard]] virtual Range target_range(const Layer& layer, const Range& octaves) const = 0;

  /// Carries the error bounds of an area through the layer (docs/layer-kinds.md, "Overlays").
  [[nodiscard]] virtual OverlayBounds bound(const Program& program, int index, const Block& block,
                                            const OverlayInput& input) const = 0;
};

}  // namespace stillpoint::engine::terrain
